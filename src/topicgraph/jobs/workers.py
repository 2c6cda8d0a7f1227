"""``map`` in other processes: on this machine's cores, or on a Dask cluster."""

import ctypes
import gc
import platform
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from itertools import chain, islice
from multiprocessing import current_process
from typing import Any, TypeVar

from topicgraph.errors import TopicGraphError
from topicgraph.support.matrices import thread_count

T = TypeVar("T")

WORKER_WAIT_SECONDS = 60
_POLL_SECONDS = 1.0
_IDLE_SECONDS = 10  # After this long a worker ends, so a killed run leaves none behind.
_ONE_THREAD = dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "RAYON_NUM_THREADS"), "1"
)


def on_cores(function: Callable[[Any], T], items: Iterable[Any], fewest: int = 4) -> Iterator[T]:
    """The results in order, with few items under way. Under ``fewest``, no process is started.

    Not ``joblib.Parallel``, whose workers run ahead of a slow writer until the results fill memory.
    """
    from joblib.externals.loky import BrokenProcessPool, ProcessPoolExecutor

    items = iter(items)
    ahead = list(islice(items, max(thread_count(), fewest)))
    if len(ahead) < fewest or thread_count() == 1 or current_process().daemon:
        yield from map(function, chain(ahead, items))
        return
    _release_free_memory()
    count, waiting = min(thread_count(), len(ahead)), deque[Any]()
    pool = ProcessPoolExecutor(count, timeout=_IDLE_SECONDS, initializer=_start, env=_ONE_THREAD)
    try:
        with _uninterrupted():  # The first item starts the workers, which inherit that.
            waiting.append(pool.submit(function, ahead.pop(0)))
        for item in chain(ahead, items):
            waiting.append(pool.submit(function, item))
            if len(waiting) > 2 * count:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()
    except BrokenProcessPool:
        raise TopicGraphError(
            "A worker process was killed, most likely for lack of memory. "
            "Set the environment variable OMP_NUM_THREADS to use fewer."
        ) from None
    finally:
        pool.shutdown(kill_workers=True)


def _release_free_memory() -> None:
    """What a fit has freed stays with its process, and is about as much as a worker needs."""
    import pyarrow

    pyarrow.default_memory_pool().release_unused()
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)


@contextmanager
def _uninterrupted() -> Iterator[None]:
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)


def _start() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to handle.
    gc.set_threshold(200_000)


def on_cluster(function: Callable[[Any], T], items: Sequence[Any], address: str) -> Iterator[T]:
    """The results in order. Dask gives a lost worker's items to another."""
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise TopicGraphError("A scheduler needs Dask: pip install distributed.") from None
    try:
        client = Client(address, set_as_default=False)
    except (OSError, ValueError) as error:
        raise TopicGraphError(
            f"No Dask scheduler answers at {address} ({error}). Check the address."
        ) from None
    with client:
        futures = deque[Any]()
        try:
            # Earlier items go first, so that few results wait on the workers.
            for number, item in enumerate(items):
                with _needing_scheduler(client, address):
                    futures.append(client.submit(function, item, pure=False, priority=-number))
            while futures:
                yield _result(futures.popleft(), client, address)
        except KilledWorker:
            raise TopicGraphError(
                f"Every worker that took file {len(items) - len(futures):,} of {len(items):,} was "
                "lost, most likely for lack of memory. Give them more, or split that file."
            ) from None


def _result(future: Any, client: Any, address: str) -> Any:
    """Wait for as long as the cluster has a worker. One that scales on demand starts with none."""
    alone = 0.0
    with _needing_scheduler(client, address):
        while not future.done():
            with suppress(TimeoutError):
                future.exception(timeout=_POLL_SECONDS)
            if future.done() or client.nthreads():
                alone = 0
                continue
            if not alone:
                notice = f"Waiting up to {WORKER_WAIT_SECONDS} s for a worker to join {address}."
                print(notice, file=sys.stderr)
            alone += _POLL_SECONDS
            if alone > WORKER_WAIT_SECONDS:
                raise TopicGraphError(
                    f"The Dask scheduler at {address} has no workers. "
                    f"Start some, as with: dask worker {address}"
                )
        if future.status != "error":
            return future.result()
    return future.result()  # It raises what the function raised, which is no fault of the cluster.


@contextmanager
def _needing_scheduler(client: Any, address: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # A client that has closed itself raises a bare Exception.
        if client.status == "running" and not isinstance(error, CancelledError | OSError):
            raise
        raise TopicGraphError(
            f"The Dask scheduler at {address} was lost, or cancelled the work. "
            "Start it again, and repeat the run."
        ) from None
