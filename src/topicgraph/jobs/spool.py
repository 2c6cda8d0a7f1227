"""The first pass over more documents than memory holds: they are sampled, and set aside on disk."""

import json
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

from topicgraph.errors import TopicGraphError
from topicgraph.io.columns.spellings import usual_spellings
from topicgraph.io.dates.days import day_part
from topicgraph.io.in_memory import as_records
from topicgraph.io.records import Records, joined, require_alike
from topicgraph.io.samples import RowSample, TextSample
from topicgraph.store.run_records import describe_input, missing_columns, with_columns
from topicgraph.support.console import progress_bar
from topicgraph.text.documents import as_document

IN_MEMORY = 200_000  # Up to this many documents are held whole.
SAMPLE = 50_000


class Spool:
    """The second pass reads these files, so it cannot meet another input than the first did.

    Attributes:
        files: Each chunk's file, and the position of its first document.
        texts: The sample to learn from, if one of a ``size`` was asked for.
        sample, positions: The records that the report shows, and their places.
        days: How many documents have each date, so that all of them decide how dates are read.
        about: The columns, as ``describe_input`` has them for the first chunk.
    """

    def __init__(self, chunks: Iterable[Records], folder: Path, size: int, verbose: bool) -> None:
        self.files: list[tuple[Path, int]] = []
        self.count = 0
        self.days = Counter[str]()
        texts, rows, rng = TextSample(size), RowSample(SAMPLE), np.random.default_rng(0)
        folder.mkdir()
        with progress_bar("Reading", None, verbose) as bar:
            for chunk in chunks:
                if not self.files:
                    self.about = describe_input(chunk)
                self.files.append((folder / str(self.count), self.count))
                self.files[-1][0].write_text(json.dumps(_packed(vars(chunk)), default=str), "ascii")
                rows.add(chunk, rng.random(len(chunk)))
                if size:
                    texts.add(chunk.texts)
                self.days.update(map(day_part, chunk.times or ()))
                self.count += len(chunk)
                bar.update(len(chunk))
        self.texts = texts.texts() if size else []
        self.sample, _, self.positions = rows.drawn()


def gather(chunks: Iterable[object], folder: Path, size: float, verbose: bool) -> Records | Spool:
    """All the records, if they are few enough or the sample is to have all."""
    rest, head, count = checked(chunks), deque[Records](), 0
    for chunk in rest:
        head.append(chunk)
        if (count := count + len(chunk)) > max(IN_MEMORY, size):
            return Spool(
                chain((head.popleft() for _ in range(len(head))), rest), folder, int(size), verbose
            )
    records = joined(head)
    for role in ("labels", "groups"):
        if (cells := getattr(records, role)) is not None:
            usual = usual_spellings(cells, role.removesuffix("s"), records.notes)
            setattr(records, role, [usual[cell] for cell in cells])
    return records


def take(file: Path) -> Records:
    """A chunk that was set aside, which is removed to make room for its results."""
    records = Records(**_unpacked(json.loads(file.read_bytes())))
    file.unlink()
    return records


def _packed(cells: Any) -> Any:
    """A column of strings as one string, which JSON writes several times as fast."""
    if isinstance(cells, dict):
        return {name: _packed(column) for name, column in cells.items()}
    with suppress(TypeError):
        if (text := "\0".join(cells)).count("\0") == len(cells) - 1:
            return text
    return None if cells is None else list(cells)


def _unpacked(cells: Any) -> Any:
    if isinstance(cells, dict):
        return {name: _unpacked(column) for name, column in cells.items()}
    return cells.split("\0") if isinstance(cells, str) else cells


def checked(chunks: Iterable[object]) -> Iterator[Records]:
    """The chunks as ``Records``. A message counts the rows from the first chunk's first."""
    start, first = 0, None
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
            first, missing = records, missing_columns(records)
        require_alike(first, records)
        start += len(records)
        yield with_columns(records, missing)
    if first is None:
        raise TopicGraphError("There are no documents: every chunk is empty.")
