"""The folders of formats 1 and 2, which have no manifest and no ``rows.parquet``.

Their records are in the table of documents. What that cannot say stands in ``metrics.json``.
"""

import csv
import re
import zipfile
from collections.abc import Iterator, Sequence
from itertools import islice, takewhile
from pathlib import Path
from typing import Any

from topicgraph.fitting.carried import Carried, named_columns
from topicgraph.io.columns.names import fold
from topicgraph.io.formats.delimited import MAX_CELL_CHARACTERS
from topicgraph.io.own_results import unrecorded_files
from topicgraph.io.records import ROLES, Records
from topicgraph.report.csv_safe import looks_guarded
from topicgraph.store.run_files import run_file
from topicgraph.text.documents import CHUNK_ROWS

_OWN_COLUMNS = 6  # The user's come after these, of which the id and the text are the first.


def older_files(folder: Path) -> dict[str, str | None]:
    """Our files, which need not all still be there, each with its digest if that was noted."""
    table = table_record(folder)
    digests = {table["file"]: table["sha256"]} if table else {}
    return {name: digests.get(name) for name in unrecorded_files(folder)}


def table_record(folder: Path) -> dict[str, Any]:
    """What a run with a workbook noted of its table of documents."""
    record = run_file(folder, "metrics.json", "input")
    return record if {"file", "sha256"} <= record.keys() else {}


def settings(folder: Path) -> dict[str, Any]:
    """What a later run keeps with its rows."""
    metrics = run_file(folder, "metrics.json")
    return {
        "report": run_file(folder, "config.yaml", "report") | metrics.get("report", {}),
        "dataset": run_file(folder, "config.yaml", "dataset"),
        "is_new": metrics.get("new_documents", False),
    }


def carried(folder: Path) -> Carried:
    """What a later model carries itself."""
    found = settings(folder)
    return Carried(
        mask=found["report"].get("mask") is True,
        examples=found["report"].get("examples") is not False,
        date_order=found["report"].get("date_order"),
        period=found["report"].get("period"),
        columns=named_columns(found["dataset"]),
    )


def is_as_written(workbook: Path) -> bool:
    """With no digest to go by: ours was last changed when it was created."""
    try:
        with zipfile.ZipFile(workbook) as book:
            properties = book.read("docProps/core.xml")
    except (zipfile.BadZipFile, KeyError):
        return False
    times = re.findall(rb"<dcterms:(?:created|modified)[^>]*>([^<]*)", properties)
    is_signed = b"<dc:creator></dc:creator><cp:lastModifiedBy></cp:lastModifiedBy>" in properties
    return is_signed and len(times) == 2 and times[0] == times[1]


def table_name(folder: Path) -> str | None:
    """The table of documents, if this is such a run and has one."""
    metrics = run_file(folder, "metrics.json")
    if not metrics or "history" in metrics:
        return None
    tables = unrecorded_files(folder) & {"documents.csv", "documents.parquet"}
    return min(tables, default=None)


def chunks(folder: Path) -> Iterator[Records]:
    """The run's records."""
    about = table_record(folder) or _unrecorded_table(folder)
    path = folder / Path(about["file"]).name
    is_csv = path.suffix == ".csv"
    own_apostrophes = set(map(tuple, about["own_apostrophes"]))
    start = 0
    for cells in _csv_chunks(path) if is_csv else _parquet_chunks(path):
        cells = cells[:2] + cells[_OWN_COLUMNS:][: len(about["columns"])]
        if is_csv:
            cells = [
                [
                    cell[1:]
                    if looks_guarded(cell) and (column, row) not in own_apostrophes
                    else cell
                    for row, cell in enumerate(values, start)
                ]
                for column, values in enumerate(cells)
            ]
        ids, texts, *others = cells
        columns: dict[str, Sequence[str]] = dict(zip(about["columns"], others, strict=True))
        rows = slice(start, start + len(texts))
        start = rows.stop
        yield Records(
            texts=[text.split() for text in texts] if about["tokenized"] else texts,
            ids=ids if about["has_ids"] else None,
            columns=columns,
            **{role: _values(about[role], columns, rows) for role in ROLES},
        )


def _unrecorded_table(folder: Path) -> dict[str, Any]:
    """A run without a workbook noted nothing of its table, but its config names the columns."""
    name = table_name(folder)
    assert name is not None
    if name.endswith(".csv"):
        with (folder / name).open(encoding="utf-8", newline="") as file:
            headings = next(csv.reader(file))
    else:
        from pyarrow.parquet import read_schema

        headings = read_schema(folder / name).names
    columns = list(takewhile(lambda heading: heading != "topic_id", headings[_OWN_COLUMNS:]))
    dataset = run_file(folder, "config.yaml", "dataset")

    def source(role: str) -> dict[str, Any] | None:
        wanted = fold(str(dataset.get(f"{role.removesuffix('s')}_column")))
        found = [column for column in columns if fold(column) in (wanted, f"input_{wanted}")]
        return {"column": found[0], "respelt": {}} if found else None

    return {
        "file": name,
        "columns": columns,
        "has_ids": dataset.get("id_column") is not None,
        "tokenized": False,
        "own_apostrophes": [],
        **{role: source(role) for role in ROLES},
    }


def _values(source: Any, columns: dict[str, Sequence[str]], rows: slice) -> Any:
    """A role's cells were noted one by one, or as a column and how it was respelt."""
    if source is None or "values" in source:
        return source and source["values"][rows]
    return [source["respelt"].get(cell, cell) for cell in columns[source["column"]]]


def _csv_chunks(path: Path) -> Iterator[list[Sequence[str]]]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_CELL_CHARACTERS + 1))
    with path.open(encoding="utf-8", newline="") as file:
        rows = islice(csv.reader(file), 1, None)
        while chunk := list(islice(rows, CHUNK_ROWS)):
            yield list(zip(*chunk, strict=True))


def _parquet_chunks(path: Path) -> Iterator[list[Sequence[str]]]:
    from pyarrow.parquet import ParquetFile

    with ParquetFile(path) as file:
        for batch in file.iter_batches(CHUNK_ROWS):
            yield [column.to_pylist() for column in batch.columns]
