"""A frame of codes, teaching, the rows to code next, and the audit, from Python."""

import copy
from functools import cache

import numpy as np
import pandas as pd
import pytest

import zoo
from tickets import LABELS, LATER, TEXTS, fitted, id_of, tickets
from topicgraph import TopicGraphError, TopicModel
from topicgraph.errors import TopicGraphWarning

NAMES = {
    "delivery": "Late parcels, couriers",
    "refund": "refunds_and_invoices",
    "login": "Password & LOGIN",
    "battery": "Battery or charger",
}
NEW, NEW_LABELS = tickets(25, seed=3)
GARDEN = tickets(40, LATER)[0]
ODD = "the courier was charged twice for a swollen parcel"


@cache
def _framed(themes, discover):
    frame = {NAMES[theme]: [] for theme in themes}
    return TopicModel(seed_topics=frame, discover=discover).fit(TEXTS)


def framed(themes=tuple(NAMES), discover=False):
    return copy.deepcopy(_framed(themes, discover))


def names(model, texts):
    return model.assign(texts)["topic_name"].to_numpy(object)


def codes(model, texts):
    found = model.mentions(texts).groupby("row")["topic_name"].agg(set)
    return [found.get(row, set()) for row in range(len(texts))]


def every(step, values):
    return [None if row % step else value for row, value in enumerate(values)]


def named(labels):
    return [NAMES[label] for label in labels]


def test_names_alone_are_enough_and_stay_as_typed():
    model = framed()
    assert sorted(model.topic_names_) == sorted(NAMES.values())
    assert (names(model, NEW) == named(NEW_LABELS)).mean() > 0.95
    zoo.assert_proportions(model.transform(NEW), (len(NEW), 4))


def test_themes_outside_the_frame_are_found_and_marked():
    model = framed(("delivery", "login"), discover=True)
    source = model.topics_table().set_index("name")["source"]
    assert set(source.index[source == "frame"]) == {NAMES["delivery"], NAMES["login"]}
    is_found = source[names(model, NEW)].to_numpy() == "found"
    assert (is_found == np.isin(NEW_LABELS, ["refund", "battery"])).mean() > 0.9


def test_with_only_codes_a_text_that_fits_none_has_none():
    model = framed(("delivery", "login", "refund"))
    found = model.assign(NEW)
    assert ((found["status"] == "no_code") == (NEW_LABELS == "battery")).mean() > 0.9
    assert (model.assign(GARDEN)["topic"] < 0).mean() > 0.8
    assert model.health(TEXTS) == []
    assert model.update(GARDEN).new_topic_ids_ == []


def test_a_code_called_other_takes_the_rest():
    frame = [NAMES["delivery"], NAMES["login"], NAMES["refund"], "Other"]
    model = TopicModel(seed_topics=frame, discover=False).fit(TEXTS)
    assert (names(model, [*NEW[75:], *GARDEN]) == "Other").mean() > 0.8


def test_descriptions_examples_and_parents_stand_in_for_names():
    frame = {
        "1": {"description": "late parcels and couriers", "parent": "Goods"},
        "2": {"examples": ["my invoice is wrong", "I was charged twice"], "parent": "Money"},
        "3": ["my password is rejected"],
        "4": {"description": "batteries and chargers", "parent": "goods"},
    }
    model = TopicModel(seed_topics=frame, discover=False).fit(TEXTS)
    assert (names(model, NEW) == np.repeat(list(frame), 25)).mean() > 0.9
    parents = dict(zip(model.topic_names_, model.topic_parents_, strict=True))
    assert parents == {"1": "Goods", "2": "Money", "3": "3", "4": "Goods"}


@pytest.mark.parametrize("by", ["text", "passage"])
def test_several_codes_and_none_are_learned_and_kept(by):
    def pairs(seed):
        texts, labels = tickets(40, seed=seed)
        order = np.random.default_rng(seed).permutation(len(texts)).reshape(-1, 2)
        joined = [f"{texts[a]}. Also, {texts[b]}." for a, b in order]
        return joined, [{"1", "2", "3"} & {number[labels[row]] for row in pair} for pair in order]

    number = dict(zip(NAMES, "1234", strict=True))
    (texts, meant), (new, new_meant) = pairs(0), pairs(1)
    coded = [*map(sorted, meant), *[None] * len(TEXTS)]
    model = TopicModel(seed_topics=["1", "2", "3"], discover=False, by=by)
    model.fit(texts + TEXTS, coded=coded)
    assert set() in meant
    assert codes(model, texts) == meant
    assert np.mean(np.array(codes(model, new)) == new_meant) > 0.8
    shares = model.topics_table().set_index("name")["share"]
    assert shares["1"] == pytest.approx(np.mean(["1" in c for c in codes(model, texts + TEXTS)]))


