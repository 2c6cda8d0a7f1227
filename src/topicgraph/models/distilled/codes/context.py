"""What the texts that nobody coded tell about a text: where it leans, and what it mentions."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse
from scipy.special import softmax

from topicgraph.discovery.features import walk_matrix
from topicgraph.discovery.hierarchy import luck, means, small_clusters
from topicgraph.discovery.neighbors import largest, nearest_neighbors
from topicgraph.models.distilled.codes.word_windows import best_matches, window_vectors
from topicgraph.models.distilled.text_space import TextSpace
from topicgraph.support.matrices import multiply, unit
from topicgraph.text.corpus import Corpus

_NEIGHBORS = 10
_TEXTS_PER_ANCHOR = 4
_MAX_ANCHORS = 3_000
_PHRASES = 400
_PIECES_SAMPLED = 30_000
_BLOCK = 2_000
_PLAINEST = 4  # standard deviations


@dataclass(frozen=True, eq=False)
class Context:
    """A corpus in brief. With it, a text's features depend on that text alone.

    Attributes:
        anchors: Means of a few similar texts.
        drifts: Where a walk among the texts ends, on average, from each anchor's.
        phrases: Means of similar windows: the things that the corpus talks of.
        usual, spread: The corpus's mean profile, and its texts' usual distance from that.
        name_usual, name_spread: The last phrases are the codes of a frame. These are the mean and
            the standard deviation of the texts' best matches with each.
        own_weight: That of a text's own vector, beside 1 for its nearest anchors' drift.
        nearest, sharpness: How many anchors count, and how much more the nearer ones.
    """

    anchors: np.ndarray
    drifts: np.ndarray
    phrases: np.ndarray
    usual: np.ndarray
    spread: float
    name_usual: np.ndarray
    name_spread: np.ndarray
    own_weight: float = 0.7
    nearest: int = 8
    sharpness: float = 10.0

    @classmethod
    def learn(
        cls, space: TextSpace, vectors: np.ndarray, cut: Corpus, names: np.ndarray, seed: int
    ) -> Self:
        """``cut`` is in a random order. ``names`` has a direction for each code of a frame."""
        count = min(math.ceil(len(vectors) / _TEXTS_PER_ANCHOR), _MAX_ANCHORS)
        groups = _groups(vectors, count, seed)
        walked = diffuse(walk_matrix(text_graph(vectors)), vectors, 0.85, 10)
        sample = cut.select(np.flatnonzero(cut.offsets[:-1] < _PIECES_SAMPLED))
        windows = window_vectors(space, sample)[0]
        phrases = unit(means(windows, _groups(windows, _PHRASES, seed))[0])
        phrases = np.vstack([phrases, names])
        profiles = profile(best_matches(space, sample, phrases))
        of_names = np.sqrt(profiles[:, len(phrases) - len(names) :])
        return cls(
            anchors=unit(means(vectors, groups)[0]).astype(np.float16),
            drifts=means(walked, groups)[0].astype(np.float16),
            phrases=phrases,
            usual=profiles.mean(0),
            spread=max(float(np.sqrt(profiles.var(0).sum())), 0.1),
            name_usual=of_names.mean(0),
            name_spread=of_names.std(0).clip(min=0.05),
        )

    def smoothed(self, vectors: np.ndarray) -> np.ndarray:
        """Each vector, drawn towards the middle of its theme."""
        anchors, drifts = self.anchors.astype(np.float32), self.drifts.astype(np.float32)
        smoothed = self.own_weight * vectors.astype(np.float32)
        for start in range(0, len(vectors), _BLOCK):
            cosines = vectors[start : start + _BLOCK] @ anchors.T
            near = largest(cosines, min(self.nearest, len(anchors)))
            weights = softmax(self.sharpness * np.take_along_axis(cosines, near, 1), axis=1)
            smoothed[start : start + _BLOCK] += np.einsum("ij,ijk->ik", weights, drifts[near])
        return unit(smoothed)

    def profiles(self, space: TextSpace, cut: Corpus) -> np.ndarray:
        """How plainly each text mentions each of the phrases, anywhere."""
        return profile(best_matches(space, cut, self.phrases))

    def with_passages(
        self, profiles: np.ndarray, vectors: np.ndarray, rows: np.ndarray
    ) -> np.ndarray:
        """Halfway to the profiles that the texts' passages give, whose ``rows`` are ascending."""
        count = len(self.phrases) - len(self.name_usual)
        texts, starts = np.unique(rows, return_index=True)
        best = np.maximum.reduceat(vectors @ self.phrases[:count].T, starts)
        profiles = profiles.copy()
        profiles[texts, :count] = (profiles[texts, :count] + profile(best)) / 2
        return profiles

    def hints(self, profiles: np.ndarray) -> np.ndarray:
        """Texts by the frame's codes: how far a text stands out for speaking of a code's name."""
        matches = np.sqrt(profiles[:, len(self.phrases) - len(self.name_usual) :], dtype=np.float32)
        return np.square(((matches - self.name_usual) / self.name_spread).clip(0, _PLAINEST))

    def rough_profiles(self, vectors: np.ndarray) -> np.ndarray:
        """The same where only a vector is known, which then stands for the one window."""
        return profile(vectors @ self.phrases.T)


def profile(cosines: np.ndarray) -> np.ndarray:
    """Squared, so that the many faint matches count for little."""
    return np.square(cosines.clip(min=0))


def text_graph(vectors: np.ndarray) -> sparse.csr_array:
    """Each text joined to its nearest, and to the very nearest most."""
    near = nearest_neighbors(vectors, _NEIGHBORS)
    near.data **= 3
    return near + near.T


def diffuse(step: sparse.csr_array, start: np.ndarray, onward: float, steps: int) -> np.ndarray:
    """Values carried along a walk that goes on with the chance ``onward``, or else starts anew."""
    values = start
    for _ in range(steps):
        values = (1 - onward) * start + onward * multiply(step, values)
    return values


def _groups(points: np.ndarray, count: int, seed: int) -> np.ndarray:
    return small_clusters(points, count, luck(np.arange(len(points)), seed))
