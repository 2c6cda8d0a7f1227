"""The names of a run's files, and how those that sign themselves are recognised."""

from pathlib import Path
from typing import Any

from topicgraph.io.own_results import WEIGHTS, is_our_index, is_our_page
from topicgraph.support.files import read_mapping

ACCURACY = "accuracy.csv"
CHECKPOINT = "checkpoint.safetensors"
PARTS = "documents-parts"
MENTION_PARTS = "mentions-parts"
WORKBOOK = "results.xlsx"
MODEL_INDEX = "model/model.json"
JOURNAL = "model/edits.json"
ROWS = "rows.parquet"
SECRET = "model/run.key"
LABEL_FILES = (
    "documents.csv",
    "documents.parquet",
    "mentions.csv",
    "mentions.parquet",
    "doc_topics.npy",
)
DRIVERS = "drivers.csv"
SHARE_FILES = ("topics_by_group.csv", "topics_by_period.csv")
# What masking leaves as it is.
RAW_FILES = (*LABEL_FILES, PARTS, MENTION_PARTS, "model")
RUN_FILES = (
    *RAW_FILES,
    *SHARE_FILES,
    DRIVERS,
    WORKBOOK,
    ROWS,
    ACCURACY,
    "config.yaml",
    "history.csv",
    "metrics.json",
    "report.html",
    "topic_word.csv",
    "topics.csv",
)


def is_among(name: str, names: tuple[str, ...]) -> bool:
    """Whether a file is one of ``names``, or lies in a folder that is."""
    return name.partition("/")[0] in names


def run_file(run: Path, name: str, section: str | None = None) -> dict[str, Any]:
    """A JSON or YAML file of a run, or one section of it, as far as there is one."""
    content = read_mapping(run / name)
    part = content.get(section) if section else content
    return part if isinstance(part, dict) else {}


def is_our_checkpoint(path: Path) -> bool:
    with path.open("rb") as file:
        return b'{"__metadata__":{"run":' in file.read(64)


def signed_files(folder: Path) -> dict[str, bool]:
    """Whether each is ours, of the files that ``save``, ``report`` and training also write."""
    tests = {MODEL_INDEX: is_our_index, "report.html": is_our_page, CHECKPOINT: is_our_checkpoint}
    found = {name: test(folder / name) for name, test in tests.items() if (folder / name).is_file()}
    for path in folder.glob("model/weights-*"):
        found[f"model/{path.name}"] = bool(WEIGHTS.fullmatch(path.name))
    return found | ({JOURNAL: True} if (folder / JOURNAL).is_file() else {})
