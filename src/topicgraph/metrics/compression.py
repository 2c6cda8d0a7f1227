"""How well topics describe a corpus, on a scale that holds across topic counts."""

from collections.abc import Callable

import numpy as np
from scipy.special import gammaln, xlogy

from topicgraph.metrics.score import Score
from topicgraph.support.matrices import membership
from topicgraph.text.corpus import Corpus

_GOLDEN = (5**0.5 - 1) / 2
_SECTIONS = 24


def compression_score(corpus: Corpus, assignments: np.ndarray) -> Score:
    """The bits a word that are saved by first naming each document's topic.

    Each topic's words are coded as a Dirichlet-multinomial centred on the corpus's frequencies,
    so a topic pays for learning its words as well as for being named. Splitting a theme in two
    therefore costs more than it saves, and so does joining two themes.
    """
    rows = np.flatnonzero(assignments >= 0)
    presence, topics = corpus.presence[rows].astype(float), assignments[rows]
    members = membership(topics, topics.max() + 1).astype(float)
    counts = (members.T @ presence).tocoo()
    sizes, lengths, frequency = members.sum(0), counts.sum(1), presence.sum(0)
    background = frequency / presence.nnz

    def cost_of_words(log_concentration: float) -> float:
        concentration = np.exp(log_concentration)
        prior = concentration * background[counts.col]
        totals = gammaln(concentration + lengths) - gammaln(concentration)
        return totals.sum() - (gammaln(counts.data + prior) - gammaln(prior)).sum()

    with_topics = _least(cost_of_words, 0, 20)
    with_topics -= xlogy(sizes, sizes / len(rows)).sum()
    without = -xlogy(frequency, background).sum()
    protocol = (
        f"Bits saved for each distinct word of {len(rows):,} documents, against the corpus's word "
        "frequencies, by coding each document's topic and then its words from a "
        "Dirichlet-multinomial centred on those frequencies, at its best concentration."
    )
    return Score(float((without - with_topics) / presence.nnz / np.log(2)), protocol)


def _least(cost: Callable[[float], float], low: float, high: float) -> float:
    """By golden sections. Importing SciPy's optimisers takes ten times as long as this."""
    best = high - _GOLDEN * (high - low)
    least = cost(best)
    for _ in range(_SECTIONS):
        mirrored = low + high - best
        if (value := cost(mirrored)) < least:
            best, mirrored, least = mirrored, best, value
        low, high = (mirrored, high) if mirrored < best else (low, mirrored)
    return least
