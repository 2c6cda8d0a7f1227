"""A later file is read by the model's columns and order of dates, or the difference is told."""

from functools import partial
from pathlib import Path

import pandas as pd
import pytest

from commands import read_rows, write_rows
from flags import refusal, topicgraph
from tickets import TEXTS, fitted
from topicgraph.cli import inputs
from topicgraph.datasets import Records, read_chunks
from topicgraph.jobs import intake, labelling


def write(name, headings, days=("03/04/2025",) * 240):
    write_rows(name, [headings, *zip(range(240), TEXTS, "ab" * 120, days, strict=True)])


def periods(folder):
    return sorted({row["period"] for row in read_rows(f"{folder}/topics_by_period.csv")})


@pytest.fixture(autouse=True)
def _model(texts):
    fitted("none").save("model")


@pytest.fixture
def _march():
    write("march.csv", ("id", "comment", "shop", "day"))
    flags = "--text comment --group shop --time day --date-order dmy"
    topicgraph(f"predict model march.csv {flags} --out march")


@pytest.fixture
def _streamed(monkeypatch):
    monkeypatch.setattr(intake, "IN_MEMORY", 50)
    monkeypatch.setattr(intake, "SAMPLE", 10)
    monkeypatch.setattr(inputs, "read_chunks", partial(read_chunks, chunk_size=40))


@pytest.mark.usefixtures("_march")
def test_no_other_column_stands_in_for_a_renamed_text_column():
    write("april.csv", ("id", "body", "shop", "day"))
    for command in "update march april.csv", "predict march 'apr*.csv'":
        message = refusal(f"{command} --out april")
        assert all(part in message for part in ("no column 'comment'", "--text", "'body', 'id'"))
    topicgraph("update march april.csv --text body --out april")
    topicgraph("predict april april.csv --out may")
    assert periods("may") == ["2025-04-03"]


@pytest.mark.usefixtures("_march")
def test_a_file_of_nothing_but_texts_needs_no_column():
    Path("april.txt").write_text("\n".join(TEXTS))
    topicgraph("predict march april.txt --out april")
    assert [row["text"] for row in read_rows("april/documents.csv")] == TEXTS


@pytest.mark.usefixtures("_march")
def test_a_missing_group_column_is_told_and_remembered():
    write("april.csv", ("id", "comment", "store", "day"))
    printed = topicgraph("update march april.csv --out april")
    assert all(part in printed for part in ("without the model's group", "--group", "'store'"))
    assert "Went on without" in Path("april/report.html").read_text(encoding="utf-8")
    assert periods("april") == ["2025-04-03"]
    topicgraph("predict april march.csv --out may")
    assert Path("may/topics_by_group.csv").exists()


@pytest.mark.usefixtures("_march")
def test_dates_that_plainly_have_another_order_are_read_in_theirs():
    write(
        "april.csv", ("id", "comment", "shop", "day"), ["4/3/2025", "4/13/2025", "4/14/2025"] * 80
    )
    topicgraph("predict march april.csv --out april")
    assert periods("april") == ["2025-04-03", "2025-04-13", "2025-04-14"]
    days = [f"25-05-{1 + row % 28:02}" for row in range(240)]
    write("may.csv", ("id", "comment", "shop", "day"), days)
    # Day first, these would be the years 2001 to 2028.
    assert "--date-order" in refusal("predict march may.csv --out may")


@pytest.mark.usefixtures("_streamed")
def test_all_the_dates_of_a_streamed_file_decide_and_before_the_labelling(monkeypatch):
    days = [f"{1 + row % 12:02}/03/2024" for row in range(240)]
    write("open.csv", ("id", "text", "shop", "day"), days)
    days[76] = "13/03/2024"
    write("settled.csv", ("id", "text", "shop", "day"), days)
    topicgraph("predict model settled.csv --time day --out settled")
    assert periods("settled") == [f"2024-03-{day:02}" for day in range(1, 14)]
    topicgraph("predict settled open.csv --out as-before")
    assert periods("as-before") == periods("settled")[:-1]
    monkeypatch.delattr(labelling.Labeller, "label_chunks")
    assert "--date-order" in refusal("predict model open.csv --time day --out open")


@pytest.mark.usefixtures("_streamed")
@pytest.mark.parametrize("kind", ["series", "records", "chunks"])
def test_what_python_was_given_is_in_the_table_of_documents(kind):
    ids, groups, times = [f"r{n}" for n in range(240)], ["a", "b"] * 120, ["2025-03-01"] * 240
    given = {"groups": groups, "times": times} if kind == "series" else {}
    docs = {
        "series": pd.Series(TEXTS, ids),
        "records": Records(TEXTS, ids, None, groups, times),
        "chunks": (
            Records(TEXTS[part], ids[part], None, groups[part], times[part])
            for part in (slice(100), slice(100, None))
        ),
    }
    fitted("none").write_results(docs[kind], "run", **given)
    topicgraph("edit run --out edited")
    for folder in "run", "edited":
        found = [(r["id"], r["group"], r["time"]) for r in read_rows(f"{folder}/documents.csv")]
        assert found == list(zip(ids, groups, times, strict=True))
