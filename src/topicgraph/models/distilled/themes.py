"""From clusters of passages to themes: one for each subject, and none for what says nothing."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from topicgraph.discovery.hierarchy import cut, means, ward_merges
from topicgraph.models.distilled.regions import Regions
from topicgraph.support.matrices import unit
from topicgraph.text.corpus import Corpus
from topicgraph.topics.counts import TermCounts
from topicgraph.topics.naming.neutral import NeutralTerms
from topicgraph.topics.naming.term_names import is_leftovers
from topicgraph.topics.naming.term_table import TermTable
from topicgraph.training.data import Inputs, TrainingData

MOST_THEMES = 60  # Every text mentions several, so more are too fine to count or to read.
# A passage is of no theme if its cosine with its own is under this part of the usual passage's,
# and under this cosine: among a few stock phrases, the usual one is near to 1.
_FAINT, _MOST_FLOOR = 0.6, 0.35
_MOST_DROPPED = 0.25  # of the passages are in catch-alls, which share no terms; the loosest go
_SPARE = (1.2, 1.8)  # clusters for each theme that is asked for: a first try, and a second


@dataclass(frozen=True, eq=False)
class Silence:
    """Tells the passages that are of no theme.

    Attributes:
        centers: The themes' directions as they were fitted, so that no edit moves this border.
        floor: The cosine with its own theme's that a passage needs.
    """

    centers: np.ndarray
    floor: float

    @classmethod
    def of(cls, regions: Regions, vectors: np.ndarray) -> Self:
        """For new ``regions``, and the passages that they were learned from."""
        usual = float(np.median(_with_own(vectors, regions.centers, regions)))
        return cls(regions.centers, min(_FAINT * usual, _MOST_FLOOR))

    def covers(self, inputs: Inputs, vectors: np.ndarray, regions: Regions) -> np.ndarray:
        """Whether each passage is of no theme. One that was corrected always has one."""
        is_silent = _with_own(vectors, self.centers, regions) < self.floor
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
    cluster: Callable[[int | None], np.ndarray],
    vectors: np.ndarray,
    data: TrainingData,
    rows: np.ndarray,
    count: int | None,
) -> np.ndarray:
    """The theme of each passage at ``rows``, or -1 if its cluster is a catch-all.

    ``cluster`` gives that many clusters of the ``vectors``, or as many as it finds.
    """
    terms = data.corpus.select(rows)
    # Some clusters are one theme and some are none, so it takes more to make ``count`` themes.
    for asked in [math.ceil(spare * count) + 2 for spare in _SPARE] if count else [None]:
        themes = _themes(cluster(asked), vectors, terms, data.vocabulary, data.languages)
        if themes.max() + 1 >= (count or 2):
            return _joined(themes, vectors, count or MOST_THEMES)
    return cluster(count)


def _joined(themes: np.ndarray, vectors: np.ndarray, most: int) -> np.ndarray:
    """The nearest themes are joined until there are no more than ``most``."""
    merges = ward_merges(*means(vectors[themes >= 0], themes[themes >= 0]))
    return np.where(themes >= 0, cut(merges, most)[themes], -1)


def _themes(
    clusters: np.ndarray,
    vectors: np.ndarray,
    terms: Corpus,
    vocabulary: Sequence[str],
    languages: Sequence[str],
) -> np.ndarray:
    def neutral_terms(groups: np.ndarray) -> NeutralTerms:
        counted = TermCounts.count(terms, groups, groups.max() + 1, list(vocabulary))
        return NeutralTerms.of(counted.counts, vocabulary, languages)

    themes = neutral_terms(clusters).themes(np.bincount(clusters))[clusters]
    neutral, sizes = neutral_terms(themes), np.bincount(themes)
    table = TermTable(neutral.for_names(), sizes)
    tightness = np.bincount(themes, _cosines(vectors, themes)) / sizes
    is_kept = np.ones(len(sizes), bool)
    for theme in np.argsort(tightness).tolist():
        if sizes[~is_kept].sum() + sizes[theme] <= _MOST_DROPPED * len(themes):
            is_kept[theme] = not is_leftovers(table.topic(theme, neutral.vocabulary))
    return np.where(is_kept, np.cumsum(is_kept) - 1, -1)[themes]


def _with_own(vectors: np.ndarray, centers: np.ndarray, regions: Regions) -> np.ndarray:
    """Each passage's cosine with the centre of the part that it has before any edit."""
    return (vectors * centers[regions.fitted_parts(vectors)]).sum(1)


def _cosines(vectors: np.ndarray, clusters: np.ndarray) -> np.ndarray:
    return (vectors * unit(means(vectors, clusters)[0])[clusters]).sum(1)
