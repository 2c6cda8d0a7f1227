"""A user's code frame: from a file, or from the values that Python callers give."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from topicgraph.errors import TopicGraphError
from topicgraph.io.columns.names import fold, listing
from topicgraph.io.formats.choice import read_table
from topicgraph.io.in_memory import documents_of
from topicgraph.io.table import Source, Table
from topicgraph.text.documents import cell_text
from topicgraph.text.strings import one_line
from topicgraph.wording import Setting

# Of a field's headings the first that the table has counts.
_HEADINGS = {
    "name": (
        *("subcode", "subtheme", "subtopic", "subcategory", "name", "code name", "label", "code"),
        *("theme", "topic", "category", "reason", "tag"),
    ),
    "parent": ("parent", "net", "group", "category", "theme", "topic"),
    "description": ("description", "definition"),
    "number": ("code", "id", "number", "value"),
}
_NUMBER = re.compile(r"[A-Za-z]?[-\d.]*\d[A-Za-z]?|")
_EXAMPLE = re.compile(r"example[s ]*\d*")
_BETWEEN_EXAMPLES = re.compile(r"[\r\n|]+")
_LONGEST_NAME = 1_000
_LAYOUT = "Save it as a CSV file or a workbook, with the codes under the heading 'name'."


@dataclass(frozen=True)
class Code:
    """``number`` is what a codebook calls it for short, and so what coded rows may hold."""

    name: str
    parent: str = ""
    description: str = ""
    examples: Sequence[Any] = ()
    number: str = ""


@dataclass(frozen=True)
class CodeFrame:
    """``notes`` tell what the reader decided by itself."""

    codes: Sequence[Code] = ()
    notes: list[str] = field(default_factory=list)

    def __len__(self) -> int:
        return len(self.codes)

    @property
    def names(self) -> list[str]:
        return [code.name for code in self.codes]


def frame_of(given: object) -> CodeFrame:
    """The frame that ``seed_topics`` stands for: a file, some names, or details by name."""
    if given is None:
        return CodeFrame()
    if isinstance(given, str | os.PathLike):
        return read_frame(Path(given).expanduser())
    if isinstance(given, Mapping):
        codes = [_code(name, details) for name, details in given.items()]
    elif isinstance(given, Iterable) and not hasattr(given, "columns"):
        codes = [_code(name, None) for name in given]
    else:
        raise TopicGraphError(
            Setting("codes"), " must be a file, a list of names, or each name with its examples."
        )
    return _without_repeats(codes, [])


def read_frame(path: Path) -> CodeFrame:
    """A table with a row for each code, or for each of its examples; or a plain list of names."""
    if not path.is_file():
        raise TopicGraphError(f"There is no file {path.absolute()}. Check ", Setting("codes"), ".")
    table = _table(path)
    rows = [row for row in table.rows if any(map(str.strip, row))]
    columns = _columns(table.names, rows)
    notes = []
    if "name" not in columns and len(table.names) > 1:
        raise TopicGraphError(
            f"The codes in {path} have no column 'name', only {listing(table.names)}. {_LAYOUT}"
        )
    if "name" not in columns:  # A list, whose first line is a code unless it says "name".
        rows = [row for row in _table(path, header_row=0).rows if any(map(str.strip, row))]
        rows = rows[bool(rows and _columns(rows[0], [])) :]
        columns = {"name": [0]}
    used = {place for places in columns.values() for place in places}
    if unused := [name for place, name in enumerate(table.names) if place not in used]:
        notes.append(f"Of the codes' columns, these are not used: {listing(unused)}.")
    if _are_parents_written_once(rows, columns):
        rows = _filled_down(rows, columns["parent"][0])
        notes.append("A code with no parent beside it was put under the one above.")

    codes = []
    for row in rows:
        cells = {key: [row[place].strip() for place in columns[key]] for key in columns}
        name, parent, description, number = (cells.get(key, [""])[0] for key in _HEADINGS)
        examples = _BETWEEN_EXAMPLES.split("\n".join(cells.get("example", ())))
        examples = [text.strip() for text in examples if text.strip()]
        if name:
            codes.append(Code(_tidy(name), _tidy(parent), description, examples, number))
        elif description or examples:
            raise TopicGraphError(
                f"In {path}, the row with {listing([description or examples[0]])} has no name. "
                "Give each row the name of its code."
            )
    if not codes:
        raise TopicGraphError(f"{path} has no codes. {_LAYOUT}")
    if len(table.names) == 1 and fold(table.names[0]) != "name":  # A heading may pass for a code.
        notes.append(f"Took the codes from {codes[0].name!r} to {codes[-1].name!r}.")
    return _without_repeats(codes, notes)


def _table(path: Path, header_row: int | None = None) -> Table:
    """The reader's advice is left out: its settings are those of the texts' file."""
    try:
        return read_table(Source(path, {"text": ["name"]}, header_row=header_row))
    except TopicGraphError as error:
        cause = str(error).partition("\n")[0].partition(". ")[0].rstrip(".")
        raise TopicGraphError(f"Cannot read the codes: {cause}. {_LAYOUT}") from None


def _columns(names: Sequence[str], rows: Sequence[Sequence[str]]) -> dict[str, list[int]]:
    """The places of each field's columns. Only examples can have several."""
    plain = [re.sub("^sub[- ]", "sub", fold(name.replace("_", " "))) for name in names]
    free = {_singular(name): place for place, name in reversed(list(enumerate(plain)))}
    numeric = {
        heading
        for heading, place in free.items()
        if rows and all(_NUMBER.fullmatch(row[place].strip()) for row in rows)
    }
    columns = {}
    for key, headings in _HEADINGS.items():
        found = [heading for heading in headings if heading in free]
        if key == "name":  # Beside a column of words, one of numbers only numbers the codes.
            found.sort(key=numeric.__contains__)
        if found and (key != "number" or found[0] in numeric):
            columns[key] = [free.pop(found[0])]
    if examples := [place for place, name in enumerate(plain) if _EXAMPLE.fullmatch(name)]:
        columns["example"] = examples
    return columns


