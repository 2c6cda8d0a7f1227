"""A model's runs, month after month, from the command and from Python."""

import json
import shutil
from functools import partial
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest

from flags import topicgraph, type_in
from tickets import LATER, TEXTS, THEMES, fitted, id_of, tickets
from topicgraph import TopicModel
from topicgraph.cli import inputs
from topicgraph.datasets import read_chunks
from topicgraph.jobs import intake

OLD_RUNS = Path(__file__).parents[1] / "cli" / "runs"


@pytest.fixture(autouse=True)
def _folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def month(number, themes=THEMES, more=(), size=30):
    texts = [*tickets(size, themes, seed=number)[0], *more]
    rows = np.arange(len(texts))
    return pd.DataFrame(
        {
            "id": [f"{number}-{row}" for row in rows],
            "text": texts,
            "shop": np.where(rows % 2, "north", "ada@example.com"),
            "day": [f"2025-{number:02}-{1 + row % 28:02}" for row in rows],
        }
    )


def write(model, rows, folder, **options):
    columns = {"ids": rows["id"], "groups": rows["shop"], "times": rows["day"]}
    return model.write_results(rows["text"], folder, workbook=False, **columns, **options)


def history(folder):
    return pd.read_csv(f"{folder}/history.csv")


def totals(folder):
    return history(folder).groupby("period", sort=False)["total"].first().to_dict()


def metrics(folder):
    return json.loads(Path(folder, "metrics.json").read_text())


@pytest.fixture
def march():
    fitted("none").save("model")
    month(3).to_csv("march.csv", index=False)
    topicgraph("predict model march.csv --id id --group shop --time day --out march")


def test_twelve_months_with_edits_equal_a_recount_except_at_marked_breaks():
    months = [month(n, THEMES | (LATER if n >= 9 else {}), size=60) for n in range(1, 13)]
    model = TopicModel("distilled", 8)
    write(model, months[0], "1", fit=True)
    edits = {
        3: lambda: model.rename_topics({"T1": "First"}),
        4: lambda: model.merge_topics(["T2", "T5"]),
        6: lambda: model.split_topic("T1", months[4]["text"]),
        7: lambda: model.drop_topics(["T3"]),
        11: lambda: model.merge_topics(["T4", "T6"]),
    }
    for number, rows in enumerate(months[1:], 2):
        model = TopicModel.load(f"{number - 1}/model")
        edits.get(number, lambda: None)()
        write(model, rows, str(number), update=True)

    year = pd.concat(months, ignore_index=True)
    year["topic_id"] = model.assign(year["text"])["topic_id"]
    recount = year.groupby([year["day"].str[:7], "topic_id"]).size()
    table = history("12")
    assert list(table.columns[:6]) == ["period", "topic_id", "name", "size", "total", "share"]
    assert totals("12") == {f"2025-{n:02}": len(rows) for n, rows in enumerate(months, 1)}
    settled = table[~table["before_break"]]
    expected = [
        recount.get(key, 0) for key in zip(settled["period"], settled["topic_id"], strict=True)
    ]
    surplus = settled["size"] - expected
    # All that the past cannot know is the odd row that a later update's topic would have taken.
    made = metrics("12")["edits"]
    added = [i for edit in made if edit["edit"] == "update" for i in edit["new_topic_ids"]]
    born = table[table["topic_id"].isin(added)].groupby("topic_id")["period"].min()
    taken = sum(((year["topic_id"] == i) & (year["day"] < born[i])).sum() for i in born.index)
    assert surplus.min() == 0
    assert surplus.sum() <= taken < 0.01 * len(year)
    assert not surplus[settled["period"] >= "2025-09"].any()
    assert np.allclose(table["share"], table["size"] / table["total"], atol=1e-6)
    assert set(table["topic_id"]) == set(model.topic_ids_)
    assert set(table[table["topic_id"] == "T1"]["name"]) == {"First"}

    breaks = metrics("12")["history"]["breaks"]
    garden = model.assign(["the lawn needs watering"])["topic_id"][0]
    [piece] = next(edit["new_topic_ids"] for edit in made if edit["edit"] == "split")
    assert (breaks["T1"], breaks[piece], breaks[garden]) == ("2025-05", "2025-05", "2025-08")
    assert table[table["topic_id"] == garden]["period"].min() == "2025-09"
    assert (~table["before_break"]).mean() > 0.8


