"""From a CSV to a report, in new processes: ``topicgraph fit`` beside a BERTopic script.

Start-up is included, and both models must be cached. Needs the ``bench`` extra.
Then, without start-up, ``predict`` beside sentence-transformers' encoding of the same texts.
"""

import argparse
import statistics
import subprocess
import sys
import tempfile
import time
from operator import truediv
from pathlib import Path

import pandas as pd

from common import MINILM, Table, load_raw
from millions import write_tickets
from topicgraph import TopicModel

OURS = """
from topicgraph.cli.main import main

main(["fit", "texts.csv", "--out", "run", "--overwrite"])
"""
BERTOPIC = """
import pandas as pd
from bertopic import BERTopic

texts = pd.read_csv("texts.csv", na_filter=False)["text"].tolist()
model = BERTopic().fit(texts)
model.get_topic_info().to_csv("topics.csv")
model.get_document_info(texts).to_csv("documents.csv")
"""


def seconds(code: str, folder: str) -> float:
    start = time.perf_counter()
    subprocess.run([sys.executable, "-c", code], cwd=folder, check=True, capture_output=True)
    return time.perf_counter() - start


def predicting(folder: str) -> dict[str, float]:
    """Texts a second. The encoder reads a random 2,000, and the model all, for the first time."""
    from sentence_transformers import SentenceTransformer

    column = pd.read_csv(f"{folder}/texts.csv")["text"]
    model, encoder = TopicModel.load(f"{folder}/run/model"), SentenceTransformer(MINILM)
    jobs = {"predict": (model.predict, column), "Encoding": (encoder.encode, column.sample(2000))}
    speeds = {}
    for name, (work, texts) in jobs.items():
        work(["Ready?"])
        start = time.perf_counter()
        work(texts.tolist())
        speeds[f"{name}, texts/s"] = len(texts) / (time.perf_counter() - start)
    return speeds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpus", default="banking77")
    parser.add_argument("--tickets", type=int, help="this many of millions.py's rows instead")
    parser.add_argument("--repeats", type=int, default=3)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "texts.csv")
        if args.tickets:
            write_tickets(path, args.tickets)
        table = pd.read_csv(path) if args.tickets else load_raw(args.corpus)
        table[["text"]].to_csv(path, index=False)
        for code in (OURS, "import bertopic"):  # So that neither pays for a cold disk.
            seconds(code, folder)
        runs = [(seconds(OURS, folder), seconds(BERTOPIC, folder)) for _ in range(args.repeats)]
        speeds = predicting(folder)
    ours, theirs = map(statistics.median, zip(*runs, strict=True))
    Table().add({"topicgraph, s": ours, "BERTopic, s": theirs, "Ratio": theirs / ours})
    Table().add(speeds | {"Ratio": truediv(*speeds.values())})


if __name__ == "__main__":
    main()
