"""The classes of docs/extending.md, used as from a notebook."""

import copy
import re
from contextlib import chdir
from pathlib import Path

import numpy as np
import pytest

from topicgraph import TopicGraphError, TopicModel
from topicgraph.models import registry
from zoo import HELD_OUT, TEXTS, THEMES, nmi

PAGE = Path(__file__).parents[2] / "docs" / "extending.md"


@pytest.fixture(scope="module")
def notebook(tmp_path_factory):
    cells = re.findall(r"^```python\n(.*?)^```", PAGE.read_text("utf-8"), re.DOTALL | re.MULTILINE)
    namespace = {"__name__": "__main__"}
    with chdir(tmp_path_factory.mktemp("notebook")):
        exec("\n".join(cells), namespace)
    return namespace


@pytest.mark.parametrize(
    ("name", "options"), [("Leaders", {"min_cosine": 0.1}), ("SummedWords", {"channels": 8})]
)
def test_a_class_is_fitted_saved_and_loaded(notebook, name, options, tmp_path, monkeypatch):
    model = TopicModel(notebook[name], 3, model_options=options, max_epochs=2, device="cpu")
    assert model.write_results(TEXTS, tmp_path, fit=True, workbook=False)["model"] == name
    assert nmi(THEMES, model.predict(TEXTS)) > 0.6

    monkeypatch.setattr(registry, "_GIVEN", {})  # As in a new process.
    with pytest.raises(TopicGraphError, match=r"load\(path, model="):
        TopicModel.load(tmp_path / "model")
    loaded = TopicModel.load(tmp_path / "model", model=notebook[name], device="cpu")
    np.testing.assert_allclose(loaded.transform(HELD_OUT), model.transform(HELD_OUT), atol=1e-5)
    assert (loaded.top_words(), loaded.model_options) == (model.top_words(), options)
    assert loaded.set_params(num_topics=2).fit(TEXTS).components_.shape[0] == 2


def test_a_class_may_choose_its_number_of_topics(notebook):
    for count in (2, 5):
        texts = [f"theme{k} detail{k}{letter}" for k in range(count) for letter in "abc"] * 3
        assert len(TopicModel(notebook["Leaders"]).fit(texts).top_words()) == count


@pytest.mark.parametrize(
    ("name", "option"), [("Leaders", "min_cosine"), ("SummedWords", "channels")]
)
def test_its_options_are_checked(notebook, name, option):
    with pytest.raises(TopicGraphError, match=rf"model_options\['{option}'\]='many'"):
        TopicModel(notebook[name], model_options={option: "many"}).fit(TEXTS)


def test_a_decoder_without_a_weight_works_to_the_end(notebook, tmp_path):
    settings = {"max_epochs": 20, "learning_rate": 0.02, "device": "cpu"}
    model = TopicModel(notebook["TiedWords"], 3, **settings)
    model.write_results(TEXTS, tmp_path, fit=True, workbook=False)
    assert nmi(THEMES, model.predict(TEXTS)) > 0.6

    loaded = TopicModel.load(tmp_path / "model", model=notebook["TiedWords"], device="cpu")
    np.testing.assert_allclose(loaded.transform(HELD_OUT), model.transform(HELD_OUT), atol=1e-5)
    assert loaded.top_words() == model.top_words()
    assert copy.deepcopy(model).top_words() == model.top_words()  # As a pickle takes its state.
    assert loaded.score(HELD_OUT) > -np.log(len(model.vocabulary_))


def test_a_decoder_without_a_weight_refuses_a_warm_start(notebook):
    class Warm(notebook["TiedWords"]):
        def __init__(self, *args, **options):
            super().__init__(*args, **options)
            self.init = "spectral"

    with pytest.raises(TopicGraphError, match=r"no weight.*random"):
        TopicModel(Warm, 3, max_epochs=1, device="cpu").fit(TEXTS)
