"""The rows most worth coding: typical of many texts that the model is unsure of."""

import numpy as np

from topicgraph.discovery.hierarchy import luck, small_clusters
from topicgraph.models.distilled.codes.coder import ONE_ONLY, Coder
from topicgraph.support.matrices import membership, unit

_ROUNDS = 3
_CANDIDATES = 2_000
_NOISE = 0.25  # the variance of a person's answer
_DOUBT = 6  # A text's worth falls by a factor of e with each sixth of a point of its margin.
_TYPICAL = 0.03  # the weight of the logarithm of a text's worth, beside its cosine with a centre


def worth(
    scores: np.ndarray, threshold: float, points: np.ndarray, taught: np.ndarray
) -> np.ndarray:
    """Higher for a text whose codes nearly came out otherwise, and that is unlike ``taught``."""
    if threshold < ONE_ONLY:
        doubt = np.exp(-2 * _DOUBT * np.abs(scores - threshold)).sum(1)
    else:
        ranked = np.sort(scores, axis=1)
        doubt = np.exp(-_DOUBT * (ranked[:, -1] - ranked[:, -2]))
    return doubt * np.sqrt(1.02 - (points @ taught.T).max(1, initial=0)) + 1e-9


def choose(points: np.ndarray, worth: np.ndarray, count: int, seed: int) -> np.ndarray:
    """``count`` rows, or all: the middle one of each of as many clusters, the weightiest first."""
    if count >= len(points):
        return np.argsort(-worth, kind="stable")
    weighted = points * worth[:, None].astype(np.float32)
    clusters = small_clusters(points, count, luck(np.arange(len(points)), seed) / worth)
    for _ in range(_ROUNDS):
        centers = unit(membership(clusters, clusters.max() + 1).T @ weighted)
        cosines = points @ centers.T
        clusters = np.unique(cosines.argmax(1), return_inverse=True)[1]
    merit = cosines.max(1) + _TYPICAL * np.log(worth)
    order = np.lexsort((-merit, clusters))
    middles = order[np.unique(clusters[order], return_index=True)[1]]
    middles = middles[np.argsort(-np.bincount(clusters, worth), kind="stable")]
    others = np.argsort(-worth, kind="stable")  # in place of the clusters that ran empty
    return np.append(middles, others[~np.isin(others, middles)])[:count]


def first_rows(points: np.ndarray, copies: np.ndarray, named: np.ndarray, count: int) -> np.ndarray:
    """``count`` rows, or all, for a model that knows only the codes that are ``named`` so.

    The coder is a kernel regression. So without any answer it can be told how much a row would
    lower the variance of all the others' scores, and each next row is the one that lowers it most.
    """
    size = min(len(points), _CANDIDATES)
    both = np.vstack([points[:size], named])
    kernel = np.exp(Coder.width * (both @ both.T - 1))
    noisy = kernel[size:, size:] + _NOISE * np.eye(len(named), dtype=np.float32)
    between = kernel[size:, :size]
    covariance = kernel[:size, :size] - between.T @ np.linalg.solve(noisy, between)
    weights = copies[:size].astype(np.float32)
    explained = weights @ np.square(covariance)
    variance = covariance.diagonal() + _NOISE
    steps = np.zeros((min(count, size), size), np.float32)  # What each takes off the covariance.
    chosen: list[int] = []
    for number, step in enumerate(steps):
        gains = explained / variance
        gains[chosen] = -np.inf
        chosen.append(row := int(gains.argmax()))
        before = steps[:number]
        step[:] = (covariance[row] - before[:, row] @ before) / np.sqrt(variance[row])
        weighted = weights * step
        image = covariance @ weighted - before @ weighted @ before
        explained += step * (step * (weighted @ step) - 2 * image)
        variance -= np.square(step)
    return np.append(np.array(chosen, int), np.arange(size, len(points)))[:count]
