"""One writer at a time in a folder."""

import errno
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path

from filelock import FileLock, SoftFileLock, Timeout

from topicgraph.errors import TopicGraphError
from topicgraph.store import undo
from topicgraph.wording import Message, hint

_NO_LOCKS = (errno.ENOLCK, errno.ENOSYS, errno.ENOTSUP)


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    with _lock(folder):
        try:
            yield
        finally:
            with suppress(OSError):  # Windows removes it on release, and not before.
                (folder / undo.LOCK).unlink()


def _lock(folder: Path) -> AbstractContextManager[object]:
    """Where the system has no locks, as on NFS without its daemon, a file's presence is one."""
    busy = Message(
        f"Another run is writing into {folder}. ",
        hint("Wait for it, or choose another {output_dir}."),
    )
    try:
        return FileLock(folder / undo.LOCK).acquire(timeout=0)
    except Timeout:
        raise TopicGraphError(busy) from None
    except NotImplementedError:
        pass
    except OSError as error:
        if error.errno not in _NO_LOCKS:
            raise
    try:
        return SoftFileLock(folder / undo.SOFT_LOCK).acquire(timeout=0)
    except Timeout:
        raise TopicGraphError(busy, f" If there is none, delete {undo.SOFT_LOCK} there.") from None
