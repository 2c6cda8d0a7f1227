"""Runs that are too large for memory, with the limits lowered to a few hundred rows."""

import os
import signal
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest
from distributed import Client, LocalCluster

from commands import names_in, read_json, read_rows, write_rows
from flags import refusal, topicgraph, type_in
from tickets import LATER, TEXTS, fitted, tickets
from topicgraph import TopicModel
from topicgraph.cli import inputs
from topicgraph.datasets import Records, read_chunks
from topicgraph.io.formats import delimited
from topicgraph.jobs import intake
from topicgraph.text import documents

COLUMNS = "--text text --group shop --time day --label theme"
TABLES = ("topics_by_group.csv", "topics_by_period.csv")
COUNTED = ("apart", "spikes", "trends", "group_shifts", "removed", "dates", "unlabelled_documents")


def year():
    """1,500 rows: a spike, shops spelt two ways, non-answers, misfits and missing dates."""
    texts, themes = tickets(275, seed=3)
    rows = [
        (text, ["north", "North ", "north", "south"][n % 4], f"{1 + n % 20}.3.2025 9:15", theme)
        for n, (text, theme) in enumerate(zip(texts, themes, strict=True))
    ]
    rows += [(text, "south", "9.3.2025", "delivery") for text in texts[:200]]
    rows += [(text, "south", "", "") for text in tickets(160, LATER)[0]]
    rows += [("no comment", "north", "soon", ""), ("'=my bill", "south", "1.3.2025", "")] * 20
    return [rows[n] for n in np.random.default_rng(0).permutation(len(rows))]


@pytest.fixture(autouse=True)
def _year(texts):
    write_rows("year.csv", [("text", "shop", "day", "theme"), *year()])
    fitted("none").save("model")


@pytest.fixture
def streaming(monkeypatch):
    def start(threads=1):
        monkeypatch.setattr(intake, "IN_MEMORY", 400)
        monkeypatch.setattr(intake, "SAMPLE", 300)
        monkeypatch.setattr(inputs, "read_chunks", partial(read_chunks, chunk_size=250))
        monkeypatch.setenv("OMP_NUM_THREADS", str(threads))

    return start


def assert_same_counts(run, expected="whole"):
    ours, theirs = (read_json(f"{name}/metrics.json") for name in (run, expected))
    assert theirs["spikes"]
    assert all(theirs["apart"][key] for key in ("no_answer", "misfits"))
    assert {key: ours[key] for key in COUNTED} == {key: theirs[key] for key in COUNTED}
    assert ours["nmi"] == pytest.approx(theirs["nmi"])
    for table in TABLES:
        assert read_rows(f"{run}/{table}") == read_rows(f"{expected}/{table}")


def test_few_rows_are_streamed_if_they_are_long_and_keep_their_matrix(monkeypatch):
    topicgraph(f"predict model year.csv {COLUMNS} --out whole")
    monkeypatch.setattr(intake, "CHARACTERS_IN_MEMORY", 5_000)
    monkeypatch.setattr(intake, "FEWEST_ROWS", 300)
    monkeypatch.setattr(intake, "SAMPLE", 300)
    monkeypatch.setattr(delimited, "LARGE_BYTES", 0)
    assert "a random 300" in topicgraph(f"predict model year.csv {COLUMNS} --out streamed")
    assert_same_counts("streamed")
    assert np.load("streamed/doc_topics.npy") == pytest.approx(np.load("whole/doc_topics.npy"))
    assert read_rows("streamed/mentions.csv") == read_rows("whole/mentions.csv")

    for run, rows in {"whole": 1_500, "streamed": 300}.items():  # An edit leaves each as it was.
        type_in(f"{run}/results.xlsx", "Topics", 2, name="Renamed")
        topicgraph(f"edit {run} --out edited-{run}")
        assert openpyxl.load_workbook(f"edited-{run}/results.xlsx")["Documents"].max_row == rows + 1


