"""Samples of a stream of chunks, taken in one pass and in bounded memory."""

from collections import Counter
from collections.abc import Sequence
from itertools import compress
from typing import Any

import numpy as np

from topicgraph.io.records import Records, joined, selected
from topicgraph.text.strings import as_text, text_hash

_COMMON_SHARE = 1e-4  # of the rows; a text with so many copies is never left out
_COMMON_COPIES = 20
_SKETCH_BITS = 22


class TextSample:
    """What to fit on, whatever the rows' order: the texts of lowest hash, and all common ones."""

    def __init__(self, size: int) -> None:
        self._size, self._rows, self._limit = size, 0, 2**32
        self._drawn, self._common = Counter[Any](), set[Any]()
        # A count-min sketch: each end of a text's hash has a counter, and the lower is its count.
        self._sketch = np.zeros((2, 2**_SKETCH_BITS), np.uint32)

    def add(self, documents: Sequence[Any]) -> None:
        texts = [doc if isinstance(doc, str) else tuple(doc) for doc in documents]
        hashes = _hashes(texts)
        for counters, places in zip(self._sketch, _places(hashes), strict=True):
            np.add.at(counters, places, np.uint32(1))
        self._rows += len(texts)
        self._common.update(compress(texts, self._copies(hashes).tolist()))
        self._drawn.update(compress(texts, (hashes <= self._limit).tolist()))
        if len(self._drawn) > 2 * self._size:
            self._trim()

    def texts(self) -> list[Any]:
        """Each about as often as in a random sample of the rows, and at least once."""
        self._trim()
        copies, common = dict(self._drawn), list(self._common)
        for text, count in zip(common, self._copies(_hashes(common)).tolist(), strict=True):
            if count:
                copies[text] = count * self._limit / 2**32
        scale = min(2 * self._size / sum(copies.values()), 1)
        return [text for text, count in copies.items() for _ in range(round(count * scale) or 1)]

    def _copies(self, hashes: np.ndarray) -> np.ndarray:
        """Of a common text; otherwise 0."""
        counts = np.take_along_axis(self._sketch, _places(hashes), 1).min(0)
        return counts * (counts >= max(_COMMON_SHARE * self._rows, _COMMON_COPIES))

    def _trim(self) -> None:
        if len(self._drawn) > self._size:
            hashes = _hashes(self._drawn).tolist()
            self._limit = int(np.partition(hashes, self._size - 1)[self._size - 1])
            drawn = zip(self._drawn.items(), hashes, strict=True)
            self._drawn = Counter(dict(item for item, value in drawn if value <= self._limit))


def _hashes(documents: Any) -> np.ndarray:
    return np.fromiter(map(text_hash, map(as_text, documents)), np.int64, len(documents))


def _places(hashes: np.ndarray) -> np.ndarray:
    """In each of the sketch's two rows."""
    return np.array([hashes % 2**_SKETCH_BITS, hashes >> 32 - _SKETCH_BITS])


class RowSample:
    """What a report shows: the records with the lowest random keys, in their order."""

    def __init__(self, size: int) -> None:
        self._size, self._limit, self._rows = size, 1.0, 0
        self._chunks: list[Records] = []
        self._keys, self._positions = np.empty(0), np.empty(0, int)

    def add(self, records: Records, keys: np.ndarray) -> None:
        rows = np.flatnonzero(keys <= self._limit)
        self._chunks.append(selected(records, rows.tolist()))
        self._keys = np.append(self._keys, keys[rows])
        self._positions = np.append(self._positions, self._rows + rows)
        self._rows += len(records)
        if len(self._keys) > 2 * self._size:
            self.drawn()

    def drawn(self) -> tuple[Records, np.ndarray, list[int]]:
        """The records, their keys, and their positions among all that were added."""
        rows = np.sort(np.argsort(self._keys)[: self._size])
        self._chunks = [selected(joined(self._chunks), rows.tolist())]
        self._keys, self._positions = self._keys[rows], self._positions[rows]
        if len(rows) == self._size:
            self._limit = self._keys.max()
        return self._chunks[0], self._keys, self._positions.tolist()
