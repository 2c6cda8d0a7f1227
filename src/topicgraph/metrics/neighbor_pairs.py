"""Whether texts that something else finds alike were given one topic."""

import numpy as np
from scipy import sparse

from topicgraph.support.matrices import centered, gram, unit_rows

_NEIGHBORS = 3
_COPY_COSINE = 0.95  # Copies share a topic under any model, and so prove nothing.


def neighbor_pairs(vectors: np.ndarray | sparse.csr_array) -> np.ndarray:
    """Two columns of rows: each text, and each of its three nearest. For a few thousand texts.

    ``vectors`` are sentence vectors, or a sparse table of which words each text has.
    """
    if isinstance(vectors, np.ndarray):
        directions = centered(vectors)
        cosines = directions @ directions.T
    else:
        rarity = np.log((1 + vectors.shape[0]) / (0.5 + vectors.sum(0))).astype(np.float32)
        cosines = gram(unit_rows(vectors, rarity))
    cosines[cosines > _COPY_COSINE] = 0
    rows = np.arange(len(cosines))
    pairs = []
    for _ in range(_NEIGHBORS):
        nearest = cosines.argmax(1)
        pairs.append(np.column_stack([rows, nearest])[cosines[rows, nearest] > 0])
        cosines[rows, nearest] = 0
    return np.vstack(pairs)


def neighbor_agreement(pairs: np.ndarray, topics: np.ndarray) -> float | None:
    """Cohen's kappa of the pairs' topics: 1 if each pair shares one, and 0 if only chance's do.

    It is ``None`` where there is nothing to measure: no pair, or one topic.
    """
    first, second = topics[pairs].T
    if not len(pairs) or first.min() == first.max():
        return None
    size = topics.max() + 1
    by_chance = np.bincount(first, minlength=size) @ np.bincount(second, minlength=size)
    chance = by_chance / len(pairs) ** 2
    return round(float(((first == second).mean() - chance) / (1 - chance)), 4)