def test_a_split_that_is_merged_back_leaves_no_break():
    model = fitted("none")
    write(model, month(3), "march")
    model.split_topic("T1", TEXTS).merge_topics(["T1", "T5"])
    assert write(model, month(4), "april", new=True)["history"]["breaks"] == {}


def test_loading_an_old_month_again_mends_its_break():
    model = fitted("none")
    write(model, month(3), "march")
    model.split_topic("T1", TEXTS)
    assert set(write(model, month(4), "april", new=True)["history"]["breaks"]) == {"T1", "T5"}
    assert write(model, month(3), "again", new=True)["history"]["breaks"] == {}
    assert totals("again") == {"2025-03": 120, "2025-04": 120}


def test_a_correction_reaches_the_earlier_copies_of_its_text():
    model = fitted("none")
    odd = "the courier lost my password"
    write(model, month(3, more=[odd] * 9), "march")
    model.correct([odd], [id_of(model, "battery")])
    write(model, month(4, more=[odd]), "april", new=True)
    sizes = history("april").set_index(["topic_id", "period"])["size"][id_of(model, "battery")]
    assert sizes.tolist() == [39, 31]


@pytest.mark.usefixtures("march")
def test_a_doubling_opens_the_page_the_workbook_and_the_summary():
    more = tickets(120, {"login": THEMES["login"]}, seed=9)[0]
    month(4, more=more).to_csv("april.csv", index=False)
    printed = topicgraph("predict march april.csv --out april")
    login = id_of(fitted("none"), "login")
    assert f"Since 2025-03: {login} " in printed
    assert "grew, from 25.0% to 62.5%" in " ".join(printed.split())
    trends = [one for one in metrics("april")["trends"] if one["between"] == "runs"]
    assert (trends[0]["topic_id"], trends[0]["before"], trends[0]["after"]) == (login, 0.25, 0.625)
    sheet = openpyxl.load_workbook("april/results.xlsx").active
    assert (sheet.title, sheet["A2"].value, sheet["B2"].value) == ("Since last time", "grew", login)


@pytest.mark.usefixtures("march")
def test_a_month_that_is_loaded_twice_is_labelled_whole_and_counted_once():
    printed = topicgraph("update march march.csv --out twice")
    assert "An earlier run had all 120 rows" in printed
    assert len(pd.read_csv("twice/documents.csv")) == 120
    assert totals("twice") == {"2025-03": 120}


@pytest.mark.parametrize("is_streamed", [False, True])
@pytest.mark.usefixtures("march")
def test_an_export_that_overlaps_the_last_adds_only_its_new_rows(is_streamed, monkeypatch):
    if is_streamed:
        monkeypatch.setattr(intake, "IN_MEMORY", 50)
        monkeypatch.setattr(intake, "SAMPLE", 10)
        monkeypatch.setattr(inputs, "read_chunks", partial(read_chunks, chunk_size=40))
    pd.concat([month(3)[-50:], month(4)]).to_csv("april.csv", index=False)
    assert "had 50 of the 170 rows" in topicgraph("predict march april.csv --out april")
    assert totals("april") == {"2025-03": 120, "2025-04": 120}
    assert metrics("april")["history"]["repeats"] == 50


@pytest.mark.usefixtures("march")
def test_many_files_are_one_run():
    for number in 4, 5:
        month(number).to_csv(f"part{number}.csv", index=False)
    topicgraph("predict march 'part*.csv' --out spring")
    assert totals("spring") == {"2025-03": 120, "2025-04": 120, "2025-05": 120}


@pytest.mark.usefixtures("march")
def test_an_edit_restates_the_past_and_adds_no_run():
    month(4).to_csv("april.csv", index=False)
    topicgraph("predict march april.csv --out april")
    type_in("april/results.xlsx", "Topics", 3, merge_into="T1")
    assert "An earlier run had" not in topicgraph("edit april --out edited")
    merged = history("edited").query("topic_id == 'T1'")
    assert merged["size"].tolist() == [60, 60]
    assert metrics("edited")["history"]["earlier_run"]["label"] == "2025-03"
    assert metrics("edited")["history"]["runs"] == 2


def test_a_non_answers_score_counts_in_the_history_as_in_the_run():
    model = fitted()
    write(model, month(3), "march", scores=[1, 2, 3, 4, 5, 3] * 20)
    scores = [*[1, 2, 3] * 40, *[5] * 30]
    april = write(model, month(4, more=["n/a"] * 30), "april", scores=scores, new=True)
    assert april["history"]["this_run"]["score"] == pytest.approx(april["score"]["mean"]) == 2.6


