"""A model's past as tables: ``history.csv``, and what changed since the last run."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Any

import numpy as np

from topicgraph.analysis.history.movements import Movement
from topicgraph.analysis.history.past import Past
from topicgraph.analysis.result import Result
from topicgraph.text.strings import encodable

if TYPE_CHECKING:
    import pandas as pd

NO_CHANGE = "nothing changed beyond chance"
NOT_COMPARABLE = "not comparable: an edit or a new topic moved its texts"
_OPTIONAL = ("group", "score_before", "score_after", "tone_before", "tone_after")


def history_table(result: Result, past: Past) -> "pd.DataFrame":
    """One row for each period and topic, from when there was such a topic."""
    import pandas as pd

    series = past.series
    cells = np.nonzero(series.exists)
    periods, topics = cells
    sums = series.tally.topics[cells]
    means = {"mean_score": sums.mean_score, "tone": sums.mean_tone}
    return pd.DataFrame(
        {
            "period": np.array(series.labels, object)[periods],
            "topic_id": np.array(result.topic_ids, object)[topics],
            "name": np.array(list(map(encodable, result.names)), object)[topics],
            "size": sums.sizes,
            "total": series.tally.whole.sizes[periods],
            "share": series.shares[cells],
            "before_break": ~series.is_settled[cells],
            **{name: mean for name, mean in means.items() if not np.isnan(mean).all()},
            **result.counted_column,
        }
    ).round(6)


def since_table(result: Result, past: Past) -> "pd.DataFrame":
    """One row for each change since the last run, and for each topic that cannot be compared."""
    import pandas as pd

    def about(topic: int) -> dict[str, str]:
        return {"topic_id": result.topic_ids[topic], "name": encodable(result.names[topic])}

    rows = [{"change": one.kind} | about(one.topic) | asdict(one) for one in past.movements]
    rows = rows or [{"change": NO_CHANGE}]
    rows += [{"change": NOT_COMPARABLE} | about(topic) for topic in past.broken]
    sides = {"earlier_run": past.last and past.last.label, "this_run": past.now and past.now.label}
    sides |= result.counted_column
    optional = [key for key in _OPTIONAL if any(row.get(key) is not None for row in rows)]
    columns = ["change", "topic_id", "name", "before", "after", "size", "total", *optional, *sides]
    cells = [[(row | sides).get(column) for column in columns] for row in rows]
    return pd.DataFrame(cells, columns=columns, dtype=object)


def history_trends(result: Result, past: Past) -> list[dict[str, Any]]:
    """The entries that join ``trends`` in ``metrics.json``."""

    def entry(one: Movement, between: str) -> dict[str, Any]:
        ids = {"topic_id": result.topic_ids[one.topic], "parent": result.parents[one.topic]}
        return asdict(one) | ids | {"between": between}

    changed = [one for one in past.movements if one.before is not None]
    return [entry(one, "runs") for one in changed] + [entry(one, "halves") for one in past.drifts]


def history_metrics(result: Result, past: Past) -> dict[str, Any]:
    """``breaks`` has each topic's last period before its break."""
    series = past.series
    unsettled = map(np.flatnonzero, ~series.is_settled.T)
    return {
        "runs": past.num_runs,
        "repeats": past.repeats,
        "this_run": past.now and asdict(past.now),
        "earlier_run": past.last and asdict(past.last),
        "breaks": {
            topic_id: series.labels[periods[-1]]
            for topic_id, periods in zip(result.topic_ids, unsettled, strict=True)
            if len(periods)
        },
    }
