"""The way from a fitted model and some documents to a folder of results."""

import json
import os
import time
import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, nullcontext
from dataclasses import asdict, replace
from itertools import chain, islice
from pathlib import Path
from typing import Any

import yaml
from numpy.typing import ArrayLike

from topicgraph.analysis.evidence import topic_evidence
from topicgraph.analysis.result import Result
from topicgraph.datasets import Records
from topicgraph.errors import TopicGraphError, TopicGraphWarning
from topicgraph.fitting.carried import Carried, named_columns
from topicgraph.fitting.fit import fit_model, timed
from topicgraph.fitting.fitted import Fitted, Labelled
from topicgraph.fitting.reading import Reader
from topicgraph.fitting.settings import Settings
from topicgraph.io.columns.names import listing
from topicgraph.io.dates.days import day_part
from topicgraph.io.dates.periods import Periods
from topicgraph.io.in_memory import as_records
from topicgraph.io.records import ROLES
from topicgraph.jobs import spool
from topicgraph.jobs.labelling import Labeller, Summary
from topicgraph.jobs.report_settings import ReportSettings, settled_order
from topicgraph.jobs.scoring import FilePath, HeldOut, read_scoring_files
from topicgraph.metrics.classification import accuracy, labelled_rows
from topicgraph.metrics.score import Score
from topicgraph.models.registry import model_name
from topicgraph.report.outputs import write_outputs
from topicgraph.report.terminal import print_result
from topicgraph.store.folder import replacing
from topicgraph.store.model_files import save_model
from topicgraph.store.ownership import check_plan
from topicgraph.store.plans import Plan
from topicgraph.store.run_files import MASKED_INPUT, PARTS, SHARE_FILES
from topicgraph.store.run_records import (
    describe_input,
    describe_table,
    missing_columns,
    with_columns,
)
from topicgraph.support.checks import check_value
from topicgraph.support.console import plain_console
from topicgraph.support.files import atomic_path
from topicgraph.support.matrices import one_blas_thread, thread_count
from topicgraph.text.cleaning.cleaner import describe
from topicgraph.text.masking import mask, masked_values
from topicgraph.text.strings import counted, one_line
from topicgraph.topics.naming.language_model import Namer, ask_for_names, what_is_sent
from topicgraph.topics.taxonomy import Topics

_STILL_RAW = "Addresses and numbers are masked, except in {}. Hand over only the other files."


def named_by(namer: Namer, topics: Topics, result: Result, tell: Callable[[str], None]) -> Topics:
    """``topics`` with a language model's names, apart from those that the user gave."""
    kept = [topic.id for topic in topics.entries if topic.name]
    tell(what_is_sent(len(topics) - len(kept), namer))
    naming = ask_for_names(topic_evidence(result), namer, kept)
    tell(naming.summary)
    if naming.kept:
        warnings.warn(naming.summary, TopicGraphWarning, stacklevel=3)
    return topics.rename(dict(naming.names.items()))


@contextmanager
def open_output(
    folder: FilePath,
    plan: Plan,
    settings: ReportSettings,
    carried: Carried,
    verbose: bool,
    distributed: bool = False,
) -> Iterator["Output"]:
    """Nothing in ``folder`` changes unless the block ends well. Of several ranks, one writes."""
    home = Path(folder).expanduser()
    plan.is_masked, plan.applied_edits = settings.mask, carried.applied_edits
    writes = not distributed or os.environ.get("RANK", "0") == "0"
    place = replacing(home, plan) if writes else nullcontext()
    with place as scratch, one_blas_thread():
        output = Output(home, scratch, plan, settings, carried, verbose and writes)
        yield output
    output.say(*plan.notes)
    output.farewell()


