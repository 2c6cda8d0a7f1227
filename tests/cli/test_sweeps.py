import re
import shlex
import shutil
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pytest
from hydra._internal.core_plugins import basic_launcher

from commands import (
    QUICK,
    RUN_FILES,
    TEXTS,
    attempt,
    names_in,
    read_json,
    read_rows,
    refusal,
    run,
    write_texts,
)
from topicgraph.discovery import word_graph
from topicgraph.graphs import associations
from topicgraph.jobs import results
from topicgraph.sweeps.sweep_jobs import SUMMARY_FILES
from topicgraph.text.preprocessor import Preprocessor

SWEEP = ("-m", *TEXTS, "trainer.max_epochs=1", "output_dir=out")


def stopping(function, error, call):
    """``function``, except that its call of this number, from 0, raises ``error``."""
    calls = iter(range(1000))

    def wrapped(*arguments, **options):
        if next(calls) == call:
            raise error
        return function(*arguments, **options)

    return wrapped


def test_a_grid_builds_its_corpus_and_graph_once():
    grid = ("model=graphbtm", "word_vectors=none", "model.sample_size=1,3", "model.num_topics=2,3")
    with (
        patch.object(Preprocessor, "fit", wraps=Preprocessor.fit) as tokenized,
        patch.object(
            associations, "count_cooccurrences", wraps=word_graph.count_cooccurrences
        ) as counted,
    ):
        run(*SWEEP, *grid)
    assert (tokenized.call_count, counted.call_count) == (1, 1)
    assert names_in("out") == {*"0123", ".topicgraph-run.json", "multirun.yaml", *SUMMARY_FILES}
    assert all(names_in(f"out/{job}") == {*RUN_FILES, "sweep_job.json"} for job in range(4))
    advice = read_json("out/sweep.json")["recommendations"]
    assert [one["series"] for one in advice] == [{"model.sample_size": size} for size in "13"]


def test_the_summary_has_the_mean_and_spread_over_seeds():
    printed = run(
        *SWEEP[1:], "model.num_topics=3,6", "seed=0,1", "dataset.label_column=theme", "-m"
    )
    three, six = read_rows("out/sweep.csv")
    scores = [read_json(f"out/{job}/metrics.json")["npmi"] for job in (2, 3)]
    assert float(six["npmi_mean"]) == pytest.approx(np.mean(scores))
    assert float(six["npmi_std"]) == pytest.approx(np.std(scores, ddof=1))
    assert (three["seeds"], three["recommended"], six["recommended"]) == ("2", "True", "False")
    topics = read_rows("out/sweep_topics.csv")
    assert len(topics) == 2 * (3 + 6)
    assert all(float(topic["stability"]) > 0.7 for topic in topics[:6])
    assert "Recommended: 3 topics" in printed
    # A topic has the id that its job's own report gives it.
    own = read_rows(f"out/{six['best_job']}/topics.csv")
    page = Path("out/sweep.html").read_text("utf-8")
    shown = re.findall(r"<tr><th>(\w+)</th><td>.*?<bdi>(.*?)</bdi>", page)
    assert shown[3:] == [(topic["topic_id"], topic["words"]) for topic in own]
    assert [topic["topic_id"] for topic in topics[:3]] == ["T1", "T2", "T3"]

    run(*TEXTS, *QUICK, "model.num_topics=6", "seed=1", "output_dir=alone")
    np.testing.assert_array_equal(np.load("alone/doc_topics.npy"), np.load("out/3/doc_topics.npy"))


def test_a_sweep_knows_each_models_ranking():
    models = ("model=spectral,distilled", "sentence_encoder=none", "model.num_topics=3")
    printed = run("-m", *TEXTS, *models, "output_dir=out")
    assert [one["ranking"] for one in read_json("out/sweep.json")["settings"]] == [
        "cohesion",
        "counts",
    ]
    assert "rank their words differently: Compression, NPMI" in printed


@pytest.mark.parametrize(
    ("truth", "counts"), [(5, "3,5,7,10"), (12, "9,12,15,24"), (30, "23,30,37,60")]
)
def test_the_recommended_count_is_the_planted_one_despite_noise_and_unequal_sizes(truth, counts):
    write_texts(sizes=np.geomspace(150, 30, truth).round().astype(int), noise=0.3)
    with patch("topicgraph.report.outputs.write_report"):
        run("-m", *TEXTS, f"model.num_topics={counts}", "output_dir=out")
    [advice] = read_json("out/sweep.json")["recommendations"]
    assert advice["num_topics"] == pytest.approx(truth, rel=0.2)


def test_failed_jobs_are_listed_and_the_others_go_on():
    with patch.object(results, "fit_model", stopping(results.fit_model, RuntimeError("a bug"), 1)):
        outcome = attempt(*SWEEP, "model.num_topics=500,2,3,4")
    assert outcome.code == 1
    assert "2 of 4 jobs failed" in outcome.err
    assert "Job 0 failed: model.num_topics=500" in outcome.out
    summary = read_json("out/sweep.json")
    assert [job["job"] for job in summary["failed"]] == ["0", "1"]
    assert "more topics (500)" in summary["failed"][0]["error"]
    assert "a bug" in summary["failed"][1]["error"]
    assert [row["failed"] for row in read_rows("out/sweep.csv")] == ["1", "1", "0", "0"]
    assert summary["recommendations"][0]["num_topics"] == 3


def test_a_mistake_in_every_job_is_told_once_and_does_not_block_the_folder():
    assert "absent.csv" in refusal(*SWEEP, "dataset.path=absent.csv", "seed=0,1")
    assert "To have a topic count recommended" in run(*SWEEP, "seed=0,1")


def test_an_earlier_sweep_is_replaced_only_on_request_and_wholly():
    run(*SWEEP, "model.num_topics=2,3")
    assert "overwrite=true" in refusal(*SWEEP, "model.num_topics=4")
    run(*SWEEP, "model.num_topics=4", "overwrite=true")
    assert [row["num_topics"] for row in read_rows("out/sweep.csv")] == ["4"]


@pytest.mark.parametrize(("error", "code"), [(KeyboardInterrupt(), 130), (RuntimeError("lost"), 1)])
def test_a_sweep_that_stops_part_way_can_be_resumed(error, code):
    grid = ("-m", *TEXTS, "trainer.max_epochs=1", "model.num_topics=2,3")
    with patch.object(basic_launcher, "run_job", stopping(basic_launcher.run_job, error, 1)):
        outcome = attempt(*grid)
    assert outcome.code == code
    resume = shlex.split(outcome.err.partition("add: ")[2])
    assert "overwrite=true" in refusal(*grid, resume[1])
    run(*grid, *resume)
    [table] = Path("multirun").glob("*/*/sweep.csv")
    assert [row["seeds"] for row in read_rows(table)] == ["1", "1"]


def test_each_file_gets_its_own_recommendation():
    write_texts("=four.csv", sizes=[20] * 4)
    shutil.copy("texts.csv", "three, é.csv")
    run(*SWEEP, 'dataset.path="three, é.csv","=four.csv"', "model.num_topics=3,4")
    chosen = [row for row in read_rows("out/sweep.csv") if row["recommended"] == "True"]
    assert {row["dataset.path"]: row["num_topics"] for row in chosen} == {
        "three, é.csv": "3",
        "'=four.csv": "4",
    }
