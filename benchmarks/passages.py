"""Several themes in a text: python benchmarks/passages.py [recovery | time].

``recovery`` scores how well a text's topics give back the labels that people put on it. ``time``
takes the hotels from a CSV to the results, in new processes. BERTopic needs the ``bench`` extra.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from icu4py.breakers import SentenceBreaker

from common import MINILM, Table, data_file, sentence_vectors
from topicgraph import TopicModel
from topicgraph.datasets import Records
from topicgraph.text.passages import Cutter
from whole_command import BERTOPIC, OURS, warm

# The share of the texts that a label needs, to be scored.
CORPORA = {"hotels": 0.05, "laptops": 0.05, "parties": 0.05, "nhs": 0.02}
TOPICS_A_LABEL, LEAST_GAIN = 5, 0.005

Mentions = tuple[Sequence[int], Sequence[int]]  # Each one's text, and its topic.


def feedback(name: str) -> pd.DataFrame:
    return pd.read_csv(data_file(f"feedback/{name}.csv.gz"), dtype=str, na_filter=False)


def matthews(guesses: np.ndarray, truth: np.ndarray) -> np.ndarray:
    """Of each column with the truth. It is Pearson's correlation, on values of 0 and 1."""
    guesses, truth = guesses - guesses.mean(0), truth - truth.mean()
    return truth @ guesses / (np.linalg.norm(guesses, axis=0) * np.linalg.norm(truth) + 1e-9)


def best_topics(mentioned: np.ndarray, label: np.ndarray) -> list[int]:
    """The few topics whose union agrees best with a label, added one at a time."""
    chosen: list[int] = []
    reached = 0.0
    while len(chosen) < TOPICS_A_LABEL:
        scores = matthews(mentioned | mentioned[:, chosen].any(1, keepdims=True), label)
        if scores.max() - reached < LEAST_GAIN:
            break
        chosen.append(int(scores.argmax()))
        reached = scores.max()
    return chosen


def recovery(mentioned: np.ndarray, labels: np.ndarray) -> float:
    """Each label chooses its topics on every second text, and is scored on the others."""
    halves = slice(0, None, 2), slice(1, None, 2)
    scores = []
    for seen, unseen in halves, halves[::-1]:
        for label in labels.T:
            chosen = best_topics(mentioned[seen], label[seen])
            scores += list(matthews(mentioned[unseen, chosen].any(1, keepdims=True), label[unseen]))
    return statistics.fmean(scores)


def ours(by: str, name: str, records: Records, seed: int) -> Mentions:
    table = TopicModel(by=by, random_state=seed).fit(records).mentions(records)
    return table["row"], pd.factorize(table["topic_id"])[0]


def bertopic(unit: str, name: str, records: Records, seed: int) -> Mentions:
    """Its defaults, with UMAP seeded. An outlier mentions nothing."""
    from bertopic import BERTopic

    def cut(text: str) -> list[str]:
        return list(SentenceBreaker(text, "en")) if unit == "sentences" else [text]

    pieces = [(row, piece) for row, text in enumerate(records.texts) for piece in cut(text)]
    rows, texts = map(list, zip(*pieces, strict=True))
    model = BERTopic()
    model.umap_model.set_params(random_state=seed)
    topics = np.array(
        model.fit_transform(texts, sentence_vectors(f"{name}-{unit}", texts, MINILM))[0]
    )
    return np.array(rows)[topics >= 0], topics[topics >= 0]


SYSTEMS: dict[str, Callable[[str, Records, int], Mentions]] = {
    "passage": partial(ours, "passage"),
    "text": partial(ours, "text"),
    "BERTopic-sentences": partial(bertopic, "sentences"),
    "BERTopic-texts": partial(bertopic, "texts"),
}


def compare(args: argparse.Namespace) -> None:
    table = Table()
    for system in args.systems:
        cells = {}
        for name in args.corpora:
            corpus = feedback(name)
            labels = corpus["labels"].str.get_dummies("|").drop(columns="", errors="ignore")
            labels = labels.loc[:, labels.mean() >= CORPORA[name]].to_numpy(bool)
            records, scores, counts = Records(corpus["text"].tolist()), [], []
            for seed in range(args.seeds):
                rows, topics = SYSTEMS[system](name, records, seed)
                mentioned = np.zeros((len(corpus), max(topics) + 1), bool)
                mentioned[rows, topics] = True
                scores.append(recovery(mentioned, labels))
                counts.append(mentioned.shape[1])
            cells[name] = f"{statistics.fmean(scores):.3f} ({statistics.fmean(counts):.0f})"
            print(system, name, cells[name], file=sys.stderr, flush=True)
        table.add({"Recovery (topics)": system} | cells)


def spent(code: str, folder: Path) -> tuple[float, float]:
    """A new process's seconds on the clock, and on the CPU."""
    start, before = time.perf_counter(), os.times()
    subprocess.run([sys.executable, "-c", code], cwd=folder, check=True, capture_output=True)
    return time.perf_counter() - start, sum(os.times()[2:4]) - sum(before[2:4])


def race(args: argparse.Namespace) -> None:
    """We get the reviews. BERTopic gets our passages of them, already cut."""
    reviews, cutter = feedback("hotels")["text"], Cutter.of(["en"])
    passages = [text[start:end] for text in reviews for start, end in cutter.cut(text)]
    times = []
    for code, texts in (OURS, reviews), (BERTOPIC, passages):
        warm(code, pd.Series(texts, name="text"))
        with tempfile.TemporaryDirectory() as folder:
            pd.DataFrame({"text": texts}).to_csv(Path(folder, "texts.csv"), index=False)
            runs = [spent(code, Path(folder)) for _ in range(args.repeats)]
            times.append(np.median(runs, axis=0).tolist())
    table = Table()
    for kind, own, theirs in zip(("Clock", "CPU"), *times, strict=True):
        table.add({"Seconds": kind, "topicgraph": own, "BERTopic": theirs, "Ratio": theirs / own})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", nargs="?", choices=["recovery", "time"], default="recovery")
    parser.add_argument("--corpora", nargs="+", choices=CORPORA, default=list(CORPORA))
    parser.add_argument("--systems", nargs="+", choices=SYSTEMS, default=list(SYSTEMS))
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--repeats", type=int, default=3)
    args = parser.parse_args()
    (race if args.part == "time" else compare)(args)


if __name__ == "__main__":
    main()
