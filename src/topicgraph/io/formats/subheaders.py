"""The rows that survey tools put between the column names and the first answer."""

import re
from collections.abc import Sequence

from topicgraph.io.columns.headers import Cells, count_filled, has_name, is_number
from topicgraph.io.columns.names import HEADER_NAMES, fold

_MOST = 3
_IMPORT_ID = re.compile(r"""\s*\{\s*["']ImportId["']""")
_RULE = re.compile(r"\s*:?-{3,}:?\s*")
# SurveyMonkey's name for a kind of question, in some of its languages.
_OPEN_ENDED = re.compile(
    r"open.ended response|respuesta abierta|réponse ouverte|resposta aberta|risposta aperta"
    r"|offene antwort|open antwoord"
)
_UNIT = re.compile(r"\(.+\)|\[.+\]|[-%$€£¥]")
_QUESTION_ID = re.compile(r"[^\W\d]{1,8}\d+[\w.#]*")


def count_subheaders(header: Cells, below: Sequence[Cells], certain_only: bool = False) -> int:
    """How many of the filled rows ``below`` belong to the header."""
    for count, row in enumerate(below[:_MOST], 1):
        if any(map(_IMPORT_ID.match, row)) or (count == 1 and _is_machine_row(row)):
            return count
    if below and any(_OPEN_ENDED.fullmatch(fold(cell[:99])) for cell in below[0]):
        return 1
    if certain_only or len(below) < 3 or len(header) < 2:
        return 0
    return int(_is_second_header(header, below[0], below[1:]))


def header_above(rows: Sequence[Cells], index: int) -> int:
    """The row that ``rows[index]`` is the second header of, or else ``index``."""
    above = next((place for place in reversed(range(index)) if count_filled(rows[place])), index)
    if above == index or count_filled(rows[above]) < 2 or len(rows[above]) != len(rows[index]):
        return index
    below = [row for row in rows[index:] if count_filled(row)]
    is_title = count_filled(rows[above]) < count_filled(rows[index]) and rows[index][0].strip()
    return above if not is_title and count_subheaders(rows[above], below) else index


def subheader_names(header: Cells, rows: Sequence[Cells]) -> tuple[list[str], list[list[str]]]:
    """The header with its gaps named, and what else each column answers to."""
    worded = [row for row in rows if not _is_machine_row(row)]
    names, aliases, question = [], [], ""
    for place, name in enumerate(header):
        below = [" ".join(_cell(row, place).split()) for row in worded if _cell(row, place)]
        # A question with several boxes is written over the first of their columns only.
        question = name.strip() or question
        whole = " - ".join(filter(None, [question, *below]))
        if not name.strip():
            names.append(whole if below else "")
            aliases.append([*below, f"column_{place + 1}"] if below else [])
        else:
            names.append(name)
            label = fold(below[0]) if below else ""
            says_more = label not in ("", "response", fold(name)) and not _OPEN_ENDED.match(label)
            aliases.append([*below, whole] if says_more else [])
    return names, aliases


def _is_machine_row(row: Cells) -> bool:
    """Qualtrics' import ids, or the rule under the header of a Markdown or SQL table."""
    is_rule = sum(bool(_RULE.fullmatch(cell)) for cell in row) == count_filled(row) > 1
    return is_rule or any(map(_IMPORT_ID.match, row))


def _is_second_header(header: Cells, row: Cells, records: Sequence[Cells]) -> bool:
    """Whether a row is unlike the records in a way that a first respondent would not be."""
    places = range(len(header))
    names, cells = ([_cell(line, place) for place in places] for line in (header, row))
    columns = [[_cell(record, place) for record in records] for place in places]
    filled = [[cell for cell in column if cell] for column in columns]
    numeric = [
        place
        for place in places
        if len(filled[place]) > 1 and sum(map(is_number, filled[place])) >= 0.9 * len(filled[place])
    ]
    # Every respondent has an id and a date, and the row with the kinds of question has neither.
    always = [place for place in places if all(columns[place])]
    if any(cells) and numeric and all(_UNIT.fullmatch(cell) for cell in cells if cell):
        return True
    if 0 in always and not cells[0] and not any(cells[p] for p in always if p in numeric):
        labels = [place for place in places if cells[place]]
        has_gaps = any(not names[place] for place in labels)
        is_new = not any(cells[place] in columns[place] for place in labels)
        return has_gaps or (is_new and sum(not cells[place] for place in always) >= 3)

    # A band of merged cells, such as "Customer" and "Feedback", may stand over the names.
    is_banded = not all(names) and all(cells) and not any(map(is_number, cells))
    if is_banded and numeric and has_name(cells, HEADER_NAMES):
        return not any(cell in column for cell, column in zip(cells, filled, strict=True))

    is_worded = all(bool(name) == bool(cell) for name, cell in zip(names, cells, strict=True))
    is_repeat = cells == names
    if not is_worded or is_repeat or any(map(is_number, cells)):
        return False
    if any(cell in column for cell, column in zip(cells, filled, strict=True)):
        return False
    echoes = any(name and _letters(name) == _letters(cells[p]) for p, name in enumerate(names))
    asks = any(
        _QUESTION_ID.fullmatch(names[place])
        and cells[place].endswith(("?", "？", "؟", ":"))
        and sum(cell.endswith(cells[place][-1]) for cell in filled[place]) * 4 < len(records)
        for place in places
    )
    words_for_numbers = len({cells[place] for place in numeric})
    signs = words_for_numbers + echoes + asks + has_name(cells, HEADER_NAMES)
    return signs >= 2 or (echoes and len(header) > 2)


def _cell(row: Cells, place: int) -> str:
    return row[place].strip() if place < len(row) else ""


def _letters(name: str) -> str:
    return re.sub(r"[\W_]", "", fold(name))
