import shlex
from pathlib import Path

import numpy as np
import pytest
import yaml

import tables
from commands import (
    QUICK,
    RUN_FILES,
    TEXTS,
    names_in,
    python,
    read_json,
    read_rows,
    refusal,
    run,
    write_rows,
    write_texts,
)
from topicgraph import TopicModel


def test_a_run_writes_its_files_and_nothing_else(texts):
    printed = run(*TEXTS, *QUICK, "dataset.label_column=theme", "output_dir=out")
    assert names_in() == {"texts.csv", "out"}
    assert names_in("out") == RUN_FILES
    assert {path.suffix for path in Path("out/model").iterdir()} == {".json", ".safetensors"}

    topics, documents = read_rows("out/topics.csv"), read_rows("out/documents.csv")
    assert list(topics[0])[:4] == ["topic", "name", "size", "words"]
    assert [int(topic["size"]) for topic in topics] == [30, 20, 10]
    assert all(
        len(topic["words"].split()) == 10 and topic["words"][:20] in printed for topic in topics
    )
    assert list(documents[0])[:5] == ["id", "text", "topic", "probability", "status"]
    assert [row["text"] for row in documents] == texts

    metrics = read_json("out/metrics.json")
    assert metrics["nmi"] == pytest.approx(1)
    for score in "npmi", "diversity", "nmi", "purity", "compression":
        assert metrics[score] > 0
        assert metrics["protocol"][score]
    assert metrics["timings"]["fit"] > 0

    theta = np.load("out/doc_topics.npy")
    np.testing.assert_allclose(TopicModel.load("out/model").transform(texts), theta, atol=1e-5)
    in_python = TopicModel("spectral", 3, max_epochs=1).fit_transform(texts)
    np.testing.assert_allclose(in_python, theta, atol=1e-5)


def test_each_run_gets_a_folder_of_its_own():
    printed = run(*TEXTS, *QUICK) + run(*TEXTS, *QUICK)
    folders = list(Path("outputs").absolute().glob("*/*"))
    assert len(folders) == 2
    assert all(names_in(folder) == RUN_FILES and str(folder) in printed for folder in folders)


def test_an_earlier_result_is_replaced_only_on_request():
    run(*TEXTS, *QUICK, "output_dir=out")
    before = {path: path.read_bytes() for path in Path("out").rglob("*.*")}
    assert "overwrite=true" in refusal(*TEXTS, "model.num_topics=2", "output_dir=out")
    assert "overwrite=true" in refusal("-m", *TEXTS, "seed=0,1", "output_dir=out")
    assert {path: path.read_bytes() for path in Path("out").rglob("*.*")} == before
    run(*TEXTS, *QUICK, "model.num_topics=2", "output_dir=out", "overwrite=true")
    assert len(read_rows("out/topics.csv")) == 2
    assert len(names_in("out/model")) == 2


def test_help_and_import_do_not_load_torch():
    script = """
import runpy, sys, topicgraph
for command in "run", "predict":
    sys.argv = [command, "--help"]
    try:
        runpy.run_module(f"topicgraph.{command}", run_name="__main__")
    except SystemExit as stop:
        assert not stop.code
assert "torch" not in sys.modules
"""
    printed = python("-c", script)
    assert "num_topics" in printed
    assert "model_dir" in printed
    assert names_in() == {"texts.csv"}


@pytest.mark.parametrize("name", ["my texts", "2024", "2024.10", "true", "[draft]"])
def test_names_that_look_like_something_else_stay_as_typed(name, texts):
    Path("in").mkdir()
    write_texts(f"in/{name}", column=name)
    source = (f"dataset.path=in/{name}", f"dataset.text_column={name}")
    if name == "[draft]":
        source = ("dataset.path=texts.csv", source[1])
        write_texts(column=name)
    run("dataset=file", *source, f"output_dir={name}", *QUICK)
    assert [row["text"] for row in read_rows(f"{name}/documents.csv")] == texts


