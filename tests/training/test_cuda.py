"""Training on a device. ``pytest -m cuda`` runs the GPU half; the CPU half proves the tests."""

import numpy as np
import pytest
import torch

from networks import AUTHORS, every_network, every_random_start, every_way
from topicgraph import TopicModel
from zoo import (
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

needs_gpu = [pytest.mark.cuda, pytest.mark.skipif(not torch.cuda.is_available(), reason="no GPU")]
pytestmark = pytest.mark.parametrize("device", ["cpu", pytest.param("cuda", marks=needs_gpu)])


def devices(model):
    module = model._state().model.module
    return {tensor.device.type for tensor in [*module.parameters(), *module.buffers()]}


@every_network
def test_it_finds_the_cpus_topics_and_its_file_opens_on_the_cpu(name, device, tmp_path):
    with short_warm_start(60):
        model = make(name, device=device, max_epochs=3, word_vectors="corpus")
        theta = model.fit_transform(TEXTS)
    assert devices(model) == {device}
    assert nmi(THEMES, theta.argmax(1)) > 0.9
    assert nmi(fitted_theta(name).argmax(1), theta.argmax(1)) > 0.9
    model.save(tmp_path)
    loaded = TopicModel.load(tmp_path, device="cpu")
    assert devices(loaded) == {"cpu"}
    np.testing.assert_allclose(loaded.transform(TEXTS), theta, atol=1e-4)


@every_network
def test_a_model_from_the_cpu_answers_alike(name, device, tmp_path):
    fitted(name).save(tmp_path)
    model = TopicModel.load(tmp_path, device=device)
    assert devices(model) == {device}
    np.testing.assert_allclose(model.transform(TEXTS), fitted_theta(name), atol=1e-4)
    assert model.score(TEXTS) == pytest.approx(fitted(name).score(TEXTS), abs=1e-4)
    assert model.predict([""]).tolist() == [-1]


def test_the_authors_variant_answers_as_its_loops_on_the_cpu_do(device, tmp_path):
    model = quick_fit("graphbtm", TEXTS[:100], options=AUTHORS)
    model.save(tmp_path)
    loaded = TopicModel.load(tmp_path, device=device)
    assert devices(loaded) == {device}
    np.testing.assert_allclose(loaded.transform(TEXTS), model.transform(TEXTS), atol=1e-4)


@every_way
def test_mixed_precision_trains_like_full_precision(name, options, device):
    params = {"options": options, "device": device, "max_epochs": 2, "word_vectors": "corpus"}
    full, mixed = (
        quick_fit(name, TEXTS[:200], precision=p, **params) for p in ("float32", "bfloat16")
    )
    losses = [[epoch["loss"] for epoch in model.history_] for model in (full, mixed)]
    assert losses[0] != losses[1]
    np.testing.assert_allclose(*losses, rtol=0.03)
    assert_proportions(mixed.transform(TEXTS), (len(TEXTS), 3))


@every_random_start
def test_a_checkpoint_moves_between_devices(name, options, device, tmp_path):
    for epochs, where in enumerate([device, "cpu", device], 1):
        params = {"max_epochs": epochs, "resume": epochs > 1, "checkpoint_dir": tmp_path}
        model = quick_fit(name, TEXTS[:100], options=options, device=where, **params)
        assert (len(model.history_), devices(model)) == (epochs, {where})


def test_sentence_vectors_and_the_devices_generator(device):
    generator = torch.cuda if device == "cuda" else torch
    before = generator.get_rng_state()
    vectors = torch.eye(3, device=device)[THEMES]
    labels = make(device=device).fit(TEXTS, embeddings=vectors).predict(TEXTS, embeddings=vectors)
    assert nmi(THEMES, labels) > 0.95
    assert torch.equal(generator.get_rng_state(), before)
