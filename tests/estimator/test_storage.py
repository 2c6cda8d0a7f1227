"""Saving and loading."""

import json
import pickle
import sys

import numpy as np
import pandas as pd
import pytest
import safetensors.torch
from sklearn.base import clone

from topicgraph import TopicGraphError, TopicModel
from topicgraph.store.locks import locked
from topicgraph.store.migrations import FORMAT_VERSION
from topicgraph.store.model_files import _checksum, _weights_name
from zoo import MODELS, TEXTS, every_model, fitted, fitted_theta, make, quick_fit, run_python


@pytest.fixture
def folder(tmp_path):
    fitted("spectral").save(tmp_path / "model")
    return tmp_path / "model"


def edit(folder, **changes):
    path = folder / "model.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


def forge(folder, **changes):
    edit(folder, **changes)
    edit(folder, checksum=_checksum(json.loads((folder / "model.json").read_text())))


def test_a_new_process_needs_nothing_but_the_folder(tmp_path):
    vectors = tmp_path / "vectors.txt"
    words = fitted("spectral").vocabulary_
    rows = np.random.default_rng(0).standard_normal((len(words), 4))
    pd.DataFrame(rows, words).to_csv(vectors, sep=" ", header=False)
    models = [quick_fit(name, word_vectors=vectors, init="random") for name in MODELS]
    assert models[1].history_[0]["semantic"] > 0
    models += map(fitted, MODELS)
    for number, model in enumerate(models):
        model.save(tmp_path / str(number))
    (tmp_path / "pickled").write_bytes(pickle.dumps(models))
    vectors.unlink()
    code = """
        import pickle, sys, pathlib, numpy, zoo
        folder = pathlib.Path(sys.argv[1])
        models = pickle.loads((folder / "pickled").read_bytes())
        models += [zoo.TopicModel.load(folder / str(n), device="cpu") for n in range(len(models))]
        numpy.save(folder / "theta", [model.transform(zoo.TEXTS) for model in models])
    """
    assert run_python(code, tmp_path, TOPICGRAPH_CACHE=str(tmp_path / "empty")).wait(300) == 0
    expected = [model.transform(TEXTS) for model in models]
    np.testing.assert_array_equal(np.load(tmp_path / "theta.npy"), expected * 2)


@every_model
def test_a_loaded_model_is_the_same_estimator(name, tmp_path):
    model = fitted(name)
    model.save(tmp_path)
    loaded = TopicModel.load(str(tmp_path), device="cpu")
    assert loaded.get_params() == model.get_params()
    assert (loaded.history_, loaded.vocabulary_) == (model.history_, model.vocabulary_)
    assert loaded.top_words(90) == model.top_words(90)
    assert loaded.score(TEXTS) == model.score(TEXTS)
    np.testing.assert_array_equal(loaded.components_, model.components_)


@pytest.mark.parametrize("kind", [list, set, np.array, pd.Series])
def test_a_loaded_model_can_be_fitted_again(kind, tmp_path):
    stop_words = fitted("spectral").vocabulary_[:2]
    model = make(num_topics=np.int64(3), stop_words=kind(stop_words)).fit(TEXTS)
    model.save(tmp_path)
    again = clone(TopicModel.load(tmp_path, device="cpu")).fit(TEXTS)
    np.testing.assert_array_equal(again.transform(TEXTS), model.transform(TEXTS))


@every_model
def test_the_folder_holds_no_training_text(name, tmp_path):
    footer = "sent from marguerite mobile please forgive brevity typos"
    texts = [f"{text}. {footer}" for text in TEXTS[:200]] + [f"{TEXTS[0]} confidential"]
    quick_fit(name, texts).save(tmp_path)
    assert sorted(path.suffix for path in tmp_path.iterdir()) == [".json", ".safetensors"]
    content = b"".join(path.read_bytes() for path in tmp_path.iterdir())
    pairs = [" ".join(text.split()[:2]) for text in texts]
    assert [part for part in ["confidential", footer, *pairs] if part.encode() in content] == []
    tensors = safetensors.torch.load_file(next(tmp_path.glob("*.safetensors")))
    assert all(len(texts) not in tensor.shape for tensor in tensors.values())


@pytest.mark.parametrize("pattern", ["model.json", "*.safetensors"])
@pytest.mark.parametrize("kept", [0, 0.5, 0.99, None])
def test_a_truncated_or_missing_file_is_a_plain_error(folder, pattern, kept):
    path = next(folder.glob(pattern))
    content = path.read_bytes()
    path.unlink()
    if kept is not None:
        path.write_bytes(content[: int(kept * len(content))])
    with pytest.raises(TopicGraphError, match=r"^[^\n]*(damaged|no model in)[^\n]*$"):
        TopicModel.load(folder)
    fitted("spectral").save(folder)
    assert len(TopicModel.load(folder).top_words()) == 3


