"""``.topicgraph-run.json``: the record of which files in a folder are ours."""

import hashlib
import json
import secrets
from collections.abc import Collection
from pathlib import Path

from topicgraph import __version__
from topicgraph.io.own_results import MANIFEST
from topicgraph.store.older_runs import older_files
from topicgraph.store.run_files import RAW_FILES, SECRET, is_among, run_file, signed_files
from topicgraph.support.files import atomic_path
from topicgraph.support.matrices import in_threads

Files = dict[str, str | None]
"""By its relative POSIX path, each file's SHA-256 when it was written, if that is known."""


def own_files(folder: Path) -> Files:
    """The files in ``folder`` that we wrote."""
    files = run_file(folder, MANIFEST, "files") or older_files(folder)
    for name, is_ours in signed_files(folder).items():
        files.pop(name, None)
        if is_ours:
            files[name] = None
    return {name: files[name] for name in files if _is_inside(name) and (folder / name).is_file()}


def is_unchanged(folder: Path, name: str, files: Files) -> bool:
    """As far as its digest is known."""
    return not files[name] or _digest(folder, name) == files[name]


def describe_files(folder: Path, names: Collection[str], is_masked: bool = False) -> Files:
    """A masked run gives no plain digest of a raw file, since guesses could be tried against it."""
    is_guessable = is_masked and secret_of(folder) is None

    def describe(name: str) -> str | None:
        return None if is_guessable and is_among(name, RAW_FILES) else _digest(folder, name)

    return dict(zip(names, in_threads(describe, names), strict=True))


def new_secret(folder: Path) -> bytes:
    """A masked run's key to its rows. It lies with the model, which is not handed over."""
    secret = secrets.token_bytes(32)
    with atomic_path(folder / SECRET) as scratch:
        scratch.write_text(secret.hex(), encoding="ascii")
    return secret


def secret_of(folder: Path) -> bytes | None:
    try:
        return bytes.fromhex((folder / SECRET).read_text(encoding="ascii"))
    except (FileNotFoundError, NotADirectoryError, ValueError):
        return None


def write_manifest(folder: Path, files: Files) -> None:
    content = {"written_by": f"topicgraph {__version__}", "files": dict(sorted(files.items()))}
    with atomic_path(folder / MANIFEST) as scratch:
        scratch.write_text(json.dumps(content, indent=2) + "\n", encoding="utf-8")


def _digest(folder: Path, name: str) -> str:
    """That of a raw file is keyed, if the run has a secret."""
    salt = secret_of(folder) if is_among(name, RAW_FILES) else None
    with (folder / name).open("rb") as file:
        return hashlib.file_digest(file, lambda: hashlib.sha256(salt or b"")).hexdigest()


def _is_inside(name: str) -> bool:
    return not Path(name).anchor and ".." not in Path(name).parts
