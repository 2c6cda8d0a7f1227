"""Running the commands, in this process where that will do, and reading what they write."""

import csv
import io
import json
import logging
import os
import runpy
import subprocess
import sys
import time
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

from planted import planted

RUN_FILES = {
    ".topicgraph-run.json",
    "checkpoint.safetensors",
    "config.yaml",
    "doc_topics.npy",
    "history.csv",
    "documents.csv",
    "metrics.json",
    "model",
    "report.html",
    "topics.csv",
}
QUICK = ("model.num_topics=3", "trainer.max_epochs=1")
TEXTS = ("dataset=file", "dataset.path=texts.csv")


class Outcome(NamedTuple):
    code: int
    out: str
    err: str


def attempt(*arguments, command="run"):
    """``python -m topicgraph.COMMAND``, without the seconds that a new process takes to start."""
    from topicgraph.cli.inputs import read_dataset

    read_dataset.cache_clear()
    out, err, code = io.StringIO(), io.StringIO(), 0
    with (
        patch.object(sys, "argv", [command, *arguments]),
        patch.dict(os.environ),
        patch.multiple(logging.root, handlers=[], level=logging.WARNING),
        redirect_stdout(out),
        redirect_stderr(err),
    ):
        try:
            runpy.run_module(f"topicgraph.{command}", run_name="__main__")
        except SystemExit as stop:
            code = stop.code or 0
        if isinstance(code, str):
            print(code, file=sys.stderr)
    return Outcome(1 if isinstance(code, str) else code, out.getvalue(), err.getvalue())


def run(*arguments, command="run"):
    """The output of a command that must succeed."""
    outcome = attempt(*arguments, command=command)
    assert outcome.code == 0, outcome.err
    return outcome.out


def refusal(*arguments, command="run"):
    """The message of a command that must fail in one or two lines."""
    outcome = attempt(*arguments, command=command)
    assert outcome.code == 1
    assert outcome.err.startswith("Error: "), outcome.err
    assert len(outcome.err.splitlines()) <= 2, outcome.err
    return outcome.err


def python(*arguments, **options):
    """The output of a new process that must succeed."""
    done = subprocess.run(
        [sys.executable, *map(str, arguments)], capture_output=True, text=True, **options
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def pip_install(requirement, target):
    options = ["--no-deps", "--no-build-isolation", "--no-index", "--no-cache-dir", "--no-compile"]
    python("-m", "pip", "install", *options, "--target", target, requirement)


def wait_for(condition, process):
    while not (found := condition()):
        assert process.poll() is None, process.communicate()
        time.sleep(0.05)
    return found


def write_rows(path, rows):
    with open(path, "w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)


def write_texts(path="texts.csv", sizes=(30, 20, 10), column="body", **options):
    texts, themes = planted(sizes, **options)
    write_rows(path, [(column, "theme"), *zip(texts, themes, strict=True)])
    return texts


def read_rows(path):
    with open(path, encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def read_json(path):
    return json.loads(Path(path).read_text(encoding="utf-8"))


def names_in(folder="."):
    return {path.name for path in Path(folder).iterdir()}
