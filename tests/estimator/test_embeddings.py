"""Sentence vectors, given or computed."""

import numpy as np
import pandas as pd
import pytest
import torch
from scipy import sparse
from sklearn.pipeline import Pipeline

from planted import planted
from topicgraph import TopicGraphError, TopicModel
from topicgraph.vectors.sentences import SentenceEncoder
from zoo import TEXTS, assert_proportions, fitted, make, nmi

# The words say nothing about the themes; the vectors do.
BLAND = planted([300], length=4)[0]
THEMES = np.arange(300) % 3
VECTORS = np.eye(16)[THEMES] + np.random.default_rng(0).normal(0, 0.1, (300, 16))


@pytest.fixture(scope="module")
def model():
    return make().fit(BLAND, embeddings=VECTORS)


def test_vectors_separate_what_words_cannot(model):
    assert nmi(THEMES, make().fit(BLAND).predict(BLAND)) < 0.1
    assert nmi(THEMES, model.predict(BLAND, embeddings=VECTORS)) > 0.9


def test_a_row_depends_on_its_own_text_and_the_direction_of_its_vector(model):
    theta = model.transform(BLAND, embeddings=VECTORS)
    np.testing.assert_array_equal(make().fit_transform(iter(BLAND), embeddings=VECTORS), theta)
    mixed = model.transform(["", BLAND[7]], embeddings=50 * VECTORS[6:8])
    np.testing.assert_allclose(mixed[1], theta[7], atol=1e-5)
    assert model.transform([], embeddings=VECTORS[:0]).shape == (0, 3)


@pytest.mark.parametrize(
    "wrap",
    [
        np.ndarray.tolist,
        pd.DataFrame,
        lambda vectors: pd.Series(list(vectors)),
        lambda vectors: torch.tensor(vectors, requires_grad=True).bfloat16(),
    ],
)
def test_vectors_come_in_any_dense_form(model, wrap):
    theta = model.transform(BLAND, embeddings=wrap(VECTORS))
    np.testing.assert_allclose(theta, model.transform(BLAND, embeddings=VECTORS), atol=0.02)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("vectors", [np.zeros((300, 4)), np.ones((300, 1)), 1e30 * VECTORS])
def test_odd_vectors_give_a_finite_result(vectors):
    assert_proportions(make().fit_transform(BLAND, embeddings=vectors), (300, 3))


@pytest.mark.parametrize(
    ("vectors", "message"),
    [
        (None, "16 values"),
        (VECTORS[:, :8], "16 values, not 8"),
        (VECTORS[:-1], "300 documents"),
        (VECTORS[:, 0], "shape"),
        (np.where(np.arange(300)[:, None] == 5, np.nan, VECTORS), "Row 5"),
        (sparse.csr_array(VECTORS), "dense matrix"),
        ([[1.0], [1.0, 2.0]], "dense matrix"),
    ],
)
def test_wrong_vectors_are_refused(model, vectors, message):
    with pytest.raises(TopicGraphError, match=message):
        model.transform(BLAND, embeddings=vectors)


def test_vectors_are_refused_where_they_have_no_use():
    with pytest.raises(TopicGraphError, match="without embeddings"):
        fitted("spectral").transform(BLAND, embeddings=VECTORS)
    with pytest.raises(TopicGraphError, match="takes no sentence vectors"):
        make("prodlda").fit(BLAND, embeddings=VECTORS)


def test_vectors_pass_through_a_pipeline_a_save_and_the_views(model, tmp_path):
    pipeline = Pipeline([("topics", make())]).fit(BLAND, topics__embeddings=VECTORS)
    pipeline["topics"].save(tmp_path)
    loaded = TopicModel.load(tmp_path, device="cpu")
    theta = loaded.transform(BLAND, embeddings=VECTORS)
    np.testing.assert_array_equal(theta, model.transform(BLAND, embeddings=VECTORS))
    assert len(loaded.examples(BLAND, embeddings=VECTORS)) == 9
    assert np.isfinite(loaded.score(BLAND, embeddings=VECTORS))


def test_an_encoders_folder_is_found_from_elsewhere_and_after_a_move(tmp_path, monkeypatch):
    asked = []

    def encode(self, texts):
        asked.append(self.name_or_folder)
        return VECTORS[: len(texts)].astype(np.float32)

    monkeypatch.setattr(SentenceEncoder, "encode", encode)
    (tmp_path / "project/encoder").mkdir(parents=True)
    monkeypatch.chdir(tmp_path / "project")
    make(sentence_encoder="encoder").fit(BLAND).save("model")
    monkeypatch.chdir(tmp_path)
    TopicModel.load("project/model").transform(BLAND)
    (tmp_path / "project").rename("moved")
    monkeypatch.chdir("moved")
    TopicModel.load("model").transform(BLAND)
    assert asked == [str(tmp_path / "project/encoder")] * 2 + ["encoder"]


def test_a_real_encoder_is_saved_by_name_and_ignores_the_batch(tmp_path, capfd):
    texts = [*TEXTS[:40], None]
    model = make(sentence_encoder="sentence-transformers/all-MiniLM-L6-v2")
    theta = model.fit_transform(iter(texts))
    model.save(tmp_path)
    loaded = TopicModel.load(tmp_path, device="cpu")
    np.testing.assert_allclose(loaded.transform(texts[3:4])[0], theta[3], atol=1e-5)
    assert loaded.transform([]).shape == (0, 3)
    assert loaded.predict([None]).tolist() == [-1]
    assert sum(path.stat().st_size for path in tmp_path.iterdir()) < 500_000
    assert tuple(capfd.readouterr()) == ("", "")
