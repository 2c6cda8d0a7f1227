"""k-means from a start that rarely misses a cluster.

A random start often puts two centres in one cluster and none in another. Finding too many clusters
in a sample and merging the closest avoids that more surely than restarts do, and costs less.
"""

import warnings

import numpy as np
from threadpoolctl import threadpool_limits

from topicgraph.discovery.hierarchy import cut, ward_merges
from topicgraph.support.matrices import membership, principal_axes

_SPARE_CLUSTERS = 40
_SEEDING_ROUNDS = 50
_ROUGH_CHANNELS = 256


def k_means(points: np.ndarray, k: int, seed: int) -> np.ndarray:
    """Each point's cluster. With fewer than ``k`` distinct points, some clusters stay empty."""
    from sklearn.cluster import KMeans
    from sklearn.exceptions import ConvergenceWarning

    k = min(k, len(points))
    sample = points[np.random.default_rng(seed).permutation(len(points))[: max(4000, 25 * k)]]
    many = min(k + min(k, _SPARE_CLUSTERS), len(sample))
    # Beside busy processes, its OpenMP threads would mostly wait for each other.
    with (
        warnings.catch_warnings(action="ignore", category=ConvergenceWarning),
        threadpool_limits(1),
    ):
        coarse = sample
        if sample.shape[1] > 2 * _ROUGH_CHANNELS:  # So many come only with hundreds of topics.
            coarse = sample @ principal_axes(sample - sample.mean(0), _ROUGH_CHANNELS)
        rough = KMeans(many, init=_spread_centers(coarse, many, seed), n_init=1, max_iter=10)
        members = membership(rough.fit_predict(coarse), many).T
        sizes = members.sum(1) + 1e-6
        groups = membership(cut(ward_merges(rough.cluster_centers_, sizes), k), k).T
        start = groups @ (members @ sample) / (groups @ sizes)[:, None]
        final = KMeans(k, init=start, n_init=1, max_iter=30, tol=1e-3)
        return final.fit(points).labels_


def _spread_centers(points: np.ndarray, k: int, seed: int) -> np.ndarray:
    """Greedy k-means++. Candidates are drawn for many centres at once, to share one product."""
    rng, squares = np.random.default_rng(seed), np.einsum("ij,ij->i", points, points)
    trials, chosen = 2 + int(np.log(k)), list[int]()
    nearest = np.full(len(points), 4 * squares.max() + 1e-9, points.dtype)
    while len(chosen) < k:
        count = min(k - len(chosen), 1 + k // _SEEDING_ROUNDS)
        weights = nearest.astype(float) + 1e-12
        drawn = rng.choice(len(points), count * trials, p=weights / weights.sum())
        distances = (squares[drawn, None] + squares - 2 * points[drawn] @ points.T).clip(min=0)
        for group in np.split(np.arange(len(drawn)), count):
            outcomes = np.minimum(distances[group], nearest)
            best = outcomes.sum(1).argmin()
            chosen.append(drawn[group[best]])
            nearest = outcomes[best]
    return points[chosen]


def extend_clusters(
    clusters: np.ndarray, sample: np.ndarray, points: np.ndarray, k: int
) -> np.ndarray:
    """A cluster for all ``points``: those outside the ``sample`` join the nearest centre."""
    if len(sample) == len(points):
        return clusters
    members = membership(clusters, k)
    centers = members.T @ points[sample] / np.maximum(members.sum(0), 1)[:, None]
    nearest = (points @ centers.T - 0.5 * np.square(centers).sum(1)).argmax(1)
    nearest[sample] = clusters
    return nearest
