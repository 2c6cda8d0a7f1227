"""Mending a word that is one slip of the finger from a known one."""

import re
from collections.abc import Callable, Iterable
from functools import partial

import numpy as np

from topicgraph.text.tokens.memo import Memo
from topicgraph.text.tokens.spaced import Spaced

_WORD = re.compile(r"[^\W\d_]{4,30}")


class Speller:
    """Two words are a slip apart if leaving out at most one letter of each makes them the same."""

    def __init__(self, words: Iterable[str], is_word: Callable[[str], bool]) -> None:
        """``words`` come commonest first, which decides between two that are as near.

        ``is_word`` spares the words that are right, but new.
        """
        self._words = [word for word in words if _WORD.fullmatch(word)]
        self._rank: dict[str, int] = {}
        for rank, word in enumerate(self._words):
            for form in _shortened(word):
                self._rank.setdefault(form, rank)
        self._known = set(self._words)
        self._is_word = is_word
        self._mended = Memo(partial(_WORD.sub, self._nearest))

    def mend(self, spaced: Spaced, rows: np.ndarray) -> dict[int, str]:
        """The mended form of each text that has a slip, among those at ``rows``."""
        words = list(spaced.words)
        has_slip = np.zeros(len(words), bool)
        for i in np.flatnonzero(np.bincount(spaced.corpus.select(rows).token_ids)).tolist():
            word = words[i]
            if _WORD.search(word) and (mended := self._mended[word]) != word:
                words[i] = mended
                has_slip[i] = True
        return {
            row: " ".join(map(words.__getitem__, spaced.corpus[row].tolist()))
            for row in np.intersect1d(rows, spaced.rows_with(has_slip)).tolist()
        }

    def _nearest(self, match: re.Match[str]) -> str:
        word = match[0].lower()
        if word in self._known:
            return match[0]
        ranks = [self._rank[form] for form in _shortened(word) if form in self._rank]
        # People rarely slip on the first letter, and too many words differ only there.
        near = [self._words[r] for r in sorted(ranks) if self._words[r][0] == word[0]]
        return near[0] if near and not self._is_word(word) else match[0]


def _shortened(word: str) -> list[str]:
    return [word, *(word[:i] + word[i + 1 :] for i in range(len(word)))]
