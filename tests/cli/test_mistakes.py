import errno
import re
import tempfile
from pathlib import Path
from unittest.mock import Mock

import pytest
import torch

from commands import QUICK, TEXTS, names_in, refusal, write_rows

MISTAKES = {
    "dataset.path=texts.csv": "dataset.path needs dataset=file",
    "dataset=texts.csv": "dataset=file dataset.path=",
    "dataset=file": "set dataset.path",
    "dataset=file dataset.path=absent.csv": "absent.csv",
    "dataset=file dataset.path=${price}.csv": r"a\${b}.csv",
    "texts.csv": "key=value",
    "model=lsa": "Choose from: btm, distilled, dmm, dwgtm, ecrtm, etm, fastopic",
    "num_topics=5": "Did you mean model.num_topics?",
    "+num_topics=5": "Did you mean model.num_topics?",
    "model.num_topic=5": "Did you mean model.num_topics?",
    "model.window=5": "needs model=graphbtm",
    "word_vectors.path=glove.txt": "needs word_vectors=file",
    "model.num_topics=5,10": "needs -m",
    "model.num_topics=many": "model.num_topics",
    "model.num_topics=1": "model.num_topics",
    "model.num_topics=???": "num_topics",
    "seed=-1": "seed",
    "overwrite=perhaps": "overwrite",
    "trainer.max_epochs=-1": "trainer.max_epochs",
    "trainer=ddp": "torchrun --nproc-per-node",
    "text.min_df=lots": "text.min_df",
    "text=5": "text.language",
    "+text.bogus=1": "no setting text.bogus",
    "+trainer.bogus=1": "no setting trainer.bogus",
    "+report.bogus=1": "no setting report.bogus",
    "+model.bogus=1": "no setting model.bogus",
    "+dataset.bogus=1": "bogus",
    "~seed": "seed",
    "~model": "model",
    "~model.name": "model=null",
    "~dataset._target_": "_target_",
    "report.period=fortnight": "report.period",
    "output_dir=texts.csv": "output_dir",
    "output_dir=texts.csv/out": "output_dir",
    "output_dir=${nowhere}": "nowhere",
    "-m model=spectral,lsa": "no model called 'lsa'",
    "-m num_topics=5,10": "Did you mean model.num_topics?",
    "-m output_dir=a,b": "one output_dir",
    "-m seed=0,1 output_dir=texts.csv/out": "output_dir",
}
WITH_A_FILE = {
    "dataset.text_column=message": "body",
    "report.period=month": "dataset.time_column",
    "dataset.time_column=body": "dataset.time_column",
    "model.num_topics=61": "model.num_topics",
    "metrics.reference=absent.txt": "metrics.reference",
    "metrics.vectors=absent.txt": "metrics.vectors",
    "text.stop_words=absent.txt": "text.stop_words",
    "trainer.resume=true": "no checkpoint",
    "model=dwgtm word_vectors=file": "word_vectors.path",
}


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [*MISTAKES.items(), *((" ".join([*TEXTS, key]), text) for key, text in WITH_A_FILE.items())],
)
def test_a_mistake_gets_a_short_message_and_leaves_nothing(arguments, advice):
    assert advice in refusal(*arguments.split())
    assert names_in() == {"texts.csv"}


@pytest.mark.parametrize(
    ("cells", "advice"),
    [
        (["refund", "slow", "crash"] * 5, "more than one word"),
        (["the of", "and the", "of a"] * 5, "text."),
        ([], "empty"),
    ],
)
def test_texts_without_topics_are_explained(cells, advice):
    write_rows("texts.csv", [["body"], *([cell] for cell in cells)] if cells else [])
    assert advice in refusal(*TEXTS)


def test_cuda_without_a_gpu(monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    assert "trainer.device=cpu" in refusal("trainer=cuda")


def test_torchrun_without_the_ddp_trainer(monkeypatch):
    monkeypatch.setenv("LOCAL_WORLD_SIZE", "2")
    assert "add trainer=ddp" in refusal(*TEXTS)


def test_a_folder_that_cannot_be_written_is_found_before_the_work(monkeypatch):
    # File modes would not stop root.
    denied = PermissionError(errno.EACCES, "Permission denied")
    monkeypatch.setattr(tempfile, "TemporaryFile", Mock(side_effect=denied))
    assert "Permission denied. Choose another output_dir" in refusal(*TEXTS, "output_dir=out")
    assert not names_in("out")


def test_a_loss_that_is_not_finite_stops_the_run_and_keeps_a_checkpoint():
    settings = ("trainer.learning_rate=1e30", "trainer.max_epochs=20", "output_dir=out")
    message = refusal(*TEXTS, *QUICK, *settings)
    assert re.search(r"loss term '\w+' is not finite at epoch \d+, step \d+", message)
    assert str(Path("out/checkpoint.safetensors").absolute()) in message
    assert names_in("out") == {"checkpoint.safetensors"}
