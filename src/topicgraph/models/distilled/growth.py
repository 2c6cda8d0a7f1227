"""Which texts make a new topic: those around some examples, or a theme that no topic has."""

from dataclasses import replace

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from topicgraph.discovery.features import neighbor_graph, walk_matrix
from topicgraph.discovery.hierarchy import means
from topicgraph.discovery.recipe import cluster_vectors
from topicgraph.discovery.thresholds import SMOOTH
from topicgraph.models.distilled.regions import Regions, Rule, find_anchors
from topicgraph.support.matrices import membership, unit

_NEIGHBORS = 10
_RESTART = 0.1
_WALK_STEPS = 25
_SIZES = (0.4, 1.2)  # An added topic has between these multiples of a usual topic's texts.
_ADOPTED_SHARE = 0.15
MARGIN = 0.04  # for a topic from examples: old anchors lie among its texts, and would keep half

_MIN_NEW_TEXTS = 10
# A text's gain is how much nearer it is to other new texts than to the old anchors.
_CANDIDATE_GAIN, _THEME_GAIN = 0.04, 0.1
_MIN_MISFITS = 0.15  # of a new theme's texts; by chance a twentieth do not fit
_SAME_THEME = 0.7  # the cosine from which two clusters are one theme
_SAME_TOPIC = 0.85  # the cosine from which a theme is an old topic over again
_MIN_MISFITS_INSIDE = 0.75  # of a theme whose texts all fall in one old topic
_PULL = 0.9  # the least ratio of a text's cosine with a theme's misfits to that with an old anchor
_THEMES = replace(SMOOTH, tolerance=0, min_size=2 * _MIN_NEW_TEXTS)


def around(examples: np.ndarray, pool: np.ndarray, usual_size: float) -> np.ndarray:
    """The rows of ``pool`` that form a cluster with the ``examples``.

    A walk that keeps returning to the examples ranks the texts, and the ranking is cut where the
    fewest links cross (Andersen, Chung and Lang 2006).
    """
    if not len(pool):
        return np.empty(0, int)
    graph = neighbor_graph(np.vstack([examples, pool]), _NEIGHBORS)
    walk, start = walk_matrix(graph), np.zeros(graph.shape[0], np.float32)
    start[: len(examples)] = 1
    score = start
    for _ in range(_WALK_STEPS):
        score = _RESTART * start + (1 - _RESTART) * (walk @ score)
    likeness = (pool @ _direction(examples)).clip(min=0)
    score[len(examples) :] *= likeness**3
    score[: len(examples)] = np.inf

    low, high = (len(examples) + int(factor * usual_size) for factor in _SIZES)
    order = np.argsort(-score, kind="stable")[: min(high, int((score > 0).sum()))]
    inside = 2 * sparse.tril(graph[order][:, order]).sum(1).cumsum()
    kept = inside / np.maximum(graph[order].sum(1).cumsum(), 1e-9)
    low = min(low, len(order)) - 1
    rows = order[len(examples) : low + kept[low:].argmax() + 1] - len(examples)
    # Examples of something that the pool lacks still have nearest texts, which are not like them.
    return rows[likeness[rows] > 0.35]


def seeded(examples: list[np.ndarray], points: np.ndarray, clusters: np.ndarray) -> np.ndarray:
    """Each point's seed, or -1. A seed that has much of a cluster to itself takes it whole."""
    sizes, owners = np.bincount(clusters), np.full(len(points), -1)
    taken = np.zeros((len(examples), len(points)), bool)
    for seed, vectors in enumerate(examples):
        taken[seed, around(vectors, points, sizes.mean())] = True
    shares = taken @ membership(clusters, len(sizes)) / sizes
    is_adopted = (shares >= _ADOPTED_SHARE) & (shares > 0.8 * shares.sum(0))
    taken |= is_adopted[:, clusters]
    likeness = unit(np.array([vectors.mean(0) for vectors in examples])) @ points.T
    owners[taken.any(0)] = np.where(taken, likeness, -np.inf).argmax(0)[taken.any(0)]
    return owners


