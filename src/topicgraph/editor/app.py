"""What the server answers: one page, and the requests that its script makes."""

import hmac
import os
import shlex
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from flask import Flask, Response, abort, request
from jinja2.utils import htmlsafe_json_dumps

from topicgraph.editor.asked import checked, step_of
from topicgraph.editor.coding_rows import Coded, Sitting, Wanted
from topicgraph.editor.scribe import Scribe
from topicgraph.editor.session import Session, StaleError, View
from topicgraph.errors import TopicGraphError
from topicgraph.support.files import remedy
from topicgraph.text.masking import mask
from topicgraph.wording import Voice, speaking, worded

Json = dict[str, Any]

_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "frame-ancestors 'none'",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
_PAUSES_IN_CODING = 15  # Reading a row is no pause.
_REFUSED = "Use the whole address that topicgraph open printed. It is new each time."


def make_app(session: Session, scribe: Scribe, voice: Voice, port: int, token: str) -> Flask:
    """Every address starts with the ``token``. A cookie would also go to other ports."""
    app = Flask(__name__, static_folder=None)
    app.config["MAX_CONTENT_LENGTH"] = 2_000_000
    sittings: list[Sitting] = []  # At most one.
    latest: list[View] = []  # The draft that was last previewed.
    drawing = threading.Lock()
    hosts = {f"127.0.0.1:{port}", f"localhost:{port}"}

    @app.before_request
    def admit() -> None:
        host, origin = request.headers.get("Host"), request.headers.get("Origin")
        is_ours = origin == f"http://{host}" or (origin is None and request.method == "GET")
        has_token = hmac.compare_digest(request.path.split("/")[1].encode(), token.encode())
        if not (host in hosts and is_ours and has_token):
            abort(Response(_REFUSED, 403, mimetype="text/plain"))

    @app.after_request
    def seal(response: Response) -> Response:
        response.headers.update(_HEADERS)
        return response

    @app.errorhandler(TopicGraphError)
    def refuse(error: TopicGraphError) -> tuple[Json, int]:
        with speaking(voice):
            message = worded(error.message)
        shown = mask(message) if session.rerun.settings.mask else message
        return {"error": shown}, 409 if isinstance(error, StaleError) else 400

    @app.errorhandler(OSError)
    def fail(error: OSError) -> tuple[Json, int]:
        cause = f"Cannot write in {session.folder}: {error.strerror}."
        return {"error": f"{cause} The edit was not made: {remedy(error)}, and try again."}, 507

    @contextmanager
    def turn() -> Iterator[Json]:
        """The session, for one request at a time, and for none that a stale page makes."""
        given = request.get_json() if request.method == "POST" else {}
        scribe.nudge()
        with session.lock, speaking(voice):
            if request.method == "POST":
                session.require(given.get("revision") if isinstance(given, dict) else None)
            yield given
        scribe.nudge()

    def draw_ahead(view: View) -> None:
        """While the user reads the preview. A yes does not wait for it, nor does a later draft."""
        with drawing, speaking(voice):
            if view in latest:
                _ = view.page

    @app.get(f"/{token}/")
    def page() -> Response:
        with turn(), drawing:
            start, rest = session.view.page
            state = htmlsafe_json_dumps(_state(session) | status()).encode()
        return Response(start + state + rest, mimetype="text/html")

    @app.get(f"/{token}/status")
    def status() -> Json:
        return {"revision": session.revision, "behind": scribe.is_behind, "problem": scribe.problem}

    @app.post(f"/{token}/preview")
    def preview() -> Json:
        with turn() as given:
            step = step_of(session, given.get("step"))
            answer = session.preview(step)
            latest[:] = [session.draft(step)]
            threading.Thread(target=draw_ahead, args=latest[:], daemon=True).start()
        return answer

    @app.post(f"/{token}/<any(make, undo, redo):action>")
    def change(action: str) -> Json:
        with turn() as given:
            before = session.view.fitted.topics.ids
            lines = []
            if action == "make":
                step = step_of(session, given.get("step"))
                lines = session.preview(step)["topics"]
                told = session.make(step)
            else:
                told = session.undo() if action == "undo" else session.redo()
            topics = session.view.fitted.topics
        added = [topic for topic in topics.ids if topic not in before]
        heirs = {topic: heir for topic, heir in topics.retired.items() if heir}
        return {"told": told, "lines": lines, "ids": topics.ids, "added": added, "heirs": heirs}

    @app.post(f"/{token}/rows")
    def rows() -> Json:
        with turn() as given:
            sittings[:] = [Sitting.start(session, checked(Wanted, given).kind)]
            return {"rows": sittings[0].rows}

    @app.post(f"/{token}/code")
    def code() -> Json:
        with turn() as given:
            if not sittings:
                raise StaleError("No rows were asked for. Reload the page.")
            session.require(sittings[0].revision)
            sittings[0].code(checked(Coded, given))
            answer = {"revision": session.revision}
        scribe.nudge(_PAUSES_IN_CODING)
        return answer

    @app.post(f"/{token}/learned")
    def learned() -> Json:
        with turn():
            return session.last_change()

    return app


def _state(session: Session) -> Json:
    journal = session.journal
    folder = shortest_name(session.folder)
    return {
        "edits": [entry.told for entry in journal.entries],
        "done": journal.done,
        "setback": mask(session.setback) if session.rerun.settings.mask else session.setback,
        "source": shortest_name(journal.source),
        "folder": folder,
        "command": next_command(session.folder),
    }


def shortest_name(folder: Path) -> str:
    """As it would be typed where the command was started."""
    return os.path.relpath(folder) if folder.is_relative_to(Path.cwd()) else str(folder)


def next_command(folder: Path) -> str:
    return shlex.join(["topicgraph", "update", shortest_name(folder), "NEW_FILE", "--out", "NEXT"])
