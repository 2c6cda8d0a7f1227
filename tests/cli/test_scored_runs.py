"""Tone and scores through the commands and the estimator."""

import copy
import re
from functools import partial
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest

from commands import read_json, write_rows
from flags import refusal, topicgraph, type_in
from reviews import THEMES, fitted
from scored import COMPANION, DRIVER, SCORES, TEXTS, scored_reviews, topic_of, with_tone
from topicgraph import TopicModel
from topicgraph.cli import inputs
from topicgraph.datasets import read_chunks
from topicgraph.errors import TopicGraphError, TopicGraphWarning
from topicgraph.fitting import tone
from topicgraph.jobs import intake
from topicgraph.jobs.held_run import HeldRun
from topicgraph.jobs.output import Order
from topicgraph.jobs.rerun import Rerun
from topicgraph.report.driver_tables import drivers_table
from topicgraph.store.runs import open_run
from workbooks import columns

COLUMNS = "topic_id name size mean_score effect low high praise_effect complaint_effect impact"


@pytest.fixture
def model(tmp_path_factory):
    return copy.deepcopy(with_tone(tmp_path_factory.getbasetemp() / "scored"))


@pytest.fixture
def no_teacher(model, monkeypatch):
    monkeypatch.setattr(tone, "load_teacher", None)


def write_scores(name, scores=SCORES, texts=TEXTS, days=None):
    days = days or [f"2025-03-{1 + n % 28:02}" for n in range(len(texts))]
    Path(name).parent.mkdir(exist_ok=True)
    write_rows(name, [("text", "stars", "day"), *zip(texts, scores, days, strict=True)])


def drivers_in(run):
    return pd.read_csv(f"{run}/drivers.csv").set_index("topic_id")


def test_a_planted_driver_is_found_and_its_companion_gets_nothing():
    write_scores("march.csv", [f"{score}/10" for score in SCORES])
    printed = topicgraph("fit march.csv --score stars --out run")
    model, drivers = TopicModel.load("run/model"), drivers_in("run")
    assert list(pd.read_csv("run/drivers.csv")) == COLUMNS.split()
    assert drivers["size"].to_dict() == dict(
        pd.read_csv("run/topics.csv")[["topic_id", "size"]].values
    )

    driver, companion, staff = (topic_of(model, theme) for theme in (DRIVER, COMPANION, "staff"))
    assert drivers.effect[driver] == pytest.approx(-3, abs=0.25)
    assert drivers.mean_score[companion] < np.mean(SCORES) - 0.7
    assert drivers.low[companion] < 0 < drivers.high[companion]
    sides = drivers.loc[staff, ["complaint_effect", "effect", "praise_effect"]]
    np.testing.assert_allclose(sides.astype(float), [-1, 0, 1], atol=0.25)

    score = read_json("run/metrics.json")["score"]
    assert score["to_fix"] == [driver, staff] == list(drivers.index[:2])
    promoters, detractors = np.array(SCORES) >= 9, np.array(SCORES) <= 6
    assert score["nps"] == pytest.approx(100 * (promoters.mean() - detractors.mean()))
    assert f"Fix first: {driver} " in printed
    sheet = columns(openpyxl.load_workbook("run/results.xlsx")["Drivers"])
    assert sheet["effect"] == pytest.approx(list(drivers.effect), abs=0.006)


@pytest.mark.usefixtures("no_teacher")
def test_a_saved_model_judges_tone_without_a_teacher(model):
    model.save("model")
    text = "The staff were rude, but the breakfast was delicious. The wifi signal"
    mentions = TopicModel.load("model").mentions([text])
    assert np.sign(mentions["tone"].round()).tolist() == [-1, 1, 0]
    pd.testing.assert_frame_equal(mentions, model.mentions([text]))
    model.merge_topics([0, 1]).update(TEXTS)
    assert model.mentions([text])["tone"].tolist() == mentions["tone"].tolist()
    assert fitted().mentions([text])["tone"].isna().all()


def test_tone_alone_works_by_text_and_with_any_model():
    write_scores("march.csv")
    printed = topicgraph("fit march.csv --model lda --topics 4 --tone --encoder none --out run")
    mentions, topics = pd.read_csv("run/mentions.csv"), pd.read_csv("run/topics.csv")
    assert mentions["passage"].tolist() == TEXTS
    expected = mentions.groupby("topic_id")["tone"].mean()[topics["topic_id"]]
    np.testing.assert_allclose(topics["tone"], expected, atol=2e-3)
    assert "Most complaints: " in printed
    assert "share_is" not in read_json("run/metrics.json")
    assert not Path("run/drivers.csv").exists()


