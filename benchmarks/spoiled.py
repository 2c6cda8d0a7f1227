"""What the health check sees in sound runs, and in runs that are spoiled on purpose.

    python benchmarks/spoiled.py [NAME ...] [--seed N]

It ends with status 1 if a spoiled run is trusted, or a sound one is not.
"""

import argparse
import sys
import tempfile
from collections.abc import Callable
from typing import Any
from unittest.mock import patch

import numpy as np

import corpora
from common import Table, load_raw
from topicgraph import TopicModel
from topicgraph.models.distilled import draft, opposites, study
from topicgraph.vectors.teacher import ENGLISH

Run = Callable[[int], dict[str, Any]]


def run(texts: list[str], seed: int, embeddings: Any = None, **settings: Any) -> dict[str, Any]:
    model = TopicModel(**{"model": "distilled", "random_state": seed} | settings)
    with tempfile.TemporaryDirectory() as folder:
        return model.write_results(texts, folder, fit=True, embeddings=embeddings, workbook=False)


def on(name: str, **settings: Any) -> Run:
    return lambda seed: run(corpora.load(name).texts, seed, **settings)


def negations_rule_long_texts(seed: int) -> dict[str, Any]:
    with patch.object(opposites, "_SHORT", 10**6), patch.object(draft, "_OPPOSITES_RAMP", ()):
        return run(corpora.load("cfpb").texts, seed)


def word_graph_across_languages(seed: int) -> dict[str, Any]:
    with patch.multiple(study, _MIXED=(1, 2), _MAX_ACCENT=0):
        return run(corpora.mixed_hotels(), seed, by="text")


def teacher_of_links(seed: int) -> dict[str, Any]:
    texts = corpora.with_links(corpora.filler().texts)
    has_link = np.array(["https" in text for text in texts], int)
    vectors = np.eye(8)[has_link] + np.random.default_rng(seed).normal(0, 0.05, (len(texts), 8))
    return run(texts, seed, vectors, keep=["links"])


def random_teacher(seed: int) -> dict[str, Any]:
    texts = corpora.load("laptops").texts
    return run(texts, seed, np.random.default_rng(seed).normal(size=(len(texts), 64)))


def teacher_of_lengths(seed: int) -> dict[str, Any]:
    texts = corpora.load("cfpb").texts
    angles = np.log([len(text) for text in texts]) / 2
    vectors = np.column_stack([np.cos(angles), np.sin(angles)])
    return run(texts, seed, vectors, model_options={"graph_weight": 0})


def shuffled_words(seed: int) -> dict[str, Any]:
    texts = corpora.sampled("airline", 2500).texts
    words = np.random.default_rng(seed).permutation(" ".join(texts).split())
    return run([" ".join(part) for part in np.array_split(words, len(texts))], seed)


def random_words(seed: int) -> dict[str, Any]:
    words = " ".join(corpora.load("clinc150").texts).split()
    return run(list(map(" ".join, np.random.default_rng(seed).choice(words, (400, 10)))), seed)


def untrained_network(seed: int) -> dict[str, Any]:
    settings = {"model": "prodlda", "model_options": {"init": "random"}, "max_epochs": 0}
    return run(corpora.load("laptops").texts, seed, **settings)


SOUND: dict[str, Run] = {
    **{name: on(name) for name in ("cfpb", "laptops", "gnad", "anes-150")},
    "airline-all": lambda seed: run(load_raw("airline-all").text.tolist(), seed),
    "mixed": lambda seed: run(corpora.mixed_hotels(), seed, by="text"),
    "copies": lambda seed: run(corpora.sampled("banking77", 1000).texts * 30, seed),
    "links": lambda seed: run(corpora.with_links(corpora.filler().texts), seed),
    "spectral": on("laptops", model="spectral"),
}
SPOILED: dict[str, Run] = {
    "negations-rule-long-texts": negations_rule_long_texts,
    "word-graph-across-languages": word_graph_across_languages,
    "teacher-of-links": teacher_of_links,
    "topics-of-copies": lambda seed: run(corpora.filler().texts[:600] * 20, seed, num_topics=75),
    "english-teacher-on-german": on("gnad", sentence_encoder=ENGLISH.repository),
    "random-teacher": random_teacher,
    "teacher-of-lengths": teacher_of_lengths,
    "shuffled-words": shuffled_words,
    "random-words": random_words,
    "untrained-network": untrained_network,
}


def main() -> None:
    runs = SOUND | SPOILED
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("names", nargs="*", default=list(runs), help=", ".join(runs))
    parser.add_argument("--seed", type=int, default=0)
    args, table, wrong = parser.parse_args(), Table(), []
    for name in args.names:
        with corpora.cached_teachers():
            metrics = runs[name](args.seed)
        doubts = [finding["kind"] for finding in metrics["health"] if finding["is_grave"]]
        evidence = {
            key: "" if value is None else value for key, value in metrics["evidence"].items()
        }
        table.add({"Run": name, "Topics": metrics["num_topics"], **evidence, "": " ".join(doubts)})
        if metrics["trusted"] == (name in SPOILED):
            wrong.append(name)
    if wrong:
        sys.exit(f"Judged wrongly: {', '.join(wrong)}.")


if __name__ == "__main__":
    main()
