"""A run replaces only our own files: no input, no file of the user's, and no unapplied edit."""

import errno
import fcntl
import os
import shutil
from functools import partial
from pathlib import Path

import openpyxl
import pytest

import commands
from commands import names_in, read_json, read_rows
from flags import contents, refusal, topicgraph, type_in, write_month
from tickets import TEXTS, fitted
from topicgraph import TopicGraphError, TopicModel
from topicgraph.datasets import read_chunks, read_file
from topicgraph.io.own_results import MANIFEST
from topicgraph.jobs import intake
from topicgraph.report import outputs
from topicgraph.store.folder import replacing
from topicgraph.store.plans import Plan

FIT = "fit march.csv --encoder none --topics 4"
HYDRA = ("dataset=file", "model=distilled", "sentence_encoder=none", "model.num_topics=4")


@pytest.fixture(autouse=True)
def _march(texts):
    write_month("march.csv", TEXTS)
    fitted("none").save("model")


@pytest.fixture
def run():
    topicgraph("predict model march.csv --group shop --out run")
    return Path("run")


def stopped(arguments):
    """The message of a command that must fail, change nothing and not advise overwriting."""
    before, message = contents("."), refusal(arguments)
    assert contents(".") == before
    assert "overwrite" not in message.replace(os.getcwd(), "")
    return message


def test_the_manifest_lists_what_the_run_wrote(run):
    written = {path.relative_to(run).as_posix() for path in contents(run)}
    assert read_json(run / MANIFEST)["files"].keys() == written - {MANIFEST}


@pytest.mark.parametrize("flag", ["", "--overwrite"])
@pytest.mark.parametrize("name", ["topics.csv", "results.xlsx", "documents.csv", "config.yaml"])
def test_an_input_is_never_replaced(name, flag):
    Path("survey").mkdir()
    shutil.copy("march.csv", f"survey/{name}")
    assert f"{name} is an input" in stopped(f"fit survey/{name} --out survey {flag}")


def test_nor_is_an_input_that_a_run_wrote_or_that_has_another_name(run):
    Path("link.csv").symlink_to("run/documents.csv")
    for arguments in (
        "fit link.csv --text text",
        "predict model run/documents.csv --text text --parquet",
        "predict model 'run/doc*.csv' --text text",
        "fit march.csv --stop-words run/topics_by_group.csv",
    ):
        assert "is an input" in stopped(f"{arguments} --out run --overwrite")
    settings = "model_dir=model dataset.path=run/documents.csv output_dir=run overwrite=true"
    assert "is an input" in commands.refusal(*settings.split(), command="predict")
    for argument in "reference", "vectors":
        with pytest.raises(TopicGraphError, match="is an input"):
            fitted("none").write_results(TEXTS, run, overwrite=True, **{argument: "run/topics.csv"})


@pytest.mark.parametrize("in_memory", [10, 1000])
def test_records_know_the_file_that_they_came_from(run, monkeypatch, in_memory):
    monkeypatch.setattr(intake, "IN_MEMORY", in_memory)
    monkeypatch.setattr(intake, "SAMPLE", 10)
    model, before = fitted("none"), contents(".")
    chunks = partial(read_chunks, "run/documents.csv", "text", chunk_size=50)
    for write, docs in (
        (model.write_results, read_file("run/documents.csv", "text")),
        (model.write_results, chunks()),
        (model.write_labels, chunks()),
    ):
        with pytest.raises(TopicGraphError, match=r"documents\.csv is an input"):
            write(docs, run, overwrite=True)
        assert contents(".") == before


@pytest.mark.parametrize(
    "name",
    [
        "config.yaml",
        "metrics.json",
        "report.html",
        "topics_by_group.csv",
        "model/model.json",
        "checkpoint.safetensors",
    ],
)
def test_a_file_of_the_users_is_never_replaced(name):
    Path("mine/model").mkdir(parents=True)
    Path("mine", name).write_text('{"files": ["config.yaml"], "format_version": 1}')
    for flag in "", "--overwrite":
        assert "no run of topicgraph" in stopped(f"{FIT} --group shop --out mine {flag}")


def test_the_users_files_that_are_not_in_the_way_need_no_flag_and_stay():
    Path("mine").mkdir()
    Path("mine/config.yaml").write_text("mine")
    for overwrite in False, True:
        fitted("none").write_results(TEXTS, "mine", overwrite=overwrite)
    assert Path("mine/config.yaml").read_text() == "mine"


@pytest.mark.parametrize("name", ["topics.csv", "documents.csv"])
@pytest.mark.parametrize("flag", ["", "--mask"])
def test_a_file_of_ours_that_the_user_changed_is_theirs(name, flag):
    topicgraph(f"predict model march.csv {flag} --out run")
    with open(f"run/{name}", "a") as file:
        file.write("my notes")
    assert f"{name} was changed" in stopped(f"{FIT} --out run --overwrite")


def test_a_file_that_appears_during_the_run_stays(monkeypatch):
    monkeypatch.setattr(outputs, "write_report", lambda *_, **__: Path("new/topics.csv").touch())
    assert "topics.csv is in the way" in refusal("predict model march.csv --out new")
    assert names_in("new") == {"topics.csv"}


