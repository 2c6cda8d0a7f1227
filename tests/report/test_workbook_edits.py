import random
import re

import openpyxl
import pandas as pd
import pytest

from topicgraph.analysis.masked import masked
from topicgraph.edits.workbook_edits import Edits, read_edits
from topicgraph.errors import TopicGraphError
from workbooks import columns, five_topics, opened

# Topics: A is the id, B the name, C the parent, D merge_into and E drop; T1 is in row 2.
# Documents: D is the id and E the name; rows 2 to 5 are in T1, 6 to 9 in T2, and so on.
TYPED = {
    "Topics!B2": " Money  matters ",
    "Topics!C2": "parent 1",
    "Topics!D3": "t3",
    "Topics!D4": "money matters",
    "Topics!E6": True,
    "Documents!D2": "t4 ",
    "Documents!E14": "SPEED",
}
MEANT = Edits(
    names={"T1": "Money matters"},
    parents={"T1": "Parent 1"},
    merges=[["T1", "T2", "T3"]],
    drops=["T5"],
    corrections={0: "T4", 12: "T1"},
)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "results.xlsx"


def typed(path, cells, result=None):
    book = opened(result or five_topics(), path)
    for address, value in cells.items():
        sheet, cell = address.split("!")
        book[sheet][cell] = value
    book.save(path)
    return book


def read(path, result=None):
    result = result or five_topics()
    return read_edits(path, result.topic_ids, result.names, result.parents, result.records.texts)


def mistakes(path, result=None):
    with pytest.raises(TopicGraphError, match="nothing was changed") as error:
        read(path, result)
    return dict(re.findall(r"\n  (\w+![A-Z]+\d+): (.*)", str(error.value)))


def test_an_untouched_workbook_has_no_edits(path):
    result = five_topics()
    result.names[:3] = "=a\0  b", "Same", "Same"
    opened(result, path)
    assert read(path, result) == Edits()
    assert read(path, result).values() == []


def test_every_kind_of_edit_is_read(path):
    typed(path, TYPED)
    assert read(path) == MEANT


@pytest.mark.parametrize("seed", range(5))
def test_sorting_moving_and_adding_change_nothing(path, seed):
    rng, saved = random.Random(seed), openpyxl.Workbook()
    for sheet in typed(path, TYPED):
        table = [[heading, *cells] for heading, cells in columns(sheet).items()]
        table.append(["my notes", *["checked"] * (sheet.max_row - 1)])
        headings, *rows = zip(*rng.sample(table, len(table)), strict=True)
        copy = saved.create_sheet(sheet.title.upper())
        headings = [heading.replace("_", " ").title() for heading in headings]
        for row in [["For review"], [], headings, *rng.sample([*rows, ()], len(rows) + 1)]:
            copy.append(row)
    saved.save(path)
    edits = read(path)
    edits.merges[0][1:] = sorted(edits.merges[0][1:])
    assert edits == MEANT


def test_a_workbook_saved_by_pandas_is_read(path):
    typed(path, TYPED | {"Topics!E6": 1})
    sheets = pd.read_excel(path, sheet_name=None, engine="openpyxl")
    with pd.ExcelWriter(path, engine="openpyxl") as writer:
        for title, table in sheets.items():
            table.to_excel(writer, sheet_name=title)
    assert read(path) == MEANT


