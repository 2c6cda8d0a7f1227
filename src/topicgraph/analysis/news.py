"""Every kind of change in one list, for the workbook and the terminal."""

from collections.abc import Iterator
from dataclasses import dataclass

from topicgraph.analysis.changes import find_changes, spike_rows
from topicgraph.analysis.result import Result
from topicgraph.analysis.rising import rising_phrases
from topicgraph.io.dates.periods import Periods


@dataclass(frozen=True)
class Change:
    """Shares ``before`` and ``after``, of a topic, a group or a phrase.

    Attributes:
        period: A spike's period, or the first of the later half.
        row: A document to quote.
    """

    kind: str
    topic: int | None = None
    period: str | None = None
    group: str | None = None
    phrase: str | None = None
    before: float | None = None
    after: float | None = None
    size: int | None = None
    total: int | None = None
    expected: float | None = None
    row: int | None = None


def list_changes(result: Result, periods: Periods | None) -> list[Change]:
    """New and quiet topics, spikes, trends, shifts in the mix of groups, and rising phrases."""
    return [
        *_of_update(result),
        *(_over_time(result, periods) if periods else ()),
        *(
            Change("rising phrase", phrase=found.text, before=found.usual_share, after=found.share)
            for found in rising_phrases(result)
        ),
    ]


def _of_update(result: Result) -> Iterator[Change]:
    for topic, topic_id in enumerate(result.topic_ids):
        if topic_id in result.new_topic_ids or topic_id in result.quiet_topic_ids:
            kind = "new" if topic_id in result.new_topic_ids else "quiet"
            size, share = int(result.sizes[topic]), float(result.shares[topic])
            yield Change(kind, topic, after=share, size=size, total=result.total)


def _over_time(result: Result, periods: Periods) -> Iterator[Change]:
    changes = find_changes(result, periods)
    spikes = zip(changes.spikes, spike_rows(result, periods, changes.spikes), strict=True)
    for spike, rows in spikes:
        yield Change(
            "spike",
            **vars(spike),
            before=spike.expected / spike.total,
            after=spike.size / spike.total,
            row=int(rows[result.theta[rows, spike.topic].argmax()]) if len(rows) else None,
        )
    for trend in changes.trends:
        kind = "growing" if trend.after > trend.before else "shrinking"
        yield Change(kind, period=changes.split, **vars(trend))
    for shift in changes.mix:
        yield Change("mix of groups", period=changes.split, **vars(shift))
