"""The raw corpora that the benchmarks share, and those that are made from them."""

import hashlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache, cached_property
from unittest.mock import patch

import numpy as np
import pandas as pd

from common import NUM_TOPICS, RAW, load_bench, load_raw
from topicgraph.datasets import Records
from topicgraph.support.files import atomic_path, cache_dir
from topicgraph.vectors.teacher import OnnxTeacher

BENCH = ("stackoverflow", "searchsnippets", "googlenews")
WHOLE = (*RAW, *BENCH, "cfpb")
LABELLED = (*WHOLE, "anes-150")  # That sample has fewer words than the spectral model needs.
_FILLER = """
    request_refund change_pin exchange_rate terminate_account verify_my_identity card_arrival
    top_up_failed cancel_transfer
"""


@dataclass(frozen=True, eq=False)
class Texts:
    name: str
    texts: list[str]
    labels: list[str]

    @classmethod
    def of(cls, name: str, table: pd.DataFrame) -> "Texts":
        return cls(name, table["text"].tolist(), table["label"].tolist())

    @cached_property
    def records(self) -> Records:
        """Fits on one ``Records`` share the teacher's work."""
        return Records(self.texts)

    @property
    def count(self) -> int:
        return NUM_TOPICS.get(self.name) or len(set(self.labels))


@cache
def load(name: str) -> Texts:
    if name in BENCH:
        bench = load_bench(name)
        return Texts(name, bench.texts, bench.labels)
    return sampled("anes", 150) if name == "anes-150" else Texts.of(name, load_raw(name))


def sampled(name: str, size: int) -> Texts:
    return Texts.of(f"{name}-{size}", load_raw(name).sample(size, random_state=0))


def filler() -> Texts:
    """A hundred questions on each of eight intents that are easy to tell apart."""
    table = load_raw("banking77")
    return Texts.of("filler", table[table.label.isin(_FILLER.split())].groupby("label").head(100))


def mixed_hotels() -> list[str]:
    """Each sentence in one of four languages, in turn."""
    return [cells[row % 4] for row, cells in enumerate(load_raw("hotel-parallel").to_numpy())]


def with_links(texts: list[str]) -> list[str]:
    """Every third text ends in a link of its own."""
    codes = (hashlib.sha256(text.encode()).hexdigest()[:10] for text in texts)
    return [
        text if row % 3 else f"{text} https://t.co/{code}"
        for row, (text, code) in enumerate(zip(texts, codes, strict=True))
    ]


@contextmanager
def cached_teachers() -> Iterator[None]:
    """A default teacher's answer to the very same texts comes from disk. No timing uses this."""
    encode = OnnxTeacher.encode

    def remembered(teacher: OnnxTeacher, texts: Sequence[str], _: object = None) -> np.ndarray:
        # The vector of one word stands for the teacher's weights and code.
        digest = hashlib.sha256(encode(teacher, ["word"]).tobytes() + ascii(list(texts)).encode())
        path = cache_dir() / "benchmarks" / f"taught-{digest.hexdigest()[:16]}.npy"
        if not path.exists():
            with atomic_path(path) as scratch:
                np.save(scratch, encode(teacher, texts))
        return np.load(path)

    with patch.object(OnnxTeacher, "encode", remembered):
        yield
