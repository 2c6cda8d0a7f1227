"""How many documents there are of each kind, which is all that counts and shares need."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from scipy import sparse

from topicgraph.analysis.opinions import Opinions
from topicgraph.io.columns.spellings import usual_spellings
from topicgraph.io.dates.days import day_parts
from topicgraph.io.records import ROLES, Records
from topicgraph.support.matrices import membership
from topicgraph.text.preprocessor import STATUSES
from topicgraph.topics.labels import Labels

_COUNTS = 3  # the last columns of a running table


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
        """The main topic of each, or -1 if it is counted in none."""
        return np.where(self.misfits, -1, self.assignments)


def parent_numbers(parents: Sequence[str]) -> np.ndarray:
    """Each topic's parent, numbered as they first appear."""
    numbers = {parent: number for number, parent in enumerate(dict.fromkeys(parents))}
    return np.array([numbers[parent] for parent in parents], int)


def of_parents(members: sparse.csr_array, parents: Sequence[str]) -> sparse.csr_array:
    """From documents by topics to documents by parents. Two topics of one parent count once."""
    children = membership(parent_numbers(parents), len(set(parents)))
    return (members @ children).minimum(1).astype(np.int64)


@dataclass(eq=False)
class Totals(Placed):
    """One entry for each kind of document: ``sizes`` of them have this topic, group and so on.

    Attributes:
        of_topics, of_parents: For each entry, the documents that mention each topic or parent.
            Where documents are streamed, a mention counts in the entry of its own topic.
        opinions: The sums of their tones and scores, where they are streamed and have either.
    """

    sizes: np.ndarray
    of_topics: sparse.csr_array
    of_parents: sparse.csr_array
    assignments: np.ndarray
    status: np.ndarray
    fits: np.ndarray | None
    misfits_apart: bool
    labels: Sequence[str] | None = None
    groups: Sequence[str] | None = None
    times: Sequence[str] | None = None
    opinions: Opinions | None = None

    def count(self, chosen: np.ndarray | slice = slice(None)) -> int:
        """The documents of the ``chosen`` kinds."""
        return int(self.sizes[chosen].sum())

    def count_by(self, index: np.ndarray, length: int, chosen: np.ndarray) -> np.ndarray:
        """The same for each of ``length`` parts, where ``index`` has each kind's part."""
        return np.bincount(index[chosen], self.sizes[chosen], length).astype(np.int64)

    def topics_by(self, index: np.ndarray, length: int, chosen: np.ndarray) -> sparse.csr_array:
        """Parts by topics: the documents of the ``chosen`` kinds that are counted in each."""
        return self._summing(index, length, chosen) @ self.of_topics

    def parents_by(self, index: np.ndarray, length: int, chosen: np.ndarray) -> sparse.csr_array:
        return self._summing(index, length, chosen) @ self.of_parents

    def _summing(self, index: np.ndarray, length: int, chosen: np.ndarray) -> sparse.csr_array:
        parts = membership(np.where(chosen & ~self.misfits, index, -1), length)
        return sparse.csr_array(parts.T, dtype=np.int64)


class RunningTotals:
    """The sum of chunks' counts, in memory that follows the kinds and not the documents.

    A table's columns are a kind, and its counts. A kind is a topic, a status, whether it fits and a
    code for each role. The counts are the documents whose main topic that is, those that mention
    it, and those in which it is the first of its parent's topics.
    """

    def __init__(self) -> None:
        self._codes: dict[str, dict[str, int]] = {role: {} for role in ROLES}
        self._tables: list[np.ndarray] = []

    @classmethod
    def of(cls, records: Records, labels: Labels, parents: Sequence[str]) -> Self:
        """One chunk's. Of a time, only the day is kept."""
        self, blank = cls(), [""] * len(records)
        days = day_parts(records.times) if records.times else blank
        cells = records.labels or blank, records.groups or blank, days
        fits = labels.topics >= 0 if labels.fits is None else labels.fits
        placed = labels.topics, labels.status, fits
        kinds = np.column_stack([*placed, *map(self._encode, ROLES, cells)])
        documents = np.column_stack([kinds, np.tile([1, 0, 0], (len(kinds), 1))])
        rows, topics = labels.mentions.members(len(records), len(parents)).nonzero()
        families = rows.astype(np.int64) * len(parents) + parent_numbers(parents)[topics]
        mentions = np.column_stack([topics, kinds[rows, 1:], np.tile([0, 1, 0], (len(rows), 1))])
        mentions[np.unique(families, return_index=True)[1], -1] = 1
        self._tables = [_summed([documents, mentions])]
        return self

    def add(self, other: Self) -> None:
        table = np.vstack(other._tables)
        for column, role in enumerate(ROLES, 3):
            table[:, column] = self._encode(role, list(other._codes[role]))[table[:, column]]
        self._tables.append(table)
        if sum(map(len, self._tables)) > 2 * len(self._tables[0]):
            self._tables = [_summed(self._tables)]

    def finish(self, sample: Records, misfits_apart: bool, parents: Sequence[str]) -> Totals:
        """The groups and labels get their commonest spelling, in the ``sample`` too."""
        table = _summed(self._tables).astype(np.int64)
        topics, status, fits, *coded, sizes, of_topic, of_parent = table.T

        def mentions(counts: np.ndarray, columns: np.ndarray) -> sparse.csr_array:
            rows = np.flatnonzero(counts)
            shape = len(sizes), len(set(columns.tolist()))
            return sparse.csr_array((counts[rows], (rows, columns[topics[rows]])), shape)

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
        spoken = (
            mentions(of_topic, np.arange(len(parents))),
            mentions(of_parent, parent_numbers(parents)),
        )
        return Totals(sizes, *spoken, topics, status, fits > 0, misfits_apart, **columns)

    def _encode(self, role: str, cells: Sequence[str]) -> np.ndarray:
        codes = self._codes[role]
        for cell in dict.fromkeys(cells):
            codes.setdefault(cell, len(codes))
        return np.fromiter(map(codes.__getitem__, cells), int, len(cells))


def _summed(tables: Sequence[np.ndarray]) -> np.ndarray:
    """One row for each kind in these running tables, in order."""
    table = np.vstack(tables, dtype=np.int32)
    keys = np.zeros(len(table), np.int64)
    for column in table.T[:-_COUNTS]:
        width = int(column.max(initial=0)) + 2  # A topic may be -1.
        if keys.max(initial=0) > 2**62 // width:
            keys = np.unique(keys, return_inverse=True)[1]
        keys = keys * width + column + 1
    order = np.argsort(keys, kind="stable")  # Each table is sorted already, which this exploits.
    starts = np.flatnonzero(np.diff(keys[order], prepend=-1))
    summed = table[order[starts]]
    summed[:, -_COUNTS:] = np.add.reduceat(table[order, -_COUNTS:], starts)
    return summed