def test_scores_and_tones_are_followed_while_the_scale_stays():
    model = fitted()
    write(model, month(3), "march", scores=[1, 2, 3, 4, 5, 3] * 20)
    april = write(model, month(4), "april", scores=[4, 5] * 60, new=True)["history"]
    assert (april["earlier_run"]["score"], april["this_run"]["score"]) == (3, 4.5)
    assert april["this_run"]["tone"] < 0
    assert history("april").groupby("period")["mean_score"].mean().tolist() == [3, 4.5]
    may = write(model, month(5), "may", scores=[0, 10] * 60, score_scale="0-10", new=True)
    assert (may["history"]["earlier_run"]["score"], may["history"]["this_run"]["score"]) == (
        None,
        5,
    )


def test_files_without_dates_get_a_period_a_run():
    model = fitted("none")
    for number in 1, 2:
        rows = month(number)
        model.write_results(rows["text"], str(number), ids=rows["id"], new=True, workbook=False)
    assert totals("2") == {"Run 1": 120, "Run 2": 120}


def test_a_new_fit_starts_a_new_history():
    model = fitted("none")
    write(model, month(3), "march")
    write(model, month(4), "april", fit=True)
    assert totals("april") == {"2025-04": 120}


def test_the_ledger_holds_no_text_and_a_masked_history_no_address():
    model = fitted("none")
    more = tickets(150, {"login": THEMES["login"]}, seed=9)[0]
    write(model, month(3), "march", mask=True)
    april = month(4, more=more)
    april.loc[120:, "shop"] = "ada@example.com"
    north = pd.concat([month(n).assign(shop="north", day="2025-04-02") for n in range(5, 9)])
    write(model, pd.concat([april, north]), "april", new=True)
    for name in "metrics.json", "history.csv", "report.html":
        assert "ada@" not in Path("april", name).read_text()
    saved = b"".join(path.read_bytes() for path in Path("april/model").iterdir())
    assert not any(text.encode() in saved for text in april["text"] if len(text.split()) > 6)


@pytest.mark.parametrize("run", ["9411d56/plain", "37e4723/plain", "37e4723/masked"])
def test_a_run_of_an_earlier_release_starts_a_history(run):
    shutil.copytree(OLD_RUNS / run, "march")
    rows = len(pd.read_csv("march/documents.csv"))
    month(4).rename(columns={"text": "body"}).drop(columns="id").to_csv("april.csv", index=False)
    topicgraph("predict march april.csv --out april")
    assert totals("april") == {"2025-03": rows, "2025-04": 120}


def test_an_earlier_run_whose_table_was_changed_is_left_out_and_that_is_said():
    shutil.copytree(OLD_RUNS / "37e4723/plain", "march")
    table = Path("march/documents.csv")
    table.write_text(table.read_text().replace("parcel", "box"))
    month(4).rename(columns={"text": "body"}).to_csv("april.csv", index=False)
    assert "history starts with this run" in topicgraph("predict march april.csv --out april")
    assert totals("april") == {"2025-04": 120}


def test_the_page_opens_on_the_changes_and_draws_a_break(browser):
    model = fitted("none")
    write(model, month(3), "march")
    model.split_topic(id_of(model, "refund"), TEXTS).rename_topics({"T5": "<i>Fees</i>"})
    more = tickets(120, {"login": THEMES["login"]}, seed=9)[0]
    write(model, month(4, more=more), "april", new=True)
    page = browser.new_page(viewport={"width": 390, "height": 800})
    errors = []
    page.on("pageerror", errors.append)
    page.goto(Path("april/report.html").resolve().as_uri())
    assert page.locator("main h2").first.inner_text() == "Since last time"
    assert "25.0% → 62.5%" in page.locator("#since .card").first.inner_text()
    assert "<i>Fees</i>" in page.locator("#since .limits").inner_text()
    charts = page.locator("#history .history-chart")
    broken = charts.filter(has=page.locator(".rule"))
    assert (charts.count(), broken.count()) == (5, 2)
    lines = broken.locator("polyline").evaluate_all("all => all.map(line => line.points.length)")
    assert set(lines) == {1}
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    assert not errors
