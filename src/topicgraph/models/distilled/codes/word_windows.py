"""A text as overlapping windows of a few words, in which a point made in passing still shows."""

import numpy as np

from topicgraph.models.distilled.text_space import TextSpace
from topicgraph.text.corpus import Corpus

_SUBWORDS, _CHARACTER_RUNS = 6, 18  # in a window; either is about four words
_BLOCK = 20_000  # pieces, whose windows are held at once


def window_vectors(space: TextSpace, cut: Corpus) -> tuple[np.ndarray, np.ndarray]:
    """The windows' vectors, and where each text's windows start. Every text has one at least."""
    width = _SUBWORDS if space.pieces.tokenizer else _CHARACTER_RUNS
    step = width // 2
    counts = 1 + np.ceil((cut.lengths - width).clip(min=0) / step).astype(int)
    firsts = counts.cumsum() - counts
    texts = np.repeat(np.arange(len(cut)), counts)
    starts = cut.offsets[texts] + step * (np.arange(len(texts)) - firsts[texts])
    lengths = np.minimum(width, cut.offsets[texts + 1] - starts)
    offsets = np.append(0, lengths.cumsum())
    places = np.repeat(starts - offsets[:-1], lengths) + np.arange(offsets[-1])
    return space.piece_vectors(Corpus(cut.token_ids[places], offsets, cut.num_words)), firsts


def best_matches(space: TextSpace, cut: Corpus, directions: np.ndarray) -> np.ndarray:
    """For each text and direction, the cosine of the text's nearest window."""
    matches = np.empty((len(cut), len(directions)), np.float32)
    blocks = (cut.lengths + 1).cumsum() // _BLOCK
    for block in np.unique(blocks):
        rows = np.flatnonzero(blocks == block)
        vectors, firsts = window_vectors(space, cut.select(rows))
        matches[rows] = np.maximum.reduceat(vectors @ directions.T, firsts)
    return matches
