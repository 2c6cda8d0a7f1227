"""Writing the edited run's files, behind the page's back."""

import threading
import time

from topicgraph.editor.session import Session
from topicgraph.errors import TopicGraphError
from topicgraph.wording import Voice, speaking, worded

PAUSE = 2.0  # seconds without a request, so that the writing does not slow a run of edits


class Scribe:
    """Brings the files up to date with the journal, whenever the user pauses.

    Attributes:
        problem: Why the last try failed, if it did.
    """

    def __init__(self, session: Session, voice: Voice) -> None:
        self.problem = ""
        self._session = session
        self._voice = voice
        self._due = threading.Event()
        self._writing = threading.Lock()
        self._quiet_from = 0.0

    @property
    def is_behind(self) -> bool:
        journal = self._session.journal
        return bool(journal.entries) and not journal.is_written

    def start(self) -> None:
        threading.Thread(target=self._follow, daemon=True).start()
        self.nudge()

    def nudge(self, pauses: int = 1) -> None:
        self._quiet_from = time.monotonic() + pauses * PAUSE
        self._due.set()

    def write(self) -> None:
        """Now. An edit that is made meanwhile leaves the files behind again."""
        session = self._session
        with self._writing:
            with session.lock:
                if not self.is_behind:
                    return
                fitted = session.snapshot()
                revision = session.revision
            session.rerun.write(fitted)
            with session.lock:
                if session.revision == revision:
                    session.record(session.journal.written())

    def _follow(self) -> None:
        while self._due.wait():
            while (left := self._quiet_from - time.monotonic()) > 0:
                time.sleep(min(left, PAUSE))
            self._due.clear()
            with speaking(self._voice):
                try:
                    self.write()
                    self.problem = ""
                except TopicGraphError as error:
                    self.problem = worded(error.message)
                except OSError as error:
                    self.problem = f"Cannot use {error.filename or 'a file'}: {error.strerror}."
