"""Raw texts, given to each system as strings: python benchmarks/raw_texts.py [--systems ...].

With the true number of classes given, the score is NMI. With the number left to the system it is
adjusted mutual information (AMI), which does not reward many small topics. Topic -1 is one more
class. The peers need the ``bench`` extra.
"""

import argparse
import warnings
from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial
from typing import Any

import numpy as np
from sklearn.metrics import adjusted_mutual_info_score, normalized_mutual_info_score

from common import MINILM, Table, load_raw, mean_of, sentence_vectors
from corpora import LABELLED, WHOLE, Texts, load, mixed_hotels
from kinds import MIXED_TOPICS, across_languages
from topicgraph import TopicModel
from topicgraph.models.distilled.model import Distilled

MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"


def vectors_of(corpus: Texts) -> np.ndarray:
    """Those of BERTopic's default encoder for the language."""
    encoder = MULTILINGUAL if corpus.name in ("gnad", "thucnews") else MINILM
    return sentence_vectors(corpus.name, corpus.texts, encoder)


class WithoutWalk(Distilled):
    discovery = replace(Distilled.discovery, max_hops=0, votes=0)


def ours(corpus: Texts, count: int | None, seed: int, **arguments: Any) -> np.ndarray:
    model = TopicModel(num_topics=count, random_state=seed, **arguments)
    return model.fit(corpus.records).predict(corpus.texts)


@cache
def reduced(corpus: Texts, seed: int) -> np.ndarray:
    """BERTopic's default UMAP, computed once for both of its clusterings."""
    from umap import UMAP

    umap = UMAP(15, 5, metric="cosine", min_dist=0.0, random_state=seed)
    return umap.fit_transform(vectors_of(corpus))


def bertopic(corpus: Texts, count: int | None, seed: int, umap: bool = True) -> np.ndarray | None:
    """With a count it uses k-means; without, its default HDBSCAN."""
    from bertopic import BERTopic
    from bertopic.dimensionality import BaseDimensionalityReduction
    from sklearn.cluster import KMeans

    if not (umap or count):
        return None
    model = BERTopic(
        language="multilingual",  # Only so that it keeps other alphabets: the vectors are given.
        umap_model=BaseDimensionalityReduction(),
        hdbscan_model=KMeans(count, random_state=seed) if count else None,
    )
    points = reduced(corpus, seed) if umap else vectors_of(corpus)
    return without_outliers(
        np.array(model.fit_transform(corpus.texts, points)[0]), vectors_of(corpus)
    )


def bertopic_mixed(seed: int) -> dict[str, float]:
    """As kinds.py scores ours, with its multilingual encoder."""
    from bertopic import BERTopic
    from sklearn.cluster import KMeans
    from umap import UMAP

    table = load_raw("hotel-parallel")
    vectors = {
        language: sentence_vectors(f"hotels-{language}", table[language].tolist(), MULTILINGUAL)
        for language in table
    }
    rows = np.arange(len(table))
    model = BERTopic(
        language="multilingual",
        umap_model=UMAP(15, 5, metric="cosine", min_dist=0.0, random_state=seed),
        hdbscan_model=KMeans(MIXED_TOPICS, random_state=seed),
    )
    model.fit(mixed_hotels(), np.stack(list(vectors.values()))[rows % len(vectors), rows])
    return across_languages(
        lambda language: np.array(model.transform(table[language].tolist(), vectors[language])[0])
    )


def evoc(corpus: Texts, count: int | None, seed: int) -> np.ndarray | None:
    from evoc import EVoC

    if count:
        return None
    return without_outliers(
        EVoC(random_state=seed).fit_predict(vectors_of(corpus)), vectors_of(corpus)
    )


def without_outliers(topics: np.ndarray, vectors: np.ndarray) -> np.ndarray:
    """A peer's outliers go to the nearest topic, which raises its score."""
    centers = np.array([vectors[topics == k].mean(0) for k in range(topics.max() + 1)])
    centers /= np.linalg.norm(centers, axis=1, keepdims=True)
    return np.where(topics < 0, (vectors @ centers.T).argmax(1), topics)


SYSTEMS: dict[str, Callable[[Texts, int | None, int], np.ndarray | None]] = {
    "distilled": partial(ours, model="distilled"),
    "no-teacher": partial(ours, model="distilled", sentence_encoder="none"),
    "no-word-graph": partial(ours, model="distilled", model_options={"graph_weight": 0}),
    "no-walk": partial(ours, model=WithoutWalk),
    "teacher-500": partial(ours, model="distilled", model_options={"teacher_texts": 500}),
    "spectral": partial(ours, model="spectral"),
    "BERTopic": bertopic,
    "BERTopic-no-UMAP": partial(bertopic, umap=False),
    "EVoC": evoc,
}


def scores(system: str, corpus: Texts, seed: int, counts: list[str]) -> dict[str, float]:
    found = dict.fromkeys(("NMI", "AMI", "Topics"), np.nan)
    if "given" in counts and (topics := SYSTEMS[system](corpus, corpus.count, seed)) is not None:
        found["NMI"] = normalized_mutual_info_score(corpus.labels, topics)
    if "chosen" in counts and (topics := SYSTEMS[system](corpus, None, seed)) is not None:
        found["AMI"] = adjusted_mutual_info_score(corpus.labels, topics)
        found["Topics"] = topics.max() + 1
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--systems", nargs="+", default=list(SYSTEMS), choices=SYSTEMS)
    parser.add_argument("--corpora", nargs="+", default=WHOLE, choices=LABELLED)
    parser.add_argument("--counts", nargs="+", default=["given", "chosen"])
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--mixed", action="store_true", help="only BERTopic on four languages")
    args, table = parser.parse_args(), Table()
    warnings.simplefilter("ignore", FutureWarning)
    if args.mixed:
        return table.add(mean_of(map(bertopic_mixed, range(args.seeds))))
    for corpus in map(load, args.corpora):
        for system in args.systems:
            runs = (scores(system, corpus, seed, args.counts) for seed in range(args.seeds))
            table.add({"Corpus": corpus.name, "System": system, **mean_of(runs)})


if __name__ == "__main__":
    main()
