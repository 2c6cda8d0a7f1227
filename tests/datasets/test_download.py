import hashlib
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from topicgraph import TopicGraphError
from topicgraph.datasets.download import RemoteFile, fetch

CONTENT = b"one line\n" * 1000


@pytest.fixture
def requests():
    return []


@pytest.fixture
def remote(tmp_path, monkeypatch, requests):
    """A file on a loopback server, with an empty data folder and an empty cache."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            requests.append(self.path)
            if self.path == "/gone":
                return self.send_error(404)
            self.send_response(200)
            self.send_header("Content-Length", str(len(CONTENT)))
            self.end_headers()
            self.wfile.write(CONTENT[:100] if self.path == "/cut" else CONTENT)

        def log_message(self, *_):
            pass

    monkeypatch.setenv("TOPICGRAPH_DATA", str(tmp_path / "data"))
    monkeypatch.setenv("TOPICGRAPH_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("TOPICGRAPH_OFFLINE", "0")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/whole"
        yield RemoteFile("toy", "toy.txt", url, hashlib.sha256(CONTENT).hexdigest())
        server.shutdown()


def test_parallel_jobs_download_once(remote, requests, tmp_path):
    with ThreadPoolExecutor(4) as pool:
        contents = list(pool.map(lambda _: fetch(remote).read_bytes(), range(4)))
    assert contents == [CONTENT] * 4
    assert fetch(remote) == tmp_path / "cache" / "toy" / "toy.txt"
    assert requests == ["/whole"]


def test_own_folder_comes_before_the_cache_and_is_not_checked(remote, requests, tmp_path):
    for root in ("cache", "data"):
        (tmp_path / root / "toy").mkdir(parents=True)
        (tmp_path / root / "toy" / "toy.txt").write_text(root)
        assert fetch(remote).read_text() == root
    assert not requests


@pytest.mark.parametrize(
    ("route", "sha256", "cause"),
    [("whole", "0" * 64, "checksum"), ("cut", None, "cut short"), ("gone", None, "404")],
)
def test_failed_download_leaves_nothing(remote, tmp_path, route, sha256, cause):
    bad = replace(remote, url=remote.url.replace("whole", route), sha256=sha256 or remote.sha256)
    with pytest.raises(TopicGraphError, match=cause):
        fetch(bad)
    assert [file for file in (tmp_path / "cache" / "toy").iterdir() if file.suffix != ".lock"] == []
    assert fetch(remote).read_bytes() == CONTENT


def test_offline_says_which_file_to_put_where(remote, requests, tmp_path, monkeypatch):
    monkeypatch.setenv("TOPICGRAPH_OFFLINE", "1")
    with pytest.raises(TopicGraphError) as error:
        fetch(remote)
    assert f"{remote.url} as {tmp_path / 'data' / 'toy' / 'toy.txt'}" in str(error.value)
    assert not requests
