"""A stored run under edited models: its result to look at, and its files."""

import shlex
from dataclasses import replace
from pathlib import Path
from typing import Any

from topicgraph.analysis.history.entries import Draft
from topicgraph.analysis.history.ledger import Ledger
from topicgraph.analysis.result import Result
from topicgraph.errors import TopicGraphError
from topicgraph.fitting.carried import Carried
from topicgraph.fitting.fitted import Fitted
from topicgraph.jobs.description import Outcome, shown_result
from topicgraph.jobs.held_run import HeldRun
from topicgraph.jobs.ledgers import ledger_with
from topicgraph.jobs.output import Order, Output
from topicgraph.jobs.report_settings import ReportSettings
from topicgraph.jobs.results import Job
from topicgraph.jobs.scoring import Scoring
from topicgraph.store.journal import Journal, run_fingerprint
from topicgraph.store.model_files import load_model
from topicgraph.store.plans import Plan
from topicgraph.store.runs import open_run
from topicgraph.support.matrices import one_blas_thread


class Rerun:
    """Both come from the code of every other job, so what is seen is what will be written."""

    def __init__(self, held: HeldRun, order: Order, carried: Carried) -> None:
        self.held = held
        self.order = order
        self.settings = ReportSettings.checked(order.report, carried)
        self._out = Output(order, Plan(False), self.settings, carried, order.home, writes=False)
        self._records = self._out.read(
            held.records, {}, None, held.run.is_new, streams_long=False
        ).shown
        self.periods = self._out.periods

    @one_blas_thread()
    def result(self, fitted: Fitted) -> Result:
        """Masked, if the run is."""
        held = self.held
        found = held.label(fitted)
        outcome = Outcome(
            self._records, found, None, held.positions, self.settings.table, held.run.is_new
        )
        fitted = replace(fitted, run=None)  # Or an older run's rows would be labelled twice.
        if held.positions is not None and fitted.ledger:  # A sample must not stand for the run.
            ledger = fitted.ledger
        else:
            draft = Draft.of(self._records, found, fitted.topics.ids, self._out.scale)
            ledger = self._ledger([draft], fitted)
        result = shown_result(self._out, fitted, ledger, outcome, Scoring())
        result.recall = result.units.recall = held.recall
        if held.positions is not None:
            result.notes.append(
                f"While you edit, the page counts a random {len(held.records):,} of the "
                f"{held.count:,} documents. The files that are written count them all."
            )
        return result

    def ledger(self, fitted: Fitted) -> Ledger:
        """The history that writing the run would give its model."""
        chunks, ids = self.held.run.chunks(), fitted.topics.ids
        drafts = [Draft.of(rows, fitted.label(rows), ids, self._out.scale) for rows in chunks]
        return self._ledger(drafts, fitted)

    def write(self, fitted: Fitted) -> None:
        run = self.held.run
        job = Job(order=self.order, fitted=fitted, new=run.is_new, streams_long=run.is_streamed)
        job.run(run.chunks())

    def _ledger(self, drafts: list[Draft], fitted: Fitted) -> Ledger:
        return ledger_with(drafts, self._out, fitted, self.held.run.is_new)


def load_edited(
    folder: Path, device: str, model_class: type | None = None
) -> tuple[Fitted, dict[str, Any]]:
    """``load_model``, with any edits that an editor had made safe but had not yet written out."""
    run = folder.resolve().parent
    journal = Journal.read(run) if folder.resolve().name == "model" else None
    if journal is None or journal.is_written:
        return load_model(folder, device, model_class)
    if run_fingerprint(journal.source) != journal.fingerprint:
        command = shlex.join(["topicgraph", "open", "RUN", "--out", str(run)])
        raise TopicGraphError(
            f"The editor was stopped before it had written {run}, and the run that it edited is "
            f"no longer in {journal.source}. With that run as RUN, finish it with: {command}"
        )
    fitted, params = load_model(journal.source / "model", device, model_class)
    held = HeldRun(open_run(journal.source))
    for step in journal.steps:
        fitted = held.apply(fitted, step)
    order = Order(run, True, held.run.report, params | {"verbose": False})
    fitted.ledger = Rerun(held, order, fitted.carried).ledger(fitted)
    fitted.run = run
    return fitted, params
