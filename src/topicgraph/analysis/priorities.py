"""What to fix first and what to keep: the topics by their complaints, praise and effects."""

from dataclasses import dataclass

import numpy as np

from topicgraph.analysis.drivers import FEWEST
from topicgraph.analysis.opinions import COMPLAINT, PRAISE
from topicgraph.analysis.result import Result


@dataclass(frozen=True)
class Priority:
    """Some texts' stance on a topic, and what it does to the score, if there is one.

    Attributes:
        side: ``COMPLAINT`` or ``PRAISE``; ``None`` for any mention.
        size: The texts that take it.
        effect, low, high: In points of the score; NaN if unknown.
    """

    topic: int
    side: int | None
    size: int
    effect: float = np.nan
    low: float = np.nan
    high: float = np.nan

    @property
    def is_clear(self) -> bool:
        return self.low > 0 or self.high < 0


def stance_on(result: Result, topic: int, side: int | None) -> Priority:
    counts = result.opinions.counts[topic]
    size = int(counts.sum() if side is None else counts[side])
    if result.drivers is None:
        return Priority(topic, side, size)
    effects = result.drivers.effects
    found, place = (effects.of_any, topic) if side is None else (effects.by_side, (topic, side))
    return Priority(topic, side, size, found.value[place], found.low[place], found.high[place])


def to_fix(result: Result) -> list[Priority]:
    """By their impact on the score; without one, by the number of complaints."""
    if (drivers := result.drivers) is None:
        return _commonest(result, COMPLAINT)
    any_costs = drivers.effects.any_costs
    return [stance_on(result, k, None if any_costs[k] else COMPLAINT) for k in drivers.to_fix]


def to_keep(result: Result) -> list[Priority]:
    """By the points that their praise adds to the whole score; without one, by its amount."""
    if (drivers := result.drivers) is None:
        return _commonest(result, PRAISE)
    side = None if result.tones is None else PRAISE
    found = [stance_on(result, topic, side) for topic in np.flatnonzero(~result.verdicts).tolist()]
    gains = [one for one in found if one.is_clear and drivers.better * one.effect > 0]
    return sorted(gains, key=lambda one: -abs(one.effect) * one.size)


def _commonest(result: Result, side: int) -> list[Priority]:
    found = [stance_on(result, topic, side) for topic in np.flatnonzero(~result.verdicts).tolist()]
    return sorted((one for one in found if one.size >= FEWEST), key=lambda one: -one.size)
