"""What the editor refuses, what it keeps private, and what it leaves on disk."""

import copy
import errno
import json
import re
import shutil
import socket
from pathlib import Path

import pytest

import reviews
import scored
from commands import names_in, read_json, read_rows
from editing import editing
from flags import contents, refusal, topicgraph, type_in
from tickets import TEXTS, fitted
from topicgraph import TopicGraphError, TopicModel
from topicgraph.editor import scribe
from topicgraph.jobs import intake
from topicgraph.store.journal import Journal

OLDER = Path(__file__).parents[1] / "cli" / "runs"
RENAME = {"kind": "rename", "topics": ["T1"], "name": "Mine"}


@pytest.fixture(autouse=True)
def _files_wait_for_the_end(monkeypatch):
    monkeypatch.setattr(scribe, "PAUSE", 3600)


def names(run):
    return TopicModel.load(f"{run}/model").topic_names_


def test_only_its_own_page_with_the_token_is_answered():
    with editing("march") as editor:
        assert editor.url.hostname == "127.0.0.1"
        body = {"revision": editor.status["revision"], "step": RENAME}
        refused = [
            editor.request("GET", "/"),
            editor.request("GET", editor.url.path[:-2] + "/"),
            editor.request("GET", "", Host=f"example.org:{editor.url.port}", Origin=None),
            editor.request("GET", "", Origin="http://example.org"),
            editor.request("POST", "/make", body),
            editor.request("POST", "make", body, Origin=None),
            editor.request("POST", "make", body, Origin=f"http://127.0.0.1:{editor.url.port + 1}"),
        ]
        assert {status for status, _ in refused} == {403}
        for path in "documents.csv", "../march/documents.csv", "static/editor.css":
            assert editor.request("GET", path)[0] == 404
        assert editor.request("POST", "make", body | {"revision": "old"})[0] == 409
        token = editor.url.path
    assert not Path("march-edited").exists()
    with editing("march") as editor:
        assert editor.url.path != token


def test_a_bad_step_gets_a_reason_and_changes_nothing():
    everything = ["T1", "T2", "T3", "T4"]
    steps = {
        "kind will not do": {"kind": "burn"},
        "not in this run": {"kind": "drop", "topics": ["T9"]},
        "keep at least one": {"kind": "drop", "topics": everything},
        "at least one topic": {"kind": "reparent", "name": "A"},
        "two different topics": {"kind": "merge", "topics": ["T1"]},
        "one topic": {"kind": "split"},
        "1 to 4 parents": {"kind": "regroup", "count": 9},
        "run's documents": {"kind": "correct", "topics": ["T1"], "rows": [9999]},
        "a name": {"kind": "add", "name": " ", "rows": [0]},
        "another name": {"kind": "add", "name": "T1", "rows": [0]},
    }
    with editing("march") as editor:
        for reason, step in steps.items():
            assert reason in editor.ask("make", **step)["error"]
        assert "nothing to undo" in editor.ask("undo")["error"]
        assert "nothing to redo" in editor.ask("redo")["error"]
    assert not Path("march-edited").exists()


def test_an_edit_that_cannot_be_saved_is_not_made(monkeypatch):
    def full(journal, folder):
        raise OSError(errno.ENOSPC, "No space left on device")

    with editing("march") as editor:
        monkeypatch.setattr(Journal, "write", full)
        assert "free some space" in editor.ask("make", **RENAME)["error"]
        assert "Mine" not in editor.page


def test_the_result_is_the_run_that_the_workbook_would_give():
    with editing("march") as editor:
        editor.ask("make", kind="merge", topics=["T3", "T2"])
        editor.ask("make", **RENAME)
    type_in("march/results.xlsx", "Topics", 2, name="Mine")
    type_in("march/results.xlsx", "Topics", 3, merge_into="T3")
    assert "topicgraph edit" in refusal("open march")
    topicgraph("edit march --out typed")
    assert names_in("march-edited") == names_in("typed")
    for table in Path("typed").glob("*.csv"):
        assert read_rows(f"march-edited/{table.name}") == read_rows(table)


