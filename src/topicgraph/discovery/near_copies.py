"""Texts that come again with a greeting, an emoji or a typo. Each set would pass for a theme."""

import numpy as np
from scipy.sparse.csgraph import connected_components

from topicgraph.discovery.neighbors import largest, nearest_neighbors

_NEIGHBORS = 30
_PROBED = 200
# A near-copy lies within this part of the distance to the last neighbour. Among paraphrases, the
# usual text's nearest lies at 0.3 or further.
_NEAR_COPY = 0.2
_MOST_SPAN = 0.5  # In a small theme, the last neighbour is of another and so too far to judge by.
_FEWEST = 100  # With fewer sets, they are more likely themes in few wordings.


def near_copies(vectors: np.ndarray, fewest: int = 0) -> np.ndarray:
    """For each vector of length one, the first of its set of near-copies.

    Each is its own, unless the usual text has a near-copy and the ``fewest`` sets are left.
    """
    own = np.arange(len(vectors))
    fewest = max(fewest, _FEWEST)
    if len(vectors) <= fewest:
        return own
    probed = vectors[:: len(vectors) // _PROBED + 1] @ vectors.T
    distances = 1 - np.sort(np.take_along_axis(probed, largest(probed, _NEIGHBORS + 1), 1))
    nearest, spans = distances[:, -2], distances[:, 0].clip(max=_MOST_SPAN)  # The last is itself.
    if np.mean(nearest < _NEAR_COPY * spans) < 0.5:
        return own
    near = nearest_neighbors(vectors, _NEIGHBORS)
    near.data = 1 - near.data
    spans = near.max(1).toarray().ravel().clip(max=_MOST_SPAN)
    near.data = near.data < _NEAR_COPY * np.repeat(spans, np.diff(near.indptr))
    count, sets = connected_components(near.minimum(near.T), directed=False)
    return np.unique(sets, return_index=True)[1][sets] if count >= fewest else own
