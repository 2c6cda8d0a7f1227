"""Texts that come again with a greeting, an emoji or a typo. Each set would pass for a theme."""

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from topicgraph.discovery.neighbors import largest, nearest_neighbors
from topicgraph.support.matrices import row_maxima

_NEIGHBORS = 30
_PROBED = 400
# A near-copy lies within this part of the distance to the last neighbour. Among paraphrases, the
# usual text's nearest lies at 0.3 or further.
_NEAR_COPY = 0.2
_MOST_SPAN = 0.5  # In a small theme, the last neighbour is of another and so too far to judge by.
_SHARED_TERMS = 0.6  # of the shorter text's. A small theme may be as tight, but in other words.
# They are sought if this share of the texts has one. Among paraphrases a fifth or a quarter have,
# and a few large sets are themes indeed.
_COMMON = 1 / 3
_FEWEST = 100  # With fewer sets, they are more likely themes in few wordings.


def near_copies(vectors: np.ndarray, terms: sparse.csr_array, fewest: int = 0) -> np.ndarray:
    """For each text, the first of its set of near-copies. ``terms`` has a 1 for each of its terms.

    Each is its own, unless near-copies are common and the ``fewest`` sets are left.
    """
    own = np.arange(len(vectors))
    fewest = max(fewest, _FEWEST)
    if len(vectors) <= fewest or _share_with_one(vectors) < _COMMON:
        return own
    near = nearest_neighbors(vectors, _NEIGHBORS)
    near.data = 1 - near.data
    spans = row_maxima(near).clip(max=_MOST_SPAN)
    near.data = near.data < _NEAR_COPY * np.repeat(spans, np.diff(near.indptr))
    pairs = near.minimum(near.T).tocoo()
    first, second = terms[pairs.row], terms[pairs.col]
    pairs.data = (first * second).sum(1) >= _SHARED_TERMS * np.minimum(first.sum(1), second.sum(1))
    pairs.eliminate_zeros()
    count, sets = connected_components(pairs, directed=False)
    return np.unique(sets, return_index=True)[1][sets] if count >= fewest else own


def _share_with_one(vectors: np.ndarray) -> float:
    probed = vectors[:: len(vectors) // _PROBED + 1] @ vectors.T
    distances = 1 - np.sort(np.take_along_axis(probed, largest(probed, _NEIGHBORS + 1), 1))
    nearest, spans = distances[:, -2], distances[:, 0].clip(max=_MOST_SPAN)  # The last is itself.
    return float(np.mean(nearest < _NEAR_COPY * spans))
