"""The files of rows, written a chunk at a time: documents, mentions and ``doc_topics.npy``."""

from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO, Self

import numpy as np

from topicgraph.analysis.result import probabilities
from topicgraph.io.records import Records
from topicgraph.report.chosen import Chosen
from topicgraph.report.csv_safe import csv_lines
from topicgraph.report.mention_table import mention_columns
from topicgraph.support.files import atomic_path, writing
from topicgraph.text.preprocessor import STATUSES
from topicgraph.text.strings import as_text, encodable
from topicgraph.topics.labels import Labels

DOCUMENT_COLUMNS = ("id", "text", "topic", "probability", "status", "topic_name")
LAST_COLUMNS = ("topic_id", "parent", "fits")


@dataclass(frozen=True)
class Rows:
    """A chunk as the files hold it: CSV bytes or an Arrow table, and the proportions."""

    count: int
    table: Any
    theta: np.ndarray | None
    mentions: Any = None


def mentions_name(table: str) -> str:
    """The name of the mentions that go with a table, or a folder, of documents."""
    return table.replace("documents", "mentions", 1)


class _Table:
    """A CSV or Parquet file, in which every chunk has the columns of the first."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self._is_begun = False
        self._parquet: Any = None

    def append(self, chunk: Any) -> None:
        if isinstance(chunk, tuple):
            self._file.writelines(chunk[self._is_begun :])
        else:
            from pyarrow.parquet import ParquetWriter

            self._parquet = self._parquet or ParquetWriter(self._file, chunk.schema)
            self._parquet.write_table(chunk)
        self._is_begun = True

    def close(self) -> None:
        if self._parquet:
            self._parquet.close()


class DocumentWriter:
    """Streams the tables and the matrix, which appear if the block ends well.

    ``folder`` must exist, so that a worker cannot bring back that of a run that has failed.
    """

    def __init__(
        self,
        folder: Path,
        names: Sequence[str],
        topic_ids: Sequence[str],
        parents: Sequence[str],
        table: str = "documents.csv",
        matrix: str | None = "doc_topics.npy",
        mentions: Path | None = None,
    ) -> None:
        self._mentions_path = mentions
        self._table_path = Path(folder) / table
        self._matrix_path = Path(folder) / matrix if matrix else None
        self._is_parquet = table.endswith(".parquet")
        self._num_topics = len(names)
        # The blank at the end is that of topic -1.
        self._names = [*names, ""]
        self._topic_ids = [*topic_ids, ""]
        self._parents = [*parents, ""]
        self._rows = 0

    def __enter__(self) -> Self:
        with ExitStack() as files:
            self._matrix = None
            if self._matrix_path:
                self._matrix = files.enter_context(
                    files.enter_context(atomic_path(self._matrix_path, False)).open("wb")
                )
                self._write_matrix_header()
                files.callback(self._write_matrix_header)
            self._mentions = self._mentions_path and _open_table(files, self._mentions_path)
            self._table = _open_table(files, self._table_path)
            self._files = files.pop_all()
        return self

    def __exit__(self, *error: Any) -> None:
        self._files.__exit__(*error)

    def render(self, start: int, records: Records, labels: Labels) -> Rows:
        """The chunk that begins at row ``start``. This needs no file, so any process can do it."""
        theta = labels.theta
        if theta.shape != (len(records), self._num_topics):
            raise ValueError(f"theta is {theta.shape}, not {(len(records), self._num_topics)}.")
        topics = labels.topics
        ids = range(start, start + len(records)) if records.ids is None else records.ids
        columns: list[Iterable[Any]] = [
            ids,
            list(map(as_text, records.texts)),
            Chosen([*range(self._num_topics), -1], topics),
            probabilities(theta, topics).astype(float).round(6).tolist(),
            Chosen(STATUSES, labels.status),
            Chosen(self._names, topics),
            *records.columns.values(),
            Chosen(self._topic_ids, topics),
            Chosen(self._parents, topics),
            [None] * len(records) if labels.fits is None else Chosen((False, True), labels.fits),
        ]
        header = _header(list(records.columns))
        table = _arrow(header, columns) if self._is_parquet else _csv(header, columns)
        matrix = np.ascontiguousarray(theta, "<f4") if self._matrix_path else None
        mentions = self._mentions_path and self._render_mentions(ids, records, labels)
        return Rows(len(records), table, matrix, mentions)

    def _render_mentions(self, ids: Sequence[Any], records: Records, labels: Labels) -> Any:
        found = mention_columns(labels.mentions, records.texts, self._topic_ids, self._names)
        columns: list[Iterable[Any]] = [Chosen(ids, found.pop("row"))]
        columns += [c if isinstance(c, Chosen) else c.tolist() for c in found.values()]
        header = ["id", *found]
        if not self._is_parquet:
            return _csv(header, columns)
        import pyarrow as pa

        # A chunk without a mention shows no types of its own.
        of_ids = _arrow(["id"], [ids[:1]]).schema.types[0]
        types = [of_ids, *[pa.int64()] * 2, *[pa.string()] * 3, pa.float64()]
        return _arrow(header, columns).cast(pa.schema(zip(header, types, strict=True)))

    def append(self, rows: Rows) -> None:
        """Every chunk has the columns of the first."""
        self._table.append(rows.table)
        if self._mentions and self._mentions_path:
            with writing(self._mentions_path):
                self._mentions.append(rows.mentions)
        if self._matrix and self._matrix_path and rows.theta is not None:
            with writing(self._matrix_path):
                self._matrix.write(rows.theta.data)
        self._rows += rows.count

    def _write_matrix_header(self) -> None:
        # NumPy pads the header so that the row count can grow in place.
        header = {"descr": "<f4", "fortran_order": False, "shape": (self._rows, self._num_topics)}
        if self._matrix and self._matrix_path:
            with writing(self._matrix_path):
                self._matrix.seek(0)
                np.lib.format.write_array_header_1_0(self._matrix, header)


def _open_table(files: ExitStack, path: Path) -> _Table:
    scratch = files.enter_context(atomic_path(path, False))
    table = _Table(files.enter_context(scratch.open("wb")))
    files.callback(table.close)
    return table


def _csv(header: list[str], columns: Sequence[Iterable[Any]]) -> tuple[bytes, bytes]:
    return csv_lines([[name] for name in header]).encode(), csv_lines(columns).encode()


def _arrow(header: list[str], columns: Sequence[Iterable[Any]]) -> Any:
    """No spreadsheet opens Parquet, so its cells need no guard."""
    import pyarrow as pa

    arrays = [[encodable(c) if isinstance(c, str) else c for c in cells] for cells in columns]
    return pa.table(arrays, list(map(encodable, header)))


def _header(user_columns: Sequence[str]) -> list[str]:
    """Our columns, the user's, and our last ones. Of two with one name, the later gives way."""
    header: list[str] = list(DOCUMENT_COLUMNS)
    for name in user_columns:
        if name in DOCUMENT_COLUMNS:
            while name in header or name in user_columns:
                name = f"input_{name}"
        header.append(name)
    for name in LAST_COLUMNS:
        while name in header:
            name = f"topicgraph_{name}"
        header.append(name)
    return header
