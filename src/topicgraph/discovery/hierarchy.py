"""Many small clusters, merged into a tree that can be cut at any number of topics."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from topicgraph.support.matrices import in_threads, membership, row_blocks, unit

_SEEDING_ROUNDS = 8
_CONSENSUS_ROUNDS = 4
_SAME_POINT = 1e-5
_BLOCK = 1_000  # points, whose cosines stay in the processor's cache


def ward_merges(
    centers: np.ndarray, sizes: np.ndarray, balance: float = 1
) -> list[tuple[int, int]]:
    """Ward's method on weighted centres: which takes in which, from the first merge to the last.

    A merge costs the squared distance, times Ward's factor of the sizes to the power ``balance``.
    Below 1, a large cluster is sooner joined to its like than two small ones that differ.
    """
    centers, sizes = centers.astype(float), sizes + 1e-6
    squares = np.square(centers).sum(1)
    distances = squares + squares[:, None] - 2 * centers @ centers.T
    np.fill_diagonal(distances, np.inf)
    cost = distances / (1 / sizes + 1 / sizes[:, None]) ** balance
    nearest, everyone, merges = cost.argmin(1), np.arange(len(sizes)), []
    is_left = np.ones(len(sizes), bool)
    for _ in range(len(sizes) - 1):
        first = int(cost[everyone, nearest].argmin())
        kept, gone = sorted((first, int(nearest[first])))
        merges.append((kept, gone))
        is_left[gone] = False
        # Lance and Williams' update: the squared distances from the joint centre.
        share = sizes[gone] / (sizes[kept] + sizes[gone])
        joined = (1 - share) * distances[kept] + share * distances[gone]
        joined -= share * (1 - share) * distances[kept, gone]
        sizes[kept] += sizes[gone]
        distances[kept] = distances[:, kept] = joined
        distances[gone] = distances[:, gone] = np.inf
        cost[kept] = cost[:, kept] = joined / (1 / sizes + 1 / sizes[kept]) ** balance
        cost[gone] = cost[:, gone] = np.inf
        # If the new cluster is now some other's nearest, its own row finds that pair.
        stale = is_left & ((nearest == kept) | (nearest == gone) | (everyone == kept))
        nearest[stale] = cost[stale].argmin(1)
    return merges


def cut(merges: list[tuple[int, int]], count: int) -> np.ndarray:
    """Each leaf's branch, when all but the last ``count - 1`` merges are made."""
    branch = np.arange(len(merges) + 1)
    for kept, gone in merges[: max(len(branch) - count, 0)]:
        branch[branch == gone] = kept
    return np.unique(branch, return_inverse=True)[1]


def modularities(
    merges: list[tuple[int, int]], leaves: np.ndarray, graph: sparse.csr_array
) -> np.ndarray:
    """For 1, 2, ... branches: the share of the graph's weight within them, beyond chance."""
    size = len(merges) + 1
    cells = np.repeat(leaves * size, np.diff(graph.indptr)) + leaves[graph.indices]
    links = np.bincount(cells, graph.data, size * size).astype(float).reshape(size, size)
    links /= max(links.sum(), 1e-30)
    excess = links - np.outer(links.sum(1), links.sum(1))
    values = [excess.trace()]
    for kept, gone in merges:
        values.append(values[-1] + 2 * excess[kept, gone])
        excess[kept] += excess[gone]
        excess[:, kept] += excess[:, gone]
    return np.array(values[::-1])


def means(points: np.ndarray, clusters: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each cluster's mean and size."""
    sizes = np.bincount(clusters[clusters >= 0]).astype(np.float32)
    return membership(clusters, len(sizes)).T @ points / np.maximum(sizes, 1)[:, None], sizes


def settle(points: np.ndarray, clusters: np.ndarray, rounds: int = 4) -> np.ndarray:
    """Lloyd's rounds on the sphere. Clusters that run empty are left out of the numbering."""
    for _ in range(rounds):
        centers = unit(means(points, clusters)[0]).T
        blocks = row_blocks(len(points), _BLOCK)
        nearest = np.concatenate([(points[rows] @ centers).argmax(1) for rows in blocks])
        clusters = np.unique(nearest, return_inverse=True)[1]
    return clusters


def luck(keys: np.ndarray, *seeds: int) -> np.ndarray:
    """An exponentially distributed number for each key, which depends on it and the seeds alone."""
    first, second = np.random.SeedSequence(seeds).generate_state(2, np.uint64) | np.uint64(1)
    mixed = (keys.astype(np.uint64) + second) * first
    mixed = (mixed ^ mixed >> np.uint64(32)) * second
    return -np.log(((mixed >> np.uint64(12)) + 0.5) / 2**52)


def small_clusters(points: np.ndarray, count: int, luck: np.ndarray) -> np.ndarray:
    """Up to ``count`` clusters, from centres that are spread as in k-means++, many at a time.

    The smallest ``luck`` over a weight is a draw in proportion to that weight.
    """
    distance = np.full(len(points), 2, np.float32)
    nearest = np.zeros(len(points), int)
    placed = 0
    while placed < count and distance.max() > _SAME_POINT:
        wanted = min(1 + placed // 2, count - placed, math.ceil(count / _SEEDING_ROUNDS))
        chosen = np.argsort(-np.square(distance) / luck)[:wanted]
        cosines = points @ points[chosen].T
        best = cosines.argmax(1)
        offered = (1 - cosines[np.arange(len(points)), best]).clip(min=0)
        is_nearer = offered < distance
        nearest[is_nearer] = placed + best[is_nearer]
        distance[is_nearer] = offered[is_nearer]
        distance[chosen] = 0
        placed += wanted
    return settle(points, np.unique(nearest, return_inverse=True)[1], 1)


@dataclass(frozen=True, eq=False)
class Tree:
    """Each point's small cluster, and the merges of those."""

    leaves: np.ndarray
    merges: list[tuple[int, int]]

    @classmethod
    def grow(cls, points: np.ndarray, num_leaves: int, luck: np.ndarray, balance: float) -> Self:
        leaves = small_clusters(points, num_leaves, luck)
        return cls(leaves, ward_merges(*means(points, leaves), balance))

    def cut(self, count: int) -> np.ndarray:
        """Each point's branch."""
        return cut(self.merges, count)[self.leaves]


def mean_modularities(trees: Sequence[Tree], graph: sparse.csr_array) -> np.ndarray:
    """The mean of the trees' :func:`modularities`, as far as all of them go."""
    curves = in_threads(lambda tree: modularities(tree.merges, tree.leaves, graph), trees)
    length = min(map(len, curves))
    return np.mean([curve[:length] for curve in curves], axis=0)


def consensus(clusterings: Sequence[np.ndarray], leaves: np.ndarray, count: int) -> np.ndarray:
    """Up to ``count`` clusters of the points that the ``clusterings`` mostly keep together.

    A point is described by its cluster in each. Ward's method on the ``leaves`` gives the start.
    """
    places = sparse.hstack([membership(c, c.max() + 1) for c in clusterings], format="csr")

    def centers_of(clusters: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        centers, sizes = means(places, clusters)
        return sparse.csr_array(centers).toarray(), sizes

    clusters = cut(ward_merges(*centers_of(leaves)), count)[leaves]
    for _ in range(_CONSENSUS_ROUNDS):
        centers = centers_of(clusters)[0]
        nearest = (places @ centers.T - 0.5 * np.square(centers).sum(1)).argmax(1)
        clusters = np.unique(nearest, return_inverse=True)[1]
    return clusters
