import csv
import io

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from topicgraph.report.csv_safe import CsvWriter, open_csv, safe_cell, write_csv


@pytest.mark.parametrize(
    "text", ['=HYPERLINK("x")', "+1+1", "-2+3", "@SUM(A1)", "\t5", "\r5", "-", "-inf", "-1\n", "-٣"]
)
def test_a_formula_gets_an_apostrophe(text):
    assert safe_cell(text) == "'" + text


@pytest.mark.parametrize("value", ["-1", "+2.5", "-.5", "-1e-3", "a=b", "", -1, -0.5])
def test_numbers_and_plain_text_are_left_alone(value):
    assert safe_cell(value) == value


def test_headers_are_escaped_and_missing_values_are_blank(tmp_path):
    table = pd.DataFrame({"=name": ["@a", None], "score": [float("nan"), -0.5], "size": [1, 2]})
    write_csv(table, tmp_path / "t.csv")
    assert (tmp_path / "t.csv").read_bytes() == b"'=name,score,size\r\n'@a,,1\r\n,-0.5,2\r\n"


CELLS = st.text('=-1a é,"\r\n\0\ud800', max_size=4) | st.floats() | st.integers() | st.booleans()


@given(st.lists(st.lists(CELLS | st.none(), min_size=3, max_size=3), min_size=1, max_size=3))
def test_the_bytes_are_those_of_the_csv_module(columns):
    ours, theirs = io.StringIO(), io.StringIO()
    CsvWriter(ours).write_columns(columns)
    csv.writer(theirs).writerows(map(safe_cell, row) for row in zip(*columns, strict=True))
    assert ours.getvalue() == theirs.getvalue()


@given(st.lists(st.text(st.sampled_from('=-1a é,"\r\n\0\ud800') | st.characters()), min_size=1))
def test_python_and_pandas_read_back_the_same_cells(tmp_path_factory, texts):
    path = tmp_path_factory.mktemp("csv") / "t.csv"
    with open_csv(path) as writer:
        writer.write_row(["row", "text"])
        writer.write_columns([range(len(texts)), texts])
    expected = [safe_cell(text) for text in texts]
    with path.open(encoding="utf-8", newline="") as file:
        assert [row["text"] for row in csv.DictReader(file)] == expected
    assert pd.read_csv(path, dtype=str, keep_default_na=False)["text"].tolist() == expected
