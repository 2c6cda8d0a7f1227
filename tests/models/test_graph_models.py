"""What DWGTM and GraphBTM do with their defaults: learn from a random start, by their edges."""

import json
from unittest.mock import patch

import numpy as np
import pandas as pd
import pytest
import torch
from safetensors import safe_open
from safetensors.numpy import load_file, save_file

from planted import planted
from saved_models import FOLDER
from topicgraph import TopicGraphError, TopicModel
from topicgraph.models import Documents
from topicgraph.models.registry import find_model
from topicgraph.training.checkpoint import FILE_NAME
from topicgraph.vectors import word_vectors
from zoo import TEXTS, THEMES, fitted, nmi, public_corpus, training_data

both = pytest.mark.parametrize("name", ["dwgtm", "graphbtm"])


def fit(name, texts=TEXTS, num_topics=3, options=None, **params):
    params = {"word_vectors": "none", "device": "cpu"} | params
    return TopicModel(name, num_topics, model_options=options, **params).fit(texts)


@both
def test_the_topics_come_from_training(name):
    texts, themes = planted([60] * 6, length=4, words_per_theme=25)

    def score(steps):
        model = fit(name, texts, 6, max_steps=steps, min_df=1)
        assert (model._state().model.warm_start, model._state().model.ranking) == (None, "weight")
        return nmi(themes, model.predict(texts))

    assert score(0) < 0.6
    assert score(None) > 0.85  # From some starts, two of the six themes share a topic.


def test_dwgtms_edges_help_on_real_titles(data_dir):
    texts, labels = public_corpus(data_dir, "googlenews")
    whole, without = (
        nmi(labels, fit("dwgtm", texts, 50, {"edges": edges}, min_df=10).predict(texts))
        for edges in (True, False)
    )
    assert whole > max(0.78, without + 0.015)


@both
def test_a_warm_start_is_labelled(name):
    assert fitted(name)._state().model.warm_start == "spectral"


@both
def test_without_edges_the_printed_encoder_sees_each_word_alone(name):
    data = training_data(TEXTS[:40])

    def encoded(edges):
        with torch.random.fork_rng([]):
            torch.manual_seed(0)
            model = find_model(name)(data.corpus.num_words, 3, variant="paper", edges=edges).eval()
        model.prepare(data)
        if name == "dwgtm":
            layers = model.encoder.conv2.lin(model.encoder.conv1.lin.weight.T.tanh()).tanh()
            return model.encode_words(), layers
        batch = model.collate(Documents(data.corpus), torch.tensor([[0]]))
        no_edges = torch.empty(2, 0, dtype=torch.long)
        alone = model.encoder(batch.n_id, no_edges)
        return model.encode(batch), model.mlp(model.lin(torch.nn.functional.normalize(alone)))

    torch.testing.assert_close(*encoded(False))
    assert not torch.allclose(*encoded(True))


def test_a_mini_corpus_holds_texts_of_one_theme():
    data = training_data()
    model = find_model("graphbtm")(data.corpus.num_words, 3)
    model.prepare(type(data)(corpus=data.corpus))
    given = torch.from_numpy(np.random.default_rng(0).integers(len(TEXTS), size=(200, 3)))
    rows = model.choose_partners(given)
    assert torch.equal(rows[:, 0], given[:, 0])
    assert (rows[:, 1:] != rows[:, :1]).all()
    themes = np.asarray(THEMES)[rows.numpy()]
    assert (themes == themes[:, :1]).mean() > 0.95


@both
def test_a_word_of_one_text_gets_the_topic_of_its_vector(name, tmp_path):
    rng = np.random.default_rng(0)
    texts, themes = planted([60] * 3)
    rare = [f"rare{letter}{theme}" for theme in range(3) for letter in "abcd"]
    theme_of = {
        word: theme for text, theme in zip(texts, themes, strict=True) for word in text.split()
    }
    theme_of |= {word: int(word[-1]) for word in rare}
    vectors = np.eye(8)[list(theme_of.values())] + rng.normal(0, 0.1, (len(theme_of), 8))
    pd.DataFrame(vectors, list(theme_of)).to_csv(tmp_path / "v.txt", sep=" ", header=False)

    model = fit(name, [*texts, *rare], word_vectors=tmp_path / "v.txt", max_steps=40)
    assert nmi([*themes, *np.repeat(range(3), 4)], model.predict([*texts, *rare])) > 0.95
    assert (fit(name, [*texts, *rare], max_steps=0).predict(rare) == -1).all()


@pytest.mark.parametrize(
    ("texts", "source"),
    [
        (["the card is late", "the van is not here", "my card and the van"], "minilm"),
        (
            ["die Karte ist zu spät", "der Wagen ist nicht da", "die Karte und der Wagen"],
            "multilingual",
        ),
        (["无法登录账户", "登录密码错误", "账户密码错误"], "multilingual"),
    ],
)
def test_the_default_vectors_suit_the_language(texts, source):
    def embed(vocabulary, name):
        return np.random.default_rng(0).standard_normal((len(vocabulary), 4), np.float32)

    with patch.object(word_vectors, "_embed_cached", embed):
        model = TopicModel("dwgtm", 2, max_steps=1, device="cpu").fit(texts * 3)
    assert model._state().notes["word_vectors"]["source"] == source


@pytest.mark.parametrize(
    ("name", "options", "needed"),
    [
        ("dwgtm", {"mlp_channels": [8]}, "paper"),
        ("dwgtm", {"variant": "paper", "balance_weight": 1}, "tied"),
        ("graphbtm", {"batch_norm": True}, "paper"),
        ("graphbtm", {"variant": "paper", "entropy_weight": 1}, "tied"),
        ("graphbtm", {"variant": "authors", "normalize": False, "edges": False}, "paper"),
    ],
)
def test_a_setting_that_the_variant_would_ignore_is_refused(name, options, needed):
    with pytest.raises(TopicGraphError, match=f"{[*options][-1]}.* does nothing.*{needed}"):
        fit(name, options=options)


@both
@pytest.mark.parametrize("version", ["v1", "v2"])
def test_an_older_model_is_refitted_as_it_was_fitted(name, version):
    model = TopicModel.load(FOLDER / version / name, device="cpu")
    options = model._state().options
    assert model.set_params(max_epochs=0).fit(TEXTS[:40])._state().options == options
    assert (options["variant"], options["ranking"]) == ("paper", "cohesion")


@both
def test_an_older_checkpoint_is_of_the_printed_network(name, tmp_path):
    options, path = {"variant": "paper"}, tmp_path / FILE_NAME
    fit(name, options=options, max_epochs=1, checkpoint_dir=tmp_path)
    with safe_open(path, "np") as file:
        run = json.loads(file.metadata()["run"])
    for setting in ("variant", "edges", "word_dropout", "balance_weight"):
        del run["signature"][f"model.{setting}"]
    tensors = {key: value.copy() for key, value in load_file(path).items()}
    save_file(tensors, path, {"run": json.dumps(run)})

    again = {"max_epochs": 2, "checkpoint_dir": tmp_path, "resume": True}
    with pytest.raises(TopicGraphError, match=r"differs in .*variant"):
        fit(name, **again)
    resumed, whole = fit(name, options=options, **again), fit(name, options=options, max_epochs=2)
    np.testing.assert_array_equal(resumed.components_, whole.components_)
