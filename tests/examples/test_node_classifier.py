import runpy
from pathlib import Path

import torch

EXAMPLE = Path(__file__).parents[2] / "examples" / "node_classifier.py"


def test_the_classifier_finds_the_communities_through_the_edges(capsys):
    with torch.random.fork_rng(devices=[]):
        runpy.run_path(str(EXAMPLE), run_name="__main__")
    printed = dict(line.split(": ") for line in capsys.readouterr().out.splitlines())
    assert float(printed["Accuracy"]) >= 0.7
    assert float(printed["Without edges"]) < 0.5
