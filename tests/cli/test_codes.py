"""A frame, a column of codes, and the sheets Review and Audit, from the command."""

import json
import shutil
from functools import partial
from pathlib import Path

import openpyxl
import pandas as pd
import pytest

from commands import write_rows
from flags import refusal, topicgraph, type_in
from tickets import tickets
from topicgraph import TopicModel
from topicgraph.cli import inputs
from topicgraph.datasets import read_chunks
from topicgraph.jobs import intake
from workbooks import columns

TEXTS, LABELS = tickets(75)
NAMES = {"delivery": "Parcels, late", "refund": "=Refunds", "login": "Login", "battery": "Battery"}
TRUTH = {text: NAMES[label] for text, label in zip(TEXTS, LABELS, strict=True)}
BOOK = "run/results.xlsx"
FIT = "fit tickets.csv --encoder none"


def write_inputs(folder):
    coded = ["" if row % 10 else f" {TRUTH[text].upper()}" for row, text in enumerate(TEXTS)]
    write_rows(folder / "tickets.csv", [("text", "My code"), *zip(TEXTS, coded, strict=True)])
    write_rows(folder / "codes.csv", [("Name",), *zip(NAMES.values(), strict=True)])


@pytest.fixture(scope="module")
def first_run(tmp_path_factory):
    write_inputs(folder := tmp_path_factory.mktemp("codes"))
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        topicgraph(f"{FIT} --codes codes.csv --coded 'my code' --only-codes --out run")
    return folder


@pytest.fixture(autouse=True)
def run(first_run, texts):
    shutil.copytree(first_run, ".", dirs_exist_ok=True)


def sheet(title, path=BOOK):
    return columns(openpyxl.load_workbook(path)[title])


def code(title, rows, path=BOOK, answer=TRUTH.get):
    book = openpyxl.load_workbook(path)
    own = columns(book[title])
    for row in rows:
        cell = book[title].cell(row + 2, list(own).index("code") + 1, answer(own["text"][row]))
        cell.data_type = "s"
    book.save(path)


def audit_of(run):
    return json.loads(Path(run, "metrics.json").read_text()).get("audit")


def test_the_sheets_offer_rows_with_lists_and_no_accuracy_is_claimed():
    book = openpyxl.load_workbook(BOOK)
    review, audit = sheet("Review"), sheet("Audit")
    assert sheet("Codes")["choice"] == ["(as suggested)", "(none)", *sorted(NAMES.values())]
    for title, cells in {"Review": "Codes!$A$2:$A$7", "Audit": "Codes!$A$3:$A$7"}.items():
        assert {rule.formula1 for rule in book[title].data_validations.dataValidation} == {cells}
    assert not set(review["text"]) & set(audit["text"])
    assert not set(TEXTS[::10]) & {*review["text"], *audit["text"]}
    hidden = [audit[heading] for heading in audit if heading != "text"]
    assert not any(word in str(hidden) for word in [*NAMES.values(), "T1", "T2"])
    assert (audit_of("run"), Path("run/accuracy.csv").exists()) == (None, False)
    assert "Not measured" in Path("run/report.html").read_text()
    assert set(pd.read_csv("run/topics.csv")["source"]) == {"frame"}


def test_an_edit_learns_from_review_and_offers_the_next_batch():
    texts, suggested = sheet("Review")["text"], sheet("Review")["suggested"]
    type_in(BOOK, "Review", 2, code="battery ", code_2="parcels, late")
    type_in(BOOK, "Review", 3, code="(none)")
    type_in(BOOK, "Review", 4, code="(as suggested)")
    assert "Review!" in refusal("predict run tickets.csv --out other")
    assert "Learned from 3 rows" in topicgraph("edit run --out next")
    found = TopicModel.load("next/model").mentions(texts[:3])
    pairs = list(zip(found["row"], found["topic_name"], strict=True))
    assert pairs == [(0, "Battery"), (0, "Parcels, late"), (2, suggested[2])]
    assert not set(texts[:3]) & set(sheet("Review", "next/results.xlsx")["text"])
    assert sheet("Audit", "next/results.xlsx")["text"] == sheet("Audit")["text"]


def test_a_codebooks_numbers_will_do_in_the_sheets():
    write_rows(Path("numbered.csv"), [("Code", "Label"), *enumerate(NAMES.values(), 11)])
    topicgraph(f"{FIT} --codes numbered.csv --only-codes --out numbered")
    review = sheet("Review", "numbered/results.xlsx")
    row = [name != "Battery" for name in review["suggested"]].index(True)
    type_in("numbered/results.xlsx", "Review", row + 2, code=14)
    topicgraph("edit numbered --out next")
    found = TopicModel.load("next/model").assign([review["text"][row]])
    assert found["topic_name"].tolist() == ["Battery"]


