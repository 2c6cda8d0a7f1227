"""The mentions that best show a topic's complaints, or its praise."""

import numpy as np

from topicgraph.analysis.examples import example_rows
from topicgraph.analysis.opinions import COMPLAINT, sides_of
from topicgraph.analysis.result import Result

_PLAIN = 0.7  # A stronger tone makes no better quote.
_AT_ODDS = 0.3  # the worth of a mention whose writer's score says otherwise
_LAST_RESORT = 0.01


def telling_mentions(result: Result, side: int | None, n: int) -> list[list[int]]:
    """For each topic, up to ``n`` of ``every_mention`` that are typical and plainly on ``side``.

    Each is from another document. Without a side, complaints come first, but any will do.
    """
    mentions = result.every_mention
    worth = np.ones(len(mentions.rows))
    if mentions.tones is not None:
        is_on_side = sides_of(mentions.tones) == (COMPLAINT if side is None else side)
        worth = is_on_side * np.minimum(np.abs(mentions.tones), _PLAIN) ** 2
        if drivers := result.drivers:
            lead = result.stances.scores[mentions.rows] - drivers.effects.overall
            worth *= np.where(drivers.better * lead * mentions.tones < 0, _AT_ODDS, 1)
        if side is None:
            worth = np.maximum(worth, _LAST_RESORT)
    weights = np.zeros(len(result.units.assignments))
    weights[mentions.units] = worth

    chosen = []
    for topic, units in enumerate(example_rows(result.units, 2 * n, weights)):
        by_row: dict[int, int] = {}
        for unit in units:
            first, last = np.searchsorted(mentions.units, [unit, unit + 1])
            for mention in range(first, last):
                if mentions.topics[mention] == topic and worth[mention] > 0:
                    by_row.setdefault(int(mentions.rows[mention]), mention)
        chosen.append(list(by_row.values())[:n])
    return chosen
