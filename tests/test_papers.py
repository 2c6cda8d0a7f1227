"""docs/papers.md says what the run records say."""

import importlib
import json
from pathlib import Path

import pytest


@pytest.fixture
def papers(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[1] / "benchmarks")
    return importlib.import_module("papers")


def test_the_pages_tables_are_those_of_the_records(papers):
    page = papers.PAGE.read_text(encoding="utf-8")
    assert page.count("<!-- ") == len(papers.claims.tables({}))
    assert papers.with_tables(page) == page


def test_every_record_is_of_a_run_as_the_queue_has_it(papers):
    for path in papers.RECORDS.glob("*.json"):
        record, (name, seed) = json.loads(path.read_bytes()), path.stem.rsplit("-", 1)
        assert (record["run"], record["overrides"]) == (name, f"{papers.queue()[name]} seed={seed}")


@pytest.mark.parametrize(
    ("scores", "expected"),
    [
        ({}, "| not run |  |"),
        ({"graphbtm": [0.4], "avitm": [0.3]}, "| 0.400, 0.300, not run |  |"),
        ({"graphbtm": [0.2, 0.6], "avitm": [0.3], "lda": [0.1]}, "| 0.400, 0.300, 0.100 | yes |"),
        ({"graphbtm": [0.2], "avitm": [0.3], "lda": [0.1]}, "| 0.200, 0.300, 0.100 | no |"),
    ],
)
def test_a_claim_gets_its_verdict_only_from_all_its_runs(papers, scores, expected):
    def record(value):
        names = (papers.claims.LAU, "NPMI, train", "NPMI, test", "Diversity")
        return {"last_epoch": {}, "scores": dict.fromkeys(names, value), "topics": ["key"]}

    runs = {f"20ng-50-{name}": list(map(record, values)) for name, values in scores.items()}
    rows = papers.claims.tables(runs)["graphbtm claims"].splitlines()
    assert next(row for row in rows if "50 topics: GraphBTM beats" in row).endswith(expected)


@pytest.mark.parametrize(
    ("others", "verdict"), [([0.1] * 8, "yes"), ([0.1] * 7, ""), ([0.1, 0.9], "no")]
)
def test_first_place_needs_all_nine_models(papers, others, verdict):
    runs = {
        f"trec-20-{model}": [{"last_epoch": {}, "scores": {"TSC": value}}]
        for model, value in zip(papers.claims.NINE, [0.5, *others], strict=False)
    }
    assert papers.claims.place(runs, "trec-20", "TSC", 1)[1] == verdict


def test_average_ranks_are_mean_places_and_need_every_run(papers):
    def row(runs, model):
        return next(row for row in papers.claims.average_ranks(runs) if row[0] == f"`{model}`")

    runs = {}
    for setting in ("trec-20", "trec-50", "googlenews-20", "googlenews-50"):
        for model in papers.claims.NINE:
            value = {"dwgtm": 0.9 if setting == "trec-20" else 0.1}.get(model, 0.5)
            scores = {"C_V": value, "TSC": -value}
            runs[f"{setting}-{model}"] = [{"last_epoch": {}, "scores": scores}]
    # The paper has it at 1, 1, 1, 1 and at 1, 3, 1, 6; these runs at 1, 9, 9, 9 and at 9, 1, 1, 1.
    assert row(runs, "dwgtm")[1:] == ["1.00", "7.00", "2.75", "3.00"]
    del runs["trec-50-lda"]
    assert row(runs, "dwgtm")[1:] == ["1.00", "not run", "2.75", "not run"]


def test_an_example_is_the_topic_that_ranks_its_cue_highest(papers):
    records = [{"topics": ["taxi cab", "irs rule tax", "irs tax rule"]}, {"topics": ["tax law"]}]
    assert papers.claims.topic_of("tax", records) == "irs tax rule"
    assert papers.claims.topic_of("law", records) == "(none)"


@pytest.mark.parametrize(
    ("other", "weight", "threshold"),
    [
        ((0.3, 0.5), "yes", "no"),
        ((0.405, 0.605), "no", "yes"),
        ((0.395, 0.7), *["on one score"] * 2),
    ],
)
def test_a_weight_must_do_better_and_the_threshold_the_same(papers, other, weight, threshold):
    def records(c_v, tsc):
        return [{"last_epoch": {}, "scores": {"C_V": c_v, "TSC": tsc}}]

    runs = {"trec-20-dwgtm": records(0.4, 0.6)}
    for option in ("entropy_weight", "semantic_threshold"):
        runs[f"trec-20-dwgtm_other_{option}"] = records(*other)
    assert [row[-1] for row in papers.claims.sensitivity(runs)[1:]] == ["", "", weight, threshold]
