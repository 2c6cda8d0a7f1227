import runpy
from pathlib import Path

import torch

EXAMPLE = Path(__file__).parents[2] / "examples" / "text_classifier.py"


def test_the_classifier_labels_held_out_texts(capsys):
    with torch.random.fork_rng(devices=[]):
        runpy.run_path(str(EXAMPLE), run_name="__main__")
    printed = dict(line.split(": ") for line in capsys.readouterr().out.splitlines())
    assert float(printed["Largest class"]) < 0.4
    assert float(printed["Accuracy"]) >= 0.8