def new_themes(regions: Regions, vectors: np.ndarray, seed: int) -> list[np.ndarray]:
    """The rows of each theme in ``vectors`` that the ``regions`` have no topic for."""
    parts, similarity = regions.locate(vectors)
    is_misfit = similarity < regions.threshold
    if len(vectors) < _MIN_NEW_TEXTS or not is_misfit.any():
        return []
    gain = find_anchors(vectors, seed)[1] - similarity
    # More texts than the model was fitted on lie closer together, whatever they are about.
    usual = max(np.median(gain[~is_misfit]), 0) if (~is_misfit).mean() > 0.25 else 0
    walk = walk_matrix(neighbor_graph(vectors, _NEIGHBORS))
    is_among_new = walk @ (walk @ gain) >= usual + _CANDIDATE_GAIN
    rows = np.flatnonzero(is_among_new & (is_misfit | (gain >= usual + _THEME_GAIN)))
    if len(rows) < _MIN_NEW_TEXTS:
        return []

    clusters = cluster_vectors(vectors[rows], None, seed, _THEMES, fewest=1)
    centers = unit(means(vectors[rows], clusters)[0])
    clusters = connected_components(centers @ centers.T > _SAME_THEME)[1][clusters]
    themes = [
        theme
        for theme in (rows[clusters == cluster] for cluster in range(clusters.max() + 1))
        if len(theme) >= _MIN_NEW_TEXTS
        and is_misfit[theme].sum() >= max(_MIN_MISFITS * len(theme), _MIN_NEW_TEXTS / 2)
        and np.median(find_anchors(vectors[theme], seed)[1] - similarity[theme])
        >= usual + _THEME_GAIN
        and not _is_old(regions, vectors[theme], parts[theme], is_misfit[theme])
    ]
    themes = [t[_belongs(vectors[t], similarity[t], is_misfit[t], seed)] for t in themes]
    return sorted(themes, key=len, reverse=True)


def _is_old(
    regions: Regions, vectors: np.ndarray, parts: np.ndarray, is_misfit: np.ndarray
) -> bool:
    """Whether a theme is an old topic, or a corner of one, that too few anchors describe."""
    likeness = regions.centers @ _direction(vectors)
    is_inside = (parts == parts[0]).all() and is_misfit.mean() < _MIN_MISFITS_INSIDE
    return bool(is_inside or likeness.max() >= _SAME_TOPIC)


def _belongs(
    vectors: np.ndarray, similarity: np.ndarray, is_misfit: np.ndarray, seed: int
) -> np.ndarray:
    """Which of a theme's texts are misfits, or about as near to those as to an old anchor."""
    core = find_anchors(vectors[is_misfit], seed)[0]
    return is_misfit | ((vectors @ core.T).max(1) > _PULL * similarity)


def _direction(vectors: np.ndarray) -> np.ndarray:
    return unit(vectors.mean(0, keepdims=True))[0]


def adding(regions: Regions, themes: list[np.ndarray], seed: int, margin: float = 0) -> Regions:
    """A new part for each set of vectors."""
    anchors = [find_anchors(vectors, seed)[0] for vectors in themes]
    owners = len(regions.centers) + np.repeat(np.arange(len(themes)), list(map(len, anchors)))
    centers = np.array([vectors.mean(0) for vectors in themes])
    return regions.with_rule(Rule("add", np.vstack(anchors), owners, margin=margin), centers)


def splitting(
    regions: Regions, sources: np.ndarray, vectors: np.ndarray, into: int, seed: int
) -> Regions | None:
    """New parts for the texts of ``sources``; ``None`` if they do not differ enough."""
    clusters = cluster_vectors(unit(vectors - vectors.mean(0)), into, seed, SMOOTH)
    centers = unit(means(vectors, clusters)[0])
    if len(np.unique((vectors @ centers.T).argmax(1))) < into:
        return None
    owners = len(regions.centers) + np.arange(into)
    return regions.with_rule(Rule("split", centers, owners, tuple(sources.tolist())), centers)
