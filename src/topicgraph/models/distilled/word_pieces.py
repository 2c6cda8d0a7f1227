"""BERT's WordPiece for many plain words at once.

Most words that a large file brings for the first time are names, numbers and typos, and the
tokenizer takes longer for one of those than the student does for a text.
"""

import re
from collections.abc import Mapping, Sequence

import numpy as np

from topicgraph.text.corpus import Corpus
from topicgraph.text.terms.lookup import Lookup

PLAIN = re.compile(r"[A-Za-z0-9!-/:-@\t\n\r]{1,40}")
"""BERT's earlier steps only cut such a word at its punctuation and its line breaks."""

_GOES_ON = "##"  # before a token that does not start its word
_IS_ALPHANUMERIC = np.array([chr(code).isalnum() for code in range(128)])
_BASE = 0x9E3779B97F4A7C15


class WordPieces:
    """Cuts each word into the longest token that it starts with, then the next, and so on."""

    def __init__(self, vocabulary: Mapping[str, int]) -> None:
        tokens = list(filter(PLAIN.fullmatch, vocabulary))
        spelling = _Spelling([token.removeprefix(_GOES_ON) for token in tokens])
        goes_on = np.array([token.startswith(_GOES_ON) for token in tokens])
        keys = spelling.keys(spelling.starts, spelling.lengths, goes_on)
        order = np.argsort(keys)
        self._lookup = Lookup(keys[order])
        self._ids = np.array([vocabulary[token] for token in tokens], np.int32)[order]

    @staticmethod
    def can_spell(vocabulary: Mapping[str, int], is_lowercase: bool) -> bool:
        """Whether every character of a plain word is a token, so that none is unknown."""
        plain = filter(PLAIN.fullmatch, map(chr, range(ord("!"), 128)))
        return all(
            character in vocabulary
            and (_GOES_ON + character in vocabulary or not character.isalnum())
            for character in (map(str.lower, plain) if is_lowercase else plain)
        )

    def read(self, words: Sequence[str]) -> Corpus:
        """The tokens of each word, which must be ``PLAIN``."""
        spelling = _Spelling(words)
        token_at = np.full(len(spelling.codes), -1, np.int32)
        starts, ends = spelling.parts()
        goes_on = False
        while len(starts):
            # Every stretch from each start, the shortest first.
            left = ends - starts
            firsts = np.cumsum(left) - left
            lengths = np.arange(1, left.sum() + 1) - np.repeat(firsts, left)
            keys = spelling.keys(np.repeat(starts, left), lengths, goes_on)
            is_token, places = self._lookup.find(keys)
            longest = np.maximum.reduceat(lengths * is_token, firsts)
            token_at[starts] = self._ids[places[firsts + longest - 1]]
            is_left = longest < left
            starts, ends, goes_on = (starts + longest)[is_left], ends[is_left], True
        found = np.flatnonzero(token_at >= 0)
        offsets = np.append(np.searchsorted(found, spelling.starts), len(found))
        return Corpus(token_at[found], offsets, int(self._ids.max()) + 1)


class _Spelling:
    """Words with a space after each, and a polynomial hash of any stretch of them."""

    def __init__(self, words: Sequence[str]) -> None:
        self.codes = np.frombuffer(" ".join([*words, ""]).encode(), np.uint8)
        ends = np.flatnonzero(self.codes == ord(" "))
        self.lengths = np.diff(ends, prepend=-1) - 1
        self.starts = ends - self.lengths
        powers, self._inverses = (
            np.full(len(self.codes), base, np.uint64).cumprod()
            for base in (_BASE, pow(_BASE, -1, 2**64))
        )
        self._sums = np.append(np.uint64(0), (self.codes * powers).cumsum())

    def keys(
        self, starts: np.ndarray, lengths: np.ndarray, goes_on: np.ndarray | bool
    ) -> np.ndarray:
        hashes = (self._sums[starts + lengths] - self._sums[starts]) * self._inverses[starts]
        return np.where(goes_on, ~hashes, hashes)

    def parts(self) -> tuple[np.ndarray, np.ndarray]:
        """The starts and the ends of the runs of letters and digits, and of each other mark."""
        is_alphanumeric = _IS_ALPHANUMERIC[self.codes]
        continues = np.append(False, is_alphanumeric[:-1] & is_alphanumeric[1:])
        edges = np.flatnonzero(~continues[: len(self.codes)])
        is_part = self.codes[edges[:-1]] > ord(" ")
        return edges[:-1][is_part], edges[1:][is_part]
