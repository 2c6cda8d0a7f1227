"""What every model of the zoo must do."""

import copy
import inspect
import pickle
from importlib import import_module
from pkgutil import walk_packages

import numpy as np
import pytest

from planted import theme_of
from topicgraph import TopicModel, models
from topicgraph.models import Model, TopicModule
from topicgraph.models.classical.sampler import Sampler
from topicgraph.models.neural.adapter import NeuralModel
from topicgraph.models.protocol import EditableModel, TeachableModel
from topicgraph.models.registry import BUILT_IN, find_model, trains
from zoo import (
    ALL_MODELS,
    HELD_OUT,
    HELD_OUT_THEMES,
    NETWORKS,
    TEXTS,
    THEMES,
    assert_proportions,
    fitted,
    fitted_theta,
    make,
    nmi,
    quick_fit,
    short_warm_start,
)

BILLING = ["refund", "invoice", "charged", "payment", "card", "billing", "receipt", "price"]
SPEED = ["slow", "loading", "lag", "freezes", "timeout", "spinner", "delay", "startup"]

every_model = pytest.mark.parametrize("name", ALL_MODELS)


def test_no_model_is_left_out():
    names = [found.name for found in walk_packages(models.__path__, "topicgraph.models.")]
    ours = {
        kind
        for name in names
        for _, kind in inspect.getmembers(import_module(name), inspect.isclass)
        if kind.__module__ == name and issubclass(kind, Model | TopicModule)
    }
    bases = {Model, EditableModel, TeachableModel, NeuralModel, Sampler}
    assert sorted(BUILT_IN) == sorted(ALL_MODELS)
    assert ours - bases == set(map(find_model, ALL_MODELS))
    assert {kind for kind in ours if issubclass(kind, TopicModule)} == {*map(find_model, NETWORKS)}


@every_model
def test_planted_themes_are_recovered(name):
    model = fitted(name)
    assert nmi(THEMES, model.predict(TEXTS)) > 0.95
    assert nmi(HELD_OUT_THEMES, model.predict(HELD_OUT)) > 0.93
    themes = [sorted({theme_of(word) for word in words}) for words in model.top_words(10)]
    assert sorted(themes) == [[0], [1], [2]]
    assert_proportions(model.components_, (3, len(model.vocabulary_)))


@every_model
def test_texts_without_a_word_pair_lean_to_their_words_topic(name):
    rng = np.random.default_rng(0)
    tickets = [" ".join(rng.choice(words, 4, replace=False)) for words in [BILLING, SPEED] * 30]
    with short_warm_start(100):
        model = make(name, 2, **({"max_epochs": 20} if trains(name) else {}))
        model.fit([*tickets, "refund", "slow slow"])
    billing, speed = model.predict(tickets[:2])
    theta = model.transform(["refund", "slow slow"])
    assert billing != speed
    assert min(theta[0, billing], theta[1, speed]) > 0.55


@every_model
def test_a_texts_row_does_not_depend_on_its_batch(name):
    model, text = fitted(name), HELD_OUT[0]
    others = [*TEXTS[:499], " ".join(TEXTS[:80])]
    alone = model.transform([text])
    among = model.transform([*others[:250], text, *others[250:]])[250]
    np.testing.assert_allclose(among, alone[0], atol=1e-5)
    np.testing.assert_allclose(model.transform([text] * 20), alone.repeat(20, 0), atol=1e-5)


@every_model
def test_fit_transform_equals_fit_then_transform(name):
    np.testing.assert_array_equal(fitted_theta(name), fitted(name).transform(TEXTS))


@every_model
@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda m: pickle.loads(pickle.dumps(m))])
def test_copies_answer_alike_and_are_edited_apart(name, duplicate):
    model = fitted(name)
    twin = duplicate(model)
    np.testing.assert_array_equal(twin.transform(TEXTS), fitted_theta(name))
    twin.merge_topics([0, 1])
    assert (len(model.top_words()), len(twin.top_words())) == (3, 2)


@every_model
def test_a_saved_model_is_plain_data_and_answers_alike(name, tmp_path):
    model = fitted(name)
    model.save(tmp_path)
    assert sorted(path.suffix for path in tmp_path.iterdir()) == [".json", ".safetensors"]
    loaded = TopicModel.load(tmp_path, device="cpu")
    np.testing.assert_array_equal(loaded.transform(TEXTS), fitted_theta(name))
    assert (loaded.top_words(), loaded.score(HELD_OUT)) == (
        model.top_words(),
        model.score(HELD_OUT),
    )


@every_model
def test_it_predicts_hidden_words_better_than_chance(name):
    model = fitted(name)
    assert model.score(HELD_OUT) > -np.log(len(model.vocabulary_)) + 0.5


@every_model
def test_a_text_without_a_known_word_has_a_row_and_no_topic(name):
    model = fitted(name)
    assert_proportions(model.transform(["", "the of"]), (2, 3))
    assert model.predict(["", "the of"]).tolist() == [-1, -1]
    assert model.transform([]).shape == (0, 3)


@every_model
def test_the_order_of_the_rows_changes_nothing(name):
    order = np.random.default_rng(0).permutation(len(TEXTS))
    first, second = quick_fit(name), quick_fit(name, [TEXTS[row] for row in order])
    np.testing.assert_allclose(first.transform(TEXTS), second.transform(TEXTS), atol=1e-5)
    assert first.top_words() == second.top_words()
