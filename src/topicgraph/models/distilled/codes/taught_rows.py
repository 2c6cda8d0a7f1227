"""Coded texts as a model keeps them: a hash, some numbers and the codes, but no word."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any, Self

import numpy as np

NO_KEY = 0


def text_keys(texts: Sequence[str]) -> np.ndarray:
    """What a text is known again by, whatever its spacing."""
    plain = (" ".join(text.split()).encode(errors="replace") for text in texts)
    digests = b"".join(hashlib.blake2b(text, digest_size=8).digest() for text in plain)
    return np.frombuffer(digests, "<u8")


@dataclass(frozen=True, eq=False)
class Rows:
    """Texts with what a person said of them, the oldest first.

    Attributes:
        keys: From :func:`text_keys`. ``NO_KEY`` marks a code's name, which nobody coded.
        vectors, profiles: The text's, as the ``Context`` takes and gives them.
        priors: Rows by parts: where the model put it before anything was taught.
        codes: Rows by parts: where the person put it. With no part, none applies.
        firsts: The part that the person named first, or -1.
    """

    keys: np.ndarray
    vectors: np.ndarray
    profiles: np.ndarray
    priors: np.ndarray
    codes: np.ndarray
    firsts: np.ndarray

    @classmethod
    def of(
        cls,
        keys: np.ndarray,
        vectors: np.ndarray,
        profiles: np.ndarray,
        priors: np.ndarray,
        parts: Sequence[Sequence[int]],
    ) -> Self:
        codes = np.zeros(priors.shape, bool)
        for row, own in enumerate(parts):
            codes[row, list(own)] = True
        firsts = np.array([own[0] if len(own) else -1 for own in parts], int)
        halves = vectors.astype(np.float16), profiles.astype(np.float16)
        return cls(keys, *halves, priors, codes, firsts)

    def __len__(self) -> int:
        return len(self.keys)

    def __getitem__(self, rows: np.ndarray) -> Self:
        return type(self)(*(array[rows] for array in self._arrays()))

    def __add__(self, later: Self) -> Self:
        """``later`` may know more parts."""
        mine = self.widened(later.codes.shape[1])._arrays()
        return type(self)(*map(np.concatenate, zip(mine, later._arrays(), strict=True)))

    def widened(self, num_parts: int) -> Self:
        more = ((0, 0), (0, num_parts - self.codes.shape[1]))
        priors, codes = np.pad(self.priors, more), np.pad(self.codes, more)
        return type(self)(self.keys, self.vectors, self.profiles, priors, codes, self.firsts)

    def find(self, keys: np.ndarray) -> np.ndarray:
        """The last row with each key, or -1."""
        order = np.argsort(self.keys, kind="stable")
        places = np.searchsorted(self.keys[order], keys, side="right") - 1
        rows = np.append(order, -1)[places]
        return np.where(np.append(self.keys, np.uint64(NO_KEY))[rows] == keys, rows, -1)

    def _arrays(self) -> list[Any]:
        return [getattr(self, field.name) for field in fields(self)]
