"""What the history keeps of a row: enough to count it and to know it again, and no text."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields, replace
from typing import Self, TypeVar

import numpy as np

from topicgraph.io.dates.days import day_parts
from topicgraph.io.records import Records
from topicgraph.io.scores.scale import Scale
from topicgraph.text.preprocessor import STATUSES
from topicgraph.text.strings import as_text, single_spaced
from topicgraph.topics.labels import Labels

_SHORT = 24  # bytes; several people may well write the same text of this length


@dataclass(frozen=True, eq=False)
class Facts:
    """What the file said of each row.

    Attributes:
        texts, ids: Their checksums; 0 for a row with no id.
        days: The date's ordinal; 0 for a row with none.
        groups: An index into the names of the run's groups.
        scores: NaN for a row with none.
    """

    texts: np.ndarray
    ids: np.ndarray
    is_short: np.ndarray
    days: np.ndarray
    groups: np.ndarray
    scores: np.ndarray

    def __len__(self) -> int:
        return len(self.texts)

    def take(self, rows: np.ndarray) -> Self:
        return type(self)(**{name: cells[rows] for name, cells in vars(self).items()})


@dataclass(frozen=True, eq=False)
class Marks:
    """What the model said of each row.

    Attributes:
        counts: How many mentions each row has.
        topics: The number in the id of each mention's topic: 7 for ``T7``.
        tones: Each mention's, or NaN.
    """

    answered: np.ndarray
    fits: np.ndarray
    counts: np.ndarray
    topics: np.ndarray
    tones: np.ndarray

    @property
    def rows(self) -> np.ndarray:
        """Each mention's row."""
        return np.repeat(np.arange(len(self.counts)), self.counts)

    def take(self, rows: np.ndarray) -> Self:
        counts = self.counts[rows]
        old_ends = np.cumsum(self.counts, dtype=np.int64)[rows]
        new_ends = np.cumsum(counts, dtype=np.int64)
        mentions = np.arange(counts.sum(dtype=np.int64)) + np.repeat(old_ends - new_ends, counts)
        return type(self)(
            self.answered[rows],
            self.fits[rows],
            counts,
            self.topics[mentions],
            self.tones[mentions],
        )


Table = TypeVar("Table", Facts, Marks)


def joined(tables: Sequence[Table]) -> Table:
    """The rows of all ``tables``, one after another."""
    columns = (field.name for field in fields(tables[0]))
    cells = {name: np.concatenate([getattr(table, name) for table in tables]) for name in columns}
    return type(tables[0])(**cells)


@dataclass(frozen=True, eq=False)
class Draft:
    """One chunk's rows. Only the whole file says how its dates are read, so they are still cells.

    Attributes:
        dates, groups: The distinct cells, into which the ``facts`` hold indices.
    """

    facts: Facts
    marks: Marks
    dates: list[str]
    groups: list[str]

    @classmethod
    def of(
        cls, records: Records, labels: Labels, topic_ids: Sequence[str], scale: Scale | None = None
    ) -> Self:
        blank = [""] * len(records)
        # Another export of the same rows may break its lines differently.
        texts = _bytes(map(single_spaced, map(as_text, records.texts)))
        dates, days = _encoded(day_parts(records.times or blank))
        names, groups = _encoded(records.groups or blank)
        scores = scale.read(records.scores)[0] if scale and records.scores else np.nan
        ids = _bytes(map(str.strip, map(str, records.ids or ())))
        facts = Facts(
            texts=_checksums(texts),
            ids=_checksums(ids) if ids else np.zeros(len(records), "<u8"),
            is_short=np.array([len(text) <= _SHORT for text in texts]),
            days=days,
            groups=groups,
            scores=np.full(len(records), scores, np.float32),
        )
        mentions = labels.mentions
        tones = np.nan if mentions.tones is None else mentions.tones
        marks = Marks(
            answered=labels.status != STATUSES.index("no_answer"),
            fits=labels.topics >= 0 if labels.fits is None else labels.fits,
            counts=np.bincount(mentions.rows, minlength=len(records)).astype(np.uint16),
            topics=np.array(list(map(id_number, topic_ids)), np.uint16)[mentions.topics],
            tones=np.full(len(mentions.rows), tones, np.float16),
        )
        return cls(facts, marks, dates, names)

    def settled(self, day_of: dict[str, int], group_of: dict[str, int]) -> Facts:
        """The facts, once each cell has its day and its place among all the run's groups."""
        days = np.array([day_of[cell] for cell in self.dates], np.int32)
        groups = np.array([group_of[cell] for cell in self.groups], np.int32)
        return replace(self.facts, days=days[self.facts.days], groups=groups[self.facts.groups])


def id_number(topic_id: str) -> int:
    return int(topic_id.removeprefix("T"))


def _bytes(texts: Iterable[str]) -> list[bytes]:
    return [text.encode("utf-8", "replace") for text in texts]


def _checksums(values: list[bytes]) -> np.ndarray:
    start = hashlib.blake2b(digest_size=8).copy  # which takes half as long as a new one
    digests = []
    for value in values:
        digest = start()
        digest.update(value)
        digests.append(digest.digest() if value else bytes(8))
    return np.frombuffer(b"".join(digests), "<u8")


def _encoded(cells: Sequence[str]) -> tuple[list[str], np.ndarray]:
    """The distinct cells, and each cell's place among them."""
    places = {cell: place for place, cell in enumerate(dict.fromkeys(cells))}
    narrowest = np.min_scalar_type(len(places))
    return list(places), np.fromiter(map(places.__getitem__, cells), narrowest, len(cells))
