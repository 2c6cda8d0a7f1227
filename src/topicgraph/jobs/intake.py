"""The first pass over a job's documents. Few are held whole; many are sampled, and left on disk."""

from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import chain, islice
from typing import Any, Self, cast

import numpy as np

from topicgraph.errors import TopicGraphError
from topicgraph.io.arrow_cells import ArrowCells, cell_counts, cell_lengths
from topicgraph.io.columns.spellings import usual_spellings
from topicgraph.io.dates.days import day_part
from topicgraph.io.in_memory import as_records
from topicgraph.io.records import Records, joined, require_alike, selected
from topicgraph.io.role_columns import missing_columns, with_columns
from topicgraph.io.samples import FEWEST_ROWS, RowSample, TextSample
from topicgraph.store.rows import RowFile
from topicgraph.support.console import progress_bar
from topicgraph.text.documents import MAX_DOCUMENT_LENGTH, as_document, chunks_by_length

IN_MEMORY = 200_000  # Up to this many documents are held whole,
CHARACTERS_IN_MEMORY = 50_000_000  # unless they are longer than this together.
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
        return cls(records, records, len(records), _day_counts(records), [Chunk(records)])

    @classmethod
    def streamed(
        cls,
        chunks: Iterable[Records],
        rows: RowFile,
        about: dict,
        needed: int | None,
        verbose: bool,
    ) -> Self:
        """All go into ``rows``, and texts are drawn to learn from, unless none are ``needed``."""
        intake = cls(Records([]), [], 0, Counter())
        texts = None if needed is None else TextSample(max(needed, SAMPLE), needed)
        shown = RowSample(SAMPLE)
        rng = np.random.default_rng(0)
        with rows.appending(about) as append, progress_bar("Reading", None, verbose) as bar:
            pieces = chain.from_iterable(map(in_pieces, chunks))
            for number, chunk in enumerate(map(append, pieces)):
                intake.chunks.append(Chunk(partial(rows.chunk, number), intake.count))
                intake.count += len(chunk)
                intake.days.update(_day_counts(chunk))
                shown.add(chunk, rng.random(len(chunk)))
                if texts is not None:
                    texts.add(chunk.texts)
                bar.update(len(chunk))
        intake.training = [] if texts is None else texts.texts()
        intake.shown, _, intake.positions = shown.drawn()
        return intake

    @property
    def is_streamed(self) -> bool:
        return self.positions is not None

    @property
    def has_few_rows(self) -> bool:
        return self.count <= IN_MEMORY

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
    stream: Callable[[Iterable[Records], int | None], Intake],
    streams_long: bool,
) -> Intake:
    """``docs`` are documents, or chunks of ``Records``, which are ``stream``ed if they are many.

    Args:
        texts_needed: The least that a model must learn from; ``None`` if nothing is learned.
        streams_long: Whether fewer are streamed too, if they are long.
    """
    if not isinstance(docs, Iterator | list):
        return Intake.of(as_records(docs, **columns))
    rest = iter(docs)
    first = list(islice(rest, 1))
    if not (first and isinstance(first[0], Records)):
        return Intake.of(as_records(chain(first, rest), **columns))
    chunks = checked(chain(first, rest))
    head, is_too_much = _head(chunks, texts_needed or 0, streams_long)
    if not is_too_much:
        return Intake.of(as_records(_respelt(joined(list(head))), **columns))
    emptying = (head.popleft() for _ in range(len(head)))
    intake = stream(chain(emptying, chunks), None if texts_needed is None else int(texts_needed))
    intake.refuse_if_streamed(**columns)
    return intake


def _head(
    chunks: Iterator[Records], least: float, streams_long: bool
) -> tuple[deque[Records], bool]:
    """All the chunks; or the first, if those are too much to hold and over the ``least`` rows."""
    head, rows, characters = deque[Records](), 0, 0
    for chunk in chunks:
        head.append(chunk)
        rows += len(chunk)
        characters += cell_lengths(chunk.texts).sum()
        is_long = streams_long and characters > CHARACTERS_IN_MEMORY and rows > FEWEST_ROWS
        if (rows > IN_MEMORY or is_long) and rows > least:
            return head, True
    return head, False


def in_pieces(records: Records) -> Iterator[Records]:
    """Pieces that a worker can label in little memory."""
    for piece in chunks_by_length(cell_lengths(records.texts)):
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
            records = _as_records(chunk)
        except TopicGraphError:
            texts = chunk.texts if isinstance(chunk, Records) else chunk
            for row, document in enumerate(
                texts if isinstance(texts, list | ArrowCells) else (), start
            ):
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


def _as_records(chunk: object) -> Records:
    """Arrow's cells are strings, so only their lengths can be at fault."""
    is_sound = (
        isinstance(chunk, Records)
        and isinstance(chunk.texts, ArrowCells)
        and cell_lengths(chunk.texts).max() <= MAX_DOCUMENT_LENGTH
    )
    return cast(Records, chunk) if is_sound else as_records(chunk)


def _day_counts(records: Records) -> Counter[str]:
    days = Counter[str]()
    for time, count in cell_counts(records.times or ()).items():
        days[day_part(time)] += count
    return days


def _respelt(records: Records) -> Records:
    for role in ("labels", "groups"):
        if (cells := getattr(records, role)) is not None:
            usual = usual_spellings(cells, role.removesuffix("s"), records.notes)
            setattr(records, role, [usual[cell] for cell in cells])
    return records
