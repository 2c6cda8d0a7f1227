"""A folder's reading leaves out what earlier runs wrote there."""

import shutil
from pathlib import Path

import pytest

from tickets import TEXTS, fitted
from topicgraph import TopicGraphError
from topicgraph.datasets import read_file
from topicgraph.io.parts import find_parts

RUNS = Path(__file__).parents[1] / "cli" / "runs"


def todays(folder):
    fitted("none").write_results(TEXTS, folder)


def first_release(folder):
    shutil.copytree(RUNS / "9411d56/plain", folder, dirs_exist_ok=True)


def second_release(folder):
    shutil.copytree(RUNS / "37e4723/plain", folder, dirs_exist_ok=True)


def recorded(folder):
    (folder / "documents-parts").mkdir(parents=True)
    (folder / "documents-parts/0.csv").write_text("text\nours\n")
    (folder / ".topicgraph-run.json").write_text('{"files": {"documents-parts/0.csv": "0"}}')


def sweep(folder):
    second_release(folder / "0")
    (folder / "0/sweep_job.json").write_text('{"overrides": {}, "error": null}')
    for name in ("sweep.csv", "sweep.md", "sweep.tex", "sweep.html", "multirun.yaml"):
        (folder / name).write_text("Means and sample standard deviations over the seeds.\n")
    (folder / "sweep.json").write_text('{"recommendations": [], "settings": []}')


def labels(folder):
    shutil.copytree(RUNS / "37e4723/labels", folder, dirs_exist_ok=True)


def page(folder):
    todays(folder / "gone")
    (folder / "gone/report.html").rename(folder / "march.html")
    shutil.rmtree(folder / "gone")


RESULTS = [first_release, second_release, recorded, sweep, labels]


@pytest.mark.parametrize(
    ("results", "place"),
    [
        *((results, place) for results in RESULTS for place in (".", "outputs/2025-03-03/09-14")),
        (todays, "."),
        (page, "."),
    ],
)
def test_our_files_are_skipped_and_the_users_beside_them_read(write, tmp_path, results, place):
    results(tmp_path / place)
    write(f"{place}/mine.txt", "late")
    records = read_file(tmp_path)
    assert records.texts == ["late"]
    assert "of topicgraph's own results" in records.notes[-1]

    (tmp_path / place / "mine.txt").unlink()
    mine = write(f"{place}/mine.csv", "text\nlost\n")
    assert read_file(tmp_path).texts == ["lost"]
    notes = []
    assert list(find_parts(tmp_path, tmp_path / "new", notes.append).values()) == [mine]
    assert "own results" in notes[0]


def test_files_that_only_have_our_names_are_read(write, tmp_path):
    write("metrics.json", '{"files": ["topics.csv"], "text": "dear"}')
    write("model/model.json", '{"text": "slow"}')
    write("topics.csv", "text\nlate\n")
    write("documents.csv", "id,text\n1,lost\n")
    assert read_file(tmp_path).texts == ["lost", "dear", "slow", "late"]


def test_results_are_read_only_when_they_are_asked_for(tmp_path):
    second_release(tmp_path)
    with pytest.raises(TopicGraphError, match="only topicgraph's own results"):
        read_file(tmp_path)
    assert (
        read_file(tmp_path / "documents.csv").texts == read_file(RUNS / "march.csv", "body").texts
    )
    assert list(find_parts(tmp_path / "doc*.csv", tmp_path / "new")) == ["documents"]
