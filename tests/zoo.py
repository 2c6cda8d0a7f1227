"""The models under test, and fitted ones that all tests share."""

import copy
import gzip
import os
import subprocess
import sys
import textwrap
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pytest
from sklearn.metrics import normalized_mutual_info_score

from planted import planted
from topicgraph import TopicModel
from topicgraph.models import Sizes, TrainingData
from topicgraph.models.registry import build_model, find_model, trains
from topicgraph.text.options import TextOptions
from topicgraph.text.preprocessor import Preprocessor
from topicgraph.training import loop, warm_start

nmi = normalized_mutual_info_score

# The slow suites, of devices, ranks and checkpoints, run on MODELS; the contract holds for all.
MODELS = ["spectral", "dwgtm", "graphbtm", "prodlda"]
NETWORKS = [*MODELS, "nvdm", "nqtm", "etm", "ecrtm", "tsctm", "fastopic"]
SAMPLERS = ["lda", "btm", "dmm", "gpudmm"]
ALL_MODELS = [*NETWORKS, *SAMPLERS, "distilled"]
# What a model needs in order to run without a download, and soon.
_NEEDS = {
    "distilled": {"sentence_encoder": "none"},
    "ecrtm": {"max_epochs": 20},
    "etm": {"max_epochs": 20},
    "fastopic": {"max_epochs": 20},
    "gpudmm": {"word_vectors": "corpus"},
    "lda": {"max_epochs": 200},
    "nqtm": {"max_epochs": 20},
    "nvdm": {"max_epochs": 20},
    "tsctm": {"max_epochs": 20},
}
every_model = pytest.mark.parametrize("name", MODELS)
every_start = pytest.mark.parametrize("init", ["spectral", "random"])

TEXTS, THEMES = planted([170] * 3)
HELD_OUT, HELD_OUT_THEMES = planted([100] * 3, seed=1)


def make(name="spectral", num_topics=3, init="spectral", options=None, **params):
    """An estimator that needs no download, and that stays on the CPU unless told otherwise."""
    params = {"word_vectors": "none", "device": "cpu", **_NEEDS.get(name, {}), **params}
    start = {"init": init} if name in NETWORKS else {}
    return TopicModel(name, num_topics, model_options={**start, **(options or {})}, **params)


@contextmanager
def short_warm_start(steps=3):
    """For tests of the mechanics, which need no good encoder."""

    def fit_encoder(model, documents, start, schedule):
        schedule = replace(schedule, warm_steps=min(steps, schedule.warm_steps))
        warm_start.fit_encoder(model, documents, start, schedule)

    with patch.object(loop, "fit_encoder", fit_encoder):
        yield


def quick_fit(name, texts=TEXTS, num_topics=3, **params):
    with short_warm_start():
        quick = {"max_epochs": 1} if trains(name) else {}
        return make(name, num_topics, **quick | params).fit(texts)


@cache
def _fit_once(name):
    model = make(name)
    return model, model.fit_transform(TEXTS)


def fitted(name):
    """A copy of the model that was fitted on ``TEXTS`` with its defaults."""
    return copy.deepcopy(_fit_once(name)[0])


def fitted_theta(name):
    return _fit_once(name)[1]


def training_data(texts=TEXTS, embedding_channels=0):
    corpus = Preprocessor.fit(texts, TextOptions())[1].corpus
    rng = np.random.default_rng(0)
    vectors = rng.standard_normal((corpus.num_words, 8), np.float32)
    embeddings = rng.standard_normal((len(corpus), embedding_channels), np.float32)
    return TrainingData(
        corpus=corpus,
        embeddings=embeddings if embedding_channels else None,
        word_vectors=lambda: vectors,
    )


@cache
def public_corpus(data_dir, name):
    """The token lists and the labels of a benchmark corpus."""
    with gzip.open(
        data_dir / "bench" / f"{name}.tsv.gz", "rt", encoding="utf-8", newline="\n"
    ) as file:
        rows = [line.rstrip("\n").split("\t") for line in file][1:]
    return [row[1].split() for row in rows], [row[0] for row in rows]


def six_word_texts(num_texts, num_words):
    """Ten themes that share the words out between them."""
    rng = np.random.default_rng(0)
    themes = np.arange(num_texts) % 10
    ranks = (num_words // 10 * rng.random((num_texts, 6)) ** 3).astype(int)
    ranks[:, 0] = np.arange(num_texts) // 10 % (num_words // 10)  # Every word occurs.
    words = np.array([f"w{number}" for number in range(num_words)], object)
    return words[10 * ranks + themes[:, None]].tolist(), themes, words


def run_python(code, *arguments, **environment):
    """Start a new interpreter that can import these helpers."""
    paths = [str(Path(__file__).parent), *filter(None, [os.environ.get("PYTHONPATH")])]
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join(paths), **environment}
    command = [sys.executable, "-c", textwrap.dedent(code), *map(str, arguments)]
    return subprocess.Popen(command, env=environment)


def make_trainer(name, data, device, options, schedule, **params):
    """The loop for a new network. ``schedule`` replaces parts of the model's own."""
    channels = 0 if data.embeddings is None else data.embeddings.shape[1]
    channels = channels if find_model(name).takes_embeddings else 0
    module = build_model(name, options).build(Sizes(data.corpus.num_words, 3, channels))
    schedule = replace(module.schedule(len(data.corpus)), **{"warm_steps": 3, **schedule})
    return loop.Trainer(module, schedule, device, **params)


def assert_proportions(theta, shape):
    assert theta.shape == shape
    assert np.isfinite(theta).all()
    assert (theta >= 0).all()
    np.testing.assert_allclose(theta.sum(1), 1, atol=1e-5)