def test_until_the_files_are_written_the_model_comes_from_the_journal():
    with editing("march") as editor:
        editor.ask("make", kind="split", topics=["T2"])
        editor.ask("make", **RENAME)
        shutil.copytree("march-edited", "killed")
    assert names_in("killed") == {"model"}
    assert names("killed")[0] == "Mine"
    assert "topicgraph open" in refusal("open killed")
    for run in "killed", "march-edited":
        topicgraph(f"update {run} next.csv --text text --time day --out after-{run}")
    assert read_rows("after-killed/history.csv") == read_rows("after-march-edited/history.csv")

    Path("march").rename("moved")
    assert names("march-edited")[0] == "Mine"
    with pytest.raises(TopicGraphError, match="no longer in"):
        names("killed")
    with editing("moved --out killed"):
        pass
    assert read_rows("killed/topics.csv")[0]["name"] == "Mine"

    Path("killed/model/edits.json").write_text("{")
    assert "edits.json is damaged" in refusal("update killed next.csv --out next")


def test_no_other_result_is_replaced_unasked():
    shutil.copytree("april", "march-edited")
    other = contents("march-edited")
    assert "holds an earlier result" in refusal("open march --out march-edited")
    assert "stays as it is" in refusal("open march --out march --overwrite")
    for _ in range(2):
        with editing("march") as editor:
            assert "Another topicgraph open" in refusal("open march")
            editor.ask("make", **RENAME)
    assert len(Journal.read(Path("march-edited-2")).entries) == 2
    assert contents("march-edited") == other

    # A run that replaces the editor's also ends its journal, which would lead elsewhere.
    topicgraph("predict march next.csv --text text --out march-edited-2 --overwrite")
    assert "holds an earlier result" in refusal("open march --out march-edited-2")
    with editing("march --out march-edited-2 --overwrite") as editor:
        editor.ask("make", **RENAME)
    assert names("march-edited-2")[0] == "Mine"


def test_what_cannot_be_opened_is_told():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "is in use" in refusal(f"open march --port {taken.getsockname()[1]}")
    assert "cannot be used" in refusal("open march --port 99999")
    assert "no folder" in refusal("open nowhere")
    fitted().write_results(TEXTS, "bare", workbook=False)
    assert "topicgraph predict" in refusal("open bare")
    Path("april/rows.parquet").write_bytes(b"")
    assert "changed after the run" in refusal("open april")
    next(Path("march/model").glob("weights-*")).write_bytes(b"")
    assert "damaged" in refusal("open march")
    assert not list(Path().glob("*-edited"))


@pytest.mark.parametrize("private", [{"mask": True}, {"examples": False}])
def test_what_a_run_keeps_private_is_in_no_answer_and_no_file_to_hand_over(private):
    texts = [f"{text}, write to ann@example.org" for text in TEXTS]
    fitted().write_results(texts, "private", **private)
    with editing("private") as editor:
        answers = [editor.ask("preview", kind="drop", topics=["T1"])]
        answers.append(editor.ask("make", kind="add", name="Few", rows=[0, 1, 2]))
        answers.append(editor.ask("make", kind="split", topics=["T2"]))
        seen = editor.page + json.dumps(answers)
    assert bool(answers[0]["topics"][0]["quotes"]) == ("mask" in private)
    assert ("error" in answers[1]) == ("examples" in private)
    for name in "report.html", "metrics.json", "model/edits.json":
        seen += Path("private-edited", name).read_text(encoding="utf-8")
    assert "ann@example.org" not in seen


