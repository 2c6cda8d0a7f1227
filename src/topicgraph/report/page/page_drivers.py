"""The page's first section where there are tones or scores: what to fix first."""

import math
from typing import Any

import numpy as np

from topicgraph.analysis.drivers import FEWEST
from topicgraph.analysis.opinions import COMPLAINT, PRAISE
from topicgraph.analysis.priorities import Priority, stance_on, to_fix, to_keep
from topicgraph.analysis.result import Result
from topicgraph.analysis.telling import telling_mentions
from topicgraph.report.page.source import Source

FIXES, STRENGTHS = 5, 3
QUOTES = 2
_SIDE_NAMES: dict[int | None, str] = {COMPLAINT: "complaint", PRAISE: "praise"}


def drivers_content(source: Source) -> dict[str, Any] | None:
    result = source.result
    has_tones = result.tones is not None
    if not (result.drivers or has_tones):
        return None
    topics = range(result.num_topics)
    sides = (COMPLAINT, PRAISE) if has_tones else (None,)
    fixes = to_fix(result)
    strengths = to_keep(result)[:STRENGTHS]
    quoted = {*sides, *(fix.side for fix in fixes[:FIXES])}
    by_complaints = np.argsort(-result.opinions.counts[:, COMPLAINT], kind="stable").tolist()
    stances = [stance_on(result, topic, side) for topic in topics for side in sides]
    return {
        "drivers": result.drivers,
        "has_tones": has_tones,
        "fixes": fixes[:FIXES],
        "more_fixes": max(len(fixes) - FIXES, 0),
        "strengths": strengths,
        "order": result.drivers.by_impact if result.drivers else by_complaints,
        "counts": result.opinions.counts.tolist(),
        "stance": lambda topic, side=None: stance_on(result, topic, side),
        "quotes": {side: _quotes(result, side) for side in quoted} if source.examples else {},
        "digits": _digits(result),
        "sides": {"complaint": COMPLAINT, "praise": PRAISE},
        "data": _chart(result, stances, fixes[:FIXES], strengths),
    }


def _quotes(result: Result, side: int | None) -> list[list[tuple[int, int]]]:
    """Each topic's, as a document's row and one of its mentions."""
    rows = result.every_mention.rows
    found = telling_mentions(result, side, QUOTES)
    return [[(int(rows[mention]), mention) for mention in mentions] for mentions in found]


def _digits(result: Result) -> int:
    """Decimals that suit the scale."""
    if result.drivers is None:
        return 2
    low, high = result.drivers.tally.ends(result.drivers.scale)
    return 2 if high - low < 50 else 1


def _chart(
    result: Result, stances: list[Priority], fixes: list[Priority], strengths: list[Priority]
) -> dict[str, Any]:
    """With a score, a point for each stance at its effect; else for each topic, at its tone."""
    if result.drivers is None:
        tones = result.opinions.mean_tones
        sizes = result.sizes.tolist()
        stances = [Priority(k, None, size, tones[k]) for k, size in enumerate(sizes)]
        fixes, strengths = ([stances[one.topic] for one in some] for some in (fixes, strengths))
    named = [*fixes, *strengths]
    known = [one for one in stances if one.size >= FEWEST and math.isfinite(one.effect)]
    known.sort(key=lambda one: -abs(one.effect) * one.size)
    points = [
        {
            "topic": one.topic,
            "side": _SIDE_NAMES.get(one.side),
            "size": one.size,
            "value": round(float(one.effect), 4),
            "range": [round(float(end), 4) for end in (one.low, one.high)]
            if result.drivers
            else None,
            "rank": fixes.index(one) + 1 if one in fixes else None,
            "named": one in named,
        }
        for one in dict.fromkeys([*named, *known])
        if math.isfinite(one.effect)
    ]
    better = result.drivers.better if result.drivers else 1
    return {"points": points, "better": better, "digits": _digits(result)}
