"""How topics are found: place the documents, smooth them along their neighbours, cluster.

``find_topics`` starts from words, for the networks. ``cluster_vectors`` starts from the distilled
model's vectors, and can choose the number of topics.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from topicgraph.discovery import hierarchy
from topicgraph.discovery.cache import per_array
from topicgraph.discovery.features import (
    document_features,
    evened,
    follow_neighbors,
    mean_length,
    neighbor_graph,
    spread,
    tapered_graph,
)
from topicgraph.discovery.k_means import extend_clusters, k_means
from topicgraph.discovery.rebalancing import rebalance
from topicgraph.discovery.sampling import representative_sample
from topicgraph.discovery.spectrum import spectral_features, spectrum_size
from topicgraph.discovery.thresholds import DiscoveryOptions
from topicgraph.support.matrices import in_threads, principal_axes, unit
from topicgraph.text.corpus import Corpus

_STRAYS = 3
_tapered_graph = per_array(tapered_graph)  # A sweep's jobs share it.


@dataclass(frozen=True)
class Discovered:
    """``clusters`` has an entry for each of ``rows``; ``word_features`` a row for each word."""

    rows: np.ndarray
    clusters: np.ndarray
    word_features: np.ndarray


def find_topics(
    corpus: Corpus,
    num_topics: int,
    embeddings: np.ndarray | None = None,
    seed: int = 0,
    options: DiscoveryOptions = DiscoveryOptions(),
) -> Discovered:
    """Cluster the documents by their words' places in the word graph, and their ``embeddings``."""
    # Copies of a text say nothing new about which words belong together.
    rows, corpus = representative_sample(corpus)
    embeddings = None if embeddings is None else embeddings[rows]

    # Words that keep the same company lie close in the spectrum of the co-occurrence graph.
    word_features = spectral_features(corpus, spectrum_size(num_topics))
    features = document_features(corpus, word_features, embeddings, options)

    size = max(options.min_sample, 200 * num_topics)
    sample = np.sort(np.random.default_rng(seed).permutation(len(corpus))[:size])
    points = features[sample]
    if embeddings is not None or mean_length(corpus) > options.walk_from_length:
        main = unit(points @ principal_axes(points, max(options.walk_channels, num_topics)))
        smooth = spread(main, neighbor_graph(main, options.neighbors), num_topics, options)
        points = points if smooth is main else smooth

    clusters = k_means(points, num_topics, seed)
    if options.rebalance:
        clusters = rebalance(clusters, num_topics, corpus.select(sample).presence, points)
    return Discovered(rows, extend_clusters(clusters, sample, features, num_topics), word_features)


def cluster_vectors(
    vectors: np.ndarray,
    num_topics: int | None,
    seed: int = 0,
    options: DiscoveryOptions = DiscoveryOptions(),
    fewest: int = 2,
    keys: np.ndarray | None = None,
) -> np.ndarray:
    """A cluster for each vector. Fewer than ``num_topics`` are used if too few vectors differ.

    ``keys`` are the texts' hashes. Chance then follows the texts and not their positions, so
    that one row more or less changes little.
    """
    size = len(vectors)
    vectors = evened(vectors, options.evenness)
    graph = _tapered_graph(vectors, min(options.tapered_neighbors, max(size // 6, 3)))
    points = spread(vectors, graph, num_topics or int(size**0.5), options)
    num_leaves = max(int(4 * size**0.5), 3 * (num_topics or 0))
    balance = options.balance(num_leaves / (num_topics or 1))

    # Many small clusters, merged by Ward's method, rarely miss a theme or cut through one.
    def grow(number: int) -> hierarchy.Tree:
        luck = hierarchy.luck(np.arange(size) if keys is None else keys, seed, number)
        return hierarchy.Tree.grow(points, num_leaves, luck, balance)

    # Where themes shade into each other, each tree draws other borders. They are pooled.
    trees = in_threads(grow, range(options.num_trees(size)))
    if num_topics is None:
        num_topics = max(_chosen_count(trees, graph, options), fewest)
    rounds = options.settling_rounds(size)
    cuts = in_threads(lambda tree: hierarchy.settle(points, tree.cut(num_topics), rounds), trees)
    clusters = hierarchy.consensus(cuts, trees[0].leaves, num_topics)
    return follow_neighbors(hierarchy.settle(points, clusters), graph, options.votes)


def _chosen_count(
    trees: Sequence[hierarchy.Tree], graph: sparse.csr_array, options: DiscoveryOptions
) -> int:
    """The number of branches, among the cuts that part the graph nearly as well as the best one."""
    quality = hierarchy.mean_modularities(trees, graph.power(options.counting_power))
    quality = quality[: max(graph.shape[0] // options.min_size, 1)]
    tolerance = options.tolerance(quality.max())
    further = np.abs(np.arange(len(quality)) - quality.argmax())
    allowed = np.minimum(abs(tolerance), options.topic_cost * further)
    counts = np.flatnonzero(quality >= quality.max() - allowed) + 1
    count = int(counts[-1] if tolerance >= 0 else counts[0])
    # It costs no modularity to cut off a stray text or two, but they are no topic.
    return int(np.median([(np.bincount(tree.cut(count)) > _STRAYS).sum() for tree in trees]))
