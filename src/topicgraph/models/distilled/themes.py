"""From clusters of passages to themes: one for each subject, and none for what says nothing."""

from collections.abc import Sequence

import numpy as np

from topicgraph.discovery.hierarchy import means
from topicgraph.support.matrices import unit
from topicgraph.text.corpus import Corpus
from topicgraph.topics.counts import TermCounts
from topicgraph.topics.naming.neutral import NeutralTerms
from topicgraph.topics.naming.term_names import is_leftovers
from topicgraph.topics.naming.term_table import TermTable

MOST_THEMES = 60  # Every text mentions several, so more are too fine to count or to read.
# A cluster that shares no terms is a catch-all if it is also this much looser than the usual one.
_LOOSE = 0.85
# A passage is of no theme if its cosine with the nearest is under this part of the usual passage's,
# and under this cosine: among a few stock phrases, the usual one is near to 1.
_FAINT, _MOST_FLOOR = 0.45, 0.3


def themes_of(
    clusters: np.ndarray,
    vectors: np.ndarray,
    terms: Corpus,
    vocabulary: Sequence[str],
    languages: Sequence[str],
) -> np.ndarray:
    """Each passage's theme, or -1 if its cluster is a catch-all."""

    def neutral_terms(groups: np.ndarray) -> NeutralTerms:
        counted = TermCounts.count(terms, groups, groups.max() + 1, list(vocabulary))
        return NeutralTerms.of(counted.counts, vocabulary, languages)

    themes = neutral_terms(clusters).themes(np.bincount(clusters))[clusters]
    neutral, sizes = neutral_terms(themes), np.bincount(themes)
    table = TermTable(neutral.for_names(), sizes)
    tightness = np.bincount(themes, _cosines(vectors, themes)) / sizes
    is_kept = np.ones(len(sizes), bool)
    for theme in np.flatnonzero(tightness < _LOOSE * np.median(tightness)):
        is_kept[theme] = not is_leftovers(table.topic(theme, neutral.vocabulary))
    return np.where(is_kept, np.cumsum(is_kept) - 1, -1)[themes]


def floor_of(vectors: np.ndarray, themes: np.ndarray) -> float:
    """The cosine with its theme that a passage needs in order to mention it."""
    return min(_FAINT * float(np.median(_cosines(vectors, themes))), _MOST_FLOOR)


def _cosines(vectors: np.ndarray, clusters: np.ndarray) -> np.ndarray:
    return (vectors * unit(means(vectors, clusters)[0])[clusters]).sum(1)
