"""The jobs that end in a folder: fit, update or label, and then write."""

import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from numpy.typing import ArrayLike

from topicgraph.analysis.evidence import topic_evidence
from topicgraph.analysis.result import Result
from topicgraph.edits.apply import apply_edit
from topicgraph.errors import TopicGraphWarning
from topicgraph.fitting.carried import Carried
from topicgraph.fitting.fit import fit_model, timed
from topicgraph.fitting.fitted import Fitted, Labelled
from topicgraph.fitting.gathering import choice_note
from topicgraph.fitting.reading import Reader
from topicgraph.fitting.settings import Settings
from topicgraph.io.columns.names import listing
from topicgraph.io.in_memory import documents_of
from topicgraph.io.parts import find_parts
from topicgraph.io.records import Records
from topicgraph.io.role_columns import grouping_columns
from topicgraph.jobs.description import Outcome, describe
from topicgraph.jobs.head_start import load_for_results
from topicgraph.jobs.intake import Chunk, Intake, checked, in_pieces
from topicgraph.jobs.ledgers import ledger_with
from topicgraph.jobs.output import Order, Output, open_output
from topicgraph.jobs.part_dates import require_readable_dates
from topicgraph.jobs.report_settings import ReportSettings
from topicgraph.jobs.rounds import coded_rows, teaching, telling, without_spoiled_audit
from topicgraph.jobs.scores import first_records, lacks_tone, teach_tone_now
from topicgraph.jobs.scoring import HeldOut, Scoring
from topicgraph.store.migrations import migrate_checkpoint
from topicgraph.store.plans import Plan, plan_run, training_files
from topicgraph.store.run_files import LABEL_FILES, PARTS
from topicgraph.support.files import FilePath
from topicgraph.text.cleaning import cleaner
from topicgraph.text.strings import counted
from topicgraph.topics.edits import Rename, Update
from topicgraph.topics.naming.language_model import Namer, ask_for_names, what_is_sent


