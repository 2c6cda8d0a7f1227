import datetime
import gzip
import pickle
import tracemalloc
import zipfile

import pytest

from tables import HEADER, ROWS, SAVED, as_json, delimited, json_lines, parquet, workbook
from topicgraph import TopicGraphError
from topicgraph.datasets import read_chunks, read_file
from topicgraph.io import streams

IDS, DATES, TEAMS, TEXTS = map(list, zip(*ROWS, strict=True))


@pytest.mark.parametrize("text_column", [None, " BODY "])
@pytest.mark.parametrize("name", SAVED)
def test_every_way_of_saving_gives_the_same_records(read, name, text_column):
    roles = {"label_column": "Team", "time_column": "created"} if text_column else {}
    records = read(name, SAVED[name](), text_column=text_column, **roles)
    assert (records.texts, records.ids) == (TEXTS, IDS)
    assert records.columns == {"created": DATES, "team": TEAMS}
    assert (records.labels, records.times) == ((TEAMS, DATES) if roles else (None, None))


@pytest.mark.parametrize("name", ["blank-rows.csv", "book.xlsx", "table.parquet", "lines.jsonl"])
def test_chunks_add_up_to_the_whole(write, name):
    path = write(name, SAVED[name]())
    chunks = list(read_chunks(path, chunk_size=3))
    assert [chunk.texts for chunk in chunks] == [TEXTS[:3], TEXTS[3:6], TEXTS[6:]]
    assert [chunk.notes for chunk in chunks] == [read_file(path).notes, [], []]
    assert all(list(chunk.columns) == ["created", "team"] for chunk in chunks)


@pytest.mark.parametrize(
    ("name", "line"), [("a.txt", "{}\n"), ("a.csv", "1,{}\n"), ("a.jsonl", '{{"text": "{}"}}\n')]
)
def test_chunks_hold_a_small_part_of_the_file(write, monkeypatch, name, line):
    monkeypatch.setenv("OMP_NUM_THREADS", "1")  # Each further thread holds a block of its own.
    path = write(name, line.format("sesquipedalian " * 100) * 10_000)
    list(read_chunks(path, chunk_size=100))  # A library's first import is no part of the file.
    tracemalloc.start()
    count = sum(map(len, read_chunks(path, chunk_size=100)))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert count == 10_000
    assert peak < path.stat().st_size / 3


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_text_file_has_a_record_for_each_line(read, end):
    lines = [
        "text",
        '"one", two',
        "",
        "a\u2028b\x0cc\x85d\x00e",
        "NA",
        "a line of usual length " * 3,
    ]
    records = read("lines.txt", end.join(lines) + end)
    assert (records.texts, records.ids, records.notes) == (lines, None, [])


def test_stray_carriage_return_does_not_split_a_line(read):
    assert read("lines.txt", "one\rmore\ntwo\nthree\n").texts == ["one\rmore", "two", "three"]


def test_a_table_in_a_text_file_is_a_table(read):
    content = delimited(delimiter="\t", encoding="utf-16")
    assert read("export.txt", content).texts == TEXTS
    assert read("export.txt", content, text_column="body").texts == TEXTS


def test_format_outranks_the_extension(read):
    assert read("a.csv", "id,text\n1,x\n", format="txt").texts == ["id,text", "1,x"]


def test_folder_has_a_record_for_each_text_file(write, tmp_path):
    write("b/2.txt", "Café\r\nclosed\r\n".encode("cp1252"))
    write("a/1.md", "Card declined".encode("utf-16"))
    write("a/blank", "")
    write("c.txt.gz", gzip.compress(b"Packed"))
    for name in (".DS_Store", ".git/config", "index.csv"):
        write(name, "not a document")
    write("logo.png", b"\x89PNG\r\n")
    records = read_file(tmp_path, label_column="folder")
    assert records.ids == ["a/1.md", "a/blank", "b/2.txt", "c.txt.gz"]
    assert records.texts == ["Card declined", "", "Café\nclosed", "Packed"]
    assert records.labels == ["a", "a", "b", ""]
    assert "Skipped 4 items" in records.notes[0]
    assert "Windows-1252" in records.notes[1]


def test_json_keys_may_differ_and_nest(read):
    lines = '{"id": 1.10, "text": null}\n\n{"text": "b", "user": {"name": "x"}, "tags": [1, true]}'
    records = read("a.jsonl", lines)
    assert (records.ids, records.texts) == (["1.10", ""], ["", "b"])
    assert records.columns == {"user.name": ["", "x"], "tags": ["", "1, true"]}


def test_json_list_of_strings_keeps_every_entry(read):
    content = '["a", null, NaN, 404, "half \\ud83d"]'
    assert read("a.json", content).texts == ["a", "", "", "404", "half \ufffd"]


def test_one_of_several_json_lists_is_chosen_by_its_key(read):
    content = as_json({"train": [{"text": "a"}], "test": [{"text": "b"}]})
    with pytest.raises(TopicGraphError, match=r"sheet to one of 'train', 'test'"):
        read("a.json", content)
    assert read("a.json", content, sheet="test").texts == ["b"]


