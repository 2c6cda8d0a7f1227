"""Tables that have a wrong reading close to the right one."""

import io
import struct
import zipfile

import openpyxl
import pytest

from tables import delimited, workbook
from topicgraph import TopicGraphError
from topicgraph.datasets import read_chunks, read_file

THINGS = ["card", "parcel", "refund", "invoice", "letter", "order", "reply", "driver"]
WAYS = ["late", "lost", "wrong", "slow", "rude"]
TEXTS = [f"my {thing} was {way} again" for way in WAYS for thing in THINGS]


@pytest.fixture(params=["whole", "streamed"])
def read(request, write):
    def read(name, content, **settings):
        path = write(name, content)
        if request.param == "whole":
            return read_file(path, **settings)
        [records] = read_chunks(path, **settings)
        return records

    return read


def typed_rows(header, kinds, key):
    return [header, *([key(n), kind, TEXTS[n]] for n, kind in enumerate(kinds))]


@pytest.mark.parametrize("save", [delimited, lambda rows: workbook(Data=rows)], ids=["csv", "xlsx"])
@pytest.mark.parametrize("key", [str, "T-{}".format, lambda n: "abcdefghijklmnop"[n]])
@pytest.mark.parametrize("header", [["id", "type", "body"], ["ref", "kind", "words"]])
@pytest.mark.parametrize(
    "kinds",
    [["question"] * 8 + ["comment"] * 4, ["Comment"] + ["question"] * 5],
    ids=["many", "one"],
)
def test_a_value_that_is_named_as_a_column_makes_no_header(read, kinds, header, key, save):
    content = save([["Export"], *typed_rows(header, kinds, key)])
    with pytest.raises(TopicGraphError, match="no column 'comment'") as error:
        read("a.csv", content, text_column="comment")
    assert all(repr(name) in str(error.value) for name in header)


@pytest.mark.parametrize("content", ["Q1\nslow\ncomment\nlate\n", "text\ncomment\nslow\n"])
def test_an_answer_makes_no_header_of_a_single_column(read, content):
    with pytest.raises(TopicGraphError, match=r"no column 'comment'.*header_row"):
        read("a.csv", content, text_column="comment")


def test_a_record_after_a_blank_row_is_no_header(read):
    rows = typed_rows(["ref", "kind", "words"], ["bug", "idea", "comment", "bug"], "T-{}".format)
    assert read("a.csv", delimited([*rows[:3], [], *rows[3:]])).texts == TEXTS[:4]


def test_a_first_record_that_holds_a_usual_name_is_kept(read):
    rows = typed_rows([], ["comment", "bug", "comment"], str)
    assert read("a.csv", delimited(rows[1:])).texts == TEXTS[:3]


@pytest.mark.parametrize(
    "above", ["Exported,2024-04-01\nOwner,Sales\n", "Title,Spring\n\n", "words\n", "A,b\nC,d\n\n"]
)
def test_a_named_header_is_found_under_rows_of_any_width(read, above):
    content = f"{above}nr,words\n1,late\n2,lost\n"
    assert read("a.csv", content, text_column="words").texts == ["late", "lost"]


def test_a_value_does_not_choose_the_sheet(read):
    log = typed_rows(["id", "type", "body"], ["bug", "comment"], str)
    content = workbook(Log=log, Answers=[["id", "comment"], [1, "slow"]])
    assert read("a.xlsx", content, text_column="comment").texts == ["slow"]


SHOPS = "id,shop,text\n1,Nuts,my card is late\n2,Ink,it never came\n{}\n4,Ink,fine\n"


@pytest.mark.parametrize(
    ("content", "fault"),
    [
        (SHOPS.format("3,Nuts, Bolts Ltd,card is late"), "more"),
        (SHOPS.format("3,Pots,Pans Ltd,card is late"), "more"),
        (SHOPS.format("3,Nuts, Bolts Ltd,"), "more"),
        ("id,shop,text,\n1,Nuts,late,\n2,Ink,lost,\n3,Nuts, Bolts,slow\n", "more"),
        ("id,text,tag\n1,late,a\n2,lost,\n3,slow, and rude,\n", "more"),
        ("id,sum,text\n1,5,late\n2,80,lost\n3,1,200,slow\n", "more"),
        ("day,text\nMay 1 2024,late\nMay 2 2024,lost\nMay 3, 2024,slow\n", "more"),
        (SHOPS.format("3,my card is late"), "too few"),
        (SHOPS.format("and nobody called back"), "too few"),
    ],
)
def test_a_row_whose_cells_cannot_be_placed_is_refused_with_its_line(read, content, fault):
    with pytest.raises(TopicGraphError, match=rf"{fault} cells .*\(line 4\)"):
        read("a.csv", content, text_column="text")


