"""``TopicModel`` among scikit-learn, gensim and pyLDAvis."""

import logging
import random

import numpy as np
import pandas as pd
import pytest
import torch
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.utils import estimator_html_repr

from topicgraph import TopicGraphError, TopicModel
from zoo import (
    HELD_OUT,
    HELD_OUT_THEMES,
    TEXTS,
    THEMES,
    every_model,
    fitted,
    fitted_theta,
    make,
    quick_fit,
    run_python,
)

CONTAINERS = {
    "tuple": tuple,
    "generator": lambda texts: (text for text in texts),
    "array": np.array,
    "column": lambda texts: pd.Series(texts, index=range(len(texts), 0, -1)),
    "categories": lambda texts: pd.Series(texts, dtype="category"),
    "table of one column": lambda texts: pd.DataFrame({"text": texts}),
    "token lists": lambda texts: [text.split() for text in texts],
}


@pytest.mark.parametrize("container", CONTAINERS)
def test_any_container_gives_the_lists_result(container):
    wrap, model = CONTAINERS[container], make()
    np.testing.assert_array_equal(model.fit_transform(wrap(TEXTS)), fitted_theta("spectral"))
    np.testing.assert_array_equal(model.transform(wrap(TEXTS)), fitted_theta("spectral"))
    assert len(model.examples(wrap(TEXTS))) == 9


def test_it_is_a_step_of_a_pipeline():
    pipeline = make_pipeline(make(), LogisticRegression()).fit(TEXTS, THEMES)
    assert pipeline.score(HELD_OUT, HELD_OUT_THEMES) > 0.95
    assert "TopicModel" in estimator_html_repr(pipeline)


def test_it_gives_pandas_output_when_asked():
    column = CONTAINERS["column"](TEXTS)
    table = make().set_output(transform="pandas").fit_transform(column)
    assert table.columns.tolist() == ["topic0", "topic1", "topic2"]
    assert table.index.equals(column.index)


def test_grid_search_needs_no_labels():
    search = GridSearchCV(make(), {"num_topics": [2, 3]}, cv=2, error_score="raise").fit(TEXTS)
    assert search.best_params_ == {"num_topics": 3}


def test_a_clone_has_the_settings_but_no_topics(tmp_path):
    model = fitted("graphbtm").set_params(model_options={"sample_size": 2}, stop_words=["a"])
    twin = clone(model)
    assert twin.get_params() == model.get_params()
    assert not hasattr(twin, "components_")
    for use in (twin.transform, twin.predict, twin.examples, lambda _: twin.save(tmp_path)):
        with pytest.raises(NotFittedError):
            use(TEXTS)


def test_fitting_again_forgets_the_edits():
    model = fitted("spectral").rename_topics({0: "a"}).merge_topics([1, 2]).fit(TEXTS)
    assert model.topic_names_ == fitted("spectral").topic_names_


def test_it_trains_where_the_caller_has_turned_gradients_off():
    with torch.no_grad():
        np.testing.assert_array_equal(make().fit_transform(TEXTS), fitted_theta("spectral"))


@pytest.mark.parametrize(
    ("params", "message"),
    [
        ({"model": "spectrl"}, "Did you mean spectral"),
        ({"num_topics": 1}, "num_topics=1"),
        ({"num_topics": 2.5}, "num_topics=2.5"),
        ({"model_options": {"neighbours": 3}}, "Did you mean neighbors"),
        ({"model_options": {"init": "warm"}}, r"model_options\['init'\]='warm'"),
        ({"model_options": {"num_topics": 3}}, "argument of its own"),
        ({"model": "graphbtm", "model_options": {"sample_size": 0}}, r"\['sample_size'\]=0"),
        ({"learning_rate": float("nan")}, "learning_rate=nan"),
        ({"batch_size": 0}, "batch_size=0"),
        ({"precision": "half"}, "bfloat16"),
        ({"device": "gpu"}, "cuda"),
        ({"device": "cuda:99"}, "GPU"),
        ({"random_state": -1}, "random_state=-1"),
        ({"resume": True}, "checkpoint_dir"),
        ({"word_vectors": np.eye(3)}, "word_vectors cannot be of type ndarray"),
        ({"model": "dwgtm", "sentence_encoder": "any"}, "takes no sentence vectors"),
    ],
)
def test_a_bad_setting_is_named_before_any_text_is_read(params, message):
    texts = iter(TEXTS)
    with pytest.raises(TopicGraphError, match=message):
        TopicModel(**{"model": "spectral"} | params).fit(texts)
    assert next(texts) == TEXTS[0]


