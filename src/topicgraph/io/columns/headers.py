"""Which row of a sheet or a delimited file holds the column names, and which its totals."""

import re
from collections.abc import Callable, Sequence
from itertools import dropwhile, islice

from topicgraph.io.columns.names import HEADER_NAMES, TEXT_NAMES, fold

Cells = Sequence[str]

# How many filled rows are looked at for a header under a title.
_MAX_TITLE_ROWS = 15
_NUMBER_OR_DATE = re.compile(r"\s*[-+]?\d[\d\s.,:/TZ+-]*")
_QUESTION = re.compile(r"^Q\d+\b|[?？؟]$")
_REMARK = re.compile(r"\s*(#\s*\S|.*:\s*$)")


def count_filled(cells: Cells) -> int:
    return sum(1 for cell in cells if cell.strip())


def is_spaced(cells: Cells) -> bool:
    """Whether a space follows each separator, as it does in prose."""
    return len(cells) > 1 and all(cell.startswith(" ") for cell in cells[1:])


def has_name(cells: Cells, names: set[str] | frozenset[str]) -> bool:
    return any(len(cell) < 1000 and fold(cell) in names for cell in cells)


def find_header(rows: Sequence[Cells], wanted: set[str]) -> int:
    """The index of the table's first row, past any title. ``rows`` has a filled row."""
    filled = [index for index, row in enumerate(rows) if count_filled(row)]
    top = filled[:_MAX_TITLE_ROWS]
    counts = sorted(count_filled(rows[index]) for index in filled)
    width = counts[len(counts) * 3 // 4]
    # A title may be the very word that a column is called, so the fullest match wins.
    named = [index for index in top if wanted and wanted <= set(map(fold, rows[index]))]
    if named := [index for index in named if _can_be_header(rows, index, width)]:
        return max(named, key=lambda index: min(count_filled(rows[index]), 2))
    if width == 1 and count_filled(rows[top[0]]) == 1:
        possible = top[:2] + [index for index in top[2:5] if index - 1 not in top]
        possible += islice(dropwhile(lambda index: rows[index][0].startswith("#"), top), 1)
        usual = (index for index in possible if has_name(rows[index], HEADER_NAMES))
        is_title = len(top) > 1 and top[1] > top[0] + 1 and _is_question(rows[top[1]], rows[top[0]])
        return next(usual, top[1] if is_title else top[0])

    first_wide = next((index for index in top if _is_wide(rows[index], width)), top[0])
    # A block of "key, value" rows is as wide as a narrow table; a blank row then ends it.
    after_gap = [i for i in top if i > first_wide and i - 1 not in top and _is_telling(rows[i])]
    after_gap = [index for index in after_gap if _can_be_header(rows, index, width)]

    def rank(index: int) -> tuple[bool, ...]:
        row, is_wide = rows[index], index >= first_wide
        is_telling = _is_telling(row)
        is_named = has_name(row, HEADER_NAMES)
        return is_telling and is_wide, is_telling, is_wide and _is_names(row), is_named, is_wide

    return max([index for index in top if index <= first_wide] + after_gap, key=rank)


def is_record(row: Cells, below: Sequence[Cells], wanted: set[str]) -> bool:
    """Whether a table's first row is plainly a record, so that there is no header."""
    below = [cells for cells in below if count_filled(cells)]
    # A name that recurs down its column is a value, as "comment" is in a column of types.
    names = [cell for place, cell in enumerate(row) if not _recurs(row, place, below)]
    if not below or has_name(names if len(row) > 1 else row, HEADER_NAMES | wanted):
        return False
    words = max((cell.split() for cell in row), key=len)
    if count_filled(row) == 1:
        is_prompt = words[-1].endswith(("?", ":")) or has_name(
            [w.strip(",.") for w in words], TEXT_NAMES
        )
        return len(words) >= 4 and not is_prompt
    numbers = [is_number(cell) for cell in row]
    same = sum(numbers == [is_number(cell) for cell in cells] for cells in below)
    recurs = len(names) < len(row)
    return len(words) >= 2 and (recurs or any(numbers)) and same * 2 > len(below)


def is_total(row: Cells) -> bool:
    """Whether a table's last row is "Total" and then nothing but numbers."""
    first, *others = [cell for cell in row if cell.strip()] or [""]
    is_called_total = fold(first).rstrip(":") in ("total", "totals", "grand total")
    return is_called_total and bool(others) and all(map(is_number, others))


def is_number(cell: str) -> bool:
    return bool(_NUMBER_OR_DATE.fullmatch(cell))


def shape(cell: str) -> str:
    """A cell with its numbers made alike, so that all ids or all dates have one shape."""
    return re.sub(r"\d+", "0", cell.strip())


def _can_be_header(rows: Sequence[Cells], index: int, width: int) -> bool:
    """Whether a row with a column's name in it is a header, and not a record under another."""
    row = rows[index]
    above = [cells for cells in rows[:index] if count_filled(cells)]
    below = [cells for cells in rows[index + 1 :] if count_filled(cells)]
    if not above:
        return True
    follows_gap = not count_filled(rows[index - 1])
    if width == 1 and count_filled(row) == 1:
        are_titles = all(len(" ".join(cells).split()) > 1 for cells in above) and len(above) <= 4
        is_second = len(above) == 1 and not has_name(above[0], HEADER_NAMES)
        return (follows_gap or are_titles or is_second) and row not in below
    if not any(
        _is_wide(cells, width) and count_filled(cells) >= count_filled(row) for cells in above
    ):
        return True
    others = above + below
    if any(_recurs(row, place, others, shape) for place in range(len(row))):
        return False
    # Under rows as wide as itself, a header must stand out.
    heads_numbers = any(
        not is_number(name) and all(is_number("".join(cells[p : p + 1])) for cells in below[:5])
        for p, name in enumerate(row)
    )
    has_names = sum(fold(cell) in HEADER_NAMES for cell in row) > 1
    return follows_gap or has_names or (bool(below) and heads_numbers)


def _is_question(row: Cells, above: Cells) -> bool:
    """Whether a line is a survey's question or its id, under a title that is neither."""
    line, title = ("".join(cells).strip() for cells in (row, above))
    is_title = len(title.split()) > 1 and not _QUESTION.search(title)
    return is_title and bool(_QUESTION.search(line))


def _recurs(
    row: Cells, place: int, others: Sequence[Cells], key: Callable[[str], str] = str
) -> bool:
    """Whether a cell comes again in its column, other than where the whole row does."""
    cell = key(row[place])
    column = (key(cells[place]) for cells in others if place < len(cells) and cells != row)
    return bool(cell.strip()) and cell in column


def _is_names(row: Cells) -> bool:
    return not any(is_number(cell) for cell in row)


def _is_telling(row: Cells) -> bool:
    return count_filled(row) > 1 and _is_names(row) and has_name(row, HEADER_NAMES)


def _is_wide(row: Cells, width: int) -> bool:
    # A comma splits a title, such as "Survey, March 2024", into cells.
    is_short = len(row) < max(width, 4)
    is_split = is_short and is_spaced(row) and any(len(cell.split()) > 1 for cell in row)
    if (_REMARK.match(row[0]) or is_split) and not _is_telling(row):
        return False
    # pandas leaves the name of its index blank.
    has_index = len(row) == width and not row[0] and bool(row[-1])
    return count_filled(row) * 2 > width or has_index
