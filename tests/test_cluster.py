"""A Dask cluster that cannot do the work."""

import json
import subprocess
import sys
import threading
import time

import pytest
from distributed import LocalCluster

from topicgraph.errors import TopicGraphError
from topicgraph.jobs import workers


@pytest.fixture
def empty(monkeypatch):
    monkeypatch.setattr(workers, "_POLL_SECONDS", 0.05)
    options = {"protocol": "tcp", "host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=0, processes=False, threads_per_worker=1, **options) as cluster:
        yield cluster


def test_a_scheduler_without_workers_is_not_awaited_for_ever(empty, monkeypatch, capsys):
    monkeypatch.setattr(workers, "WORKER_WAIT_SECONDS", 0.2)
    with pytest.raises(TopicGraphError, match="has no workers"):
        list(workers.on_cluster(abs, [-1], empty.scheduler_address))
    assert capsys.readouterr().err.count("for a worker to join") == 1


def test_a_worker_may_join_late_and_its_errors_are_its_own(empty, tmp_path):
    threading.Timer(0.5, empty.scale, [1]).start()
    assert list(workers.on_cluster(abs, [-1, -2], empty.scheduler_address)) == [1, 2]
    with pytest.raises(FileNotFoundError):
        list(workers.on_cluster(open, [tmp_path / "absent"], empty.scheduler_address))


def test_a_lost_scheduler_is_named(tmp_path, monkeypatch):
    about = tmp_path / "scheduler.json"
    command = [sys.executable, "-m", "distributed.cli.dask_scheduler", "--scheduler-file", about]
    command += ["--host", "127.0.0.1", "--port", "0", "--dashboard-address", "127.0.0.1:0"]
    with subprocess.Popen([*command, "--no-dashboard"], stderr=subprocess.DEVNULL) as scheduler:
        try:
            while not (about.exists() and about.read_text().endswith("}")):
                assert scheduler.poll() is None
                time.sleep(0.05)
            # The notice about workers comes while the work is awaited.
            monkeypatch.setattr(workers, "print", lambda *_, **__: scheduler.kill(), raising=False)
            with pytest.raises(TopicGraphError, match="was lost"):
                list(workers.on_cluster(abs, [-1], json.loads(about.read_text())["address"]))
        finally:
            scheduler.kill()
