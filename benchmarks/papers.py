"""The figures of docs/papers.md. Each run is ``python -m topicgraph.run`` with these overrides.

A run that is already in the output folder is read, not repeated.
"""

import argparse
import shlex
import subprocess
import sys
from pathlib import Path

from common import Table, data_file
from topicgraph import TopicModel, metrics
from topicgraph.datasets import load_dataset, read_file
from topicgraph.text.tokenizer import tokenize
from topicgraph.vectors.vector_files import read_vectors

GRAPHBTM = {
    "GraphBTM": "experiment=graphbtm_20ng",
    "Sample size 1": "experiment=graphbtm_20ng_sample_1",
    "Sample size 10": "experiment=graphbtm_20ng_sample_10",
    "100 topics": "experiment=graphbtm_20ng model.num_topics=100",
    "No residual": "experiment=graphbtm_20ng_no_residual",
    "ProdLDA": "experiment=prodlda_20ng",
    "ProdLDA, sample size 3": "experiment=prodlda_20ng model.sample_size=3",
}
WIKIPEDIA, GLOVE = "reference/wikipedia-leads.txt.gz", "vectors/glove.6B.50d.subset.txt.gz"


def run(overrides: str, output: Path) -> Path:
    folder = output / overrides.replace(" ", "_").replace("=", "-")
    if not (folder / "metrics.json").exists():
        command = [sys.executable, "-m", "topicgraph.run", *shlex.split(overrides)]
        command += [f'output_dir="{folder}"', "overwrite=true"]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return folder / "model"


def graphbtm(output: Path, epochs: int) -> None:
    table, train = Table(), load_dataset("20ng_prodlda").texts

    def add(name: str, epochs: object, topics: list[list[str]]) -> None:
        npmi, diversity = metrics.npmi(topics, train).value, metrics.diversity(topics).value
        scores = {"NPMI": npmi, "Diversity": diversity, "Product": npmi * diversity}
        table.add({"Run": name, "Epochs": epochs, **scores})

    def add_run(name: str, overrides: str) -> None:
        model = TopicModel.load(run(overrides, output))
        add(name, len(model.history_), model.top_words())

    published = data_file("20ng-prodlda/graphbtm-authors-topics.txt").read_text().splitlines()
    add("The authors' topics", 200, [line.split()[:10] for line in published])
    add_run(
        "Our defaults", "model=graphbtm dataset=20ng_prodlda dataset.split=test model.num_topics=50"
    )
    for name, overrides in GRAPHBTM.items():
        add_run(name, f"{overrides} trainer.max_epochs={epochs}")
    add_run("The printed weight of 1", f"{GRAPHBTM['GraphBTM']} model.reconstruction_weight=1")
    add_run("GraphBTM", GRAPHBTM["GraphBTM"])


def gensim_lda(documents: list[list[str]]) -> list[list[str]]:
    """With the priors that the DWGTM paper gives it."""
    from gensim.corpora import Dictionary
    from gensim.models import LdaModel

    words = Dictionary(documents)
    bags = [words.doc2bow(document) for document in documents if document]
    model = LdaModel(bags, 20, words, passes=10, alpha=0.1, eta=0.01, random_state=0)
    return [[word for word, _ in model.show_topic(topic, 10)] for topic in range(20)]


def dwgtm(output: Path, epochs: int) -> None:
    table = Table()
    wikipedia = [tokenize(text, True) for text in read_file(data_file(WIKIPEDIA)).texts]
    length = f"trainer.max_epochs={epochs} trainer.patience=0"
    for dataset, min_df in (("trec", 5), ("googlenews", 20)):
        baseline = (
            f"dataset={dataset} text.language=en text.letters_only=true text.min_df={min_df} "
            f"model.num_topics=20 model.init=random model.ranking=weight {length}"
        )
        ablations = ("_no_cooccurrence", "_no_semantic", "_no_entropy") if dataset == "trec" else ()
        runs = {
            f"DWGTM{part.replace('_', ', ', 1).replace('_', ' ')}": (
                f"experiment=dwgtm_{dataset}{part} word_vectors=minilm {length}"
            )
            for part in ("", *ablations)
        }
        runs |= {name: f"model={name.lower()} {baseline}" for name in ("GraphBTM", "ProdLDA")}
        models = {name: TopicModel.load(run(line, output)) for name, line in runs.items()}
        documents = models["DWGTM"].tokenize(load_dataset(dataset))
        vectors = read_vectors(data_file(GLOVE), models["DWGTM"].vocabulary_)
        found = {name: model.top_words() for name, model in models.items()}
        for name, topics in (found | {"LDA (gensim)": gensim_lda(documents)}).items():
            scores = {
                "C_V": metrics.c_v(topics, wikipedia).value,
                "TSC": metrics.tsc(topics, vectors).value,
                "NPMI": metrics.npmi(topics, documents).value,
                "Diversity": metrics.diversity(topics).value,
            }
            table.add({"Corpus": dataset, "Run": name, **scores})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paper", choices=["graphbtm", "dwgtm"])
    parser.add_argument("--epochs", type=int, help="shorten the runs; the papers have 200 and 900")
    parser.add_argument("--output", type=Path, default=Path("outputs/papers"))
    args = parser.parse_args()
    if args.paper == "graphbtm":
        graphbtm(args.output, args.epochs or 200)
    else:
        dwgtm(args.output, args.epochs or 900)


if __name__ == "__main__":
    main()
