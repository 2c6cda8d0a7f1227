"""From chunks to the files of rows and their totals: here, on all cores or on a cluster."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

from topicgraph.analysis.history.entries import Draft
from topicgraph.analysis.opinions import Opinions, Stances
from topicgraph.analysis.totals import RunningTotals
from topicgraph.errors import TopicGraphError
from topicgraph.fitting.fitted import Fitted, Labelled
from topicgraph.io.columns.names import listing
from topicgraph.io.reader import read_chunks
from topicgraph.io.records import Records
from topicgraph.io.samples import RowSample
from topicgraph.io.scores.scale import Scale
from topicgraph.io.table import EmptyFileError
from topicgraph.jobs import intake
from topicgraph.jobs.intake import Chunk
from topicgraph.jobs.workers import on_cluster, on_cores
from topicgraph.report.document_files import DocumentWriter, Rows, mentions_name
from topicgraph.store.model_files import load_model
from topicgraph.store.run_files import MENTION_PARTS, PARTS
from topicgraph.support.console import progress_bar
from topicgraph.text.strings import counted
from topicgraph.wording import Message, Setting


@dataclass
class Summary:
    """What a report needs of some documents that it will not see."""

    totals: RunningTotals = field(default_factory=RunningTotals)
    removed: Counter[str] = field(default_factory=Counter)
    documents: int = 0
    unassigned: int = 0
    drafts: list[Draft] = field(default_factory=list)
    opinions: Opinions | None = None

    def add(self, other: "Summary") -> None:
        self.totals.add(other.totals)
        self.removed.update(other.removed)
        self.documents += other.documents
        self.unassigned += other.unassigned
        self.drafts += other.drafts
        if other.opinions:
            self.opinions = self.opinions + other.opinions if self.opinions else other.opinions


@dataclass(frozen=True)
class Labeller:
    """Labels chunks, and writes their rows into ``folder``.

    Attributes:
        model: Or a saved one's folder, where other processes do the work and each loads it once.
        table: The name of the table of documents.
        known: The labels of the only chunk, if a fit or a report has needed them already.
        for_history: Whether the rows will enter the model's ledger.
        is_new: Whether the documents are new to the model, so that misfits are counted apart.
    """

    model: Fitted | Path
    folder: Path
    table: str
    with_matrix: bool
    with_mentions: bool
    known: Labelled | None = None
    for_history: bool = True
    scale: Scale | None = None
    is_new: bool = False

    def label_chunks(self, chunks: Iterable[Chunk], total: int | None, verbose: bool) -> Summary:
        summary = Summary()
        results = (on_cores if isinstance(self.model, Path) else map)(self._chunk, chunks)
        with self._writer() as writer, progress_bar("Labelling", total, verbose) as bar:
            for rows, counts in results:
                writer.append(rows)
                summary.add(counts)
                bar.update(rows.count)
        return summary

    def label_parts(
        self, parts: Mapping[str, Path], reading: Mapping[str, Any], scheduler: Any, verbose: bool
    ) -> tuple[Summary, Records]:
        """The summary, and a sample for the report. A worker reads a part and writes its rows."""
        (self.folder / PARTS).mkdir()
        if self.with_mentions:
            (self.folder / MENTION_PARTS).mkdir()
        jobs = [(*part, number, dict(reading)) for number, part in enumerate(parts.items())]
        if scheduler:
            results = on_cluster(self._part, jobs, scheduler)
        elif isinstance(self.model, Path):
            results = on_cores(self._part, jobs, fewest=2)
        else:
            results = map(self._part, jobs)
        told: dict[str, list[str]] = defaultdict(list)
        summary = Summary()
        sample = RowSample(intake.SAMPLE)
        with progress_bar("Labelling", len(jobs), verbose, "files") as bar:
            for name, found in zip(parts, results, strict=True):
                if found:
                    counts, records, keys = found
                    summary.add(counts)
                    sample.add(records, keys)
                for note in records.notes if found else ["Skipped, for being empty."]:
                    told[note].append(name)
                bar.update()
        for left in self.folder.glob("*-parts/.*.partial.*"):  # by a worker that was lost
            left.unlink()
        if not summary.documents:
            raise TopicGraphError("Every file is empty. Check ", Setting("dataset.path"), ".")
        notes: list[str] = [
            Message(f"{counted(len(names), 'file')} ({listing(names, 3)}): ", note)
            for note, names in told.items()
        ]
        return summary, replace(sample.drawn()[0], notes=notes)

    @property
    def _fitted(self) -> Fitted:
        return _load(self.model) if isinstance(self.model, Path) else self.model

    def _writer(self, part: str | None = None) -> DocumentWriter:
        topics = self._fitted.topics
        folder = self.folder / PARTS if part else self.folder
        table = self.table.replace("documents", part or "documents")
        matrix = f"{part or 'doc_topics'}.npy" if self.with_matrix else None
        mentions = self.folder / (f"{MENTION_PARTS}/{table}" if part else mentions_name(table))
        files = table, matrix, mentions if self.with_mentions else None
        return DocumentWriter(folder, topics.names, topics.ids, topics.parents, *files)

    def _chunk(self, chunk: Chunk) -> tuple[Rows, Summary]:
        records = chunk.records()
        found = self.known or self._fitted.label(records)
        summary = Summary(
            totals=RunningTotals.of(records, found, self._fitted.topics.parents),
            removed=Counter(found.reading.removed),
            documents=len(records),
            unassigned=int((found.topics < 0).sum()),
            opinions=None if self.known else self._opinions(records, found),
        )
        if self.for_history:
            summary.drafts.append(Draft.of(records, found, self._fitted.topics.ids, self.scale))
        return self._writer().render(chunk.start, records, found), summary

    def _opinions(self, records: Records, found: Labelled) -> Opinions | None:
        if found.tones is None and self.scale is None:
            return None
        is_counted = np.ones(len(records), bool)
        if self.is_new and found.fits is not None:
            is_counted = found.fits
        num_topics = len(self._fitted.topics)
        stances = Stances.of(found.mentions, is_counted, num_topics, records.scores, self.scale)
        return Opinions.of(stances)

    def _part(
        self, job: tuple[str, Path, int, dict[str, Any]]
    ) -> tuple[Summary, Records, np.ndarray] | None:
        name, path, number, reading = job
        if isinstance(self.model, Path) and not self.model.exists():
            raise TopicGraphError(
                f"A worker cannot see {self.folder}. Set ",
                Setting("output_dir"),
                " to one that all of them share.",
            )
        total = Summary()
        sample = RowSample(intake.SAMPLE)
        rng = np.random.default_rng(number)
        try:
            chunks = intake.checked(read_chunks(path, **reading, raw=True))
            with self._writer(name) as writer:
                for records in chain.from_iterable(map(intake.in_pieces, chunks)):
                    start = total.documents
                    rows, counts = self._chunk(Chunk(records, start))
                    writer.append(rows)
                    total.add(counts)
                    # Parts may differ in their other columns, and count their rows from 0.
                    ids = records.ids or [f"{name}:{start + row}" for row in range(len(records))]
                    sample.add(replace(records, ids=ids, columns={}), rng.random(len(records)))
        except EmptyFileError:
            return None
        except TopicGraphError as error:
            place = "" if path.name in str(error) else f"{path}: "
            raise TopicGraphError(place, error.message) from None
        return total, *sample.drawn()[:2]


@lru_cache(maxsize=1)
def _load(folder: Path) -> Fitted:
    return load_model(folder, "auto")[0]
