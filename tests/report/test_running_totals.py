"""Totals that are summed chunk by chunk, against counting each document."""

import numpy as np

from topicgraph.analysis.totals import RunningTotals, _summed
from topicgraph.io.records import Records
from topicgraph.topics.labels import Labels, Mentions

PARENTS = ["a", "b", "a", "c", "b"]


def test_a_text_counts_once_for_each_topic_and_each_parent():
    rng, running = np.random.default_rng(0), RunningTotals()
    sizes, of_topics, of_parents = np.zeros(3), np.zeros((3, 5)), np.zeros((3, 3))
    for _ in range(4):
        spoken = [rng.integers(5, size=rng.integers(4)) for _ in range(50)]
        groups = rng.integers(3, size=50)
        for group, topics in zip(groups, spoken, strict=True):
            sizes[group] += 1
            of_topics[group, topics] += 1
            of_parents[group, ["abc".index(PARENTS[topic]) for topic in topics]] += 1
        main = np.array([[*topics, -1][0] for topics in spoken])
        points = Mentions(np.repeat(range(50), list(map(len, spoken))), np.concatenate(spoken))
        labels = Labels(np.zeros((50, 5)), main, np.zeros(50, np.uint8), points=points)
        records = Records([""] * 50, groups=list(map(str, groups)))
        running.add(RunningTotals.of(records, labels, PARENTS))
    totals = running.finish(records, False, PARENTS)
    by_group = np.array(totals.groups, int), 3, np.ones(len(totals.sizes), bool)
    np.testing.assert_array_equal(totals.count_by(*by_group), sizes)
    np.testing.assert_array_equal(totals.topics_by(*by_group).toarray(), of_topics)
    np.testing.assert_array_equal(totals.parents_by(*by_group).toarray(), of_parents)


def test_kinds_stay_apart_when_their_codes_outgrow_one_integer():
    wide = 2**30 - 2  # so that a first code of 16 would wrap around to 0
    table = np.array([[first, wide, wide, 1, 1, 1] for first in (16, 0, 16)])
    assert _summed([table])[:, [0, -1]].tolist() == [[0, 1], [16, 2]]
