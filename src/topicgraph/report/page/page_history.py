"""The page's sections on a model's runs: "Since last time" and "History"."""

from typing import Any

import numpy as np

from topicgraph.analysis.changes import thin_periods
from topicgraph.analysis.history.past import Past
from topicgraph.report.page.source import Source

MAX_PERIODS = 120
CHARTS = 12
HEADINGS = {"grew": "Grew", "fell": "Fell", "new": "New", "quiet": "Went quiet"}


def content(source: Source) -> dict[str, Any] | None:
    past = source.result.past
    if past is None or past.num_runs < 2:
        return None
    of_all = [one for one in past.movements if one.group is None]
    lists = {title: [one for one in of_all if one.kind == kind] for kind, title in HEADINGS.items()}
    lists["In one group"] = [one for one in past.movements if one.group is not None]
    return {
        "past": past,
        "lists": {title: found for title, found in lists.items() if found},
        "told": [source.result.topic_ids[one.topic] for one in of_all],
        "charted": _charted(past),
        "has_breaks": not past.series.is_settled.all(),
        "data": _lines(past),
    }


def _charted(past: Past) -> list[int]:
    """The topics that changed, and then the largest."""
    changed = [one.topic for one in past.drifts + past.movements]
    largest = np.argsort(-past.series.tally.topics.sizes.sum(axis=0), kind="stable")
    return list(dict.fromkeys([*changed, *largest.tolist()]))[:CHARTS]


def _lines(past: Past) -> dict[str, Any]:
    """Each table is indexed by topic and then by period. A size is null before there was one."""
    series = past.series
    shown = slice(-MAX_PERIODS, None)
    sums = series.tally.topics[shown]
    totals = series.tally.whole.sizes[shown]

    def table(values: np.ndarray, is_known: np.ndarray) -> list[list[Any]] | None:
        return np.ma.array(values.round(2), mask=~is_known).T.tolist() if is_known.any() else None

    return {
        "labels": series.labels[shown],
        "totals": totals.tolist(),
        "thin": thin_periods(totals).tolist(),
        "sizes": table(sums.sizes, series.exists[shown]),
        "settled": series.is_settled[shown].T.astype(int).tolist(),
        "scores": table(sums.mean_score, sums.scored > 0),
        "tones": table(sums.mean_tone, sums.toned > 0),
    }
