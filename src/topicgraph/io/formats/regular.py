"""Delimited files with nothing to mend, which Arrow checks and reads on all cores.

A file is regular if it keeps to RFC 4180, and every line from its header on belongs to a full row.
The csv module and Arrow agree on such a file. They differ on others, which are left to the former.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Self, TypeVar

from topicgraph.io.text_files import TextFile
from topicgraph.support.arrow import utf8_array
from topicgraph.support.matrices import ahead, thread_count

if TYPE_CHECKING:
    import pyarrow as pa

T = TypeVar("T")

BLOCK_CHARACTERS = 2**19
# More than Python takes for white space, so a cell that is not this is surely filled.
_MAY_BE_BLANK = r"^[\pZ\p{Cc}]*$"


@dataclass(frozen=True)
class _Findings:
    """What a survey would ask of some regular rows.

    Attributes:
        headers: How many of them equal the header.
        spans_lines: Whether a cell has a line break.
    """

    headers: int
    spans_lines: bool
    last: list[str]


@dataclass(frozen=True)
class RegularFile:
    """A file that may be regular, until ``proved`` has shown that it is.

    Attributes:
        header: The cells of its first line.
        spans_lines: Whether a cell has a line break.
        last: The cells of its last row.
    """

    file: TextFile
    separator: str
    header: list[str]
    spans_lines: bool = False
    last: tuple[str, ...] = ()

    @classmethod
    def proved(cls, file: TextFile, separator: str, header: list[str]) -> Self | None:
        """``None`` as soon as a block is not regular, and if the header comes again."""
        if file.only is not None or file.has_doubled_ends():
            return None
        unproved = cls(file, separator, header)
        blocks = []
        for findings in unproved._for_each_block(unproved._check):
            if findings is None:
                return None
            blocks.append(findings)
        if sum(block.headers for block in blocks) != 1:
            return None
        spans_lines = any(block.spans_lines for block in blocks)
        return cls(file, separator, header, spans_lines, tuple(blocks[-1].last))

    def blocks(self) -> Iterator["pa.Table"]:
        """The rows below the header."""
        first = 1
        for table in self._for_each_block(self._parse):
            yield table.slice(first)
            first = 0

    def rows(self) -> Iterator[tuple[str, ...]]:
        for block in self.blocks():
            yield from zip(*block.to_pydict().values(), strict=True)

    def _for_each_block(self, function: Callable[[str], T]) -> Iterator[T]:
        return ahead(function, _blocks(self.file), thread_count())

    def _check(self, block: str) -> _Findings | None:
        import pyarrow as pa
        import pyarrow.compute as pc

        # At the start of a line a byte-order mark is no part of the text, nor a CR at its end.
        if "\ufeff" in block or "\r" in block:
            return None
        separator = f"\\x{ord(self.separator):02x}"
        is_alone = len(self.header) == 1  # An empty line is then a row, which Arrow would skip.
        unquoted = rf'[^"\n{separator}]' + ("+" if is_alone else "*")
        cell = rf'(?:"(?:[^"]|"")*"|{unquoted})'
        line = rf"{cell}\n" if is_alone else rf"{cell}(?:{separator}{cell})+\n"
        if not pc.match_substring_regex(utf8_array([block]), f"^(?:{line})+$").true_count:
            return None
        try:
            table = self._parse(block)
        except pa.ArrowInvalid:  # A row has too many cells, or too few.
            return None

        def in_every_cell(patterns: list[str]) -> int:
            rows = table
            for column, pattern in enumerate(patterns):  # Mostly none is left after the first.
                rows = rows.filter(pc.match_substring_regex(rows[column], pattern))
            return len(rows)

        columns = table.columns
        if in_every_cell([_MAY_BE_BLANK] * len(columns)):
            return None
        if any(pc.any(pc.starts_with(cells, '="')).as_py() for cells in columns):
            return None  # A formula that stands for its text.
        return _Findings(
            headers=in_every_cell(list(map(_exactly, self.header))),
            spans_lines=block.count("\n") > len(table),
            last=[cells[-1].as_py() for cells in columns],
        )

    def _parse(self, block: str) -> "pa.Table":
        import pyarrow as pa
        from pyarrow import csv

        content = block.encode()
        names = list(map(str, range(len(self.header))))
        return csv.read_csv(
            pa.py_buffer(content),
            csv.ReadOptions(use_threads=False, block_size=len(content) + 1, column_names=names),
            csv.ParseOptions(delimiter=self.separator, newlines_in_values=True),
            csv.ConvertOptions(column_types=dict.fromkeys(names, pa.large_string())),
        )


def _exactly(cell: str) -> str:
    """A pattern for it, since a string to compare with would make Arrow import pandas."""
    return "^" + "".join(f"\\x{{{ord(character):x}}}" for character in cell) + "$"


def _blocks(file: TextFile) -> Iterator[str]:
    """The text, with ``\\n`` for the end of a row, in blocks of whole rows if it is regular."""
    with file.open("" if file.ends_in_lf() else None) as text:
        rest = text.read(1).lstrip("\ufeff")
        while more := text.read(BLOCK_CHARACTERS):
            block = rest + more
            # A block in which no row ends goes as it is, and is found to be irregular.
            end = _end_of_rows(block) or len(block) * (len(more) == BLOCK_CHARACTERS)
            if end:
                yield block[:end]
            rest = block[end:]
    if rest:
        yield rest + "\n"


def _end_of_rows(block: str) -> int:
    """The place after the last line break that no quotes enclose; 0 if there is none."""
    end = block.rfind("\n") + 1
    quotes = block.count('"', 0, end)
    while quotes % 2:
        start = block.rfind("\n", 0, end - 1) + 1
        quotes -= block.count('"', start, end)
        end = start
    return end