@pytest.mark.parametrize(
    ("row", "shop", "text"),
    [
        ("3,Pots,late, lost, and 1,000 too dear", "Pots", "late, lost, and 1,000 too dear"),
        ("3,Nuts,late,lost", "Nuts", "late,lost"),
        ("3,Nuts,late,", "Nuts", "late"),
        ("3,Pots", "Pots", ""),
    ],
)
def test_a_ragged_row_with_one_reading_is_read(read, row, shop, text):
    records = read("a.csv", SHOPS.format(row) + "Exported by the shop\n", group_column="shop")
    assert (records.groups[2], records.texts[2]) == (shop, text)


def test_commas_that_a_spreadsheet_made_into_columns_are_rejoined(read):
    content = "id,text,,\n1,late,,\n2,slow, rude,\n3,lost, dear, wrong\n"
    assert read("a.csv", content).texts == ["late", "slow, rude", "lost, dear, wrong"]


@pytest.mark.parametrize("margin", [0, 2])
def test_each_row_of_a_merged_cell_has_its_value(read, margin):
    book = openpyxl.Workbook()
    rows = [["Spring survey"], [], ["shop", "text"], [], ["Nuts", "late"], [None, "lost"], []]
    for row in [*[[]] * margin, *rows, ["Ink", "slow"], [None, "rude"], [None, "fine"]]:
        book.active.append([None] * margin + row)
    for top, bottom, right in (1, 2, 2), (3, 4, 1), (5, 7, 1), (8, 9, 1):
        book.active.merge_cells(None, top + margin, 1 + margin, bottom + margin, right + margin)
    book.save(content := io.BytesIO())
    records = read("a.xlsx", content.getvalue(), group_column="shop")
    assert records.texts == ["late", "lost", "slow", "rude", "fine"]
    assert records.groups == ["Nuts", "Nuts", "Ink", "Ink", ""]


@pytest.mark.parametrize("margin", [0, 3])
def test_each_row_of_an_open_documents_merged_cell_has_its_value(read, margin):
    def cell(text, rows=1):
        if not text:
            return f"<table:{'covered-' * (text is None)}table-cell/>"
        attributes = f'table:number-rows-spanned="{rows}" office:value-type="string"'
        return f"<table:table-cell {attributes}><text:p>{text}</text:p></table:table-cell>"

    def sheet(name, rows):
        left = f'<table:table-cell table:number-columns-repeated="{margin}"/>' * bool(margin)
        above = f'<table:table-row table:number-rows-repeated="{margin}">{left}</table:table-row>'
        body = "".join(f"<table:table-row>{left}{row}</table:table-row>" for row in rows)
        return f'<table:table table:name="{name}">{above * bool(margin)}{body}</table:table>'

    rows = [
        cell("shop") + cell("text"),
        cell("Nuts", 2) + cell("late"),
        cell(None) + cell("lost"),
        cell("") + cell("slow"),
    ]
    sheets = sheet("Notes", [cell("Spring", 9)]) + sheet("Answers", rows)
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr("content.xml", f"<office:spreadsheet>{sheets}</office:spreadsheet>")
    records = read("a.ods", content.getvalue(), group_column="shop")
    assert records.texts == ["late", "lost", "slow"]
    assert records.groups == ["Nuts", "Nuts", ""]


