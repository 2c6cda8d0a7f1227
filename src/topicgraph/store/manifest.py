"""``.topicgraph-run.json``: the record of which files in a folder are ours."""

import hashlib
import json
from collections.abc import Iterable
from pathlib import Path

from topicgraph import __version__
from topicgraph.fitting.carried import run_file
from topicgraph.store.older_runs import older_files
from topicgraph.store.run_files import MASKED_INPUT, RAW_FILES, is_among, signed_files
from topicgraph.support.files import atomic_path

MANIFEST = ".topicgraph-run.json"

Files = dict[str, str | None]
"""By its relative POSIX path, each file's SHA-256 when it was written, if that is known."""


def digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def own_files(folder: Path) -> Files:
    """The files in ``folder`` that we wrote."""
    files = run_file(folder, MANIFEST, "files") or dict.fromkeys(older_files(folder))
    table = input_record(folder)
    if files.get(table.get("file", ""), "") is None:
        files[table["file"]] = table.get("sha256")
    for name, is_ours in signed_files(folder).items():
        files.pop(name, None)
        if is_ours:
            files[name] = None
    return {name: files[name] for name in files if _is_inside(name) and (folder / name).is_file()}


def input_record(folder: Path) -> dict:
    """What a run noted of its table of documents. A masked one keeps that with its model."""
    return run_file(folder, "metrics.json", "input") or run_file(folder, MASKED_INPUT)


def describe_files(folder: Path, names: Iterable[str], is_masked: bool = False) -> Files:
    """A masked run gives no digest of a raw file, since guesses could be tried against it."""
    return {
        name: None if is_masked and is_among(name, RAW_FILES) else digest(folder / name)
        for name in names
    }


def write_manifest(folder: Path, files: Files) -> None:
    content = {"written_by": f"topicgraph {__version__}", "files": dict(sorted(files.items()))}
    with atomic_path(folder / MANIFEST) as scratch:
        scratch.write_text(json.dumps(content, indent=2) + "\n", encoding="utf-8")


def _is_inside(name: str) -> bool:
    return not Path(name).anchor and ".." not in Path(name).parts
