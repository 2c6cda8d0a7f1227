"""What a reader should be told of a column of scores."""

import numpy as np

from topicgraph.analysis.drivers import Drivers
from topicgraph.analysis.result import Result
from topicgraph.io.dates.periods import Periods
from topicgraph.wording import Message, Setting, worded

_STARS = 5
_ENOUGH = 30  # scores on each side of a change of scale
_RARE, _COMMON = 0.01, 0.25  # the share above five on each side


def score_notes(result: Result, periods: Periods | None) -> list[str]:
    drivers = result.drivers
    if drivers is None:
        return []
    notes = drivers.tally.notes(drivers.scale)
    if periods:
        notes.append(_change_of_scale(result, periods))
    notes.append(_direction(drivers))
    return [worded(note) for note in notes if note]


def _direction(drivers: Drivers) -> str:
    is_lower = drivers.scale.lower_is_better
    better = "lower" if is_lower else "higher"
    setting = Setting("report.lower_is_better", not is_lower)
    other_way = Message("If they are not, set ", setting, ".")
    if drivers.is_turned:
        return Message(f"Took {better} scores as better, since praise comes with them. ", other_way)
    if drivers.seems_reversed:
        return Message(
            f"Complaints come with the {better} scores, though those were said to be better. ",
            other_way,
        )
    return ""


def _change_of_scale(result: Result, periods: Periods) -> str:
    """Sites move between five stars and ten points, and an export does not say when."""
    assert result.scale is not None
    values = result.scale.unbounded().read(result.records.scores or ())[0]
    is_dated = (periods.index >= 0) & (values <= 2 * _STARS)
    count = len(periods.labels)
    totals = np.bincount(periods.index[is_dated], minlength=count)
    high = np.bincount(periods.index[is_dated & (values > _STARS)], minlength=count)
    if high.sum() < _ENOUGH / 2:
        return ""
    for order, since in (slice(None), "from {} on"), (slice(None, None, -1), "up to {}"):
        first = int(np.argmax(high[order].cumsum() > _RARE * high.sum()))
        before, after = totals[order][:first].sum(), totals[order][first:].sum()
        if min(before, after) >= _ENOUGH and high.sum() >= _COMMON * after:
            return (
                f"Scores above {_STARS} occur only {since.format(periods.labels[order][first])}, "
                "so the scale may have changed. If it did, analyse each stretch of time apart."
            )
    return ""
