"""The nearest neighbours of nearly all of many rows, from half of their cosine matrix.

A sample tells each row a cosine that two or three times enough others will pass. Only such pairs
are kept, so a tile of the matrix is never held beyond the processor's cache.
"""

from itertools import chain

import numpy as np

from topicgraph.support.matrices import in_threads, row_blocks

_TILE = 512
_GROUPS = 32  # of the sample. The maximum of each is far cheaper than a sort of all.
_RANK, _SPARE = 6, 2.5  # A row's floor is its sixth best of those; so many times k pass it.

Pairs = tuple[np.ndarray, np.ndarray, np.ndarray]  # rows, columns and cosines


def likely_neighbors(directions: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
    """Each row's ``k`` nearest others, and its cosines. A few in a hundred get -1 and 0."""
    size = len(directions)
    floors = _floors(directions, k)
    # In this order, a pair that passes either row's floor passes that of the earlier one.
    order = np.argsort(floors)
    floors = floors[order]
    early, late, cosines = _pairs_above(directions[order], floors)
    is_mutual = cosines > floors[late]
    rows = order[np.append(early, late[is_mutual])]
    columns = order[np.append(late, early[is_mutual])]
    cosines = np.append(cosines, cosines[is_mutual])

    counts = np.bincount(rows, minlength=size)
    has_enough = counts >= k
    ranked = np.argsort(4.0 * rows - cosines)  # By row, and then the nearest first.
    best = ranked[(counts.cumsum() - counts)[has_enough, None] + np.arange(k)]
    nearest, values = np.full((size, k), -1), np.zeros((size, k), directions.dtype)
    nearest[has_enough], values[has_enough] = columns[best], cosines[best]
    return nearest, values


def _floors(directions: np.ndarray, k: int) -> np.ndarray:
    size = len(directions)
    per_group = int(size * min(_RANK / (_SPARE * k), 0.25)) // _GROUPS
    sample = directions[np.random.default_rng(0).permutation(size)[: per_group * _GROUPS]]

    def of_rows(rows: slice) -> np.ndarray:
        maxima = (sample @ directions[rows].T).reshape(per_group, _GROUPS, -1).max(0)
        return np.sort(maxima, 0)[-_RANK]

    return np.concatenate(in_threads(of_rows, row_blocks(size, _TILE)))


def _pairs_above(directions: np.ndarray, floors: np.ndarray) -> Pairs:
    """Each row with the later ones whose cosine is above its floor."""

    def of_tile(rows: slice, start: int) -> Pairs:
        tile = directions[rows] @ directions[start : start + _TILE].T
        first, second = np.divmod(np.flatnonzero(tile > floors[rows, None]), tile.shape[1])
        kept = rows.start + first < start + second
        first, second = first[kept], second[kept]
        return rows.start + first, start + second, tile[first, second]

    def of_strip(rows: slice) -> list[Pairs]:
        return [of_tile(rows, start) for start in range(rows.start, len(directions), _TILE)]

    tiles = chain.from_iterable(in_threads(of_strip, row_blocks(len(directions), _TILE)))
    early, late, cosines = map(np.concatenate, zip(*tiles, strict=True))
    return early, late, cosines
