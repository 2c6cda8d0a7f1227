import gzip
import os
import subprocess
import sys
from importlib.resources import files

import numpy as np
import pytest
from omegaconf import OmegaConf

from topicgraph import TopicGraphError
from topicgraph.text.corpus import Corpus
from topicgraph.vectors import word_vectors
from topicgraph.vectors.word_vectors import GLOVE, NAMES, load_word_vectors


def python(code, **environment):
    command = [sys.executable, "-c", code]
    return subprocess.check_output(command, env=os.environ | environment, text=True).strip()


@pytest.fixture
def encoded(monkeypatch, tmp_path):
    """The vocabularies that were sent to the sentence model, which is replaced."""
    calls = []

    def encode(_, words):
        calls.append(words)
        return np.array([[len(word), 1] for word in words], np.float32)

    monkeypatch.setenv("TOPICGRAPH_CACHE", str(tmp_path))
    monkeypatch.setattr(word_vectors.SentenceEncoder, "encode", encode)
    return calls


def test_each_name_has_a_config():
    configs = (files("topicgraph.conf") / "word_vectors").iterdir()
    names = {file.name: OmegaConf.create(file.read_text()).name for file in configs}
    assert names == {f"{name}.yaml": name for name in NAMES}


@pytest.mark.parametrize("spec", [None, "none", {"name": "none"}])
def test_none_gives_no_vectors(spec):
    assert load_word_vectors(spec, ["a"]) is None


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("minlm", "one of auto, minilm"),
        ({"name": "fasttext"}, "one of auto, minilm"),
        ({"name": "file", "path": None}, "set word_vectors"),
        ({"name": "file", "path": 2024}, "at 2024"),
        ("corpus", "needs the corpus"),
    ],
)
def test_bad_spec_gets_a_plain_message(spec, message):
    with pytest.raises(TopicGraphError, match=message):
        load_word_vectors(spec, ["a"])


def test_minilm_is_cached_on_the_vocabulary(encoded, tmp_path):
    for vocabulary in (["a", "bb"], ["bb", "a"], ["a", "bb"]):
        vectors = load_word_vectors("minilm", vocabulary).vectors
        assert vectors[:, 0].tolist() == [len(word) for word in vocabulary]
    assert len(encoded) == 2
    for file in tmp_path.rglob("*.npy"):
        file.write_bytes(file.read_bytes()[:-3])
    assert load_word_vectors("minilm", ["a", "bb"]).vectors[:, 0].tolist() == [1, 2]


def test_cache_hit_imports_no_model_library(encoded):
    load_word_vectors("minilm", ["a"])
    code = """
import sys
from topicgraph.vectors.word_vectors import load_word_vectors
coverage = load_word_vectors("minilm", ["a"]).coverage
print(coverage, {"torch", "sentence_transformers"} & {*sys.modules})
"""
    assert python(code) == "1.0 set()"


def test_glove_is_asked_for_as_a_path_and_then_found_offline(monkeypatch, tmp_path, capsys):
    from gensim import downloader

    path = tmp_path / GLOVE / f"{GLOVE}.gz"

    def download(name, return_path=False):
        assert (name, return_path) == (GLOVE, True)
        print("progress")
        path.parent.mkdir()
        path.write_bytes(gzip.compress(b"1 2\ncard 1 2\n"))
        return str(path)

    monkeypatch.setattr(downloader, "BASE_DIR", str(tmp_path))
    monkeypatch.setattr(downloader, "load", download)
    with pytest.raises(TopicGraphError, match="TOPICGRAPH_OFFLINE") as error:
        load_word_vectors("glove", ["card"])
    assert str(path) in str(error.value)
    for offline in "01":
        monkeypatch.setenv("TOPICGRAPH_OFFLINE", offline)
        assert load_word_vectors("glove", ["card"]).vectors.tolist() == [[1, 2]]
    assert capsys.readouterr().out == ""


def test_corpus_vectors_separate_planted_themes():
    rng = np.random.default_rng(0)
    documents = [rng.integers(50, size=8) + 50 * (row % 2) for row in range(400)]
    found = load_word_vectors(
        "corpus", list(map(str, range(101))), Corpus.from_lists(documents, 101)
    )
    assert found.known.tolist() == [True] * 100 + [False]
    similarity = found.vectors[:100] @ found.vectors[:100].T
    assert similarity[:50, :50].min() > 0 > similarity[:50, 50:].max()


def test_corpus_vectors_depend_on_the_seed_and_not_on_the_process():
    code = """
from topicgraph.text.corpus import Corpus
from topicgraph.vectors.word_vectors import load_word_vectors
corpus = Corpus.from_lists([[n % 7, n % 11, n % 13] for n in range(200)])
for seed in (0, 1):
    print(load_word_vectors("corpus", list("abcdefghijklm"), corpus, seed).vectors.tobytes().hex())
"""
    first, second = (python(code, PYTHONHASHSEED=salt).split() for salt in "12")
    assert first == second
    assert first[0] != first[1]
