"""Undoing k-means's taste for equal sizes.

k-means cuts a large theme into pieces and lumps small themes together. Where two clusters are
better described as one, they are merged, and the freed cluster goes to the best split elsewhere.
"""

import numpy as np
from scipy import sparse
from scipy.special import xlogy

from topicgraph.support.matrices import membership


def _cost(counts: np.ndarray, size: float) -> float:
    """A cluster's part of the AIC (halved) of a mixture of multinomials."""
    counts = counts[counts > 0].astype(float)
    total = counts.sum()
    return float(
        xlogy(total, total) - xlogy(counts, counts).sum() - xlogy(size, size) + len(counts)
    )


def separation(first: np.ndarray, second: np.ndarray, sizes: tuple[float, float]) -> float:
    """What two clusters with these word counts gain by being two; negative if they are one."""
    apart = _cost(first, sizes[0]) + _cost(second, sizes[1])
    return _cost(first + second, sum(sizes)) - apart


def _best_merge(counts: np.ndarray, sizes: np.ndarray) -> tuple[float, int, int]:
    """The least separated pair, from each cluster and the one whose words are most like its."""
    roots = np.sqrt(counts / np.maximum(counts.sum(1, keepdims=True), 1))
    overlap = roots @ roots.T
    np.fill_diagonal(overlap, -1)
    return min(
        (separation(counts[a], counts[b], (sizes[a], sizes[b])), a, int(b))
        for a, b in enumerate(overlap.argmax(1))
    )


def _best_split(
    rows: np.ndarray, presence: sparse.csr_array, points: np.ndarray
) -> tuple[float, np.ndarray]:
    """The gain of cutting ``rows`` in two by 2-means, and the rows that would leave."""
    best = (-np.inf, rows[:0])
    if len(rows) < 4:
        return best
    x, words = points[rows] - points[rows].mean(0), presence[rows].T
    outliers = np.argsort(-np.square(x).sum(1))
    for seed in outliers[[0, len(rows) // 20, len(rows) // 3]]:
        centers = np.stack([np.zeros_like(x[seed]), x[seed]])
        for _ in range(5):
            leaves = (x @ centers.T - 0.5 * np.square(centers).sum(1)).argmax(1)
            sides = np.eye(2, dtype=np.float32)[leaves]
            centers = sides.T @ x / np.maximum(sides.sum(0), 1)[:, None]
        stay, go = (words @ sides).T
        gain = separation(stay, go, (len(rows) - leaves.sum(), leaves.sum()))
        if gain > best[0]:
            best = (gain, rows[leaves == 1])
    return best


def rebalance(
    clusters: np.ndarray, num_clusters: int, presence: sparse.csr_array, points: np.ndarray
) -> np.ndarray:
    """Merge and split for as long as both halves of the move pay for themselves."""
    clusters = clusters.copy()
    splits: dict[int, tuple[float, np.ndarray]] = {}
    for _ in range(num_clusters if num_clusters > 2 else 0):
        counts = (membership(clusters, num_clusters).T @ presence).toarray()
        loss, kept, freed = _best_merge(counts, np.bincount(clusters, minlength=num_clusters))
        if loss > 0:
            break
        others = [k for k in range(num_clusters) if k not in (kept, freed)]
        for k in others:
            if k not in splits:
                splits[k] = _best_split(np.flatnonzero(clusters == k), presence, points)
        divided = max(others, key=lambda k: splits[k][0])
        gain, leaving = splits[divided]
        if gain <= 0:
            break
        clusters[clusters == freed] = kept
        clusters[leaving] = freed
        for k in (kept, freed, divided):
            splits.pop(k, None)
    return clusters
