"""The command ``model=dwgtm dataset=trec``: its topics' scores, and its time beside BERTopic.

    python benchmarks/headline.py scores GLOVE_FILE
    python benchmarks/headline.py time [--repeats N]

``time`` starts new processes, needs both models cached and the ``bench`` extra.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

from common import Table
from topicgraph import TopicModel, metrics
from topicgraph.datasets import load_dataset, publishers
from topicgraph.datasets.download import fetch
from topicgraph.support.matrices import unit
from whole_command import BERTOPIC

OURS = ["-m", "topicgraph.run", "model=dwgtm", "dataset=trec", "output_dir=run", "overwrite=true"]


def likeness(topics: list[list[str]], vectors: dict[str, np.ndarray]) -> float:
    """The mean cosine between a topic's words, of those that have a vector."""
    found = [np.array([vectors[word] for word in words if word in vectors]) for words in topics]
    pairs = [(x @ x.T)[np.triu_indices(len(x), 1)] for x in found if len(x) > 1]
    return statistics.fmean(cosines.mean() for cosines in pairs)


def score(glove: Path, seeds: int) -> None:
    frame = pd.read_csv(glove, sep=" ", header=None, index_col=0, quoting=3, keep_default_na=False)
    vectors = dict(zip(frame.index, unit((frame - frame.mean()).to_numpy()), strict=True))
    files = (fetch(publishers.TREC_TRAIN), fetch(publishers.TREC_TEST))
    fine = [line.split()[0].decode() for file in files for line in file.read_bytes().splitlines()]
    records, table = load_dataset("trec"), Table()
    for seed in range(seeds):
        model = TopicModel("dwgtm", random_state=seed).fit(records)
        assigned, topics = model.predict(records.texts), model.top_words(10)
        table.add(
            {
                "Seed": seed,
                "Unassigned": f"{(assigned < 0).mean():.2%}",
                "Largest topic": f"{np.bincount(assigned[assigned >= 0]).max() / len(fine):.1%}",
                "Diversity": metrics.diversity(topics).value,
                "Likeness": likeness(topics, vectors),
                "NMI": metrics.nmi(fine, assigned).value,
            }
        )


def seconds(arguments: list[str], folder: str) -> tuple[float, float]:
    """A new process's time on the clock, and on the CPU."""
    start, before = time.perf_counter(), os.times()
    subprocess.run([sys.executable, *arguments], cwd=folder, check=True, capture_output=True)
    after = os.times()
    used = after.children_user + after.children_system
    return time.perf_counter() - start, used - before.children_user - before.children_system


def race(repeats: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        pd.DataFrame({"text": load_dataset("trec").texts}).to_csv(f"{folder}/texts.csv")
        for arguments in (OURS, ["-c", "import bertopic"]):  # So that both have their caches.
            seconds(arguments, folder)
        runs = [(seconds(OURS, folder), seconds(["-c", BERTOPIC], folder)) for _ in range(repeats)]
    table = Table()
    for kind, (ours, theirs) in zip(("Clock", "CPU"), np.median(runs, 0).T, strict=True):
        table.add({"Seconds": kind, "dwgtm": ours, "BERTopic": theirs, "Ratio": theirs / ours})


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    actions = parser.add_subparsers(dest="action", required=True)
    actions.add_parser("scores").add_argument("glove", type=Path)
    actions.add_parser("time").add_argument("--repeats", type=int, default=3)
    args = parser.parse_args()
    if args.action == "scores":
        score(args.glove, seeds=3)
    else:
        race(args.repeats)


if __name__ == "__main__":
    main()
