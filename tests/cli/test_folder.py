"""A run's folder changes all at once or not at all."""

import errno
import multiprocessing
import os
import re
import resource
import shutil
import signal
import time
from pathlib import Path

import numpy as np
import pytest

from commands import names_in
from flags import contents, refusal, topicgraph, write_month
from tickets import TEXTS, fitted
from topicgraph.store.folder import replacing
from topicgraph.store.plans import Plan
from topicgraph.store.undo import LOCK

OVERWRITE = "predict model march.csv --text text --out run --overwrite"


@pytest.fixture(autouse=True)
def old(texts):
    """The old run has other topics, other files, and one of the user's beside them."""
    write_month("march.csv", TEXTS)
    fitted("none").save("model")
    topicgraph("fit march.csv --group shop --encoder none --topics 3 --out run")
    Path("run/notes.txt").write_text("mine")
    Path("run/model/notes.txt").write_text("mine")
    return contents("run")


def settled():
    """The folder's content, once a killed run's watcher has done."""
    for _ in range(2000):
        if not any(Path("run").glob(".topicgraph-partial-*")):
            break
        time.sleep(0.005)
    return contents("run")


def overwrite(moves_before_death=None):
    def replace(source, target, moves=iter(range(1000))):  # noqa: B008
        if Path(source).suffix == Path(target).suffix and ".partial" in Path(source).name:
            return os.replace(source, target)
        if next(moves) == moves_before_death:
            os.kill(os.getpid(), signal.SIGKILL)
        return os.replace(source, target)

    Path.replace = replace
    topicgraph(OVERWRITE)


def started(*arguments):
    process = multiprocessing.get_context("fork").Process(target=overwrite, args=arguments)
    process.start()
    return process


def restore(old):
    for path in contents("run"):
        path.unlink()
    for path, data in old.items():
        path.write_bytes(data)


def test_an_overwrite_killed_at_twenty_moments_leaves_the_old_run_or_the_new(old):
    start = time.perf_counter()
    started().join()
    duration, new = time.perf_counter() - start, contents("run")
    assert {Path("run/notes.txt"), Path("run/model/notes.txt")} < new.keys()
    assert Path("run/topics_by_group.csv") in old.keys() - new.keys()
    for moment in np.random.default_rng(0).uniform(0, 1.2 * duration, 20):
        restore(old)
        process = started()
        process.join(moment)
        process.kill()
        process.join()
        # The lock is taken just before the watcher starts, and outlives it: see the next test.
        Path("run", LOCK).unlink(missing_ok=True)
        if (found := settled()) != old:
            assert found.keys() == new.keys()
            assert all(found[path] != old.get(path) for path in new if path.suffix != ".txt")
            assert all(found[path] == new[path] for path in new if path.suffix in (".csv", ".npy"))


def test_a_lock_file_that_a_killed_run_left_keeps_no_run_out_and_is_removed():
    Path("run", LOCK).touch()
    topicgraph(OVERWRITE)
    assert not Path("run", LOCK).exists()


@pytest.mark.parametrize("moves", [0, 5, 12, 17])
def test_a_kill_among_the_renames_is_undone(old, moves):
    process = started(moves)
    process.join()
    assert process.exitcode == -signal.SIGKILL
    assert settled() == old


def test_a_kill_while_the_old_files_are_removed_leaves_none_of_them(old):
    def die_at_removal():
        shutil.rmtree = lambda *_, **__: os.kill(os.getpid(), signal.SIGKILL)
        topicgraph(OVERWRITE)

    process = multiprocessing.get_context("fork").Process(target=die_at_removal)
    process.start()
    process.join()
    assert process.exitcode == -signal.SIGKILL
    assert not [path for path in settled() if "partial" in str(path)]
    assert contents("run") != old


def test_a_file_that_is_open_in_excel_is_named_and_nothing_changes(old, monkeypatch):
    def replace(source, target):
        if source == Path("run/topics.csv").absolute():
            raise PermissionError(errno.EACCES, "Access is denied", str(source), None, str(target))
        os.replace(source, target)

    monkeypatch.setattr(Path, "replace", replace)
    assert re.search(r"run/topics.csv: Access is denied.*close the file", refusal(OVERWRITE))
    assert contents("run") == old


@pytest.mark.parametrize(("limit", "name"), [(1000, "run/rows.parquet"), (10**5, "run/model")])
def test_a_failed_write_names_the_users_file(old, limit, name):
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (limit, before[1]))
    try:
        message = refusal(OVERWRITE)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)
    assert name in message
    assert "raise the limit" in message
    assert "partial" not in message
    assert contents("run") == old


def test_only_what_the_earlier_run_wrote_is_removed():
    own = [Path("run", name) for name in ("documents.parquet", "model/weights-mine.safetensors")]
    for path in own:
        path.write_text("mine")
    fitted("none").write_results(TEXTS, "run", overwrite=True, workbook=False)
    assert [path.read_text() for path in own] == ["mine"] * 2
    assert not names_in("run") & {"config.yaml", "results.xlsx", "topics_by_group.csv"}
    assert len(names_in("run/model")) == 4


def test_of_two_runs_into_one_folder_the_second_is_refused():
    with replacing(Path("new"), Plan(False)) as folder:
        (folder / "topics.csv").write_text("first")
        assert "Another run is writing" in refusal("predict model march.csv --out new")
    assert names_in("new") == {"topics.csv", ".topicgraph-run.json"}