def test_coded_rows_alone_make_a_frame_and_say_so():
    coded = every(7, [label.upper() if row == 7 else label for row, label in enumerate(LABELS)])
    with pytest.warns(TopicGraphWarning, match="Took 4 codes"):
        model = TopicModel(sentence_encoder="none").fit(TEXTS, coded=pd.Series(coded))
    assert (names(model, NEW) == NEW_LABELS).mean() > 0.9


def test_found_topics_can_be_taught_and_only_like_texts_move():
    model = fitted()
    login, before = id_of(model, "login"), names(model, NEW)
    model.teach(TEXTS, [login if "courier" in text else None for text in TEXTS])
    is_courier = np.array(["courier" in text for text in NEW])
    assert (model.assign(NEW)["topic_id"][is_courier] == login).mean() > 0.7
    is_far = NEW_LABELS != "delivery"
    assert (names(model, NEW) == before)[is_far].mean() > 0.95


def test_what_was_taught_lasts_through_saving_and_edits_and_is_no_text(tmp_path):
    model = framed(discover=True)
    private, both = "zanzibar marguerite password", [NAMES["login"], NAMES["battery"]]
    model.teach([*TEXTS, ODD, private, "N/A"], [*[None] * len(TEXTS), both, [], NAMES["login"]])
    expected = [set(both), set(), {NAMES["login"]}]
    model.save(tmp_path / "model")
    content = b"".join(path.read_bytes() for path in (tmp_path / "model").iterdir())
    assert [word for word in (b"zanzibar", ODD.encode()) if word in content] == []

    loaded = TopicModel.load(tmp_path / "model")
    np.testing.assert_array_equal(loaded.transform(NEW), model.transform(NEW))
    loaded.update(NEW + GARDEN)
    assert np.isin(loaded.assign(GARDEN)["topic_id"], loaded.new_topic_ids_).mean() > 0.8
    loaded.split_topic(NAMES["refund"], TEXTS).teach(NEW[:1], [NAMES["delivery"]])
    assert codes(loaded, [ODD, private, "N/A"]) == expected
    assert np.isin(loaded.assign(GARDEN)["topic_id"], loaded.new_topic_ids_).mean() > 0.8
    assert names(loaded.drop_topics(NAMES["login"]), [ODD])[0] == NAMES["battery"]
    assert codes(loaded.correct([ODD], NAMES["delivery"]), [ODD]) == [{NAMES["delivery"]}]
    assert codes(loaded.teach([ODD], [[]]), [ODD]) == [set()]


def test_a_label_depends_on_its_text_alone():
    model = framed().teach(TEXTS, every(9, named(LABELS)))
    texts = [*NEW[::10], "", "the"]
    alone = np.vstack([model.transform([text]) for text in texts])
    np.testing.assert_allclose(alone, model.transform(texts), atol=1e-5)
    assert model.predict([]).shape == (0,)


def test_one_text_that_is_coded_two_ways_gets_its_commonest_code():
    coded = [NAMES["login"], NAMES["login"], NAMES["refund"]]
    with pytest.warns(TopicGraphWarning, match="changes 1 coded row"):
        assert names(framed().teach([ODD] * 3, coded), [ODD])[0] == NAMES["login"]


@pytest.mark.parametrize("make", [framed, fitted])
def test_suggested_rows_are_different_untaught_and_from_every_theme(make):
    model, docs = make(), [*TEXTS, *TEXTS[:50], "", "no comment"]
    rows = model.suggest(docs, 12)
    assert len({docs[row] for row in rows}) == 12
    assert set(LABELS[rows]) == set(NAMES)
    coded = [model.topic_ids_[0] if row in rows else None for row in range(len(docs))]
    rest = {docs[row] for row in model.teach(docs, coded).suggest(docs, 1000)}
    assert rest == set(TEXTS) - {docs[row] for row in rows}


def test_an_audit_corrects_a_share_that_the_model_has_wrong_and_teaches_nothing():
    model, (texts, labels) = framed(), tickets(150, seed=5)
    truth = np.array(
        named(["login" if "bill" in t else x for t, x in zip(texts, labels, strict=True)])
    )
    before = model.transform(texts)
    table = model.audit(texts, every(3, truth)).set_index("name")
    assert list(table.columns) == ["topic_id", "precision", "recall", "f1", "share", "low", "high"]
    np.testing.assert_array_equal(model.transform(texts), before)
    for name in NAMES["login"], NAMES["refund"]:
        row, given, meant = table.loc[name], names(model, texts) == name, truth == name
        assert row["low"] < meant.mean() < row["high"]
        assert not row["low"] < given.mean() < row["high"]
        hits = (given & meant)[::3].sum()
        assert row["precision"] == pytest.approx(hits / given[::3].sum())
        assert row["recall"] == pytest.approx(hits / meant[::3].sum())
    census = model.audit(texts, truth).set_index("name")
    for column in "share", "low", "high":
        assert census[column].to_dict() == pytest.approx(
            pd.Series(truth).value_counts(True).to_dict()
        )


