"""A run gives its records back from its own store, whatever became of its table."""

import shutil

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tickets import TEXTS, fitted
from topicgraph.errors import TopicGraphError
from topicgraph.io.records import Records, joined
from topicgraph.store.rows import RowFile
from topicgraph.store.runs import open_run

CELLS = st.lists(st.text("''=@-1a é,\"\r\n\t\0\ufeff", max_size=4), min_size=3, max_size=3)
HEADINGS = st.sampled_from(["text", "tokens", "ids", "column:a", "=x", ""])
KEY = bytes(range(32))


def round_trip(records, folder, key=None):
    rows = RowFile(folder / "rows.parquet", key)
    with rows.appending({"a": [1]}) as append:
        stored = append(records)
        append(records)
    assert rows.about() == {"a": [1]}
    assert [*rows, rows.chunk(1)] == [stored] * 3
    return stored


@given(
    CELLS,
    st.none() | CELLS,
    st.none() | CELLS,
    st.dictionaries(HEADINGS, CELLS),
    st.sampled_from([None, KEY]),
)
def test_records_come_back_exactly(tmp_path_factory, texts, ids, groups, columns, key):
    records = Records(texts, ids, groups=groups, columns=columns)
    assert round_trip(records, tmp_path_factory.mktemp("run"), key) == records


@pytest.mark.parametrize("texts", [[["card", "is lost"], [], "mixed"], ["long " * 40_000]])
def test_token_lists_and_long_texts_come_back(tmp_path, texts):
    assert round_trip(Records(texts), tmp_path) == Records(texts)


def test_numbers_and_broken_characters_come_back_as_text(tmp_path):
    records = Records(["é\ud800", "b"], ids=np.arange(2), columns={"n\ud800": [1.5, None]})
    expected = Records(["é\ufffd", "b"], ["0", "1"], columns={"n\ufffd": ["1.5", ""]})
    assert round_trip(records, tmp_path) == expected


@pytest.mark.parametrize("mask", [False, True])
def test_a_run_is_read_back_without_its_table(tmp_path, mask):
    fitted("none").write_results(TEXTS, tmp_path, new=True, mask=mask, title="a@example.com")
    (tmp_path / "documents.csv").write_text("id;text\n0;saved from a spreadsheet\n")
    run = open_run(tmp_path)
    assert joined(list(run.chunks())).texts == TEXTS
    assert (run.is_new, run.report["mask"], run.report["title"]) == (True, mask, "a@example.com")


def test_a_folder_that_cannot_give_the_records_says_why(tmp_path):
    def refusal(name):
        with pytest.raises(TopicGraphError) as error:
            open_run(tmp_path / name)
        return str(error.value)

    assert "no folder" in refusal("nothing")
    (tmp_path / "empty").mkdir()
    assert "no metrics.json" in refusal("empty")
    fitted("none").write_results(TEXTS, tmp_path / "plain", workbook=False)
    assert "no rows.parquet" in refusal("plain")
    fitted("none").write_results(TEXTS, tmp_path / "masked", mask=True)
    shutil.copytree(tmp_path / "masked", tmp_path / "damaged")
    (tmp_path / "masked/model/run.key").unlink()
    (tmp_path / "damaged/rows.parquet").write_bytes(b"PAR1")
    assert all("Restore the whole folder" in refusal(name) for name in ("masked", "damaged"))