def test_a_wrong_value_in_any_field_is_a_plain_error_or_harmless(folder):
    index = json.loads((folder / "model.json").read_text())
    refused = 0
    for wrong in (None, "x", [[-7]]):
        changes = [{key: wrong} for key in index if (key, wrong) != ("sentence_encoder", "x")]
        changes += [{"topics": index["topics"] | {key: wrong}} for key in index["topics"]]
        for change in changes:
            edit(folder, **index | change)
            try:
                model = TopicModel.load(folder, device="cpu")
                theta = model.transform(TEXTS)
            except TopicGraphError:
                refused += 1
            else:
                np.testing.assert_array_equal(theta, fitted_theta("spectral"))
                assert model.top_words() == fitted("spectral").top_words(), change
    assert refused > 30


def test_a_newer_format_asks_for_an_upgrade(folder):
    edit(folder, format_version=FORMAT_VERSION + 1)
    with pytest.raises(TopicGraphError, match=rf"version {FORMAT_VERSION + 1}.*Upgrade"):
        TopicModel.load(folder)


def test_a_runs_folder_points_to_its_model(folder):
    with pytest.raises(TopicGraphError, match=r"Use .*model"):
        TopicModel.load(folder.parent)


def test_nothing_that_the_file_names_is_imported(folder, monkeypatch):
    (folder / "sideload.py").write_text("class Model: pass")
    monkeypatch.syspath_prepend(folder)
    for name in ("sideload", "sideload.Model", "sideload:Model"):
        forge(folder, model=name)
        with pytest.raises(TopicGraphError, match="no model called"):
            TopicModel.load(folder)
    forge(folder, model="spectral", options={"_target_": "sideload.Model"})
    with pytest.raises(TopicGraphError, match="no setting"):
        TopicModel.load(folder)
    assert "sideload" not in sys.modules


def test_pickled_weights_are_not_unpickled(folder):
    class MakesAFolder:
        def __reduce__(self):
            return (folder / "unpickled").mkdir, ()

    content = pickle.dumps(MakesAFolder())
    (folder / _weights_name(content)).write_bytes(content)
    edit(folder, weights=_weights_name(content))
    with pytest.raises(TopicGraphError, match="damaged"):
        TopicModel.load(folder)
    assert not (folder / "unpickled").exists()


def test_the_file_reaches_no_other_folder_or_attribute(folder):
    edit(folder, params={"transform": 1, "checkpoint_dir": "elsewhere"})
    model = TopicModel.load(folder)
    assert (callable(model.transform), model.checkpoint_dir) == (True, None)
    weights = next(folder.glob("*.safetensors"))
    edit(folder, weights=f"../model/{weights.name}")
    with pytest.raises(TopicGraphError, match="no name for the weights"):
        TopicModel.load(folder)


@pytest.mark.skipif(sys.platform == "win32", reason="needs fork and SIGKILL")
def test_a_kill_at_any_point_of_a_save_leaves_a_whole_model(tmp_path):
    points = range(4)  # before and after each of the two renames
    for point in points:
        fitted("spectral").save(tmp_path / str(point))
    fitted("prodlda").save(tmp_path / "new")
    code = """
        import itertools, os, signal, sys
        from topicgraph import TopicModel
        new, rename = TopicModel.load(sys.argv[1] + "/new", device="cpu"), os.replace
        for point in range(4):
            if child := os.fork():
                assert os.WTERMSIG(os.waitpid(child, 0)[1]) == signal.SIGKILL
                continue
            reached = itertools.count()
            def replace(*paths):
                if next(reached) == point:
                    os.kill(os.getpid(), signal.SIGKILL)
                rename(*paths)
                if next(reached) == point:
                    os.kill(os.getpid(), signal.SIGKILL)
            os.replace = replace
            new.save(f"{sys.argv[1]}/{point}")
            os._exit(0)
    """
    assert run_python(code, tmp_path, OMP_NUM_THREADS="1").wait(300) == 0
    for point, name in zip(points, ["spectral"] * 3 + ["prodlda"], strict=True):
        folder = tmp_path / str(point)
        theta = TopicModel.load(folder, device="cpu").transform(TEXTS)
        np.testing.assert_array_equal(theta, fitted_theta(name))
        assert len(list(folder.iterdir())) > 2
        fitted("dwgtm").save(folder)
        assert len(list(folder.iterdir())) == 2


def test_of_two_saves_into_one_folder_the_second_is_refused(tmp_path):
    with locked(tmp_path), pytest.raises(TopicGraphError, match="Another run is writing"):
        fitted("spectral").save(tmp_path)
    assert not list(tmp_path.iterdir())


def test_saving_leaves_other_files_alone(tmp_path):
    (tmp_path / "model.json").write_text('{"layers": 3}')
    for path in (tmp_path, tmp_path / "model.json"):
        with pytest.raises(TopicGraphError, match="Choose another folder"):
            fitted("spectral").save(path)
    assert [path.read_text() for path in tmp_path.iterdir()] == ['{"layers": 3}']


def test_a_reordered_vocabulary_is_noticed_and_another_layout_is_not(folder):
    index = json.loads((folder / "model.json").read_text())
    (folder / "model.json").write_text(json.dumps(index, indent=2, sort_keys=True), newline="\r\n")
    assert TopicModel.load(folder).top_words() == fitted("spectral").top_words()
    edit(folder, text=index["text"] | {"vocabulary": index["text"]["vocabulary"][::-1]})
    with pytest.raises(TopicGraphError, match="checksum"):
        TopicModel.load(folder)
