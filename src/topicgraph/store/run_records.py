"""A run's input, read back from its folder, so that an edit needs nothing else.

The table of documents has the cells. What it cannot say stands in the run's ``input_record``.
"""

import csv
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

from topicgraph.errors import TopicGraphError
from topicgraph.io.columns.names import fold, unique_names
from topicgraph.io.formats.delimited import MAX_CELL_CHARACTERS
from topicgraph.io.records import ROLES, Records
from topicgraph.report.csv_safe import looks_guarded
from topicgraph.report.document_files import DOCUMENT_COLUMNS
from topicgraph.store.manifest import digest, input_record
from topicgraph.text.strings import as_text

_CHUNK_ROWS = 20_000


def describe_input(records: Records) -> dict[str, Any]:
    """What :func:`read_run_chunks` needs besides the table and :func:`describe_table`."""
    return {
        "has_ids": records.ids is not None,
        "tokenized": not all(isinstance(text, str) for text in records.texts),
        "columns": list(records.columns),
        "own_apostrophes": own_apostrophes(records),
        **{role: _source(getattr(records, role), records.columns) for role in ROLES},
    }


def missing_columns(records: Records) -> dict[str, str]:
    """A column's name for the groups, and for the times, if no column holds them yet."""
    about = {role: _source(getattr(records, role), records.columns) for role in ("groups", "times")}
    roles = [role for role, source in about.items() if source and "values" in source]
    names = unique_names([*records.columns, *(role.removesuffix("s") for role in roles)], [])
    return dict(zip(roles, names[len(records.columns) :], strict=True))


def with_columns(records: Records, names: dict[str, str]) -> Records:
    """The records with their :func:`missing_columns`, so that the table of documents has them."""
    added = {name: getattr(records, role) for role, name in names.items()}
    return replace(records, columns=records.columns | added) if added else records


def grouping_columns(records: Records) -> dict[str, str]:
    """The user's own names for the columns of the groups and the times, as a reader takes them."""
    found = {}
    for role in "group", "time":
        source = _source(getattr(records, f"{role}s"), records.columns) or {}
        if source.get("column", role) != role:
            found[f"{role}_column"] = source["column"]
    return found


def describe_table(path: Path) -> dict[str, str]:
    return {"file": path.name, "sha256": digest(path)}


def own_apostrophes(records: Records, start: int = 0) -> list[list[int]]:
    """The column and row of each cell that begins with what would be taken for our guard."""
    columns = [records.ids or (), list(map(as_text, records.texts)), *records.columns.values()]
    return [
        [column, row]
        for column, cells in enumerate(columns)
        for row, cell in enumerate(cells, start)
        if isinstance(cell, str) and cell[:1] == "'" and looks_guarded(cell)
    ]


def _source(values: Sequence[str] | None, columns: dict[str, Sequence[str]]) -> Any:
    """The column that ``values`` came from and the cells that were respelt; or else the values."""
    if values is None:
        return None
    for name, cells in sorted(columns.items(), key=lambda column: column[1] is not values):
        spellings: dict[str, str] = {}
        if all(
            spellings.setdefault(cell, value) == value
            and (cell == value or fold(cell) == fold(value))
            for cell, value in zip(cells, values, strict=True)
        ):
            respelt = {cell: value for cell, value in spellings.items() if cell != value}
            return {"column": name, "respelt": respelt}
    return {"values": list(values)}


def read_run_chunks(folder: Path) -> Iterator[Records]:
    """The records of a run that wrote a workbook."""
    about = input_record(folder)
    aside = (
        "move results.xlsx aside, run topicgraph predict on the texts as one file, and type the "
        "edits into the workbook that it writes."
    )
    if not (folder / "metrics.json").is_file():
        raise TopicGraphError(f"{folder} has no metrics.json. Name the whole folder of a run.")
    if not {"file", "sha256"} <= about.keys():
        raise TopicGraphError(
            f"{folder} is not a run with a workbook and one table of documents. To edit its "
            f"topics, {aside}"
        )
    path = folder / Path(about["file"]).name
    if not path.is_file() or digest(path) != about["sha256"]:
        raise TopicGraphError(
            f"{path} was removed or changed after the run, perhaps by saving it from a "
            f"spreadsheet. Put the original back; or {aside}"
        )
    return _records(path, about)


def _records(path: Path, about: dict[str, Any]) -> Iterator[Records]:
    is_csv, start = path.suffix == ".csv", 0
    guarded = set(map(tuple, about["own_apostrophes"]))
    for cells in _csv_chunks(path) if is_csv else _parquet_chunks(path):
        cells = cells[:2] + cells[len(DOCUMENT_COLUMNS) :][: len(about["columns"])]
        if is_csv:
            cells = [
                [
                    cell[1:] if looks_guarded(cell) and (column, row) not in guarded else cell
                    for row, cell in enumerate(values, start)
                ]
                for column, values in enumerate(cells)
            ]
        ids, texts, *others = cells
        columns: dict[str, Sequence[str]] = dict(zip(about["columns"], others, strict=True))
        rows = slice(start, start := start + len(texts))
        yield Records(
            texts=[text.split() for text in texts] if about["tokenized"] else texts,
            ids=ids if about["has_ids"] else None,
            columns=columns,
            **{role: _values(about[role], columns, rows) for role in ROLES},
        )


def _values(source: Any, columns: dict[str, Sequence[str]], rows: slice) -> Any:
    if source is None or "values" in source:
        return source and source["values"][rows]
    cells, respelt = columns[source["column"]], source["respelt"]
    return [respelt.get(cell, cell) for cell in cells] if respelt else cells


def _csv_chunks(path: Path) -> Iterator[list[Sequence[str]]]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_CELL_CHARACTERS + 1))
    with path.open(encoding="utf-8", newline="") as file:
        rows = islice(csv.reader(file), 1, None)
        while chunk := list(islice(rows, _CHUNK_ROWS)):
            yield list(zip(*chunk, strict=True))


def _parquet_chunks(path: Path) -> Iterator[list[Sequence[str]]]:
    from pyarrow.parquet import ParquetFile

    with ParquetFile(path) as file:
        for batch in file.iter_batches(_CHUNK_ROWS):
            yield [column.to_pylist() for column in batch.columns]
