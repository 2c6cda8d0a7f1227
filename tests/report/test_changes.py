from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import hypergeom

from report_results import make_result, tickets
from topicgraph.analysis.chance import chance
from topicgraph.analysis.changes import find_changes, spike_rows, thin_periods
from topicgraph.analysis.rising import rising_phrases
from topicgraph.analysis.shares import by_group
from topicgraph.io.dates.periods import parse_periods
from topicgraph.report.page.page_changes import tell_spikes
from topicgraph.text.preprocessor import STATUSES

ROWS = 8000


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def dated(topics, days, groups=None):
    result = make_result(["word"] * len(topics), topics, groups=groups and list(groups))
    return result, parse_periods([f"2024-03-{day:02}" for day in days])


def test_a_spike_is_listed_for_all_and_for_its_group_and_is_no_trend(rng):
    days, topics, groups = (
        rng.integers(1, 11, ROWS),
        rng.integers(0, 20, ROWS),
        rng.choice([*"abc"], ROWS),
    )
    topics[(days == 3) & (groups == "b") & (rng.random(ROWS) < 0.4)] = 7
    result, periods = dated(topics, days, groups.tolist())
    changes = find_changes(result, periods)
    assert {(s.topic, s.period, s.group) for s in changes.spikes} == {
        (7, "2024-03-03", None),
        (7, "2024-03-03", "b"),
    }
    assert changes.trends == changes.mix == []

    [spike] = [spike for spike in changes.spikes if spike.group]
    ours = groups == "b"
    [rows] = spike_rows(result, periods, [spike])
    assert rows.tolist() == np.flatnonzero(ours & (days == 3) & (topics == 7)).tolist()
    assert (spike.size, spike.total) == (len(rows), (ours & (days == 3)).sum())
    usual = (topics[ours & (days != 3)] == 7).mean()
    assert spike.expected == pytest.approx(spike.total * usual, abs=0.05)


@pytest.mark.parametrize(
    ("raised", "named"),
    [
        ({"a": 0.2, "b": 0.2, "c": 0.2}, []),
        ({"b": 0.4}, ["b"]),
        ({"a": 0.15, "c": 0.7}, ["c", "a"]),
    ],
)
def test_a_story_names_groups_only_if_one_rose_more_than_the_rest(rng, raised, named):
    days, topics = rng.integers(1, 11, ROWS), rng.integers(0, 20, ROWS)
    groups = rng.choice([*"abc"], ROWS, p=[0.75, 0.15, 0.1])
    for group, share in raised.items():
        topics[(days == 3) & (groups == group) & (rng.random(ROWS) < share)] = 7
    result, periods = dated(topics, days, groups.tolist())
    spikes = find_changes(result, periods).spikes
    assert len(spikes) > 1

    [story] = tell_spikes(result, periods, by_group(result), spikes)
    assert story.spike.group is None
    assert [spike.group for spike in story.others] == named


def test_a_spike_is_found_though_a_large_day_after_it_is_still_raised():
    totals, shares = [1400] * 5 + [3000] * 3, [0.066, 0.038, 0.038, 0.037, 0.094, 0.08, 0.043, 0.05]
    topics = [np.arange(total) < total * share for total, share in zip(totals, shares, strict=True)]
    result, periods = dated(np.concatenate(topics).astype(int), np.repeat(range(1, 9), totals))
    assert (1, "2024-03-05") in [(s.topic, s.period) for s in find_changes(result, periods).spikes]


@pytest.mark.parametrize("num_days", [2, 4, 12])
def test_a_lasting_rise_is_a_trend_and_no_spike(rng, num_days):
    days, topics = rng.integers(1, num_days + 1, ROWS), rng.integers(0, 60, ROWS)
    topics[(days > num_days / 2) & (rng.random(ROWS) < 0.1)] = 7
    changes = find_changes(*dated(topics, days))
    [trend] = changes.trends
    assert (changes.split, changes.spikes) == (f"2024-03-{num_days // 2 + 1:02}", [])
    assert trend.topic == 7
    assert trend.after == pytest.approx((topics[days > num_days / 2] == 7).mean())


@pytest.mark.parametrize("arrival", [7, 10])
def test_a_group_that_arrives_is_a_change_of_mix_and_not_of_topics(rng, arrival):
    days, topics = rng.integers(1, 11, ROWS), rng.integers(0, 20, ROWS)
    new = (days >= arrival) & (rng.random(ROWS) < 0.5)
    topics[new & (rng.random(ROWS) < 0.7)] = 7
    new[:4] = True
    changes = find_changes(*dated(topics, days, np.where(new, "new", "old").tolist()))
    assert changes.spikes == changes.trends == []
    assert {(s.group, s.after > s.before) for s in changes.mix} == {("new", True), ("old", False)}
    unadjusted = find_changes(*dated(topics, days))
    assert (unadjusted.spikes or unadjusted.trends)[0].topic == 7


def test_texts_that_do_not_fit_and_non_answers_make_no_spike(rng):
    days, topics = rng.integers(1, 11, ROWS), rng.integers(0, 20, ROWS)
    odd = (days == 5) & (rng.random(ROWS) < 0.3)
    topics[odd] = 7
    topics[(days != 8) & ~odd & (rng.random(ROWS) < 0.7)] = -1
    result, periods = dated(topics, days)
    spikes = find_changes(result, periods).spikes
    assert {spike.period for spike in spikes} == {"2024-03-05", "2024-03-08"}
    status = np.where(topics < 0, STATUSES.index("no_answer"), 0)
    apart = replace(result, status=status, fits=~odd, misfits_apart=True)
    assert not find_changes(apart, periods).spikes


def test_shuffled_dates_seldom_show_a_change(rng):
    topics, days = rng.zipf(1.5, 2000) % 15, rng.binomial(12, 0.5, 2000) + 1
    result, periods = dated(topics, days, (rng.zipf(2, 2000) % 5).astype(str).tolist())
    runs = [
        find_changes(result, replace(periods, index=rng.permutation(periods.index)))
        for _ in range(100)
    ]
    assert sum(bool(run.spikes or run.trends) for run in runs) <= 5


def test_the_chance_is_never_below_the_exact_one(rng):
    for _ in range(100):
        totals, other_totals = rng.integers(1, 40, (2, 3))
        counts, other_counts = rng.binomial(totals, 0.4), rng.binomial(other_totals, 0.2)
        exact = np.ones(1)
        for n, others, hits in zip(totals, other_totals, counts + other_counts, strict=True):
            exact = np.convolve(exact, hypergeom.pmf(np.arange(n + 1), n + others, hits, n))
        bound = chance(counts, totals, other_counts, other_totals)
        assert exact[counts.sum() :].sum() <= bound + 1e-9


def test_periods_are_thin_beside_the_others_or_by_themselves():
    assert thin_periods(np.array([4, 60, 1400, 1500, 3000])).tolist() == [True] * 2 + [False] * 3
    assert thin_periods(np.array([9, 20, 25])).tolist() == [True, False, False]


def test_rising_phrases_come_from_the_cleaned_texts_that_do_not_fit():
    result = tickets()
    assert rising_phrases(result) == []
    odd = ["when is the tax return due 555 0199"] * 12 + ["is there a pet insurance"] * 8
    result = replace(result, fits=np.arange(120) >= 20, misfits_apart=True)
    result.cleaned = odd + [f"when is the {text}" for text in result.records.texts[20:]]
    phrases = rising_phrases(result)
    assert [(p.text, p.share) for p in phrases] == [("tax return", 0.6), ("pet insurance", 0.4)]
    assert all(phrase.text in odd[phrase.row] for phrase in phrases)
