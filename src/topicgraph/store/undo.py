"""Undoing a run that did not finish. As a script, it does so once the run's process is gone.

The script must start in milliseconds, and so imports nothing of ours.
"""

import json
import os
import shutil
import signal
import sys
from contextlib import suppress

JOURNAL = "moves.json"
LOCK = ".topicgraph.lock"
SOFT_LOCK = ".topicgraph.soft-lock"


def undo(scratch: str | os.PathLike[str]) -> None:
    """Take back whichever of the journal's moves were made, and remove ``scratch``."""
    folder, journal = os.path.dirname(scratch), os.path.join(scratch, JOURNAL)
    if os.path.exists(journal):
        with open(journal, encoding="utf-8") as file:
            moves = [[os.path.join(folder, name) for name in move] for move in json.load(file)]
        for source, target in reversed(moves):
            if os.path.lexists(target) and not os.path.lexists(source):
                os.rename(target, source)
        os.remove(journal)
    gone = f"{scratch}-gone"
    with suppress(OSError):  # Workers that are still at it then have nowhere to write.
        os.rename(scratch, gone)
    for left in scratch, gone:  # The run may have been killed while it removed the second.
        shutil.rmtree(left, ignore_errors=True)


if __name__ == "__main__":
    signal.signal(signal.SIGTERM, signal.SIG_IGN)  # A job's scheduler sends it to every process.
    sys.stdin.read()  # The run holds the other end.
    for lock in LOCK, SOFT_LOCK:
        with suppress(OSError):
            os.remove(os.path.join(os.path.dirname(sys.argv[1]), lock))
    undo(sys.argv[1])
