"""What a run does with the vectors that it is given, and with documents that it has met before."""

import json
from unittest.mock import patch

import numpy as np
import pandas as pd
import pytest
from safetensors import safe_open
from safetensors.numpy import load_file, save_file

from topicgraph import TopicGraphError
from topicgraph.datasets import Records
from topicgraph.text.preprocessor import Preprocessor
from topicgraph.training.checkpoint import FILE_NAME
from topicgraph.vectors import word_vectors
from zoo import TEXTS, fitted, make, quick_fit


def test_a_run_is_not_resumed_with_other_sentence_vectors(tmp_path):
    first, second = np.random.default_rng(0).random((2, len(TEXTS), 4))
    make(max_epochs=1, checkpoint_dir=tmp_path).fit(TEXTS, embeddings=first)
    resumed = make(max_epochs=2, checkpoint_dir=tmp_path, resume=True)
    with pytest.raises(TopicGraphError, match="differs in the sentence vectors"):
        resumed.fit(TEXTS, embeddings=second)
    assert len(resumed.fit(TEXTS, embeddings=first).history_) == 2


def test_an_older_checkpoint_knows_sentence_vectors_by_their_shape(tmp_path):
    vectors, path = np.random.default_rng(0).random((len(TEXTS), 4)), tmp_path / FILE_NAME
    make(max_epochs=1, checkpoint_dir=tmp_path).fit(TEXTS, embeddings=vectors)
    with safe_open(path, "np") as file:
        run = json.loads(file.metadata()["run"])
    run["signature"]["the sentence vectors"] = str(vectors.shape)
    tensors = {name: value.copy() for name, value in load_file(path).items()}
    save_file(tensors, path, {"run": json.dumps(run)})
    resumed = make(max_epochs=2, checkpoint_dir=tmp_path, resume=True)
    with pytest.raises(TopicGraphError, match="differs in the sentence vectors"):
        resumed.fit(TEXTS, embeddings=vectors[:, :3])
    assert len(resumed.fit(TEXTS, embeddings=vectors).history_) == 2


def test_a_run_is_not_resumed_with_other_word_vectors(tmp_path):
    words, file = fitted("spectral").vocabulary_, tmp_path / "vectors.txt"
    first, second = np.random.default_rng(0).random((2, len(words), 4))
    pd.DataFrame(first, words).to_csv(file, sep=" ", header=False)
    quick_fit("dwgtm", word_vectors=file, checkpoint_dir=tmp_path)
    pd.DataFrame(second, words).to_csv(file, sep=" ", header=False)
    with pytest.raises(TopicGraphError, match="differs in the word vectors"):
        quick_fit("dwgtm", word_vectors=file, checkpoint_dir=tmp_path, resume=True)


def test_the_seed_reaches_word2vec():
    with patch.object(word_vectors, "_train_word2vec", wraps=word_vectors._train_word2vec) as train:
        quick_fit("dwgtm", TEXTS[:50], word_vectors="corpus", random_state=7)
    assert train.call_args.args[1] == 7


def test_fits_on_one_records_share_their_tokens_until_it_changes():
    records = Records(list(TEXTS))
    with patch.object(Preprocessor, "fit", wraps=Preprocessor.fit) as tokenized:
        quick_fit("spectral", records), quick_fit("spectral", records, 4)
        assert tokenized.call_count == 1
        records.texts[:9] = ["entirely different wording"] * 9
        assert "wording" in quick_fit("spectral", records).vocabulary_
