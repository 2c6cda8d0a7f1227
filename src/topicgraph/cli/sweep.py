"""A multirun's jobs, and the summary that follows them under any launcher.

Each job keeps a record in its folder. The summary is made from the folders alone, so it also
covers jobs that ran on other machines or were killed.
"""

import os
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, ClassVar

from hydra.core.hydra_config import HydraConfig
from hydra.core.override_parser.overrides_parser import OverridesParser
from hydra.experimental.callback import Callback
from omegaconf import DictConfig, OmegaConf

from topicgraph.cli.cores import free_cores, limit_threads, wait_for_local_jobs
from topicgraph.cli.launch import USER_ERRORS, describe
from topicgraph.cli.output_folder import (
    how_to_resume,
    in_sweep,
    is_requeued,
    remove_if_unused,
)
from topicgraph.errors import TopicGraphError
from topicgraph.sweeps.sweep_jobs import (
    job_records,
    read_jobs,
    write_record,
)
from topicgraph.text.strings import one_line


class SweepStart(Callback):
    """Notes the sweep's folder. Hydra's closing callback is skipped when a launcher fails."""

    folder: ClassVar[Path | None] = None
    launcher: ClassVar[DictConfig]
    is_masked: ClassVar[bool] = False

    def on_multirun_start(self, config: DictConfig, **kwargs: Any) -> None:
        try:
            folder = Path(config.hydra.sweep.dir).absolute()
            if _is_first_rank():
                from topicgraph.cli.sweep_folder import clear  # Deferred, for a quick --help.

                settings: Any = OmegaConf.to_container(config)
                clear(folder, config.overwrite or config.trainer.resume or is_requeued(), settings)
        except USER_ERRORS as error:  # Hydra would turn an exception into a warning.
            sys.exit(f"Error: {describe(error)}")
        limit_threads(config.hydra.launcher)
        SweepStart.folder, SweepStart.launcher = folder, config.hydra.launcher
        SweepStart.is_masked = config.report.mask is True


def _is_first_rank() -> bool:
    return "TORCHELASTIC_RUN_ID" not in os.environ or os.environ["RANK"] == "0"


@contextmanager
def job_of_sweep(config: DictConfig) -> Iterator[None]:
    """In a sweep, a failure is recorded and the other jobs go on."""
    if not in_sweep():
        yield
        return
    hydra = HydraConfig.get()
    folder = Path(hydra.runtime.output_dir)
    typed: Any = OmegaConf.to_container(hydra.overrides.task)
    overrides = OverridesParser.create().parse_overrides(typed)
    settings = {item.key_or_group: _as_text(item.value()) for item in overrides}

    def shown(error: str) -> str:
        """An error may quote a cell, and the record and a launcher's log are handed over."""
        from topicgraph.text.masking import mask  # Deferred, for a quick --help.

        return mask(error) if config.report.mask is True else error

    def record(error: str | None) -> None:
        if _is_first_rank():
            write_record(folder, settings, error and shown(error))

    record("The job was stopped before it finished.")
    try:
        with free_cores(hydra.launcher, Path(hydra.sweep.dir)):
            yield
    except USER_ERRORS as error:
        record(describe(error))
    except Exception as error:
        print(shown(traceback.format_exc()), end="", file=sys.stderr)
        record(repr(error))
    else:
        record(None)


def _as_text(value: object) -> str:
    return (
        str(value).lower() if isinstance(value, bool) else "null" if value is None else str(value)
    )


def summarized(main: Callable[[], None]) -> Callable[[], None]:
    """``main``, followed by the summary if it was a sweep."""

    def run() -> None:
        SweepStart.folder = None
        try:
            main()
        except KeyboardInterrupt:
            if SweepStart.folder is None:
                raise
            raise KeyboardInterrupt(how_to_resume(SweepStart.folder)) from None
        except Exception as error:  # A launcher gives up when one of its processes is killed.
            if SweepStart.folder is None or not _has_jobs(SweepStart.folder):
                raise
            wait_for_local_jobs(SweepStart.launcher)
            with suppress(TopicGraphError):  # If no job finished, the cause is still this one.
                _summarize(SweepStart.folder)
            raise TopicGraphError(
                "The launcher gave up, so jobs may be missing or still queued: "
                f"{one_line(repr(error))}\n{how_to_resume(SweepStart.folder)}"
            ) from error
        if SweepStart.folder and _has_jobs(SweepStart.folder):
            failed, total = _summarize(SweepStart.folder)
            if failed:
                raise TopicGraphError(f"{failed} of {total} jobs failed. The summary says why.")
        elif SweepStart.folder and _is_first_rank():
            raise TopicGraphError(
                f"There is no summary, since the jobs' folders are not in {SweepStart.folder}. "
                "Keep swept settings out of output_dir, and slashes out of hydra.sweep.subdir."
            )

    return run


def _has_jobs(folder: Path) -> bool:
    """If not, the folder that Hydra made for them is removed."""
    if job_records(folder) and _is_first_rank():
        return True
    if not job_records(folder):
        with suppress(OSError):
            (folder / "multirun.yaml").unlink()
            for job in folder.glob("[0-9]*"):
                job.rmdir()
        remove_if_unused(folder)
    return False


def _summarize(folder: Path) -> tuple[int, int]:
    """Returns how many jobs failed, and how many there were."""
    from topicgraph.cli.sweep_folder import masked_jobs, record_summary
    from topicgraph.support.console import plain_console
    from topicgraph.sweeps.comparison import summarize
    from topicgraph.sweeps.sweep_outputs import print_sweep, write_sweep

    jobs = read_jobs(folder)
    if SweepStart.is_masked:
        jobs = masked_jobs(folder, jobs)
    sweep = summarize(jobs)
    if not sweep.finished and len({job.error for job in jobs}) == 1:
        raise TopicGraphError(f"Every job failed. {jobs[0].error}")
    write_sweep(sweep, folder)
    record_summary(folder)
    console = plain_console()
    print_sweep(sweep, console)
    console.print(f"Results: {folder}\nSummary: {folder / 'sweep.html'}", soft_wrap=True)
    return len(sweep.failures), len(jobs)
