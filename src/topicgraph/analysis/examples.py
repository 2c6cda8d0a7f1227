"""The documents that stand for each topic."""

import numpy as np

from topicgraph.analysis.result import Result, probabilities
from topicgraph.text.corpus import Corpus

NEAR_DUPLICATE = 0.6  # Two documents that share this part of their words say the same thing.
CANDIDATES_PER_EXAMPLE = 200


def example_rows(result: Result, n: int, weights: np.ndarray | float = 1) -> list[list[int]]:
    """For each topic, up to ``n`` typical documents, best first and no two of them alike.

    ``weights`` favour some of the result's units.
    """
    if passages := result.passages:
        assert passages.text_rows is not None
        found = (
            passages.text_rows[rows].tolist() for rows in example_rows(passages, 2 * n, weights)
        )
        return [list(dict.fromkeys(rows))[:n] for rows in found]
    score = probabilities(result.theta, result.assignments) * _typicality(result) * weights
    return [
        _distinct(ranked[: n * CANDIDATES_PER_EXAMPLE], result.corpus, n)
        for ranked in _candidates(result, score)
    ]


def _typicality(result: Result) -> np.ndarray:
    """The Bhattacharyya overlap of each document's words with its topic's, less if it is short."""
    presence = result.corpus.presence
    lengths = np.diff(presence.indptr)
    rows = np.repeat(np.arange(len(lengths)), lengths)
    weights = np.sqrt(result.topic_word[result.assignments[rows], presence.indices])
    overlap = np.bincount(rows, weights, len(lengths)) / np.sqrt(np.maximum(lengths, 1))
    usual_length = np.median(lengths[lengths > 0]) if lengths.any() else 1
    return overlap * np.minimum(lengths / max(usual_length, 3), 1) ** 2


def _candidates(result: Result, score: np.ndarray) -> list[np.ndarray]:
    """Each topic's documents, best first, with only one for each set of words."""
    # Without this, one template sent a thousand times would fill the list.
    word_codes = np.random.default_rng(0).random(result.corpus.num_words)
    signatures = result.corpus.presence @ word_codes + result.counted
    rows = np.unique(signatures, return_index=True)[1]
    rows = rows[np.lexsort((rows, -score[rows], result.counted[rows]))]
    starts = np.searchsorted(result.counted[rows], np.arange(result.num_topics))
    return np.split(rows, starts)[1:]


def _distinct(ranked: np.ndarray, corpus: Corpus, n: int) -> list[int]:
    chosen: dict[int, set[int]] = {}
    for row in ranked.tolist():
        words = set(corpus[row].tolist())
        if all(len(words & seen) < NEAR_DUPLICATE * len(words | seen) for seen in chosen.values()):
            chosen[row] = words
            if len(chosen) == n:
                break
    return list(chosen)
