"""From a stored run to a server on the loopback, and back to a finished folder."""

import errno
import logging
import secrets
import socket
import webbrowser
from pathlib import Path
from threading import Thread

from werkzeug.serving import make_server

from topicgraph.editor.app import make_app, next_command, shortest_name
from topicgraph.editor.places import claimed, journal_of
from topicgraph.editor.scribe import Scribe
from topicgraph.editor.session import Session
from topicgraph.errors import TopicGraphError
from topicgraph.fitting.fitted import Fitted
from topicgraph.jobs.held_run import HeldRun
from topicgraph.jobs.output import Order
from topicgraph.jobs.report_settings import ReportSettings
from topicgraph.store.journal import Journal
from topicgraph.store.ownership import check_plan
from topicgraph.store.plans import Plan
from topicgraph.store.runs import open_run
from topicgraph.text.strings import counted
from topicgraph.wording import Voice, speaking

LOOPBACK = "127.0.0.1"


def serve(
    fitted: Fitted, source: Path, order: Order, voice: Voice, port: int, in_browser: bool
) -> None:
    """Until Ctrl+C. Port 0 is any that is free."""
    with _listening(port) as listener, claimed(order.home):
        session = open_session(fitted, source, order)
        with speaking(voice):
            _ = session.view.page  # What cannot be shown is told here, and not in a browser.
        scribe, token = Scribe(session, voice), secrets.token_urlsafe(24)
        port = listener.getsockname()[1]
        app = make_app(session, scribe, voice, port, token)
        logging.getLogger("werkzeug").setLevel(logging.ERROR)  # Each line would have the token.
        server = make_server(LOOPBACK, port, app, threaded=True, fd=listener.fileno())
        address = f"http://{LOOPBACK}:{port}/{token}/"
        try:
            _greet(session, address)
            scribe.start()
            if in_browser:  # A text browser would not return.
                Thread(target=webbrowser.open, args=[address], daemon=True).start()
            server.serve_forever()  # It returns on Ctrl+C.
        finally:
            server.server_close()
        _finish(session, scribe)


def open_session(fitted: Fitted, source: Path, order: Order) -> Session:
    """It goes on from the edits that ``order``'s folder has, unless that is to be overwritten."""
    journal = None if order.overwrite else journal_of(source, order.home)
    files = ReportSettings.checked(order.report, fitted.carried).files()
    applied = fitted.carried.applied_edits
    check_plan(order.home, Plan(order.overwrite or bool(journal), files, applied_edits=applied))
    own = Order(order.folder, True, order.report, order.params, order.config, keeps_journal=True)
    return Session(fitted, HeldRun(open_run(source)), own, journal or Journal.start(source))


def _listening(port: int) -> socket.socket:
    try:
        return socket.create_server((LOOPBACK, port))
    except (OSError, OverflowError) as error:
        is_taken = getattr(error, "errno", None) == errno.EADDRINUSE
        cause = "is in use" if is_taken else f"cannot be used ({error})"
        raise TopicGraphError(
            f"Port {port} {cause}. Choose another --port, or leave that out to get a free one."
        ) from None


def _greet(session: Session, address: str) -> None:
    source, folder = map(shortest_name, (session.journal.source, session.folder))
    earlier = session.journal.done
    print(f"{source} stays as it is. Your edits go into {folder}", end="")
    print(f", which has {counted(earlier, 'edit')} so far." if earlier else ".")
    print(f"Editor: {address}\nPress Ctrl+C here when you are done.", flush=True)


def _finish(session: Session, scribe: Scribe) -> None:
    if not session.journal.entries:
        print(f"\nNothing was edited.\nNext time: {next_command(session.journal.source)}")
        return
    print("\nFinishing the files." if scribe.is_behind else "", flush=True)
    scribe.write()
    print(f"Results: {session.folder}\nNext time: {next_command(session.folder)}")
