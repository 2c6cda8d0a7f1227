"""What is listed as a change between runs, on rows whose topics are drawn by lot."""

from datetime import date

import numpy as np
import pytest

from topicgraph.analysis.history.entries import Facts, Marks
from topicgraph.analysis.history.ledger import Ledger, Run
from topicgraph.analysis.history.lineage import Lineage
from topicgraph.analysis.history.past import Past

TOPICS = 20
EVEN = np.ones(TOPICS)
UNEDITED = Lineage(np.arange(-1, TOPICS), np.zeros(TOPICS, int), np.zeros(TOPICS, int))


def month(number, rng, weights=EVEN, size=1000, groups=None, fits=None, edits=0):
    """``weights`` has a row for each group, if there are ``groups``."""
    groups = np.zeros(size, int) if groups is None else groups
    weights = np.atleast_2d(weights)
    bounds = (weights / weights.sum(axis=1, keepdims=True)).cumsum(axis=1)
    topics = (rng.random(size)[:, None] > bounds[groups, :-1]).sum(axis=1)
    facts = Facts(
        texts=rng.integers(1, 2**63, size).astype(np.uint64),
        ids=np.zeros(size, np.uint64),
        is_short=np.zeros(size, bool),
        days=date(2025, number, 1).toordinal() + rng.integers(0, 28, size),
        groups=groups,
        scores=np.full(size, float(number)),
    )
    fits = np.ones(size, bool) if fits is None else fits(topics)
    tones = np.full(size, -number / 20)
    marks = Marks(np.ones(size, bool), fits, np.ones(size, int), topics + 1, tones)
    return Run.of(facts, marks, ["north", "south"][: len(weights)], edits)


def past(runs, lineage=UNEDITED):
    return Past.of(Ledger(runs), lineage, None, [])


def scaled(topic, factor):
    return np.where(np.arange(TOPICS) == topic, factor, 1.0)


def listed(movements):
    return [(one.kind, one.topic, one.group) for one in movements]


def test_shuffled_months_list_about_nothing():
    rng = np.random.default_rng(0)
    found = 0
    for _ in range(5):
        runs = [month(n, rng, [EVEN, EVEN], groups=rng.integers(0, 2, 1000)) for n in range(1, 13)]
        years = [past(runs[:count]) for count in range(2, 13)]
        found += sum(len(year.movements + year.drifts) for year in years)
    assert found <= 2


def test_a_doubling_is_listed_when_it_happens_and_stays_among_the_drifts():
    rng = np.random.default_rng(0)
    runs = [month(n, rng, scaled(3, 2 if n >= 7 else 1)) for n in range(1, 13)]
    july = past(runs[:7])
    assert listed(july.movements) == [("grew", 3, None)]
    assert (july.last.label, july.now.label) == ("2025-06", "2025-07")
    [grown] = july.movements
    assert (grown.score_before, grown.score_after) == (6, 7)
    assert (grown.tone_before, grown.tone_after) == pytest.approx((-0.3, -0.35))
    assert not past(runs[:8]).movements
    assert [(one.topic, one.since) for one in past(runs).drifts] == [(3, "2025-07")]


def test_a_topic_that_all_but_stops_has_gone_quiet():
    rng = np.random.default_rng(0)
    runs = [month(1, rng), month(2, rng, scaled(5, 0.02))]
    assert listed(past(runs).movements) == [("quiet", 5, None)]


def test_a_change_in_one_group_is_listed_for_that_group():
    rng = np.random.default_rng(0)
    groups = (np.arange(4000) < 200).astype(int)
    runs = [
        month(1, rng, [EVEN, EVEN], 4000, groups),
        month(2, rng, [EVEN, scaled(2, 7)], 4000, groups),
    ]
    assert listed(past(runs).movements) == [("grew", 2, "south")]


def test_a_group_that_grows_does_not_make_its_topics_grow():
    rng = np.random.default_rng(0)
    weights = [EVEN, scaled(2, 10)]
    runs = [
        month(n, rng, weights, groups=(np.arange(1000) < south).astype(int))
        for n, south in [(1, 100), (2, 700)]
    ]
    assert past(runs).series.shares[1, 2] > 2 * past(runs).series.shares[0, 2]
    assert not past(runs).movements


def test_texts_that_only_lie_nearest_to_a_topic_are_counted_but_are_no_growth():
    rng = np.random.default_rng(0)

    def fits(topics):
        return (topics != 4) | (rng.random(len(topics)) < 0.27)

    year = past([month(1, rng), month(2, rng, scaled(4, 4), fits=fits)])
    assert year.series.shares[1, 4] > 0.15
    assert not year.movements


def test_a_month_that_is_loaded_late_is_compared_with_the_one_before_it():
    rng = np.random.default_rng(0)
    january = month(1, rng)
    march = month(3, rng, scaled(0, 9))
    late = past([january, march, month(2, rng, scaled(0, 3))])
    assert late.series.labels == ["2025-01", "2025-02", "2025-03"]
    assert (late.last.label, listed(late.movements)) == ("2025-01", [("grew", 0, None)])
    assert past([march, january]).last is None


def test_no_trend_is_claimed_across_a_break():
    rng = np.random.default_rng(0)
    runs = [month(n, rng, scaled(1, 5 if n < 4 else 1), edits=int(n >= 4)) for n in range(1, 5)]
    assert ("fell", 1, None) in listed(past(runs).movements)
    broken = past(runs, Lineage(UNEDITED.heirs, UNEDITED.born, (np.arange(TOPICS) == 1) * 1))
    assert broken.broken == [1]
    assert 1 not in [one.topic for one in broken.movements + broken.drifts]
    assert broken.series.is_settled[:, 1].tolist() == [False, False, False, True]
