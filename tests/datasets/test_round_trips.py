"""Any text in, one row out."""

import csv

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tables import as_json, delimited, json_lines, parquet
from topicgraph import TopicGraphError
from topicgraph.datasets import read_file

AWKWARD = st.sampled_from([*',;\t|"\\ \n\x00\x0c\u2028{[#', "text", "id", "NA", "007", "é"])


def texts(without=""):
    characters = st.characters(codec="utf-8", exclude_characters=without) | AWKWARD.filter(
        lambda piece: piece not in without
    )
    return st.lists(st.lists(characters, max_size=12).map("".join), min_size=1, max_size=8)


@pytest.fixture(scope="module")
def read_back(tmp_path_factory):
    folder = tmp_path_factory.mktemp("round_trips")

    def read_back(name, content):
        (folder / name).write_bytes(content)
        return read_file(folder / name)

    return read_back


# Carriage returns and byte-order marks are normalised, and ="..." is unwrapped.
# Many NULs make a file pass for UTF-16, so these files have a byte-order mark.
@given(texts("\r\ufeff="), st.sampled_from(",;\t|"), st.sampled_from(["utf-8-sig", "utf-16"]))
def test_delimited_table(read_back, texts, separator, encoding):
    rows = [["id", "text"], *([f"{number:03}", text] for number, text in enumerate(texts))]
    records = read_back("a.csv", delimited(rows, encoding, delimiter=separator))
    assert [list(row) for row in zip(records.ids, records.texts, strict=True)] == rows[1:]


@given(texts("\r\ufeff="), st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]))
def test_one_column(read_back, texts, quoting):
    content = delimited(zip(["text", *texts]), "utf-8-sig", quoting=quoting)
    assert read_back("a.csv", content).texts == texts


@given(texts("\r\n\ufeff"))
def test_lines(read_back, texts):
    lines = ["A file of nothing but control characters is taken for binary. " * 2, *texts]
    content = "".join(f"{line}\n" for line in lines).encode("utf-8-sig")
    assert read_back("a.txt", content).texts == lines


@given(texts())
def test_json_and_parquet(read_back, texts):
    objects = [{"text": text} for text in texts]
    for name, save in (("a.json", as_json), ("a.jsonl", json_lines), ("a.parquet", parquet)):
        assert read_back(name, save(objects)).texts == texts


JSON_VALUES = st.recursive(
    st.none() | st.integers() | AWKWARD,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(AWKWARD, inner, max_size=3),
)


@given(
    st.binary(max_size=60)
    | st.lists(AWKWARD, max_size=30).map(lambda pieces: "".join(pieces).encode())
    | JSON_VALUES.map(as_json),
    st.sampled_from(["a.csv", "a.txt", "a.json", "a.jsonl", "a"]),
)
def test_any_content_gives_aligned_records_or_a_plain_error(read_back, content, name):
    try:
        records = read_back(name, content)
    except TopicGraphError as error:
        lines = str(error).split("\n")
    else:
        lines = []
        assert all(len(cells) == len(records) > 0 for cells in records.columns.values())
    assert len(lines) <= 2


@pytest.mark.parametrize("rows", [3, 30_000])
def test_a_cell_keeps_its_crlf_where_rows_end_in_lf(read_back, rows):
    cell = "The wifi was slow.\r\n\r\nThe staff were rude."
    content = "id,text\n" + "".join(f'{row},"{cell}"\n' for row in range(rows))
    assert read_back("cells.csv", content.encode()).texts == [cell] * rows