@every_model
@pytest.mark.filterwarnings("error")
def test_it_is_quiet_and_leaves_the_global_generators_alone(name, tmp_path, capfd, caplog):
    def states():
        numpy_state = np.random.get_state()  # noqa: NPY002
        return random.getstate(), str(numpy_state[1].tolist()), numpy_state[2], torch_state()

    def torch_state():
        return torch.get_rng_state().tolist()

    before = states()
    quick_fit(name, word_vectors="corpus", random_state=None).save(tmp_path)
    model = TopicModel.load(tmp_path)
    for use in (model.transform, model.score, model.health, model.examples):
        use(TEXTS)
    assert states() == before
    assert tuple(capfd.readouterr()) == ("", "")
    assert [record for record in caplog.records if record.levelno >= logging.WARNING] == []


def test_verbose_shows_progress_on_a_terminal(capfd, monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    make(verbose=2).fit(TEXTS)
    assert "loss" in capfd.readouterr().err


def test_the_seed_decides():
    def theta(random_state):
        return quick_fit("prodlda", random_state=random_state).transform(TEXTS)

    assert np.array_equal(theta(np.random.RandomState(1)), theta(np.random.RandomState(1)))
    assert not np.array_equal(theta(0), theta(1))
    assert not np.array_equal(theta(None), theta(None))


def test_two_processes_write_the_same_bytes(tmp_path):
    code = """
        import sys, zoo
        tied = [f"{text} tie{row // 2}x" for row, text in enumerate(zoo.TEXTS[:120])]
        for name in zoo.MODELS:
            model = zoo.quick_fit(name, tied, min_df=2, max_words=110, stop_words={"a", "b", "c"})
            assert 0 < sum(word.startswith("tie") for word in model.vocabulary_) < 60
            model.save(f"{sys.argv[1]}/{name}")
    """
    runs = [run_python(code, tmp_path / seed, PYTHONHASHSEED=seed) for seed in "12"]
    assert [run.wait(300) for run in runs] == [0, 0]
    first, second = ([p.read_bytes() for p in sorted(tmp_path.glob(f"{s}/*/*"))] for s in "12")
    assert len(first) == 8
    assert first == second


@every_model
def test_gensim_scores_the_topics(name):
    from gensim.corpora import Dictionary
    from gensim.models import CoherenceModel

    model = fitted(name)
    texts = model.tokenize(TEXTS)
    scorer = CoherenceModel(
        topics=model.top_words(10),
        texts=texts,
        dictionary=Dictionary(texts),
        coherence="c_npmi",
        processes=1,
    )
    assert scorer.get_coherence() > 0.1


def test_pyldavis_draws_the_topics():
    pyldavis = pytest.importorskip("pyLDAvis")
    model = fitted("spectral")
    arguments = model.to_pyldavis([*TEXTS, ""])
    prepared = pyldavis.prepare(
        **arguments, sort_topics=False, mds="tsne", n_jobs=1, lambda_step=0.5
    )
    shares = prepared.topic_coordinates["Freq"] / 100
    np.testing.assert_allclose(shares, model.topics_table()["share"], atol=1e-4)
    assert model.top_words(1)[0][0] in prepared.to_json()
