"""A model of someone else's can do all that ours can, by declaring it."""

import copy

import numpy as np
import pytest
from sklearn.cluster import KMeans

from planted import planted
from topicgraph import TopicGraphError, TopicModel
from topicgraph.models import EditableModel, Placement
from topicgraph.support.matrices import unit
from zoo import nmi

TEXTS, THEMES = planted([60] * 4)
OLD = [text for text, theme in zip(TEXTS, THEMES, strict=True) if theme < 3]


class Centroids(EditableModel):
    """A text goes to the part that owns its nearest centroid. Later words are ignored."""

    chooses_num_topics = True
    trains = False

    def fit(self, data, run):
        self.width = data.corpus.num_words
        self.centers = np.empty((0, self.width))
        self.centers = self._with(data, run.num_topics or 2).centers

    def place(self, inputs):
        cosines = self._bags(inputs) @ self.centers.T
        theta = np.eye(len(self.centers))[cosines.argmax(1)]
        return Placement(theta, cosines.argmax(1), fits=cosines.max(1) > 0.2)

    def topic_vectors(self):
        return self.centers

    def can_read(self, inputs):
        return self._bags(inputs).any(1)

    def split(self, parts, texts, into):
        edited = self._with(texts, into)
        edited.centers[parts] = 0
        return edited

    def add(self, examples, pool, usual_size):
        return self._with(examples, 1)

    def correct(self, texts, parts):
        raise TopicGraphError("Centroids cannot be corrected.")

    def grow(self, texts):
        return self

    def state(self):
        return {"centers": self.centers}

    def restore(self, state, sizes, device):
        self.centers = state["centers"]
        self.width = self.centers.shape[1]

    def _bags(self, inputs):
        return unit(inputs.corpus.counts[:, : self.width].toarray().astype(float))

    def _with(self, texts, count):
        found = KMeans(count, n_init=5, random_state=0).fit(self._bags(texts))
        edited = copy.copy(self)
        edited.centers = np.vstack([self.centers, unit(found.cluster_centers_)])
        return edited


def test_a_plugin_chooses_its_count_takes_edits_and_tells_misfits(tmp_path):
    model = TopicModel(Centroids, 4).fit(TEXTS)
    merged = model.merge_topics([0, 1]).topic_ids_[0]
    model.split_topic(merged, TEXTS).add_topic("Mine", TEXTS[:1]).update(TEXTS).save(tmp_path)
    loaded = TopicModel.load(tmp_path, model=Centroids)
    assert loaded.topic_ids_ == ["T1", "T3", "T4", "T5", "T6"]
    assert nmi(THEMES, loaded.predict(TEXTS)) > 0.9
    assert loaded.assign([TEXTS[0], "zzz"])["fits"].tolist() == [True, False]
    assert len(TopicModel(Centroids).fit(OLD).topic_ids_) == 2


def test_every_edit_is_recorded_in_the_run_without_its_texts(tmp_path):
    model = TopicModel(Centroids, 4).fit(TEXTS).rename_topics({0: "Fees"}).drop_topics("T4")
    model.split_topic("Fees", TEXTS).save(tmp_path / "saved")
    metrics = TopicModel.load(tmp_path / "saved").write_results(TEXTS, tmp_path / "run")
    assert [edit.pop("moved_topic_ids") for edit in metrics["edits"]] == [[], [], ["T1", "T5"]]
    assert metrics["edits"] == [
        {"edit": "rename", "topic_ids": ["T1"], "new_topic_ids": []},
        {"edit": "drop", "topic_ids": ["T4"], "new_topic_ids": []},
        {"edit": "split", "topic_ids": ["T1"], "new_topic_ids": ["T5"]},
    ]


@pytest.mark.parametrize("model", ["distilled", Centroids])
@pytest.mark.parametrize("setting", [{"max_epochs": 5}, {"checkpoint_dir": "run"}])
def test_a_model_that_is_not_trained_refuses_training_and_names_one_that_is(model, setting):
    with pytest.raises(TopicGraphError, match=f"takes no {next(iter(setting))}.*'spectral'"):
        TopicModel(model, **setting).fit(TEXTS)
