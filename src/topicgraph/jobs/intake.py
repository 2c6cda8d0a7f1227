"""The first pass over a job's documents. Few are held whole; many are sampled, and left on disk."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import chain, islice
from typing import Any, Self

import numpy as np

from topicgraph.errors import TopicGraphError
from topicgraph.io.columns.spellings import usual_spellings
from topicgraph.io.dates.days import day_parts
from topicgraph.io.in_memory import as_records
from topicgraph.io.records import Records, joined, require_alike, selected
from topicgraph.io.role_columns import missing_columns, with_columns
from topicgraph.io.samples import RowSample, TextSample
from topicgraph.store.rows import RowFile
from topicgraph.support.console import progress_bar
from topicgraph.text.documents import as_document, chunk_rows

IN_MEMORY = 200_000  # Up to this many documents are held whole.
SAMPLE = 50_000


@dataclass(frozen=True)
class Chunk:
    """Some documents, or how a worker reads them, and the position of the first."""

    source: Records | Callable[[], Records]
    start: int = 0

    def records(self) -> Records:
        return self.source() if callable(self.source) else self.source


@dataclass
class Intake:
    """A job's documents.

    Attributes:
        shown: The records that the report shows: all, or a sample.
        training: What to learn from: all, or a sample of the texts.
        days: How many documents have each date, so that all of them decide how dates are read.
        positions: The places of the ``shown`` records, if they are a sample.
    """

    shown: Records
    training: Records | list[Any]
    count: int
    days: Counter[str]
    chunks: list[Chunk] = field(default_factory=list)
    positions: list[int] | None = None

    @classmethod
    def of(cls, records: Records) -> Self:
        """Documents that are in memory are one chunk."""
        records = with_columns(records, missing_columns(records))
        days = Counter(day_parts(records.times or ()))
        return cls(records, records, len(records), days, [Chunk(records)])

    @classmethod
    def streamed(
        cls, chunks: Iterable[Records], rows: RowFile, about: dict, size: int, verbose: bool
    ) -> Self:
        """All go into ``rows``, and ``size`` different texts are drawn to learn from."""
        intake = cls(Records([]), [], 0, Counter())
        texts = TextSample(size)
        shown = RowSample(SAMPLE)
        rng = np.random.default_rng(0)
        with rows.appending(about) as append, progress_bar("Reading", None, verbose) as bar:
            pieces = chain.from_iterable(map(in_pieces, chunks))
            for number, chunk in enumerate(map(append, pieces)):
                intake.chunks.append(Chunk(partial(rows.chunk, number), intake.count))
                intake.count += len(chunk)
                intake.days.update(day_parts(chunk.times or ()))
                shown.add(chunk, rng.random(len(chunk)))
                if size:
                    texts.add(chunk.texts)
                bar.update(len(chunk))
        intake.training = texts.texts() if size else []
        intake.shown, _, intake.positions = shown.drawn()
        return intake

    @property
    def is_streamed(self) -> bool:
        return self.positions is not None

    def refuse_if_streamed(self, **arguments: object) -> None:
        for name, value in arguments.items():
            if self.is_streamed and value is not None:
                raise TopicGraphError(
                    f"Past {IN_MEMORY:,} documents, chunks cannot come with {name}. "
                    "Leave that out, or pass the documents as one list."
                )


def take_in(
    docs: Any,
    columns: dict[str, Any],
    texts_needed: float | None,
    stream: Callable[[Iterable[Records], int], Intake],
) -> Intake:
    """``docs`` are documents, or chunks of ``Records``, which are ``stream``ed if they are many.

    ``texts_needed`` is the least that a model must learn from; ``None`` if nothing is learned.
    """
    if isinstance(docs, Iterator | list):
        rest = iter(docs)
        first = list(islice(rest, 1))
        docs = chain(first, rest)
        if first and isinstance(first[0], Records):
            size = 0 if texts_needed is None else max(texts_needed, SAMPLE)
            chunks = checked(docs)
            head = _head(chunks, max(IN_MEMORY, size))
            if sum(map(len, head)) > max(IN_MEMORY, size):
                emptying = (head.pop(0) for _ in range(len(head)))
                intake = stream(chain(emptying, chunks), int(size))
                intake.refuse_if_streamed(**columns)
                return intake
            docs = _respelt(joined(head))
    return Intake.of(as_records(docs, **columns))


def in_pieces(records: Records) -> Iterator[Records]:
    """Pieces that a worker can label in little memory."""
    for piece in chunk_rows(records.texts):
        rows = range(piece.start, piece.stop)
        yield records if len(rows) == len(records) else selected(records, rows)


def checked(chunks: Iterable[object]) -> Iterator[Records]:
    """The chunks as ``Records``. A message counts the rows from the first chunk's first."""
    start = 0
    first = None
    for chunk in chunks:
        if isinstance(chunk, Records | list) and not len(chunk):
            continue
        try:
            records = as_records(chunk)
        except TopicGraphError:
            texts = chunk.texts if isinstance(chunk, Records) else chunk
            for row, document in enumerate(texts if isinstance(texts, list) else (), start):
                as_document(document, row)
            raise
        if first is None:
            first = records
            missing = missing_columns(records)
        require_alike(first, records)
        start += len(records)
        yield with_columns(records, missing)
    if first is None:
        raise TopicGraphError("There are no documents: every chunk is empty.")


def _head(chunks: Iterator[Records], limit: float) -> list[Records]:
    """The first chunks, up to the one that passes ``limit``."""
    head = []
    count = 0
    for chunk in chunks:
        head.append(chunk)
        count += len(chunk)
        if count > limit:
            break
    return head


def _respelt(records: Records) -> Records:
    for role in ("labels", "groups"):
        if (cells := getattr(records, role)) is not None:
            usual = usual_spellings(cells, role.removesuffix("s"), records.notes)
            setattr(records, role, [usual[cell] for cell in cells])
    return records