@pytest.mark.parametrize("threads", [1, 2])
def test_running_totals_give_what_the_whole_file_does(streaming, threads):
    topicgraph(f"predict model year.csv {COLUMNS} --out whole")
    streaming(threads)
    printed = topicgraph(f"predict model year.csv {COLUMNS} --out streamed")
    assert_same_counts("streamed")
    tables = (pd.read_csv(f"{run}/documents.csv") for run in ("streamed", "whole"))
    pd.testing.assert_frame_equal(*tables)
    assert names_in("streamed") == names_in("whole") - {"doc_topics.npy", "mentions.csv"}
    assert "--doc-topics writes it" in printed
    assert "in 1,500 documents" in Path("streamed/report.html").read_text(encoding="utf-8")


def test_parquet_and_the_proportions_on_request(streaming):
    topicgraph("predict model year.csv --text text --out whole")
    streaming()
    topicgraph("predict model year.csv --text text --parquet --doc-topics --out streamed")
    assert not Path("streamed/documents.csv").exists()
    expected = pd.read_csv("whole/documents.csv", keep_default_na=False)
    pd.testing.assert_frame_equal(pd.read_parquet("streamed/documents.parquet"), expected)
    np.testing.assert_allclose(
        *(np.load(f"{n}/doc_topics.npy") for n in ("streamed", "whole")), atol=1e-5
    )


def test_a_streamed_fit_finds_the_themes_in_any_order_of_the_rows(streaming):
    streaming()
    write_rows("turned.csv", [("text", "shop", "day", "theme"), *year()[::-1]])
    options = "--encoder none --encoder-texts 100 --topics 5"
    for name in "year", "turned":
        printed = topicgraph(f"fit {name}.csv {COLUMNS} {options} --out {name}")
    assert "of the 1,500 documents" in printed
    assert read_json("year/metrics.json")["nmi"] > 0.9
    found = [
        [row["topic_name"] for row in read_rows(f"{n}/documents.csv")] for n in ("year", "turned")
    ]
    assert found[0] == found[1][::-1]


@pytest.mark.parametrize("flag", ["", "--parquet"])
def test_a_streamed_run_can_be_updated_and_edited(streaming, flag):
    streaming()
    topicgraph(f"update model year.csv {COLUMNS} {flag} --out first")
    assert read_json("first/metrics.json")["new_topic_ids"]
    book = openpyxl.load_workbook("first/results.xlsx")
    assert "a random 300 of the 1,500 rows" in book["Left out"]["A2"].value
    position, text, _, topic = (cell.value for cell in book["Documents"][301][:4])
    assert year()[position][0] == text
    other = "T2" if topic == "T1" else "T1"
    type_in("first/results.xlsx", "Documents", 301, topic_id=other)
    topicgraph("edit first --out second")
    rows = (
        pd.read_parquet("second/documents.parquet") if flag else pd.read_csv("second/documents.csv")
    )
    assert rows["text"].tolist() == [row[0] for row in year()]
    assert rows["topic_id"][position] == other
    assert names_in("second") == names_in("first")


def test_an_error_names_the_row_in_the_file(streaming, monkeypatch):
    streaming()
    monkeypatch.setattr(documents, "MAX_DOCUMENT_LENGTH", 500)
    write_rows("long.csv", [("text",), *zip([*TEXTS * 3, "word " * 200])])
    assert "row 720 (counting from 0)" in refusal("predict model long.csv --out new")
    assert not Path("new").exists()


@pytest.mark.parametrize("change", [lambda content: content[:50_000], lambda content: content * 2])
def test_a_file_that_changes_while_it_is_read_is_noticed(change):
    def chunks():
        for number, chunk in enumerate(read_chunks("year.csv", "text", chunk_size=100)):
            if number == 1:
                Path("year.csv").write_bytes(change(Path("year.csv").read_bytes()))
            yield chunk

    with pytest.raises(ValueError, match=r"year\.csv changed while"):
        fitted("none").write_labels(chunks(), "new")
    assert names_in("new") == set()


def test_chunks_must_have_the_same_columns():
    chunks = [Records(TEXTS), Records(TEXTS, groups=TEXTS)]
    with pytest.raises(ValueError, match="differ in their columns"):
        fitted("none").write_results(iter(chunks), "new")


