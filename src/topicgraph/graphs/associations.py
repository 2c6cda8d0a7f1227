"""The sparse graphs that the tied networks train on: of words, and of texts."""

import math
from itertools import pairwise

import numpy as np
from scipy import sparse
from torch_geometric.data import Data

from topicgraph.discovery.cache import per_corpus
from topicgraph.discovery.neighbors import largest, similarity_blocks
from topicgraph.discovery.sampling import representative_sample
from topicgraph.discovery.word_graph import count_cooccurrences, pieces_of, positive_pmi
from topicgraph.graphs.convert import to_data
from topicgraph.text.corpus import Corpus

_COMPARISONS = 200_000_000
_SMALLEST_POOL = 512


@per_corpus
def strongest_pairs(corpus: Corpus, span: int, neighbors: int = 20) -> Data:
    """Each word's best edges by positive PMI times the root of the count, made undirected.

    Counts alone join every word to the commonest ones. They are taken over different texts, in
    pieces of ``span`` words, and a pair that met once is left out: it may be chance.
    """
    counts = count_cooccurrences(pieces_of(representative_sample(corpus)[1], span))
    graph = positive_pmi(counts).multiply(counts.sqrt()).multiply(counts > 1).tocsr()
    for start, end in pairwise(graph.indptr.tolist()):
        if end - start > neighbors:
            row = graph.data[start:end]
            row[row.argpartition(-neighbors)[:-neighbors]] = 0
    graph.eliminate_zeros()
    return to_data(graph.maximum(graph.T).tocsr())


def similar_texts(presence: sparse.csr_array, word_vectors: np.ndarray, count: int) -> np.ndarray:
    """For each text, the ``count`` others whose sums of word vectors have the highest cosine.

    Many texts are searched in random pools, so that the time grows only as their number does.
    Few get all the others, and a lone text gets itself.
    """
    size = presence.shape[0]
    count = min(count, size - 1)
    if count < 1:
        return np.zeros((size, 1), np.int64)
    found = np.empty((size, count), np.int64)
    shuffled = np.random.default_rng(0).permutation(size)
    num_pools = math.ceil(size / max(_COMPARISONS // size, _SMALLEST_POOL))
    for pool in np.array_split(shuffled, num_pools):
        blocks = similarity_blocks(presence[pool] @ word_vectors)
        found[pool] = pool[np.vstack([largest(block, count) for block in blocks])]
    return found
