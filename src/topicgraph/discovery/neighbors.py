"""Cosine similarities, a block of rows at a time."""

from collections.abc import Iterator

import numpy as np
from scipy import sparse

from topicgraph.discovery.near_pairs import likely_neighbors
from topicgraph.support.matrices import in_threads, row_blocks, unit

_BLOCK_CELLS = 4_000_000
_GROUP = 16
_MANY = 120  # rows for each neighbour, from which on it pays to compare each pair only once


def similarity_blocks(vectors: np.ndarray) -> Iterator[np.ndarray]:
    """The cosine matrix's rows, a block at a time. A row's own cosine is -inf."""
    directions = unit(vectors)
    return (_cosines(directions, rows) for rows in _blocks(np.arange(len(vectors)), len(vectors)))


def largest(block: np.ndarray, k: int) -> np.ndarray:
    """The columns of each row's ``k`` largest values, in no order.

    They lie in the ``k`` groups of columns with the largest maxima, and a maximum is far cheaper
    than a partition.
    """
    groups = block.shape[1] // _GROUP
    if groups <= 2 * k:
        return block.argpartition(-k, axis=1)[:, -k:]
    maxima = block[:, : groups * _GROUP].reshape(len(block), _GROUP, groups).max(1)
    best = maxima.argpartition(-k, axis=1)[:, -k:]
    grouped = (best[:, :, None] + groups * np.arange(_GROUP)).reshape(len(block), -1)
    rest = np.tile(np.arange(groups * _GROUP, block.shape[1]), (len(block), 1))
    columns = np.hstack([grouped, rest])
    chosen = np.take_along_axis(block, columns, 1).argpartition(-k, axis=1)[:, -k:]
    return np.take_along_axis(columns, chosen, 1)


def nearest_neighbors(vectors: np.ndarray, k: int) -> sparse.csr_array:
    """Each row's cosine with its ``k`` nearest others, where that is positive."""
    size = len(vectors)
    if (k := min(k, size - 1)) < 1:
        return sparse.csr_array((size, size), dtype=np.float32)

    directions = unit(vectors)
    if size >= _MANY * max(k, 30):
        columns, cosines = likely_neighbors(directions, k)
    else:
        columns, cosines = np.full((size, k), -1), np.empty((size, k), directions.dtype)

    def search(rows: np.ndarray) -> None:
        block = _cosines(directions, rows)
        columns[rows] = largest(block, k)
        cosines[rows] = np.take_along_axis(block, columns[rows], 1)

    in_threads(search, _blocks(np.flatnonzero(columns[:, -1] < 0), size))
    arrays = (cosines.clip(min=0).ravel(), columns.ravel(), np.arange(size + 1) * k)
    matrix = sparse.csr_array(arrays, shape=(size, size))
    matrix.eliminate_zeros()
    return matrix


def _cosines(directions: np.ndarray, rows: np.ndarray) -> np.ndarray:
    block = directions[rows] @ directions.T
    block[np.arange(len(rows)), rows] = -np.inf
    return block


def _blocks(rows: np.ndarray, num_columns: int) -> list[np.ndarray]:
    size = max(1, min(_BLOCK_CELLS // max(num_columns, 1), 1024))
    return [rows[block] for block in row_blocks(len(rows), size)]