@dataclass(kw_only=True)
class Job:
    """One run over some documents. ``TopicModel.write_results`` explains the arguments.

    Attributes:
        fitted: The model so far. It outlives a failure to write, so that a long fit is not lost.
        settings: Those of a fit, if there is to be one.
        coded: A person's codes, with a value for each document; or the name of their column.
        columns: ``ids``, ``labels``, ``groups``, ``times`` and ``scores``, where they were given.
        streams_long: Whether long texts are streamed. A run that is written again is as it was.
    """

    order: Order
    fitted: Fitted | None
    settings: Settings | None = None
    update: bool = False
    new: bool = False
    columns: dict[str, Any] = field(default_factory=dict)
    embeddings: ArrayLike | None = None
    scoring: Scoring = field(default_factory=Scoring)
    timings: Mapping[str, float] = field(default_factory=dict)
    namer: Namer | None = None
    summary: bool = True
    coded: Any = None
    streams_long: bool = True

    def run(self, docs: Any) -> dict[str, Any]:
        """Write the results, and return the metrics."""
        carried = self.fitted.carried if self.fitted else Carried()
        carried = carried.after_refit() if self.settings else carried
        shown = ReportSettings.checked(self.order.report, carried)
        is_new = self.new or self.update
        with open_output(self.order, self._plan(shown), shown, carried) as out:
            out.timings |= self.timings
            intake = out.read(docs, self.columns, self._texts_needed(), is_new, self._streams_long)
            intake.refuse_if_streamed(embeddings=self.embeddings, held_out=self.scoring.held_out)
            self.scoring.check(intake.shown)
            fitted, found = self._learn(out, intake)
            if lacks_tone(fitted, self.order.params, out.scale is not None):
                with timed(out.timings, "tone"):
                    fitted, found = teach_tone_now(fitted, found, self.order.params, out.say)
            if self.namer:
                result = shown.shown(fitted.result(intake.shown, found), carried)
                fitted = named_by(self.namer, fitted, result, out.say)
            self.fitted = fitted
            if not out.writes:
                return {}
            fitted.carried = out.carry(grouping_columns(intake.shown))
            is_few = intake.has_few_rows or not intake.is_streamed
            labeller = out.labeller(
                fitted,
                in_workers=intake.is_streamed and fitted.model.runs_in_workers,
                with_matrix=is_few,
                with_mentions=is_few and shown.workbook,
                known=None if intake.is_streamed else found,
            )
            with timed(out.timings, "label"):
                counts = labeller.label_chunks(intake.chunks, intake.count, out.verbose)
            outcome = Outcome(
                records=intake.shown,
                found=found,
                whole=counts if intake.is_streamed else None,
                positions=intake.positions,
                table=shown.table,
                is_new=is_new,
                has_matrix=labeller.with_matrix,
            )
            ledger = ledger_with(counts.drafts, out, fitted, is_new)
            metrics = describe(out, fitted, ledger, outcome, self.scoring, self.summary)
        fitted.ledger = ledger
        fitted.run = self.order.home.resolve()
        return metrics

    def _plan(self, shown: ReportSettings) -> Plan:
        order = self.order
        checkpoints = order.params["checkpoint_dir"] if self.settings else None
        files = shown.files() | training_files(checkpoints, order.home)
        inputs = [self.scoring.reference, self.scoring.vectors]
        return plan_run(order.overwrite, files, order.params, order.config, inputs)

    @property
    def _streams_long(self) -> bool:
        """Not with a value for each row, which a stream cannot take. A string names a column."""
        values = self.embeddings, self.scoring.held_out, self.coded, *self.columns.values()
        return self.streams_long and all(isinstance(value, str | None) for value in values)

    def _texts_needed(self) -> float | None:
        if self.settings:
            return self.settings.texts_needed
        return 0 if self.update else None

    def _learn(self, out: Output, intake: Intake) -> tuple[Fitted, Labelled]:
        """The model after its fit or update, and the labels of the records that are shown."""
        if self.settings:
            return self._fit(self.settings, out, intake)
        assert self.fitted is not None
        fitted = self.fitted
        if coded := coded_rows(intake, self.coded):
            edit = teaching(fitted, coded)
            with telling(out.say):
                fitted = without_spoiled_audit(fitted, edit)
                fitted = apply_edit(fitted, edit, documents_of(intake.shown))
            out.say(f"Learned from {counted(len(coded), 'coded row')}.")
        if self.update:
            fitted = apply_edit(fitted, Update(), documents_of(intake.training))
        self.scoring.read_files(fitted.reader.preprocessor)
        found = fitted.label(intake.shown, self.embeddings)
        if self.update:  # A sample is what the report recognises them by.
            fitted.last_update = replace(fitted.last_update, documents=found.fingerprint)
        return fitted, found

    def _fit(self, settings: Settings, out: Output, intake: Intake) -> tuple[Fitted, Labelled]:
        def announce(reader: Reader) -> None:
            self.scoring.read_files(reader.preprocessor)
            device = "" if settings.run.device == "auto" else f", on {settings.run.device}"
            of = f" of the {intake.count:,}" if intake.is_streamed else ""
            out.say(
                f"Fitting {settings.name} on {len(intake.training):,}{of} documents "
                f"and {len(reader.preprocessor.vocabulary):,} words{device}."
            )
            if settings.by is None and settings.new_model().finds_themes:
                out.say(choice_note(reader.cutter is not None))

        settings = replace(settings, run=replace(settings.run, meanwhile=load_for_results))
        split = None
        training = (intake.training, self.embeddings)
        if self.scoring.held_out is not None:
            split = HeldOut(self.scoring.held_out, settings, intake.shown, self.embeddings)
            out.say(f"{split.is_held.sum():,} documents are held out of the fit, for perplexity.")
            training = split.part(~split.is_held)
        if coded := coded_rows(intake, self.coded):
            out.say(f"Learning from {counted(len(coded), 'coded row')}.")
        fitted, found = fit_model(settings, *training, out.timings, announce, coded)
        out.say(*fitted.notes.get("frame_notes", ()))
        fitted.carried = out.carried
        if split:
            self.scoring.scores["perplexity"] = split.perplexity(fitted)
        if split or intake.is_streamed:
            del found  # Or two samples' vectors would be held.
            found = fitted.label(intake.shown, self.embeddings)
        return fitted, found


