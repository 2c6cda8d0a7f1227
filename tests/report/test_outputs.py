import csv
import json
import tracemalloc

import numpy as np
import pytest

from report_results import make_result, tickets
from topicgraph.io.records import Records
from topicgraph.report import outputs
from topicgraph.report.document_files import DocumentWriter
from topicgraph.store.folder import replacing
from topicgraph.store.plans import Plan
from topicgraph.topics.labels import Labels
from workbooks import spiking

COLUMNS = ["id", "text", "topic", "probability", "status", "topic_name"]
FILES = {"topics.csv", "documents.csv", "doc_topics.npy", "metrics.json", "report.html"}


def rows(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.reader(file))


def write_outputs(result, folder):
    about = result.names, result.topic_ids, result.parents
    labels = Labels(result.theta, result.assignments, result.status, result.fits)
    with replacing(folder, Plan(True)) as new, DocumentWriter(new, *about) as writer:
        writer.append(writer.render(0, result.records, labels))
        outputs.write_outputs(result, new)


def chunk(size, num_topics=2):
    theta = np.random.default_rng(size).random((size, num_topics), np.float32)
    return Records(["a text"] * size), Labels(theta, theta.argmax(1), np.zeros(size, int))


def write_chunks(folder, chunks, num_topics=2):
    start = 0
    with DocumentWriter(folder, *[["name"] * num_topics] * 3) as writer:
        for records, labels in chunks:
            writer.append(writer.render(start, records, labels))
            start += len(records)


def test_documents_keep_their_order_ids_and_columns(tmp_path):
    columns = {"topic": list("1234"), "input_topic": list("5678"), "=x": ["@a", "-1", "", "NA"]}
    texts = ["card declined", "", '=HYPERLINK("x")', "app\ncrashes \ud800"]
    result = make_result(texts, [0, -1, 1, 1], ids=list("abcd"), columns=columns)
    result.names = ["Cards", "+App"]
    write_outputs(result, tmp_path)
    assert [row[:-3] for row in rows(tmp_path / "documents.csv")] == [
        [*COLUMNS, "input_input_topic", "input_topic", "'=x"],
        ["a", "card declined", "0", "0.954545", "ok", "Cards", "1", "5", "'@a"],
        ["b", "", "-1", "0.0", "empty", "", "2", "6", "-1"],
        ["c", '\'=HYPERLINK("x")', "1", "0.954545", "ok", "'+App", "3", "7", ""],
        ["d", "app\ncrashes \ufffd", "1", "0.954545", "ok", "'+App", "4", "8", "NA"],
    ]
    np.testing.assert_array_equal(np.load(tmp_path / "doc_topics.npy"), result.theta)
    assert rows(tmp_path / "topics.csv")[2][:3] == ["1", "'+App", "2"]


def test_metrics_are_strict_json_with_the_findings(tmp_path):
    result = tickets(num_topics=4, times=["2024-04-03"] * 119 + ["soon"])
    result.metrics |= {"umass": np.float32("nan"), "timings": {"train": np.float32(1.5)}}
    write_outputs(result, tmp_path)
    metrics = json.loads((tmp_path / "metrics.json").read_text())
    assert (metrics["npmi"], metrics["umass"], metrics["timings"]) == (0.125, None, {"train": 1.5})
    assert [(found["kind"], found["topics"]) for found in metrics["health"]] == [
        ("unused_topics", [3])
    ]
    assert metrics["dates"] == {"period": "day", "blank": 0, "unreadable": 1}


def test_breakdowns_are_written_only_where_they_apply(tmp_path):
    write_outputs(tickets(groups=["=web", "app"] * 60, times=["2023", "2024"] * 60), tmp_path)
    assert rows(tmp_path / "topics_by_group.csv")[1][:2] == ["'=web", "0"]
    assert rows(tmp_path / "topics_by_period.csv")[1][:2] == ["2023", "0"]
    write_outputs(tickets(), tmp_path)
    assert {path.name for path in tmp_path.iterdir()} == {*FILES, ".topicgraph-run.json"}


@pytest.mark.parametrize("sizes", [(0,), (9, 0, 1200)])
def test_chunks_join_into_one_table_and_one_matrix(tmp_path, sizes):
    write_chunks(tmp_path, map(chunk, sizes))
    header, *documents = rows(tmp_path / "documents.csv")
    assert header == [*COLUMNS, "topic_id", "parent", "fits"]
    assert [int(row[0]) for row in documents] == list(range(sum(sizes)))
    expected = np.concatenate([chunk(size)[1].theta for size in (0, *sizes)])
    np.testing.assert_array_equal(np.load(tmp_path / "doc_topics.npy"), expected, strict=True)


def test_a_failed_write_leaves_the_old_files(tmp_path):
    write_chunks(tmp_path, [chunk(3)])
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    with pytest.raises(ValueError, match="theta"):
        write_chunks(tmp_path, [chunk(5), chunk(5, num_topics=3)])
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_chunks_are_not_held_in_memory(tmp_path):
    tracemalloc.start()
    write_chunks(tmp_path, (chunk(200, 200) for _ in range(50)), 200)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < (tmp_path / "doc_topics.npy").stat().st_size / 4


def test_new_columns_come_last_and_give_way_to_the_users(tmp_path):
    result = make_result(["card lost", "", "app"], [0, -1, 2], columns={"parent": list("abc")})
    result.fits = np.array([True, False, False])
    write_outputs(result, tmp_path)
    assert [row[6:] for row in rows(tmp_path / "documents.csv")] == [
        ["parent", "topic_id", "topicgraph_parent", "fits"],
        ["a", "T1", "Parent 0", "True"],
        ["b", "", "", "False"],
        ["c", "T3", "Parent 1", "False"],
    ]
    assert rows(tmp_path / "topics.csv")[3][-2:] == ["T3", "Parent 1"]


def test_metrics_list_what_changed_and_what_stands_apart(tmp_path):
    result = spiking()
    result.fits, result.misfits_apart = np.arange(510) >= 100, True
    result.new_topic_ids, result.quiet_topic_ids = ["T3"], ["T1"]
    write_outputs(result, tmp_path)
    metrics = json.loads((tmp_path / "metrics.json").read_text())
    assert metrics["spikes"][0] == {
        "topic": 2,
        "period": "2024-04-03",
        "group": None,
        "size": 70,
        "total": 150,
        "expected": pytest.approx(150 / 9, abs=0.1),
        "topic_id": "T3",
        "parent": "Parent 1",
    }
    assert metrics["apart"] == {"no_answer": 0, "misfits": 100, "dropped": 0, "unassigned": 0}
    assert (metrics["new_topic_ids"], metrics["quiet_topic_ids"]) == (["T3"], ["T1"])
