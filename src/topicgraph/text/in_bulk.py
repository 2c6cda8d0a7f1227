"""A number for each of many texts, without a step of Python's for each."""

import zlib
from collections.abc import Collection, Iterable, Mapping
from itertools import repeat

import numpy as np


def text_hashes(texts: Collection[str]) -> np.ndarray:
    """The ``text_hash`` of each."""
    return utf8_hashes(map(str.encode, texts, repeat("utf-8"), repeat("replace")))


def utf8_hashes(encoded: Iterable[bytes]) -> np.ndarray:
    """The same, of texts that are bytes already."""
    return np.fromiter(map(zlib.crc32, encoded), np.int64)


def looked_up(numbers: Mapping[str, int], texts: Collection[str]) -> np.ndarray:
    return np.fromiter(map(numbers.__getitem__, texts), np.int64, len(texts))


def earliest(texts: Collection[str], count: int, copies: np.ndarray | int = 1) -> list[str]:
    """``count`` of some different texts, in a random order that follows from them alone.

    The more ``copies`` one has, the earlier it tends to come.
    """
    texts = list(texts)
    turns = text_hashes(texts) / copies
    last = np.partition(turns, count)[count] if count < len(turns) else np.inf
    drawn = sorted((turns[row], texts[row]) for row in np.flatnonzero(turns <= last).tolist())
    return [text for _, text in drawn[:count]]
