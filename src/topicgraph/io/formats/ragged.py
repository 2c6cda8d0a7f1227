"""Rows with more or fewer cells than the header: whether their cells can still be placed."""

import re
from collections.abc import Sequence
from itertools import pairwise

from topicgraph.io.columns.headers import Cells, shape

_PHRASE = 3  # words
_DIGITS = re.compile(r"\d+(\.\d+)?")


def has_loose_cell(cells: Cells) -> bool:
    """Whether a cell starts with a space, as what follows an unquoted comma does."""
    return any(cell.startswith(" ") and cell.strip() for cell in cells[1:])


class WholeRows:
    """What the rows of the right width are like, to judge the others by."""

    def __init__(self, rows: Sequence[Cells], width: int) -> None:
        whole = [row for row in rows if len(row) >= width and not any(row[width:])]
        columns = list(zip(*(row[:width] for row in whole), strict=True))
        self._width = width
        self._has_loose_cells = any(has_loose_cell(row) for row in rows if len(row) == width)
        self._is_padded = 2 * sum(len(row) > width for row in whole) > len(whole)
        self._before_text = set(map(shape, columns[-2])) if len(columns) > 1 else set()
        self._most_words = [max(len(cell.split()) for cell in column) for column in columns]

    def hides_split(self, cells: Cells) -> bool:
        """Whether an unquoted separator has pushed a blank last cell out of a row."""
        is_habit = self._is_padded or self._has_loose_cells
        return has_loose_cell(cells) and not is_habit

    def splits_last_only(self, cells: Cells) -> bool:
        """Whether the extra separators of a long row are all inside its last column."""
        if self._width == 1:
            return True
        *leading, before = cells[: self._width - 1]
        pieces = cells[self._width - 1 :]
        if not leading and re.fullmatch(r"\S*\d\S*", before):  # An id
            return True
        is_split_number = before[-1:].isdigit() and _DIGITS.fullmatch(pieces[0])
        if is_split_number or has_loose_cell(cells[: self._width]):
            return False
        is_punctuation = all(map(_is_punctuation, pairwise(pieces)))
        return is_punctuation or shape(before) in self._before_text

    def is_shifted(self, cells: Cells) -> bool:
        """Whether a short row has a phrase where the others have none, and lacks theirs."""
        if max(self._most_words[len(cells) :], default=0) < _PHRASE:
            return False
        words = zip((len(cell.split()) for cell in cells), self._most_words, strict=False)
        return any(count >= _PHRASE > most for count, most in words)


def _is_punctuation(around: tuple[str, str]) -> bool:
    """Whether the separator between two pieces is as in "slow, dear" or "1,000"."""
    left, right = around
    return not right or right.startswith(" ") or (left[-1:] + right[0]).isdigit()