def test_taught_and_chosen_rows_never_judge():
    model, truth = framed(), named(LABELS)
    rows = model.suggest(TEXTS, 20)
    chosen = [code if row in rows else None for row, code in enumerate(truth)]
    with pytest.raises(TopicGraphError, match="no random sample"):
        model.audit(TEXTS, chosen)
    model = framed().teach(TEXTS, chosen)
    with pytest.raises(TopicGraphError, match="was not taught"):
        model.audit(TEXTS, chosen)
    with pytest.warns(TopicGraphWarning, match="leaves out"):
        model.audit(TEXTS, truth)
    with pytest.warns(TopicGraphWarning, match="no longer judges"):
        model.teach(TEXTS, truth)


def test_chosen_rows_are_known_after_saving_and_among_random_ones(tmp_path):
    model = framed()
    rows = {*model.suggest(TEXTS, 40), *range(0, len(TEXTS), 6)}
    model.save(tmp_path)
    mixed = [code if row in rows else None for row, code in enumerate(named(LABELS))]
    with pytest.raises(TopicGraphError, match="no random sample"):
        TopicModel.load(tmp_path).audit(TEXTS, mixed)
    assert len(model.audit(TEXTS, every(6, named(LABELS)))) == 4


def test_copies_of_a_taught_text_do_not_flatter_the_model():
    texts, code = [*TEXTS, *[ODD] * 40], NAMES["login"]
    copies = [*[None] * len(TEXTS), *[code] * 40]
    model = framed().teach(texts, copies)
    with pytest.raises(TopicGraphError, match="was not taught"):
        model.audit(texts, copies)
    disagreeing = [*every(2, [NAMES["battery"]] * len(TEXTS)), *[code] * 40]
    assert model.audit(texts, disagreeing).set_index("name")["precision"][code] == 0


def test_a_codebooks_numbers_code_rows_in_a_fit_and_after_it(tmp_path):
    lines = [f'{number},"{name}"' for number, name in enumerate(NAMES.values(), 11)]
    (tmp_path / "codes.csv").write_text("\n".join(["Code,Label", *lines]))
    model = TopicModel(seed_topics=tmp_path / "codes.csv", discover=False)
    model.fit(TEXTS, coded=[13, *[None] * (len(TEXTS) - 1)]).save(tmp_path / "model")
    model = TopicModel.load(tmp_path / "model").teach([ODD], ["14.0"])
    assert list(names(model, [TEXTS[0], ODD])) == [NAMES["login"], NAMES["battery"]]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: framed().teach(TEXTS[:2], [None, "Batery or charger"]), "Record 2.*Did you mean"),
        (lambda: framed().teach(TEXTS, ["T1"]), "a value for each of the 240"),
        (lambda: framed().teach(TEXTS[:1], [None]), "No row is coded"),
        (lambda: TopicModel(discover=False).fit(TEXTS), "needs seed_topics or coded"),
        (lambda: TopicModel(seed_topics=["1", "2"]).fit(TEXTS), "description or an example"),
        (
            lambda: TopicModel("distilled", 5, seed_topics=["a", "b"], discover=False).fit(TEXTS),
            "leave num_topics out",
        ),
        (lambda: TopicModel().fit(TEXTS[:2], coded=["T1", "T2"]), "earlier model"),
        (lambda: TopicModel("lda").fit(TEXTS, coded=LABELS), "lda cannot"),
    ],
)
def test_a_mistake_is_told_with_its_fix(call, message):
    with pytest.raises(TopicGraphError, match=message):
        call()


def test_an_audit_from_python_shows_in_the_results_of_its_documents_only(tmp_path):
    model = framed()
    table = model.audit(TEXTS, every(4, named(LABELS)))
    model.write_results(TEXTS, tmp_path / "same")
    pd.testing.assert_frame_equal(pd.read_csv(tmp_path / "same/accuracy.csv"), table, atol=1e-6)
    assert len(pd.read_excel(tmp_path / "same/results.xlsx", "Audit")) == len(TEXTS) // 3
    assert "audit" not in model.write_results(TEXTS[::-1], tmp_path / "other")
    assert "drawn from other rows" in (tmp_path / "other/report.html").read_text("utf-8")
    assert "audit" in model.write_results(TEXTS, tmp_path / "again")