def _are_parents_written_once(rows: Sequence[Sequence[str]], columns: dict[str, list[int]]) -> bool:
    """As merged cells are saved: on the left, and only in the first row of each."""
    if "parent" not in columns or columns["parent"] > columns["name"]:
        return False
    cells = [row[columns["parent"][0]].strip() for row in rows]
    filled = list(filter(None, cells))
    has_gaps = len(cells) > 1 and bool(cells[0]) and "" in cells[:-1]
    return has_gaps and len(set(filled)) == len(filled)


def _filled_down(rows: Sequence[Sequence[str]], place: int) -> list[Sequence[str]]:
    filled: list[Sequence[str]] = []
    parent = ""
    for row in rows:
        parent = row[place].strip() or parent
        filled.append([*row[:place], parent, *row[place + 1 :]])
    return filled


def _singular(heading: str) -> str:
    return re.sub("ies$", "y", heading).removesuffix("s")


def _tidy(name: str) -> str:
    return one_line(name, _LONGEST_NAME)


def _code(name: object, details: object) -> Code:
    if not (text := _tidy(cell_text(name) or "")):
        raise TopicGraphError(f"A topic's name must be some text, not {name!r}.")
    fields = dict(details) if isinstance(details, Mapping) else {"examples": details}
    examples = fields.pop("examples", None)
    parent, description = (cell_text(fields.pop(key, None)) for key in ("parent", "description"))
    if fields or parent is None or description is None:
        raise TopicGraphError(
            f"The code {text!r} takes a list of 'examples', and a text each as its 'parent' and "
            "its 'description'. Leave the rest out."
        )
    listed = [examples] if isinstance(examples, str) else () if examples is None else examples
    return Code(text, _tidy(parent), description, documents_of(listed))


def _without_repeats(codes: Sequence[Code], notes: list[str]) -> CodeFrame:
    """Rows of one name are one code, unless they lie under different parents, as "Other" may."""
    joined: dict[tuple[str, str], Code] = {}
    spellings: dict[str, str] = {}
    for code in codes:
        name = fold(code.name)
        same = [key for key in joined if key[0] == name]
        parent = fold(code.parent)
        key = next((k for k in reversed(same) if not parent or k[1] == parent), (name, parent))
        if earlier := joined.get(key):
            description = " ".join(dict.fromkeys([earlier.description, code.description])).strip()
            examples = [*earlier.examples, *code.examples]
            joined[key] = replace(earlier, description=description, examples=examples)
        else:
            joined[key] = replace(code, parent=spellings.setdefault(parent, code.parent))
    counts = Counter(name for name, _ in joined)
    shared = [key for key in joined if counts[key[0]] > 1 and key[1]]
    for key in shared:
        joined[key] = replace(joined[key], name=f"{joined[key].parent}: {joined[key].name}")
    if shared:
        names = listing([joined[key].name for key in shared], 5)
        notes.append(f"Codes that share a name are called after their parents too: {names}.")
    return CodeFrame(list(joined.values()), notes)
