"""Our models' scores with their defaults: python benchmarks/quality.py [--models dwgtm ...]."""

import argparse

from common import NUM_TOPICS, Bench, Table, load_bench, mean_of
from topicgraph import TopicModel


def run(bench: Bench, model: str, seed: int, with_sentences: bool) -> dict[str, float]:
    vectors = bench.sentence_vectors() if with_sentences else None
    estimator = TopicModel(model, bench.num_topics, min_df=1, random_state=seed)
    theta = estimator.fit_transform(bench.tokens, embeddings=vectors)
    return bench.score(estimator.top_words(), theta.argmax(1))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--models", nargs="+", default=["spectral"])
    parser.add_argument("--corpora", nargs="+", default=list(NUM_TOPICS), choices=NUM_TOPICS)
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--sentences", action="store_true", help="add MiniLM sentence vectors")
    args = parser.parse_args()
    table = Table()
    for bench in map(load_bench, args.corpora):
        if args.sentences and not any(bench.texts):
            continue
        for model in args.models:
            scores = mean_of(run(bench, model, seed, args.sentences) for seed in range(args.seeds))
            table.add({"Corpus": bench.name, "Model": model, **scores})


if __name__ == "__main__":
    main()
