"""The commands on reviews: every count is of the texts that mention a topic."""

from functools import partial
from pathlib import Path

import openpyxl
import pandas as pd
import pytest

from commands import read_json, read_rows, write_rows
from flags import refusal, topicgraph, type_in
from reviews import TEXTS, THEMES, fitted, reviews
from topicgraph.cli import inputs
from topicgraph.datasets import read_chunks
from topicgraph.jobs import intake
from workbooks import columns

COLUMNS = "--text text --group shop --time day --id id"
SPIKE = "the staff were friendly, parking is cheap. the hotel staff were rude"  # mainly on staff
USUAL = {theme: said for theme, said in THEMES.items() if theme != "parking"}


@pytest.fixture(autouse=True)
def _month(texts):
    written = [*reviews(700, 2, USUAL)[0], *reviews(100, 3)[0], "no comment", "So there we were."]
    rows = [(text, "ab"[n % 2], f"2025-03-{1 + n % 20:02}") for n, text in enumerate(written)]
    rows += [(SPIKE, "a", "2025-03-09")] * 30
    write_rows("month.csv", [("id", "text", "shop", "day"), *numbered(rows)])
    fitted().save("model")


def numbered(rows):
    return [(f"r{number}", *row) for number, row in enumerate(rows)]


def sheet(run, title):
    return columns(openpyxl.load_workbook(f"{run}/results.xlsx")[title])


def test_the_command_says_what_it_chose_and_obeys_by():
    write_rows("few.csv", [("text",), *zip(TEXTS)])
    printed = topicgraph("fit few.csv --encoder none --out cut")
    assert "each passage gets a topic. --by text" in printed
    assert "texts that mention a topic" in printed
    topicgraph("fit few.csv --encoder none --by text --out whole")
    assert [read_json(f"{run}/metrics.json")["by"] for run in ("cut", "whole")] == [
        *("passage", "text")
    ]
    assert pd.read_csv("whole/mentions.csv")["passage"].tolist() == TEXTS
    assert "--by" in refusal("fit few.csv --by clause")


def test_the_tables_count_the_texts_of_mentions_csv():
    topicgraph(f"predict model month.csv {COLUMNS} --out run")
    mentions, documents = pd.read_csv("run/mentions.csv"), pd.read_csv("run/documents.csv")
    assert list(mentions) == ["id", "start", "end", "passage", "topic_id", "topic_name", "tone"]
    both = mentions.merge(documents[["id", "text", "shop", "fits"]])
    assert [row.text[row.start : row.end] for row in both.itertuples()] == list(both["passage"])

    expected = both[both["fits"]].groupby(["shop", "topic_id"])["id"].nunique()
    groups = pd.read_csv("run/topics_by_group.csv").dropna(subset="topic_id")
    assert groups.set_index(["group", "topic_id"])["size"].to_dict() == expected.to_dict()
    assert set(groups["total"]) == {400 + 30, 401}
    assert set(groups["counted"]) == {"texts that mention the topic"}
    spikes = read_json("run/metrics.json")["spikes"]
    parking = mentions.set_index("passage")["topic_id"]["parking is cheap"].iloc[0]
    assert {(spike["topic_id"], spike["period"]) for spike in spikes} == {(parking, "2025-03-09")}
    assert sheet("run", "Mentions")["passage"] == list(mentions["passage"])


@pytest.mark.parametrize(("threads", "flag"), [(1, "--parquet"), (2, "")])
def test_streamed_mentions_and_counts_are_those_of_the_whole_file(monkeypatch, threads, flag):
    topicgraph(f"predict model month.csv {COLUMNS} --out whole")
    monkeypatch.setattr(intake, "IN_MEMORY", 400)
    monkeypatch.setattr(intake, "SAMPLE", 300)
    monkeypatch.setattr(inputs, "read_chunks", partial(read_chunks, chunk_size=250))
    monkeypatch.setenv("OMP_NUM_THREADS", str(threads))
    topicgraph(f"predict model month.csv {COLUMNS} {flag} --out streamed")
    for table in ("topics_by_group.csv", "topics_by_period.csv"):
        assert read_rows(f"streamed/{table}") == read_rows(f"whole/{table}")
    for key in ("apart", "spikes", "trends"):
        assert read_json("streamed/metrics.json")[key] == read_json("whole/metrics.json")[key]
    read = pd.read_parquet if flag else pd.read_csv
    found = read(next(Path("streamed").glob("mentions.*")))
    pd.testing.assert_frame_equal(found, pd.read_csv("whole/mentions.csv"))


def test_each_of_many_files_gets_its_mentions():
    Path("in").mkdir()
    write_rows("in/a.csv", [("text",), *zip(TEXTS[:20])])
    write_rows("in/b.csv", [("text",), ("So there we were.",)])
    topicgraph("predict model in/*.csv --text text --out run")
    assert len(pd.read_csv("run/mentions-parts/a.csv")) == len(fitted().mentions(TEXTS[:20]))
    assert pd.read_csv("run/mentions-parts/b.csv").empty


def test_a_passage_is_masked_even_when_its_cue_lies_before_it():
    secret = "the staff were rude about my booking: QX7PL the wifi seemed slow, ring 0207 946 0123"
    write_rows("private.csv", [("text",), *zip([secret, *TEXTS[:9]])])
    printed = topicgraph("predict model private.csv --text text --mask --out run")
    assert "except in documents.csv, mentions.csv" in printed
    assert "QX7PL the wifi seemed slow" in list(pd.read_csv("run/mentions.csv")["passage"])
    assert "[number] the wifi seemed slow" in sheet("run", "Mentions")["passage"]
    assert "QX7PL" not in Path("run/report.html").read_text(encoding="utf-8")


def test_two_passages_that_share_a_masked_number_both_show_its_placeholder():
    secret = "the staff were rude about 4111 1111, 1111 1111 the wifi seemed slow"
    write_rows("private.csv", [("text",), *zip([secret, *TEXTS[:9]])])
    topicgraph("predict model private.csv --text text --mask --out run")
    assert pd.read_csv("run/mentions.csv")["passage"][0].endswith("about 4111 1111")
    first, second, *_ = sheet("run", "Mentions")["passage"]
    assert first.endswith("about [number]")
    assert second == "[number] the wifi seemed slow"


def test_a_mention_is_corrected_in_the_workbook():
    write_rows("few.csv", [("text",), *zip(TEXTS[:40])])
    topicgraph("predict model few.csv --text text --out run")
    before = pd.read_csv("run/mentions.csv")
    other = before["topic_id"][0]
    type_in("run/results.xlsx", "Mentions", 3, topic_id=other)
    assert "1 mention corrected" in topicgraph("edit run --out edited")
    after = pd.read_csv("edited/mentions.csv")
    assert before["topic_id"][1] != after["topic_id"][1] == other
    kept = before["topic_id"] != before["topic_id"][1]
    assert after["topic_id"][kept].equals(before["topic_id"][kept])
