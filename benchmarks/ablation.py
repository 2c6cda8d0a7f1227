"""What each part of the spectral model contributes: the tables of docs/models/spectral.md."""

import argparse
from typing import Any

import numpy as np

from common import Bench, Table, load_bench, mean_of
from topicgraph import TopicModel
from topicgraph.discovery.thresholds import ByLength, DiscoveryOptions
from topicgraph.models.neural.spectral import Spectral


def discovering(**options: Any) -> dict[str, Any]:
    """The estimator's arguments for a spectral model with other thresholds."""
    return {"model": type("Variant", (Spectral,), {"discovery": DiscoveryOptions(**options)})}


class WithoutGCN(Spectral):
    def word_evidence(self) -> Any:
        return 0 * super().word_evidence()


VARIANTS: dict[str, dict[str, Any]] = {
    "The whole model": {},
    "No warm start": {"model_options": {"init": "random"}, "max_epochs": 30},
    "No walk over documents": discovering(max_hops=0),
    "No words' context": discovering(context_weight=ByLength((0,), (0,))),
    "No rebalancing": discovering(rebalance=False),
    "No GCN": {"model": WithoutGCN},
    "GCN without edges": {"model_options": {"neighbors": 0}},
    "No VAE training": {"max_epochs": 0},
    "Ranked by relevance": {"model_options": {"ranking": "relevance"}},
    "Ranked by weight": {"model_options": {"ranking": "weight"}},
}


def variant(num_topics: int, seed: int, arguments: dict[str, Any]) -> TopicModel:
    arguments = {"model": "spectral"} | arguments
    return TopicModel(num_topics=num_topics, min_df=1, random_state=seed, **arguments)


def on_corpus(bench: Bench, seed: int, arguments: dict[str, Any]) -> dict[str, float]:
    """Fitted on nine tenths. NPMI is against those; NMI and likelihood are of the other tenth."""
    model = variant(bench.num_topics, seed, arguments)
    seen = [tokens for row, tokens in enumerate(bench.tokens) if row % 10]
    model.fit(seen)
    held_out = bench.tokens[::10]
    scores = Bench(bench.name, bench.labels[::10], seen, []).score(
        model.top_words(), model.predict(held_out)
    )
    return {**scores, "Log-likelihood": model.score(held_out)}


def draw(rng: np.random.Generator, theme: int, length: int) -> list[str]:
    weights = 1 / np.arange(2, 52)
    return [f"{theme}_{rank}" for rank in rng.choice(50, length, p=weights / weights.sum())]


def on_planted(seed: int, arguments: dict[str, Any]) -> dict[str, float]:
    """Texts that mix two of ten themes evenly; and eleven themes of very unequal size."""
    rng = np.random.default_rng(seed)
    pairs = np.array([rng.choice(10, 2, replace=False) for _ in range(2000)])
    mixed = [draw(rng, first, 6) + draw(rng, second, 6) for first, second in pairs]
    single = [draw(rng, theme, 12) for theme in rng.integers(10, size=2000)]
    model = variant(10, seed, arguments).fit(mixed + single)
    theme_of = np.array([int(words[0].split("_")[0]) for words in model.top_words(1)])
    theta = model.transform(mixed)
    is_pair = (np.sort(theme_of[np.argsort(-theta)[:, :2]]) == np.sort(pairs)).all(1)

    themes = np.repeat(range(11), [2800] + [240] * 4 + [40] * 6)
    skewed = [draw(rng, theme, 6) + draw(rng, 99, 2) for theme in themes]
    found = variant(11, seed, arguments).fit(skewed)
    bench = Bench("", list(map(str, themes)), skewed, [])
    return {
        "Both themes found": float((is_pair & (np.sort(theta)[:, -2] >= 0.25)).mean()),
        "One theme at 0.7": float((model.transform(single).max(1) >= 0.7).mean()),
        "NMI, unequal sizes": bench.score(found.top_words(), found.predict(skewed))["NMI"],
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=3)
    seeds = range(parser.parse_args().seeds)
    for corpus in ("stackoverflow", "searchsnippets", "planted"):
        print(f"\n{corpus}\n")
        table, bench = Table(), None if corpus == "planted" else load_bench(corpus)
        for name, arguments in VARIANTS.items():
            runs = [
                on_corpus(bench, seed, arguments) if bench else on_planted(seed, arguments)
                for seed in seeds
            ]
            table.add({"Variant": name, **mean_of(runs)})


if __name__ == "__main__":
    main()
