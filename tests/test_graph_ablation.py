"""docs/models/ablation.md says what the runs say."""

import importlib
from pathlib import Path

import pytest


@pytest.fixture
def ablation(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[1] / "benchmarks")
    return importlib.import_module("graph_ablation")


def test_the_pages_table_is_that_of_the_runs(ablation):
    page = ablation.PAGE.read_text(encoding="utf-8")
    assert "| `model.edges=false` |" in page
    assert ablation.with_table(page) == page


def test_a_change_is_clear_only_beyond_the_spread_of_the_seeds(ablation):
    assert ablation.is_clear([0.60, 0.61, 0.62], [0.57, 0.58, 0.59])
    assert not ablation.is_clear([0.60, 0.61, 0.62], [0.59, 0.60, 0.61])
    assert not ablation.is_clear([0.60, 0.61, 0.62], [0.1])
