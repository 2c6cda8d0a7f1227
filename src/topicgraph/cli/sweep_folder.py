"""A sweep's own files: which may be replaced, and what a masked sweep leaves in them."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import yaml

from topicgraph.errors import TopicGraphError
from topicgraph.store.manifest import describe_files, own_files, write_manifest
from topicgraph.store.ownership import check_plan
from topicgraph.store.plans import Plan, inputs_of
from topicgraph.store.run_files import run_file
from topicgraph.support.files import atomic_path
from topicgraph.sweeps.sweep_jobs import (
    SUMMARY_FILES,
    TABLE_FILES,
    Job,
    job_records,
    write_record,
)
from topicgraph.text.masking import mask, masked_values, told_apart

HYDRAS_RECORD = "multirun.yaml"
_FILES = (*SUMMARY_FILES, *TABLE_FILES)
_OF_TASK = ("dataset", "text", "metrics")


def clear(folder: Path, may_replace: bool, config: Mapping[str, Any]) -> None:
    """Make sure that nothing of an earlier sweep enters this one's summary."""
    if (folder / HYDRAS_RECORD).exists() and not run_file(folder, HYDRAS_RECORD, "hydra"):
        raise TopicGraphError(
            f"{folder / HYDRAS_RECORD} is in the way. Choose another output_dir, or move it."
        )
    records, inputs = job_records(folder), inputs_of(config)
    plans = {folder: Plan(True, set(_FILES), inputs, _FILES)}
    plans |= {record.parent: Plan(True, inputs=inputs) for record in records}
    for used, plan in plans.items():
        check_plan(used, plan)
    if not may_replace:  # Only now is it known that overwrite would lose nothing else.
        for used, plan in plans.items():
            check_plan(used, replace(plan, may_replace=False))
    for path in (*records, *(folder / name for name in _FILES)):
        path.unlink(missing_ok=True)


def record_summary(folder: Path) -> None:
    """Enter the summary's files, which were just written, in the folder's manifest."""
    names = [name for name in _FILES if (folder / name).is_file()]
    files = own_files(folder) | describe_files(folder, names)
    write_manifest(folder, files)


def masked_jobs(folder: Path, jobs: list[Job]) -> list[Job]:
    """The jobs with their settings and errors masked, in the folder's records too."""
    keys = {key for job in jobs for key in job.overrides}
    typed = {key: [job.overrides[key] for job in jobs if key in job.overrides] for key in keys}
    shown = {key: told_apart({v: _masked_setting(v) for v in typed[key]}) for key in keys}
    masked = []
    for job in jobs:
        overrides = {key: shown[key][value] for key, value in job.overrides.items()}
        error = masked_values(job.error)
        write_record(folder / job.name, overrides, error)
        # Two files may have one name in the masked configs, and are still two tasks.
        hidden = {key: value for key, value in overrides.items() if value != job.overrides[key]}
        of_task = [value for key, value in hidden.items() if key.partition(".")[0] in _OF_TASK]
        masked.append(replace(job, overrides=overrides, error=error, task=f"{job.task}{of_task}"))
    if record := run_file(folder, HYDRAS_RECORD):
        content = yaml.safe_dump(masked_values(record), allow_unicode=True, sort_keys=False)
        with atomic_path(folder / HYDRAS_RECORD) as scratch:
            scratch.write_text(content, encoding="utf-8")
    return masked


def _masked_setting(value: str) -> str:
    """A seed or a rate is nobody's number."""
    return value if value.replace(".", "", 1).isdecimal() else mask(value)
