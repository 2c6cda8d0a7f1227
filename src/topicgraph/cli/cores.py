"""Sharing the cores among the jobs of a submitit sweep.

joblib's workers need none of this: it gives each of them its share of the threads.
"""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import cycle
from pathlib import Path

from filelock import FileLock, Timeout
from omegaconf import DictConfig

_THREAD_VARIABLES = ("OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS")


def _threads(launcher: DictConfig) -> int:
    return launcher.cpus_per_task or 1


def _is_local(launcher: DictConfig) -> bool:
    return launcher._target_.endswith("submitit_launcher.LocalLauncher")


def limit_threads(launcher: DictConfig) -> None:
    """Before the jobs start, since they inherit the variables. The user's own values stand."""
    if "submitit" in launcher._target_:
        threads = os.environ.get("OMP_NUM_THREADS") or str(_threads(launcher))
        for variable in _THREAD_VARIABLES:
            os.environ.setdefault(variable, threads)


@contextmanager
def free_cores(launcher: DictConfig, sweep_folder: Path) -> Iterator[None]:
    """Wait for a turn under ``submitit_local``, which starts every job at once."""
    if not _is_local(launcher):
        yield
        return
    from joblib import cpu_count  # It knows a container's limits.

    slots = max(1, cpu_count() // _threads(launcher))
    for slot in cycle(range(slots)):
        try:
            turn = FileLock(sweep_folder / ".submitit" / f"turn-{slot}.lock").acquire(timeout=0)
        except Timeout:
            time.sleep(0.5 / slots)
        else:
            with turn:
                yield
            return


def wait_for_local_jobs(launcher: DictConfig) -> None:
    """``submitit_local`` returns as soon as it meets a killed job, while the others still run."""
    with suppress(ChildProcessError):
        while _is_local(launcher):
            os.wait()
