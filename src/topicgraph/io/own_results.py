"""Which files topicgraph wrote: a folder's reading skips them, and a run may replace them."""

import json
import re
from collections.abc import Collection, Iterator
from pathlib import Path

from topicgraph.io.columns.names import listing
from topicgraph.support.files import read_mapping
from topicgraph.text.strings import counted

SWEEP_RECORD = "sweep_job.json"
MANIFEST = ".topicgraph-run.json"
WEIGHTS = re.compile(r"weights-[0-9a-f]{16}\.safetensors")
# These are written beside a run's files, by training and by Hydra, and are in no list.
_UNLISTED = ("checkpoint.safetensors", "tensorboard/events.out.*", "run.log", "predict.log")
_OF_HYDRA_SWEEP = ("multirun.yaml", "optimization_results.yaml")
_SWEEP_CONFIG = rb"(?s)hydra:.*topicgraph\."

# How the files of a folder with no manifest, as formats 1 and 2 left them, are recognised.
_OF_FIRST_RELEASE = ("config.yaml", "topics.csv")
_HEADINGS = {
    "documents.csv": b"id,text,topic,probability,status,topic_name",
    "topics_by_group.csv": b"group,topic,name,size,total,share,low,high",
    "topics_by_period.csv": b"period,topic,name,size,total,share,low,high",
}
_SWEEP_SUMMARY = ("sweep.csv", "sweep_topics.csv", "sweep.json", "sweep.html")
_SWEEP_TABLES = ("sweep.md", "sweep.tex")
_IN_SWEEP_TABLES = b"Means and sample standard deviations over the seeds."


def own_results(paths: Collection[Path], top: Path) -> set[Path]:
    """Those of ``paths``, all below ``top``, that a run, a sweep or a saved model consists of."""
    folders = {folder for path in paths for folder in path.parents if folder.is_relative_to(top)}
    written = {path for folder in folders for path in _written_in(folder)}
    pages = {path for path in paths if path.suffix == ".html" and is_our_page(path)}
    return written.intersection(paths) | pages


def is_sweep_job(folder: Path) -> bool:
    return (folder / SWEEP_RECORD).is_file()


def skipped_note(names: Collection[str]) -> str:
    count = counted(len(names), "file")
    return f"Skipped {count} of topicgraph's own results: {listing(sorted(names), 3)}."


def unrecorded_files(folder: Path) -> set[str]:
    """The names of a run's or a sweep's files, where there is no manifest. Some may be gone."""
    return _of_run(folder) | _of_sweep(folder)


def is_our_index(path: Path) -> bool:
    """Other tools write a ``model.json`` too. A damaged one is ours if it lies by our weights."""
    try:
        return json.loads(path.read_bytes())["written_by"].startswith("topicgraph")
    except (OSError, LookupError, TypeError, AttributeError, RecursionError):
        return False
    except ValueError:
        return any(WEIGHTS.fullmatch(other.name) for other in path.parent.iterdir())


def is_our_page(path: Path) -> bool:
    return b"<footer>Made with topicgraph " in _first_bytes(path, -1)


def _written_in(folder: Path) -> Iterator[Path]:
    recorded = read_mapping(folder / MANIFEST).get("files")
    names = {MANIFEST, *recorded} if isinstance(recorded, dict) else unrecorded_files(folder)
    if "overrides" in read_mapping(folder / SWEEP_RECORD):
        names.add(SWEEP_RECORD)
    if names:
        yield from (path for pattern in _UNLISTED for path in folder.glob(pattern))
    is_sweep = re.match(_SWEEP_CONFIG, _first_bytes(folder / "multirun.yaml"))
    if is_sweep or any(folder.glob(f"*/{SWEEP_RECORD}")):
        names.update(_OF_HYDRA_SWEEP)
    if (folder / "model.json").is_file() and is_our_index(folder / "model.json"):
        names.add("model.json")
        yield from folder.glob("weights-*.safetensors")
    yield from map(folder.joinpath, names)


def _of_run(folder: Path) -> set[str]:
    metrics = read_mapping(folder / "metrics.json")
    is_run = {"npmi", "per_topic", "protocol"} <= metrics.keys()
    if is_run and "files" in metrics:
        return {"metrics.json", *metrics["files"]}
    # Labels alone come with no metrics.
    names = {name for name in _HEADINGS if _first_bytes(folder / name).startswith(_HEADINGS[name])}
    if _is_our_parquet(folder / "documents.parquet"):
        names.add("documents.parquet")
    if names & {"documents.csv", "documents.parquet"}:
        names.add("doc_topics.npy")
    return names | {"metrics.json", *_OF_FIRST_RELEASE} if is_run else names


def _of_sweep(folder: Path) -> set[str]:
    if not {"recommendations", "settings"} <= read_mapping(folder / "sweep.json").keys():
        return set()
    tables = [name for name in _SWEEP_TABLES if _IN_SWEEP_TABLES in _first_bytes(folder / name, -1)]
    return {*_SWEEP_SUMMARY, *tables}


def _is_our_parquet(path: Path) -> bool:
    if not _first_bytes(path).startswith(b"PAR1"):
        return False
    from pyarrow.parquet import read_schema

    try:
        return ",".join(read_schema(path).names).encode().startswith(_HEADINGS["documents.csv"])
    except (OSError, ValueError):
        return False


def _first_bytes(path: Path, size: int = 2**12) -> bytes:
    """All of them for a ``size`` of -1; none of what is no readable file."""
    if not path.is_file():
        return b""
    try:
        with path.open("rb") as stream:
            return stream.read(size)
    except OSError:
        return b""
