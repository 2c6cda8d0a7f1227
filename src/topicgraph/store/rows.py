"""``rows.parquet``: a run's input as typed rows, with a row group for each chunk.

Workers label from it, and ``edit`` reads it back, so neither meets another input than the run did.
A masked run's is encrypted, with a key in the folder of its model.
"""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from topicgraph.io.arrow_cells import ArrowCells
from topicgraph.io.records import OPTIONAL, Records
from topicgraph.support.arrow import utf8_array
from topicgraph.support.files import writing
from topicgraph.text.strings import encodable

if TYPE_CHECKING:
    import pyarrow as pa
    from pyarrow.parquet import ParquetFile

_COLUMN = "column:"  # before the name of each of the user's own columns
_ABOUT = b"topicgraph"


@dataclass(frozen=True)
class RowFile:
    path: Path
    key: bytes | None = None

    @contextmanager
    def appending(self, about: Mapping[str, Any]) -> Iterator[Callable[[Records], Records]]:
        """Yield a function that appends a chunk, and returns it as it will be read back.

        ``about`` is plain JSON that is kept with the rows.
        """
        from pyarrow.parquet import ParquetWriter

        writers: list[ParquetWriter] = []
        written: list[Future[None]] = []

        def append(records: Records) -> Records:
            try:
                table = _table(records)
            except (UnicodeEncodeError, TypeError):
                records = _as_unicode(records)
                table = _table(records)
            if not writers:
                schema = table.schema.with_metadata({_ABOUT: json.dumps(about, default=str)})
                options = {"compression": "zstd", "write_statistics": False, **self._encryption()}
                writers.append(ParquetWriter(file, schema, **options))
            finish()
            written.append(pool.submit(writers[0].write_table, table, len(records)))
            return records

        def finish() -> None:
            while written:
                written.pop().result()

        with writing(self.path), self.path.open("wb") as file:
            try:
                with ThreadPoolExecutor(1) as pool:  # It packs a chunk while the next is read.
                    yield append
                    finish()
            finally:
                for writer in writers:
                    writer.close()

    def about(self) -> dict[str, Any]:
        with self._open() as file:
            return json.loads(file.schema_arrow.metadata[_ABOUT])

    def chunk(self, number: int) -> Records:
        with self._open() as file:
            return _records(file.read_row_group(number, use_threads=False))

    def __iter__(self) -> Iterator[Records]:
        with self._open() as file:
            for number in range(file.num_row_groups):
                yield _records(file.read_row_group(number))

    def _encryption(self) -> dict[str, Any]:
        if self.key is None:
            return {}
        from pyarrow.parquet.encryption import create_encryption_properties

        return {"encryption_properties": create_encryption_properties(self.key)}

    def _open(self) -> "ParquetFile":
        from pyarrow.parquet import ParquetFile

        if self.key is None:
            return ParquetFile(self.path)
        from pyarrow.parquet.encryption import create_decryption_properties

        return ParquetFile(self.path, decryption_properties=create_decryption_properties(self.key))


def _table(records: Records) -> "pa.Table":
    """A document is under ``text`` or, if it is a token list, under ``tokens``."""
    import pyarrow as pa

    documents: Sequence[Any] = records.texts
    tokens = pa.nulls(len(documents), pa.list_(pa.string()))
    if isinstance(documents, ArrowCells) or set(map(type, documents)) == {str}:
        texts = _strings(documents)
    else:
        whole = [document if isinstance(document, str) else None for document in documents]
        lists = [None if isinstance(document, str) else document for document in documents]
        texts, tokens = pa.array(whole, pa.large_string()), pa.array(lists, tokens.type)
    strings = {name: cells for name in OPTIONAL if (cells := getattr(records, name)) is not None}
    strings |= {_COLUMN + name: cells for name, cells in records.columns.items()}
    return pa.table(
        {
            "text": texts,
            "tokens": tokens,
            **{name: _strings(cells) for name, cells in strings.items()},
        }
    )


def _strings(cells: Sequence[str]) -> "pa.Array":
    return cells.array if isinstance(cells, ArrowCells) else utf8_array(cells).view("large_string")


def _records(table: "pa.Table") -> Records:
    texts = table["text"].to_pylist()
    if table["text"].null_count:
        pairs = zip(texts, table["tokens"].to_pylist(), strict=True)
        texts = [tokens if text is None else text for text, tokens in pairs]
    cells = table.drop_columns(["text", "tokens"]).to_pydict()
    columns = {name.removeprefix(_COLUMN): cells[name] for name in cells if name not in OPTIONAL}
    return Records(texts, **{name: cells.get(name) for name in OPTIONAL}, columns=columns)


def _as_unicode(records: Records) -> Records:
    """Python's callers may give numbers, and JSON may hold half of a surrogate pair."""

    def strings(cells: Sequence[Any]) -> list[str]:
        return ["" if cell is None else encodable(str(cell)) for cell in cells]

    texts: Any = [encodable(doc) if isinstance(doc, str) else strings(doc) for doc in records.texts]
    given: dict[str, Any] = {name: getattr(records, name) for name in OPTIONAL}
    given = {name: cells and strings(cells) for name, cells in given.items()}
    columns: Any = {encodable(name): strings(cells) for name, cells in records.columns.items()}
    return replace(records, texts=texts, columns=columns, **given)
