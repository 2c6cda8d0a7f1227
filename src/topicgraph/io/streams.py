"""A file's bytes: gzip, the limit on unpacked size, and plain errors."""

import gzip
import io
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

from topicgraph.errors import TopicGraphError
from topicgraph.text.decoding import BrokenUtf8Error, find_encoding

MAX_UNPACKED_BYTES = 2**31
BLOCK_BYTES = 2**20
# Deflate cannot pack more tightly than this.
_BEST_RATIO = 1032
_SIGNATURES = re.compile(
    rb"%PDF-|PK\x03\x04|PAR1\x15|\xd0\xcf\x11\xe0|\x89PNG|\xff\xd8\xff|GIF8[79]a"
    rb"|BZh\d1AY&SY|\xfd7zXZ|\x28\xb5\x2f\xfd|7z\xbc\xaf|\x80[\x02-\x05]|SQLite format 3\x00"
)
_CONTROL = re.compile("[\x00-\x08\x0e-\x19\ufffd]")


def is_gzip(path: Path) -> bool:
    with path.open("rb") as stream:
        return stream.read(2) == b"\x1f\x8b"


@contextmanager
def open_bytes(path: Path) -> Iterator[BinaryIO]:
    """Open a file, through gzip if its content is gzip, whatever its name."""
    try:
        opener: Any = gzip.open if is_gzip(path) else open
        with opener(path, "rb") as stream:
            yield stream
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        message = f"{path} is cut short or damaged ({error}). Copy it again."
        raise TopicGraphError(message) from error
    except OSError as error:
        raise TopicGraphError(f"Cannot read {path}: {error.strerror or error}.") from error


@contextmanager
def open_seekable(path: Path) -> Iterator[BinaryIO]:
    """For formats that are read from the end: gzip can only seek by starting again."""
    check_gzip_size(path)
    with open_bytes(path) as stream:
        yield io.BytesIO(stream.read()) if is_gzip(path) else stream


def stamp(path: Path) -> tuple[int, ...]:
    """What changes when a file is written to, replaced or removed."""
    try:
        return (status := path.stat()).st_size, status.st_mtime_ns, status.st_ino
    except OSError:
        return ()


@contextmanager
def unchanged(path: Path, before: tuple[int, ...]) -> Iterator[None]:
    """Raise if the file has changed by the block's end. That also explains any other error."""
    try:
        yield
    except Exception:
        if stamp(path) == before:
            raise
    if stamp(path) != before:
        raise TopicGraphError(
            f"{path} changed while it was being read. Run again once it is complete."
        )


def first_bytes(path: Path) -> bytes:
    """Enough of a file to tell its format."""
    with open_bytes(path) as stream:
        return stream.read(2**16)


def is_binary(start: bytes) -> bool:
    """Whether these first bytes are of something other than text."""
    if _SIGNATURES.match(start):
        return True
    if not re.search(rb"[\x00-\x08]", start):
        return False
    try:
        text = start.decode(find_encoding(start), "replace")
    except BrokenUtf8Error:
        return False
    # An export may pad its text with NULs.
    odd = len(_CONTROL.findall(text)) - 0.9 * text.count("\0")
    return odd > max(0.05 * len(text), 8)


def check_unpacked_size(path: Path, size: int) -> None:
    if size > MAX_UNPACKED_BYTES:
        raise TopicGraphError(
            f"{path} unpacks to more than the limit of {MAX_UNPACKED_BYTES / 2**30:g} GiB.\n"
            "Split it, or save it as an uncompressed CSV or text file, which has no limit."
        )


def check_gzip_size(path: Path) -> None:
    """Refuse a gzip file past the limit, holding one block at a time."""
    with open_bytes(path) as stream:
        if not is_gzip(path) or path.stat().st_size * _BEST_RATIO <= MAX_UNPACKED_BYTES:
            return
        # The size that gzip records is modulo 4 GiB and of the last member only, so count.
        while stream.read(BLOCK_BYTES):
            check_unpacked_size(path, stream.tell())
