"""Tone and drivers as tables: ``drivers.csv``, its sheet, and their part of ``metrics.json``."""

from typing import TYPE_CHECKING, Any

import numpy as np

from topicgraph.analysis.opinions import COMPLAINT, PRAISE
from topicgraph.analysis.result import Result
from topicgraph.text.strings import encodable

if TYPE_CHECKING:
    import pandas as pd

_DIGITS = 4


def drivers_table(result: Result) -> "pd.DataFrame":
    """A row a topic, with what to fix first on top. What the rows cannot tell is NaN."""
    return _table(result, _columns(result), _DIGITS)


def drivers_sheet(result: Result) -> "pd.DataFrame":
    """The same, and what a reader would next ask: how many complain, and what that does to NPS."""
    assert result.drivers is not None
    columns = _columns(result)
    columns["to_fix"] = result.drivers.is_to_fix
    columns |= tone_columns(result)
    if nps := result.drivers.nps:
        columns |= {"nps": nps.means, "nps_effect": nps.of_any.value, "nps_impact": nps.impact}
    table = _table(result, columns, 2)
    return table.astype(object).where(table.notna(), None)


def tone_columns(result: Result) -> dict[str, np.ndarray]:
    """For each topic, its mean tone, and how many texts praise it and complain of it."""
    if result.tones is None:
        return {}
    counts = result.opinions.counts
    tones = result.opinions.mean_tones.round(3)
    return {"tone": tones, "praise": counts[:, PRAISE], "complaints": counts[:, COMPLAINT]}


def score_metrics(result: Result) -> dict[str, Any]:
    if (drivers := result.drivers) is None:
        return {}
    scale, tally, nps = drivers.scale, drivers.tally, drivers.nps
    score = {
        "column": scale.name,
        "scale": tally.ends(scale),
        "lower_is_better": scale.lower_is_better,
        "scored": tally.scored,
        "off_scale": tally.off_scale,
        "unreadable": tally.unread,
        "mean": drivers.effects.overall,
        "compared_with": "a typical topic" if drivers.effects.is_relative else "no mention",
        "to_fix": [result.topic_ids[topic] for topic in drivers.to_fix],
        "nps": nps and nps.overall,
        "nps_per_topic": nps
        and {"nps": nps.means, "effect": nps.of_any.value, "impact": nps.impact},
    }
    return {"score": score}


def _columns(result: Result) -> dict[str, Any]:
    assert result.drivers is not None
    effects = result.drivers.effects
    return {
        "topic_id": result.topic_ids,
        "name": [encodable(name) for name in result.names],
        "size": result.sizes,
        "mean_score": effects.means,
        "effect": effects.of_any.value,
        "low": effects.of_any.low,
        "high": effects.of_any.high,
        "praise_effect": effects.by_side.value[:, PRAISE],
        "complaint_effect": effects.by_side.value[:, COMPLAINT],
        "impact": effects.impact,
    }


def _table(result: Result, columns: dict[str, Any], digits: int) -> "pd.DataFrame":
    import pandas as pd

    assert result.drivers is not None
    table = pd.DataFrame(columns).round(digits)
    return table.iloc[result.drivers.by_impact].reset_index(drop=True)
