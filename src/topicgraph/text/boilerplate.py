"""Signatures and disclaimers: runs of words that recur inside many different documents.

Runs are compared by a 64-bit hash, so a saved model can remove them without holding their text.
"""

import zlib
from collections.abc import Sequence

import numpy as np
from scipy import sparse

from topicgraph.text.corpus import Corpus
from topicgraph.text.tokens.scanner import keep_tokens

# The lengths of the runs compared, in words. Either end of a document counts as a word, so that
# a closing "Acme Support Team" is a short run.
RUN_LENGTHS = SHORT_RUN, LONG_RUN = 4, 12
# How many of the distinct documents must hold a run, and how many are as good as all.
MIN_SHARE, NEARLY_ALL = 0.2, 0.85
MIN_DOCUMENTS = 8
_BLOCK = 20_000
_NUMBER = zlib.crc32(b"0")
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


def hash_words(words: Sequence[str]) -> np.ndarray:
    """A hash for each word that is the same in every process. All numbers hash alike."""
    spellings = (
        b"0" if word[0].isdigit() and word[-1].isdigit() else word.encode(errors="replace")
        for word in words
    )
    return np.fromiter(map(zlib.crc32, spellings), np.uint64, len(words))


def find_boilerplate(
    sample: Corpus, word_hashes: np.ndarray, is_content: np.ndarray
) -> tuple[np.ndarray, int]:
    """The sorted hashes of the boilerplate runs in ``sample``, and how many passages they form.

    ``is_content`` says for each word that it is no stop word.
    """
    sample = _distinct(sample, word_hashes, is_content)
    content = is_content[sample.token_ids]
    runs, holders = _common_runs(sample, word_hashes, content)
    if len(runs):
        removed = boilerplate_tokens(sample, word_hashes, runs, content)
        is_everywhere = np.diff(holders.indptr) > NEARLY_ALL * len(sample)
        if _are_the_themes(holders[~is_everywhere], sample, removed & content, ~removed & content):
            runs = runs[is_everywhere]
    if not len(runs):
        return runs, 0
    removed = boilerplate_tokens(sample, word_hashes, runs, content)
    passages = _count_passages(sample, word_hashes, removed)
    return (runs if passages else runs[:0]), passages


def boilerplate_tokens(
    corpus: Corpus,
    word_hashes: np.ndarray,
    runs: np.ndarray,
    is_content: np.ndarray,
    widths: Sequence[int] = RUN_LENGTHS,
) -> np.ndarray:
    """Which tokens to remove. A document that has no other content keeps all of its own.

    ``is_content`` says for each token that it is no stop word.
    """
    covered = np.zeros(len(corpus.token_ids), bool)
    for start in range(0, len(corpus), _BLOCK):
        rows = np.arange(start, min(start + _BLOCK, len(corpus)))
        tokens = slice(corpus.offsets[start], corpus.offsets[rows[-1] + 1])
        covered[tokens] = _covered(corpus.select(rows), word_hashes, runs, widths)
    is_word = word_hashes != _NUMBER
    has_more = keep_tokens(corpus, is_content & ~covered & is_word[corpus.token_ids]).lengths > 0
    return covered & np.repeat(has_more, corpus.lengths)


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


def _covered(
    corpus: Corpus, word_hashes: np.ndarray, runs: np.ndarray, widths: Sequence[int] = RUN_LENGTHS
) -> np.ndarray:
    covered = np.zeros(len(corpus.token_ids), bool)
    for width in widths:
        hashes, rows, starts = _runs(corpus, word_hashes, width)
        matches = runs.take(np.searchsorted(runs, hashes), mode="clip") == hashes
        rows, starts = rows[matches], starts[matches]
        for step in range(width):
            covered[corpus.offsets[rows] + np.clip(starts + step, 0, corpus.lengths[rows] - 1)] = (
                True
            )
    return covered


def _distinct(corpus: Corpus, word_hashes: np.ndarray, is_content: np.ndarray) -> Corpus:
    """One of each document, so that a text that is merely repeated is not boilerplate."""
    content = keep_tokens(corpus, is_content[corpus.token_ids])
    rows = {word_hashes[content[row]].tobytes(): row for row in range(len(content))}
    rows.pop(b"", None)
    return corpus.select(np.array(list(rows.values()), np.int64))


def _common_runs(
    sample: Corpus, word_hashes: np.ndarray, is_content: np.ndarray
) -> tuple[np.ndarray, sparse.csr_array]:
    """The candidates' hashes, sorted, and a runs-by-documents matrix of who holds them."""
    found, held = [], []
    for width in RUN_LENGTHS:
        hashes, rows, _ = _runs(sample, word_hashes, width)
        runs, run = np.unique(hashes, return_inverse=True)
        holders = sparse.csr_array((np.ones(len(run), bool), (run, rows)), (len(runs), len(sample)))
        common = np.diff(holders.indptr) >= max(MIN_DOCUMENTS, MIN_SHARE * len(sample))
        if width == SHORT_RUN and common.any():
            rest = keep_tokens(sample, is_content & ~_covered(sample, word_hashes, runs[common]))
            common[common] = _cuts_across_themes(holders[common], rest)
        found.append(runs[common])
        held.append(holders[common])
    order = np.argsort(np.concatenate(found))
    return np.concatenate(found)[order], sparse.csr_array(sparse.vstack(held))[order]


def _are_the_themes(
    holders: sparse.csr_array, sample: Corpus, removed: np.ndarray, kept: np.ndarray
) -> bool:
    """Whether nearly every document is one of a few stock sentences, with little else to say."""
    if len(np.unique(holders.indices)) <= NEARLY_ALL * len(sample):
        return False
    recurring = np.count_nonzero(np.bincount(sample.token_ids[kept]) > 1)
    return bool(recurring < 2 * len(np.unique(sample.token_ids[removed])))


def _cuts_across_themes(holders: sparse.csr_array, rest: Corpus) -> np.ndarray:
    """Whether the documents that hold a run otherwise use the same words as those that do not.

    That tells "Sent from my iPhone" from "my card was declined at", which belongs to one theme.
    """
    frequency = rest.presence.sum(axis=0)
    inside = (holders.astype(np.float32) @ rest.presence).tocoo()
    total = frequency[inside.col]
    recurring = np.bincount(inside.row, inside.data * (total > 1), holders.shape[0])
    shared = np.bincount(inside.row, inside.data * (total > inside.data), holders.shape[0])
    is_everywhere = np.diff(holders.indptr) > NEARLY_ALL * len(rest)
    return is_everywhere | (shared > 0.7 * recurring)


def _count_passages(corpus: Corpus, word_hashes: np.ndarray, removed: np.ndarray) -> int:
    """The different removed texts, not counting those that hold a shorter one."""
    cut = keep_tokens(corpus, removed)
    texts = {word_hashes[cut[row]].tobytes() for row in range(len(cut))} - {b""}
    shortest: list[bytes] = []
    for text in sorted(texts, key=lambda text: (len(text), text)):
        if not any(known in text for known in shortest):
            shortest.append(text)
    return len(shortest)
