"""The cache folder, small files of settings, and writes that a reader never sees half done."""

import errno
import json
import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import yaml

FilePath = str | os.PathLike[str]

_REMEDIES = {
    errno.ENOSPC: "free some space",
    errno.EDQUOT: "free some space",
    errno.EFBIG: "raise the limit on a file's size",
    errno.EACCES: "close the file if it is open, as in Excel",
}


def remedy(error: OSError) -> str:
    """What to do about a failed write."""
    return _REMEDIES.get(error.errno or 0, "check this one")


def cache_dir() -> Path:
    """``$TOPICGRAPH_CACHE``, or ``topicgraph`` in the user's cache folder."""
    if chosen := os.environ.get("TOPICGRAPH_CACHE"):
        return Path(chosen).expanduser()
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "topicgraph"


def is_offline() -> bool:
    """Whether ``$TOPICGRAPH_OFFLINE`` forbids downloading corpora and word-vector files."""
    return os.environ.get("TOPICGRAPH_OFFLINE", "").lower() not in ("", "0", "false", "no")


def read_mapping(path: Path) -> dict[str, Any]:
    """What a JSON or YAML file holds; empty if it is missing, damaged or no mapping."""
    parse: Any = json.loads if path.suffix == ".json" else yaml.safe_load
    try:
        content = parse(path.read_bytes()) if path.is_file() else None
    except (OSError, ValueError, RecursionError, yaml.YAMLError):
        return {}
    return content if isinstance(content, dict) else {}


@contextmanager
def atomic_path(path: Path, make_folder: bool = True) -> Iterator[Path]:
    """Yield a scratch path that replaces ``path`` once the block has ended without an error."""
    if make_folder:
        path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".{uuid.uuid4().hex[:12]}.partial{path.suffix}")
    try:
        with writing(path, scratch):
            yield scratch
            with scratch.open("rb+") as written:
                os.fsync(written.fileno())
            scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


@contextmanager
def writing(path: Path, scratch: Path | None = None) -> Iterator[None]:
    """An ``OSError`` that names no file, or only ``scratch``, will name ``path``."""
    try:
        yield
    except OSError as error:
        is_of_file = error.errno and not isinstance(error, ConnectionError | TimeoutError)
        if is_of_file and error.filename in (None, str(scratch)):
            error.filename, error.filename2 = str(path), None
        raise
