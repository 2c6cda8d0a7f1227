"""Which codes a person means by what they typed into a cell."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from topicgraph.errors import TopicGraphError
from topicgraph.io.coded_rows import CodedRows
from topicgraph.io.columns.names import fold, listing, split_list
from topicgraph.support.checks import suggestion
from topicgraph.text.documents import cell_text

NONE = "(none)"
_NONE = {NONE, "none", "none applies", "none of these", "no code"}
_BETWEEN = re.compile(r"[|;\r\n]")
_PIECES = re.compile(r"[^|;,\r\n]+")
_HYPHEN = re.compile(r"(?<=[^\W_])\s*-+\s*(?=[^\W\d_])|(?<=[^\W\d_])-(?=\d)")
_GAP = re.compile(r"(?<!\d)[\s_]|[\s_](?!\d)")
_NO_DECIMALS = re.compile(r"^(-?\d+)\.0$")
_MOST_PIECES = 12  # of one name, between its own commas

Codes = list[str] | None
"""A row's topic ids: none of them if no code applies, and ``None`` if it is not coded."""


class UnknownCodeError(TopicGraphError):
    """A cell names no code, or several at once. Its caller knows where the cell is."""


def _bare(name: str) -> str:
    """Without what only joins words. "1 2" is not 12, nor "-1" 1; but pandas writes 1 as "1.0"."""
    return _GAP.sub("", _HYPHEN.sub("", _NO_DECIMALS.sub(r"\1", fold(name))))


class CodeNames:
    """Reads cells. Case, spacing and underscores do not matter, and a name comes before an id.

    Args:
        names: Each topic's name, by its id.
        other_names: Further names that they answer to, by the same.
    """

    def __init__(self, names: Mapping[str, str], *other_names: Mapping[str, str]) -> None:
        self._names = names
        self._tables: list[tuple[Callable[[str], str], dict[str, list[str]]]] = []
        for spell in fold, _bare:
            for spellings in (names, *other_names, {topic: topic for topic in names}):
                table = defaultdict(list)
                for topic, name in spellings.items():
                    table[spell(name)].append(topic)
                self._tables.append((spell, dict(table)))

    def read(self, cell: object) -> Codes:
        """One value, which may list several codes; or a list of values."""
        texts = _texts(cell)
        if texts is None:
            return None
        found = [topic for text in texts for topic in self._in_text(text)]
        if NONE in found and len(set(found)) > 1:
            raise UnknownCodeError(f"{NONE} cannot go with a code. Keep one or the other.")
        return [topic for topic in dict.fromkeys(found) if topic != NONE]

    def read_all(self, rows: CodedRows) -> list[Codes]:
        """Many cells. One error lists every code that is not known."""
        codes: list[Codes] = []
        known: dict[str, Codes] = {}
        faults: dict[str, list[int]] = defaultdict(list)
        for row, cell in zip(rows.positions, rows.cells, strict=True):
            try:
                if isinstance(cell, str) and cell not in known:
                    known[cell] = self.read(cell)
                codes.append(known[cell] if isinstance(cell, str) else self.read(cell))
            except UnknownCodeError as error:
                faults[str(error)].append(row)
        if faults:
            lines = [
                f"Record {first + 1:,}{f' and {len(others):,} more' if others else ''}: {fault}"
                for fault, (first, *others) in faults.items()
            ]
            heading = "Some coded rows cannot be read. Correct them, or add their codes:"
            more = [f"and {len(lines) - 10:,} more."] * (len(lines) > 10)
            raise TopicGraphError("\n  ".join([heading, *lines[:10], *more]))
        return codes

    def _in_text(self, text: str) -> list[str]:
        """The longest names first, since a name may hold a comma or a semicolon itself."""
        if topic := self._find(text):
            return [topic]
        if text.startswith("[") and text.endswith("]"):
            return [topic for item in _listed(text) for topic in self._in_text(item)]
        pieces = [piece for piece in _PIECES.finditer(text) if piece[0].strip()]
        topics = []
        while pieces:
            for count in range(min(len(pieces), _MOST_PIECES), 0, -1):
                if topic := self._find(text[pieces[0].start() : pieces[count - 1].end()]):
                    break
            else:
                raise self._unknown(_BETWEEN.split(text[pieces[0].start() :])[0].strip())
            topics.append(topic)
            del pieces[:count]
        if not topics:
            raise self._unknown(text)
        return topics

    def _find(self, name: str) -> str | None:
        for spell, table in self._tables:
            topics = table.get(spell(name), [])
            if len(topics) > 1:
                raise UnknownCodeError(f"{name!r} could be {' or '.join(topics)}: use the id.")
            if topics:
                return topics[0]
        return NONE if fold(name) in _NONE else None

    def _unknown(self, name: str) -> UnknownCodeError:
        names = list(self._names.values())
        advice = suggestion(name, names)
        if len(advice) > 200:
            advice = f"Choose from {listing(names, 5)}."
        return UnknownCodeError(f"There is no code {listing([name])}. {advice}")


def names_in(cells: Iterable[object]) -> list[str]:
    """Where there is no frame: the codes that these cells use, each in its commonest spelling."""
    spellings = Counter(
        " ".join(name.split())
        for cell in cells
        for text in _texts(cell) or ()
        for name in _names_in_text(text, is_whole=not isinstance(cell, str))
        if name.strip(" \t_-") and fold(name) not in _NONE
    )
    names: dict[str, str] = {}
    for name, _ in spellings.most_common():
        names.setdefault(_bare(name), name)
    return list(names.values())


def _names_in_text(text: str, is_whole: bool) -> Sequence[str]:
    if is_whole:
        return [text]
    return _listed(text) if text.startswith("[") and text.endswith("]") else _BETWEEN.split(text)


def _listed(text: str) -> list[str]:
    """The items of a list as pandas writes one into a file."""
    return [item.strip() for item in split_list(text)] or [NONE]


def _texts(cell: Any) -> list[str] | None:
    """``None`` for a cell that is not coded."""
    if (text := cell_text(cell)) is not None:
        return [text.strip()] if text.strip() else None
    if not isinstance(cell, Iterable) or None in (texts := list(map(cell_text, cell))):
        raise UnknownCodeError(f"{cell!r} is neither a code nor a list of codes.")
    filled = [text.strip() for text in texts if text and text.strip()]
    return filled if filled or not texts else None
