"""Nothing that masking takes is in any file that is handed over, nor in the terminal."""

import hashlib
import html
import re
import zipfile
from functools import partial
from pathlib import Path

import openpyxl
import pyarrow.parquet
import pytest

from commands import attempt, read_json, read_rows, write_rows
from flags import contents, topicgraph, type_in
from tickets import LATER, TEXTS, fitted, tickets
from topicgraph import TopicModel
from topicgraph.cli import inputs
from topicgraph.datasets import read_chunks
from topicgraph.jobs import intake
from topicgraph.store.run_files import RAW_FILES
from workbooks import columns

SECRETS = ["zelda", "quux", "900123", "900456", "7315", "4111", "4321", "qwxrty", "900789", "8642"]
GROUPS = ["zelda@quux.com", "Zelda@quux.com", "+44 7700 900123", "+44 7700 900456", "north"]
ENDINGS = [
    "card ending in 7315",
    "4111,1111,1111,1111",
    "pin 4321",
    "zelda%40quux.nl",
    "PNR QWXRTY",
]
HEADINGS = ("id", "body", "who", "day", "PIN", "zelda@quux.com")
COLUMNS = "--text body --group who --time day"
FILE = "zelda@quux.com 1.csv"
FIT = f"fit '{FILE}' {COLUMNS} --encoder none --topics 4 --mask --title 'For zelda@quux.com'"


def rows(texts=TEXTS):
    """Each theme has its own secret, so that the secrets become top words."""
    return [
        (
            f"+44 {n:04} 900789",
            f"{text}, {ENDINGS[n // 50]}",
            GROUPS[n % 5],
            f"2025-03-{1 + n % 9:02}" if n else "zelda@quux.com",
            "8642",
            "call 07700 900123",
        )
        for n, text in enumerate(texts)
    ]


@pytest.fixture(autouse=True)
def _file(texts):
    write_rows(FILE, [HEADINGS, *rows()])


def readable(path):
    if path.suffix == ".xlsx":
        with zipfile.ZipFile(path) as book:
            parts = [book.read(name) for name in book.namelist() if "theme" not in name]
        return html.unescape(b"\n".join(parts).decode())
    if path.suffix == ".parquet":
        try:
            return str(pyarrow.parquet.read_table(path).to_pydict())
        except OSError:  # It is encrypted.
            return path.read_bytes().decode("latin-1")
    return html.unescape(path.read_text(encoding="utf-8"))


def leaks(folder, printed=""):
    """Each secret, or digest of a raw file, with the place where it was found."""
    raw = [path for path in contents(folder) if set(path.parts[1:]) & set(RAW_FILES)]
    places = {path: readable(path) for path in contents(folder) if path not in raw}
    digests = [hashlib.sha256(path.read_bytes()).hexdigest() for path in raw]
    pattern = rf"(?<![\da-f.])({'|'.join(SECRETS + digests)})(?![\da-f])"
    # The page's coordinates are any whole numbers.
    coordinates = r'"(centres|points|radii)":\[[\d,\[\]-]*'
    return {
        (str(place), secret)
        for place, text in (places | {"terminal": printed}).items()
        for secret in re.findall(pattern, re.sub(coordinates, "", text).lower())
    }


def test_the_search_finds_every_secret_of_an_unmasked_run():
    printed = topicgraph(f"{FIT.replace('--mask', '')} --out run")
    found = leaks("run", printed)
    assert {secret for _, secret in found} > set(SECRETS)
    assert {("run/topics.csv", "qwxrty"), ("run/rows.parquet", "zelda")} < found


@pytest.mark.parametrize("is_streamed", [False, True])
def test_a_masked_fit_and_all_that_follow_from_it(monkeypatch, is_streamed):
    if is_streamed:
        monkeypatch.setattr(intake, "IN_MEMORY", 100)
        monkeypatch.setattr(intake, "SAMPLE", 200)
        monkeypatch.setattr(inputs, "read_chunks", partial(read_chunks, chunk_size=70))
    printed = topicgraph(f"{FIT} --out run")
    assert leaks("run", printed) == set()
    assert "masked, except in documents.csv" in printed
    assert "masked, except in documents.csv" in readable(Path("run/report.html"))
    assert "7315" in read_rows("run/documents.csv")[0]["text"]
    totals = {row["group"]: row["total"] for row in read_rows("run/topics_by_group.csv")}
    assert totals == {"[email]": "96", "[number] (1)": "48", "[number] (2)": "48", "north": "48"}
    sheet = columns(openpyxl.load_workbook("run/results.xlsx")["Documents"])
    assert set(sheet["who"]) == totals.keys()
    assert all(re.fullmatch(r"\d+:T\d:", key) for key in sheet["key"])
    assert sheet["id"][-1] == f"[number] (record {int(sheet['key'][-1].split(':')[0]) + 1})"

    other = "T2" if sheet["topic_id"][0] == "T1" else "T1"
    type_in("run/results.xlsx", "Documents", 2, topic_id=other)
    printed = topicgraph("edit run --out edited")
    assert "1 row corrected" in printed
    assert leaks("edited", printed) == set()
    write_rows("later.csv", [HEADINGS, *rows(TEXTS[:100] + tickets(100, LATER)[0])])
    for number, command in enumerate(["update edited later.csv", "predict edited 'lat*.csv'"]):
        assert leaks(f"{number}", topicgraph(f"{command} --out {number}")) == set()


