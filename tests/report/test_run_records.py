import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from report_results import tickets
from topicgraph.errors import TopicGraphError
from topicgraph.io.records import Records, joined
from topicgraph.report.document_files import DocumentWriter
from topicgraph.report.outputs import write_outputs
from topicgraph.store.run_records import describe_input, describe_table, read_run_chunks

CELLS = st.lists(st.text("''=@-1a é,\"\r\n\t\ufeff", max_size=4), min_size=3, max_size=3)
HEADINGS = st.sampled_from(["text", "input_text", "parent", "fits", "=x", "'=x", ""])


def read_run_records(folder):
    return joined(list(read_run_chunks(folder)))


def round_trip(records, folder, table="documents.csv"):
    zeros = np.zeros(len(records), int)
    with DocumentWriter(folder, 1, ["A"], ["T1"], ["P"], table) as writer:
        writer.write(records, np.ones((len(records), 1)), zeros, zeros)
    about = describe_input(records) | describe_table(folder / table)
    (folder / "metrics.json").write_text(json.dumps({"input": about}))
    return read_run_records(folder)


@pytest.mark.parametrize("table", ["documents.csv", "documents.parquet"])
@settings(max_examples=60, derandomize=True, deadline=None)
@given(CELLS, st.none() | CELLS, st.none() | CELLS, st.dictionaries(HEADINGS, CELLS))
def test_records_come_back_exactly(tmp_path_factory, table, texts, ids, labels, columns):
    groups = [cell.strip().upper() for cell in next(iter(columns.values()))] if columns else None
    records = Records(texts, ids, labels, groups, columns.get("fits"), columns)
    assert round_trip(records, tmp_path_factory.mktemp("run"), table) == records


@pytest.mark.parametrize("texts", [[["card", "lost"], []], ["long " * 40_000]])
def test_token_lists_and_long_texts_come_back(tmp_path, texts):
    assert round_trip(Records(texts), tmp_path) == Records(texts)


def test_a_run_names_its_columns_and_does_not_repeat_them(tmp_path):
    teams = ["Fees", "FEES "] * 60
    result = tickets(groups=["Fees"] * 120, columns={"n": ["1"] * 120, "team": teams})
    assert round_trip(result.records, tmp_path) == result.records
    about = json.loads((tmp_path / "metrics.json").read_text())["input"]
    assert about["groups"] == {"column": "team", "respelt": {"FEES ": "Fees"}}


def test_a_folder_that_cannot_give_the_records_says_why(tmp_path):
    with pytest.raises(TopicGraphError, match=r"metrics\.json"):
        read_run_records(tmp_path)
    write_outputs(tickets(), tmp_path)
    with pytest.raises(TopicGraphError, match="a run with a workbook"):
        read_run_records(tmp_path)
    round_trip(Records(["a"]), tmp_path)
    (tmp_path / "documents.csv").write_text("id;text\n0;a\n")
    with pytest.raises(TopicGraphError, match="changed after the run"):
        read_run_records(tmp_path)
