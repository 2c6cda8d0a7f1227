"""Downloads from a hub on the loopback interface that is down, slow or well."""

import os
import subprocess
import sys
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from huggingface_hub import constants, get_session, hf_api, hf_hub_download

from topicgraph import TopicGraphError
from topicgraph.cli.voices import FlagVoice
from topicgraph.vectors import hub
from topicgraph.vectors.sentences import SentenceEncoder
from topicgraph.vectors.teacher import load_teacher
from topicgraph.vectors.word_vectors import MINILM, load_word_vectors
from topicgraph.wording import speaking, worded

MODEL = hub.Pinned("someone/model", "a" * 40)
CONTENT = bytes(range(240))
PATIENCE = 1.0


class Handler(BaseHTTPRequestHandler):
    """Each request takes the server's next behaviour. The last one stays."""

    def do_HEAD(self):
        server = self.server
        server.requests.append(self)
        behaviour = server.plan.pop(0) if len(server.plan) > 1 else server.plan[0]
        if behaviour == "silent":
            server.ended.wait()
            return
        if behaviour == "late":
            time.sleep(1.5 * PATIENCE)
        start = int(self.headers.get("Range", "bytes=0-")[6:-1])
        self.send_response(behaviour if isinstance(behaviour, int) else 206 if start else 200)
        self.send_header("Content-Length", len(CONTENT) - start)
        self.send_header("ETag", '"' + "b" * 40 + '"')
        self.send_header("X-Repo-Commit", MODEL.revision)
        self.send_header("Retry-After", 600)
        self.end_headers()
        if self.command == "GET":
            with suppress(OSError):
                self.send_body(behaviour, CONTENT[start:])

    do_GET = do_HEAD

    def send_body(self, behaviour, body):
        for offset in range(0, len(body), 20):
            self.wfile.write(body[offset : offset + 20])
            if behaviour == "stall":
                self.server.ended.wait()
            if behaviour in ("stall", "cut"):
                return
            if behaviour == "slow":
                time.sleep(PATIENCE / 7)

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.plan, server.requests, server.ended = ["well"], [], threading.Event()
    server.address = f"http://127.0.0.1:{server.server_port}"
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    monkeypatch.setattr(hub, "PATIENCE", PATIENCE)
    monkeypatch.setattr(hub, "_PAUSE", 0.01)
    yield server
    server.ended.set()
    server.shutdown()
    server.server_close()


@pytest.fixture
def empty_cache(server, monkeypatch, tmp_path):
    """The hub's client, as a new user has it, with the server as its hub."""
    template = constants.HUGGINGFACE_CO_URL_TEMPLATE.replace(constants.ENDPOINT, server.address)
    monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
    monkeypatch.setattr(hf_api.api, "endpoint", server.address)
    monkeypatch.setattr(constants, "ENDPOINT", server.address)
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
    monkeypatch.setenv("TOPICGRAPH_CACHE", str(tmp_path / "ours"))
    for name in ("HF_HUB_ETAG_TIMEOUT", "HF_HUB_DOWNLOAD_TIMEOUT", "SENTENCE_TRANSFORMERS_HOME"):
        monkeypatch.delenv(name, raising=False)