@pytest.mark.parametrize("name", ["9411d56/plain", "37e4723/plain", "37e4723/masked"])
def test_a_run_of_an_earlier_release_is_edited(name):
    shutil.copytree(OLDER / name, "old")
    with editing("old") as editor:
        editor.ask("make", **RENAME)
        assert ("ada@example.com" in editor.page) != name.endswith("masked")
    assert names("old-edited")[0] == "Mine"
    for table, keys in {
        "documents.csv": ("id", "text", "topic", "shop", "day"),
        "topics_by_period.csv": ("period", "topic", "size"),
    }.items():
        old, new = (read_rows(f"{run}/{table}") for run in ("old", "old-edited"))
        assert [[row[key] for key in keys] for row in new] == [
            [row[key] for key in keys] for row in old
        ]


def test_a_very_large_run_is_edited_on_a_sample_and_written_whole(monkeypatch):
    monkeypatch.setattr(intake, "IN_MEMORY", 150)
    monkeypatch.setattr(intake, "SAMPLE", 100)
    with editing("march") as editor:
        assert "a random 100 of the 240 documents" in editor.page
        editor.ask("make", kind="split", topics=["T1"])
    assert len(read_rows("march-edited/documents.csv")) == 240
    assert len(read_json("march-edited/metrics.json")["topic_ids"]) == 5


def test_the_audit_is_blind_and_takes_only_the_rows_that_it_offered():
    def post(action, **body):
        body["revision"] = editor.status["revision"]
        return json.loads(editor.request("POST", action, body)[1])

    with editing("march") as editor:
        assert "No rows were asked for" in post("code", row=0, codes=[])["error"]
        offered = post("rows", kind="audit")["rows"]
        assert {shown["codes"] for shown in offered} == {None}
        rows = [shown["row"] for shown in offered]
        other = min(set(range(len(TEXTS))) - set(rows))
        assert "not offered" in post("code", row=other, codes=["T1"])["error"]
        assert "not offered" in post("code", row=rows[0], codes=["T9"])["error"]
        post("code", row=rows[0], codes=["T1"])
        assert (
            "own test" in editor.ask("make", kind="correct", topics=["T2"], rows=rows[:1])["error"]
        )
        editor.ask("make", **RENAME)
        assert "another tab" in post("code", row=rows[1], codes=["T1"])["error"]
    assert names("march-edited")[0] == "Mine"


def test_without_an_edit_the_next_command_goes_on_from_the_opened_run(capsys):
    with editing("march"):
        pass
    assert "Next time: topicgraph update march NEW_FILE" in capsys.readouterr().out
    assert "march-edited" not in names_in()


def test_a_step_that_can_no_longer_be_made_is_undone_and_told():
    with editing("march") as editor:
        editor.ask("make", **RENAME)
        editor.ask("make", kind="drop", topics=["T2"])
    journal = Path("march-edited/model/edits.json")
    journal.write_text(journal.read_text("utf-8").replace('"T2"', '"T9"'), "utf-8")
    with editing("march") as editor:
        assert "This edit failed, and is undone" in editor.page
    assert (names("march-edited")[0], len(names("march-edited"))) == ("Mine", 4)


@pytest.mark.parametrize("run", ["april", "rated"])
def test_the_page_that_is_seen_is_the_one_that_is_written(run):
    def drawn(page):
        data = json.loads(re.search(r'id="data">(.*?)</script>', page)[1])
        data["features"] = {name: own for name, own in data["features"].items() if own}
        return data | {"editor": None}

    if run == "rated":
        model = copy.deepcopy(reviews.fitted())
        model.write_results(scored.TEXTS, run, scores=scored.SCORES)
    with editing(run) as editor:
        for step in (
            {"kind": "split", "topics": ["T1"]},
            {"kind": "merge", "topics": ["T2", "T3"]},
            {"kind": "correct", "topics": ["T4"], "rows": [0]},
            {"kind": "reparent", "topics": ["T4"], "name": "Apart"},
            RENAME,
        ):
            assert "told" in editor.ask("make", **step)
            seen = editor.page
    assert drawn(seen) == drawn(Path(f"{run}-edited/report.html").read_text(encoding="utf-8"))
    assert ('id="drivers"' in seen) == (run == "rated")
