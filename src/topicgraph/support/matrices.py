"""The few operations on rows of numbers that several parts share."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from itertools import chain, islice, pairwise
from typing import Any, TypeVar

import numpy as np
from scipy import sparse
from threadpoolctl import ThreadpoolController

T = TypeVar("T")
U = TypeVar("U")
Meanwhile = Callable[[], object] | None

_WORK_PER_THREAD = 20_000_000
_BLOCK_ROWS = 4_096
_DENSE_FROM = 0.15  # From this density on, BLAS is faster although it multiplies the zeros too.


def unit(x: np.ndarray) -> np.ndarray:
    """Rows of length one. A row of zeros stays one."""
    return x / np.maximum(np.sqrt(np.einsum("ij,ij->i", x, x))[:, None], 1e-9)


def centered(x: np.ndarray) -> np.ndarray:
    """Directions from the mean direction, which all rows share."""
    x = unit(x)
    return unit(x - x.mean(0))


def principal_axes(x: np.ndarray, channels: int) -> np.ndarray:
    """The ``channels`` main directions of centred rows, as columns, the weakest first."""
    return np.linalg.eigh(x.T @ x).eigenvectors[:, -channels:]


def row_normalized(matrix: sparse.csr_array) -> sparse.csr_array:
    """Rows that sum to one."""
    scale = 1 / np.maximum(matrix.sum(1), np.float32(1e-9))
    weights = matrix.data * np.repeat(scale, np.diff(matrix.indptr))
    return sparse.csr_array((weights, matrix.indices, matrix.indptr), shape=matrix.shape)


def row_maxima(matrix: sparse.csr_array) -> np.ndarray:
    """Of the stored values, or 0. SciPy's ``max`` would first sort each row."""
    maxima, is_filled = np.zeros(matrix.shape[0], matrix.dtype), np.diff(matrix.indptr) > 0
    maxima[is_filled] = np.maximum.reduceat(matrix.data, matrix.indptr[:-1][is_filled])
    return maxima


def unit_rows(matrix: sparse.csr_array, column_weights: np.ndarray) -> sparse.csr_array:
    """Rows of length one, once the columns have been weighted."""
    values = matrix.data * column_weights[matrix.indices]
    weighted = sparse.csr_array((values, matrix.indices, matrix.indptr), shape=matrix.shape)
    values /= np.repeat(np.sqrt(weighted.power(2).sum(1)), np.diff(matrix.indptr))
    return sparse.csr_array((values, matrix.indices, matrix.indptr), shape=matrix.shape)


def membership(clusters: np.ndarray, num_clusters: int) -> sparse.csr_array:
    """Rows by clusters, with a one in each row's cluster. A row in cluster -1 is empty."""
    is_member = clusters >= 0
    offsets = np.concatenate([[0], np.cumsum(is_member)])
    arrays = (np.ones(offsets[-1], np.float32), clusters[is_member], offsets)
    return sparse.csr_array(arrays, shape=(len(clusters), num_clusters))


def row_blocks(count: int, size: int = _BLOCK_ROWS) -> list[slice]:
    """So that the steps of a sum on a large table need no copies of all of it."""
    return [slice(row, min(row + size, count)) for row in range(0, count, size)]


def gram(matrix: sparse.csr_array, *beside: np.ndarray) -> np.ndarray:
    """``x @ x.T``, for ``x`` of the ``matrix`` and any dense columns ``beside`` it.

    Common columns are most of the work, which BLAS does faster.
    """
    is_common = np.bincount(matrix.indices, minlength=matrix.shape[1]) > matrix.shape[0] / 40
    common, rare = np.hstack([matrix[:, is_common].toarray(), *beside]), matrix[:, ~is_common]
    products, columns = common @ common.T, rare.T.tocsr()
    for rows in row_blocks(len(products), 250):
        products[rows] += (rare[rows] @ columns).toarray()
    return products


def thread_count() -> int:
    """How many threads this process should use: ``$OMP_NUM_THREADS``, or its share of the cores."""
    from joblib import cpu_count  # It knows a container's limits.

    asked = os.environ.get("OMP_NUM_THREADS", "")
    return int(asked) if asked.isdecimal() and int(asked) else cpu_count()


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """For NumPy's and SciPy's BLAS, whose threads spin while they wait for each other.

    On a busy machine that is most of the time. Large products use :func:`in_threads` instead.
    """
    with _blas().limit(limits=1):
        yield


@cache
def _blas() -> ThreadpoolController:
    import scipy.linalg  # noqa: F401  (it brings a BLAS of its own)

    return ThreadpoolController().select(threading_layer="pthreads")


def in_threads(
    function: Callable[[Any], T], items: Iterable[Any], meanwhile: Meanwhile = None
) -> list[T]:
    """``map`` on all cores, for a function that spends its time in NumPy or SciPy.

    ``meanwhile`` is Python's own work, which the caller's thread does instead of waiting.
    """
    if len(items := list(items)) < 2:
        return list(map(function, items))
    pool = ThreadPoolExecutor(thread_count())
    try:
        results = pool.map(function, items)
        if meanwhile:
            meanwhile()
        return list(results)
    finally:
        pool.shutdown(cancel_futures=True)


def both(aside: Callable[[], T], here: Callable[[], U]) -> tuple[T, U]:
    """Two results at once. It pays if either spends its time outside Python."""
    if thread_count() == 1:
        own = here()
        return aside(), own
    with ThreadPoolExecutor(1) as pool:
        other, own = pool.submit(aside), here()
    return other.result(), own


def ahead(function: Callable[[Any], T], items: Iterable[Any], threads: int = 1) -> Iterator[T]:
    """``map``, in which ``threads`` work on the next items while the caller has this one."""
    rest = iter(items)
    first = list(islice(rest, 2))
    if len(first) < 2 or thread_count() == 1:
        yield from map(function, chain(first, rest))
        return
    with ThreadPoolExecutor(threads) as pool:
        waiting = deque[Future[T]]()
        for item in chain(first, rest):
            waiting.append(pool.submit(function, item))
            if len(waiting) > threads:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()


def multiply(matrix: sparse.csr_array, x: np.ndarray) -> np.ndarray:
    """``matrix @ x`` on all cores, where scipy would use one."""
    x = np.ascontiguousarray(x)
    if (pieces := matrix.nnz * x.shape[1] // _WORK_PER_THREAD) < 2:
        return matrix @ x
    cuts = np.searchsorted(matrix.indptr, np.linspace(0, matrix.nnz, pieces + 1)[:-1])

    def product(rows: tuple[int, int]) -> np.ndarray:
        block = matrix[slice(*rows)]
        is_dense = block.nnz > _DENSE_FROM * block.shape[0] * block.shape[1]
        return (block.toarray() if is_dense else block) @ x

    return np.vstack(in_threads(product, pairwise([*cuts, matrix.shape[0]])))
