"""Parquet files, through pyarrow, a batch at a time."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from topicgraph.errors import TopicGraphError
from topicgraph.io.columns.names import unique_names
from topicgraph.io.streams import check_unpacked_size, open_seekable
from topicgraph.io.table import Source, Table, as_cell


def parquet_table(source: Source) -> Table:
    notes: list[str] = []
    with _open(source.path) as file:
        groups = map(file.metadata.row_group, range(file.num_row_groups))
        check_unpacked_size(source.path, sum(group.total_byte_size for group in groups))
        names = unique_names(_flatten(file.schema_arrow.empty_table()).column_names, notes)
    return Table(names, _rows(source.path), notes)


@contextmanager
def _open(path: Path) -> Iterator[Any]:
    import pyarrow as pa
    from pyarrow import parquet

    with open_seekable(path) as stream:
        try:
            yield parquet.ParquetFile(stream, pre_buffer=False, buffer_size=2**20)
        except (pa.ArrowException, OSError, UnicodeError, OverflowError) as error:
            cause = str(error).partition("\n")[0].rstrip(".")
            message = f"Cannot read {path} as Parquet: {cause}.\nExport it again."
            raise TopicGraphError(message) from error


def _rows(path: Path) -> Iterator[tuple[str, ...]]:
    import pyarrow as pa

    with _open(path) as file:
        size = 0
        for batch in file.iter_batches(batch_size=1024):
            # Values that repeat are stored once, so the stated size can be far too low.
            size += batch.nbytes
            check_unpacked_size(path, size)
            columns = _flatten(pa.Table.from_batches([batch])).columns
            yield from zip(*map(_cells, columns), strict=True)


def _flatten(table: Any) -> Any:
    """Give each field of a struct its own column, such as ``user.name``."""
    import pyarrow as pa

    while any(pa.types.is_struct(kind) for kind in table.schema.types):
        table = table.flatten()
    return table


def _cells(column: Any) -> list[str]:
    import pyarrow as pa

    if pa.types.is_float32(column.type):  # Widened directly, 0.1 becomes 0.10000000149.
        column = column.cast(pa.string()).cast(pa.float64())
    return [as_cell(value) for value in column.to_pylist()]
