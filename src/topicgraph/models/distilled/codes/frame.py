"""Which texts belong to each code of a frame, from its name and examples alone."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.special import softmax

from topicgraph.discovery.features import walk_matrix
from topicgraph.discovery.hierarchy import means
from topicgraph.models.distilled.codes.context import diffuse
from topicgraph.models.distilled.codes.sizes import evening
from topicgraph.support.matrices import unit

_STARTS = 10  # texts near a code, from which its walk starts
_MIN_LIKENESS = 0.25  # A code that the corpus lacks still has nearest texts, which are unlike it.
_LIKENESS_WEIGHT, _REACH_WEIGHT = 5, 0.5  # in a code's logit
_SIZE_NOISE = 0.5
_CLUSTERS_PER_CODE = 3  # A code of a small frame is not taken to be broader than this.


@dataclass(frozen=True)
class Outside:
    """A cluster is outside the frame if it is under both limits.

    Attributes:
        likeness: Its cosine with any code, over that of the code's nearest cluster.
        reach: How much of any code's walk gets to its usual text, where 1 is an even spread.
    """

    likeness: float
    reach: float


OPEN = Outside(likeness=0.78, reach=0.11)
CLOSED = Outside(likeness=0.66, reach=0.07)
"""Who asks for no further topics has said that the frame is all but complete."""


def frame_owners(
    codes: np.ndarray,
    points: np.ndarray,
    matches: np.ndarray,
    graph: sparse.csr_array,
    clusters: np.ndarray,
    outside: Outside,
) -> tuple[np.ndarray, np.ndarray]:
    """Each text's likeliest code, and which of the ``clusters`` are no code's theme.

    Args:
        codes: Each code's direction.
        points, graph: The texts' vectors, and their graph.
        matches: Each text's best window's cosine with each code.
    """
    cosines = points @ codes.T
    reach = _reach(cosines, graph)
    likeness = _distinctive(cosines, codes) + matches
    logits = _REACH_WEIGHT * np.log(reach + 1e-5) + _LIKENESS_WEIGHT * likeness

    of_clusters = unit(means(points, clusters)[0]) @ codes.T
    relative = (of_clusters / of_clusters.max(0).clip(min=2 * _MIN_LIKENESS)).max(1)
    even = max(len(codes), len(of_clusters) / _CLUSTERS_PER_CODE) / len(points)
    strongest = reach.max(1) / even
    usual = np.array([np.median(strongest[clusters == c]) for c in range(len(of_clusters))])
    is_outside = (relative < outside.likeness) & (usual < outside.reach)

    if len(inside := logits[~is_outside[clusters]]):
        logits += evening(inside, _SIZE_NOISE)
    votes = diffuse(walk_matrix(graph), softmax(logits, axis=1), 0.8, 6)
    return votes.argmax(1), is_outside


def _reach(cosines: np.ndarray, graph: sparse.csr_array) -> np.ndarray:
    """The share of each code's walk that each text gets (Zhou and others 2004)."""
    own = cosines - 0.5 * cosines.max(1, keepdims=True)  # not those that suit another code better
    nearest = np.argsort(-own, axis=0, kind="stable")[:_STARTS]
    starts = np.zeros_like(cosines)
    np.put_along_axis(starts, nearest, 1, axis=0)
    starts *= cosines >= _MIN_LIKENESS
    scale = sparse.diags_array(1 / np.sqrt(graph.sum(1) + np.float32(1e-9)))
    reach = diffuse((scale @ graph @ scale).tocsr(), starts, 0.9, 20)
    return reach / (reach.sum(0) + np.float32(1e-9))


def _distinctive(cosines: np.ndarray, codes: np.ndarray) -> np.ndarray:
    """Likeness without what the names share, such as "flight": kernel ridge regression on them."""
    among = np.exp(2 * (codes @ codes.T - 1)) + 0.3 * np.eye(len(codes), dtype=np.float32)
    return np.exp(2 * (cosines - 1)) @ np.linalg.inv(among)
