import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest

from report_results import make_result
from topicgraph.analysis import shares
from topicgraph.analysis.result import Apart
from topicgraph.analysis.shares import by_group, by_period, shares_table, wilson_interval
from topicgraph.io.dates.periods import parse_periods
from topicgraph.text.preprocessor import STATUSES


def grouped(groups, assignments, num_topics=None):
    result = make_result(["word"] * len(groups), assignments, num_topics, groups=groups)
    return shares_table(by_group(result), "group", result.names)


@given(st.integers(0, 500), st.integers(1, 500))
def test_intervals_match_scipy(count, others):
    expected = binomtest(count, count + others).proportion_ci(method="wilson")
    assert wilson_interval(count, count + others) == pytest.approx(tuple(expected), abs=1e-6)


def test_every_document_is_in_a_group():
    table = grouped(["", "web", "web ", "web"], [1, 0, 0, -1])
    assert table[["group", "topic", "size", "total"]].to_numpy().tolist() == [
        ["web", -1, 1, 3],
        ["web", 0, 2, 3],
        ["web", 1, 0, 3],
        ["(blank)", 0, 0, 1],
        ["(blank)", 1, 1, 1],
    ]
    assert table.groupby("group")["share"].sum().tolist() == pytest.approx([1, 1])


def test_non_answers_and_texts_that_do_not_fit_are_counted_apart():
    result = make_result(["word"] * 7, [0, 0, 1, -1, -1, -1, -1], groups=[*"aaaaaab"])
    result.status[3:] = [STATUSES.index(s) for s in ("empty", "dropped", "no_answer", "no_answer")]
    result.fits, result.misfits_apart = np.arange(7) % 2 == 0, True
    assert result.apart == Apart(no_answer=2, misfits=1, dropped=1, unassigned=1)
    assert (result.counted[:3].tolist(), result.shares.tolist()) == ([0, -1, 1], [0.2, 0.2])

    table = shares_table(by_group(result), "group", result.names)
    assert table.iloc[:3, 3:5].to_numpy().tolist() == [[3, 5], [1, 5], [1, 5]]
    assert table.iloc[1, -4:].to_dict() == {
        "topic_id": "T1",
        "parent": "Parent 0",
        "no_answers": 1,
        "not_fitting": 1,
    }
    assert table[table["group"] == "b"]["share"].isna().tolist() == [True, True]


def test_a_huge_table_leaves_out_only_zeros(monkeypatch):
    monkeypatch.setattr(shares, "MAX_FULL_TABLE", 100)
    table = grouped([f"customer {row}" for row in range(3000)], np.arange(3000) % 5)
    assert table["size"].tolist() == [1] * 3000


def test_undated_documents_come_last():
    result = make_result(["word"] * 4, [0] * 4)
    breakdown = by_period(result, parse_periods(["2021", "", "2020", "soon"]))
    assert (breakdown.labels, breakdown.totals.tolist()) == (
        ["2020", "2021", "(no date)"],
        [1, 1, 2],
    )
