"""Bibliographies, formats that are refused, and ordinary files that resemble them."""

import pytest

from tables import OBJECTS, ROWS, as_json, delimited, json_lines
from topicgraph import TopicGraphError
from topicgraph.datasets import read_chunks, read_file

RIS = """\
Provider: A publisher
Content: text/plain; charset="utf-8"

TY  - JOUR
AU  - Quill, Ada
AU  - Lind, Bo
TI  - Late parcels
AB  - Background: they are
late.
AB  - Results: very.
PY  - 2024/03//
ZZ  - unknown
ER  -

TY  - CONF
T1  - Café fees
Y1  - 2023
ER  -
"""
WOS = """\
FN Clarivate Analytics Web of Science
VR 1.0
PT J
AU Quill, Ada
   Lind, Bo
TI Late
   parcels
AB Background: they are late. Results: very.
CR Other A, 2010, J POST
   Other B, 2012, J POST
PY 2024
ER

PT C
TI Café fees
PY 2023
ER

EF"""
PAPERS = ["Late parcels\nBackground: they are late. Results: very.", "Café fees"]


@pytest.mark.parametrize("name", ["a.ris", "savedrecs.txt", "export"])
@pytest.mark.parametrize("content", [RIS, WOS], ids=["ris", "wos"])
def test_a_paper_is_a_record(write, tmp_path, name, content):
    path = write(name, content.replace("\n", "\r\n").encode("utf-8-sig"))
    for records in (read_file(one, time_column="year") for one in (path, tmp_path)):
        assert (records.texts, records.times) == (PAPERS, ["2024", "2023"])
        assert records.columns["authors"] == ["Quill, Ada; Lind, Bo", ""]
    assert [chunk.texts[0] for chunk in read_chunks(path, chunk_size=1)] == PAPERS


def test_paper_without_an_end_is_not_lost_in_silence(read):
    with pytest.raises(TopicGraphError, match="starts 2 records, of which 1 end"):
        read("a.ris", RIS.removesuffix("ER  -\n"))


REFUSED = {
    "a.nbib": ("PMID- 1\nOWN - NLM\nTI  - Late\n      parcels\nAB  - They are.\n", "as RIS"),
    "a.enw": ("%0 Journal Article\n%T Late parcels\n%X They are.\n", "as RIS"),
    "refworks.txt": ("RT Journal Article\nA1 Quill, A\nT1 Late parcels\nAB They are.\n", "as RIS"),
    "a.bib": ("% Encoding: UTF-8\n@article{q,\n  title = {Late},\n  year = 2024\n}\n", "as RIS"),
    "scopus.txt": ("Scopus\nEXPORT DATE: 3 May\nLate\nDOI: 1\nABSTRACT: They are.\n", "as RIS"),
    "pubmed.txt": ("1. Post. 2024;1:2.\n\nLate\n\nPMID: 1\n\n2. Post. 2024\n\nPMID: 2\n", "as RIS"),
    "printed.txt": ("{'id': 1, 'text': 'late'}\n{'id': 2, 'text': 'lost'}\n", "Python's"),
    "copied.txt": ("0:02\nmy parcel is late\n0:05\nand lost\n", "WebVTT"),
    "a.yaml": ("- id: 1\n  text: late\n- id: 2\n  text: lost\n", "YAML"),
    "a.ics": ("BEGIN:VCALENDAR\nBEGIN:VEVENT\nSUMMARY:Late\nEND:VEVENT\n", "iCalendar"),
    "a.vcf": ("BEGIN:VCARD\nVERSION:3.0\nFN:Ada\nEND:VCARD\n", "vCard"),
    "a.xml": ("<tickets>\n <ticket id='1'>Late</ticket>\n</tickets>\n", "XML"),
    "line.xml": ('<?xml version="1.0"?><a><b>Late</b></a>', "XML"),
    "a.ttml": ('<tt xmlns="http://www.w3.org/ns/ttml"\n  lang="en">\n<p>Late</p>\n</tt>', "WebVTT"),
    "a.ass": ("[Script Info]\nTitle: A\n[Events]\nDialogue: 0,0:00:01.00,,Late\n", "WebVTT"),
    "a.tex": ("\\documentclass{article}\n\\begin{document}\nLate.\n\\end{document}\n", "LaTeX"),
    "a.rtf": ("{\\rtf1\\ansi\nLate\\par\n}", "RTF"),
    "a.sql": ("INSERT INTO t VALUES\n(1, 'late'),\n(2, 'lost');\n", "as CSV"),
}


@pytest.mark.parametrize("is_renamed", [False, True])
@pytest.mark.parametrize("name", REFUSED)
def test_other_structured_file_is_refused_with_what_to_export(write, tmp_path, name, is_renamed):
    content, advice = REFUSED[name]
    path = write("a.txt" if is_renamed else name, content)
    for where in (path, tmp_path):
        with pytest.raises(TopicGraphError, match=advice):
            read_file(where)


def test_structured_file_among_documents_is_skipped_and_named(write, tmp_path):
    write("a.txt", "late")
    write("b.html", "<html>\n<p>lost</p>\n</html>")
    write("c.ics", REFUSED["a.ics"][0])
    records = read_file(tmp_path)
    assert records.ids == ["a.txt", "b.html"]
    assert "'c.ics'" in records.notes[0]


