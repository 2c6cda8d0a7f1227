"""A sweep's tables for a paper, and their significance test."""

from pathlib import Path

import numpy as np
import pytest
from scipy.stats import ttest_ind

from commands import read_json
from topicgraph.sweeps.comparison import summarize
from topicgraph.sweeps.significance import compare, holm
from topicgraph.sweeps.sweep_jobs import Job
from topicgraph.sweeps.sweep_outputs import write_sweep

GOOD, CLOSE, POOR = [0.50, 0.51, 0.52], [0.44, 0.49, 0.54], [0.10, 0.12, 0.14]


def jobs(model, values, key="nmi", task="", warm_start=None, ranking="weight", words=9):
    shared = {"num_topics": 2, "compression": 0.5, "warm_start": warm_start, "ranking": ranking}
    shared["num_words"] = words
    shared["protocol"] = {"compression": "Bits.", key: "A score."}
    topics = [{"topic": "0", "topic_id": "T1", "name": "", "size": "9", "words": "a b"}]
    return [
        Job(
            f"{seed}",
            {"model": model, "seed": str(seed)},
            None,
            shared | {key: value},
            topics,
            task,
        )
        for seed, value in enumerate(values)
    ]


def standings(*settings, key="nmi"):
    blocks = compare(summarize([job for setting in settings for job in setting]))
    return [[scores[key] for _, scores in block] for block in blocks]


def tables(*settings):
    write_sweep(summarize([job for setting in settings for job in setting]), Path())
    return Path("sweep.md").read_text("utf-8"), Path("sweep.tex").read_text("utf-8")


def test_holms_correction():
    assert holm([0.04, 0.01, 0.03, 0.6, 0.7]) == pytest.approx([0.12, 0.05, 0.12, 1, 1])


def test_each_row_is_tested_against_the_best():
    [[poor, good, close]] = standings(jobs("a", POOR), jobs("b", GOOD), jobs("c", CLOSE))
    assert (good.is_best, good.p_value) == (True, None)
    assert poor.p_value == pytest.approx(3 * ttest_ind(POOR, GOOD, equal_var=False).pvalue)
    assert close.p_value == pytest.approx(ttest_ind(CLOSE, GOOD, equal_var=False).pvalue)
    assert (poor.is_worse, close.is_worse) == (True, False)


def test_equal_models_rarely_get_a_star():
    draws = np.random.default_rng(0).normal(size=(100, 5, 4))
    blocks = [standings(*(jobs(str(m), row) for m, row in enumerate(one)))[0] for one in draws]
    assert sum(any(row.is_worse for row in block) for block in blocks) <= 8


def test_the_lowest_perplexity_is_the_best():
    rows = jobs("a", GOOD, "perplexity"), jobs("b", POOR, "perplexity")
    [[high, low]] = standings(*rows, key="perplexity")
    assert (high.is_worse, low.is_best) == (True, True)


def test_other_tasks_and_single_seeds_are_not_tested():
    [_, single], [other] = standings(
        jobs("a", GOOD), jobs("b", POOR[:1]), jobs("c", POOR, task="x")
    )
    assert (single.p_value, other.p_value, other.is_best) == (None, None, False)


@pytest.mark.filterwarnings("error")
def test_scores_that_no_seed_changes():
    [rows] = standings(jobs("a", [1.0] * 2), jobs("b", [1.0] * 2), jobs("c", [0.5] * 2))
    assert [(row.is_best, row.is_worse) for row in rows] == [(1, 0), (1, 0), (0, 1)]


def test_the_tables_show_spread_significance_and_warm_starts():
    markdown, latex = tables(jobs("net", GOOD, warm_start="spectral"), jobs("lda", POOR))
    heading, _, net, lda = (line.strip("| ").split(" | ") for line in markdown.splitlines()[:4])
    assert heading == ["model", "Warm start", "Topics", "Seeds", "Compression", "Stability", "NMI"]
    assert (net[:4], net[-1]) == (["net", "spectral", "2", "3"], "**0.510 ± 0.010**")
    assert (lda[:4], lda[-1]) == (["lda", "no", "2", "3"], r"0.120 ± 0.020\*")
    assert r"& $\mathbf{0.510 \pm 0.010}$ \\" + "\nlda & no & 2 & 3 &" in latex
    assert r"& $0.120 \pm 0.020^*$ \\" in latex
    assert all("no evidence for a network's encoder" in table for table in (markdown, latex))
    assert read_json("sweep.json")["settings"][1]["p_values"]["nmi"] < 0.001
    assert "encoder" not in tables(jobs("btm", GOOD), jobs("lda", POOR))[0]


@pytest.mark.parametrize(
    ("key", "other", "is_tested"),
    [
        ("npmi", "weight", True),
        ("npmi", "cohesion", False),
        ("diversity", "counts", False),
        ("nmi", "counts", True),
        ("compression", "cohesion", True),
        ("compression", "counts", False),
    ],
)
def test_a_score_that_the_ranking_moves_is_tested_only_under_one_ranking(key, other, is_tested):
    [[good, poor]] = standings(jobs("a", GOOD, key, ranking=other), jobs("b", POOR, key), key=key)
    assert (good.is_best, poor.is_worse, poor.is_comparable) == (is_tested,) * 3


def test_rows_of_two_rankings_are_marked_wherever_they_are_shown():
    markdown, latex = tables(jobs("a", GOOD, "npmi", ranking="cohesion"), jobs("b", POOR, "npmi"))
    heading, _, a, b = (line.strip("| ").split(" | ") for line in markdown.splitlines()[:4])
    assert [(row[2], row[-1]) for row in (heading, a, b)] == [
        ("Ranking", "NPMI"),
        ("cohesion", "0.510 ± 0.010†"),
        ("weight", "0.120 ± 0.020†"),
    ]
    assert r"& $0.120 \pm 0.020^\dagger$ \\" in latex
    for text in (markdown, latex, Path("sweep.html").read_text("utf-8")):
        assert "rank their words differently: Stability, NPMI." in text
    second = read_json("sweep.json")["settings"][1]
    assert (second["ranking"], "npmi" in second["p_values"]) == ("weight", False)


def test_rows_of_two_vocabularies_are_marked_within_a_block_only():
    markdown, _ = tables(jobs("a", GOOD, "npmi", words=30), jobs("b", POOR, "npmi"))
    assert "0.120 ± 0.020†" in markdown
    assert "give all one text.min_df" in markdown
    apart = jobs("c", GOOD, "npmi", task="x", words=30)
    assert "†" not in tables(jobs("a", GOOD, "npmi"), jobs("b", POOR, "npmi"), apart)[0]


def test_another_blocks_ranking_does_not_stop_a_test():
    apart = jobs("c", GOOD, "npmi", task="x", ranking="cohesion")
    markdown, _ = tables(jobs("a", GOOD, "npmi"), jobs("b", POOR, "npmi"), apart)
    assert r"0.120 ± 0.020\*" in markdown
    assert "†" not in markdown


def test_a_settings_text_stays_text():
    markdown, latex = tables(jobs(r"[a_b] & 5% |<i>\x _c_", GOOD), jobs("lda", POOR))
    assert r"| \[a_b\] \& 5% \|\<i\>\\x \_c\_ |" in markdown
    assert r"{[}a\_b] \& 5\% \textbar{}\textless{}i\textgreater{}\textbackslash{}x" in latex


def test_without_seeds_there_is_no_table():
    write_sweep(summarize([*jobs("a", GOOD[:1]), *jobs("b", POOR[:1])]), Path())
    assert not [*Path().glob("sweep.md"), *Path().glob("sweep.tex")]
