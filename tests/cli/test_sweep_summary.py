import os
import shutil

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from playwright.sync_api import expect, sync_playwright

from commands import read_rows
from topicgraph.metrics.compression import compression_score
from topicgraph.metrics.stability import topic_stability
from topicgraph.sweeps.comparison import summarize
from topicgraph.sweeps.sweep_jobs import Job
from topicgraph.sweeps.sweep_outputs import write_sweep
from topicgraph.text.corpus import Corpus

MARKUP = "<img src=x onerror=alert(1)></script>"


def job(num_topics, bits, seed=0, **overrides):
    metrics = {"num_topics": num_topics, "compression": bits, "protocol": {"compression": "Bits."}}
    topics = [
        {
            "topic": str(k),
            "topic_id": f"T{k + 1}",
            "name": "",
            "size": "9",
            "words": f"w{k} s{seed} {MARKUP}",
        }
        for k in range(num_topics)
    ]
    overrides |= {"model.num_topics": str(num_topics), "seed": str(seed)}
    return Job(f"{num_topics}-{seed}", overrides, None, metrics, topics)


@pytest.mark.parametrize(
    ("bits", "count", "remark"),
    [
        ({20: 0.8, 5: 0.5, 10: 1.0}, 10, "against 0.500 with 5 and 0.800 with 20"),
        ({5: 0.5, 10: 1.0, 20: 1.001}, 10, "The best count, 20,"),
        ({5: 0.5, 10: 1.0}, 10, "try more topics"),
        ({5: 1.0, 10: 0.5}, 5, "try fewer topics"),
        ({5: -0.1, 10: -0.2}, 5, "no clear themes"),
    ],
)
def test_a_recommendation_gives_its_reason(bits, count, remark):
    [advice] = summarize([job(*item) for item in bits.items()]).recommendations
    assert advice.setting.num_topics == count
    assert remark in advice.reason


def test_one_seed_has_neither_spread_nor_stability(tmp_path):
    write_sweep(summarize([job(2, 0.5), job(3, 0.6)]), tmp_path)
    assert {row["compression_std"] for row in read_rows("sweep.csv")} == {""}
    assert {row["stability"] for row in read_rows("sweep_topics.csv")} == {""}


def test_stability_matches_topics_one_to_one():
    first, second = topic_stability([["ab", "ac", "xy"], ["yx", "ab", "pq"]])
    assert first.tolist() == [1, 0, 1]
    assert second.tolist() == [1, 1, 0]


@given(st.lists(st.sets(st.integers(0, 30), min_size=1), min_size=1, max_size=8), st.randoms())
def test_the_same_topics_in_any_order_are_wholly_stable(topics, random):
    runs = [random.sample(topics, len(topics)) for _ in range(3)]
    np.testing.assert_allclose(topic_stability(runs), 1)


def test_two_disjoint_themes_save_a_bit_a_word_less_the_bit_that_names_them():
    rng, themes = np.random.default_rng(0), np.arange(4000) % 2
    corpus = Corpus.from_lists([rng.choice(20, 5, replace=False) + 20 * theme for theme in themes])
    assert compression_score(corpus, themes).value == pytest.approx(1 - 1 / 5, abs=0.02)
    assert compression_score(corpus, 0 * themes).value == pytest.approx(0, abs=1e-3)
    assert compression_score(corpus, rng.permutation(themes)).value == pytest.approx(-0.2, abs=0.01)


@pytest.mark.parametrize("counts", [(2, 3, 20), (3,)])
def test_the_page_draws_offline_and_keeps_text_as_text(tmp_path, counts):
    if not (chromium := shutil.which("chromium")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs chromium on the PATH")
    jobs = [
        job(count, 1 / (1 + abs(count - 3)), seed, model=model)
        for model in ("spectral", MARKUP)
        for count in counts
        for seed in (0, 1)
    ]
    write_sweep(summarize([*jobs, Job("9", jobs[0].overrides, MARKUP)]), tmp_path)
    address, problems = (tmp_path / "sweep.html").as_uri(), []
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_page(offline=True)
        page.on("console", lambda message: message.type == "error" and problems.append(message))
        page.on("request", lambda request: request.url == address or problems.append(request))
        page.on("pageerror", lambda error: problems.append(error))
        page.goto(address)
        rings = 2 if len(counts) > 1 else 0
        expect(page.locator("#chart-compression .point")).to_have_count(2 * len(counts))
        expect(page.locator("#chart-compression .ring")).to_have_count(rings)
        expect(page.locator("#advice .finding")).to_have_count(rings)
        expect(page.locator("#failures")).to_contain_text(MARKUP)
        page.locator("summary").first.click()
        expect(page.locator("details[open] tbody tr").first).to_contain_text(MARKUP)
        expect(page.locator("img")).to_have_count(0)
    assert not problems
