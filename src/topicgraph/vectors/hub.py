"""Models from the Hugging Face hub: a download either makes progress or fails within seconds.

Left alone, the hub's client retries a dead server for minutes, and shows nothing meanwhile.
"""

import io
import logging
import os
import sys
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager, redirect_stderr, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from topicgraph.errors import TopicGraphError
from topicgraph.support.console import progress_bar

PATIENCE = 8.0  # seconds without a byte
_ATTEMPTS = 3
_PAUSE = 0.5  # seconds between attempts
_BUSY = (408, 429)
_ONE_AT_A_TIME = threading.RLock()


class DownloadError(TopicGraphError):
    """Gives the cause alone, as the fix depends on what the model is for."""


@dataclass(frozen=True)
class Pinned:
    """A model on the hub, at a commit, so that a seed gives the same topics."""

    repository: str
    revision: str

    def fetch(self, file: str) -> Path:
        """One of its files. If that is in the cache, nothing is asked of the hub."""
        from huggingface_hub import hf_hub_download

        _stop_telemetry()
        find = partial(hf_hub_download, self.repository, file, revision=self.revision)
        with suppress(OSError):
            return Path(find(local_files_only=True))
        with downloading(self.repository):
            try:
                return Path(find())
            except Exception as error:  # Each library on the way raises its own kinds.
                raise _failure(self.repository, first_line(error.__cause__ or error)) from error


def require_hub(name: str) -> None:
    """Raise a :class:`DownloadError` unless the hub answers, whether or not it has the model."""
    from huggingface_hub import get_session, hf_hub_url

    with downloading(name):
        get_session().head(hf_hub_url(name, "config.json"), follow_redirects=False)


@contextmanager
def downloading(name: str) -> Iterator[None]:
    """Watch every request of the hub's client, and raise :class:`DownloadError` if one failed.

    It is raised even if a library caught it, and went on without the file.
    """
    from huggingface_hub import constants, get_session

    with _ONE_AT_A_TIME:
        client = get_session()
        watch = _Watch(name, client.send)
        with (
            _replaced(client, "send", watch.send),
            _replaced(constants, "HF_HUB_DISABLE_XET", True),  # It has connections of its own.
            silence(),
        ):
            try:
                yield
            except Exception:
                if watch.failure is None:
                    raise
    if watch.failure:
        raise watch.failure


@contextmanager
def silence() -> Iterator[None]:
    """Hold back the progress bars, the logs and the telemetry of the Hugging Face libraries."""
    _stop_telemetry()
    disabled = logging.root.manager.disable
    logging.disable(logging.CRITICAL)
    try:
        with redirect_stderr(io.StringIO()):
            yield
    finally:
        logging.disable(disabled)


def first_line(error: BaseException) -> str:
    """A library's error, short enough for a message of ours."""
    return str(error).strip().partition("\n")[0][:200] or type(error).__name__


class _Watch:
    """Sends the client's requests. Its failure is of a kind that the client does not retry."""

    def __init__(self, name: str, send: Callable[..., Any]) -> None:
        self.failure: DownloadError | None = None
        self._name = name
        self._send = send
        self._stderr = sys.stderr

    def send(self, request: Any, **options: Any) -> Any:
        if self.failure:
            raise self.failure
        patience = _patience(request.method)
        request.extensions["timeout"] = dict.fromkeys(("connect", "read", "write"), patience)
        deadline = time.monotonic() + patience
        for attempt in range(_ATTEMPTS):
            time.sleep(_PAUSE if attempt else 0)
            try:
                answer = _in_background(partial(self._send, request, **options | {"stream": True}))
                response = answer.result(deadline - time.monotonic())
            except Exception as error:
                if time.monotonic() >= deadline:
                    raise self._fail(f"no answer in {patience:g} s") from None
                cause = first_line(error)
                continue
            if response.status_code < 500 and response.status_code not in _BUSY:
                response.iter_raw = partial(self._body, response, response.iter_raw, patience)
                if not options.get("stream"):
                    response.read()
                return response
            response.close()
            cause = f"the server answered {response.status_code}"
        raise self._fail(cause)

    def _body(self, response: Any, chunks: Callable, patience: float) -> Iterator[bytes]:
        """The bytes as they arrive. A connection that is cut is left to the client to resume."""
        size = int(response.headers.get("Content-Length", 0)) or None
        with redirect_stderr(self._stderr):
            progress = progress_bar(f"Downloading {self._name}", size, unit="bytes")
        latest = time.monotonic()
        with progress as bar:
            try:
                for chunk in chunks():
                    bar.update(len(chunk))
                    yield chunk
                    latest = time.monotonic()
            except Exception:
                if time.monotonic() - latest >= 0.9 * patience:
                    raise self._fail(f"nothing arrived for {patience:g} s") from None
                raise

    def _fail(self, cause: str) -> DownloadError:
        self.failure = _failure(self._name, cause)
        return self.failure


def _failure(name: str, cause: str) -> DownloadError:
    return DownloadError(f"Cannot download {name} ({cause.rstrip('.')}).")


def _patience(method: str) -> float:
    """Ours, or the timeout that the user gave the hub's client for such a request."""
    chosen = os.environ.get(f"HF_HUB_{'ETAG' if method == 'HEAD' else 'DOWNLOAD'}_TIMEOUT", "")
    seconds = int(chosen) if chosen.isdecimal() else 0
    return min(seconds, 24 * 3600) or PATIENCE  # Longer waits overflow on some systems.


def _stop_telemetry() -> None:
    """A program may have imported the hub before our package set the variable."""
    from huggingface_hub import constants

    constants.HF_HUB_DISABLE_TELEMETRY |= os.environ.get("HF_HUB_DISABLE_TELEMETRY") == "1"


def _in_background(function: Callable[[], Any]) -> Future:
    """A socket's timeout covers no name lookup, and starts again for each address of a host.

    The thread is a daemon, since the program would wait for an executor's when it exits.
    """
    future: Future = Future()

    def run() -> None:
        try:
            future.set_result(function())
        except Exception as error:
            future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return future


@contextmanager
def _replaced(owner: object, name: str, value: object) -> Iterator[None]:
    original = getattr(owner, name)
    setattr(owner, name, value)
    try:
        yield
    finally:
        setattr(owner, name, original)