PROSE = ["my card is late, again", "no", "why, oh why, is it so", "the app crashes"] * 6


@pytest.mark.parametrize("place", [0, 1, 12])
@pytest.mark.parametrize("name", ["a.txt", "a"])
def test_one_odd_line_decides_nothing(read, name, place):
    for odd in [
        *(content.partition("\n")[0] for content, _ in REFUSED.values() if "rtf1" not in content),
        *("WEBVTT", "00:00:02.000 --> 00:00:03.500", "TY  - JOUR", "PT J", "From: a@example.com"),
        *("From here it got worse", '{"error": "declined"}', "Feedback, please", "id,text", "a\tb"),
    ]:
        lines = [*PROSE[:place], odd, *PROSE[place:]]
        records = read(name, "\n".join(lines))
        assert (records.texts, records.notes) == (lines, [])


@pytest.mark.parametrize(
    "line",
    [
        "Subject: order {} is late",
        "<p>order {} is <b>late</b></p>",
        "@shop (order {}) is late",
        "Question, is order {} late",
        "\torder {} is late\t",
        "AB {} is late",
        "ID {} is late",
        "% of order {} is late",
        "late,order {}",
        "9:00,10:0{} and it is late",
        "9:00 --> 10:0{} is late",
        "- fees: order {} is late",
        '"order {}", they said',
        "[order {}] is late",
        "{}" + "1" * 200,
    ],
)
def test_lines_that_all_start_alike_are_still_lines(read, line):
    lines = [line.format(number) for number in range(12)]
    assert read("a.txt", "\n".join(lines)).texts == lines


@pytest.mark.parametrize(
    "content",
    [
        delimited(),
        delimited(delimiter=";"),
        b"Export of May\n\n" + delimited(delimiter="\t"),
        delimited([["Nr", "Tag", "Team", "Anliegen"], *ROWS], delimiter="\t"),
        as_json(OBJECTS, indent=2),
        json_lines(),
    ],
    ids=["comma", "semicolon", "title", "german", "json", "jsonl"],
)
def test_table_or_json_called_txt_is_not_read_as_lines(write, tmp_path, content):
    for path in (write("a.txt", content), tmp_path):
        assert read_file(path).texts == [row[3] for row in ROWS]


def test_lines_around_a_rule_of_tildes_are_documents(read):
    lines = ["late", "~~~", *PROSE, "~~~", "lost"]
    assert read("a.txt", "\n".join(lines)).texts == lines
    assert read("a.txt", "\n".join(["```", *PROSE, "```"])).texts == PROSE


def test_a_note_or_two_do_not_outvote_a_table(write, tmp_path):
    write("tickets.csv", delimited())
    write("README.txt", "From the help desk")
    write("todo.txt", "Read these")
    assert read_file(tmp_path).texts == [row[3] for row in ROWS]


def test_cells_of_a_table_may_hold_any_format(read):
    rows = [["id", "text"], ["1", "\n" + RIS], ["2", "WEBVTT\n00:01.000 --> 00:02.000"]]
    for name in ("a.csv", "a.txt"):
        assert read(name, delimited(rows)).texts == [row[1] for row in rows[1:]]


@pytest.mark.parametrize("name", ["a.json", "a.jsonl", "a.txt"])
@pytest.mark.parametrize("comment", ["// Export, 3 May\n", "# Export\n\n", "/*\n * Export\n */\n"])
@pytest.mark.parametrize("save", [as_json, json_lines])
def test_json_is_read_below_a_comment(read, name, comment, save):
    content = save(OBJECTS)
    content = content if isinstance(content, str) else content.decode()
    records = read(name, comment + content)
    assert records.texts == read("plain.json", content).texts
    assert "Skipped the comment" in records.notes[0]


@pytest.mark.parametrize(
    ("name", "form"),
    [
        ("tweets.js", "window.tweets.part0 = {}"),
        ("a.js", "const rows = {};\n"),
        ("a.json", "/* Export\n   of March\n*/\n{}"),
        ("a.json", "/* Export */ {}"),
        ("a.json", "{}\n// The end\n"),
    ],
)
def test_json_is_read_inside_a_script_or_comments(read, name, form):
    content = '[\n  {\n    "full_text": "late // again; /* and */ again"\n  }\n]'
    assert read(name, form.format(content)).texts == ["late // again; /* and */ again"]


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("PT\tTI\tAB\tC1", "J\tWhy parcel {0} is late\t{1}\tUniv Leeds, Dept of post {0}"),
        ("PMID\tTitle\tCitation", "{0}\t{1}\tJ Post Res. 2024 Mar;13({0}):7. doi: 10.1/x{0}."),
    ],
    ids=["Web of Science", "PubMed"],
)
def test_table_of_papers_gives_its_prose(read, header, row):
    texts = [f"We find that parcel {number} is late." for number in range(9)]
    rows = [row.format(number, text) for number, text in enumerate(texts)]
    assert read("a.tsv", "\n".join([header, *rows])).texts == texts
