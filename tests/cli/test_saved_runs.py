"""Run folders of format 3 and later open whole: their answers, history, workbook and audit."""

import json
import shutil
from pathlib import Path

import pytest

from commands import read_json, read_rows, write_rows
from flags import topicgraph, type_in
from reviews import reviews
from saved_runs import FOLDER, answers
from topicgraph import TopicModel
from topicgraph.store.migrations import FORMAT_VERSION

each_version = pytest.mark.parametrize("version", range(3, FORMAT_VERSION + 1))


def copy(version, name):
    shutil.copytree(FOLDER / f"format-{version}" / name, "old")


@each_version
@pytest.mark.parametrize("name", ["reviews", "coded"])
def test_its_model_gives_the_same_mentions_and_tones(version, name):
    copy(version, name)
    expected = json.loads((FOLDER / f"format-{version}" / f"{name}.json").read_text())
    found = answers(Path("old"))
    assert found["ids"] == expected["ids"]
    assert found["mentions"] == [pytest.approx(row, abs=0.002) for row in expected["mentions"]]


@each_version
def test_its_model_gives_the_same_main_topics(version):
    copy(version, "reviews")
    rows = read_rows("old/documents.csv")
    found = TopicModel.load("old/model").predict([row["text"] for row in rows])
    assert found.tolist() == [int(row["topic"]) for row in rows]


@each_version
def test_its_history_scores_and_mask_go_on(version):
    copy(version, "reviews")
    rows = [(text, "ada@example.com", "2025-05-09", 5) for text in reviews(30, seed=5)[0]]
    write_rows("may.csv", [("body", "shop", "day", "stars"), *rows])
    topicgraph("predict old may.csv --out may")
    before = read_rows("old/history.csv")
    assert read_rows("may/history.csv")[: len(before)] == before
    assert read_json("may/metrics.json")["history"]["this_run"]["score"] == 5
    assert "ada@" not in Path("may/report.html").read_text(encoding="utf-8")


@each_version
@pytest.mark.parametrize(("name", "table"), [("reviews", "drivers"), ("coded", "accuracy")])
def test_its_workbook_is_applied_and_nothing_else_changes(version, name, table):
    copy(version, name)
    type_in("old/results.xlsx", "Topics", 2, name="Mine")
    topicgraph("edit old --out new")
    assert read_rows("new/topics.csv")[0]["name"] == "Mine"
    for file in f"{table}.csv", "mentions.csv":
        old, new = (
            [
                {key: cell for key, cell in row.items() if "name" not in key}
                for row in read_rows(path)
            ]
            for path in (f"old/{file}", f"new/{file}")
        )
        assert new == old
