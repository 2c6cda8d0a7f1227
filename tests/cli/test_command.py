"""``topicgraph``, the command with ordinary flags."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from commands import RUN_FILES, names_in, read_json, read_rows, run, write_rows
from flags import contents, refusal, topicgraph, type_in, write_month
from tickets import LABELS, LATER, TEXTS, tickets
from topicgraph import TopicModel

FILES = RUN_FILES - {"checkpoint.safetensors"} | {"results.xlsx", "rows.parquet", "mentions.csv"}
FIT = "fit march.csv --encoder none --out march"


@pytest.fixture(autouse=True)
def _months(texts):
    write_month("march.csv", TEXTS)
    write_month("april.csv", tickets(40, seed=2)[0] + tickets(40, LATER)[0])


def test_help_loads_nothing_heavy():
    code = """if True:
        import atexit, sys
        heavy = {"numpy", "hydra", "yaml", "rich"}
        atexit.register(lambda: print("loaded", *heavy & sys.modules.keys()))
        from topicgraph.cli.main import main
        main(["fit", "--help"])
    """
    printed = subprocess.check_output([sys.executable, "-c", code], text=True)
    assert "--topics N" in printed
    assert printed.endswith("loaded\n")


def test_a_fit_in_english_loads_no_torch():
    code = "import sys; from topicgraph.cli.main import main; main(); print('torch' in sys.modules)"
    Path("march.csv").rename("José R&D (1).csv")
    command = [sys.executable, "-c", code, "fit", "José R&D (1).csv", "--out", "a, b"]
    assert subprocess.check_output(command, text=True).endswith("False\n")
    assert names_in("a, b") == FILES
    assert read_json("a, b/metrics.json")["teacher"].endswith("all-MiniLM-L6-v2")


def test_no_default_job_loads_scikit_learn_and_predict_no_teacher():
    code = (
        "import sys; from topicgraph.cli.main import main; main(); "
        "print(*sorted({'sklearn', 'onnxruntime', 'torch', 'hydra'} & set(sys.modules)), end='.')"
    )

    def loaded(arguments):
        printed = subprocess.check_output([sys.executable, "-c", code, *arguments.split()])
        return printed.splitlines()[-1]

    assert loaded("fit march.csv --out march") == b"onnxruntime."
    assert loaded("predict march april.csv --out april") == b"."


def test_flags_hydra_and_python_give_one_result():
    topicgraph(f"{FIT} --topics 5 --seed 3")
    settings = "model=distilled sentence_encoder=none model.num_topics=5 seed=3 output_dir=hydra"
    run("dataset=file", "dataset.path=march.csv", *settings.split())
    assert read_rows("hydra/documents.csv") == read_rows("march/documents.csv")
    model = TopicModel("distilled", 5, sentence_encoder="none", random_state=3).fit(TEXTS)
    assert model.write_results(TEXTS, "python")["npmi"] == read_json("march/metrics.json")["npmi"]
    assert names_in("python") == FILES - {"config.yaml"}
    assert read_rows("python/topics.csv") == read_rows("march/topics.csv")


def test_columns_are_joined_and_scored():
    rows = [(*text.split(" ", 1), label) for text, label in zip(TEXTS, LABELS, strict=True)]
    write_rows("march.csv", [("Subject", "Body", "theme"), *rows])
    topicgraph(f"{FIT} --text Subject --text Body --label theme --topics 4")
    assert read_json("march/metrics.json")["nmi"] > 0.95


def test_the_pages_two_months_run():
    page = (Path(__file__).parents[2] / "docs/months.md").read_text(encoding="utf-8")
    fit, edit, update = re.findall(r"^topicgraph (?!open)(.*)", page, re.MULTILINE)[:3]
    topicgraph(fit)
    first, original = read_rows("march/documents.csv"), read_rows("march/topics.csv")
    type_in("march/results.xlsx", "Topics", 2, name="Mine", parent="Ours")
    type_in("march/results.xlsx", "Topics", 3, merge_into="T3")
    type_in("march/results.xlsx", "Documents", 2, topic_id="T1")
    before = contents("march")
    assert "1 topic renamed" in topicgraph(edit)
    assert contents("march") == before
    edited = read_rows("march-edited/topics.csv")
    assert [row["topic_id"] for row in edited] == ["T1", *(r["topic_id"] for r in original[2:])]
    rows = read_rows("march-edited/documents.csv")
    assert (rows[0]["topic_name"], rows[0]["parent"], rows[0]["shop"]) == ("Mine", "Ours", "a")
    assert [row["text"] for row in rows] == [row["text"] for row in first]

    topicgraph("predict march-edited/model april.csv --out same")
    assert names_in("same") == FILES | {"topics_by_group.csv", "topics_by_period.csv"}
    assert sum(int(row["size"]) for row in read_rows("same/topics.csv")) <= 165
    topicgraph(update)
    april = read_rows("april/topics.csv")
    assert [row["name"] for row in april[: len(edited)]] == [row["name"] for row in edited]
    assert sum(int(row["size"]) for row in april[len(edited) :]) >= 32


def test_a_mistake_in_the_workbook_names_its_cell_and_writes_nothing():
    topicgraph(FIT)
    type_in("march/results.xlsx", "Topics", 3, merge_into="T99")
    assert re.search(r"Topics![A-Z]3", refusal("edit march --out edited"))
    assert not Path("edited").exists()


def test_hydras_predict_writes_the_report_when_given_columns():
    topicgraph(FIT)
    settings = "model_dir=march/model dataset.path=april.csv dataset.group_column=shop output_dir=x"
    run(*settings.split(), command="predict")
    assert names_in("x") >= {"report.html", "topics_by_group.csv"}


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        ("fit absent.csv", "absent.csv"),
        ("fit march.csv --text nothing", "--text"),
        ("fit march.csv --topics 1", "--topics 1 is not allowed"),
        ("fit march.csv --topics many", "--topics"),
        ("fit march.csv --topics 9000", "Set --topics to"),
        ("fit march.csv --model distiled", "Did you mean distilled"),
        ("fit march.csv --period week", "set --time"),
        ("fit march.csv --keep everything", "--keep"),
        ("fit march.csv --namer-model small", "--namer-url"),
        ("fit --text body", "--text needs a file"),
        ("fit march.csv --colour", "--help"),
        ("predict absent april.csv", "absent: no such folder exists"),
    ],
)
def test_a_mistake_names_a_flag_and_leaves_nothing(arguments, advice):
    before, message = names_in(), refusal(arguments)
    assert advice in message
    assert not re.search(r"\b(dataset|model|text|report)\.(?!json)[a-z]", message)
    assert names_in() == before


def test_a_result_is_replaced_only_on_request_and_never_the_model_that_is_read():
    topicgraph(FIT)
    assert "add --overwrite to" in refusal(FIT)
    topicgraph(f"{FIT} --overwrite")
    assert "stays as it is" in refusal("update march april.csv --out march --overwrite")


def test_hydras_predict_leaves_the_model_that_it_reads_as_it_is():
    topicgraph(FIT)
    before = contents("march/model"), Path("march/config.yaml").read_bytes()
    settings = "model_dir=march/model dataset.path=april.csv dataset.group_column=shop"
    run(*settings.split(), "output_dir=march", "overwrite=true", command="predict")
    assert (contents("march/model"), Path("march/config.yaml").read_bytes()) == before
    assert len(read_rows("march/documents.csv")) == 200


def test_what_a_run_from_python_kept_private_stays_so():
    model = TopicModel("distilled", sentence_encoder="none")
    model.write_results(TEXTS, "march", fit=True, mask=True, examples=False)
    Path("march/config.yaml").write_text("dataset: another program's")
    for command in "edit march", "predict march april.csv", "update march april.csv":
        topicgraph(f"{command} --out later --overwrite")
        report = read_json("later/metrics.json")["report"]
        assert (report["mask"], report["examples"]) == (True, False)


def test_the_order_of_day_and_month_is_kept_with_the_column():
    write_rows("march.csv", [("text", "day"), *((text, "03/04/2025") for text in TEXTS)])
    topicgraph(f"{FIT} --time day --date-order dmy")
    topicgraph("predict march march.csv --out again")
    assert read_rows("again/topics_by_period.csv")[0]["period"] == "2025-04-03"


def test_a_correction_that_the_model_cannot_take_names_its_cell():
    topicgraph("fit march.csv --model spectral --topics 4 --out march")
    row = read_rows("march/documents.csv")[0]
    type_in("march/results.xlsx", "Documents", 2, topic_id="T2" if row["topic"] == "0" else "T1")
    assert re.search(r"Documents![A-Z]2: .*distilled", refusal("edit march --out edited"))
