"""A file's bytes and lines: gzip, the limit on size, and plain errors."""

import gzip
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

from topicgraph.errors import TopicGraphError


@contextmanager
def open_bytes(path: Path) -> Iterator[BinaryIO]:
    """Open a file, through gzip if its content is gzip, whatever its name."""
    try:
        with path.open("rb") as stream:
            is_gzip = stream.read(2) == b"\x1f\x8b"
        opener: Any = gzip.open if is_gzip else open
        with opener(path, "rb") as stream:
            yield stream
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise TopicGraphError(
            f"{path} is cut short or damaged ({error}). Copy it again."
        ) from error
    except OSError as error:
        raise TopicGraphError(f"Cannot read {path}: {error.strerror or error}.") from error


def read_lines(path: Path) -> list[str]:
    with open_bytes(path) as stream:
        data = stream.read()
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError:
        text = data.decode("latin-1")
    return text.removesuffix("\n").split("\n")
