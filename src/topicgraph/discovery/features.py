"""Where each document lies, for clustering."""

import math
from functools import partial

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import reverse_cuthill_mckee

from topicgraph.discovery.neighbors import nearest_neighbors
from topicgraph.discovery.thresholds import DiscoveryOptions
from topicgraph.discovery.word_graph import association_graph
from topicgraph.support.matrices import (
    centered,
    in_threads,
    membership,
    multiply,
    principal_axes,
    row_blocks,
    row_maxima,
    row_normalized,
    unit,
)
from topicgraph.text.corpus import Corpus

_TAPERED_DEGREE = 5  # beside 1 for staying, about as much as ten cosines weigh
_MUTUAL = 1.5
_WALKED = 64  # columns at once
_VOTERS = 1_500  # rows at once


def mean_length(corpus: Corpus) -> float:
    """The mean number of distinct words in a document."""
    return corpus.presence.nnz / len(corpus)


def document_features(
    corpus: Corpus,
    word_features: np.ndarray,
    embeddings: np.ndarray | None,
    options: DiscoveryOptions = DiscoveryOptions(),
) -> np.ndarray:
    """The direction of each document's words, joined with its sentence vector or their context."""
    own = centered(multiply(corpus.presence, word_features))
    if embeddings is not None:
        sentences = centered(embeddings)
        sentences = unit(sentences @ principal_axes(sentences, word_features.shape[1]))
        return unit(np.hstack([options.word_weight.at(mean_length(corpus)) * own, sentences]))
    if weight := options.context_weight.at(mean_length(corpus)):
        context = multiply(row_normalized(association_graph(corpus)), word_features)
        return unit(np.hstack([own, weight * centered(multiply(corpus.presence, context))]))
    return own


def evened(vectors: np.ndarray, power: float) -> np.ndarray:
    """Directions, after each principal axis was divided by its variance to this power."""
    variances, axes = np.linalg.eigh(vectors.T @ vectors)
    return unit(vectors @ (axes / np.maximum(variances, 0.1 * variances.mean() + 1e-9) ** power))


def neighbor_graph(points: np.ndarray, neighbors: int) -> sparse.csr_array:
    """Each point joined to its nearest, by their cosine; twice if they are each other's."""
    near = nearest_neighbors(points, neighbors)
    return near + near.T


def tapered_graph(points: np.ndarray, neighbors: int) -> sparse.csr_array:
    """The same with weights that fall to nothing at the last neighbour.

    Two texts that swap the last place then change no weight. Texts that are each other's
    neighbours are joined more strongly: a text that is near to many is no bridge between themes.
    """
    near = nearest_neighbors(points, neighbors)
    counts = np.diff(near.indptr)
    last = -row_maxima(-near)
    near.data -= np.repeat(last * (counts == neighbors), counts) - 1e-4
    near.data **= 2
    near = row_normalized(near) * np.float32(_TAPERED_DEGREE)
    return ((near + near.T) / 2 + _MUTUAL * (near * near.T).sqrt()).astype(np.float32)


def walk_matrix(graph: sparse.csr_array) -> sparse.csr_array:
    """One step of a walk, which may also stay where it is."""
    return row_normalized(graph + sparse.eye_array(graph.shape[0], dtype=np.float32))


def follow_neighbors(clusters: np.ndarray, graph: sparse.csr_array, rounds: int) -> np.ndarray:
    """Each point joins the cluster that two hops reach most, unless that would empty its own."""
    walk, count = walk_matrix(graph), clusters.max() + 1
    strips = [walk[rows] for rows in row_blocks(len(clusters), _VOTERS)]

    def vote(reached: sparse.csr_array, strip: sparse.csr_array) -> np.ndarray:
        return (strip @ reached).toarray().argmax(1)

    for _ in range(rounds):
        reached = walk @ membership(clusters, count)
        voted = np.concatenate(in_threads(partial(vote, reached), strips))
        while (is_empty := np.bincount(voted, minlength=count) == 0).any():
            voted = np.where(is_empty[clusters], clusters, voted)
        clusters = voted
    return clusters


def spread(
    points: np.ndarray, graph: sparse.csr_array, num_topics: int, options: DiscoveryOptions
) -> np.ndarray:
    """The points averaged along a walk over their graph, which brings out broad themes."""
    # A walk must not have time to leave a topic that has few documents.
    max_hops = min(options.max_hops, len(points) // (options.texts_per_hop * num_topics))
    if max_hops < 2:
        return points
    # With neighbours side by side, a hop finds most of them in the processor's cache.
    order = reverse_cuthill_mckee(graph, symmetric_mode=True)
    walk = walk_matrix(graph[order][:, order])
    # Each thread walks some of the columns, which stay apart until the end.
    parts = np.array_split(points[order] - points.mean(0), math.ceil(points.shape[1] / _WALKED), 1)
    variance = sum(np.vdot(part, part) for part in parts)
    for hop in range(1, max_hops + 1):
        parts = in_threads(walk.dot, parts)
        left = sum(np.vdot(part, part) for part in parts)
        if hop == 2 and left < options.agreement * variance:
            return points
        if left < options.retained * variance:
            break
    x = np.hstack(parts)
    return unit(x - x.mean(0))[np.argsort(order)]
