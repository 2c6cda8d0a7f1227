"""Topics by passage: what is found, where it lies, and that edits and saving keep to it."""

import copy
from itertools import permutations, product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import tickets
from reviews import LATER, POINTS, TEXTS, THEMES, fitted, reviews
from topicgraph import TopicGraphError, TopicModel


@pytest.fixture
def model():
    return copy.copy(fitted())


def said(model, texts):
    """Each text's topic ids, by the passage."""
    found = [{} for _ in texts]
    for one in model.mentions(texts).itertuples():
        found[one.row][texts[one.row][one.start : one.end]] = one.topic_id
    return found


def id_of(model, theme):
    return next(i for i, n in zip(model.topic_ids_, model.topic_names_, strict=True) if theme in n)


def test_reviews_are_recognised_and_each_theme_is_one_topic_whatever_its_tone(model):
    assert model.by_ == "passage"
    assert len(model.topic_ids_) == len(THEMES)
    ids = {theme: id_of(model, theme) for theme in THEMES}
    assert said(model, TEXTS) == [{p: ids[theme] for p, theme in one.items()} for one in POINTS]
    judging = {word for _, said in THEMES.values() for one in said for word in one.split()[-1:]}
    assert judging.isdisjoint(" ".join(model.topic_names_).replace(",", "").split())


def test_tickets_stay_whole_and_mention_their_one_topic():
    model = tickets.fitted("none")
    texts = [*tickets.TEXTS[:5], ""]
    table = model.mentions(texts)
    assert model.by_ == "text"
    assert list(table) == ["row", "start", "end", "topic_id", "topic_name", "tone"]
    assert table["topic_id"].tolist() == model.assign(texts)["topic_id"].tolist()[:5]
    assert table[["start", "end"]].values.tolist() == [[0, len(text)] for text in texts[:5]]


def test_a_text_keeps_one_main_topic_which_it_mentions(model):
    theta, main = model.transform(TEXTS), model.assign(TEXTS)
    assert np.allclose(theta.sum(1), 1)
    assert (theta.argmax(1) == main["topic"]).all()
    for topic, found in zip(main["topic_id"], said(model, TEXTS), strict=True):
        assert topic in found.values()


def test_a_share_is_that_of_the_texts_that_mention_a_topic(model):
    counts = model.mentions(TEXTS).groupby("topic_id")["row"].nunique()[model.topic_ids_]
    assert model.topics_table(TEXTS)["size"].tolist() == counts.tolist()
    assert model.topics_table()["share"].tolist() == pytest.approx(list(counts / len(TEXTS)))


@pytest.mark.parametrize(
    "text",
    [
        "<p>😀 the staff were rude</p>\r\n<p>the  wifi&nbsp;seemed slow</p>",
        "See https://example.com/a. the staff were rude,\n\n\tthe wifi seemed slow",
        "Itâ€™s so. the staff were rude &amp; the wifi seemed slow\n\nSent from my iPhone",
    ],
)
def test_offsets_are_into_the_cell_as_it_was_before_cleaning(model, text):
    found = {topic: passage for passage, topic in said(model, [text])[0].items()}
    assert found[id_of(model, "staff")].endswith("the staff were rude")
    assert found[id_of(model, "wifi")].replace("&nbsp;", " ").split() == [
        *("the", "wifi", "seemed", "slow")
    ]


@given(st.lists(st.sampled_from([*POINTS[0], ". ", ",", " and ", "\n", "<b>", "&amp;", "é", "房"])))
def test_mentions_lie_in_order_within_any_text(parts):
    text = "".join(parts)
    spans = fitted().mentions([text])[["start", "end"]].to_numpy().ravel()
    assert (np.diff([0, *spans, len(text)]) >= 0).all()


def test_what_says_nothing_has_no_topic(model):
    texts = ["So there we were. the wifi seemed slow", "n/a", "", "Well, so it is."]
    assert [list(one) for one in said(model, texts)] == [["the wifi seemed slow"], [], [], []]
    assert model.predict(texts)[1:].tolist() == [-1] * 3
    assert model.mentions([]).empty


def test_a_saved_model_gives_the_same_mentions(model, tmp_path):
    model.merge_topics(["T1", "T2"]).save(tmp_path / "model")
    loaded = TopicModel.load(tmp_path / "model")
    pd.testing.assert_frame_equal(loaded.mentions(TEXTS), model.mentions(TEXTS))
    pd.testing.assert_frame_equal(loaded.topics_table(), model.topics_table())


def test_merged_topics_count_a_text_once_and_dropped_ones_go(model):
    before = model.mentions(TEXTS)
    model.merge_topics(["T1", "T2"]).drop_topics("T3")
    expected = before[before["topic_id"].isin(["T1", "T2"])]["row"].nunique()
    assert model.topics_table(TEXTS)["size"][0] == expected
    assert len(model.mentions(TEXTS)) == (before["topic_id"] != "T3").sum()