def test_typed_cells_are_written_as_people_write_them(read):
    moment = datetime.datetime(2024, 1, 5, 9, 30)
    values = {"text": "a", "whole": 404.0, "part": 0.1, "flag": True, "when": moment}
    expected = {"whole": ["404"], "part": ["0.1"], "flag": ["true"], "when": [moment.isoformat()]}
    assert read("a.xlsx", workbook(Data=[list(values), list(values.values())])).columns == expected
    extra = {"gap": float("nan"), "user": {"name": "x"}}
    columns = read("a.parquet", parquet([values | extra])).columns
    assert columns == expected | {"gap": [""], "user.name": ["x"]}


def test_one_of_several_sheets_is_chosen_by_name_number_or_column(read):
    content = workbook(**{"2024": [HEADER, *ROWS], "Later": [["comment"], ["slow"], [], ["dear"]]})
    with pytest.raises(TopicGraphError, match=r"sheet to one of '2024', 'Later'"):
        read("a.xlsx", content)
    assert read("a.xlsx", content, sheet=2024).texts == TEXTS
    for settings in ({"sheet": 2}, {"sheet": "later"}, {"text_column": "comment"}):
        assert read("a.xlsx", content, **settings).texts == ["slow", "", "dear"]


def test_header_row_counts_as_the_spreadsheet_does(read):
    content = workbook(Data=[[], [], ["key", "words"], ["a", "b"], ["1", "two words"]])
    assert read("a.xlsx", content, header_row=4).columns == {"a": ["1"]}


@pytest.mark.parametrize("name", ["a.txt.gz", "a.xlsx", "a.parquet"])
def test_file_that_unpacks_past_the_limit_is_refused(read, monkeypatch, name):
    monkeypatch.setattr(streams, "MAX_UNPACKED_BYTES", 100_000)
    text = "word " * 2_000
    content = {
        "a.txt.gz": lambda: gzip.compress(text.encode()) * 20,
        "a.xlsx": lambda: workbook(Data=[[f"{text}{number}"] for number in range(20)]),
        "a.parquet": lambda: parquet([{"text": text}] * 20),
    }
    with pytest.raises(TopicGraphError, match="unpacks to more than the limit"):
        read(name, content[name]())


def test_sheet_with_a_far_stray_cell_is_refused(read):
    content = workbook(Data=[HEADER, *[[]] * 9_998, {"XFD": "x"}])
    with pytest.raises(TopicGraphError, match="column XFD and row 10,000"):
        read("a.xlsx", content)


def test_archive_is_to_be_unpacked(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr("a.csv", delimited())
    with pytest.raises(TopicGraphError, match="unpack it"):
        read_file(tmp_path / "a.zip")


@pytest.mark.parametrize(
    ("name", "content", "settings", "message"),
    [
        *[(f"a.{kind}", b"", {}, "is empty") for kind in ("csv", "txt", "json", "jsonl", "xlsx")],
        ("a.csv", b"id,text\n", {}, "but for a header"),
        ("a.csv", b'"', {}, "is empty"),
        ("a.json", b"[]", {}, "is empty"),
        ("a.json", b'{"status": "ok", "data": []}', {}, "is empty"),
        ("a.json", b'[{"text": "a"},\n{"text": ', {}, "Line 2 .* not valid JSON"),
        ("a.jsonl", json_lines() + b'{"id": \n', {}, "Line 8 .* not valid JSON"),
        ("a.json", b"[" * 100_000, {}, "nested too deeply"),
        ("a.json", as_json([{f"k{n}": n} for n in range(3_000)]), {}, "different keys"),
        ("a.csv.gz", gzip.compress(delimited())[:-20], {}, "cut short"),
        ("a.xlsx", workbook(Data=ROWS)[:-200], {}, "as a workbook"),
        ("a.parquet", parquet()[:-20], {}, "as Parquet"),
        ("a.pdf", b"%PDF-1.7\n", {}, "is not text"),
        ("a.pkl", pickle.dumps(ROWS), {}, "is not text"),
        ("a.xls", b"<html><table></table></html>", {}, "is HTML"),
        ("a.csv", delimited(), {"format": "doc"}, "format"),
        ("a.csv", delimited(), {"encoding": "zip"}, "not an encoding"),
        ("a.csv", delimited(), {"encoding": "ascii"}, "not valid ascii"),
        ("a.csv", delimited(), {"separator": "::"}, "separator"),
        ("a.csv", delimited(), {"header_row": -1}, "header_row"),
        ("a.csv", delimited(), {"header_row": 99}, "header_row"),
        ("a.xlsx", workbook(Data=ROWS), {"sheet": "x"}, "no sheet 'x'"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_file_or_setting_gets_one_or_two_lines(read, name, content, settings, message):
    with pytest.raises(TopicGraphError, match=message) as error:
        read(name, content, **settings)
    assert str(error.value).count("\n") <= 1


def test_missing_file_and_empty_folder_are_named(tmp_path):
    with pytest.raises(TopicGraphError, match=r"no file or folder .*absent\.csv"):
        read_chunks(tmp_path / "absent.csv")
    with pytest.raises(TopicGraphError, match="holds no text files"):
        read_file(tmp_path)