@pytest.mark.usefixtures("no_teacher")
def test_the_column_and_its_direction_travel_with_the_model(model):
    model.save("model")
    write_scores("march.csv", [10 - score for score in SCORES])
    topicgraph("predict model march.csv --score stars --lower-is-better --out march")
    driver = topic_of(model, DRIVER)
    assert drivers_in("march").effect[driver] == pytest.approx(3, abs=0.25)

    texts, scores = scored_reviews(300, seed=1)
    write_scores("april.csv", [10 - score for score in scores], texts)
    type_in("march/results.xlsx", "Topics", 2, name="Renamed")
    topicgraph("edit march --out edited")
    pd.testing.assert_frame_equal(
        *(drivers_in(r).drop(columns="name") for r in ("march", "edited"))
    )
    for command in ("predict", "update"):
        assert "where 0 is best" in topicgraph(f"{command} edited april.csv --out {command}")
        assert drivers_in(command).index[0] == driver
        assert "Renamed" in set(drivers_in(command)["name"])

    write_scores("may.csv", ["N/A"] * len(texts), texts)
    printed = topicgraph("predict update may.csv --out update/../predict --overwrite")
    assert "Went on without the model's score column. 'stars' holds no score" in printed
    assert not Path("predict/drivers.csv").exists()
    assert "holds no score" in refusal("predict update may.csv --score stars --out may")


@pytest.mark.usefixtures("no_teacher")
def test_the_texts_show_that_lower_is_better_and_the_model_remembers(model):
    model.save("model")
    write_scores("march.csv", [10 - score for score in SCORES])
    printed = topicgraph("predict model march.csv --score stars --out march")
    assert "Took lower scores as better" in printed
    assert "set --higher-is-better" in printed
    assert f"Fix first: {topic_of(model, DRIVER)} " in printed
    topicgraph("predict model march.csv --score stars --lower-is-better --out told")
    pd.testing.assert_frame_equal(drivers_in("march"), drivers_in("told"))
    score = read_json("march/metrics.json")["score"]
    assert (score["lower_is_better"], score["nps"]) == (True, None)

    write_scores("few.csv", [10 - score for score in SCORES[:6]], TEXTS[:6])
    assert "where 0 is best" in topicgraph("predict march few.csv --out few")
    write_scores("turned.csv")
    assert "where 10 is best" in topicgraph("predict march turned.csv --out turned")


@pytest.mark.usefixtures("no_teacher")
def test_a_direction_that_the_user_gave_stands_against_the_texts(model):
    model.save("model")
    write_scores("march.csv", [10 - score for score in SCORES])
    first = topicgraph("predict model march.csv --score stars --higher-is-better --out march")
    for printed in first, topicgraph("predict march march.csv --out again"):
        assert "where 10 is best" in printed
        assert "set --lower-is-better" in printed


@pytest.mark.usefixtures("no_teacher")
def test_yes_may_be_the_bad_answer(model):
    model.save("model")
    write_scores("left.csv", ["yes" if score < np.median(SCORES) else "no" for score in SCORES])
    for number, flag in enumerate(["", "--lower-is-better"]):
        printed = topicgraph(f"predict model left.csv --score stars {flag} --out run{number}")
        assert "where 0 is best" in printed
        assert drivers_in(f"run{number}").index[0] == topic_of(model, DRIVER)
    write_scores("rated.csv", ["Poor" if score < np.median(SCORES) else "Good" for score in SCORES])
    assert "where 3 is best" in topicgraph("predict run1 rated.csv --out rated")


@pytest.mark.usefixtures("no_teacher")
def test_streamed_and_divided_files_give_the_drivers_of_the_whole(model, monkeypatch):
    model.save("model")
    texts = [*TEXTS, *["no comment", "zebra crossings in Lisbon trams"] * 20]
    scores = [*SCORES[:-9], *[99, "", "ten?"] * 3, *[2] * 40]
    write_scores("all.csv", scores, texts)
    write_scores("parts/a.csv", scores[:400], texts[:400])
    write_scores("parts/b.csv", scores[400:], texts[400:])
    topicgraph("predict model all.csv --score stars --out whole")
    monkeypatch.setattr(intake, "IN_MEMORY", 400)
    monkeypatch.setattr(intake, "SAMPLE", 300)
    monkeypatch.setattr(inputs, "read_chunks", partial(read_chunks, chunk_size=250))
    monkeypatch.setenv("OMP_NUM_THREADS", "1")

    whole = drivers_in("whole")
    for run, source in {"streamed": "all.csv", "divided": "'parts/*.csv'"}.items():
        printed = topicgraph(f"predict model {source} --score stars --out {run}")
        assert "a random 300" in printed
        assert "Left out 3 scores off that scale: 99 (3 rows)" in printed
        assert "Left out 3 cells" in printed
        ours = drivers_in(run)
        exact = whole.columns.drop(["low", "high"])
        pd.testing.assert_frame_equal(ours[exact], whole[exact], atol=2e-4)
        np.testing.assert_allclose(ours.high - ours.low, whole.high - whole.low, rtol=0.2)
        tones = (pd.read_csv(f"{name}/topics.csv")[["tone", "praise"]] for name in (run, "whole"))
        pd.testing.assert_frame_equal(*tones)


