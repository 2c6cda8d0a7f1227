"""The words that masking takes from some documents, which then must name no topic either."""

from collections import Counter
from collections.abc import Collection, Iterable

import regex

from topicgraph.analysis.result import Result
from topicgraph.text.cleaning.debris import repair
from topicgraph.text.masking import NUMBER, mask
from topicgraph.text.strings import as_text
from topicgraph.text.tokens.tokenizer import normalize

_WORD = regex.compile(r"\w++(?:[-./:]\w++)*+")
# In a script without spaces, a number stands between other letters.
_PIECE = regex.compile(r"[\p{Latin}\d]++|[^\W\p{Latin}\d_]++")
_MAY_BE_A_CODE = regex.compile(r"(?!(?:19|20)\d\d$)\d{4,}")


class PrivateWords:
    """Those that are masked alone, or mostly where they stand: "4242" after "ending in".

    ``earlier`` are the terms that were found so in other documents.
    """

    def __init__(self, result: Result, earlier: Collection[str]) -> None:
        self._result = result
        self._earlier = set(earlier)
        self._masked_rows: list[int] = []
        seen, lost = Counter[str](), Counter[str]()
        for row, document in enumerate(result.records.texts):
            text = repair(as_text(document))
            seen.update(pieces := _pieces(text))
            if (hidden := mask(text)) != text:
                lost.update(pieces - _pieces(hidden))
                self._masked_rows.append(row)
        self._pieces = {piece for piece, count in lost.items() if 2 * count >= seen[piece]}
        # A number that the model learned from other documents may have been masked in those.
        unseen = _pieces(" ".join(result.vocabulary)) - seen.keys()
        self._pieces.update(filter(_MAY_BE_A_CODE.fullmatch, unseen))

    def __contains__(self, term: str) -> bool:
        return term in self._earlier or self.hide(term) != term

    def without(self, terms: Iterable[str]) -> list[str]:
        return [term for term in terms if term not in self]

    def hide(self, text: str) -> str:
        """``text`` masked, and with ``[number]`` for each private word."""
        return _WORD.sub(lambda word: NUMBER if self._has(word[0]) else word[0], mask(text))

    def cleaned_texts(self) -> list[str]:
        """Cleaning may have taken the cue from before a number, and left the number."""
        result = self._result
        texts = list(
            map(as_text, result.records.texts if result.cleaned is None else result.cleaned)
        )
        for row in self._masked_rows:
            texts[row] = self.hide(texts[row])
        return texts

    def _has(self, word: str) -> bool:
        if normalize(word) in self._earlier or not self._pieces.isdisjoint(_pieces(word)):
            return True
        return not word.isalpha() and mask(word.upper()) != word.upper()


def _pieces(text: str) -> set[str]:
    return set(_PIECE.findall(normalize(text)))
