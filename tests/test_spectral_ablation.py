"""The script behind the table of docs/models/spectral.md runs on today's models."""

import importlib
from pathlib import Path

import numpy as np


def test_every_variant_is_scored_and_the_whole_model_finds_planted_themes(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[1] / "benchmarks")
    ablation = importlib.import_module("ablation")
    rng, themes = np.random.default_rng(0), np.arange(1000) // 50
    texts = [ablation.draw(rng, theme, 12) for theme in themes]
    bench = ablation.Bench("trec", list(map(str, themes)), texts, [])

    scores = {
        name: ablation.on_corpus(bench, 0, arguments | {"max_epochs": 0})["NMI"]
        for name, arguments in ablation.VARIANTS.items()
    }
    assert scores["The whole model"] > 0.95
    assert scores["No warm start"] < 0.9
