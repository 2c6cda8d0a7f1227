"""Texts that are alike but for the side that they take: "working" and "not working"."""

from collections.abc import Sequence

import numpy as np

from topicgraph.text.corpus import Corpus
from topicgraph.topics.naming.polarity import side_of
from topicgraph.topics.naming.term_table import word_roots
from topicgraph.training.data import TrainingData

# A pair starts to count when its rarer side is in this share of the texts, and counts fully from
# the second. Rarer negations are a detail of their theme, and would only tear it apart.
_SHARES = (0.03, 0.1)
# A text of more terms counts for less, since a long one both affirms and denies most things.
_SHORT = 10
_ONE_SIDED = 0.35  # The tone from which a text, or a cluster on average, has taken a side.
_WORDS_TONE, _PLAIN = 0.4, 4  # for a text of up to so many terms
_MIN_DISSENT = 3  # rows, unless both the teacher and a word of one take the other side


def find_opposites(corpus: Corpus, vocabulary: Sequence[str]) -> tuple[np.ndarray, float]:
    """A row of two term ids for each pair, and a weight from 0 to 1 for the commonest pair."""
    brevity = np.minimum(_SHORT / np.maximum(corpus.lengths, 1), 1)
    shares = brevity @ corpus.presence / len(corpus)
    common = np.flatnonzero(shares > _SHARES[0])[::-1].tolist()
    words = {roots: term for term in common if len(roots := word_roots(vocabulary[term])) == 1}
    pairs = [
        (term, denied)
        for (root,), term in words.items()
        if (denied := words.get(frozenset({f"¬{root}"}))) is not None
    ]
    found = np.array(pairs, int).reshape(-1, 2)
    return found, float(np.interp(shares[found].min(1).max(initial=0), _SHARES, (0, 1)))


def word_tones(data: TrainingData, rows: np.ndarray) -> np.ndarray:
    """What a short text's words add to its tone. To a teacher, "friendly staff" is a mere fact."""
    texts = data.corpus.select(rows)
    sides = np.sign(texts.presence @ np.array(list(map(side_of, data.vocabulary))))
    return _WORDS_TONE * sides * (texts.lengths <= _PLAIN)


def part_dissent(
    clusters: np.ndarray, heard: np.ndarray, worded: np.ndarray, copies: np.ndarray
) -> np.ndarray:
    """The blame in clusters of praise becomes a cluster of its own, and so does the reverse.

    To a teacher "very bad" is nearest to "very good", and a few such texts are too few to be found.

    Args:
        heard: The teacher's tones, which are those of the first texts.
        worded: The ``word_tones`` of all.
    """
    taught = slice(min(len(heard), len(clusters)))
    tones = worded.copy()
    tones[taught] += heard[taught]
    sums, sizes = (
        np.bincount(clusters[taught], weights[taught], clusters.max() + 1)
        for weights in (tones * copies, copies)
    )
    moods = (sums / np.maximum(sizes, 1))[clusters]
    parted = clusters.copy()
    for side in (1, -1):
        rows = np.flatnonzero((side * moods > _ONE_SIDED) & (side * tones < -_ONE_SIDED))
        is_plain = (side * worded[rows] < 0) & (side * (tones - worded)[rows] < -_ONE_SIDED)
        if copies[rows].sum() >= _MIN_DISSENT or is_plain.any():
            parted[rows] = parted.max() + 1
    return parted
