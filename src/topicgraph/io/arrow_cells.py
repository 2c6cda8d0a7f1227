"""A column's cells, which may stay in Arrow: most of a large file is only counted and stored."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

if TYPE_CHECKING:
    import pyarrow as pa


class ArrowCells(Sequence[str]):
    """Strings that become Python's own only if they are read."""

    def __init__(self, array: "pa.Array") -> None:
        self.array = array

    def __len__(self) -> int:
        return len(self.array)

    def __getitem__(self, rows: Any) -> Any:
        return self._strings[rows]

    def __iter__(self) -> Iterator[str]:
        return iter(self._strings)

    @cached_property
    def _strings(self) -> list[str]:
        return self.array.to_pylist()


def picked(cells: Sequence[Any], rows: Sequence[int] | np.ndarray) -> list[Any]:
    if isinstance(cells, ArrowCells):
        return cells.array.take(np.asarray(rows, np.int64)).to_pylist()
    return [cells[row] for row in rows]


def cell_counts(cells: Sequence[str]) -> Counter[str]:
    if not isinstance(cells, ArrowCells):
        return Counter(cells)
    values, counts = cells.array.value_counts().flatten()
    return Counter(dict(zip(values.to_pylist(), counts.to_pylist(), strict=True)))


def cell_lengths(cells: Sequence[Any]) -> np.ndarray:
    if not isinstance(cells, ArrowCells):
        return np.fromiter(map(len, cells), np.int64, len(cells))
    import pyarrow.compute as pc

    return np.from_dlpack(pc.utf8_length(cells.array))


def any_starts_with(cells: Sequence[str], start: str) -> bool:
    if not isinstance(cells, ArrowCells):
        return any(cell.startswith(start) for cell in cells)
    import pyarrow.compute as pc

    return pc.starts_with(cells.array, start).true_count > 0
