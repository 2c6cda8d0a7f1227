"""A file as lines of text, with a note wherever its letters could be wrong."""

import codecs
import io
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import TextIO

from topicgraph.errors import TopicGraphError
from topicgraph.io.streams import BLOCK_BYTES, check_gzip_size, open_bytes
from topicgraph.text.decoding import CERTAIN_ENCODINGS, BrokenUtf8Error, find_encoding
from topicgraph.text.strings import counted
from topicgraph.wording import Message, Setting, hint

_MOST_BROKEN = 0.1  # Of the characters beyond ASCII.
# Unlike U+FFFD, which a file may hold, a lone surrogate never comes from valid bytes.
_MARK, _MARK_BROKEN = "\udfff", "topicgraph.mark"
codecs.register_error(_MARK_BROKEN, lambda error: (_MARK, error.end))


@dataclass(frozen=True)
class TextFile:
    """A file whose encoding is settled. It can be read any number of times.

    Attributes:
        only: The numbers of the lines to read. Those above are blank, so that numbers hold.
    """

    path: Path
    encoding: str
    errors: str = "strict"
    notes: tuple[str, ...] = ()
    only: range | None = None

    @contextmanager
    def open(self, newline: str | None = None) -> Iterator[TextIO]:
        try:
            with (
                open_bytes(self.path) as stream,
                io.TextIOWrapper(stream, self.encoding, self.errors, newline) as text,
            ):
                yield text
        except UnicodeError as error:
            raise TopicGraphError(
                f"{self.path} is not valid {self.encoding} ({getattr(error, 'reason', error)}). ",
                hint("Set {dataset.encoding} to its encoding, or save it as UTF-8."),
            ) from error

    def read(self, size: int = -1) -> str:
        if self.only is not None:
            whole = "\n".join(islice(self.lines(any_end=True), None if size < 0 else size))
            return whole if size < 0 else whole[:size]
        with self.open() as text:
            return text.read(size).lstrip("\ufeff")

    def lines(self, any_end: bool = False) -> Iterator[str]:
        """The lines, without their ends. U+2028, a form feed and the like end no line.

        A lone carriage return ends one if that is the file's habit, or with ``any_end``.
        """
        if self.only is None:
            return self._all_lines(any_end)
        inside = islice(self._all_lines(True), self.only.start - 1, self.only.stop - 1)
        return chain([""] * (self.only.start - 1), inside)

    def cell_lines(self) -> Iterator[str]:
        """:meth:`lines` with any end, for a table. Where rows end in LF, a CRLF keeps its CR."""
        if self.only is None and self.ends_in_lf():
            return self._all_lines(any_end=True, keeps_cr=True)
        return self.lines(any_end=True)

    def ends_in_lf(self) -> bool:
        """Whether the first line does."""
        first, end, _ = self._start().partition("\n")
        return bool(end) and "\r" not in first

    def has_doubled_ends(self) -> bool:
        """A program that writes CRLF to a Windows text stream ends its lines with CR CR LF."""
        start = self._start()
        return start.count("\r\r\n") == start.count("\n") > 0

    def _start(self) -> str:
        with self.open(newline="") as text:
            return text.read(2**16)

    def _all_lines(self, any_end: bool, keeps_cr: bool = False) -> Iterator[str]:
        start = self._start()
        is_doubled = self.has_doubled_ends()
        is_mac = start.count("\r") - start.count("\r\n") > start.count("\n")
        with self.open("" if (any_end or is_mac) and not is_doubled else "\n") as text:
            for line in text:
                # Files that were joined end to end have byte-order marks in the middle.
                bare = line.rstrip("\r\n").lstrip("\ufeff")
                if is_doubled and any_end:
                    yield from bare.split("\r")
                elif line != "\ufeff" and line != "\x1a":  # DOS ends a file with Ctrl-Z.
                    yield bare + "\r" if keeps_cr and line.endswith("\r\n") else bare


def text_file(path: Path, encoding: str | None = None) -> TextFile:
    """Settle a file's encoding, unless it is given, and check that the file keeps to it."""
    check_gzip_size(path)
    notes: list[str] = []
    if encoding is None:
        encoding = _found_encoding(path)
        if encoding not in CERTAIN_ENCODINGS:
            name = f"{encoding} (Windows-{encoding[2:]})" if encoding[:4] == "cp12" else encoding
            notes.append(
                Message(
                    f"{path.name} does not state its encoding, and was read as {name}. ",
                    hint("If its letters look wrong, set {dataset.encoding}."),
                )
            )
    notes += _damage(path, _known(encoding))
    return TextFile(path, encoding, "replace", tuple(notes))


def read_lines(path: Path) -> list[str]:
    return list(text_file(path).lines())


def _found_encoding(path: Path) -> str:
    lines = 0
    with open_bytes(path) as stream:
        # A file is not held whole, and the plain ASCII at its start says nothing.
        while (block := stream.read(2**10)) and block.isascii() and b"\0" not in block:
            lines += block.count(b"\n")
        content = block + stream.read(2**18)
    try:
        return find_encoding(content)
    except BrokenUtf8Error as error:
        raise TopicGraphError(
            f"In {path}, {BrokenUtf8Error(lines + error.line)}.\n",
            hint("Mend that line, or set {dataset.encoding=utf-8} to read such a character as �."),
        ) from None


def _known(encoding: str) -> str:
    try:
        "".encode(encoding)
    except (LookupError, ValueError):
        raise TopicGraphError(
            Setting("dataset.encoding", encoding),
            " is not an encoding. Try utf-8, utf-16 or cp1252.",
        ) from None
    return encoding


def _damage(path: Path, encoding: str) -> list[str]:
    """A note on the few characters that are broken. Many mean another encoding, and are refused."""
    with suppress(UnicodeError), open_bytes(path) as stream:
        deque(codecs.iterdecode(iter(partial(stream.read, BLOCK_BYTES), b""), encoding), maxlen=0)
        return []
    broken = beyond_ascii = 0
    line = 1
    with TextFile(path, encoding, _MARK_BROKEN).open() as text:
        while block := text.read(BLOCK_BYTES):
            if not broken:
                line += block.partition(_MARK)[0].count("\n")
            broken += block.count(_MARK)
            beyond_ascii += len(block) - len(block.encode("ascii", "ignore"))
    if broken > _MOST_BROKEN * beyond_ascii:
        raise TopicGraphError(
            f"{path} is not valid {encoding}, first on line {line:,}. ",
            hint(
                "Mend that line, or set {dataset.encoding} to the file's encoding, such as cp1252."
            ),
        )
    return [
        f"Read {counted(broken, 'broken character')} of {path.name} as \ufffd, "
        f"first on line {line:,}."
    ]
