"""The folders of earlier releases, which have no manifest, can be edited, updated and replaced."""

import shutil
from pathlib import Path

import pytest

from commands import names_in, read_json, read_rows, run
from flags import refusal, topicgraph, type_in

RUNS = Path(__file__).parent / "runs"
FIT = "fit march.csv --text body --encoder none --topics 4 --out old"


def copy(name):
    shutil.copytree(RUNS / name, "old")
    shutil.copy(RUNS / "march.csv", ".")


@pytest.mark.parametrize("name", ["9411d56/plain", "37e4723/plain", "37e4723/masked"])
def test_an_older_run_is_replaced_wholly_and_only_on_request(name):
    copy(name)
    Path("old/topic_word.csv").write_text("mine")
    assert "add --overwrite" in refusal(FIT)
    topicgraph(f"{FIT} --overwrite")
    topicgraph(FIT.replace("old", "fresh"))
    assert names_in("old") - names_in("fresh") - {"checkpoint.safetensors"} == {"topic_word.csv"}
    assert names_in("old/model") == names_in("fresh/model")


@pytest.mark.parametrize("name", ["9411d56/labels", "37e4723/labels"])
def test_older_labels_are_replaced(name):
    copy(name)
    settings = ("dataset.path=march.csv", "output_dir=old", "overwrite=true", "report.parquet=true")
    run(f"model_dir={RUNS}/37e4723/plain/model", *settings, command="predict")
    assert names_in("old") == {"documents.parquet", "doc_topics.npy", ".topicgraph-run.json"}


@pytest.mark.parametrize(
    ("name", "command"),
    [("9411d56/plain", "predict"), ("37e4723/plain", "update"), ("37e4723/masked", "update")],
)
def test_an_older_model_takes_its_settings_from_its_folder(name, command):
    copy(name)
    topicgraph(f"{command} old march.csv --out new")
    is_masked = name.endswith("masked")
    groups = {row["group"] for row in read_rows("new/topics_by_group.csv")}
    assert groups == {"north", "[email]" if is_masked else "ada@example.com"}
    assert read_rows("new/topics_by_period.csv")[-1]["period"] == "2025-03-09"


@pytest.mark.parametrize("name", ["37e4723/plain", "37e4723/masked"])
def test_an_older_workbook_is_protected_and_applied(name):
    copy(name)
    other = "T2" if read_rows("old/documents.csv")[0]["topic_id"] == "T1" else "T1"
    type_in("old/results.xlsx", "Topics", 2, name="Mine")
    type_in("old/results.xlsx", "Documents", 2, topic_id=other)
    assert "topicgraph edit" in refusal(f"{FIT} --overwrite")
    assert "topicgraph edit" in refusal("update old march.csv --out new")
    assert "1 topic renamed, 1 row corrected" in topicgraph("edit old --out new")
    assert read_rows("new/documents.csv")[0]["topic_id"] == other
    assert read_json("new/metrics.json")["report"]["mask"] == name.endswith("masked")
