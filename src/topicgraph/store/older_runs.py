"""Which files are ours in a folder that was written before runs kept a manifest."""

from pathlib import Path

from topicgraph.analysis.sweep_jobs import SUMMARY_FILES, TABLE_FILES
from topicgraph.fitting.carried import run_file

# The first release always wrote these, and did not list them.
_OF_FIRST_RELEASE = ("config.yaml", "topics.csv")
_HEADINGS = {
    "documents.csv": b"id,text,topic,probability,status,topic_name",
    "topics_by_group.csv": b"group,topic,name,size,total,share,low,high",
    "topics_by_period.csv": b"period,topic,name,size,total,share,low,high",
}
_IN_SWEEP_TABLES = b"Means and sample standard deviations over the seeds."


def older_files(folder: Path) -> set[str]:
    """Their names. Not all of them need still be there."""
    return _of_run(folder) | _of_sweep(folder)


def _of_run(folder: Path) -> set[str]:
    metrics = run_file(folder, "metrics.json")
    is_run = {"npmi", "per_topic", "protocol"} <= metrics.keys()
    if is_run and "files" in metrics:
        return {"metrics.json", *metrics["files"]}
    # Labels alone come with no metrics.
    names = {name for name, start in _HEADINGS.items() if _starts_with(folder / name, start)}
    if _is_our_parquet(folder / "documents.parquet"):
        names.add("documents.parquet")
    if names & {"documents.csv", "documents.parquet"}:
        names.add("doc_topics.npy")
    return names | {"metrics.json", *_OF_FIRST_RELEASE} if is_run else names


def _of_sweep(folder: Path) -> set[str]:
    if not {"recommendations", "settings"} <= run_file(folder, "sweep.json").keys():
        return set()
    tables = [name for name in TABLE_FILES if (folder / name).is_file()]
    ours = [name for name in tables if _IN_SWEEP_TABLES in (folder / name).read_bytes()]
    return {*SUMMARY_FILES, *ours}


def _starts_with(path: Path, start: bytes) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(len(start)) == start


def _is_our_parquet(path: Path) -> bool:
    if not _starts_with(path, b"PAR1"):
        return False
    from pyarrow.parquet import read_schema

    try:
        return ",".join(read_schema(path).names).encode().startswith(_HEADINGS["documents.csv"])
    except ValueError:
        return False
