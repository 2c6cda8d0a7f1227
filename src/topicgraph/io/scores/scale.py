"""A scale of scores, which reads any cell; and the count of what it made of a column."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from topicgraph.io.scores.cells import Cell, read_cell
from topicgraph.text.strings import counted
from topicgraph.wording import Message, hint

UNNAMED = "score"
_LISTED = 5
_REMEMBERED = 100  # different values off the scale


@dataclass(frozen=True)
class Scale:
    """It is settled once, so that every chunk, worker and later run reads a cell alike.

    Attributes:
        low, high: A value beyond them is left out.
        has_ends: Whether those are the scale's own ends. If not, they only keep codes out.
        is_stated: Whether the user said which end is best. If not, the texts' tone can settle it.
        top: What a score that is out of another number is converted to.
        words: The value of each answer that has no number.
        in_words: Whether the answers are all words, so that a number is none of them.
        name: That of the column.
    """

    low: float = -math.inf
    high: float = math.inf
    has_ends: bool = False
    lower_is_better: bool = False
    top: float | None = None
    words: dict[str, float] = field(default_factory=dict)
    in_words: bool = False
    name: str = UNNAMED
    is_stated: bool = False

    def value(self, cell: Cell) -> float | None:
        """What a cell says, on the scale or off it."""
        if cell.value is None or self.in_words:
            return self.words.get(cell.label)
        return cell.value * (self.top / cell.top) if self.top and cell.top else cell.value

    def holds(self, value: float | None) -> bool:
        return value is not None and self.low <= value <= self.high

    def unbounded(self) -> Self:
        return replace(self, low=-math.inf, high=math.inf, has_ends=False)

    def read(self, typed: Sequence[str]) -> tuple[np.ndarray, "Tally"]:
        """Each cell's score, or NaN."""
        tally = Tally(rows=len(typed))
        scores = {}
        for text, count in Counter(typed).items():
            cell = read_cell(text)
            value = self.value(cell)
            scores[text] = value if self.holds(value) else math.nan
            if value is None:
                tally.unread += count * (cell != Cell())
            elif self.holds(value):
                is_converted = cell.value is not None and value != cell.value
                tally.count(value, count, count * is_converted)
            else:
                tally.off_scale += count
                tally.strays[value] += count
        return np.fromiter(map(scores.__getitem__, typed), float, len(typed)), tally


@dataclass
class Tally:
    """How many cells were read and left out. Those of chunks add up.

    Attributes:
        strays: The commonest of the values that are ``off_scale``.
        unread: The cells that hold something else than a score or a way to say "none".
    """

    rows: int = 0
    scored: int = 0
    converted: int = 0
    unread: int = 0
    off_scale: int = 0
    strays: Counter[float] = field(default_factory=Counter)
    lowest: float = math.inf
    highest: float = -math.inf
    is_whole: bool = True

    def count(self, value: float, rows: int, converted: int) -> None:
        self.scored += rows
        self.converted += converted
        self.lowest = min(self.lowest, value)
        self.highest = max(self.highest, value)
        self.is_whole &= float(value).is_integer()

    def __add__(self, other: Self) -> Self:
        counts = ("rows", "scored", "converted", "unread", "off_scale")
        return type(self)(
            **{name: getattr(self, name) + getattr(other, name) for name in counts},
            strays=Counter(dict((self.strays + other.strays).most_common(_REMEMBERED))),
            lowest=min(self.lowest, other.lowest),
            highest=max(self.highest, other.highest),
            is_whole=self.is_whole and other.is_whole,
        )

    def ends(self, scale: Scale) -> tuple[float, float]:
        return (scale.low, scale.high) if scale.has_ends else (self.lowest, self.highest)

    def gives_nps(self, scale: Scale) -> bool:
        is_recommendation = scale.has_ends and (scale.low, scale.high) == (0, 10)
        return is_recommendation and self.is_whole and not scale.lower_is_better

    def _why_no_nps(self, scale: Scale) -> str:
        """For a scale on which one may have been expected."""
        if not scale.has_ends or scale.high != 10 or scale.lower_is_better:
            return ""
        if scale.low == 1:
            return hint(" If it starts at 0, {report.score_scale=0-10} gives an NPS.")
        return "" if self.is_whole else " There is no NPS, since some are not whole numbers."

    def notes(self, scale: Scale) -> list[str]:
        """All that was decided or left out. They quote no cell."""
        low, high = self.ends(scale)
        best = low if scale.lower_is_better else high
        reading = (
            f"Read '{scale.name}' as a score from {low:g} to {high:g}, where {best:g} is best; "
            f"{self.scored:,} of {counted(self.rows, 'row')} have one."
        )
        notes: list[str] = [Message(reading, self._why_no_nps(scale))]
        if self.converted:
            notes.append(
                f"Converted {counted(self.converted, 'score')} to one out of {scale.top:g}."
            )
        if self.unread:
            notes.append(
                f"Left out {counted(self.unread, 'cell')} that could not be read as a score."
            )
        if self.off_scale:
            strays = listed({f"{value:g}": self.strays[value] for value in sorted(self.strays)})
            left_out = f"Left out {counted(self.off_scale, 'score')} off that scale: {strays}. "
            notes.append(
                Message(left_out, hint("If the scale is another, set {report.score_scale}."))
            )
        return notes


def listed(counts: dict[str, int]) -> str:
    """``6 (24 rows), 7 (327 rows)``."""
    shown = [f"{text} ({counted(count, 'row')})" for text, count in counts.items()]
    return ", ".join(shown[:_LISTED]) + " and others" * (len(shown) > _LISTED)
