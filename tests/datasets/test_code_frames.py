"""Frames as people save them, and codes as people type them."""

import numpy as np
import openpyxl
import pytest

from topicgraph.errors import TopicGraphError
from topicgraph.io.code_frame import Code, frame_of
from topicgraph.topics.code_names import CodeNames, names_in

NAMES = CodeNames({"T1": "Lost card", "T2": "Fees, charges", "T3": "24", "T4": "T1", "T5": "Fees"})


def read(tmp_path, content, name="codes.csv", encoding="utf-8"):
    (tmp_path / name).write_text(content, encoding)
    return frame_of(tmp_path / name)


@pytest.mark.parametrize(
    ("content", "name"),
    [
        ("name\nLost card\nFees\n", "codes.csv"),
        ("Lost card\nFees\n", "codes.csv"),
        ("Lost card\n\n Fees\x07\n", "codes.txt"),
        ("Codes\nLost card\nFees\n", "codes.txt"),
        ("Reason\nLost card\nFees\n", "codes.csv"),
        ("Code,Theme\n1,Lost card\n2,Fees\n", "codes.csv"),
        ("Category,Sub-category\nCards,Lost card\nMoney,Fees\n", "codes.csv"),
        ("Code;Label\n1;Lost card\n2;Fees\n", "codes.csv"),
        ("Our frame for 2026\n\nName,Owner\nLost card,Cards\nFees,\nfees,\n", "codes.csv"),
    ],
)
def test_a_list_of_names(tmp_path, content, name):
    assert read(tmp_path, content, name).names == ["Lost card", "Fees"]


def test_a_parent_that_is_written_once_holds_for_the_rows_below(tmp_path):
    frame = read(tmp_path, "Parent,Name\nMoney,Fees\n,Other\nCards,PIN\n,Other\n")
    assert [code.parent for code in frame.codes] == ["Money", "Money", "Cards", "Cards"]
    frame = read(tmp_path, "Parent,Name\nMoney,Fees\nCards,PIN\n,Other\n")
    assert [code.parent for code in frame.codes] == ["Money", "Cards", ""]


def test_numbers_keep_their_signs_and_gaps():
    numbers = CodeNames({name: name for name in ("1", "2", "12")})
    assert numbers.read("12.0") == ["12"]
    for cell in ("1 2", "1-2", "-1"):
        with pytest.raises(TopicGraphError, match="no code"):
            numbers.read(cell)
    assert names_in(["Staff -", "Staff", "1", "-1"]) == ["Staff -", "Staff", "1", "-1"]


def test_a_workbook_with_every_column(tmp_path):
    book = openpyxl.Workbook()
    for row in (
        ["Parent", "Name", "Description", "Example 1", "Example 2", "Owner"],
        ["Cards", "Lost card", "Gone", "stolen\nmislaid", "swallowed", "Ops"],
        [None, "lost card", None, "dropped"],
        ["Cards", "Other"],
        ["Money", "Other"],
        ["money", 24],
    ):
        book.active.append(row)
    book.save(tmp_path / "codes.xlsx")
    frame = frame_of(tmp_path / "codes.xlsx")
    examples = ["stolen", "mislaid", "swallowed", "dropped"]
    assert frame.codes[0] == Code("Lost card", "Cards", "Gone", examples)
    assert frame.names[1:] == ["Cards: Other", "Money: Other", "24"]
    assert frame.codes[3].parent == "Money"
    assert "'Owner'" in frame.notes[0]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("name,example\n", "has no codes"),
        ("", "codes"),
        ("title,owner\nFees,Ops\nLoans,Ops\n", "no column 'name'"),
        ("name,example\nFees,too dear\n,a stray one\n", "'a stray one' has no name"),
    ],
)
def test_a_file_that_is_no_frame(tmp_path, content, message):
    with pytest.raises(TopicGraphError, match=message):
        read(tmp_path, content)


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        (None, None),
        (np.nan, None),
        (" ", None),
        ([], []),
        ("None", []),
        ("[]", []),
        (" LOST  card", ["T1"]),
        ("lost_card", ["T1"]),
        (24.0, ["T3"]),
        ("T1", ["T4"]),
        ("t2", ["T2"]),
        ("Fees, charges, Fees; lost card|24", ["T2", "T5", "T1", "T3"]),
        ("['Fees', 'Fees, charges']", ["T5", "T2"]),
        (("Fees", "fees"), ["T5"]),
    ],
)
def test_a_cell(cell, expected):
    assert NAMES.read(cell) == expected


@pytest.mark.parametrize("cell", ["Lost cards", "Fees; none", "Fees, dues", ";", 2, [["Fees"]]])
def test_no_cell_makes_a_new_code(cell):
    with pytest.raises(TopicGraphError):
        NAMES.read(cell)


def test_without_a_frame_the_commonest_spelling_is_the_name():
    assert names_in(["fees ", "Fees|Lost card", "Fees", "none", ["A; B"]]) == [
        "Fees",
        "Lost card",
        "A; B",
    ]