def test_the_mask_and_the_columns_travel_with_the_model():
    topicgraph(f"{FIT} --out run")
    TopicModel.load("run/model").rename_topics({"T1": "Mine"}).save("saved")
    # These texts do not show that the model's top words were ever masked.
    write_rows(
        "later.csv", [("body", "who", "day"), *((t, GROUPS[0], "2025-04-02") for t in TEXTS)]
    )
    assert leaks("new", topicgraph("update saved later.csv --out new")) == set()
    assert read_rows("new/topics_by_group.csv")[0]["group"] == "[email]"
    assert read_rows("new/topics_by_period.csv")[0]["period"] == "2025-04-02"
    settings = "model_dir=saved dataset.path=later.csv dataset.group_column=who output_dir=hydra"
    assert leaks("hydra", attempt(*settings.split(), command="predict").out) == set()
    assert read_json("hydra/metrics.json")["report"]["mask"]


def test_python_masks_as_its_model_does_unless_told_otherwise():
    ids, texts, groups, *_ = zip(*rows(), strict=True)
    model = TopicModel("distilled", 4, sentence_encoder="none")
    model.write_results(texts, "run", fit=True, mask=True)
    model.write_results(texts, "new", ids=ids, groups=groups, topic_word=True)
    model.report(texts, "new/page.html", ids=ids, groups=groups, title=GROUPS[0])
    tables = model.topics_table(texts).to_csv() + model.examples(texts, ids=ids).to_csv()
    assert leaks("new", tables) == set()
    assert sum(float(row["T1"]) for row in read_rows("new/topic_word.csv")) == pytest.approx(1)
    assert model.fit(texts).write_results(texts, "again")["report"]["mask"]
    assert "7315" in readable(model.report(texts, mask=False))


def test_an_unmasked_model_can_be_masked_later():
    fitted("none").save("model")
    printed = topicgraph(f"predict model '{FILE}' {COLUMNS} --mask --out run")
    assert leaks("run", printed) == set()


def test_a_masked_sweep_still_tells_its_files_apart():
    write_rows("zelda@quux.org 1.csv", [HEADINGS, *rows()])
    files = f'dataset.path="{FILE}","zelda@quux.org 1.csv","absent zelda@quux.com"'
    settings = "dataset=file dataset.text_column=body model=distilled sentence_encoder=none"
    outcome = attempt("-m", files, *settings.split(), "report.mask=true", "output_dir=out")
    assert "1 of 3 jobs failed" in outcome.err
    ours = [line for line in outcome.out.splitlines() if "[HYDRA]" not in line]
    assert leaks("out", "\n".join(ours)) == set()
    names = [row["dataset.path"] for row in read_rows("out/sweep.csv")]
    assert len(set(names)) == 3


@pytest.mark.parametrize("sweep", [[], ["-m", "seed=0,1"]])
def test_the_error_of_a_masked_run_leaves_no_cell_in_a_file(sweep, monkeypatch):
    monkeypatch.setattr("topicgraph.cli.sweep._summarize", lambda _: (2, 2))  # As if it was killed.
    for cell in "ask zelda@quux.com", "please write to me at once: zelda@quux.com":
        write_rows("a.csv", [("text", "day"), *((text, cell) for text in TEXTS)])
        settings = "dataset=file dataset.path=a.csv dataset.time_column=day model=distilled"
        outcome = attempt(*sweep, *settings.split(), "report.mask=true", "output_dir=out")
        error = read_json("out/0/sweep_job.json")["error"] if sweep else outcome.err
        assert "is a date" in error
        assert leaks("out") == set()
