"""From a CSV to a report, in new processes: ``topicgraph fit`` beside a BERTopic script.

    python benchmarks/whole_command.py [CORPUS ...] [--repeats N]

A corpus is a raw one, or a number of millions.py's tickets. Start-up is included, after each side
has run once on short texts. Needs the ``bench`` extra, and a machine that has nothing else to do.
With ``--predict``, ``predict`` runs beside MiniLM's encoding and its tokenizer, without start-up.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from unittest.mock import patch

import pandas as pd

from common import MINILM, Table, load_raw
from millions import write_tickets
from topicgraph import TopicModel
from topicgraph.vectors.teacher import OnnxTeacher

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
NOT_ENGLISH = ("thucnews", "gnad")
# With 4,096 rows or more, UMAP searches with code that is compiled once and then cached.
WARMING_ROWS = 4_200
WARMING_CHARACTERS = 40


def texts_of(corpus: str) -> pd.Series:
    if not corpus.isdecimal():
        return load_raw(corpus)["text"]
    with tempfile.TemporaryDirectory() as folder:
        write_tickets(path := Path(folder, "tickets.csv"), int(corpus))
        return pd.read_csv(path, na_filter=False)["text"]


def run(code: str, texts: pd.Series) -> tuple[float, float]:
    """A new process's seconds, and its peak in GB."""
    with tempfile.TemporaryDirectory() as folder:
        texts.to_csv(Path(folder, "texts.csv"), index=False)
        start = time.perf_counter()
        process = subprocess.Popen(
            [sys.executable, "-c", code], cwd=folder, stdout=subprocess.DEVNULL
        )
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            sys.exit("The command failed.")
        return time.perf_counter() - start, usage.ru_maxrss / 2**20


def warm(code: str, texts: pd.Series) -> None:
    """Fill the caches that a first run would."""
    run(code, texts[:WARMING_ROWS].str[:WARMING_CHARACTERS])


def teachers_seconds(texts: pd.Series) -> float:
    """The time that the teacher takes to read its sample, which no fit can go below."""
    encode = OnnxTeacher.encode
    times = []

    def timed(teacher: OnnxTeacher, sample: list[str], _: object = None) -> object:
        start = time.perf_counter()
        vectors = encode(teacher, sample)
        times.append(time.perf_counter() - start)
        return vectors

    with patch.object(OnnxTeacher, "encode", timed):
        TopicModel().fit(texts)
    return sum(times)


def fitting(corpus: str, repeats: int) -> dict[str, object]:
    texts = texts_of(corpus)
    language = "multilingual" if corpus in NOT_ENGLISH else "english"
    peer = BERTOPIC.replace("BERTopic()", f"BERTopic(language={language!r})")
    for code in OURS, peer:
        warm(code, texts)
    runs = [(*run(OURS, texts), *run(peer, texts)) for _ in range(repeats)]
    ours, peak, theirs, _ = map(statistics.median, zip(*runs, strict=True))
    with ProcessPoolExecutor(1) as apart:  # A child's peak starts at that of this process.
        teachers = apart.submit(teachers_seconds, texts).result()
    return {
        "Corpus": corpus,
        "Rows": f"{len(texts):,}",
        "topicgraph, s": ours,
        "BERTopic, s": theirs,
        "Ratio": theirs / ours,
        "The teacher alone, s": teachers,
        "Our peak, GB": peak,
    }


def predicting(corpus: str) -> dict[str, object]:
    """Microseconds a text, for texts that are read for the first time."""
    from sentence_transformers import SentenceTransformer

    texts = texts_of(corpus)
    with tempfile.TemporaryDirectory() as folder:
        TopicModel().fit(texts).save(folder)
        model = TopicModel.load(folder)
    encoder = SentenceTransformer(MINILM)
    tokenizer = encoder.tokenizer.backend_tokenizer
    tokenizer.no_padding()
    jobs = {
        "predict": (model.predict, texts),
        "Tokenizer": (tokenizer.encode_batch_fast, texts),
        "Encoding": (encoder.encode, texts.sample(2000, random_state=0)),
    }
    costs = {}
    for name, (work, some) in jobs.items():
        work(["Ready?"])
        start = time.perf_counter()
        work(some.tolist())
        costs[name] = 1e6 * (time.perf_counter() - start) / len(some)
    shown = {f"{name}, µs": cost for name, cost in costs.items()}
    return {"Corpus": corpus, **shown, "Ratio": costs["Encoding"] / costs["predict"]}


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("corpora", nargs="*", default=["banking77", "cfpb", *NOT_ENGLISH, "100000"])
    parser.add_argument("--repeats", type=int, default=1)
    parser.add_argument("--predict", action="store_true")
    args = parser.parse_args()
    table = Table()
    for corpus in args.corpora:
        table.add(predicting(corpus) if args.predict else fitting(corpus, args.repeats))


if __name__ == "__main__":
    main()
