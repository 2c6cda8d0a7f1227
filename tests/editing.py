"""``topicgraph open``, in a thread of this process or in a process of its own."""

import http.client
import json
import queue
import re
import shlex
import subprocess
import sys
import threading
from contextlib import contextmanager
from urllib.parse import urlsplit

import pytest

from topicgraph.cli.main import main
from topicgraph.editor import serving


class Editor:
    """Asks what the page's script would."""

    def __init__(self, address, process=None):
        self.address, self.process = address, process
        self.url = urlsplit(address)

    def request(self, method, path, body=None, **headers):
        """The status and the text. A header that is ``None`` is left out."""
        usual = {"Origin": f"http://{self.url.netloc}", "Content-Type": "application/json"}
        headers = {name: value for name, value in (usual | headers).items() if value}
        connection = http.client.HTTPConnection(self.url.hostname, self.url.port)
        path = path if path.startswith("/") else self.url.path + path
        connection.request(method, path, None if body is None else json.dumps(body), headers)
        response = connection.getresponse()
        return response.status, response.read().decode()

    @property
    def page(self):
        return self.request("GET", "")[1]

    @property
    def status(self):
        return json.loads(self.request("GET", "status")[1])

    def ask(self, action, **step):
        body = {"revision": self.status["revision"], "step": step}
        return json.loads(self.request("POST", action, body)[1])


@contextmanager
def editing(arguments):
    """Leaving the block is Ctrl+C."""
    servers, news = [], queue.Queue()
    make_server = serving.make_server

    def kept(*arguments, **options):
        servers.append(make_server(*arguments, **options))
        return servers[-1]

    def run():
        try:
            main(["open", *shlex.split(arguments)])
        except BaseException as error:
            news.put(error)

    thread = threading.Thread(target=run, daemon=True)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(serving, "make_server", kept)
        patch.setattr(serving.webbrowser, "open", news.put)
        thread.start()
        address = news.get(timeout=300)
    if isinstance(address, BaseException):
        raise address
    try:
        yield Editor(address)
    finally:
        servers[0].shutdown()
        thread.join()
    if not news.empty():
        raise news.get()


@contextmanager
def editing_apart(run):
    # A shell's background jobs, as tests may be, start out deaf to Ctrl+C.
    code = """if True:
        import signal
        from topicgraph.cli.main import main
        signal.signal(signal.SIGINT, signal.default_int_handler)
        main()
    """
    command = [sys.executable, "-c", code, "open", run, "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            greeting = process.stdout.readline() + process.stdout.readline()
            yield Editor(re.search(r"http://\S+", greeting)[0], process)
        finally:
            process.kill()
