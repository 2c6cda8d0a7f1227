"""A job's last stage: all that describes the labelled documents, and the model beside it."""

import json
from dataclasses import asdict, dataclass, replace
from typing import Any

from topicgraph.analysis.history.ledger import Ledger
from topicgraph.analysis.result import Result
from topicgraph.analysis.score_notes import score_notes
from topicgraph.analysis.to_code import audited_rows
from topicgraph.fitting.fit import timed
from topicgraph.fitting.fitted import Fitted, Labelled
from topicgraph.io.records import Records
from topicgraph.jobs.labelling import Summary
from topicgraph.jobs.ledgers import past_of
from topicgraph.jobs.output import Output
from topicgraph.jobs.rounds import rows_to_code
from topicgraph.jobs.scores import carrying
from topicgraph.jobs.scoring import Scoring
from topicgraph.report.document_files import mentions_name
from topicgraph.report.outputs import write_outputs
from topicgraph.report.terminal import print_result
from topicgraph.store.run_files import ACCURACY, PARTS
from topicgraph.support.matrices import thread_count
from topicgraph.topics.audited import Audited
from topicgraph.wording import hint, worded

_STILL_RAW = "Addresses and numbers are masked, except in {} and the folder model. {}"
_HAND_OVER = "Hand over only the other files."
_NO_MATRIX = hint("doc_topics.npy was left out; {report.doc_topics=true} writes it.")


@dataclass(frozen=True)
class Outcome:
    """What labelling gave.

    Attributes:
        records, found: All the documents and their labels, or a sample of them.
        whole: The summary of all, if those are a sample.
        positions: The sample's places among all, where they are known.
        table: The name of the file or folder that has every row.
        is_new: Whether the documents are new to the model.
        has_matrix: Whether ``doc_topics.npy`` was written.
    """

    records: Records
    found: Labelled
    whole: Summary | None
    positions: list[int] | None
    table: str
    is_new: bool
    has_matrix: bool = True


def describe(
    out: Output,
    fitted: Fitted,
    ledger: Ledger,
    outcome: Outcome,
    scoring: Scoring,
    summary: bool = True,
) -> dict[str, Any]:
    """Write the model, the page and the tables, and return the metrics."""
    settings = out.settings
    result = shown_result(out, fitted, ledger, outcome, scoring)
    if settings.mask:
        result.notes.append(_STILL_RAW.format(", ".join(_raw_tables(out, outcome)), _HAND_OVER))
        hidden = sorted(set(fitted.topics.vocabulary) - set(result.vocabulary))
        fitted.carried = replace(fitted.carried, hidden_words=hidden)
    if out.scale and result.drivers and result.drivers.is_turned:
        turned = replace(out.scale, lower_is_better=result.drivers.scale.lower_is_better)
        fitted.carried = carrying(fitted.carried, turned)
    audited = fitted.audited
    if audited_rows(result):
        out.claim({ACCURACY})
    elif audited:
        result.notes.append("The model's audit was drawn from other rows, so this run has none.")
        audited = Audited()
    if settings.workbook and outcome.table != PARTS:
        result.to_code = rows_to_code(fitted, result, outcome.found.reading)
    out.save(replace(fitted, ledger=ledger, audited=audited))
    left_out = write_outputs(
        result,
        out.folder,
        examples=settings.examples,
        periods=out.periods,
        workbook=settings.workbook,
        topic_word=settings.topic_word,
        documents=outcome.table,
        home=out.order.home,
    )
    out.farewell = lambda: _tell(out, result, left_out, summary)
    return json.loads((out.folder / "metrics.json").read_text(encoding="utf-8"))


def _raw_tables(out: Output, outcome: Outcome) -> list[str]:
    names = outcome.table, mentions_name(outcome.table)
    return [name for name in names if (out.folder / name).exists()]


def shown_result(
    out: Output, fitted: Fitted, ledger: Ledger, outcome: Outcome, scoring: Scoring
) -> Result:
    """What the page, the tables and the editor are drawn from. It writes nothing."""
    result = _result(out, fitted, outcome, scoring)
    result.past = past_of(ledger, fitted, result)
    result.notes += result.past.notes
    return out.settings.shown(result, fitted.carried)


def _result(out: Output, fitted: Fitted, outcome: Outcome, scoring: Scoring) -> Result:
    records = outcome.records
    found = outcome.found
    misfits_apart = outcome.is_new and found.fits is not None
    totals = None
    if outcome.whole:
        totals = outcome.whole.totals.finish(records, misfits_apart, fitted.topics.parents)
        totals.opinions = outcome.whole.opinions
        found = replace(found, reading=replace(found.reading, removed=dict(outcome.whole.removed)))
        days = (totals.times or (), totals.sizes)
        out.periods = out.settings.periods(records.times, out.carried, days)
        if out.periods:
            out.say(out.periods.note)
    with timed(out.timings, "score"):
        result = fitted.result(records, found, totals, **scoring.arguments)
        scoring.add_to(result)
    result.misfits_apart = misfits_apart
    result.positions = outcome.positions
    result.scale = out.scale
    result.notes += score_notes(result, out.periods)
    if totals and totals.count() > len(records):
        result.notes.append(
            f"Every count covers all {totals.count():,} documents. Quotes, the map, rising "
            "phrases, the health check and all scores but NMI and purity "
            f"rest on a random {len(records):,}."
        )
    if out.settings.doc_topics is None and not outcome.has_matrix:
        result.notes.append(worded(_NO_MATRIX))
    result.metrics |= {
        "warm_start": fitted.model.warm_start,
        "ranking": fitted.topics.words.ranking,
        "timings": out.timings,
        "threads": thread_count(),
        "new_documents": outcome.is_new,
        "report": asdict(out.settings),
    }
    return result


def _tell(out: Output, result: Result, left_out: list[str], summary: bool) -> None:
    out.say(*result.notes, *left_out)
    if used := result.metrics.get("word_vectors"):
        out.say(f"Word vectors ({used['source']}) cover {used['coverage']:.1%} of the words.")
    if summary and out.verbose:
        print_result(result, out.console, out.periods)
        home = out.order.home
        out.console.print(f"Results: {home}\nReport:  {home / 'report.html'}", soft_wrap=True)
