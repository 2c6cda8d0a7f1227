"""A linear student: one vector for each piece and term, whose sum imitates a sentence encoder."""

import numpy as np
import scipy.linalg
from scipy import sparse

_PENALTY = 0.5
_OWN_VECTORS = 0.5  # the kernel's weight of shared pieces, beside similar ones
_PRIOR = 0.5  # of a teacher's vector is, before any learning, the sum of its tokens' vectors
_MAX_EXACT = 6_000  # texts, whose kernel takes 144 MB
_TOLERANCE = 1e-3


def latent_table(features: sparse.csr_array, channels: int) -> np.ndarray:
    """Without a teacher's table: latent semantic analysis gives each column a vector."""
    from sklearn.utils.extmath import randomized_svd

    return randomized_svd(features, channels, n_iter=3, random_state=0)[2].T.astype(np.float32)


def distil(
    features: sparse.csr_array, table: np.ndarray, targets: np.ndarray, into_targets: np.ndarray
) -> np.ndarray:
    """A vector for each column of ``features``, by ridge regression on the teacher's ``targets``.

    Args:
        features: The texts that the teacher read, by their pieces and then their other features.
        table: A first vector for each piece. Through it, the student also learns of the pieces
            that the teacher did not see.
        into_targets: The map from that table's space into the targets', or zeros if none is known.
    """
    pieces = features[:, : len(table)]
    mean = pieces.sum(0) @ table / max(pieces.sum(), 1e-9)
    static = pieces @ table - np.outer(pieces.sum(1), mean)
    scale = 1 / max(np.sqrt(np.square(static).sum(1).mean()), 1e-9)
    static *= scale

    prior = _PRIOR * into_targets
    dual = _solve(static, features * np.float32(_OWN_VECTORS**0.5), targets - static @ prior)

    vectors = _OWN_VECTORS * (features.T @ dual)
    projection = scale * (prior + static.T @ dual)
    vectors[: len(table)] += table @ projection - mean @ projection
    return vectors


def _solve(dense: np.ndarray, bags: sparse.csr_array, y: np.ndarray) -> np.ndarray:
    """The ``x`` of ``(dense dense' + bags bags' + penalty) x = y``.

    A rough solution will not do: its error changes with every row, and the topics with it.
    """
    if len(y) > _MAX_EXACT:
        return _conjugate_gradients(dense, bags, y)
    kernel = dense @ dense.T + (bags @ bags.T).toarray()
    kernel[np.diag_indices(len(y))] += _PENALTY
    return scipy.linalg.cho_solve(scipy.linalg.cho_factor(kernel, overwrite_a=True), y)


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
