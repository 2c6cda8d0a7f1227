"""A folder of results while it is written: its plan, its settings, its rows and its model."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, nullcontext
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import yaml

from topicgraph.fitting.carried import Carried, named_columns
from topicgraph.fitting.fit import timed
from topicgraph.fitting.fitted import Fitted, Labelled
from topicgraph.io.dates.periods import Periods
from topicgraph.io.records import Records
from topicgraph.io.scores.scale import Scale
from topicgraph.jobs.intake import Intake, in_pieces, take_in
from topicgraph.jobs.labelling import Labeller
from topicgraph.jobs.report_settings import ReportSettings, settled_order
from topicgraph.jobs.scores import carrying, scale_of
from topicgraph.report.document_files import mentions_name
from topicgraph.store.folder import replacing
from topicgraph.store.manifest import new_secret
from topicgraph.store.model_files import save_model
from topicgraph.store.ownership import check_plan
from topicgraph.store.plans import Plan
from topicgraph.store.rows import RowFile
from topicgraph.store.run_files import DRIVERS, JOURNAL, ROWS, SHARE_FILES
from topicgraph.support.console import plain_console
from topicgraph.support.files import FilePath, atomic_path
from topicgraph.support.matrices import one_blas_thread
from topicgraph.text.masking import mask, masked_values
from topicgraph.text.strings import one_line
from topicgraph.wording import worded


@dataclass(frozen=True)
class Order:
    """Where a job's results are to go, and in what form.

    Attributes:
        report: The ``report.*`` settings that were given.
        params: The estimator's arguments, which are saved with the model.
        config: Settings to keep as ``config.yaml``.
        keeps_journal: Whether the job writes out the editor's journal that the folder has.
    """

    folder: FilePath
    overwrite: bool
    report: Mapping[str, Any]
    params: dict[str, Any]
    config: Mapping[str, Any] | None = None
    keeps_journal: bool = False

    @property
    def home(self) -> Path:
        return Path(self.folder).expanduser()

    @property
    def dataset(self) -> Mapping[str, Any]:
        dataset = (self.config or {}).get("dataset")
        return dataset if isinstance(dataset, Mapping) else {}


@contextmanager
def open_output(
    order: Order, plan: Plan, settings: ReportSettings, carried: Carried
) -> Iterator["Output"]:
    """Nothing in the folder changes unless the block ends well. Of several ranks, one writes."""
    plan.is_masked = settings.mask
    plan.kept = (JOURNAL,) if order.keeps_journal else ()
    plan.applied_edits = carried.applied_edits
    writes = not order.params["distributed"] or os.environ.get("RANK", "0") == "0"
    place = replacing(order.home, plan) if writes else nullcontext()
    with place as scratch, one_blas_thread():
        output = Output(order, plan, settings, carried, scratch or order.home, writes)
        yield output
    output.say(*plan.notes)
    output.farewell()


@dataclass
class Output:
    """The stages of writing a folder, so that what can fail does so before the long work.

    Attributes:
        carried: What the model will carry on from this run.
        folder: Where the files are written, before they move home together.
        writes: False in a rank that only helps to train.
        farewell: Called once the files are in place.
    """

    order: Order
    plan: Plan
    settings: ReportSettings
    carried: Carried
    folder: Path
    writes: bool
    periods: Periods | None = None
    scale: Scale | None = None
    is_new: bool = False
    timings: dict[str, float] = field(default_factory=dict)
    farewell: Callable[[], None] = lambda: None
    _told: set[str] = field(default_factory=set)

    @property
    def verbose(self) -> bool:
        return bool(self.order.params["verbose"]) and self.writes

    @cached_property
    def console(self) -> Any:
        return plain_console(quiet=not self.verbose)

    def say(self, *lines: str) -> None:
        """Each line once."""
        for line in filter(None, map(worded, lines)):
            if line not in self._told:
                shown = mask(line) if self.settings.mask else line
                self.console.print(one_line(shown, 1000), soft_wrap=True)
                self._told.add(line)

    def read(
        self,
        docs: Any,
        columns: dict[str, Any],
        texts_needed: float | None,
        is_new: bool,
        streams_long: bool,
    ) -> Intake:
        """Take the documents in. A run with a workbook keeps them, so that it can be edited."""
        about = {"report": asdict(self.settings), "dataset": self.order.dataset, "is_new": is_new}

        def stream(chunks: Iterable[Records], needed: int | None) -> Intake:
            marked = about | {"is_streamed": True}
            return Intake.streamed(chunks, self._row_file(), marked, needed, self.verbose)

        with timed(self.timings, "read"):
            needed = texts_needed if self.writes else float("inf")
            intake = take_in(docs, columns, needed, stream, streams_long)
            if self.writes and self.settings.workbook and not intake.is_streamed:
                with self._row_file().appending(about) as append:
                    for piece in in_pieces(intake.shown):
                        append(piece)
        self.say(*intake.shown.notes)
        self._read_dates(intake)
        self.read_scores(intake.shown, is_new)
        if self.writes:
            self.protect(intake.shown)
            self._plan_for(intake.shown)
        return intake

    def protect(self, records: Records) -> None:
        """Refuse to replace the file that ``records`` were read from."""
        if not records.sources.issubset(self.plan.inputs):
            self.plan.inputs = {*self.plan.inputs, *records.sources}
            check_plan(self.order.home, self.plan)

    def read_scores(self, sample: Records, is_new: bool) -> None:
        """Settle how the scores are read, and whose are counted."""
        asked = self.settings.lower_is_better, self.settings.score_scale
        self.scale, notes = scale_of(sample, *asked, self.carried)
        self.is_new = is_new
        self.say(*notes)
        if self.scale and self.writes:
            self.carried = carrying(self.carried, self.scale)
            self.claim({DRIVERS})

    def carry(self, columns: Mapping[str, Any]) -> Carried:
        """What the model takes along from this run, which had these ``columns``."""
        named = named_columns(columns) | named_columns(self.order.dataset)
        return replace(
            self.carried,
            mask=self.settings.mask,
            examples=self.settings.examples,
            date_order=self.settings.date_order or self.carried.date_order,
            period=self.settings.period or self.carried.period,
            columns=self.carried.columns | named,
        )

    def labeller(
        self,
        fitted: Fitted,
        in_workers: bool,
        with_matrix: bool,
        with_mentions: bool,
        known: Labelled | None = None,
    ) -> Labeller:
        """What writes the files of rows.

        Args:
            in_workers: They load a copy of the model, which is not among the results.
            with_matrix: Unless the user's setting says otherwise.
            with_mentions: Those that say more than the main topics are written in any case.
            known: The labels of all rows, if they are at hand.
        """
        model: Fitted | Path = fitted
        if in_workers:
            model = self.folder.with_name("model")
            save_model(model, replace(fitted, ledger=None), self.order.params)
        if self.settings.doc_topics is not None:
            with_matrix = self.settings.doc_topics
        with_mentions |= fitted.has_points or fitted.tone is not None
        if with_mentions:
            self.claim({mentions_name(self.settings.table)})
        files = self.folder, self.settings.table, with_matrix, with_mentions
        return Labeller(model, *files, known, scale=self.scale, is_new=self.is_new)

    def save(self, fitted: Fitted) -> None:
        save_model(self.folder / "model", fitted, self.order.params)
        if self.order.config is not None:
            config = dict(self.order.config)
            shown = masked_values(config) if self.settings.mask else config
            content = yaml.safe_dump(shown, allow_unicode=True, sort_keys=False)
            with atomic_path(self.folder / "config.yaml") as scratch:
                scratch.write_text(content, encoding="utf-8")

    def _row_file(self) -> RowFile:
        if not self.settings.workbook:
            return RowFile(self.folder.with_name(ROWS))
        return RowFile(self.folder / ROWS, new_secret(self.folder) if self.settings.mask else None)

    def _read_dates(self, intake: Intake) -> None:
        """Those of all documents decide, also where the records are a sample."""
        counts = (list(intake.days), list(intake.days.values())) if intake.is_streamed else None
        self.periods = self.settings.periods(intake.shown.times, self.carried, counts)
        if self.periods:
            self.say(self.periods.note)
            if not (self.settings.date_order or self.carried.date_order):
                self.carried = replace(self.carried, date_order=settled_order(intake.days))

    def _plan_for(self, records: Records) -> None:
        """Files that depend on the documents may be in the way too."""
        roles = zip(SHARE_FILES, (records.groups, records.times), strict=True)
        self.claim({name for name, cells in roles if cells is not None})

    def claim(self, names: set[str]) -> None:
        if in_the_way := {name for name in names if os.path.lexists(self.order.home / name)}:
            self.plan.files |= in_the_way
            check_plan(self.order.home, self.plan)
