"""Survey tools' header rows, and choosing among many columns."""

import ast
import re

import pytest

from tables import RESAVED, delimited, workbook
from topicgraph import TopicGraphError

QUESTION = "What could we do better, if anything?"
ANSWERS = ["The café closes too early", "", "Shorter queues, please", "Why no app?", "More seats"]
RECORDS = [
    [f"2025-03-0{n + 1} 09:14", f"R_{n}x", str(60 + n), ["North", "South"][n % 2], answer]
    for n, answer in enumerate(ANSWERS)
]
IDS = ["StartDate", "ResponseId", "Duration", "Q1", "Q2"]
WORDING = ["Start Date", "Response ID", "Duration (in seconds)", "Your region", QUESTION]
IMPORT_IDS = [f'{{"ImportId":"{name}","timeZone":"UTC"}}' for name in IDS]
HEADERS = {
    "ids, wording, import ids": [IDS, WORDING, IMPORT_IDS],
    "ids, wording": [IDS, WORDING],
    "old import ids": [IDS, WORDING, [f"{{'ImportId': '{name}'}}" for name in IDS]],
    "codes, wording in German": [
        ["STARTED", "CASE", "TIME_SUM", "A101", "Q2"],
        ["Beginn", "Interview-Nummer", "Verweildauer", "Your region", QUESTION],
    ],
    "wording, kinds": [WORDING, ["", "", "", "Response", "Open-Ended Response"]],
    "wording, kinds in another language": [WORDING, ["", "", "", "Svar", "Öppet svar"]],
    "title, ids, wording": [["Spring survey"], [], IDS, WORDING, IMPORT_IDS],
    "wording, rule": [WORDING, ["-----"] * 5],
}


@pytest.mark.parametrize("save", RESAVED)
@pytest.mark.parametrize("tool", HEADERS)
def test_extra_header_rows_are_skipped_with_a_note(read, tool, save):
    content = RESAVED[save]([*HEADERS[tool], *RECORDS])
    for settings in ({}, {"text_column": QUESTION}):
        records = read("a.csv", content, group_column="your region", **settings)
        assert records.texts == ANSWERS
        assert records.groups == ["North", "South", "North", "South", "North"]
        assert "more header row" in " ".join(records.notes)


@pytest.mark.parametrize("text", ["Q2", QUESTION])
@pytest.mark.parametrize("group", ["q1", "Your region"])
def test_column_answers_to_its_id_and_to_its_wording(read, text, group):
    content = workbook(Data=[IDS, WORDING, *RECORDS])
    records = read("a.xlsx", content, text_column=text, group_column=group)
    assert (records.texts, records.groups[0]) == (ANSWERS, "North")
    assert list(records.columns) == IDS[:4]


def test_boxes_of_one_question_are_named_after_it(read):
    rows = [
        ["Respondent", "Why did you leave?", "", "", "", ""],
        ["", "Price", "Speed", "Staff", "Choice", "Other (please specify)"],
        *([str(n), "Price", "Speed", "Staff", "", answer] for n, answer in enumerate(ANSWERS)),
    ]
    for name in ("Other (please specify)", "Why did you leave? - Other (please specify)"):
        records = read("a.csv", delimited(rows), text_column=name)
        assert records.texts == ANSWERS
    assert list(records.columns)[1:3] == ["Why did you leave?", "Why did you leave? - Speed"]


def test_header_rows_that_come_again_are_skipped(read):
    header = HEADERS["ids, wording, import ids"]
    assert read("a.csv", delimited([*header, *RECORDS[:2], *header, *RECORDS[2:]])).texts == ANSWERS


@pytest.mark.parametrize(
    "first",
    [
        ["", "R_9x", "", "North", "Is this anonymous?"],
        ["unknown", "R_9x", "n/a", "North", "Is this anonymous?"],
        ["N/A", "R_9x", "N/A", "West", "No date on this one"],
        ["", "", "", "North", "Sent by post"],
        ["2025-03-01 08:00", "R_9x", "5", "West", "---"],
    ],
)
def test_an_odd_first_respondent_is_a_record(read, first):
    assert read("a.csv", delimited([IDS, first, *RECORDS])).texts == [first[-1], *ANSWERS]


def test_header_row_keeps_a_row_that_was_only_guessed_to_be_a_header(read):
    content = delimited([IDS, WORDING, *RECORDS])
    assert "header_row=1" in " ".join(read("a.csv", content).notes)
    assert read("a.csv", content, header_row=1, text_column="Q2").texts == [QUESTION, *ANSWERS]


LONG = "Thinking about your most recent visit to one of our branches this year, "


@pytest.mark.parametrize("settings", [{}, {"text_column": "message"}])
@pytest.mark.parametrize(
    "questions",
    [
        [f"{LONG}what went well?", f"{LONG}what went badly?"],
        [f"{LONG}what went well?", 'What\'s "good"\nin C:\\apps?'],
    ],
)
def test_error_lists_likely_columns_first_under_names_that_work(read, questions, settings):
    rows = [[f"meta{n}" for n in range(25)] + questions]
    rows += [
        [str(n)] * 25 + [f"the staff were kind {n}", f"{n} hours in a queue"] for n in range(9)
    ]
    with pytest.raises(TopicGraphError) as error:
        read("a.csv", delimited(rows), **settings)
    listed = str(error.value).partition("one of ")[2]
    shown = re.findall(r"""'(?:\\.|[^'\\])*'|"[^"]*\"""", listed)[:2]
    for place, name in enumerate(shown, 25):
        for typed in (name, name[1:-1], ast.literal_eval(name)):
            assert read("a.csv", delimited(rows), text_column=typed).texts[0] == rows[1][place]


def test_error_shows_the_wording_beside_the_id(read):
    rows = [[*IDS, "Q3"], [*WORDING, "And why?"], *([*row, row[-1]] for row in RECORDS)]
    with pytest.raises(TopicGraphError, match=r"one of 'Q2' \('What could .*'Q3' \('And why\?'\)"):
        read("a.csv", delimited(rows))


def test_column_that_was_added_by_hand_hides_no_header_row(read):
    rows = [[*row, "checked"] for row in [*HEADERS["ids, wording, import ids"], *RECORDS]]
    assert read("a.csv", delimited(rows), text_column="Q2").texts == ANSWERS


def test_spaced_header_with_long_names_is_not_a_title(read):
    content = (
        "Ticket no, Opened by, Sales region, What happened\n" + "1, Ada, North, it broke\n" * 3
    )
    assert read("a.csv", content).texts == ["it broke"] * 3


@pytest.mark.parametrize("band", [["Details", "Values"], ["Feedback", "Figures"]])
@pytest.mark.parametrize("columns", [{}, {"text_column": "text"}])
def test_names_under_a_heading_for_each_column_are_no_record(read, band, columns):
    said = list(filter(None, ANSWERS))
    rows = [[answer, str(number)] for number, answer in enumerate(said)]
    assert read("a.csv", delimited([band, ["text", "n"], *rows]), **columns).texts == said
    unrated = [band, ["Too slow", "n/a"], *rows]
    assert read("a.csv", delimited(unrated)).texts == ["Too slow", *said]
