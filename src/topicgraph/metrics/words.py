"""Scores that need the top words but no documents."""

from collections.abc import Mapping

import numpy as np

from topicgraph.metrics.score import TOP_WORDS, Score, Topics, top_words


def diversity(topics: Topics, *, top_n: int = TOP_WORDS) -> Score:
    """The share of distinct words among all the topics' top words: 1 if no two topics share one."""
    slots = [word for topic in top_words(topics, top_n) for word in topic]
    protocol = f"Distinct words over all the slots of the topics' top {top_n} words."
    return Score(len(set(slots)) / max(len(slots), 1), protocol)


def tsc(topics: Topics, vectors: Mapping[str, np.ndarray], *, top_n: int = TOP_WORDS) -> Score:
    """Topical semantics coherence, Eq. 17 of the DWGTM paper.

    The equation sums over pairs but divides by ``m ** 2 / 2``. We take the pairs to be distinct
    and unordered, so ``m`` identical vectors score ``(m - 1) / m``.

    Args:
        topics: Word lists, best word first.
        vectors: A word's vector: a dict, or gensim's ``KeyedVectors``.
        top_n: How many words of each topic count.
    """
    return tsc_score(top_words(topics, top_n), vectors, "the given word vectors", top_n)


def tsc_score(
    topics: list[list[str]], vectors: Mapping[str, np.ndarray], source: str, top_n: int = TOP_WORDS
) -> Score:
    words = {word for topic in topics for word in topic}
    units = {}
    for word in words:
        vector = np.asarray(vectors[word] if word in vectors else 0, np.float64)  # noqa: SIM401
        if 0 < (norm := np.linalg.norm(vector)) < np.inf:
            units[word] = vector / norm
    per_topic = [
        _topic_tsc([units[w] for w in topic if w in units], len(topic)) for topic in topics
    ]
    protocol = (
        f"2/m^2 times the sum of (cosine + 1)/2 over the distinct pairs of each topic's top "
        f"m <= {top_n} words, with {source}, so at most (m - 1)/m; a missing word has cosine 0."
    )
    return Score(float(np.mean(per_topic)), protocol, per_topic, sorted(words - units.keys()))


def _topic_tsc(units: list[np.ndarray], m: int) -> float:
    cosines = np.triu(np.inner(units, units), 1).sum() if units else 0.0
    return float(cosines + m * (m - 1) / 2) / max(m, 1) ** 2