def test_each_row_of_a_binary_workbooks_merged_cell_has_its_value(read):
    """The records' numbers and fields are those of Microsoft's [MS-XLSB]."""

    def record(kind, *fields):
        body = b"".join(
            struct.pack("<I", len(field)) + field.encode("utf-16-le")
            if isinstance(field, str)
            else struct.pack("<I", field)
            for field in fields
        )
        head = [kind] if kind < 128 else [kind % 128 + 128, kind // 128]
        return bytes([*head, len(body)]) + body

    rows = [["shop", "text"], ["Nuts", "late"], ["", "lost"], ["", "slow"]]
    sheet = record(129) + record(148, 0, 3, 0, 1) + record(145)
    for number, row in enumerate(rows):
        sheet += record(0, number, 0, 0, 0, 0)
        sheet += b"".join(record(6, column, 0, text) for column, text in enumerate(row) if text)
    sheet += record(146) + record(177, 1) + record(176, 1, 2, 0, 0) + record(178) + record(130)
    book = record(131) + record(143) + record(156, 0, 1, "rId1", "Answers") + record(144)
    link = '<Relationships><Relationship Id="rId1" Target="worksheets/sheet1.bin"/></Relationships>'
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        archive.writestr("xl/workbook.bin", book + record(132))
        archive.writestr("xl/_rels/workbook.bin.rels", link)
        archive.writestr("xl/worksheets/sheet1.bin", sheet)
    records = read("a.xlsb", content.getvalue(), group_column="shop")
    assert records.texts == ["late", "lost", "slow"]
    assert records.groups == ["Nuts", "Nuts", ""]


LEVELS = ["Very satisfied", "Somewhat satisfied", "Neither satisfied nor dissatisfied"]
OTHER_COLUMNS = {
    "datetime": lambda n: f"Mon Mar {n % 28 + 1:02} 09:{n:02}:00 CET 2025",
    "sent": lambda n: f"Monday, March {n % 28 + 1}, 2025 at 9:{n:02} AM",
    "Authors": lambda n: f"{THINGS[n % 8].title()}son, A.; {WAYS[n % 5].title()}, B.; Li, C.",
    "Name": lambda n: f"Ada {THINGS[n % 8].title()} {WAYS[n % 5].title()}",
    "Town": lambda n: f"{THINGS[n % 4]}{WAYS[n % 5]}ton".title(),
    "user": lambda n: WAYS[n % 5] + THINGS[n % 8],
    "Respondent": "R_{}x".format,
    "How was it?": lambda n: LEVELS[n % 3],
    "Answer": lambda n: LEVELS[n % 2],
    "Why?": lambda n: ";".join(f"the {way} post" for i, way in enumerate(WAYS) if n >> i & 1),
}


def table(**columns):
    return delimited([list(columns), *([cell(n) for cell in columns.values()] for n in range(40))])


@pytest.mark.parametrize("name", ["comment-body", "Q7"])
@pytest.mark.parametrize("other", OTHER_COLUMNS)
def test_dates_names_and_closed_answers_do_not_rival_the_prose(read, other, name):
    content = table(**{other: OTHER_COLUMNS[other], name: TEXTS.__getitem__})
    assert read("a.csv", content).texts == TEXTS


@pytest.mark.parametrize(
    "others",
    [
        {"Abstract": None, "References": lambda n: f"see the work on {TEXTS[n]} " * 9},
        {"Description": None},
    ],
)
def test_a_text_comes_before_its_authors_and_title(read, others):
    def long(n):
        return f"We show that {TEXTS[n]}. " * 3

    columns = {name: cell or long for name, cell in others.items()}
    content = table(Authors=OTHER_COLUMNS["Authors"], Title=TEXTS.__getitem__, **columns)
    assert read("a.csv", content).texts == list(map(long, range(40)))


@pytest.mark.parametrize("names", [list(OTHER_COLUMNS), ["How was it?"], ["Respondent", "Answer"]])
def test_closed_answers_are_fitted_only_if_they_are_named(read, names):
    content = table(**{name: OTHER_COLUMNS[name] for name in names})
    with pytest.raises(TopicGraphError, match="no column of free text"):
        read("a.csv", content)
    assert len(read("a.csv", content, text_column=names[-1])) == 40


def test_answers_of_one_word_are_free_text(read):
    content = table(Q1=OTHER_COLUMNS["How was it?"], Q2=lambda n: WAYS[n % 5] + THINGS[n % 4])
    assert read("a.csv", content).texts[0] == "latecard"


def test_a_daily_file_whose_text_column_was_renamed_is_not_skipped(write, tmp_path):
    write("1.csv", "id,team,body\n1,app,my card was declined\n2,app,it is slow\n")
    write("2.csv", "id,team,words\n3,post,it never came\n")
    with pytest.raises(TopicGraphError, match=r"2\.csv has the column 'words' where 1\.csv has"):
        read_file(tmp_path)
    assert read_file(tmp_path, text_column=["body", "words"]).texts[1:] == [
        "it is slow",
        "it never came",
    ]


ANSWERS = ["my card is late", "the app crashes", "no refund yet", "fees are high"]


@pytest.mark.parametrize(
    ("top", "row"),
    [
        ("Customer,,Feedback\nID,Region,Comment\n", "{},North,{}\n"),
        ("id,amount,text\n,$,\n", "{},12.5,{}\n"),
        ("# Exported: 2025-03-03\n# Source: shop\ntext\n", "{1}\n"),
    ],
)
def test_what_stands_above_the_first_record_is_none(read, top, row):
    content = top + "".join(row.format(*pair) for pair in enumerate(ANSWERS))
    assert read("a.csv", content).texts == ANSWERS


def test_an_interview_gives_its_turns_without_their_speakers(read):
    speakers = ["Interviewer", "Zoë Quill", "P 1"] * 4
    lines = [f"{speaker}: {text}" for speaker, text in zip(speakers, ANSWERS * 3, strict=True)]
    records = read("a.txt", "\n\n".join([*lines, "and so: it goes"]), group_column="sender")
    assert records.texts == [*(ANSWERS * 3)[:-1], "fees are high\n\nand so: it goes"]
    assert records.groups == speakers
    assert read("b.txt", "\n".join(lines + ANSWERS)).texts == lines + ANSWERS


def test_a_chat_that_was_copied_from_the_screen_is_not_read_as_lines(read):
    content = "".join(f"Ada Quill\n  9:14 AM\n{text}\n\n" for text in ANSWERS * 2)
    with pytest.raises(TopicGraphError, match="looks like a chat"):
        read("a.txt", content)


def test_a_broken_character_is_told_from_one_that_was_replaced_before(read):
    content = (
        "text\n卡\ufffd片丢了\n" + "快递还没有到，请帮我查一下\n" * 20
    ).encode() + b"\xe5\x8d!\n"
    with pytest.raises(TopicGraphError, match=r"(?s)line 23 .*encoding='utf-8' to"):
        read("a.csv", content)
