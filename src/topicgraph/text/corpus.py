"""Documents as ragged token ids."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import Self

import numpy as np
from scipy import sparse


@dataclass(frozen=True, eq=False)
class Corpus:
    """Document ``d`` is ``token_ids[offsets[d]:offsets[d + 1]]``, in reading order."""

    token_ids: np.ndarray
    offsets: np.ndarray
    num_words: int

    @classmethod
    def from_lists(cls, documents: Iterable[Sequence[int]], num_words: int | None = None) -> Self:
        """Pack lists of word ids. ``num_words`` defaults to the largest id plus one."""
        documents = list(documents)
        token_ids = np.fromiter(chain.from_iterable(documents), np.int32)
        offsets = np.cumsum([0, *map(len, documents)], dtype=np.int64)
        needed = int(token_ids.max(initial=-1)) + 1
        num_words = needed if num_words is None else num_words
        if needed > num_words or token_ids.min(initial=0) < 0:
            raise ValueError(f"Word ids must be between 0 and {num_words - 1}.")
        return cls(token_ids, offsets, num_words)

    @classmethod
    def from_packed(cls, documents: Sequence[bytes]) -> Self:
        """From each document's ids as the bytes of 32-bit integers."""
        token_ids = np.frombuffer(b"".join(documents), np.int32)
        offsets = np.cumsum([0, *map(len, documents)], dtype=np.int64) // token_ids.itemsize
        return cls(token_ids, offsets, int(token_ids.max(initial=-1)) + 1)

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, row: int) -> np.ndarray:
        return self.token_ids[self.offsets[row] : self.offsets[row + 1]]

    @cached_property
    def lengths(self) -> np.ndarray:
        return np.diff(self.offsets)

    @cached_property
    def counts(self) -> sparse.csr_array:
        """The sparse documents-by-words counts. Shared between callers: do not change it."""
        index = np.int32 if len(self.token_ids) < 2**31 else np.int64
        ones = np.ones(len(self.token_ids), np.float32)
        arrays = (ones, self.token_ids.astype(index), self.offsets.astype(index))
        counts = sparse.csr_array(arrays, shape=(len(self), self.num_words))
        counts.sum_duplicates()
        return counts

    @cached_property
    def presence(self) -> sparse.csr_array:
        """``counts`` with every count set to one."""
        counts = self.counts
        arrays = (np.ones_like(counts.data), counts.indices, counts.indptr)
        return sparse.csr_array(arrays, shape=counts.shape)

    @cached_property
    def fingerprint(self) -> str:
        """A hash of the content, for cache keys and checkpoints."""
        digest = hashlib.sha256(str(self.num_words).encode())
        digest.update(np.ascontiguousarray(self.token_ids, np.int32).data)
        digest.update(np.ascontiguousarray(self.offsets, np.int64).data)
        return digest.hexdigest()

    def positions(self) -> np.ndarray:
        """Each token's place in its document, counted from 0."""
        return np.arange(len(self.token_ids)) - np.repeat(self.offsets[:-1], self.lengths)

    def followed_by(self, other: Self) -> Self:
        """These documents, and then the ``other``'s."""
        offsets = np.append(self.offsets, self.offsets[-1] + other.offsets[1:])
        token_ids = np.append(self.token_ids, other.token_ids)
        return type(self)(token_ids, offsets, max(self.num_words, other.num_words))

    def select(self, rows: np.ndarray, max_length: int | None = None) -> Self:
        """The documents at ``rows``, each cut to its first ``max_length`` tokens."""
        lengths = self.lengths[rows]
        if max_length is not None:
            lengths = np.minimum(lengths, max_length)
        offsets = np.concatenate([[0], np.cumsum(lengths)]).astype(np.int64)
        source = np.repeat(self.offsets[:-1][rows] - offsets[:-1], lengths) + np.arange(offsets[-1])
        return type(self)(self.token_ids[source], offsets, self.num_words)
