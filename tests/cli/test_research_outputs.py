"""Held-out perplexity, accuracy, the topic-word matrix, and a sweep's tables of them."""

from pathlib import Path

import numpy as np
import pytest

from commands import (
    QUICK,
    RUN_FILES,
    TEXTS,
    names_in,
    read_json,
    read_rows,
    refusal,
    run,
    write_texts,
)
from planted import planted
from topicgraph import TopicGraphError, TopicModel
from topicgraph.metrics.held_out import held_out_mask
from zoo import make, short_warm_start

DMM = (*TEXTS, "model=dmm", "model.num_topics=3", "trainer.max_epochs=20", "output_dir=out")
ALL = ("metrics.held_out=0.2", "metrics.accuracy=true", "dataset.label_column=theme")


def test_they_are_written_on_request_only():
    texts = write_texts()
    run(*DMM, *ALL, "report.topic_word=true", "model.num_topics=6")  # With 3 it may miss a theme.
    metrics, model = read_json("out/metrics.json"), TopicModel.load("out/model")
    assert metrics["accuracy"] > 0.9
    assert "12 documents" in metrics["protocol"]["perplexity"]
    assert [row["text"] for row in read_rows("out/documents.csv")] == texts
    rows = read_rows("out/topic_word.csv")
    assert [row["word"] for row in rows] == model.vocabulary_
    matrix = [[float(row[topic]) for row in rows] for topic in model.topic_ids_]
    np.testing.assert_allclose(matrix, model.components_, rtol=1e-6)

    run(*TEXTS, *QUICK, ALL[-1], "output_dir=out", "overwrite=true")
    assert names_in("out") == RUN_FILES
    assert not {"accuracy", "perplexity"} & read_json("out/metrics.json").keys()


@pytest.mark.parametrize(("name", "channels"), [("btm", 0), ("spectral", 4)])
def test_perplexity_is_that_of_documents_which_the_fit_never_saw(name, channels):
    texts = np.array(planted([30] * 3)[0])
    vectors, held = np.random.default_rng(0).random((90, channels)), held_out_mask(texts, 0.3)

    def part(rows):
        return {"embeddings": vectors[rows] if channels else None}

    model, alone = (make(name, max_epochs=2, random_state=7) for _ in range(2))
    with short_warm_start():
        metrics = model.write_results(texts, "out", fit=True, held_out=0.3, **part(...))
        alone.fit(texts[~held], **part(~held))
    np.testing.assert_allclose(model.components_, alone.components_, rtol=1e-5)
    assert metrics["perplexity"] == pytest.approx(np.exp(-alone.score(texts[held], **part(held))))
    with pytest.raises(TopicGraphError, match="fit=True"):
        model.write_results(texts, "again", held_out=0.3)


def test_copies_of_a_text_stay_on_one_side():
    texts = [f"card {number}" for number in range(40)]
    held = held_out_mask([*texts, *(text.upper().split()[::-1] for text in texts)], 0.25)
    assert held[:40].sum() == 10
    assert held[:40].tolist() == held[40:].tolist()


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("metrics.held_out=10", "less than 1"),
        ("metrics.held_out=0.001", "0 of the 60"),
        ("metrics.held_out=0.2 model=distilled sentence_encoder=none", "terms overlap"),
        ("metrics.accuracy=true", "dataset.label_column"),
        ("metrics.accuracy=often", "metrics.accuracy=often is not"),
    ],
)
def test_a_mistake_is_told_before_the_fit(setting, message):
    write_texts()
    assert message in refusal(*TEXTS, "output_dir=out", *setting.split())
    assert not Path("out/model").exists()


def test_one_sweep_over_models_and_seeds_gives_the_tables():
    write_texts()
    sweep = ("-m", *TEXTS, *QUICK, "output_dir=out")
    with short_warm_start():
        run(*sweep, *ALL, "model=dmm,prodlda", "seed=0,1")
    heading, _, dmm, prodlda = Path("out/sweep.md").read_text("utf-8").splitlines()[:4]
    assert heading.endswith("| Accuracy | Perplexity (lower is better) |")
    assert dmm.startswith("| dmm | no | 3 | 2 |")
    assert prodlda.startswith("| prodlda | spectral | 3 | 2 |")
    scores = [read_json(f"out/{job}/metrics.json")["perplexity"] for job in (0, 1)]
    assert f"{np.mean(scores):.1f} ± {np.std(scores, ddof=1):.1f}" in dmm
    assert "prodlda & spectral & 3 & 2 &" in Path("out/sweep.tex").read_text("utf-8")

    run(*sweep, "model=prodlda", "model.init=random", "overwrite=true")
    assert read_json("out/sweep.json")["settings"][0]["warm_start"] == "no"
    assert not {"sweep.md", "sweep.tex"} & names_in("out")