@pytest.mark.parametrize(("switch", "told"), [(640, "from 2025-08 on"), (350, "from 2025-05 on")])
def test_a_change_of_scale_is_told_with_its_date(model, switch, told):
    model.save("model")
    months = np.append(
        np.linspace(1, int(told[10:12]) - 0.01, switch), [int(told[10:12])] * (700 - switch)
    )
    scores = [score if n >= switch else max(score // 2, 1) for n, score in enumerate(SCORES)]
    days = [f"2025-{int(month):02}-15" for month in months]
    write_scores("year.csv", scores, days=days)
    arguments = (
        "predict model year.csv --score stars --time day --period month --overwrite --out run"
    )
    assert f"Scores above 5 occur only {told}" in topicgraph(arguments)
    write_scores("year.csv", days=days)
    assert "Scores above 5" not in topicgraph(arguments)


def test_bad_scores_are_refused_before_the_fit():
    write_scores("march.csv")
    assert "They are dates" in refusal("fit march.csv --score day --out run")
    assert "Set --score to one of" in refusal("fit march.csv --score star --out run")
    assert "need scores: set --score" in refusal("fit march.csv --lower-is-better --out run")
    assert "such as 1-5" in refusal("fit march.csv --score stars --score-scale five --out run")
    assert not Path("run").exists()


def test_outside_english_tone_needs_a_teacher_and_a_score_does_not():
    subjects = ["Das Zimmer im Hotel", "Das Essen und der Kaffee", "Der Zug und die Bahn"]
    texts = [f"{subject} war nicht so {word}" for subject in subjects for word in ("gut", "laut")]
    write_scores("de.csv", [1, 5] * 30, texts * 10)
    fit = "fit de.csv --encoder none --topics 3 --by text --out run"
    assert "tone needs a teacher" in refusal(f"{fit} --tone")
    assert "Went on without tone" in topicgraph(f"{fit} --score stars")
    assert drivers_in("run").praise_effect.isna().all()


def test_python_gives_the_same_table_and_warns_of_what_it_left_out(model):
    written = pd.read_csv(model._state().run / "drivers.csv")
    pd.testing.assert_frame_equal(model.drivers(TEXTS, pd.Series(SCORES, dtype=float)), written)
    with pytest.warns(TopicGraphWarning, match="off that scale: 0"):
        model.drivers(TEXTS, [0, *SCORES[1:]], score_scale=(1, 10))
    with pytest.raises(TopicGraphError, match="scores has 2 values for 700 documents"):
        model.drivers(TEXTS, [1, 2])
    plain = fitted().drivers(TEXTS, SCORES)
    assert plain["praise_effect"].isna().all()
    assert sorted(plain["effect"]) == sorted(written["effect"])
    assert len(plain) >= len(THEMES)


@pytest.mark.usefixtures("no_teacher")
def test_the_editor_shows_the_drivers_that_it_would_write(model):
    home = model._state().run
    order = Order(home, True, {}, model.get_params())
    result = Rerun(HeldRun(open_run(home)), order, model._state().carried).result(model._state())
    pd.testing.assert_frame_equal(drivers_table(result), pd.read_csv(home / "drivers.csv"))


@pytest.mark.usefixtures("no_teacher")
def test_a_masked_run_shows_no_private_cell_or_quote(model):
    model.save("model")
    texts = [text.replace("were rude", "were rude to zelda@quux.com") for text in TEXTS]
    write_scores("march.csv", ["zelda@quux.com", *SCORES[1:]], texts)
    printed = topicgraph("predict model march.csv --score stars --mask --out run")
    assert re.search(r"Cannot read these as scores: '?\[email\]", printed)
    book = openpyxl.load_workbook("run/results.xlsx")
    shown = [Path(f"run/{name}").read_text() for name in ("report.html", "metrics.json")]
    shown += [str(list(sheet.values)) for sheet in book]
    assert "[email]" in shown[0]
    assert not any("quux" in text for text in [printed, *shown])
