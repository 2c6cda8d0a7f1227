import openpyxl
import pandas as pd
import pytest

from report_results import make_result, tickets
from topicgraph.analysis.masked import masked
from topicgraph.report import workbook
from topicgraph.report.document_files import DocumentWriter
from topicgraph.report.outputs import write_outputs
from topicgraph.store.folder import replacing
from topicgraph.store.plans import Plan
from topicgraph.topics.labels import Labels
from workbooks import columns, five_topics, opened, spiking

AWKWARD = [
    "=1+1",
    "@ada café",
    "+44",
    "007",
    "570306133677760513",
    "3/4",
    "TRUE",
    "密码 🙂",
    " a\nb",
    "<b>a & b</b>",
    "https://example.com/a",
]


def test_text_stays_text(tmp_path):
    result = make_result(AWKWARD, [0] * len(AWKWARD), ids=AWKWARD, columns={"=note": AWKWARD})
    result.names = ['=HYPERLINK("x")']
    book = opened(result, tmp_path / "results.xlsx")
    documents = columns(book["Documents"])
    assert documents["id"] == documents["text"] == documents["=note"] == AWKWARD
    assert columns(book["Topics"])["name"] == result.names
    assert not [cell for sheet in book for row in sheet for cell in row if cell.data_type == "f"]


@pytest.mark.parametrize("text", ["<r>fees & charges</r>", "<r></r>", "<r><t>a</t></r>", "_x0041_"])
def test_what_looks_like_the_workbooks_own_markup_stays_text(tmp_path, text):
    result = make_result([text], [0], ids=[text], columns={text: [text]})
    result.names = [text]
    opened(result, tmp_path / "results.xlsx")
    sheets = pd.read_excel(tmp_path / "results.xlsx", None, engine="calamine")
    rows = sheets["Documents"]
    cells = [rows["id"][0], rows["text"][0], rows.columns[-1], sheets["Topics"]["name"][0]]
    assert [cell.strip() for cell in cells] == [text] * 4


def test_what_xml_cannot_hold_does_not_spoil_the_file(tmp_path):
    cells = ["a\0b\x1b\ud800\uffff"]
    opened(make_result(cells, [0], columns={cells[0]: cells}), tmp_path / "results.xlsx")
    table = pd.read_excel(tmp_path / "results.xlsx", "Documents", engine="calamine")
    assert table["text"][0] == table.columns[-1] == "a\ufffdb\x1b\ufffd\uffff"


def test_every_sheet_has_filters_frozen_headings_and_widths(tmp_path):
    assert write_outputs(spiking(), tmp_path, workbook=True) == []
    book = openpyxl.load_workbook(tmp_path / "results.xlsx")
    assert book.sheetnames == ["Topics", "Documents", "By group", "By period", "Changes"]
    for sheet in book:
        assert (sheet.auto_filter.ref, sheet.freeze_panes) == (sheet.dimensions, "A2")
        assert "topic_id" in columns(sheet)
    widths = book["Documents"].column_dimensions
    assert (widths["B"].width > 30, widths["C"].hidden) == (True, True)
    assert list(columns(book["Topics"]))[:5] == ["topic_id", "name", "parent", "merge_into", "drop"]
    spike = {heading: cells[0] for heading, cells in columns(book["Changes"]).items()}
    assert (spike["change"], spike["topic_id"], spike["period"]) == ("spike", "T3", "2024-04-03")
    assert spike["example"].startswith("theme2")


def test_only_a_run_that_asks_has_a_workbook(tmp_path):
    with replacing(tmp_path, Plan(True)) as new:
        write_outputs(tickets(), new, workbook=True, examples=False)
    book = openpyxl.load_workbook(tmp_path / "results.xlsx")
    assert book.sheetnames == ["Topics", "Documents"]
    assert "example" not in columns(book["Topics"])
    with replacing(tmp_path, Plan(True)) as new:
        write_outputs(tickets(), new)
    assert not (tmp_path / "results.xlsx").exists()


def test_a_users_column_gives_way_to_those_that_are_typed_into(tmp_path):
    result = five_topics(columns={name: [name] * 21 for name in ("Topic ID", "key", "input_key")})
    documents = columns(opened(result, tmp_path / "results.xlsx")["Documents"])
    assert documents["topic_id"][0] == "T1"
    assert [cells[0] for cells in documents.values()][-3:] == ["Topic ID", "key", "input_key"]


@pytest.mark.parametrize(
    ("limit", "value", "note", "shape"),
    [
        ("MAX_ROWS", 10, "first 10 of 21 rows", (11, 13)),
        ("MAX_CELLS", 130, "first 10 of 21 rows", (11, 13)),
        ("MAX_COLUMNS", 12, "first 12 of 13 columns", (22, 12)),
    ],
)
def test_a_large_sheet_says_what_it_left_out(tmp_path, monkeypatch, limit, value, note, shape):
    monkeypatch.setattr(workbook, limit, value)
    result = five_topics(columns={name: ["x"] * 21 for name in "abcde"})
    notes = workbook.write_workbook(result, tmp_path / "results.xlsx", {})
    book = openpyxl.load_workbook(tmp_path / "results.xlsx")
    assert notes == [f"The sheet Documents has the {note}. The rest is in documents.csv."]
    assert columns(book["Left out"])["note"] == notes
    assert (book["Documents"].max_row, book["Documents"].max_column) == shape


def test_a_long_cell_is_cut_at_excels_limit_and_says_so(tmp_path):
    texts = ["a" * 32_767, "a" * 32_768, "🙂" * 16_384]
    book = opened(make_result([*texts, "a"], [-1, -1, -1, 0]), tmp_path / "results.xlsx")
    whole, *cut, _ = columns(book["Documents"])["text"]
    assert whole == texts[0]
    assert all(text.endswith("[…]") and len(text.encode("utf-16-le")) <= 65_534 for text in cut)
    assert "2 of its cells" in columns(book["Left out"])["note"][0]


def test_masking_reaches_every_file_but_the_csv_tables(tmp_path):
    secrets = ["ada@example.com", "202-555-0142", "X7K9PQ", "4242", "QWERTY"]
    text = "refund {} call {} booking {} card ending in {} PNR {}".format(*secrets)
    emails, times = [secrets[0]] * 6, ["1712139300"] * 6
    result = make_result(
        [text.lower().split()] * 6, [0] * 6, groups=emails, times=times, ids=["570306133677"] * 6
    )
    result.records.texts, result.records.columns = [text] * 6, {"from": emails, "at": times}
    result.names, result.parents = ["refund, qwerty, 4242"], ["x7k9pq calls"]
    result = masked(result)
    assert (result.names, result.parents) == (["refund, [number], [number]"], ["[number] calls"])
    assert set(result.top_words[0]) == {"refund", "call", "booking", "card", "ending", "in", "pnr"}

    write_outputs(result, tmp_path, workbook=True)
    with DocumentWriter(tmp_path, result.names, result.topic_ids, result.parents) as writer:
        labels = Labels(result.theta, result.assignments, result.status)
        writer.append(writer.render(0, result.records, labels))
    book = openpyxl.load_workbook(tmp_path / "results.xlsx")
    shown = str([list(sheet.values) for sheet in book]).lower()
    assert [secret for secret in secrets if secret.lower() in shown] == []
    documents = columns(book["Documents"])
    assert (documents["id"][0], documents["at"][0]) == ("[number] (record 1)", "1712139300")
    assert text in (tmp_path / "documents.csv").read_text()