@pytest.mark.usefixtures("empty_cache")
class TestAnEmptyCache:
    @pytest.mark.parametrize(
        ("plan", "cause"),
        [
            (["refused"], "refused"),
            (["silent"], "no answer in 1 s"),
            (["well", "silent"], "no answer in 1 s"),
            (["stall"], "nothing arrived for 1 s"),
            ([503], "answered 503"),
            (["well", 429], "answered 429"),
            ([404], "404"),
        ],
    )
    def test_the_default_teacher_fails_soon_and_names_the_way_out(self, plan, cause, server, capfd):
        server.plan = plan
        if plan == ["refused"]:
            server.shutdown()
            server.server_close()
        start = time.monotonic()
        with pytest.raises(TopicGraphError, match=f"Cannot download .*{cause}") as error:
            load_teacher(None, True, "cpu")
        assert time.monotonic() - start < PATIENCE + 4
        with speaking(FlagVoice()):
            assert "--encoder none" in worded(error.value.message)
        assert tuple(capfd.readouterr()) == ("", "")

    @pytest.mark.parametrize(
        ("load", "fix"),
        [
            (lambda: load_teacher(None, False, "cpu"), "sentence_encoder='none'"),
            (lambda: load_teacher("all-mpnet-base-v2", True, "cpu"), "sentence_encoder='none'"),
            (lambda: load_word_vectors("minilm", ["card"]), "word_vectors='corpus'"),
        ],
    )
    def test_every_other_model_fails_alike(self, load, fix, server):
        server.plan = [500]
        with pytest.raises(TopicGraphError, match=f"(?s)Cannot download .*500.*{fix}"):
            load()
        assert len(server.requests) == 3

    def test_a_named_model_fails_when_the_hub_stops_half_way(self, server, monkeypatch):
        # Its client would keep this server's address for the tests that follow.
        monkeypatch.setattr("transformers.utils.hub._hf_api", None, raising=False)
        server.plan = ["well", "silent"]
        with pytest.raises(TopicGraphError, match=r"Cannot download .*no answer"):
            SentenceEncoder(MODEL.repository).network()
        assert len(server.requests) == 2, [request.path for request in server.requests]

    def test_a_failure_that_a_library_swallows_is_still_raised(self, server):
        server.plan = [502]
        with pytest.raises(hub.DownloadError), hub.downloading("it"), suppress(Exception):
            hf_hub_download(MODEL.repository, "modules.json")

    def test_a_name_lookup_that_hangs_is_not_awaited(self, server, monkeypatch):
        def look_up(*_, **__):
            server.ended.wait()
            raise OSError("no such name")

        monkeypatch.setattr("socket.getaddrinfo", look_up)
        with pytest.raises(hub.DownloadError, match="no answer"):
            MODEL.fetch("weights")

    def test_a_slow_download_goes_on_with_a_bar_and_is_made_once(self, server, capsys, monkeypatch):
        monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
        server.plan = ["slow"]
        assert MODEL.fetch("weights").read_bytes() == CONTENT
        assert "Downloading someone/model: 100%" in capsys.readouterr().err
        assert MODEL.fetch("weights").read_bytes() == CONTENT
        assert [request.command for request in server.requests] == ["HEAD", "GET"]

    @pytest.mark.parametrize("plan", [[503, "well"], ["well", "cut", "well"]])
    def test_a_passing_fault_is_overcome(self, plan, server):
        server.plan = plan
        assert MODEL.fetch("weights").read_bytes() == CONTENT

    def test_a_failure_leaves_the_client_and_the_cache_ready_for_another_try(self, server):
        send, server.plan = get_session().send, ["well", "stall", "well"]
        with pytest.raises(hub.DownloadError):
            MODEL.fetch("weights")
        assert get_session().send == send
        assert MODEL.fetch("weights").read_bytes() == CONTENT

    @pytest.mark.parametrize(
        ("kind", "plan"), [("ETAG", ["late", "well"]), ("DOWNLOAD", ["well", "late"])]
    )
    def test_the_users_timeout_is_respected(self, kind, plan, server, monkeypatch):
        monkeypatch.setenv(f"HF_HUB_{kind}_TIMEOUT", "1500000000")
        server.plan = plan
        assert MODEL.fetch("weights").read_bytes() == CONTENT

    def test_requests_tell_nothing_of_the_machine(self, server, monkeypatch):
        monkeypatch.setenv("HF_HUB_DISABLE_TELEMETRY", "1")
        monkeypatch.setattr(constants, "HF_HUB_DISABLE_TELEMETRY", False)  # as if imported first
        MODEL.fetch("weights")
        assert {request.path.rpartition("/")[2] for request in server.requests} == {"weights"}
        assert not any("torch" in request.headers["User-Agent"] for request in server.requests)


def test_the_command_ends_with_one_message(server, tmp_path):
    server.plan = [503]
    env = os.environ | {"HF_ENDPOINT": server.address, "HF_HUB_CACHE": str(tmp_path / "hub")}
    code = "from topicgraph.cli.main import main; main()"
    flags = ["fit", "--encoder", MODEL.repository, "--out", tmp_path / "run"]
    run = subprocess.run([sys.executable, "-c", code, *flags], env=env, capture_output=True)
    assert run.returncode == 1
    assert run.stderr.startswith(b"Error: Cannot download someone/model (the server answered 503).")
    assert b"--encoder none" in run.stderr


def test_cached_models_make_no_request(monkeypatch):
    def use_all():
        for name, is_english in [(None, True), (None, False), (MINILM, True)]:
            teacher = load_teacher(name, is_english, "cpu")
            teacher.encode(["my card"])
            teacher.subwords()

    def record(_, request, **__):
        requests.append(request.url)
        raise OSError("no request was expected")

    requests = []
    use_all()
    monkeypatch.setattr(type(get_session()), "_send_single_request", record)
    use_all()
    assert requests == []