def test_a_page_or_a_model_replaces_only_one_of_ours():
    model, before = fitted("none"), Path("march.csv").read_bytes()
    with pytest.raises(TopicGraphError, match="not a report"):
        model.report(TEXTS, "march.csv")
    assert Path("march.csv").read_bytes() == before
    Path("page.html").touch()
    assert model.report(TEXTS, "page.html") == model.report(TEXTS, "page.html")
    Path("model.json").write_text("{}\n{}\n")
    with pytest.raises(TopicGraphError, match="not a topicgraph model"):
        model.save(".")


@pytest.mark.parametrize("name", ["sweep.md", "sweep.csv", "multirun.yaml"])
def test_a_sweep_leaves_the_users_files(name):
    Path(name).write_text("mine")
    settings = ("dataset.path=march.csv", "seed=0,1", "output_dir=.", "overwrite=true")
    assert "in the way" in commands.refusal("-m", *HYDRA, *settings)
    assert Path(name).read_text() == "mine"


@pytest.mark.parametrize(
    ("sheet", "cells"),
    [
        ("Topics", {"name": "Mine"}),
        ("Topics", {"parent": "Ours"}),
        ("Topics", {"merge_into": "T3"}),
        ("Topics", {"drop": "x"}),
        ("Documents", {"topic_id": "T99"}),
        ("Documents", {"topic_name": "Mine"}),
    ],
)
def test_unapplied_edits_stop_whatever_would_pass_over_them(run, sheet, cells):
    type_in("run/results.xlsx", sheet, 2, **cells)
    for arguments in (
        "update run march.csv --out new",
        "predict run/model march.csv --out new",
        "predict run 'mar*.csv' --out new",
        f"{FIT} --out run",
        f"{FIT} --out run --overwrite",
    ):
        message = stopped(arguments)
        assert "topicgraph edit " in message
        assert f"{sheet}!" in message
    settings = ("model_dir=run/model", "dataset.path=march.csv", "output_dir=new")
    assert "topicgraph edit " in commands.refusal(*settings, command="predict")


def test_python_writes_nothing_until_it_has_the_edits(run):
    writer = fitted("none")
    writer.write_results(TEXTS, run, overwrite=True)
    type_in("run/results.xlsx", "Topics", 2, name="Mine")
    model, before = TopicModel.load("run/model"), contents(".")
    for write in (
        lambda: model.write_results(TEXTS, "new"),
        lambda: model.write_parts("march.csv", "new"),
        lambda: model.write_labels([TEXTS], "new"),
        lambda: model.report(TEXTS),
        lambda: model.save("new"),
        lambda: writer.write_results(TEXTS, "new"),
        lambda: fitted("none").save("run/model"),
    ):
        with pytest.raises(TopicGraphError, match="apply_workbook"):
            write()
    assert contents(".") == before
    model.apply_workbook(run).save("run/model")
    topicgraph("predict run march.csv --out new")
    model.write_results(TEXTS, run, overwrite=True)
    assert [read_rows(f"{name}/topics.csv")[0]["name"] for name in ("new", "run")] == ["Mine"] * 2


def test_after_an_edit_either_folder_can_go_on(run):
    type_in("run/results.xlsx", "Topics", 2, name="Mine")
    command = stopped("update run march.csv --out new").partition("Run topicgraph ")[2]
    topicgraph(command.partition(", and go on")[0])
    topicgraph("update run-edited march.csv --out new")
    assert read_rows("new/topics.csv")[0]["name"] == "Mine"
    assert "rename results.xlsx" in stopped(f"{FIT} --out run --overwrite")
    Path("run/results.xlsx").rename("run/typed.xlsx")
    topicgraph(f"{FIT} --out run --overwrite")


def test_a_workbook_with_only_notes_stops_nothing_and_is_kept(run):
    book = openpyxl.load_workbook("run/results.xlsx")
    book["Topics"]["P2"] = "ask the shop"
    book.save("run/results.xlsx")
    saved = Path("run/results.xlsx").read_bytes()
    topicgraph("predict run march.csv --out new")
    assert "kept as results-earlier-1.xlsx" in topicgraph(f"{FIT} --out run --overwrite")
    assert "kept" not in topicgraph(f"{FIT} --out run --overwrite")
    assert Path("run/results-earlier-1.xlsx").read_bytes() == saved


def test_a_workbook_that_cannot_be_read_may_have_edits(run):
    Path("run/results.xlsx").write_text("locked with a password")
    assert "may have edits" in stopped(f"{FIT} --out run --overwrite")


def test_without_the_systems_locks_a_run_works_and_still_keeps_others_out(monkeypatch):
    def flock(*_):
        raise OSError(errno.ENOLCK, "No locks available")

    monkeypatch.setattr(fcntl, "flock", flock)
    with replacing(Path("new"), Plan(False)):
        assert "Another run is writing" in refusal("predict model march.csv --out new")
    topicgraph("predict model march.csv --out new")
    assert {name for name in names_in("new") if name.startswith(".")} == {MANIFEST}
