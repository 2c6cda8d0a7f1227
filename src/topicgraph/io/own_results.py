"""Which files topicgraph wrote itself, so that a folder's reading leaves them out."""

import json
import re
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any

from topicgraph.io.columns.names import listing
from topicgraph.text.strings import counted

SWEEP_RECORD = "sweep_job.json"
_MANIFEST = ".topicgraph-run.json"
# What a run wrote before metrics.json listed its files.
_FIRST_RELEASE = (
    *("config.yaml", "documents.csv", "doc_topics.npy", "report.html", "topics.csv"),
    *("topics_by_group.csv", "topics_by_period.csv"),
)
_SWEEP = (
    *("sweep.csv", "sweep_topics.csv", "sweep.json", "sweep.html", "sweep.md", "sweep.tex"),
    *("multirun.yaml", "optimization_results.yaml"),
)
# These are written beside a run's files, by training and by Hydra, and are in no list.
_UNLISTED = ("checkpoint.safetensors", "tensorboard/events.out.*", "run.log", "predict.log")
# Labels, a page and a model can each be written alone, and then only their first bytes tell.
_LABELS = rb"\W*id\W+text\W+topic\W+probability\W+status\W"
_PAGE = rb"(?s)<!doctype html>.*default-src 'none'; script-src 'unsafe-inline'; style-src"
_MODEL = rb'(?s)\{.*"written_by": ?"topicgraph '
_SWEEP_CONFIG = rb"(?s)hydra:.*topicgraph\."


def own_results(paths: Collection[Path], top: Path) -> set[Path]:
    """Those of ``paths``, all below ``top``, that a run, a sweep or a saved model consists of."""
    folders = {folder for path in paths for folder in path.parents if folder.is_relative_to(top)}
    written = {path for folder in folders for path in _written_in(folder)}
    return {
        path
        for path in paths
        if path in written or (path.suffix == ".html" and _starts_with(path, _PAGE))
    }


def is_sweep_job(folder: Path) -> bool:
    return (folder / SWEEP_RECORD).is_file()


def skipped_note(names: Collection[str]) -> str:
    count = counted(len(names), "file")
    return f"Skipped {count} of topicgraph's own results: {listing(sorted(names), 3)}."


def _written_in(folder: Path) -> Iterator[Path]:
    names = _run_files(folder)
    if _starts_with(folder / "documents.csv", _LABELS):
        names += ["documents.csv", "doc_topics.npy"]
    if (folder / "doc_topics.npy").exists() and (folder / "documents.parquet").exists():
        names += ["documents.parquet", "doc_topics.npy"]
    if "overrides" in _content(folder / SWEEP_RECORD):
        names += [SWEEP_RECORD]
    if names:
        yield from (path for pattern in _UNLISTED for path in folder.glob(pattern))
    if any(folder.glob(f"*/{SWEEP_RECORD}")) or _starts_with(folder / _SWEEP[-2], _SWEEP_CONFIG):
        names += _SWEEP
    if _starts_with(folder / "model.json", _MODEL):
        names += ["model.json"]
        yield from folder.glob("weights-*.safetensors")
    yield from map(folder.joinpath, names)


def _run_files(folder: Path) -> list[str]:
    manifest = _content(folder / _MANIFEST).get("files")
    names = [_MANIFEST, *manifest] if isinstance(manifest, dict) else []
    metrics = _content(folder / "metrics.json")
    has_model = _starts_with(folder / "model" / "model.json", _MODEL)
    if metrics and (has_model or {"health", "npmi"} <= metrics.keys()):
        listed = metrics.get("files")
        names += ["metrics.json", *map(str, listed if isinstance(listed, list) else _FIRST_RELEASE)]
    return names


def _content(path: Path) -> dict[str, Any]:
    try:
        content = json.loads(path.read_bytes()) if path.is_file() else None
    except (OSError, ValueError, RecursionError):
        return {}
    return content if isinstance(content, dict) else {}


def _starts_with(path: Path, pattern: bytes) -> bool:
    if not path.is_file():
        return False
    try:
        with path.open("rb") as stream:
            return bool(re.match(pattern, stream.read(2**12)))
    except OSError:
        return False
