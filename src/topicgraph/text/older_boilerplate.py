"""Removes the runs of words that a model of format 1 or 2 learned as boilerplate.

Such a model holds only their 64-bit hashes, which no migration can turn into the passages of
``cleaning/recurring.py``. No fit looks for runs, and nothing here may change.
"""

import zlib
from collections.abc import Sequence

import numpy as np

from topicgraph.text.corpus import Corpus
from topicgraph.text.tokens.scanner import keep_tokens

# The lengths of the runs, in words. Either end of a document counts as a word.
_WIDTHS = 4, 12
_BLOCK = 20_000
_NUMBER = zlib.crc32(b"0")
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


def boilerplate_tokens(
    corpus: Corpus, words: Sequence[str], runs: np.ndarray, is_content: np.ndarray
) -> np.ndarray:
    """Which tokens to remove. A document that has no other content keeps all of its own.

    ``runs`` are sorted hashes, and ``is_content`` says for each token that it is no stop word.
    """
    word_hashes = _hash_words(words)
    covered = np.zeros(len(corpus.token_ids), bool)
    for start in range(0, len(corpus), _BLOCK):
        rows = np.arange(start, min(start + _BLOCK, len(corpus)))
        tokens = slice(corpus.offsets[start], corpus.offsets[rows[-1] + 1])
        covered[tokens] = _covered(corpus.select(rows), word_hashes, runs)
    is_word = word_hashes != _NUMBER
    has_more = keep_tokens(corpus, is_content & ~covered & is_word[corpus.token_ids]).lengths > 0
    return covered & np.repeat(has_more, corpus.lengths)


def _hash_words(words: Sequence[str]) -> np.ndarray:
    """A hash for each word that is the same in every process. All numbers hash alike."""
    spellings = (
        b"0" if word[0].isdigit() and word[-1].isdigit() else word.encode(errors="replace")
        for word in words
    )
    return np.fromiter(map(zlib.crc32, spellings), np.uint64, len(words))


def _runs(
    corpus: Corpus, word_hashes: np.ndarray, width: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Every run's hash, its document, and the token that it starts at (-1: the document's edge)."""
    rows = np.repeat(np.arange(len(corpus)), corpus.lengths + 2)
    edges = np.repeat(corpus.offsets, 2)[1:-1]
    padded = np.insert(word_hashes[corpus.token_ids], edges, 1)
    count = max(len(padded) - width + 1, 0)
    hashes = np.full(count, width, np.uint64)
    for step in range(width):
        hashes *= _MULTIPLIER
        hashes += padded[step : step + count]
    starts = np.flatnonzero(rows[:count] == rows[width - 1 :])
    return (
        hashes[starts],
        rows[starts],
        starts - 2 * rows[starts] - 1 - corpus.offsets[rows[starts]],
    )


def _covered(corpus: Corpus, word_hashes: np.ndarray, runs: np.ndarray) -> np.ndarray:
    covered = np.zeros(len(corpus.token_ids), bool)
    for width in _WIDTHS:
        hashes, rows, starts = _runs(corpus, word_hashes, width)
        matches = runs.take(np.searchsorted(runs, hashes), mode="clip") == hashes
        rows, starts = rows[matches], starts[matches]
        for step in range(width):
            places = np.clip(starts + step, 0, corpus.lengths[rows] - 1)
            covered[corpus.offsets[rows] + places] = True
    return covered
