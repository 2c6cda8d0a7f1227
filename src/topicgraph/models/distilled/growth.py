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
from topicgraph.support.matrices import unit

_NEIGHBORS = 10
_RESTART = 0.1
_WALK_STEPS = 25
_SIZES = (0.4, 1.2)  # An added topic has between these multiples of a usual topic's texts.
MARGIN = 0.04  # for a topic from examples: old anchors lie among its texts, and would keep half

_MIN_NEW_TEXTS = 10
# A text's gain is how much nearer it is to other new texts than to the old anchors.
_CANDIDATE_GAIN, _THEME_GAIN, _SURE_GAIN = 0.04, 0.1, 0.3
# Had a theme always been there, the fit would have seen some of it. Up to the first number of
# texts it may have missed them by chance, and the theme needs the sure gain.
_EXPECTED_TEXTS = (8, 25)
_MIN_MISFITS = 0.15  # of a new theme's texts, short of the sure gain; by chance 6% do not fit
# A text that is nearer to the old anchors than its theme is, by this part of the theme's gain, is
# an old topic's, and would draw that topic's rows away.
_NEARER = 0.5
_LAG = 0.3  # how far a text may fall behind its theme's usual lead over the nearest old topic
_SAME_THEME = 0.7  # the cosine from which two clusters are one theme
_SAME_TOPIC = 0.85  # the cosine from which a theme is an old topic over again
_THEMES = replace(SMOOTH, tolerances=((0, 0),), min_size=2 * _MIN_NEW_TEXTS)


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


def new_themes(regions: Regions, vectors: np.ndarray, seed: int) -> list[np.ndarray]:
    """The rows of each theme in ``vectors`` that the ``regions`` have no topic for."""
    if len(vectors) < _MIN_NEW_TEXTS:
        return []
    similarity = regions.locate(vectors)[1]
    is_misfit = similarity < regions.threshold
    gain = find_anchors(vectors, regions.grain, seed)[1] - similarity
    # More texts than the model was fitted on lie closer together, whatever they are about.
    usual = max(np.median(gain[~is_misfit]), 0) if (~is_misfit).mean() > 0.25 else 0
    gain -= usual
    walk = walk_matrix(neighbor_graph(vectors, _NEIGHBORS))
    is_among_new = walk @ (walk @ gain) >= _CANDIDATE_GAIN
    candidates = np.flatnonzero(is_among_new & (is_misfit | (gain >= _THEME_GAIN)))

    themes = []
    for cluster in _clusters(vectors, candidates, seed):
        nearer = similarity[cluster] - np.median(similarity[cluster])
        rows = cluster[nearer <= _NEARER * np.median(gain[cluster])]
        if len(rows) < _MIN_NEW_TEXTS:
            continue
        own_gain = find_anchors(vectors[rows], regions.grain, seed)[1] - similarity[rows] - usual
        needed = _gain_needed(regions, len(rows) / len(vectors), is_misfit[rows])
        if np.median(own_gain) >= needed and not _is_old(regions, vectors[rows]):
            themes.append(rows)
    strays = np.flatnonzero(is_among_new & is_misfit & (gain >= _THEME_GAIN))
    themes = _with_strays(themes, strays, vectors, regions)
    themes = [rows[_is_its_own(regions, vectors[rows])] for rows in themes]
    return sorted((rows for rows in themes if len(rows) >= _MIN_NEW_TEXTS), key=len, reverse=True)


def _is_its_own(regions: Regions, vectors: np.ndarray) -> np.ndarray:
    """Which of a theme's texts do not merely share a phrase with it, while being an old topic's."""
    lead = vectors @ _direction(vectors) - (vectors @ regions.centers.T).max(1)
    return lead >= np.median(lead) - _LAG


def _is_old(regions: Regions, vectors: np.ndarray) -> bool:
    """Whether these texts are an old topic over again, or corners of several that share nothing."""
    direction = _direction(vectors)
    is_nearer_to_old = (vectors @ regions.centers.T).max(1) > vectors @ direction
    return bool((regions.centers @ direction).max() >= _SAME_TOPIC or is_nearer_to_old.mean() > 0.5)


def _clusters(vectors: np.ndarray, rows: np.ndarray, seed: int) -> list[np.ndarray]:
    """These ``rows``, theme by theme."""
    if len(rows) < _MIN_NEW_TEXTS:
        return []
    clusters = cluster_vectors(vectors[rows], None, seed, _THEMES, fewest=1)
    centers = unit(means(vectors[rows], clusters)[0])
    count, joined = connected_components(centers @ centers.T > _SAME_THEME)
    return [rows[joined[clusters] == theme] for theme in range(count)]


def _gain_needed(regions: Regions, share: float, is_misfit: np.ndarray) -> float:
    """The gain from which a ``share`` of the new texts is more than a corner of an old topic."""
    if is_misfit.mean() < _MIN_MISFITS:
        return _SURE_GAIN
    expected = share * len(regions.anchors) * regions.grain
    return float(np.interp(expected, _EXPECTED_TEXTS, (_SURE_GAIN, _THEME_GAIN)))


def _with_strays(
    themes: list[np.ndarray], strays: np.ndarray, vectors: np.ndarray, regions: Regions
) -> list[np.ndarray]:
    """A stray in no theme joins the nearest one, unless an old topic is nearer."""
    if not themes:
        return []
    strays = np.setdiff1d(strays, np.concatenate(themes))
    centers = np.vstack([*(_direction(vectors[rows]) for rows in themes), regions.centers])
    nearest = (vectors[strays] @ centers.T).argmax(1)
    return [np.append(rows, strays[nearest == theme]) for theme, rows in enumerate(themes)]


def _direction(vectors: np.ndarray) -> np.ndarray:
    return unit(vectors.mean(0, keepdims=True))[0]


def adding(regions: Regions, themes: list[np.ndarray], seed: int, margin: float = 0) -> Regions:
    """A new part for each set of vectors."""
    anchors = [find_anchors(vectors, regions.grain, seed)[0] for vectors in themes]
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
