"""What needs real processes: signals and torchrun. test_plugin.py runs the parallel launchers."""

import shlex
import signal
import subprocess
import sys
from contextlib import contextmanager, suppress
from pathlib import Path

import numpy as np
import psutil

from commands import (
    RUN_FILES,
    TEXTS,
    names_in,
    python,
    read_rows,
    run,
    wait_for,
    write_texts,
)
from topicgraph import TopicModel
from topicgraph.training.checkpoint import FILE_NAME, Checkpoint

SMALL = (*TEXTS, "model=prodlda", "model.num_topics=3", "model.init=random", "trainer.patience=0")
ENDLESS = "trainer.max_epochs=1000000"
TORCHRUN = ("-m", "torch.distributed.run", "--standalone", "--local-addr=127.0.0.1")
TWO_RANKS = (*TORCHRUN, "--nproc-per-node=2", "-m", "topicgraph.run", "trainer=ddp")


@contextmanager
def started(*arguments):
    # A process inherits an ignored SIGINT, as in a shell's background job, but not a handler.
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    with subprocess.Popen(
        [sys.executable, *arguments], stderr=subprocess.PIPE, text=True
    ) as process:
        signal.signal(signal.SIGINT, previous)
        try:
            yield process
        finally:
            if process.poll() is None:
                for part in *psutil.Process(process.pid).children(recursive=True), process:
                    with suppress(psutil.NoSuchProcess):
                        part.kill()


def checkpoints():
    return list(Path("outputs").glob(f"*/*/{FILE_NAME}"))


def epochs_in(checkpoint):
    return len(Checkpoint(checkpoint, {}).read()[1].history)


def test_a_run_stopped_by_ctrl_c_resumes_to_the_same_result():
    with started("-m", "topicgraph.run", *SMALL, ENDLESS) as process:
        [checkpoint] = wait_for(checkpoints, process)
        process.send_signal(signal.SIGINT)
        message = process.communicate()[1]
    assert process.returncode == 130
    assert message.startswith("Stopped. To continue, add: ")
    assert len(message.splitlines()) == 1

    epochs = f"trainer.max_epochs={epochs_in(checkpoint) + 3}"
    run(*SMALL, epochs, *shlex.split(message.partition("add: ")[2]))
    run(*SMALL, epochs, "output_dir=whole")
    resumed = np.load(checkpoint.parent / "doc_topics.npy")
    np.testing.assert_allclose(resumed, np.load("whole/doc_topics.npy"), atol=1e-5)


def test_two_ranks_fail_together_and_resume_to_one_result(monkeypatch):
    monkeypatch.setenv("GLOO_SOCKET_IFNAME", "lo0" if sys.platform == "darwin" else "lo")
    settings = (*TWO_RANKS, *SMALL, "trainer.device=cpu")
    with started(*settings, ENDLESS) as process:
        [checkpoint] = wait_for(checkpoints, process)
        wait_for(lambda: epochs_in(checkpoint), process)
        ranks = psutil.Process(process.pid).children()
        next(rank for rank in ranks if rank.environ().get("RANK") == "1").kill()
        process.communicate()
    assert process.returncode != 0
    assert checkpoints() == [checkpoint]
    assert names_in(checkpoint.parent) == {FILE_NAME}

    folder, epochs = checkpoint.parent, epochs_in(checkpoint) + 2
    resume = (f"trainer.max_epochs={epochs}", "trainer.resume=true", f"output_dir={folder}")
    assert python(*settings, *resume).count("Results: ") == 1
    assert names_in(folder) == RUN_FILES
    assert len(TopicModel.load(folder / "model").history_) == epochs


def test_predict_starts_in_a_process_of_its_own():
    write_texts("new.csv")
    run("dataset=file", "dataset.path=new.csv", "model.num_topics=3", "output_dir=fitted")
    arguments = ("model_dir=fitted/model", "dataset=file", "dataset.path=new.csv", "output_dir=new")
    subprocess.run([sys.executable, "-m", "topicgraph.predict", *arguments], check=True)
    assert read_rows("new/documents.csv") == read_rows("fitted/documents.csv")