def test_an_audit_judges_lasts_through_edits_and_stays_with_its_documents():
    code("Audit", range(60))
    topicgraph("edit run --out next")
    assert Path("next/documents.csv").read_bytes() == Path("run/documents.csv").read_bytes()
    table = pd.read_csv("next/accuracy.csv")
    assert list(table) == ["topic_id", "name", "precision", "recall", "f1", "share", "low", "high"]
    assert ((table["low"] <= 0.25) & (table["high"] >= 0.25)).all()
    assert (
        f"About {audit_of('next')['more_rows']} more rows" in Path("next/report.html").read_text()
    )

    topicgraph("predict next tickets.csv --out same")  # The codes that it shows are not new edits.
    code("Audit", range(60, 70), "next/results.xlsx")
    type_in("next/results.xlsx", "Topics", 3, merge_into="T1")
    topicgraph("edit next --out last")
    assert [audit_of(run)["rows"] for run in ("next", "same", "last")] == [60, 60, 70]
    assert pd.read_csv("last/accuracy.csv")["share"][0] == pytest.approx(0.5, abs=0.05)
    write_rows("april.csv", [("text",), *zip(tickets(75, seed=1)[0], strict=True)])
    topicgraph("predict last april.csv --out april")
    assert audit_of("april") is None


def test_rows_that_were_picked_from_the_audit_do_not_count_as_random():
    code("Audit", [*range(20), *range(30, 90, 4)])
    topicgraph("edit run --out next")
    assert (audit_of("next")["rows"], audit_of("next")["waiting"]) == (20, 15)


def test_an_audited_row_cannot_be_corrected():
    code("Audit", range(5))
    row = TEXTS.index(text := sheet("Audit")["text"][0])
    type_in(BOOK, "Documents", row + 2, topic_name="Login" if TRUTH[text] != "Login" else "Battery")
    assert "The audit has coded" in refusal("edit run --out next")


def test_every_mistake_in_the_sheets_is_named_by_its_cell():
    type_in(BOOK, "Review", 2, code="Logn")
    type_in(BOOK, "Review", 3, code="Login", code_2="(none)")
    type_in(BOOK, "Audit", 2, code="Login", text="another row's text")
    type_in(BOOK, "Audit", 3, code="(as suggested)")
    told = refusal("edit run --out next")
    for part in (
        "Review!F2",
        "Did you mean Login",
        "Review!F3",
        "Audit!E2",
        "Audit!E3",
        "4 mistakes",
    ):
        assert part in told


def test_an_update_learns_from_a_column():
    write_rows("april.csv", [("text", "code"), (TEXTS[1], "Login|Battery"), (TEXTS[2], "none")])
    topicgraph("update run april.csv --coded code --out april")
    found = pd.read_csv("april/mentions.csv")
    assert (found["id"].tolist(), found["topic_name"].tolist()) == ([0, 0], ["Login", "Battery"])


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--only-codes", "--only-codes needs --codes or --coded"),
        ("--codes lost.csv", "There is no file"),
        ("--codes codes.csv --coded kind", "Set --coded to one of 'My code'"),
        ("--codes few.csv --coded 'My code'", "Record 151 and 7 more: There is no code 'LOGIN'"),
        ("--codes codes.csv --model lda", "--codes needs a model that can learn"),
    ],
)
def test_a_mistake_is_told_with_its_fix(flags, message):
    write_rows("few.csv", [("name",), ("Battery",)])
    assert message in refusal(f"fit tickets.csv --out other {flags}")
    assert not Path("other").exists()


def test_a_streamed_file_is_taught_reviewed_and_audited(monkeypatch):
    monkeypatch.setattr(intake, "IN_MEMORY", 100)
    monkeypatch.setattr(intake, "SAMPLE", 240)
    monkeypatch.setattr(inputs, "read_chunks", partial(read_chunks, chunk_size=50))
    flags = "--codes codes.csv --coded 'my code' --only-codes --encoder-texts 100"
    topicgraph(f"{FIT} {flags} --out large")
    book = "large/results.xlsx"
    assert len(sheet("Documents", book)["text"]) == 240 < len(TEXTS)
    assert list(pd.read_csv("large/documents.csv").topic_name[::10].str.lstrip("'")) == [
        TRUTH[text] for text in TEXTS[::10]
    ]

    reviewed = sheet("Review", book)["text"][:5]
    code("Review", range(5), book, lambda _: "Battery")
    code("Audit", range(60), book)
    topicgraph("edit large --out taught")
    documents = pd.read_csv("taught/documents.csv")
    assert len(documents) == len(TEXTS)
    assert set(documents.topic_name[documents.text.isin(reviewed)]) == {"Battery"}
    assert audit_of("taught")["rows"] == 60
    shares = pd.read_csv("taught/accuracy.csv")
    assert (shares.low <= 0.25).all()
    assert (shares.high >= 0.25).all()


def test_an_update_that_teaches_the_audits_rows_says_that_the_audit_is_lost():
    code("Audit", range(60))
    topicgraph("edit run --out next")
    write_rows("all.csv", [("text", "code"), *((text, TRUTH[text]) for text in TEXTS)])
    assert "no longer judges" in topicgraph("update next all.csv --coded code --out last")


def test_an_audit_that_is_coded_from_the_middle_says_why_it_does_not_count():
    code("Audit", range(40, 70))
    assert "do not count yet" in topicgraph("edit run --out next")


def test_a_topic_that_came_after_the_audits_first_row_is_judged():
    code("Audit", [0])
    topicgraph("edit run --out next")
    model = TopicModel.load("next/model").add_topic("Garden", ["my roses need a new hose"])
    model.write_results(TEXTS, "wider")
    code("Audit", range(1, 59), "wider/results.xlsx")
    code("Audit", [59], "wider/results.xlsx", lambda _: "Garden")
    topicgraph("edit wider --out last")
    assert pd.read_csv("last/accuracy.csv").set_index("name")["share"]["Garden"] > 0
