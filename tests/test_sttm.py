"""docs/sttm.md says what the run records say."""

import importlib
import json
from pathlib import Path

import pytest

from topicgraph.models.registry import BUILT_IN


@pytest.fixture
def sttm(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[1] / "benchmarks")
    return importlib.import_module("sttm")


@pytest.fixture
def fits(sttm, monkeypatch, tmp_path):
    """The fits that are asked for, of which each scores a tenth of its seed."""
    asked = []

    def measure(corpus, overrides, seed):
        asked.append((corpus, seed))
        return {"cpu_seconds": 0, "scores": {"NMI": seed / 10}}

    monkeypatch.setattr(sttm, "RECORDS", tmp_path)
    monkeypatch.setattr(sttm, "measure", measure)
    return asked


def test_the_pages_tables_are_those_of_the_records(sttm):
    page = sttm.PAGE.read_text(encoding="utf-8")
    assert "| `lda` |" in page
    assert sttm.with_tables(page) == page


def test_every_model_has_a_row(sttm):
    assert sttm.ROWS.keys() >= BUILT_IN.keys()


def test_a_rows_records_are_of_its_settings_and_of_the_protocols_size(sttm):
    for path in sttm.RECORDS.glob("*.json"):
        record = json.loads(path.read_bytes())
        corpus, row, seed = path.stem.split("-")
        assert len(record["topics"]) == sttm.NUM_TOPICS
        if not row.endswith(("_sentences", "_topmost")):
            assert record["overrides"] == sttm.command(corpus, sttm.ROWS[row], int(seed))


def test_a_run_with_a_record_is_not_made_again(sttm, fits):
    sttm.run(["biomedical-lda"], seeds=1)
    sttm.run(["biomedical-lda", "googlenews-lda"], seeds=2)
    assert fits == [("biomedical", 0), ("googlenews", 0), ("googlenews", 1), ("biomedical", 1)]


def test_a_cell_counts_its_seeds_and_a_mean_needs_every_corpus(sttm, fits):
    def row():
        return next(row[1:] for row in sttm.zoo_table("NMI") if row[0] == "`lda`")

    sttm.run(["googlenews-lda"], seeds=3)
    assert row() == ["0.100 ± 0.100 (3)", "not run", "not run", "not run", ""]
    sttm.run(["*-lda"], seeds=1)
    assert row() == ["0.100 ± 0.100 (3)", *["0.000 (1)"] * 3, "0.025"]
