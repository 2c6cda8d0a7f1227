"""Cutting a text into passages, each of which makes about one point."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple, Self

import regex

Span = tuple[int, int]

# "And" and "but": after these, a text moves on to its next point.
_CONJUNCTIONS = {
    "ar": "لكن ولكن",
    "cs": "a ale avšak",
    "da": "og men",
    "de": "und aber sowie sondern obwohl",
    "el": "και αλλά",
    "en": "and & but although whereas",
    "es": "y pero aunque",
    "fi": "ja mutta",
    "fr": "et mais",
    "hi": "और लेकिन",
    "hu": "és de viszont",
    "id": "dan tapi tetapi namun",
    "it": "e ed ma però",
    "ko": "그리고 하지만 그런데",
    "nl": "en maar hoewel",
    "no": "og men",
    "pl": "i oraz ale",
    "pt": "e mas porém",
    "ro": "și dar",
    "ru": "и но хотя",
    "sv": "och men",
    "tr": "ve ama fakat ancak",
    "uk": "і але хоча",
    "vi": "và nhưng",
    "zh": "但是 可是 不过 不過 而且 并且 並且 然而",
}
_ABBREVIATIONS = "mr mrs ms dr st vs approx appt incl etc ca bzw ggf evtl inkl nr sr sra av mme"
# In English typed with no punctuation, a new subject starts a new point, unless it follows one of
# these words.
_SUBJECT = r"they|i|we|it's|it (?:is|was)|there (?:is|was|are|were)"
_SUBORDINATING = "that when if think say like feel because how what way where since as"
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}"

# A full stop ends a sentence before a space, or between two words where none was typed.
_SENTENCE_END = regex.compile(
    rf"""  [\n\r;；؛|•…]++ | \.{{2,}}+ | (?<!:)//++
         | (?![.!?])\p{{Sentence_Terminal}}++ | [!?]++
         | \. (?<!\b(?i:\p{{Latin}}|{"|".join(_ABBREVIATIONS.split())})\.)
           (?<!\b(?i:der|de[mn]|das|im|am|zum|vom)\ \d\d?\.)  # a German ordinal
           (?!(?<=\d\ ?(?i:min|std)\.)\ \p{{Ll}})
           (?: (?![^\s"'”’)]) | (?=[{_UNSPACED}])
             | (?<=\p{{Ll}}{{3}}\.) (?=(?:\p{{Lu}}|\p{{Ll}}{{4}})\p{{Ll}}*+(?![@.\w])) )
    """,
    regex.VERBOSE,
)
# Scripts without spaces use one where others put a comma.
_SPACE_AS_COMMA = rf"(?<=[{_UNSPACED}])\s(?=[{_UNSPACED}])"
_PAUSE = rf"(?<!\d),|,(?!\d)|[，、،()（）—]|[:/]\s|\s[-–+]++\s|{_SPACE_AS_COMMA}"
_RUN_ON = rf"(?<!\b(?:{'|'.join(_SUBORDINATING.split())}))\s(?=(?:{_SUBJECT})\b)"
_WORD = regex.compile(rf"(\p{{Thai}}+)|([{_UNSPACED}]+)|[\p{{L}}\p{{N}}][^\s{_UNSPACED}]*")
_EDGE = r"\s\-–*·.:\"“”„«»"
_CONTENT = regex.compile(rf"[^{_EDGE}](?:.*[^{_EDGE}])?", regex.DOTALL)


class _Piece(NamedTuple):
    """What stands between two marks of a sentence. ``follows`` is the kind of the first."""

    start: int
    end: int
    words: int
    follows: str | None


@dataclass(frozen=True)
class Cutter:
    """Cuts at the ends of sentences, at commas and dashes, and at "and" and "but".

    A lone word is a passage only in a list ("price, location"). Otherwise it stays with what it
    speaks of: "the staff were kind and helpful", "kind and helpful staff".

    Attributes:
        conjunctions: Those of the corpus's languages. One language's is another's plain word.
        run_ons: Whether a sentence with no closing mark is also cut before each English subject.
        clause: The fewest words of a piece that keeps the lone words after it.
        max_characters: How much of a text is read.
    """

    conjunctions: tuple[str, ...] = ()
    run_ons: bool = False
    clause: int = 3
    max_characters: int = 20_000

    @classmethod
    def of(cls, languages: Sequence[str]) -> Self:
        words = {word for code in languages for word in _CONJUNCTIONS.get(code, "").split()}
        return cls(tuple(sorted(words)), "en" in languages)

    def cut(self, text: str) -> list[Span]:
        """Where each passage starts and ends, in order. A text with no word has none."""
        text = text[: self.max_characters]
        sentences = _between(_SENTENCE_END, text, 0, len(text))
        return [span for start, end, _ in sentences for span in self._clauses(text, start, end)]

    def state(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.__dataclass_fields__}

    @classmethod
    def restore(cls, state: dict[str, Any]) -> Self:
        return replace(cls(**state), conjunctions=tuple(state["conjunctions"]))

    @cached_property
    def _marks(self) -> regex.Pattern[str]:
        words = [
            word if regex.match(f"[{_UNSPACED}]", word) else rf"(?<![^\s,(]){regex.escape(word)}\s"
            for word in self.conjunctions
        ]
        conjunction = "|".join(words) or "(*FAIL)"
        return regex.compile(f"(?i)(?P<pause>{_PAUSE})|(?P<conjunction>{conjunction})")

    @cached_property
    def _run_on_marks(self) -> regex.Pattern[str]:
        return regex.compile(f"{self._marks.pattern}|(?P<subject>{_RUN_ON})")

    def _clauses(self, text: str, start: int, end: int) -> list[Span]:
        passages: list[_Piece] = []
        for piece in self._pieces(text, start, end):
            if passages and self._belong_together(last := passages[-1], piece):
                passages[-1] = last._replace(end=piece.end, words=last.words + piece.words)
            else:
                passages.append(piece)
        return [(passage.start, passage.end) for passage in passages]

    def _pieces(self, text: str, start: int, end: int) -> Iterator[_Piece]:
        runs_on = self.run_ons and not text.startswith((".", "!", "?"), end)
        marks = self._run_on_marks if runs_on else self._marks
        for first, last, mark in _between(marks, text, start, end):
            content = _CONTENT.search(text, first, last)
            if content and (words := _count_words(content[0])):
                yield _Piece(
                    content.start(), content.end(), words, mark.lastgroup if mark else None
                )

    def _belong_together(self, first: _Piece, second: _Piece) -> bool:
        if second.follows == "subject":
            return min(first.words, second.words) < self.clause
        if second.words == 1:
            return first.words >= self.clause
        return first.words == 1 and second.follows == "conjunction"


def _between(
    marks: regex.Pattern[str], text: str, start: int, end: int
) -> Iterator[tuple[int, int, regex.Match[str] | None]]:
    """The stretches of ``text[start:end]`` between the marks, each with the mark before it."""
    before = None
    for mark in marks.finditer(text, start, end):
        yield start, mark.start(), before
        start, before = mark.end(), mark
    yield start, end, before


def _count_words(text: str) -> int:
    """In a script without spaces, a few characters stand for a word."""
    words = _WORD.findall(text)
    return sum(math.ceil(len(thai) / 4 + len(ideographs) / 2) or 1 for thai, ideographs in words)
