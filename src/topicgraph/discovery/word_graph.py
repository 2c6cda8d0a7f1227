"""The word graph as a sparse matrix: which words share documents more often than by chance."""

from itertools import pairwise

import numpy as np
from scipy import sparse

from topicgraph.discovery.cache import per_corpus
from topicgraph.discovery.limits import check_edges
from topicgraph.text.corpus import Corpus
from topicgraph.wording import hint

_EDGE_BUDGET = 30_000_000


def max_edges(corpus: Corpus) -> float:
    """An upper bound on the co-occurrence graph's edges, without building it."""
    partners = corpus.presence.T @ np.diff(corpus.presence.indptr).astype(np.float64)
    return float(np.minimum(partners, corpus.num_words).sum())


def count_cooccurrences(corpus: Corpus) -> sparse.csr_array:
    """How many documents hold each pair of different words."""
    check_edges(
        max_edges(corpus),
        "The co-occurrence graph",
        hint("Lower {text.max_words}, split the long documents, or use {model=spectral}."),
    )
    counts = corpus.presence.T.tocsr() @ corpus.presence
    rows = np.repeat(np.arange(corpus.num_words, dtype=np.int32), np.diff(counts.indptr))
    counts.data[rows == counts.indices] = 0
    counts.eliminate_zeros()
    return counts


def positive_pmi(counts: sparse.csr_array) -> sparse.csr_array:
    """Pointwise mutual information, for the pairs that meet more often than by chance."""
    degree = counts.sum(1, dtype=np.float64)
    scale = (np.sqrt(degree.sum()) / np.maximum(degree, 1)).astype(np.float32)
    pmi = counts.copy()
    pmi.data *= np.repeat(scale, np.diff(pmi.indptr)) * scale[pmi.indices]
    pmi.data[pmi.data < 1 + 1e-6] = 1  # The margin keeps rounding from making an edge of chance.
    np.log(pmi.data, out=pmi.data)
    pmi.eliminate_zeros()
    return pmi


def pieces_of(corpus: Corpus, length: int) -> Corpus:
    """The documents, each cut into pieces of at most ``length`` tokens."""
    position = corpus.positions()
    offsets = np.append(np.flatnonzero(position % length == 0), len(position))
    return Corpus(corpus.token_ids, offsets, corpus.num_words)


@per_corpus
def association_graph(corpus: Corpus) -> sparse.csr_array:
    """Positive PMI within documents, or within passages if the graph would outgrow its budget."""
    pieces, length = corpus, int(corpus.lengths.max())
    while length > 16 and max_edges(pieces) > _EDGE_BUDGET:
        length = max(min(length // 2, 512), 16)
        pieces = pieces_of(corpus, length)
    return positive_pmi(count_cooccurrences(pieces))


@per_corpus
def strongest_associations(corpus: Corpus, k: int) -> sparse.csr_array:
    """The association graph with each word's ``k`` best edges, made undirected.

    PMI alone would choose the rarest neighbours, so it is weighed by their frequency here.
    """
    graph = association_graph(corpus)
    weight = np.sqrt(corpus.presence.sum(0))
    kept = np.zeros(graph.nnz, bool)
    for start, end in pairwise(graph.indptr.tolist() if k else []):
        row = graph.data[start:end] * weight[graph.indices[start:end]]
        kept[start + row.argpartition(-k)[-k:] if len(row) > k else slice(start, end)] = True
    graph = graph.copy()
    graph.data *= kept
    graph.eliminate_zeros()
    return graph.maximum(graph.T).tocsr()
