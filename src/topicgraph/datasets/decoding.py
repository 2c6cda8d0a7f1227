"""Bytes to text: which encoding a file has, and where its lines end."""

import codecs
import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TextIO

from topicgraph.datasets.code_pages import guess_code_page
from topicgraph.datasets.streams import BLOCK_BYTES, check_gzip_size, first_bytes, open_bytes
from topicgraph.errors import TopicGraphError

# UTF-32's little-endian mark starts with UTF-16's, so it comes first.
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_SIGNATURES = re.compile(
    rb"%PDF-|PK\x03\x04|PAR1\x15|\xd0\xcf\x11\xe0|\x89PNG|\xff\xd8\xff|GIF8[79]a|\{\\rtf"
    rb"|BZh\d1AY&SY|\xfd7zXZ|\x28\xb5\x2f\xfd|7z\xbc\xaf|\x80[\x02-\x05]|SQLite format 3\x00"
)
_CONTROL = re.compile(rb"[\x00-\x08\x0e-\x19]")
_STRAY_BYTES = "topicgraph.windows-1252"


def _as_windows_1252(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    byte = error.object[error.start : error.start + 1]
    # Five bytes have no meaning in Windows-1252; Windows itself reads them as Latin-1.
    return byte.decode("cp1252", "ignore") or byte.decode("latin-1"), error.start + 1


codecs.register_error(_STRAY_BYTES, _as_windows_1252)


@dataclass(frozen=True)
class TextFile:
    """A file whose encoding is settled. It can be read any number of times."""

    path: Path
    encoding: str
    errors: str = "strict"
    notes: tuple[str, ...] = ()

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
                f"{self.path} is not valid {self.encoding} ({getattr(error, 'reason', error)}). "
                "Set dataset.encoding to its encoding, or save it as UTF-8."
            ) from error

    def read(self, size: int = -1, newline: str | None = None) -> str:
        with self.open(newline) as text:
            return text.read(size).lstrip("\ufeff")

    def lines(self, any_end: bool = False) -> Iterator[str]:
        """The lines, without their ends. U+2028, a form feed and the like end no line.

        A lone carriage return ends one if that is the file's habit, or with ``any_end``.
        """
        start = self.read(2**16, newline="")
        # A program that writes CRLF to a Windows text stream ends its lines with CR CR LF.
        is_doubled = start.count("\r\r\n") == start.count("\n") > 0
        is_mac = start.count("\r") - start.count("\r\n") > start.count("\n")
        with self.open(None if (any_end or is_mac) and not is_doubled else "\n") as text:
            for line in text:
                # Files that were joined end to end have byte-order marks in the middle.
                bare = line.rstrip("\r\n").lstrip("\ufeff")
                if is_doubled and any_end:
                    yield from bare.split("\r")
                elif line != "\ufeff" and line != "\x1a":  # DOS ends a file with Ctrl-Z.
                    yield bare


def is_binary(start: bytes) -> bool:
    """Whether these first bytes are of something other than text."""
    if _SIGNATURES.match(start):
        return True
    if _wide_encoding(start):
        return False
    # Valid UTF-8 is good evidence of text, even where an export has padded it with NULs.
    share = 0.5 if _decode_start(start, "utf-8") else 0.05
    return len(_CONTROL.findall(start)) > max(share * len(start), 8)


def text_file(path: Path, encoding: str | None = None) -> TextFile:
    """Settle a file's encoding from all of its bytes, unless ``encoding`` is given."""
    check_gzip_size(path)
    start = first_bytes(path)
    if encoding is not None:
        is_marked = start.startswith(codecs.BOM_UTF8)  # The mark outranks the setting.
        return TextFile(path, "utf-8" if _known(encoding) and is_marked else encoding)
    if wide := _wide_encoding(start):
        return TextFile(path, wide)
    if _is_utf8(path):
        return TextFile(path, "utf-8")
    first_bad_line, sample, is_mostly_utf8 = _survey(path)
    fix = "If its letters look wrong, set dataset.encoding."
    if is_mostly_utf8 or start.startswith(codecs.BOM_UTF8):
        note = (
            f"{path.name} is UTF-8 but for some bytes, first on line {first_bad_line:,}, "
            "which were read as Windows-1252."
        )
        return TextFile(path, "utf-8", _STRAY_BYTES, (note,))
    if page := guess_code_page(sample):
        note = f"{path.name} is not Unicode, and was read as {page}, which fits its text. {fix}"
        return TextFile(path, page, _STRAY_BYTES, (note,))
    note = f"{path.name} is not Unicode, and was read as Windows-1252. {fix}"
    return TextFile(path, "cp1252", _STRAY_BYTES, (note,))


def read_lines(path: Path) -> list[str]:
    return list(text_file(path).lines())


def _known(encoding: str) -> str:
    try:
        "".encode(encoding)
    except (LookupError, ValueError):
        raise TopicGraphError(
            f"dataset.encoding={encoding} is not an encoding. Try utf-8, utf-16 or cp1252."
        ) from None
    return encoding


def _wide_encoding(start: bytes) -> str | None:
    """UTF-16 or UTF-32, by the byte-order mark or by the zero bytes beside ASCII characters."""
    for mark, encoding in _MARKS.items():
        if start.startswith(mark):
            return encoding
    if b"\0" not in start:
        return None
    spaces = {}
    for encoding in ("utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be"):
        text = _decode_start(start, encoding)
        if text and text.count("\0") * 10 < len(text):
            spaces[encoding] = len(re.findall("[ \t\r\n]", text)) or int(text.isascii())
    best = max(spaces, key=lambda encoding: spaces[encoding], default=None)
    # In UTF-8 with a stray NUL, nearly every space lacks a zero beside it.
    narrow_spaces = len(re.findall(rb"[ \t\r\n]", start)) if _decode_start(start, "utf-8") else 0
    is_wide = best and spaces[best] * 2 > narrow_spaces and spaces[best] * 2000 > len(start)
    return best if is_wide else None


def _decode_start(start: bytes, encoding: str) -> str:
    try:
        return codecs.getincrementaldecoder(encoding)().decode(start, final=len(start) < 2**16)
    except UnicodeDecodeError:
        return ""


def _is_utf8(path: Path) -> bool:
    decoder = codecs.getincrementaldecoder("utf-8")()
    with open_bytes(path) as stream:
        try:
            while block := stream.read(BLOCK_BYTES):
                decoder.decode(block)
            decoder.decode(b"", final=True)
        except UnicodeDecodeError:
            return False
    return True


def _survey(path: Path) -> tuple[int, bytes, bool]:
    """The first line that is not UTF-8, a sample of such lines, and whether the rest is UTF-8."""
    first_bad_line, sample, good, bad = 0, bytearray(), 0, 0
    with TextFile(path, "utf-8", "surrogateescape").open() as text:
        for number, line in enumerate(text, 1):
            if line.isascii():
                continue
            stray = len(line) - len(line.encode(errors="ignore").decode())
            good += len(line) - len(line.encode("ascii", "ignore")) - stray
            bad += stray
            if stray and len(sample) < 2**16:
                first_bad_line = first_bad_line or number
                sample += line.encode(errors="surrogateescape")
    # Two-byte code pages form valid UTF-8 by chance, but far less often than they fail to.
    return first_bad_line, bytes(sample), good >= bad
