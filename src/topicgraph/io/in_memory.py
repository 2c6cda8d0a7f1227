"""Python callers' documents and their columns, as ``Records``."""

import sys
from collections.abc import Iterable
from dataclasses import replace
from operator import is_not
from typing import Any

from topicgraph.errors import TopicGraphError
from topicgraph.io.columns.groupings import GroupCount
from topicgraph.io.columns.names import unique_names
from topicgraph.io.columns.spellings import usual_spellings
from topicgraph.io.records import Records
from topicgraph.io.table import as_cell
from topicgraph.text.documents import as_documents, cell_text, checked_documents


def documents_of(docs: object) -> list[Any]:
    """Each document as a string or a token list."""
    given = docs.texts if isinstance(docs, Records) else as_documents(docs)
    return checked_documents(given)


def as_records(docs: object, **columns: Iterable[object] | None) -> Records:
    """The documents with their ``columns``: fields of ``Records``, with one value a document.

    ``ids=None`` stands for the documents' pandas index, if they have one. Labels, groups and times
    also become input columns, as they are when they come from a file.
    """
    texts = documents_of(docs)
    if not texts:
        raise TopicGraphError("There are no documents: pass a list of texts.")
    if "ids" in columns and columns["ids"] is None:
        columns["ids"] = _index(docs)
    given = {field: column for field, column in columns.items() if column is not None}
    if not isinstance(docs, Records):
        records = Records(texts)
    elif given or any(map(is_not, texts, docs.texts)):
        records = replace(docs, texts=texts, columns=dict(docs.columns), notes=list(docs.notes))
    else:
        return docs
    for field, column in given.items():
        cells = _cells(field, column, len(texts))
        if field != "ids":
            _keep_as_input(records, _name(field, column), cells)
        if field == "groups":
            cells = _groups(cells, records.notes)
        setattr(records, field, cells)
    return records


def _index(docs: object) -> Iterable[object] | None:
    """The labels of a Series' rows, unless they are only the positions."""
    pandas = sys.modules.get("pandas")
    if pandas is None or not isinstance(docs, pandas.Series | pandas.DataFrame):
        return None
    if docs.index.equals(pandas.RangeIndex(len(docs))):
        return None
    return [as_cell(label) if isinstance(label, tuple) else label for label in docs.index]


def _cells(field: str, column: Iterable[object], count: int) -> list[str]:
    cells = [str(cell) if (text := cell_text(cell)) is None else text for cell in column]
    if len(cells) != count:
        raise TopicGraphError(
            f"{field} has {len(cells):,} values for {count:,} documents: give one each."
        )
    return cells


def _name(field: str, column: object) -> str:
    """A Series' own name, or else ``label``, ``group`` or ``time``."""
    name = getattr(column, "name", None)
    return name if isinstance(name, str) and name.strip() else field.removesuffix("s")


def _keep_as_input(records: Records, name: str, cells: list[str]) -> None:
    if not any(list(column) == cells for column in records.columns.values()):
        unique = unique_names([*records.columns, name], [])[-1]
        records.columns[unique] = cells


def _groups(cells: list[str], notes: list[str]) -> list[str]:
    count = GroupCount("groups")
    count.add(cells)
    count.check()
    usual = usual_spellings(cells, "group", notes)
    return [usual[cell] for cell in cells]
