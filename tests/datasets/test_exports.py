"""Tickets, store reviews, daily files and pasted tables."""

import gzip

import pytest
from hydra.utils import instantiate

from tables import HEADER, OBJECTS, RESAVED, ROWS, as_json, delimited, json_lines, parquet, workbook
from topicgraph import TopicGraphError
from topicgraph.datasets import read_chunks, read_file

TEXTS = [row[3] for row in ROWS]
TICKETS = [
    ["id", "Subject", "Description", "Team"],
    ["1", "Card declined", "It failed at the café, twice", "Fees"],
    ["2", "", "The app crashes", "FEES"],
    ["3", "Refund", " ", "fees "],
    ["4", "", "", "FEES"],
    ["5", "PIN", "Forgot it", "Cards"],
]
JOINED = [
    "Card declined\nIt failed at the café, twice",
    "The app crashes",
    "Refund",
    "",
    "PIN\nForgot it",
]


@pytest.mark.parametrize("save", RESAVED)
@pytest.mark.parametrize(
    "names", [["Subject", "description"], "[Subject,Description]", "[\"Subject\", 'Description']"]
)
def test_text_columns_are_joined_and_their_cells_kept(read, names, save):
    records = read("a.csv", RESAVED[save]([["Export"], *TICKETS]), text_column=names)
    assert records.texts == JOINED
    assert records.columns == {name: cells for name, *cells in list(zip(*TICKETS, strict=True))[1:]}


def test_text_columns_may_be_a_list_in_a_config(write):
    config = {"_target_": "topicgraph.datasets.read_file", "text_column": TICKETS[0][1:3]}
    assert instantiate(config, path=str(write("a.csv", delimited(TICKETS)))).texts == JOINED


def test_a_name_that_looks_like_a_list_is_first_a_name(read):
    assert read("a.csv", 'a,b,"[a,b]"\nx,y,z\n', text_column="[a,b]").texts == ["z"]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"text_column": "[Subject,Descr]"}, "no column 'Descr'. Did you mean 'Description'"),
        ({"text_column": "Subject", "group_column": ["Team", "id"]}, "must be one column"),
    ],
)
def test_bad_list_of_columns_is_named(read, settings, message):
    with pytest.raises(TopicGraphError, match=message):
        read("a.csv", delimited(TICKETS), **settings)


def test_groups_that_differ_by_case_or_padding_are_one(write):
    path = write("a.csv", delimited(TICKETS))
    settings = {"text_column": "Subject", "group_column": "Team"}
    records = read_file(path, **settings)
    assert records.groups == ["FEES"] * 4 + ["Cards"]
    assert records.columns["Team"] == ["Fees", "FEES", "fees ", "FEES", "Cards"]
    assert "case or padding as one: 'FEES'" in records.notes[-1]
    chunks = list(read_chunks(path, chunk_size=1, **settings))
    assert [chunk.groups[0] for chunk in chunks] == records.groups
    assert chunks[0].notes == records.notes


REVIEWS = ["great app", "too slow", "keeps crashing", "love it", "no dark mode"]


def store(review, reply):
    rows = [["Stars", "Device", "Author", review, reply]]
    for n in range(60):
        text = "" if n % 3 else REVIEWS[n % 5]
        answer = f"Hello Sam{n}, thank you for taking the time to rate us. Please write to support."
        rows.append([str(n % 5 + 1), f"phone{n % 7}", f"Sam{n} Smith", text, answer])
    return rows


@pytest.mark.parametrize("save", RESAVED)
@pytest.mark.parametrize(
    ("review", "reply"),
    [
        ("Review Text", "Developer Reply Text"),
        ("content", "replyContent"),
        ("reviewBody", "owner_answer"),
        ("Bewertung", "Antwort des Entwicklers"),
        ("Avis", "Réponse du développeur"),
    ],
)
def test_reviews_are_read_and_not_the_replies(read, review, reply, save):
    rows = store(review, reply)
    assert read("a.csv", RESAVED[save](rows)).texts == [row[3] for row in rows[1:]]


@pytest.mark.parametrize(
    ("review", "reply"),
    [("Review", "Response"), ("Omdöme", "Svar"), ("c4", "c5"), ("内容", "开发者回复")],
)
def test_reviews_and_replies_under_other_names_are_asked_about(read, review, reply):
    with pytest.raises(TopicGraphError, match=f"one of '({review}|{reply})', '({review}|{reply})'"):
        read("a.csv", delimited(store(review, reply)))


def test_titles_do_not_rival_reviews(read):
    rows = [row[3:] for row in store("Review Title", "Review Text")]
    assert read("a.csv", delimited(rows)).texts == [row[1] for row in rows[1:]]


def test_replies_are_the_text_where_nothing_else_is(read):
    rows = [[*row[:3], row[4]] for row in store("", "Reply")]
    assert read("a.csv", delimited(rows)).texts == [row[3] for row in rows[1:]]


DAYS = {
    "csv": lambda rows: delimited([HEADER, *rows]),
    "tsv.gz": lambda rows: gzip.compress(delimited([HEADER, *rows], "utf-16", delimiter="\t")),
    "json": lambda rows: as_json([OBJECTS[ROWS.index(row)] for row in rows]),
    "jsonl": lambda rows: json_lines([OBJECTS[ROWS.index(row)] for row in rows]),
    "parquet": lambda rows: parquet([OBJECTS[ROWS.index(row)] for row in rows]),
    "xlsx": lambda rows: workbook(Data=[HEADER, *rows]),
}