def test_a_split_moves_only_that_topics_passages(model):
    before = model.mentions(TEXTS)
    after = model.split_topic("T1", TEXTS).mentions(TEXTS)
    assert set(after["topic_id"][before["topic_id"] == "T1"]) == {"T1", "T5"}
    assert (after["topic_id"] == before["topic_id"])[before["topic_id"] != "T1"].all()
    assert model.by_ == "passage"


def test_a_passage_can_be_corrected(model):
    staff = id_of(model, "staff")
    model.correct(["the wifi seemed slow"], staff)
    found = said(model, ["parking is cheap, but the wifi seemed slow."])[0]
    assert list(found.values()) == [id_of(model, "parking"), staff]


def test_a_corrected_review_gets_that_main_topic_and_keeps_its_mentions(model):
    before, main = said(model, TEXTS), model.assign(TEXTS)["topic_id"]
    other = next(topic for topic in before[0].values() if topic != main[0])
    model.correct(TEXTS[:1], other)
    assert said(model, TEXTS) == before
    assert model.assign(TEXTS)["topic_id"].tolist() == [other, *main[1:]]


def test_an_update_finds_a_new_theme_within_reviews(model):
    before = said(model, TEXTS)
    texts, points = reviews(150, 1, THEMES | LATER)
    model.update(texts)
    assert model.new_topic_ids_ == [id_of(model, "pool")]
    mention_it = [model.new_topic_ids_[0] in one.values() for one in said(model, texts)]
    assert mention_it == ["pool" in one.values() for one in points]
    assert said(model, TEXTS) == before


def test_any_model_takes_passages_when_asked():
    model = TopicModel("lda", 4, by="passage").fit(TEXTS)
    assert len(model.mentions(TEXTS)) == sum(map(len, POINTS))


def test_what_cannot_be_by_passage_is_refused():
    with pytest.raises(TopicGraphError, match=r"by.*'text' or 'passage'"):
        TopicModel(by="sentence").fit(TEXTS)
    with pytest.raises(TopicGraphError, match="those of whole texts"):
        TopicModel(by="passage").fit(TEXTS, embeddings=np.eye(len(TEXTS)))


@pytest.mark.parametrize("count", [3, 6])
def test_a_number_of_topics_that_is_asked_for_is_given(count):
    model = TopicModel(num_topics=count, sentence_encoder="none").fit(TEXTS)
    assert (model.by_, model.mentions(TEXTS)["topic_id"].nunique()) == ("passage", count)


@pytest.mark.parametrize(
    ("subjects", "remarks", "joint"),
    [
        (["早餐", "浴室", "停车场"], ["非常不错", "让人失望", "比较一般", "确实很棒"], "，但是"),
        (
            ["Das Frühstück", "Das Badezimmer", "Die Tiefgarage"],
            ["war hervorragend", "war leider schlecht", "ist ganz toll", "ist furchtbar"],
            ", aber ",
        ),
    ],
)
def test_chinese_and_german_reviews_are_cut_into_their_points(subjects, remarks, joint):
    space = " " * joint.isascii()
    points = [
        [space.join(point) for point in zip(pair, said, strict=True)]
        for pair in permutations(subjects, 2)
        for said in product(remarks, repeat=2)
    ]
    texts = list(map(joint.join, points))
    # A dozen words are too few to tell German by.
    model = TopicModel(sentence_encoder="none", language="de" if space else "auto").fit(texts)
    assert model.by_ == "passage"
    assert [list(one) for one in said(model, texts)] == points


def test_small_chunks_that_are_read_ahead_give_the_same_mentions(model, monkeypatch):
    whole = model.mentions(TEXTS)
    monkeypatch.setenv("OMP_NUM_THREADS", "2")
    monkeypatch.setattr("topicgraph.text.documents.CHUNK_CHARACTERS", len("".join(TEXTS)) // 4)
    pd.testing.assert_frame_equal(model.mentions(TEXTS), whole)


POOL_ENDS = ["had no water in it", "was closed all week", "was drained on Monday"]


@pytest.mark.parametrize(
    "wordings",
    [["The swimming pool was terrible."], [f"The swimming pool {end}." for end in POOL_ENDS]],
)
def test_a_point_that_many_make_in_the_same_words_is_no_boilerplate(wordings):
    footer = "This review was collected as part of a promotion."
    texts = [
        " ".join(
            [text, *[wordings[row % len(wordings)]] * (row % 4 == 0), *[footer] * (row % 7 < 2)]
        )
        for row, text in enumerate(reviews(480)[0])
    ]
    found = TopicModel().fit(texts).mentions(texts)
    passages = [texts[row][start:end] for row, start, end in found[["row", "start", "end"]].values]
    on_pool = found[["swimming pool" in passage for passage in passages]]
    assert len(on_pool) == 120
    assert all("pool" in name for name in on_pool.topic_name)
    assert not any("promotion" in passage for passage in passages)


def test_teaching_a_text_its_own_topics_changes_no_other(model):
    before, points = model.predict(TEXTS), said(model, TEXTS)
    model.teach(TEXTS[:1], [list(dict.fromkeys(model.mentions(TEXTS[:1]).topic_id))])
    assert model.predict(TEXTS[1:]).tolist() == before[1:].tolist()
    assert said(model, TEXTS) == points
