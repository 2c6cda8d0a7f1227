import numpy as np
import pytest

from topicgraph.metrics import diversity, tsc


def test_diversity_counts_the_slots_that_exist():
    assert diversity([["a", "b", "c"], ["a"]]).value == 3 / 4
    assert diversity([["a", "b"], ["c", "b"]], top_n=1).value == 1


def test_ten_identical_vectors_score_nine_tenths():
    words = list("abcdefghij")
    assert tsc([words], dict.fromkeys(words, np.ones(3))).value == pytest.approx(0.9)


def test_tsc_follows_its_equation():
    vectors = {"east": [2, 0], "north": [0, 1], "west": [-1, 0]}
    assert tsc([list(vectors)], vectors).value == pytest.approx(2 / 9 * (0.5 + 0 + 0.5))


def test_a_word_without_a_usable_vector_is_reported_and_has_cosine_zero():
    vectors = {"a": [1, 0], "zero": [0, 0], "broken": [np.nan, 1]}
    score = tsc([["a", "absent"], ["zero", "broken"], ["a"], []], vectors)
    assert score.per_topic == [0.25, 0.25, 0, 0]
    assert score.missing_words == ["absent", "broken", "zero"]


def test_tsc_takes_gensim_vectors():
    from gensim.models import KeyedVectors

    vectors = KeyedVectors(2)
    vectors.add_vectors(["a", "b"], np.ones((2, 2)))
    assert tsc([["a", "b"], ["a", "c"]], vectors).per_topic == pytest.approx([0.5, 0.25])