def test_columns_may_be_arrays():
    records = Records(TEXTS, ids=np.arange(240).astype(str), groups=np.array(["a", "b"] * 120))
    fitted("none").write_results(records, "new")
    assert {row["group"] for row in read_rows("new/topics_by_group.csv")} == {"a", "b"}


def write_parts(count):
    Path("parts").mkdir()
    Path("parts/_temporary").mkdir()
    for name in "_SUCCESS", "_temporary/00.csv", "README.md":
        Path("parts", name).write_text("text\nnot a part")
    write_rows("parts/empty.csv", [("text", "shop", "day", "theme")])
    for number, rows in enumerate(np.array_split(np.array(year(), object), count)):
        write_rows(f"parts/{number:02}.csv", [("text", "shop", "day", "theme"), *rows])


def assert_parts_are_the_whole(count):
    topicgraph(f"predict model year.csv {COLUMNS} --out whole")
    assert_same_counts("new")
    assert names_in("new/documents-parts") == {f"{number:02}.csv" for number in range(count)}
    rows = [
        row for path in sorted(Path("new/documents-parts").iterdir()) for row in read_rows(path)
    ]
    assert [row["topic"] for row in rows] == [
        row["topic"] for row in read_rows("whole/documents.csv")
    ]


def test_a_pattern_gives_a_part_for_each_file_and_one_report():
    write_parts(3)
    printed = topicgraph(f"predict model 'parts/*.csv' {COLUMNS} --out new")
    assert "1 file ('empty'): Skipped" in printed
    assert_parts_are_the_whole(3)
    assert "No file matches" in refusal("predict model 'parts/*.tsv' --out none")


def test_the_parts_dates_are_refused_before_any_is_labelled(monkeypatch):
    def write(name, days):
        rows = [(text, f"{days[row % len(days)]}/03/2025") for row, text in enumerate(TEXTS[:20])]
        write_rows(name, [("text", "day"), *rows])

    write("part-1.csv", ["01", "02"])
    write("part-2.csv", ["04", "05"])
    with monkeypatch.context() as patch:
        patch.delattr("topicgraph.jobs.labelling.Labeller.label_parts")
        assert "--date-order" in refusal("predict model 'part-*.csv' --time day --out new")
    write("part-3.csv", ["20", "21"])
    assert "day first" in topicgraph("predict model 'part-*.csv' --time day --out new")


@pytest.fixture(scope="module")
def cluster():
    options = {"threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=2, **options) as cluster, Client(cluster) as client:
        yield client


def test_a_cluster_goes_on_after_losing_a_worker(cluster):
    write_parts(30)
    victim, killed = next(iter(cluster.run(os.getpid).values())), []

    def kill_at_work():
        while not any(Path("new").glob(".*/new/documents-parts/*")) and not killed:
            time.sleep(0.005)
        os.kill(victim, signal.SIGKILL)
        killed.append(not Path("new/report.html").exists())

    threading.Thread(target=kill_at_work, daemon=True).start()
    topicgraph(f"predict model parts {COLUMNS} --scheduler {cluster.scheduler.address} --out new")
    assert killed == [True]
    assert_parts_are_the_whole(30)


def test_a_fault_in_one_part_names_it_and_writes_nothing(cluster):
    write_parts(3)
    write_rows("parts/01.csv", [("other", "columns"), ("a", "b")])
    flags = f"--text text --scheduler {cluster.scheduler.address} --out new"
    assert "01.csv has no column 'text'" in refusal(f"predict model parts {flags}")
    assert not Path("new").exists()


@pytest.mark.parametrize("encoder", [None, "none"])
def test_a_loaded_model_works_inside_a_users_own_job(cluster, encoder):
    fitted(encoder).save("model")
    model = TopicModel.load("model")
    expected = model.predict(TEXTS)
    jobs = cluster.map(TopicModel.predict, [cluster.scatter(model)] * 2, [TEXTS[:100], TEXTS[100:]])
    np.testing.assert_array_equal(np.concatenate(cluster.gather(jobs)), expected)
    with ThreadPoolExecutor(4) as threads:
        found = threads.map(TopicModel.load("model").predict, np.array_split(TEXTS, 8))
    np.testing.assert_array_equal(np.concatenate(list(found)), expected)
