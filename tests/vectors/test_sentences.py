import copy
import json
import pickle

import numpy as np
import pytest
import torch

from topicgraph import TopicGraphError
from topicgraph.vectors.sentences import SentenceEncoder
from topicgraph.vectors.word_vectors import MINILM


def test_real_model_encodes_quietly_and_is_copied_without_its_weights(capfd):
    state = torch.get_rng_state()
    encoder = SentenceEncoder(MINILM)
    texts = ["my card was declined", "the payment failed", "a red parrot", "", "half \ud83d"]
    vectors = encoder.encode(texts)
    assert (vectors.shape, vectors.dtype) == ((5, 384), np.float32)
    assert vectors[0] @ vectors[1] > vectors[0] @ vectors[2] + 0.2
    assert encoder.encode([]).shape == (0, 384)
    assert len(pickle.dumps(encoder)) < 1_000
    np.testing.assert_allclose(copy.deepcopy(encoder).encode(texts[:1])[0], vectors[0], atol=1e-5)
    assert tuple(capfd.readouterr()) == ("", "")
    assert torch.equal(state, torch.get_rng_state())


def test_folder_without_a_model_fails_plainly_when_first_used(tmp_path):
    encoder = SentenceEncoder(str(tmp_path))
    with pytest.raises(TopicGraphError, match=r"Cannot load the model .*\n.*sentence_encoder"):
        encoder.encode(["a"])


def test_code_in_a_models_folder_is_not_run(tmp_path):
    (tmp_path / "custom.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w').close()")
    modules = [{"idx": 0, "name": "0", "path": "", "type": "custom.Module"}]
    (tmp_path / "modules.json").write_text(json.dumps(modules))
    with pytest.raises(TopicGraphError, match="Cannot load the model"):
        SentenceEncoder(str(tmp_path)).encode(["a"])
    assert not (tmp_path / "ran").exists()
