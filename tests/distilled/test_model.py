"""The distilled model: its teacher, its proportions, its number of topics and its files."""

import json
import os
import pickle
import subprocess
import sys

import huggingface_hub
import numpy as np
import pytest
from sklearn.metrics import adjusted_mutual_info_score as ami

from planted import planted
from tickets import LABELS, TEXTS, THEMES, fitted, id_of, raw, tickets
from topicgraph import TopicGraphError, TopicModel
from topicgraph.fitting.reading import Reader
from topicgraph.text.options import TextOptions
from topicgraph.text.text_languages import is_english, language_shares, text_languages
from topicgraph.training.data import TrainingData
from topicgraph.vectors.teacher import OnnxTeacher
from zoo import assert_proportions, nmi

both = pytest.mark.parametrize("encoder", [None, "none"])
pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
FEW = ["card declined again", "app crashes daily", "card payment declined", "app crashes"] * 5


@both
def test_themes_are_found_in_new_texts(encoder):
    texts, labels = tickets(20, seed=1)
    assert nmi(labels, fitted(encoder).predict(texts)) > 0.95


@both
def test_typos_count_and_nonsense_does_not(encoder):
    model = fitted(encoder)
    found = model.assign(["passwrd", "batery overheets", "", "zzqx", "🙂", "the of"])
    assert found["topic_id"].tolist() == [id_of(model, "login"), id_of(model, "battery"), *[""] * 4]
    assert found["status"].tolist()[2:] == ["empty", *["no_known_words"] * 2, "only_stop_words"]
    assert (model.transform([]).shape, model.assign([]).shape) == ((0, 4), (0, 7))


def test_the_teacher_makes_unseen_words_count():
    model = fitted()
    found = model.assign(["electricity", "postage"])["topic_id"].tolist()
    assert found == [id_of(model, "battery"), id_of(model, "delivery")]


@both
def test_a_text_about_two_things_gets_both(encoder):
    model = fitted(encoder)
    first, second = TEXTS[:60], TEXTS[120:180]
    theta = model.transform([f"{a}, and {b}" for a, b in zip(first, second, strict=True)])
    both_topics = [model.topic_ids_.index(id_of(model, name)) for name in ("delivery", "login")]
    assert (theta[:, both_topics].min(1) > 0.2).mean() > 0.75
    alone = model.transform(TEXTS)
    assert_proportions(alone, (len(TEXTS), 4))
    assert (alone.max(1) > 0.8).mean() > 0.9
    np.testing.assert_array_equal(alone.argmax(1), model.predict(TEXTS))


@pytest.mark.parametrize("count", [3, 12, 30])
def test_it_chooses_the_number_of_topics(count):
    texts, themes = planted([50] * count, noise=0.2)
    model = TopicModel("distilled", sentence_encoder="none").fit(texts)
    assert len(model.topic_ids_) == pytest.approx(count, rel=0.15)
    assert ami(themes, model.predict(texts)) > 0.9


def test_small_themes_are_found_beside_a_large_one():
    texts, themes = planted([1400, 200, 200, 100, 30, 30, 30])
    model = TopicModel("distilled", sentence_encoder="none").fit(texts)
    topics = model.predict(texts)
    for theme in range(4, 7):
        assert (
            themes[topics == np.bincount(topics[themes == theme]).argmax()] == theme
        ).mean() > 0.8


def test_many_small_themes_are_no_near_copies():
    texts, themes = planted([300, *[25] * 12])
    topics = TopicModel("distilled", sentence_encoder="none").fit(texts).predict(texts)
    assert ami(themes[themes > 0], topics[themes > 0]) > 0.95


def test_the_rows_order_does_not_matter():
    shuffled = np.random.default_rng(0).permutation(TEXTS).tolist()
    model = TopicModel("distilled", 4, sentence_encoder="none").fit(shuffled)
    np.testing.assert_allclose(model.transform(TEXTS), fitted("none").transform(TEXTS), atol=1e-4)


@both
@pytest.mark.parametrize(
    ("texts", "count"),
    [
        (["card declined", "app crashes"], 2),
        (["card declined today again"] * 30, 2),
        (["card declined today again"] * 30, None),
        (FEW, 5),
        (["", None, "the"] * 20 + FEW[:4], None),
        ([*FEW, "error " * 5000, "caf\ud800 card"], 2),
        ([["a", "b"], ["b", "c"], ["x", "y"], ["y", "z"]] * 3, 2),
    ],
)
def test_odd_corpora_give_a_finite_result_and_a_report(texts, count, encoder, tmp_path):
    model = TopicModel("distilled", count, sentence_encoder=encoder)
    metrics = model.write_results(texts, tmp_path, fit=True)
    assert metrics["num_topics"] == (count or metrics["num_topics"])
    assert_proportions(model.transform(texts), (len(texts), metrics["num_topics"]))
    assert_proportions(model.components_, (metrics["num_topics"], len(model.vocabulary_)))
    assert len(set(model.topic_names_)) == metrics["num_topics"]
    assert np.isfinite(model.score(texts))


@pytest.mark.parametrize(("bound", "read"), [(50, 50), ("all", len(set(TEXTS)))])
def test_the_teacher_reads_a_bounded_sample(bound, read, monkeypatch):
    given, encode = [], OnnxTeacher.encode
    monkeypatch.setattr(OnnxTeacher, "encode", lambda t, x, *_: given.extend(x) or encode(t, x))
    TopicModel("distilled", model_options={"teacher_texts": bound}).fit(TEXTS).predict(TEXTS)
    assert len([text for text in given if text in TEXTS]) == read