@pytest.mark.parametrize(
    ("cells", "edits"),
    [
        ({"Topics!E2": "X", "Topics!E3": "Yes", "Topics!E4": False}, Edits(drops=["T1", "T2"])),
        ({"Topics!B2": None, "Topics!C3": " "}, Edits({"T1": None}, {"T2": None})),
        ({"Topics!B2": 2024}, Edits({"T1": "2024"})),
        ({"Topics!B2": "Speed", "Topics!B3": "Billing"}, Edits({"T1": "Speed", "T2": "Billing"})),
        ({"Topics!C6": "PARENT 2"}, Edits(parents={"T5": "PARENT 2"})),
        ({"Topics!B3": "Fees", "Topics!D3": "T1"}, Edits({"T1": "Fees"}, merges=[["T1", "T2"]])),
        (
            {f"Topics!{cell}": "Fees" for cell in ("B2", "B3", "B4", "D3", "D4")},
            Edits({"T1": "Fees"}, merges=[["T1", "T2", "T3"]]),
        ),
        ({"Topics!B2": "Fees", "Documents!E2": "Fees"}, Edits({"T1": "Fees"})),
        ({"Documents!D2": "Speed", "Documents!E2": "speed"}, Edits(corrections={0: "T2"})),
        ({"Documents!D2": None, "Documents!E2": "Speed"}, Edits(corrections={0: "T2"})),
        ({"Documents!D2": "t1", "Documents!B3": "a retyped text"}, Edits()),
    ],
)
def test_what_a_user_means(path, cells, edits):
    typed(path, cells)
    assert read(path) == edits


@pytest.mark.parametrize(
    ("cells", "cell", "cause"),
    [
        ({"Topics!D3": "T9"}, "Topics!D3", "'T9'"),
        ({"Topics!D3": 3}, "Topics!D3", "such as T1"),
        ({"Topics!D3": "T2"}, "Topics!D3", "T2 into T2"),
        ({"Topics!D2": "T2", "Topics!D3": "T3", "Topics!D4": "T2"}, "Topics!D4", "cycle"),
        ({"Topics!D2": "T2", "Topics!E3": "x"}, "Topics!D2", "T2 is dropped"),
        ({"Topics!D2": "T2", "Topics!E2": "x"}, "Topics!E2", "both"),
        ({"Topics!E2": "maybe"}, "Topics!E2", "'maybe'"),
        ({f"Topics!E{row}": "x" for row in range(2, 7)}, "Topics!E6", "Every topic"),
        ({"Topics!B2": "Fees", "Topics!B3": "fees"}, "Topics!B3", "already means T1"),
        ({"Topics!B2": "login"}, "Topics!B2", "already means T3"),
        ({"Topics!B2": "t4"}, "Topics!B2", "already means T4"),
        ({"Topics!A3": "T1"}, "Topics!A3", "also in Topics!A2"),
        ({"Topics!A7": "T6"}, "Topics!A7", "no topic T6"),
        ({"Topics!B7": "A new topic"}, "Topics!A7", "no id"),
        ({"Documents!D7": "Taxes"}, "Documents!D7", "no topic 'Taxes'"),
        ({"Documents!D7": None}, "Documents!D7", "cleared"),
        ({"Documents!D2": "T2", "Documents!E2": "Login"}, "Documents!E2", "only one"),
        ({"Documents!E2": "Spam", "Topics!E6": "x"}, "Documents!E2", "T5 is dropped"),
        ({"Documents!D22": "T1"}, "Documents!D22", "empty"),
        ({"Documents!B23": "a new text", "Documents!D23": "T1"}, "Documents!D23", "added"),
    ],
)
def test_a_mistake_is_reported_with_its_cell(path, cells, cell, cause):
    typed(path, cells)
    assert cause in mistakes(path)[cell]


def test_all_mistakes_are_reported_at_once(path):
    cells = dict.fromkeys(["Topics!D2", "Topics!E4", "Documents!D3", "Documents!E9"], "?")
    typed(path, cells)
    assert set(mistakes(path)) == set(cells)


def test_one_text_cannot_go_to_two_topics(path):
    result = five_topics()
    result.records.texts[1] = result.records.texts[0]
    typed(path, {"Documents!D2": "T2", "Documents!D3": "T3"}, result)
    assert "Documents!D2" in mistakes(path, result)["Documents!D3"]


