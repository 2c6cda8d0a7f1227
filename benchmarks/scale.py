"""The whole command on ever larger text files: eight-word texts, 50,000 words, 100 topics."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

from common import Table
from topicgraph.metrics import nmi

TOPICS, WORDS_PER_TOPIC, LENGTH, NOISE = 100, 500, 8, 0.2


def write_texts(path: Path, size: int) -> np.ndarray:
    """Each topic has its own words, Zipf-distributed. A fifth of the words are from any topic."""
    rng = np.random.default_rng(0)
    topics = rng.integers(TOPICS, size=size)
    weights = 1 / np.arange(10, WORDS_PER_TOPIC + 10)
    ranks = rng.choice(WORDS_PER_TOPIC, (size, LENGTH), p=weights / weights.sum())
    strays = rng.integers(TOPICS, size=ranks.shape)
    ids = np.where(rng.random(ranks.shape) < NOISE, strays, topics[:, None]) * WORDS_PER_TOPIC
    words = np.array([f"w{word}" for word in range(TOPICS * WORDS_PER_TOPIC)], object)
    with path.open("w") as file:
        for part in np.array_split(ids + ranks, 20):
            file.writelines(" ".join(row) + "\n" for row in words[part])
    return topics


def run(size: int, folder: Path) -> dict[str, object]:
    topics = write_texts(folder / "texts.txt", size)
    command = [sys.executable, "-m", "topicgraph.run", "dataset=file", "dataset.path=texts.txt"]
    command += [f"model.num_topics={TOPICS}", "text.max_words=50000", "output_dir=out"]
    start = time.perf_counter()
    process = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    elapsed = time.perf_counter() - start
    if status:
        sys.exit(f"The run on {size:,} texts failed.")
    found = pd.read_csv(folder / "out/documents.csv", usecols=["topic"])["topic"].to_numpy()
    timings = json.loads((folder / "out/metrics.json").read_text())["timings"]
    saved = json.loads((folder / "out/model/model.json").read_text())
    return {
        "Texts": f"{size:,}",
        "Words": f"{len(saved['text']['vocabulary']):,}",
        "Seconds": f"{elapsed:.0f}",
        "Of which fitting": f"{timings['fit']:.0f}",
        "Peak, GB": f"{usage.ru_maxrss / (1e9 if sys.platform == 'darwin' else 1e6):.1f}",
        "NMI": nmi(topics, found).value,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", nargs="+", type=int, default=[30_000, 10**5, 300_000, 10**6])
    table = Table()
    for size in parser.parse_args().sizes:
        with tempfile.TemporaryDirectory() as folder:
            table.add(run(size, Path(folder)))


if __name__ == "__main__":
    main()