class Output:
    """One folder's results, in stages, so that what can fail does so before the long work.

    ``records`` are all the documents or, of those that are streamed, a sample.
    """

    records: Records
    periods: Periods | None

    def __init__(
        self,
        home: Path,
        scratch: Path | None,
        plan: Plan,
        settings: ReportSettings,
        carried: Carried,
        verbose: bool,
    ) -> None:
        self.plan, self.carried = plan, carried
        self.home, self.writes, self.folder = home, scratch is not None, scratch or home
        self.settings, self.verbose = settings, verbose
        self.console = plain_console(quiet=not verbose)
        self.farewell: Callable[[], None] = lambda: None
        self.timings: dict[str, float] = {}
        self.scores: dict[str, Score] = {}
        self.scoring: dict[str, Any] = {}
        self.spool: spool.Spool | None = None
        self.classifies, self._told = False, set[str]()

    def read(self, docs: Any, sample_size: float | None, **columns: Any) -> None:
        """``sample_size`` is that of the sample to learn from, if anything is to be learned."""
        start = time.perf_counter()
        if isinstance(docs, Iterator | list):
            rest = iter(docs)
            first = list(islice(rest, 1))
            docs = chain(first, rest)
            if first and isinstance(first[0], Records):
                size = 0 if sample_size is None else max(sample_size, spool.SAMPLE)
                size = size if self.writes else float("inf")
                docs = spool.gather(docs, self.folder.with_name("spool"), size, self.verbose)
        if isinstance(docs, spool.Spool):
            self.spool, self.records = docs, docs.sample
            self.refuse_if_streamed(**columns)
        else:
            records = as_records(docs, **columns)
            self.records = with_columns(records, missing_columns(records))
        self.timings["read"] = round(self.timings.get("read", 0) + time.perf_counter() - start, 3)
        self.say(*self.records.notes)
        self._read_dates()
        if self.writes:
            roles = zip(SHARE_FILES, (self.records.groups, self.records.times), strict=True)
            self._plan_also(name for name, cells in roles if cells is not None)

    def _read_dates(self) -> None:
        """Those of all documents decide, also where the records are a sample."""
        times = self.records.times
        days = self.spool.days if self.spool else Counter(map(day_part, times or ()))
        counts = (list(days), list(days.values())) if self.spool else None
        self.periods = self.settings.periods(times, self.carried, counts)
        if self.periods:
            self.say(self.periods.note)
            if not (self.settings.date_order or self.carried.date_order):
                self.carried = replace(self.carried, date_order=settled_order(days))

    def _plan_also(self, names: Iterable[str]) -> None:
        """Files that depend on the documents may be in the way too."""
        if new := {name for name in names if os.path.lexists(self.home / name)}:
            self.plan.files |= new
            check_plan(self.home, self.plan)

    def refuse_if_streamed(self, **arguments: object) -> None:
        for name, value in arguments.items():
            if self.spool and value is not None:
                raise TopicGraphError(
                    f"Past {spool.IN_MEMORY:,} documents, chunks cannot come with {name}. "
                    "Leave that out, or pass the documents as one list."
                )

    @property
    def training(self) -> Records | list[Any]:
        return self.spool.texts if self.spool else self.records

    def ask_for(self, reference: FilePath | None, vectors: FilePath | None, accuracy: bool) -> None:
        self.classifies = check_value("metrics.accuracy", accuracy, bool)
        if self.classifies:
            labelled_rows(self.records.labels or ())
        self._scoring_files = (reference, vectors)

    def read_scoring_files(self, reader: Reader) -> None:
        self.scoring = read_scoring_files(reader.preprocessor, *self._scoring_files)

    def fit(
        self, settings: Settings, embeddings: ArrayLike | None, held_out: float | None
    ) -> tuple[Fitted, Labelled]:
        """Every record is labelled, but a ``held_out`` share only scores the model."""

        def announce(reader: Reader) -> None:
            self.read_scoring_files(reader)
            device = "" if settings.run.device == "auto" else f", on {settings.run.device}"
            of = f" of the {self.spool.count:,}" if self.spool else ""
            self.say(
                f"Fitting {model_name(settings.model)} on {len(self.training):,}{of} documents "
                f"and {len(reader.preprocessor.vocabulary):,} words{device}."
            )

        if held_out is None:
            fitted, found = fit_model(settings, self.training, embeddings, self.timings, announce)
            return fitted, fitted.label(self.records) if self.spool else found
        split = HeldOut(held_out, settings, self.records, embeddings)
        self.refuse_if_streamed(held_out=held_out)
        self.say(f"{split.is_held.sum():,} documents are held out of the fit, for perplexity.")
        fitted, _ = fit_model(settings, *split.part(~split.is_held), self.timings, announce)
        self.scores["perplexity"] = split.perplexity(fitted)
        return fitted, fitted.label(self.records, embeddings)

    def save(
        self,
        fitted: Fitted,
        params: dict[str, Any],
        config: Mapping[str, Any] | None,
        columns: Mapping[str, Any],
    ) -> None:
        """Save the model, which from now on carries this run's settings and ``columns``."""
        dataset = (config or {}).get("dataset")
        named = named_columns(dataset if isinstance(dataset, Mapping) else {})
        fitted.carried = replace(
            self.carried,
            mask=self.settings.mask,
            examples=self.settings.examples,
            date_order=self.settings.date_order or self.carried.date_order,
            period=self.settings.period or self.carried.period,
            columns=self.carried.columns | named_columns(columns) | named,
        )
        self._params = params
        save_model(self.folder / "model", fitted, params)
        if config is not None:
            shown = masked_values(dict(config)) if self.settings.mask else dict(config)
            content = yaml.safe_dump(shown, allow_unicode=True, sort_keys=False)
            with atomic_path(self.folder / "config.yaml") as scratch:
                scratch.write_text(content, encoding="utf-8")

    def write(self, fitted: Fitted, found: Labelled, new: bool, summary: bool) -> dict[str, Any]:
        """Write the documents and all that describes them, once the model is saved."""
        labeller, streamed = self._labeller(fitted, self.folder / "model"), None
        if self.spool:
            with timed(self.timings, "label"):
                streamed = labeller.label_chunks(self.spool.files, self.spool.count, self.verbose)
            about = self.spool.about | {"own_apostrophes": streamed.apostrophes}
            has_all = not any("values" in (about[role] or ()) for role in ROLES)
        else:
            with labeller.writer() as writer:
                writer.write(self.records, found.theta, found.topics, found.status, found.fits)
            about, has_all = describe_input(self.records) if self.settings.workbook else {}, True
        extra = {}
        if self.settings.workbook and has_all:
            extra["input"] = describe_table(self.folder / labeller.table) | about
            if self.settings.mask:  # It has raw cells, and a digest to try guesses against.
                (self.folder / MASKED_INPUT).write_text(json.dumps(extra.pop("input")), "ascii")
        return self._describe(fitted, found, streamed, labeller.table, new, summary, extra)

    def write_parts(
        self,
        fitted: Fitted,
        parts: Mapping[str, Path],
        reading: Mapping[str, Any],
        scheduler: str | None,
    ) -> dict[str, Any]:
        if reading.get("time_column") is None:
            self.settings.periods(None, self.carried)
        self.say(f"Labelling {counted(len(parts), 'file')}: {listing(list(parts), 5)}.")
        model = self.folder / "model" if scheduler or fitted.name == "distilled" else fitted
        labeller = Labeller(
            model, self.folder, self.settings.parquet, bool(self.settings.doc_topics)
        )
        with timed(self.timings, "label"):
            streamed, self.records = labeller.label_parts(parts, reading, scheduler, self.verbose)
        return self._describe(fitted, fitted.label(self.records), streamed, PARTS, True, True, {})

    def write_labels(self, fitted: Fitted, chunks: Iterable[Any], params: dict[str, Any]) -> None:
        def placed() -> Iterator[tuple[Records, int]]:
            start = 0
            for records in spool.checked(chunks):
                self.say(*records.notes)
                yield records, start
                start += len(records)

        if fitted.name == "distilled":
            save_model(self.folder.with_name("model"), fitted, params)
        labeller = self._labeller(fitted, self.folder.with_name("model"), always=True)
        done = labeller.label_chunks(placed(), None, self.verbose)
        counts = f"Labelled {done.documents:,} documents; {done.unassigned:,} are unassigned."
        raw = f"{labeller.table} is never masked." * self.settings.mask

        def farewell() -> None:
            self.say(describe(done.removed), counts, raw)
            self.console.print(f"Results: {self.home}", soft_wrap=True)

        self.farewell = farewell

    def say(self, *lines: str) -> None:
        """Each line once."""
        for line in filter(None, map(mask, lines) if self.settings.mask else lines):
            if line not in self._told:
                self.console.print(one_line(line, 1000), soft_wrap=True)
                self._told.add(line)

    def _labeller(self, fitted: Fitted, saved: Path, always: bool = False) -> Labeller:
        """A network uses the cores, or a GPU, by itself. The distilled model needs processes."""
        is_shared = fitted.name == "distilled" and bool(always or self.spool)
        asked = self.settings.doc_topics
        with_matrix = not self.spool if asked is None else asked
        return Labeller(
            saved if is_shared else fitted, self.folder, self.settings.parquet, with_matrix
        )

    def _describe(
        self,
        fitted: Fitted,
        found: Labelled,
        streamed: Summary | None,
        documents: str,
        new: bool,
        summary: bool,
        extra: dict[str, Any],
    ) -> dict[str, Any]:
        misfits_apart, totals = new and found.fits is not None, None
        if streamed:
            totals = streamed.totals.finish(self.records, misfits_apart)
            found = replace(found, reading=replace(found.reading, removed=dict(streamed.removed)))
            days = totals.times or (), totals.sizes
            self.periods = self.settings.periods(self.records.times, self.carried, days)
            if self.periods and not self.spool:
                self.say(self.periods.note)
        with timed(self.timings, "score"):
            result = fitted.result(self.records, found, totals, **self.scoring)
            if self.classifies:
                self.scores["accuracy"] = accuracy(self.records.labels or (), found.theta)
        result.misfits_apart = misfits_apart
        result.positions = self.spool.positions if self.spool else None
        if totals and totals.count() > len(self.records):
            result.notes.append(
                f"Every count covers all {totals.count():,} documents. Quotes, the map, rising "
                "phrases, the health check and all scores but NMI and purity "
                f"rest on a random {len(self.records):,}."
            )
        if streamed and self.settings.doc_topics is None:
            result.notes.append("doc_topics.npy was left out; report.doc_topics=true writes it.")
        for name, score in self.scores.items():
            result.metrics[name], result.metrics["protocol"][name] = score.value, score.protocol
        result.metrics |= {
            "warm_start": fitted.model.warm_start,
            "timings": self.timings,
            "threads": thread_count(),
            "new_documents": new,
            "report": asdict(self.settings),
            **extra,
        }
        settings = self.settings
        result = settings.shown(result, self.carried)
        if settings.mask:
            result.notes.append(_STILL_RAW.format(f"{documents} and the folder model"))
            self._remember_hidden_words(fitted, result)
        left_out = write_outputs(
            result,
            self.folder,
            examples=settings.examples,
            periods=self.periods,
            workbook=settings.workbook,
            topic_word=settings.topic_word,
            documents=documents,
            home=self.home,
        )
        self.farewell = lambda: self._tell(result, left_out, summary)
        return json.loads((self.folder / "metrics.json").read_text(encoding="utf-8"))

    def _remember_hidden_words(self, fitted: Fitted, shown: Result) -> None:
        hidden = sorted(set(fitted.topics.vocabulary) - set(shown.vocabulary))
        if hidden != fitted.carried.hidden_words:
            fitted.carried = replace(fitted.carried, hidden_words=hidden)
            save_model(self.folder / "model", fitted, self._params)

    def _tell(self, result: Result, left_out: list[str], summary: bool) -> None:
        self.say(*result.notes, *left_out)
        if used := result.metrics.get("word_vectors"):
            self.say(f"Word vectors ({used['source']}) cover {used['coverage']:.1%} of the words.")
        if summary and self.verbose:
            print_result(result, self.console, self.periods)
            page = self.home / "report.html"
            self.console.print(f"Results: {self.home}\nReport:  {page}", soft_wrap=True)