def test_a_workbook_of_another_model_or_run_is_refused(path):
    other = five_topics()
    other.names[1] = "Weather"
    opened(other, path)
    assert "another model's" in mistakes(path)["Topics!A3"]
    other = five_topics()
    other.records.texts.reverse()
    opened(other, path)
    assert list(mistakes(path)) == ["Documents!D2"]


def test_masked_and_cut_cells_do_not_matter(path):
    result = five_topics()
    result.records.texts[0] = "call 202-555-0142 " + "x" * 40_000
    result.names[0] = "x7k9pq, billing"
    typed(path, {"Documents!D2": "T2"}, masked(result))
    assert read(path, result) == Edits(corrections={0: "T2"})


def test_a_deleted_row_is_no_drop(path):
    book = typed(path, {})
    book["Topics"].delete_rows(3)
    del book["Documents"]
    book.save(path)
    edits = read(path)
    assert edits.values() == []
    assert "no row for T2" in edits.notes[0]


@pytest.mark.parametrize(
    ("cells", "cause"),
    [({"Topics!A1": "id"}, "no column headed topic_id"), ({"Topics!F1": "Name"}, "Topics!F1")],
)
def test_lost_and_doubled_headings_are_reported(path, cells, cause):
    typed(path, cells)
    with pytest.raises(TopicGraphError, match=cause):
        read(path)


def test_a_stray_cell_far_away_is_refused_before_it_fills_the_memory(path):
    typed(path, {"Topics!XFD1000000": "oops"})
    with pytest.raises(TopicGraphError, match="column XFD and row 1,000,000"):
        read(path)


def test_a_file_that_is_not_the_workbook_is_reported(path):
    with pytest.raises(TopicGraphError, match="Cannot open"):
        read(path)
    path.write_text("topic_id,name")
    with pytest.raises(TopicGraphError, match=r"again as \.xlsx"):
        read(path)
    openpyxl.Workbook().save(path)
    with pytest.raises(TopicGraphError, match="no sheet called Topics"):
        read(path)


def sort_columns(sheet, letters):
    rows = range(2, sheet.max_row + 1)
    cells = [[sheet[f"{letter}{row}"].value or "" for letter in letters] for row in rows]
    for row, values in zip(rows, sorted(cells, key=str, reverse=True), strict=True):
        for letter, value in zip(letters, values, strict=True):
            sheet[f"{letter}{row}"] = value


@pytest.mark.parametrize("hide", [masked, lambda result: result])
@pytest.mark.parametrize("letters", ["AB", "B", "BCD", "D", "DE", "EF"])
def test_a_correction_after_sorting_some_columns_is_refused_with_a_cell(path, letters, hide):
    result = five_topics()
    result.records.texts = [f"call {letter} on 202-555-0142" for letter in "abcdefghijklmnopqrstu"]
    book = typed(path, {}, hide(result))
    sort_columns(book["Documents"], letters)
    book["Documents"]["D3"] = "T3"
    book.save(path)
    found = mistakes(path, result)
    assert found
    assert all(cell.startswith("Documents!") and "sort whole" in found[cell] for cell in found)


def test_names_that_were_sorted_without_their_ids_are_refused(path):
    book = typed(path, {})
    sort_columns(book["Topics"], "BC")
    book.save(path)
    assert "sorted without" in mistakes(path)["Topics!B2"]


def test_many_corrections_are_no_sorting(path):
    typed(path, {f"Documents!D{row}": "T5" for row in range(2, 14)} | {"Documents!D18": "T1"})
    assert len(read(path).corrections) == 13


@pytest.mark.parametrize(
    "text", ["a\r\nb\x1b_x0041_ c", "x" * 40_000, "<r>a &amp; b</r>", "[number] 4111111111111111"]
)
@pytest.mark.parametrize("hide", [masked, lambda result: result])
def test_a_row_is_known_however_its_text_is_shown(path, text, hide):
    result = five_topics()
    result.records.texts[0] = text
    typed(path, {"Documents!D2": "T2"}, hide(result))
    assert read(path, result) == Edits(corrections={0: "T2"})
