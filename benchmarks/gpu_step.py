"""Each model's training step on a GPU, against the same machine's CPU."""

from collections.abc import Callable
from functools import partial

import torch

from common import Table, seconds
from steps import bench_corpus, stepper
from topicgraph.models import TopicModule, TrainingData
from topicgraph.models.registry import BUILT_IN, find_model


def networks() -> dict[str, Callable[[int, int], TopicModule]]:
    """Every network with its defaults, and GraphBTM as its authors' code has it."""
    models = {name: find_model(name) for name in BUILT_IN}
    found = {name: model for name, model in models.items() if issubclass(model, TopicModule)}
    authors = partial(
        models["graphbtm"], variant="authors", normalize=False, hidden_channels=(100, 100)
    )
    return {**found, "graphbtm, authors": authors}


def main(device: str = "cuda") -> None:
    table = Table()
    for corpus_name in ("stackoverflow", "20ng"):
        corpus = bench_corpus(corpus_name)
        for name, build in networks().items():
            times = []
            for where in ("cpu", device):
                model = build(corpus.num_words, 50)
                model.prepare(TrainingData(corpus=corpus))
                times.append(1000 * seconds(stepper(model, corpus, where), repeats=7))
            row = {"CPU, ms": times[0], "GPU, ms": times[1], "Ratio": times[0] / times[1]}
            table.add({"Corpus": corpus_name, "Model": name, **row})


if __name__ == "__main__":
    if torch.cuda.is_available():
        print(torch.cuda.get_device_name())
        main()
    else:
        print("Skipped: torch finds no GPU.")