def fit_settings(params: Mapping[str, Any]) -> Settings:
    """The estimator's arguments, checked, and with the store's way to open older checkpoints."""
    settings = Settings.from_params(params)
    return replace(settings, run=replace(settings.run, migrate_checkpoint=migrate_checkpoint))


def write_parts(
    fitted: Fitted, files: FilePath, order: Order, reading: Mapping[str, Any], scheduler: str | None
) -> dict[str, Any]:
    """Label many files, each into a table of its own, and write one report."""
    notes: list[str] = []
    parts = find_parts(files, order.home, notes.append)
    shown = ReportSettings.checked(order.report, fitted.carried)
    written = shown.files(of_rows=False)
    plan = plan_run(order.overwrite, written, order.params, order.config, parts.values())
    with open_output(order, plan, shown, fitted.carried) as out:
        if reading.get("time_column") is None:
            shown.periods(None, fitted.carried)
        else:
            require_readable_dates(parts.values(), reading, shown, fitted.carried)
        out.say(*notes, f"Labelling {counted(len(parts), 'file')}: {listing(list(parts), 5)}.")
        _prepare_for_scores(fitted, out, parts.values(), reading)
        fitted.carried = out.carry(reading)
        in_workers = bool(scheduler) or fitted.model.runs_in_workers
        labeller = out.labeller(fitted, in_workers, with_matrix=False, with_mentions=False)
        with timed(out.timings, "label"):
            whole, sample = labeller.label_parts(parts, reading, scheduler, out.verbose)
        found = fitted.label(sample)
        outcome = Outcome(
            sample, found, whole, None, PARTS, is_new=True, has_matrix=labeller.with_matrix
        )
        ledger = ledger_with(whole.drafts, out, fitted, is_new=True)
        metrics = describe(out, fitted, ledger, outcome, Scoring())
    fitted.ledger = ledger
    fitted.run = order.home.resolve()
    return metrics


def _prepare_for_scores(
    fitted: Fitted, out: Output, parts: Iterable[Path], reading: Mapping[str, Any]
) -> None:
    """Workers must agree on the scale and on tone, so the first rows settle both."""
    params = out.order.params
    needs_rows = reading.get("score_column") is not None or lacks_tone(fitted, params, False)
    first = first_records(parts, reading) if needs_rows else None
    out.read_scores(first or Records([]), is_new=True)
    if first and lacks_tone(fitted, params, out.scale is not None):
        fitted.tone = teach_tone_now(fitted, fitted.label(first), params, out.say)[0].tone


def write_labels(fitted: Fitted, chunks: Iterable[Any], order: Order) -> None:
    """Write only the files of rows, in one pass."""
    shown = ReportSettings.checked(order.report, fitted.carried)
    plan = Plan(order.overwrite, shown.files(of_topics=False), stale=LABEL_FILES)
    with open_output(order, plan, shown, fitted.carried) as out:

        def placed() -> Iterator[Chunk]:
            start = 0
            for records in checked(chunks):
                out.protect(records)
                out.say(*records.notes)
                for piece in in_pieces(records):
                    yield Chunk(piece, start)
                    start += len(piece)

        in_workers = fitted.model.runs_in_workers
        labeller = out.labeller(fitted, in_workers, with_matrix=True, with_mentions=False)
        done = replace(labeller, for_history=False).label_chunks(placed(), None, out.verbose)
    out.say(
        cleaner.describe(done.removed),
        f"Labelled {done.documents:,} documents; {done.unassigned:,} are unassigned.",
        f"{shown.table} is never masked." if shown.mask else "",
    )
    out.console.print(f"Results: {order.home}", soft_wrap=True)


def named_by(namer: Namer, fitted: Fitted, result: Result, tell: Callable[[str], None]) -> Fitted:
    """The model with a language model's names, apart from those that the user gave."""
    kept = [topic.id for topic in fitted.topics.entries if topic.name]
    tell(what_is_sent(len(fitted.topics) - len(kept), namer))
    naming = ask_for_names(topic_evidence(result), namer, kept)
    tell(naming.summary)
    if naming.kept:
        warnings.warn(naming.summary, TopicGraphWarning, stacklevel=3)
    return apply_edit(fitted, Rename(dict(naming.names.items()))) if naming.names else fitted
