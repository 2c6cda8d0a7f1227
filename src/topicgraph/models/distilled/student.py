"""A linear student: one vector for each piece and term, whose sum imitates a sentence encoder."""

from collections.abc import Callable
from functools import partial

import numpy as np
import scipy.linalg
from scipy import sparse

from topicgraph.support.matrices import gram, in_threads, row_blocks
from topicgraph.vectors.teacher import Table

_PENALTY = 0.5
_OWN_VECTORS = 0.5  # the kernel's weight of shared pieces, beside similar ones
_PRIOR = 0.5  # of a teacher's vector is, before any learning, the sum of its tokens' vectors
_MAX_EXACT = 6_000  # texts, whose kernel takes 144 MB
_TOLERANCE = 1e-3
_POWER_STEPS = 3
_BLOCK = 1_024  # pieces


def latent_table(features: sparse.csr_array, channels: int) -> np.ndarray:
    """Without a teacher's table: latent semantic analysis gives each column a vector.

    By randomised subspace iteration (Halko et al. 2011), from a fixed start. scikit-learn has it
    too, but takes longer to import than this takes to run.
    """
    is_wide = features.shape[0] < features.shape[1]
    tall = features.T if is_wide else features
    start = np.random.RandomState(0).standard_normal((tall.shape[1], channels + 10))
    basis = start.astype(features.dtype)
    for matrix in (tall, tall.T) * _POWER_STEPS:
        basis = scipy.linalg.lu(matrix @ basis, permute_l=True, check_finite=False)[0]
    basis = scipy.linalg.qr(tall @ basis, mode="economic", check_finite=False)[0]
    left, _, right = scipy.linalg.svd(basis.T @ tall, full_matrices=False)
    return (basis @ left if is_wide else right.T)[:, :channels].astype(np.float32)


class Student:
    """Ridge regression on a teacher's vectors. Most of the work is done before they are known.

    Args:
        features: The texts that the teacher reads, by their pieces and then their other features.
        table: A first vector for each piece. Through it, the student also learns of the pieces
            that the teacher did not see.
        doubt: A piece that it did not see counts half, and one that it saw in so many texts three
            quarters. Rare pieces weigh most in a text, but have the least certain vectors.
    """

    def __init__(self, features: sparse.csr_array, table: Table, doubt: float = 0) -> None:
        self._trust = _trust(features, table.shape[0], doubt)
        features = features @ sparse.diags_array(self._trust)
        self._features = features
        self._table = table
        used = np.flatnonzero(features[:, : table.shape[0]].sum(0))
        pieces, first = features[:, used], table[used]
        self._mean = pieces.sum(0) @ first / max(pieces.sum(), 1e-9)
        self._static = pieces @ first - np.outer(pieces.sum(1), self._mean)
        self._scale = 1 / max(np.sqrt(np.square(self._static).sum(1).mean()), 1e-9)
        self._static *= self._scale
        self._solve = _solver(self._static, features * np.float32(_OWN_VECTORS**0.5))

    def learn(self, targets: np.ndarray, into_targets: np.ndarray) -> np.ndarray:
        """A vector for each column of the features.

        Args:
            into_targets: The map from the table's space into the targets', or zeros if unknown.
        """
        prior = _PRIOR * into_targets
        dual = self._solve(targets - self._static @ prior)

        vectors = self._features.T @ dual
        vectors *= _OWN_VECTORS
        projection = self._scale * (prior + self._static.T @ dual)
        offset = self._mean @ projection

        def add_table(rows: slice) -> None:
            vectors[rows] += self._table[np.r_[rows]] @ projection - offset

        in_threads(add_table, row_blocks(self._table.shape[0], _BLOCK))
        vectors *= self._trust[:, None]
        return vectors


def _trust(features: sparse.csr_array, num_pieces: int, doubt: float) -> np.ndarray:
    """A weight for each feature. Together they leave the texts as long as they were."""
    weights = np.ones(features.shape[1], np.float32)
    if doubt:
        seen = np.bincount(features.indices, minlength=num_pieces)[:num_pieces]
        weights[:num_pieces] = (seen + doubt / 2) / (seen + doubt)
        squares = np.square(features.data)
        weights *= np.sqrt(squares.sum() / (squares @ np.square(weights[features.indices])))
    return weights


def _solver(dense: np.ndarray, bags: sparse.csr_array) -> Callable[[np.ndarray], np.ndarray]:
    """What gives the ``x`` of ``(dense dense' + bags bags' + penalty) x = y``, for any ``y``.

    A rough solution will not do: its error changes with every row, and the topics with it.
    """
    if len(dense) > _MAX_EXACT:
        return partial(_conjugate_gradients, dense, bags)
    kernel = gram(bags, dense)
    kernel[np.diag_indices(len(dense))] += _PENALTY
    # It is symmetric, and LAPACK takes its transpose without a copy.
    factor = scipy.linalg.cho_factor(kernel.T, overwrite_a=True, check_finite=False)
    return partial(scipy.linalg.cho_solve, factor, check_finite=False)


def _conjugate_gradients(dense: np.ndarray, bags: sparse.csr_array, y: np.ndarray) -> np.ndarray:
    """The same in linear memory, for all columns at once."""
    by_column = bags.T.tocsr()
    x = np.zeros_like(y)
    residual = y.copy()
    direction = y.copy()
    error = np.einsum("ij,ij->j", y, y)
    enough = _TOLERANCE**2 * error.sum()
    while error.sum() > enough:
        image = dense @ (dense.T @ direction) + bags @ (by_column @ direction)
        image += _PENALTY * direction
        step = error / (np.einsum("ij,ij->j", direction, image) + 1e-20)
        x += step * direction
        residual -= step * image
        previous = error
        error = np.einsum("ij,ij->j", residual, residual)
        direction = residual + error / (previous + 1e-20) * direction
    return x
