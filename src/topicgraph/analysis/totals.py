"""How many documents there are of each kind, which is all that counts and shares need."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from topicgraph.io.columns.spellings import usual_spellings
from topicgraph.io.dates.days import day_part
from topicgraph.io.records import ROLES, Records
from topicgraph.text.preprocessor import STATUSES
from topicgraph.topics.labels import Labels


class Placed:
    """What follows from the topics and statuses of documents, or of kinds of them."""

    assignments: np.ndarray
    status: np.ndarray
    fits: np.ndarray | None
    misfits_apart: bool

    @cached_property
    def answered(self) -> np.ndarray:
        """Whether each is more than a "no comment"."""
        return self.status != STATUSES.index("no_answer")

    @cached_property
    def misfits(self) -> np.ndarray:
        """Whether each is counted apart from its nearest topic, for being unlike it."""
        if self.fits is None or not self.misfits_apart:
            return np.zeros(len(self.assignments), bool)
        return ~self.fits & (self.assignments >= 0)

    @cached_property
    def counted(self) -> np.ndarray:
        """The topic of each in every count and share, or -1."""
        return np.where(self.misfits, -1, self.assignments)


@dataclass(eq=False)
class Totals(Placed):
    """One entry for each kind of document: ``sizes`` of them have this topic, group and so on."""

    sizes: np.ndarray
    assignments: np.ndarray
    status: np.ndarray
    fits: np.ndarray | None
    misfits_apart: bool
    labels: Sequence[str] | None = None
    groups: Sequence[str] | None = None
    times: Sequence[str] | None = None

    def count(self, chosen: np.ndarray | slice = slice(None)) -> int:
        """The documents of the ``chosen`` kinds."""
        return int(self.sizes[chosen].sum())

    def count_by(self, index: np.ndarray, length: int, chosen: np.ndarray) -> np.ndarray:
        """The same for each of ``length`` parts, where ``index`` has each kind's part."""
        return np.bincount(index[chosen], self.sizes[chosen], length).astype(np.int64)


class RunningTotals:
    """The sum of chunks' counts, in memory that follows the kinds and not the documents.

    A table's columns are a topic, a status, whether it fits, a code for each role, and a size.
    """

    def __init__(self) -> None:
        self._codes: dict[str, dict[str, int]] = {role: {} for role in ROLES}
        self._tables: list[np.ndarray] = []

    @classmethod
    def of(cls, records: Records, labels: Labels) -> Self:
        """One chunk's. Of a time, only the day is kept."""
        self, blank = cls(), [""] * len(records)
        days = list(map(day_part, records.times)) if records.times else blank
        cells = records.labels or blank, records.groups or blank, days
        fits = labels.topics >= 0 if labels.fits is None else labels.fits
        placed = labels.topics, labels.status, fits
        ones = np.ones(len(records), int)
        self._tables.append(np.column_stack([*placed, *map(self._encode, ROLES, cells), ones]))
        return self

    def add(self, other: Self) -> None:
        table = np.vstack(other._tables)
        for column, role in enumerate(ROLES, 3):
            table[:, column] = self._encode(role, list(other._codes[role]))[table[:, column]]
        self._tables.append(table)
        if sum(map(len, self._tables)) > 2 * len(self._tables[0]):
            self._tables = [self._sum()]

    def finish(self, sample: Records, misfits_apart: bool) -> Totals:
        """The groups and labels get their commonest spelling, in the ``sample`` too."""
        topics, status, fits, *coded, sizes = self._sum().T
        columns = {}
        for role, codes in zip(ROLES, coded, strict=True):
            if (cells := getattr(sample, role)) is None:
                continue
            values = list(self._codes[role])
            if role != "times":
                counts = Counter(dict(zip(values, np.bincount(codes, sizes), strict=True)))
                usual = usual_spellings(counts, role.removesuffix("s"), sample.notes)
                values = [usual[value] for value in values]
                setattr(sample, role, [usual[cell] for cell in cells])
            columns[role] = np.array(values, object)[codes].tolist()
        return Totals(sizes, topics, status, fits > 0, misfits_apart, **columns)

    def _encode(self, role: str, cells: Sequence[str]) -> np.ndarray:
        codes = self._codes[role]
        for cell in dict.fromkeys(cells):
            codes.setdefault(cell, len(codes))
        return np.fromiter(map(codes.__getitem__, cells), int, len(cells))

    def _sum(self) -> np.ndarray:
        import pandas as pd

        table = pd.DataFrame(np.vstack(self._tables), copy=False)
        return table.groupby(list(table.columns[:-1]), as_index=False).sum().to_numpy()
