"""What the benchmark scripts share: the prepared corpora, scoring, timing and tables."""

import gzip
import os
import statistics
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from topicgraph import metrics
from topicgraph.support.files import atomic_path, cache_dir

NUM_TOPICS = {"stackoverflow": 20, "googlenews": 150, "searchsnippets": 20, "trec": 20, "20ng": 20}
RAW = ("banking77", "clinc150", "airline", "anes", "laptops", "gnad", "thucnews")
MINILM = "sentence-transformers/all-MiniLM-L6-v2"


@dataclass
class Bench:
    name: str
    labels: list[str]
    tokens: list[list[str]]
    texts: list[str]

    @property
    def num_topics(self) -> int:
        return NUM_TOPICS[self.name]

    def score(
        self, topics: Sequence[Sequence[str]], assignments: Sequence[int]
    ) -> dict[str, float]:
        topics = [list(words[:10]) for words in topics]
        return {
            "NMI": metrics.nmi(self.labels, np.asarray(assignments)).value,
            "NPMI": metrics.npmi(topics, self.tokens).value,
            "Diversity": metrics.diversity(topics).value,
        }

    def sentence_vectors(self) -> np.ndarray:
        return sentence_vectors(self.name, self.texts, MINILM)


def sentence_vectors(name: str, texts: list[str], encoder: str) -> np.ndarray:
    """A corpus's vectors, cached. No timing uses this."""
    path = cache_dir() / "benchmarks" / f"{name}-{len(texts)}.npy"
    if not path.exists():
        from sentence_transformers import SentenceTransformer

        with atomic_path(path) as scratch:
            np.save(scratch, SentenceTransformer(encoder).encode(texts))
    return np.load(path)


def data_file(name: str) -> Path:
    path = Path(os.environ.get("TOPICGRAPH_DATA", "")) / name
    if not path.is_file():
        sys.exit(f"{path} is missing: set TOPICGRAPH_DATA, as docs/benchmarks.md describes.")
    return path


def load_bench(name: str) -> Bench:
    """A corpus under the protocol of docs/benchmarks.md."""
    with gzip.open(data_file(f"bench/{name}.tsv.gz"), "rt", encoding="utf-8", newline="\n") as file:
        labels, tokens, texts = zip(*(row.rstrip("\n").split("\t") for row in file), strict=True)
    return Bench(name, list(labels[1:]), [line.split() for line in tokens[1:]], list(texts[1:]))


def load_raw(name: str) -> pd.DataFrame:
    """A corpus as published, with the columns ``text`` and ``label``."""
    return pd.read_csv(data_file(f"raw/{name}.csv.gz"), dtype=str, keep_default_na=False)


def seconds(work: Callable[[], object], repeats: int = 5) -> float:
    """The median time of ``work``, after one call that is not counted."""
    times = []
    for _ in range(repeats + 1):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return statistics.median(times[1:])


def mean_of(runs: Iterable[dict[str, float]]) -> dict[str, float]:
    runs = list(runs)
    return {key: statistics.fmean(run[key] for run in runs) for key in runs[0]}


class Table:
    """Prints Markdown a row at a time, so that a long run shows its progress."""

    def __init__(self) -> None:
        self.lines: list[str] = []

    def add(self, row: dict[str, object]) -> None:
        cells = [f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in row.values()]
        for line in [cells] if self.lines else [list(row), ["---"] * len(row), cells]:
            self.lines.append(f"| {' | '.join(line)} |")
            print(self.lines[-1], flush=True)
