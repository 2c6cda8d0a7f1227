"""Samples of a stream of chunks, taken in one pass and in bounded memory."""

from collections import Counter
from collections.abc import Sequence
from itertools import compress
from typing import Any

import numpy as np

from topicgraph.io.arrow_cells import ArrowCells, cell_lengths, picked
from topicgraph.io.records import Records, joined, selected
from topicgraph.text.in_bulk import text_hashes, utf8_hashes
from topicgraph.text.strings import as_text

MOST_CHARACTERS = 8_000_000  # of a sample. Long texts fill it before it has its size.
FEWEST_ROWS = 2_000  # however long they are
_COMMON_SHARE = 1e-4  # of the rows; a text with so many copies is never left out
_COMMON_COPIES = 20
_SKETCH_BITS = 22


class TextSample:
    """What to fit on, whatever the rows' order: the texts of lowest hash, and all common ones.

    However long they are, it has the different ones that are ``needed``.
    """

    def __init__(self, size: int, needed: int = 0) -> None:
        self._size, self._needed = size, needed
        self._rows, self._characters, self._limit = 0, 0, 2**32
        self._drawn, self._common = Counter[Any](), set[Any]()
        # A count-min sketch: each end of a text's hash has a counter, and the lower is its count.
        self._sketch = np.zeros((2, 2**_SKETCH_BITS), np.uint32)

    def add(self, documents: Sequence[Any]) -> None:
        hashes = _hashes(documents)
        for counters, places in zip(self._sketch, _places(hashes), strict=True):
            np.add.at(counters, places, np.uint32(1))
        self._rows += len(documents)
        self._common.update(_keys(documents, self._copies(hashes) > 0))
        drawn = _keys(documents, hashes <= self._limit)
        self._characters += sum(map(len, set(drawn).difference(self._drawn)))
        self._drawn.update(drawn)
        if len(self._drawn) > 2 * self._size or self._characters > 2 * MOST_CHARACTERS:
            self._trim()

    def texts(self) -> list[Any]:
        """Each about as often as in a random sample of the rows, and at least once."""
        self._trim()
        copies, common = dict(self._drawn), list(self._common)
        for text, count in zip(common, self._copies(_hashes(common)).tolist(), strict=True):
            if count:
                copies[text] = count * self._limit / 2**32
        characters = sum(len(text) * count for text, count in copies.items())
        room = self._size / sum(copies.values()), MOST_CHARACTERS / max(characters, 1)
        scale = min(2 * min(room), 1)
        return [text for text, count in copies.items() for _ in range(round(count * scale) or 1)]

    def _copies(self, hashes: np.ndarray) -> np.ndarray:
        """Of a common text; otherwise 0."""
        counts = np.take_along_axis(self._sketch, _places(hashes), 1).min(0)
        return counts * (counts >= max(_COMMON_SHARE * self._rows, _COMMON_COPIES))

    def _trim(self) -> None:
        hashes = _hashes(self._drawn)
        order, count = _ranked(hashes, list(self._drawn), self._size, self._needed)
        if count < len(order):
            self._limit = int(hashes[order[count]]) - 1
            is_kept = (hashes <= self._limit).tolist()
            self._drawn = Counter(dict(compress(self._drawn.items(), is_kept)))
            self._characters = sum(map(len, self._drawn))


def _ranked(
    keys: np.ndarray, documents: Sequence[Any], size: int, needed: int = 0
) -> tuple[np.ndarray, int]:
    """The documents' order, and how many of the first a sample holds."""
    order = np.argsort(keys)
    fitting = np.searchsorted(cell_lengths(documents)[order].cumsum(), MOST_CHARACTERS, "right")
    return order, min(max(int(fitting), needed, FEWEST_ROWS), size)


def _keys(documents: Sequence[Any], is_chosen: np.ndarray) -> list[Any]:
    chosen = picked(documents, np.flatnonzero(is_chosen))
    return [doc if isinstance(doc, str) else tuple(doc) for doc in chosen]


def _hashes(documents: Any) -> np.ndarray:
    if isinstance(documents, ArrowCells):
        return utf8_hashes(documents.array.view("large_binary").to_pylist())
    return text_hashes(list(map(as_text, documents)))


def _places(hashes: np.ndarray) -> np.ndarray:
    """In each of the sketch's two rows."""
    return np.array([hashes % 2**_SKETCH_BITS, hashes >> 32 - _SKETCH_BITS])


class RowSample:
    """What a report shows: the records with the lowest random keys, in their order."""

    def __init__(self, size: int) -> None:
        self._size, self._limit, self._rows, self._characters = size, 1.0, 0, 0
        self._chunks: list[Records] = []
        self._keys, self._positions = np.empty(0), np.empty(0, int)

    def add(self, records: Records, keys: np.ndarray) -> None:
        rows = np.flatnonzero(keys < self._limit)
        self._chunks.append(selected(records, rows.tolist()))
        self._keys = np.append(self._keys, keys[rows])
        self._positions = np.append(self._positions, self._rows + rows)
        self._rows += len(records)
        self._characters += sum(map(len, self._chunks[-1].texts))
        if len(self._keys) > 2 * self._size or self._characters > 2 * MOST_CHARACTERS:
            self.drawn()

    def drawn(self) -> tuple[Records, np.ndarray, list[int]]:
        """The records, their keys, and their positions among all that were added."""
        records = joined(self._chunks)
        order, count = _ranked(self._keys, records.texts, self._size)
        if count < len(order):
            self._limit = self._keys[order[count]]
        rows = np.sort(order[:count])
        self._chunks = [selected(records, rows.tolist())]
        self._characters = sum(map(len, self._chunks[0].texts))
        self._keys, self._positions = self._keys[rows], self._positions[rows]
        return self._chunks[0], self._keys, self._positions.tolist()
