"""A multirun's jobs, and the summary that follows them under any launcher.

Each job keeps a ``job.json`` in its folder. The summary is made from those alone, so it also
covers jobs that ran on other machines or were killed.
"""

import json
import sys
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import Any, ClassVar

from hydra.core.hydra_config import HydraConfig
from hydra.experimental.callback import Callback
from omegaconf import DictConfig

from topicgraph.cli.folders import in_sweep, refuse_earlier_result
from topicgraph.cli.launch import USER_ERRORS, describe
from topicgraph.errors import TopicGraphError
from topicgraph.files import atomic_path

_RECORD = "job.json"


class SweepStart(Callback):
    """Notes the sweep's folder. Hydra's closing callback is skipped when a launcher fails."""

    folder: ClassVar[Path | None] = None

    def on_multirun_start(self, config: DictConfig, **kwargs: Any) -> None:
        folder = Path(config.hydra.sweep.dir).absolute()
        if not (config.overwrite or config.trainer.resume):
            try:
                refuse_earlier_result(folder)
            except TopicGraphError as error:  # Hydra would turn an exception into a warning.
                sys.exit(f"Error: {error}")
        for record in folder.glob(f"*/{_RECORD}"):
            record.unlink()
        SweepStart.folder = folder


def run_job(job: Callable[[DictConfig], None], config: DictConfig) -> None:
    """In a sweep, a failure is recorded and the other jobs go on."""
    if not in_sweep():
        return job(config)
    hydra = HydraConfig.get()

    def record(error: str | None) -> None:
        content = {"overrides": list(hydra.overrides.task), "error": error}
        with atomic_path(Path(hydra.runtime.output_dir) / _RECORD) as scratch:
            scratch.write_text(json.dumps(content), encoding="utf-8")

    record("The job was stopped before it finished.")
    try:
        job(config)
    except USER_ERRORS as error:
        record(describe(error))
    except Exception as error:
        traceback.print_exc()
        record(repr(error))
    else:
        record(None)


def summarize_sweep() -> None:
    if SweepStart.folder is None:
        return
