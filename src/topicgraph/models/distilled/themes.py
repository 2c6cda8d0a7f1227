"""From clusters of passages to themes: one for each subject, and none for what says nothing."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from topicgraph.discovery.hierarchy import means
from topicgraph.models.distilled.regions import Regions
from topicgraph.support.matrices import unit
from topicgraph.topics.counts import TermCounts
from topicgraph.topics.naming.neutral import NeutralTerms
from topicgraph.topics.naming.term_names import is_leftovers
from topicgraph.topics.naming.term_table import TermTable
from topicgraph.training.data import Inputs, TrainingData

MOST_THEMES = 60  # Every text mentions several, so more are too fine to count or to read.
# A cluster that shares no terms is a catch-all if it is also this much looser than the usual one.
_LOOSE = 0.85
# A passage is of no theme if its cosine with the nearest is under this part of the usual passage's,
# and under this cosine: among a few stock phrases, the usual one is near to 1.
_FAINT, _MOST_FLOOR = 0.45, 0.3


@dataclass(frozen=True, eq=False)
class Silence:
    """Tells the passages that are of no theme.

    Attributes:
        centers: The themes' directions as they were fitted, so that no edit moves this border.
        floor: The cosine with the nearest of them that a passage needs.
    """

    centers: np.ndarray
    floor: float

    @classmethod
    def of(cls, vectors: np.ndarray, themes: np.ndarray) -> Self:
        vectors, themes = vectors[themes >= 0], themes[themes >= 0]
        floor = min(_FAINT * float(np.median(_cosines(vectors, themes))), _MOST_FLOOR)
        return cls(unit(means(vectors, themes)[0]), floor)

    def covers(self, inputs: Inputs, vectors: np.ndarray, regions: Regions) -> np.ndarray:
        """Whether each passage is of no theme. One that was corrected always has one."""
        is_silent = (vectors @ self.centers.T).max(1) < self.floor
        if inputs.only_stop_words is not None:
            is_silent |= inputs.only_stop_words
        for rule in regions.rules:
            if rule.kind == "correct":
                is_silent &= (vectors @ rule.anchors.T).max(1) < regions.radius
        return is_silent

    def state(self) -> dict[str, Any]:
        return {"silence": self.floor, "silence.centers": self.centers}

    @classmethod
    def restore(cls, state: dict[str, Any]) -> Self | None:
        return None if state["silence"] is None else cls(state["silence.centers"], state["silence"])


def find_themes(
    clusters: np.ndarray,
    vectors: np.ndarray,
    data: TrainingData,
    rows: np.ndarray,
    count: int | None,
) -> np.ndarray:
    """The theme of each passage at ``rows``, or -1 if its cluster is a catch-all."""
    if count:
        return clusters
    terms, vocabulary, languages = data.corpus.select(rows), data.vocabulary, data.languages

    def neutral_terms(groups: np.ndarray) -> NeutralTerms:
        counted = TermCounts.count(terms, groups, groups.max() + 1, list(vocabulary))
        return NeutralTerms.of(counted.counts, vocabulary, languages)

    themes = neutral_terms(clusters).themes(np.bincount(clusters))[clusters]
    neutral, sizes = neutral_terms(themes), np.bincount(themes)
    table = TermTable(neutral.for_names(), sizes)
    tightness = np.bincount(themes, _cosines(vectors, themes)) / sizes
    is_kept = np.ones(len(sizes), bool)
    for theme in np.flatnonzero(tightness < _LOOSE * np.median(tightness)).tolist():
        is_kept[theme] = not is_leftovers(table.topic(theme, neutral.vocabulary))
    return np.where(is_kept, np.cumsum(is_kept) - 1, -1)[themes]


def _cosines(vectors: np.ndarray, clusters: np.ndarray) -> np.ndarray:
    return (vectors * unit(means(vectors, clusters)[0])[clusters]).sum(1)