@pytest.mark.parametrize("kind", DAYS)
def test_folder_of_daily_files_is_one_table(write, tmp_path, kind):
    write(f"03-02.{kind}", DAYS[kind](ROWS[3:]))
    write(f"03-01.{kind}", DAYS[kind](ROWS[:3]))
    write(f"03-03.{kind}", b"")
    write("README.txt", "Exported from the help desk")
    records = read_file(tmp_path, group_column="file")
    assert (records.texts, records.ids) == (TEXTS, [row[0] for row in ROWS])
    assert records.groups == [f"03-01.{kind}"] * 3 + [f"03-02.{kind}"] * 4
    assert list(records.columns) == ["created", "team", "file"]
    notes = " ".join(records.notes)
    assert f"1 empty file: '03-03.{kind}'" in notes
    assert "README.txt" in notes


def test_daily_files_may_differ_in_columns_and_in_saving(write, tmp_path):
    write("1.csv", "id,Body\n1,my card was declined\n\n")
    write("2.csv", "Export\n\nteam;body;ID\napp;the café is shut;2\n\n".encode("cp1252"))
    records = read_file(tmp_path)
    assert (records.texts, records.ids) == (
        ["my card was declined", "the café is shut"],
        ["1", "2"],
    )
    assert records.columns == {"team": ["", "app"], "file": ["1.csv", "2.csv"]}
    assert "1.csv: Skipped 1 blank row. Likewise '2.csv'." in records.notes
    assert [chunk.texts for chunk in read_chunks(tmp_path, chunk_size=1)] == [
        [text] for text in records.texts
    ]


def test_tables_of_other_things_in_an_export_are_skipped_with_a_note(write, tmp_path):
    write("users.json", as_json([{"id": n, "title": f"Head of team {n}"} for n in range(50)]))
    write("help/2025-03-01.json", as_json([{"user": "U1", "text": "card declined"}]))
    write("sales/2025-03-01.json", as_json([{"text": "new lead", "edited": {"user": "U2"}}]))
    records = read_file(tmp_path, group_column="folder")
    assert (records.texts, records.groups) == (["card declined", "new lead"], ["help", "sales"])
    assert "without the column 'text': 'users.json'" in " ".join(records.notes)


def test_a_damaged_daily_file_is_named(write, tmp_path):
    write("1.json", as_json(OBJECTS))
    write("2.json", as_json(OBJECTS)[:-9])
    with pytest.raises(TopicGraphError, match=r"2\.json is not valid JSON"):
        read_file(tmp_path)


def typed(text, **others):
    return {"type": "text", "text": text, **others}


@pytest.mark.parametrize(
    ("parts", "text"),
    [
        (["I ", {"type": "bold", "text": "lost"}, " my card"], "I lost my card"),
        ([{"type": "text_link", "text": "help", "href": "https://example.com"}], "help"),
        ([{"text": "I "}, {"text": "lost", "bold": True}], "I lost"),
        ([{"type": "text", "text": {"content": "I lost"}, "plain_text": "I lost"}], "I lost"),
        ([{"insert": "I "}, {"insert": "lost\n", "attributes": {"bold": True}}], "I lost"),
        (
            [{"type": "paragraph", "content": [typed("I lo"), typed("st")]}] * 2,
            "I lost\nI lost",
        ),
        ([{"type": "rich_text", "elements": [{"elements": [typed("I lost")]}]}], "I lost"),
        ([typed("a", author="x"), typed("b", author="y")], "a\nb"),
        ([{"text": "fees"}, {"text": "cards"}], "fees\ncards"),
        ([{"q": "why?", "a": "fees"}], "why?, fees"),
    ],
)
def test_parts_of_a_formatted_text_are_joined(read, parts, text):
    messages = [{"id": 1, "text": "plain"}, {"id": 2, "text": parts}]
    texts = read("result.json", as_json({"name": "Help", "messages": messages})).texts
    assert texts == ["plain", text]


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("name", "before", "content", "after"),
    [
        ("a.csv", "```csv\n", delimited(), "```\n"),
        ("a.csv", "\n```\n", delimited(delimiter=";"), "\n```"),
        ("a.csv", "```csv,,,\n", delimited(), "```,,,\n"),
        ("a.csv", "~~~~\n", delimited(), ""),
        ("a.md", "Here it is, as CSV:\n\n```csv\n", delimited(), "```\n\nAnything else?\n"),
        ("a.json", "```json\n", as_json(OBJECTS, indent=1), "\n```\n"),
        ("a.jsonl", "```\n", json_lines(), "```\n"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_markdown_fences_are_not_records(read, name, before, content, after, end):
    records = read(name, (before + content.decode() + after).replace("\n", end))
    assert records.texts == TEXTS
    assert "Markdown fences" in records.notes[0]


def test_fences_inside_a_cell_are_text(read):
    code = "It says:\n```\nerror 1\nerror 2\nerror 3\nerror 4\nerror 5\n```\nWhy?"
    assert read("a.csv", delimited([["text"], [code]])).texts == [code]
    fenced = b"```\n" + delimited([["text"], [code], ["slow"]]) + b"```\n"
    assert read("a.csv", fenced).texts == [code, "slow"]
