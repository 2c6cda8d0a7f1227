import json

import numpy as np
import pytest

from topicgraph import metrics
from topicgraph.metrics.evaluate import evaluate
from topicgraph.text.corpus import Corpus

VOCABULARY = ["card", "declined", "app", "slow"]
ROWS = [[0, 1], [0, 1, 1], [2, 3], [], [0, *[2] * 150, 1]]
CORPUS = Corpus.from_lists(ROWS)
TOPICS = [["card", "declined"], ["app", "slow"], ["slow"]]


def test_results_are_plain_json_and_agree_with_the_public_functions():
    labels, assignments = ["a", "a", "b", "b", ""], np.array([0, 0, 1, -1, 1])
    vectors = {"card": np.ones(2), "declined": np.ones(2)}
    result = evaluate(
        TOPICS, CORPUS, VOCABULARY, assignments=assignments, labels=labels, vectors=vectors
    )
    assert json.loads(json.dumps(result, allow_nan=False)) == result
    documents = [[VOCABULARY[i] for i in row] for row in ROWS]
    for name in ("npmi", "umass", "c_v"):
        assert result["per_topic"][name] == getattr(metrics, name)(TOPICS, documents).per_topic
    assert result["nmi"] == metrics.nmi(labels, assignments).value
    assert result["tsc"] == metrics.tsc(TOPICS, vectors).value
    on_request = {"Score", "accuracy", "lau_npmi", "perplexity"}
    assert set(result["protocol"]) == set(metrics.__all__) - on_request
    assert result["unlabelled_documents"] == 1
    assert result["words_without_vectors"] == ["app", "slow"]


def test_a_reference_corpus_replaces_the_models_own():
    reference = iter([["card", "was", "declined"], ["app"]])
    result = evaluate(TOPICS, CORPUS, VOCABULARY, reference=reference, reference_name="wiki.txt")
    assert result["per_topic"]["npmi"] == pytest.approx([1, -1, 0])
    assert result["missing_words"] == ["slow"]
    assert all("wiki.txt" in result["protocol"][name] for name in ("npmi", "umass", "c_v"))


def test_an_empty_label_column_gives_no_label_scores():
    result = evaluate(TOPICS, CORPUS, VOCABULARY, assignments=np.zeros(5, int), labels=[""] * 5)
    assert set(result["protocol"]) == {"npmi", "umass", "c_v", "diversity"}
    assert result["unlabelled_documents"] == 5
