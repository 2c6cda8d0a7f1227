"""Entering a run's rows in its model's ledger, and reading the model's past from that."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from topicgraph.analysis.history.entries import Draft, joined
from topicgraph.analysis.history.ledger import Ledger, Run
from topicgraph.analysis.history.lineage import Lineage
from topicgraph.analysis.history.past import Past
from topicgraph.analysis.result import Result
from topicgraph.errors import TopicGraphError
from topicgraph.fitting.carried import Carried
from topicgraph.fitting.fitted import Fitted
from topicgraph.jobs.output import Output
from topicgraph.jobs.report_settings import ReportSettings
from topicgraph.store import older_runs
from topicgraph.store.runs import older_rows


def ledger_with(drafts: list[Draft], out: Output, fitted: Fitted, is_new: bool) -> Ledger:
    """The model's ledger, and in it the rows of this run."""
    run = _run(drafts, out.settings, out.carried, fitted)
    if out.scale:
        run = replace(run, scale=[out.scale.low, out.scale.high])
    drafts.clear()  # Or millions of rows would be held twice.
    return (fitted.ledger or _started(out, fitted)).adding(run, is_new, fitted.edits)


def past_of(ledger: Ledger, fitted: Fitted, result: Result) -> Past:
    new = [result.topic_ids.index(topic_id) for topic_id in result.new_topic_ids]
    return Past.of(ledger, Lineage.of(fitted.topics, fitted.edits), fitted.carried.period, new)


def _started(out: Output, fitted: Fitted) -> Ledger:
    """A run of an earlier release has no ledger, but it still has its texts."""
    if fitted.run is None:
        return Ledger()
    carried = older_runs.carried(fitted.run)
    settings = ReportSettings(date_order=carried.date_order)
    ids = fitted.topics.ids
    try:
        drafts = [Draft.of(rows, fitted.label(rows), ids) for rows in older_rows(fitted.run)]
        return Ledger([_run(drafts, settings, carried, fitted)] if drafts else [])
    except TopicGraphError as error:
        out.say("The history starts with this run, and not with the model's own. " + error.message)
        return Ledger()


def _run(
    drafts: Sequence[Draft], settings: ReportSettings, carried: Carried, fitted: Fitted
) -> Run:
    groups = list(dict.fromkeys(group for draft in drafts for group in draft.groups))
    group_of = {group: place for place, group in enumerate(groups)}
    day_of = _days(drafts, settings, carried)
    facts = joined([draft.settled(day_of, group_of) for draft in drafts])
    marks = joined([draft.marks for draft in drafts])
    return Run.of(facts, marks, groups, len(fitted.edits))


def _days(drafts: Sequence[Draft], settings: ReportSettings, carried: Carried) -> dict[str, int]:
    """Each cell's day, as the run's own periods have read it; 0 if it has none."""
    sizes = Counter[str]()
    for draft in drafts:
        sizes.update(dict(zip(draft.dates, np.bincount(draft.facts.days).tolist(), strict=True)))
    if not any(sizes):
        return dict.fromkeys(sizes, 0)
    cells = list(sizes)
    days = replace(settings, period="day").periods(cells, carried, (cells, list(sizes.values())))
    assert days is not None
    ordinals = [*(start.toordinal() for start in days.starts), 0]
    return {cell: ordinals[day] for cell, day in zip(cells, days.index.tolist(), strict=True)}