def test_embeddings_teach_and_are_not_needed_again():
    texts, themes = planted([60] * 4)
    pairs = themes % 2  # The words alone cannot tell which themes belong together.
    vectors = np.eye(8)[pairs] + np.random.default_rng(0).normal(0, 0.05, (len(texts), 8))
    model = TopicModel("distilled", 2).fit(texts, embeddings=vectors)
    assert nmi(pairs, model.predict(texts)) == pytest.approx(1)
    np.testing.assert_array_equal(
        model.transform(texts, embeddings=vectors), model.transform(texts)
    )


def test_any_sentence_transformer_can_teach():
    name = "sentence-transformers/all-MiniLM-L6-v2"
    model = TopicModel("distilled", 4, sentence_encoder=name).fit(TEXTS[::2])
    assert nmi(LABELS, model.predict(TEXTS)) > 0.95
    assert model._state().notes["teacher"] == name


@pytest.mark.parametrize(
    ("texts", "language", "expected"),
    [
        (TEXTS, "auto", True),
        (TEXTS, "none", True),
        (
            [f"Ich kann die Karte {n} nicht mehr nutzen und weiß nicht warum" for n in "abc"],
            "auto",
            False,
        ),
        (["无法登录账户", "登录密码错误"], "none", False),
    ],
)
def test_the_teacher_suits_the_language(texts, language, expected):
    reader, reading = Reader.fit(texts, TextOptions(language), phrases=True)
    data = TrainingData(**vars(reading.inputs()), languages=reader.preprocessor.languages)
    shares = language_shares(text_languages(data.texts, data.languages))
    assert is_english(data.texts, data.languages, shares) is expected


def test_without_its_teacher_a_fit_stops_and_names_the_way_on(monkeypatch, tmp_path):
    def refuse(*_, **__):
        raise OSError("no connection")

    monkeypatch.setattr(huggingface_hub, "hf_hub_download", refuse)
    with pytest.raises(TopicGraphError, match=r"(?s)Cannot download.*sentence_encoder.*none"):
        TopicModel("distilled", 4).write_results(TEXTS, tmp_path, fit=True)
    assert list(tmp_path.iterdir()) == []


def test_a_model_without_its_tokenizer_is_refused(tmp_path):
    for file in ("config.json", "model.safetensors"):
        found = huggingface_hub.hf_hub_download("sentence-transformers/all-MiniLM-L6-v2", file)
        (tmp_path / file).symlink_to(found)
    with pytest.raises(TopicGraphError, match="Cannot load the model"):
        TopicModel("distilled", sentence_encoder=tmp_path).fit(TEXTS)


def test_a_saved_model_is_small_holds_no_text_and_needs_nothing(tmp_path):
    seeds = {"Cables": ["the frayed marguerite cable sparks"]}
    model = TopicModel("distilled", seed_topics=seeds).fit([*TEXTS, "confidential parcel"])
    model.correct(["zanzibar parcel went astray"], "Cables").save(tmp_path / "model")
    content = b"".join(path.read_bytes() for path in (tmp_path / "model").iterdir())
    assert len(content) < 10_000_000
    private = ["confidential", "marguerite", "zanzibar", *(t for t in TEXTS if t.count(" ") > 5)]
    assert [text for text in private if text.encode() in content] == []

    code = """if True:
        import json, sys
        from topicgraph import TopicModel
        theta = TopicModel.load(sys.argv[1]).transform(sys.argv[2:])
        heavy = {"torch", "onnxruntime", "huggingface_hub"} & sys.modules.keys()
        print(json.dumps([theta.tolist(), sorted(heavy)]))
    """
    command = [sys.executable, "-c", code, tmp_path / "model", *TEXTS[:5]]
    empty = {"HF_HOME": str(tmp_path / "none"), "HF_HUB_OFFLINE": "1"}
    theta, heavy = json.loads(subprocess.check_output(command, env=os.environ | empty))
    np.testing.assert_allclose(theta, model.transform(TEXTS[:5]), atol=1e-6)
    assert heavy == []
    twin = pickle.loads(pickle.dumps(model))
    np.testing.assert_array_equal(twin.transform(TEXTS), model.transform(TEXTS))


@pytest.mark.parametrize("name", ["dwgtm", "graphbtm"])
def test_a_network_can_start_from_these_topics(name):
    options = {"model_options": {"init": "distilled"}, "word_vectors": "none", "max_epochs": 1}
    model = TopicModel(name, len(THEMES), sentence_encoder="none", **options).fit(TEXTS)
    assert nmi(fitted("none").predict(TEXTS), model.predict(TEXTS)) > 0.9
    assert "teacher" in model._state().notes


def test_real_answers_need_no_settings(data_dir):
    table = raw(data_dir, "anes")
    topics = TopicModel("distilled").fit(table["text"]).predict(table["text"])
    assert ami(table["label"], topics) > 0.72
    assert (topics < 0).mean() < 0.02


@both
def test_a_negation_outweighs_the_rest_of_the_wording(encoder):
    endings = ["", " today", " at the branch", " since monday", " in the shop", " abroad"] * 10
    texts = [f"my card is {state}{end}" for state in ("working", "not working") for end in endings]
    model = TopicModel("distilled", 2, sentence_encoder=encoder).fit(texts)
    names = model.assign(texts)["topic_name"]
    assert ["not working" in name for name in names] == [False] * 60 + [True] * 60
