"""Where a named dataset's files are, and how they are fetched."""

import hashlib
import os
import time
from dataclasses import dataclass
from http.client import HTTPException
from pathlib import Path
from ssl import SSLCertVerificationError
from urllib.error import HTTPError, URLError
from urllib.request import Request, urlopen

from filelock import FileLock

from topicgraph.errors import TopicGraphError
from topicgraph.support.files import atomic_path, cache_dir, is_offline

TIMEOUT_SECONDS = 60
RETRY_PAUSES_SECONDS = (1, 2, 4)
PASSING_STATUSES = (408, 429, 500, 502, 503, 504)
# The largest corpus file is 15 MB; a server that sends more than this has sent something else.
MAX_DOWNLOAD_BYTES = 2**28


@dataclass(frozen=True)
class RemoteFile:
    """A publisher's file, and the folder and name that it has here."""

    folder: str
    name: str
    url: str
    sha256: str


def places(folder: str) -> list[Path]:
    """Where a dataset is looked for, in order: ``$TOPICGRAPH_DATA``, then the cache."""
    own = os.environ.get("TOPICGRAPH_DATA")
    return [root / folder for root in ([Path(own).expanduser()] if own else []) + [cache_dir()]]


def find(folder: str, *patterns: str) -> list[Path]:
    """The files that match, from the first place that has any."""
    for place in places(folder):
        if found := sorted({path for pattern in patterns for path in place.glob(pattern)}):
            return found
    return []


def fetch(file: RemoteFile) -> Path:
    """The user's copy as it is, or else a download into the cache with its checksum verified."""
    if found := find(file.folder, file.name):
        return found[0]
    fix = f"Save {file.url} as {places(file.folder)[0] / file.name}."
    if is_offline():
        raise TopicGraphError(f"{file.name} is missing, and TOPICGRAPH_OFFLINE is set.\n{fix}")
    path = cache_dir() / file.folder / file.name
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(path.with_name(f".{file.name}.lock")):
            if not path.exists():  # A parallel job may have fetched it while this one waited.
                content = _download_with_retries(file)
                with atomic_path(path) as scratch:
                    scratch.write_bytes(content)
    except (OSError, HTTPException) as error:
        raise TopicGraphError(f"Cannot download {file.name}: {error}.\n{fix}") from error
    return path


def _download_with_retries(file: RemoteFile) -> bytes:
    for pause in RETRY_PAUSES_SECONDS:
        try:
            return _download(file)
        except (OSError, HTTPException) as error:
            if not _may_pass(error):
                raise
        time.sleep(pause)
    return _download(file)


def _may_pass(error: Exception) -> bool:
    if isinstance(error, HTTPError):
        return error.code in PASSING_STATUSES
    return not (isinstance(error, URLError) and isinstance(error.reason, SSLCertVerificationError))


def _download(file: RemoteFile) -> bytes:
    request = Request(file.url, headers={"User-Agent": "topicgraph"})
    with urlopen(request, timeout=TIMEOUT_SECONDS) as response:
        content = response.read(MAX_DOWNLOAD_BYTES)
    if hashlib.sha256(content).hexdigest() != file.sha256:
        raise OSError("its checksum is wrong, so it was cut short or has changed")
    return content
