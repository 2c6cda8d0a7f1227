"""Where each of many integers stands among some known ones."""

import numpy as np

from topicgraph.text.corpus import Corpus
from topicgraph.text.tokens.scanner import keep_tokens

_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_SLOTS_PER_KEY = 8
_EMPTY, _SHARED = -1, -2


class Lookup:
    """A hash table of sorted 64-bit ``keys``. Only where several share a slot are they searched."""

    def __init__(self, keys: np.ndarray) -> None:
        self._keys = keys
        self._bits = (_SLOTS_PER_KEY * len(keys) + 1).bit_length()
        self._table = np.full(2**self._bits, _EMPTY, np.int32)
        slots, first, counts = np.unique(self._slots(keys), return_index=True, return_counts=True)
        self._table[slots] = np.where(counts == 1, first, _SHARED)

    def find(self, values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Whether each value is a key and, if so, its index."""
        places = self._table.take(self._slots(values))
        if not len(self._keys):
            return np.zeros(len(values), bool), places
        shared = np.flatnonzero(places == _SHARED)
        places[shared] = np.searchsorted(self._keys, values[shared])
        return self._keys.take(places, mode="clip") == values, places

    def known_tokens(self, values: np.ndarray, offsets: np.ndarray) -> Corpus:
        """Some texts' values that are keys, as indices."""
        is_key, places = self.find(values)
        return keep_tokens(Corpus(places, offsets, len(self._keys)), is_key)

    def _slots(self, values: np.ndarray) -> np.ndarray:
        return (values.view(np.uint64) * _MULTIPLIER >> np.uint64(64 - self._bits)).view(np.int64)
