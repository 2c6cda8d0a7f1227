"""The regression and the audit's intervals, against plain versions and simulations."""

import numpy as np
import pytest

from topicgraph.analysis.corrected_shares import corrected_counts, rows_to_halve
from topicgraph.models.distilled.codes.next_rows import first_rows
from topicgraph.models.distilled.codes.ridge import Ridge
from topicgraph.support.matrices import unit


def test_left_out_predictions_are_those_of_a_fit_without_the_row():
    rng = np.random.default_rng(0)
    design, targets, weights = rng.normal(size=(12, 5)), rng.normal(size=(12, 3)), rng.random(12)
    penalty = np.diag(rng.random(5))

    def solve(rows):
        weighted = design[rows].T * weights[rows]
        return np.linalg.solve(weighted @ design[rows] + penalty, weighted @ targets[rows])

    ridge = Ridge.of(design, penalty, weights)
    np.testing.assert_allclose(ridge.solve(targets), solve(np.arange(12)))
    without = [design[row] @ solve(np.arange(12) != row) for row in range(12)]
    np.testing.assert_allclose(ridge.left_out(targets), without)


@pytest.mark.parametrize("names", [0, 3])
def test_each_first_row_leaves_the_least_variance(names):
    rng = np.random.default_rng(0)
    points, copies = unit(rng.normal(size=(30 + names, 4))), rng.integers(1, 4, 30)
    kernel = np.exp(1.5 * (points @ points.T - 1))

    def variance_left(known):
        noisy = kernel[np.ix_(known, known)] + 0.25 * np.eye(len(known))
        left = kernel - kernel[:, known] @ np.linalg.solve(noisy, kernel[known])
        return copies @ left.diagonal()[:30]

    known = list(range(30, 30 + names))
    for _ in range(8):
        known.append(min(set(range(30)) - set(known), key=lambda row: variance_left([*known, row])))
    assert first_rows(points[:30], copies, points[30:], 8).tolist() == known[names:]
    assert sorted(first_rows(points[:30], copies, points[30:], 99)) == list(range(30))


def audits(share, recall, false_alarms, sampled, size=10_000):
    """The true count, and the results of 2,000 audits."""
    meant = round(share * size)
    hits, alarms = round(recall * meant), round(false_alarms * meant)
    cells = [hits, meant - hits, alarms, size - meant - alarms]
    drawn = np.random.default_rng(0).multivariate_hypergeometric(cells, sampled, 2_000).T
    sizes = np.array([[hits + alarms], [size - hits - alarms]])
    return meant, corrected_counts(drawn[:2], drawn[:2] + drawn[2:], sizes)


@pytest.mark.parametrize("share", [0.001, 0.005, 0.02, 0.3])
@pytest.mark.parametrize(("recall", "false_alarms"), [(0, 0), (0.5, 1), (0.8, 0.1), (0.98, 0.02)])
def test_intervals_hold_the_true_count_of_rare_and_common_codes(share, recall, false_alarms):
    meant, (count, low, high) = audits(share, recall, false_alarms, 500)
    assert ((low <= meant) & (meant <= high)).mean() >= 0.93
    assert ((low <= count) & (count <= high)).all()


def test_a_good_model_narrows_the_interval_and_the_promised_rows_halve_it():
    meant, (count, low, high) = audits(0.3, 0.85, 0.05, 500)
    assert count.mean() == pytest.approx(meant, rel=0.005)
    width = (high - low).mean()
    assert width < 0.6 * 2 * 1.96 * 10_000 * np.sqrt(0.3 * 0.7 / 500)
    _, (_, low, high) = audits(0.3, 0.85, 0.05, 500 + rows_to_halve(500, 10_000))
    assert (high - low).mean() == pytest.approx(width / 2, rel=0.06)
