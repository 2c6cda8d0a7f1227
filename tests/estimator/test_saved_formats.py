"""Models saved by earlier releases give the answers that they gave then."""

import json

import numpy as np
import pytest

from saved_models import FOLDER, outputs
from topicgraph import TopicModel
from topicgraph.models.neural import spectral
from topicgraph.store.model_files import FORMAT_VERSION
from topicgraph.topics import ranking
from topicgraph.topics.counts import TermCounts
from zoo import ALL_MODELS

NUMBERS = ("theta", "score", "components", "shares")


def occurring(top_words, topics):
    """Counted topics once filled their lists with terms that none of their texts held."""
    if not isinstance(topics.words, TermCounts):
        return top_words
    counts = [topics.words.counts[topics.mapping == k].sum(0) for k in range(len(topics))]
    return [
        [word for word in words if row[topics.vocabulary.index(word)]]
        for words, row in zip(top_words, counts, strict=True)
    ]


def check(folder):
    expected = json.loads((folder / "expected.json").read_text())
    model = TopicModel.load(folder, device="cpu")
    found = outputs(model, **expected["given"])
    for key, value in expected["outputs"].items():
        if key == "top_words":
            assert found[key] == occurring(value, model._state().topics)
        elif key in NUMBERS:
            np.testing.assert_allclose(found[key], value, rtol=1e-4, atol=1e-5, err_msg=key)
        else:
            assert found[key] == value, key


@pytest.mark.parametrize(
    "folder", sorted(FOLDER.glob("v*/*")), ids=lambda p: "/".join(p.parts[-2:])
)
def test_a_saved_model_loads_whole(folder):
    check(folder)


def test_the_current_format_has_a_saved_copy_of_every_model():
    assert {path.name for path in (FOLDER / f"v{FORMAT_VERSION}").iterdir()} >= set(ALL_MODELS)


def test_saved_models_keep_their_own_constants(monkeypatch):
    monkeypatch.setattr(spectral, "_THEME_SCALE", 3.0)
    monkeypatch.setattr(ranking.RankingRules.__init__, "__defaults__", (1, 1, 0.5))
    for folder in FOLDER.glob("v*/spectral*"):
        check(folder)


@pytest.mark.parametrize("folder", sorted(FOLDER.glob("v1/*")), ids=lambda path: path.name)
def test_a_model_of_format_1_can_be_saved_again(folder, tmp_path):
    TopicModel.load(folder, device="cpu").save(tmp_path)
    (tmp_path / "expected.json").write_bytes((folder / "expected.json").read_bytes())
    check(tmp_path)
