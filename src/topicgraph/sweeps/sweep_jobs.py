"""The jobs of a sweep, as their folders describe them."""

import csv
import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import yaml

from topicgraph.io.own_results import SWEEP_RECORD
from topicgraph.support.files import atomic_path

SUMMARY_FILES = ("sweep.csv", "sweep_topics.csv", "sweep.json", "sweep.html")
TABLE_FILES = ("sweep.md", "sweep.tex")


@dataclass(frozen=True)
class Job:
    """One run. Only a job without an ``error`` has ``metrics`` and ``topics``.

    Attributes:
        name: Its folder, within the sweep's.
        overrides: The settings on its command line.
        topics: The rows of its ``topics.csv``.
        task: Equal for jobs whose scores can be set against each other.
    """

    name: str
    overrides: dict[str, str]
    error: str | None = None
    metrics: dict[str, Any] = field(default_factory=dict)
    topics: list[dict[str, str]] = field(default_factory=list)
    task: str = ""


def write_record(folder: Path, overrides: dict[str, str], error: str | None) -> None:
    with atomic_path(folder / SWEEP_RECORD) as scratch:
        scratch.write_text(json.dumps({"overrides": overrides, "error": error}), encoding="utf-8")


def job_records(sweep_folder: Path) -> list[Path]:
    """In the jobs' order: 9 comes before 10."""
    paths = sweep_folder.glob(f"*/{SWEEP_RECORD}")
    return sorted(paths, key=lambda path: (len(path.parent.name), path.parent.name))


def read_jobs(sweep_folder: Path) -> list[Job]:
    return [_read_job(record.parent) for record in job_records(sweep_folder)]


def _read_job(folder: Path) -> Job:
    record = json.loads((folder / SWEEP_RECORD).read_text(encoding="utf-8"))
    if record["error"]:
        return Job(folder.name, **record)
    try:
        metrics = json.loads((folder / "metrics.json").read_text(encoding="utf-8"))
        with (folder / "topics.csv").open(encoding="utf-8", newline="") as file:
            topics = list(csv.DictReader(file))
        config = yaml.safe_load((folder / "config.yaml").read_text(encoding="utf-8"))
        return Job(folder.name, **record, metrics=metrics, topics=topics, task=_task(config))
    except (OSError, ValueError, yaml.YAMLError) as error:
        return Job(folder.name, record["overrides"], f"Its results cannot be read: {error}")


def _task(config: dict[str, Any]) -> str:
    """From the config, since an ``experiment`` sets these without their being typed."""
    parts = [
        config["dataset"],
        config["text"],
        config["metrics"],
        config["model"].get("num_topics"),
    ]
    return json.dumps(parts, sort_keys=True)