@pytest.mark.parametrize("name", ["données (1), final", "a,b", """it's "x" = y""", "~draft", "é\\"])
def test_the_quoting_that_an_error_shows_works(name, texts):
    Path("in").mkdir()
    write_texts(f"in/{name}", column=name)
    typed = [f"dataset.path=in/{name}", f"dataset.text_column={name}", f"output_dir={name}"]
    fixed = [shlex.split(refusal(one).rpartition("for the shell: ")[2])[0] for one in typed]
    run("dataset=file", *fixed, *QUICK)
    assert names_in() == {"texts.csv", "in", name}
    assert [row["text"] for row in read_rows(f"{name}/documents.csv")] == texts
    assert yaml.safe_load(Path(name, "config.yaml").read_bytes())["dataset"]["text_column"] == name


def test_a_name_that_looks_like_an_interpolation_can_be_escaped():
    write_texts("a${b}.csv")
    message = refusal("dataset=file", "dataset.path=a${b}.csv")
    run(
        "dataset=file",
        *shlex.split(message.rpartition("as in ")[2].rstrip(".\n")),
        *QUICK,
        "output_dir=out",
    )
    assert names_in("out") == RUN_FILES


def test_a_tilde_is_the_home_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    run("dataset=file", 'dataset.path="~/texts.csv"', 'output_dir="~/out"', *QUICK)
    assert names_in() == {"texts.csv", "out"}


def test_a_value_can_refer_to_another_setting():
    run(*TEXTS, *QUICK, "output_dir=k${model.num_topics}")
    assert names_in("k3") == RUN_FILES


def test_every_record_keeps_its_row(texts):
    odd = ["the of", "", "NA", "404", "two\nlines", "=HYPERLINK(1)", "<script>alert(1)</script>"]
    odd[-2:] = [f"{text} {texts[0]}" for text in odd[-2:]]
    bodies = [*texts[:5], *odd, *texts[5:]]
    dates = ["", "soon", *(f"2024-01-{day % 28 + 1:02}" for day in range(len(bodies) - 2))]
    ids = [f"{row:03}" for row in range(len(bodies))]
    write_rows("texts.csv", [("id", "body", "day"), *zip(ids, bodies, dates, strict=True)])
    printed = run(*TEXTS, *QUICK, "dataset.time_column=day", "text.language=en", "output_dir=out")

    rows = read_rows("out/documents.csv")
    assert [(row["id"], row["day"]) for row in rows] == list(zip(ids, dates, strict=True))
    assert [row["text"] for row in rows[5:12]] == [*odd[:5], f"'{odd[5]}", odd[6]]
    assert [(row["topic"], row["status"]) for row in rows[5:7]] == [
        ("-1", "only_stop_words"),
        ("-1", "empty"),
    ]
    assert "nan" not in TopicModel.load("out/model").vocabulary_
    assert "<script>alert" not in Path("out/report.html").read_text(encoding="utf-8")
    assert "1 with a blank date and 1 with an unreadable one" in printed


def test_every_format_gives_the_same_topics_and_rows():
    names = ["clean.csv", "tabs.tsv", "semicolons.csv", "crlf.csv", "bom.csv", "windows-1252.csv"]
    names += ["utf-16.csv", "title.csv", "packed.csv.gz", "book.xlsx", "table.parquet"]
    names += ["list.json", "lines.jsonl"]
    results = []
    for name in names:
        Path(name).write_bytes(tables.SAVED[name]())
        settings = ("model.num_topics=2", "trainer.max_epochs=1", f"output_dir=out/{name}")
        run("dataset=file", f"dataset.path={name}", *settings)
        results.append([read_rows(f"out/{name}/{part}.csv") for part in ("topics", "documents")])
    assert [row["id"] for row in results[0][1]] == [row[0] for row in tables.ROWS]
    assert dict(zip(names, results, strict=True)) == dict.fromkeys(names, results[0])
