"""Ids, parents and every edit; and that none moves a row that it does not name."""

import tempfile

import numpy as np
import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

import zoo
from planted import planted
from tickets import LABELS, LATER, TEXTS, fitted, id_of, tickets
from topicgraph import TopicGraphError, TopicModel

GARDEN = tickets(40, LATER)[0]
NEXT_MONTH = tickets(40, seed=2)[0]


def ids(model, texts=TEXTS):
    return model.assign(texts)["topic_id"].to_numpy(object)


def test_a_topic_answers_to_its_number_id_and_name():
    model = zoo.make(num_topics=6).fit(planted([40] * 6)[0])
    assert model.topic_ids_ == [f"T{number}" for number in range(1, 7)]
    model.rename_topics({"t2": "Fees", 5: "Charges"})
    model.merge_topics([["T3", model.topic_names_[3]], ["charges ", "Fees"]]).drop_topics(["T1"])
    assert (model.topic_ids_, model.topic_names_[0]) == (["T2", "T3", "T5"], "Charges")
    for gone, fate in {"T4": "merged into T3", "T1": "dropped", "Chargs": "Charges"}.items():
        with pytest.raises(TopicGraphError, match=fate):
            model.merge_topics([gone, "T5"])
    with pytest.raises(TopicGraphError, match="T3 or T5"):
        model.rename_topics({"T3": "Same", "T5": "Same"}).drop_topics("Same")
    with pytest.raises(TopicGraphError, match="every topic"):
        model.drop_topics(model.topic_ids_)


def test_a_dropped_topics_rows_say_so_and_swell_no_other():
    model = fitted("none")
    before, dropped = ids(model), id_of(model, "refund")
    found = model.drop_topics([dropped]).assign(TEXTS)
    assert found["topic_id"].tolist() == np.where(before == dropped, "", before).tolist()
    assert set(found["status"][before == dropped]) == {"dropped"}
    zoo.assert_proportions(model.transform(TEXTS), (len(TEXTS), 3))


def test_the_tree_joins_kindred_topics_and_can_be_changed():
    model = TopicModel("distilled", 12, sentence_encoder="none").fit(TEXTS).group_topics(4)
    assert zoo.nmi(LABELS, model.assign(TEXTS)["parent"]) > 0.9
    assert model.group_topics({"T2": "Mine"}).topic_parents_[1] == "Mine"
    with pytest.raises(TopicGraphError, match="1 to 12 parents"):
        model.group_topics(13)


def test_a_split_undoes_a_merge():
    model = fitted("none")
    model.merge_topics([id_of(model, "login"), id_of(model, "battery")])
    model.split_topic(id_of(model, "login"), TEXTS)
    assert zoo.nmi(LABELS, ids(model)) > 0.95
    assert (len(model.topic_ids_), model.topic_ids_[-1], len(set(model.topic_names_))) == (
        4,
        "T5",
        4,
    )
    assert model.topics_table()["share"].tolist() == pytest.approx([0.25] * 4, abs=0.02)


def test_an_added_topic_takes_its_theme_and_learns_its_words():
    model = fitted().add_topic("Garden", GARDEN[:5], TEXTS + GARDEN)
    assert (model.assign(GARDEN)["topic_name"] == "Garden").mean() > 0.85
    np.testing.assert_array_equal(ids(model), ids(fitted()))
    assert {"tomato", "rose", "lawn"} & set(" ".join(model.top_words()[-1]).split())


def test_seed_topics_are_there_by_name_and_count_among_the_topics():
    seeds = {"Sign-in": ["my password is rejected", "the login has expired"]}
    model = TopicModel("distilled", 4, seed_topics=seeds, sentence_encoder="none").fit(TEXTS)
    names = model.assign(TEXTS)["topic_name"]
    assert len(model.topic_ids_) == 4
    assert ((names == "Sign-in") == (LABELS == "login")).mean() > 0.95


def test_a_correction_reaches_near_copies_only_and_the_latest_counts():
    model, text = fitted(), "the courier was charged twice for a swollen parcel"
    before, login, battery = ids(model), id_of(model, "login"), id_of(model, "battery")
    model.correct([text], [login])
    assert ids(model, [text, f"{text.title()} today!"]).tolist() == [login] * 2
    np.testing.assert_array_equal(ids(model), before)
    assert ids(model.correct([text], battery).update([text, *GARDEN]), [text])[0] == battery


def test_an_update_adds_what_is_new_and_names_what_is_quiet():
    model = fitted().rename_topics({"T1": "Mine"})
    names, parents, month = model.topic_names_, model.topic_parents_, NEXT_MONTH[40:] + GARDEN
    assert model.assign(GARDEN)["fits"].mean() < 0.1
    model.update(month)
    assert (model.topic_names_[:4], model.topic_parents_[:4]) == (names, parents)
    assert model.new_topic_ids_ == model.topic_ids_[4:] != []
    assert np.isin(ids(model, GARDEN), model.new_topic_ids_).mean() > 0.9
    assert model.quiet_topic_ids_ == [id_of(model, "delivery")]
    np.testing.assert_array_equal(ids(model), ids(fitted()))
    assert model.update(month).new_topic_ids_ == []


@pytest.mark.parametrize("seed", range(6))
def test_a_large_month_of_old_themes_splits_none_of_a_small_models_topics(seed):
    model = TopicModel("distilled", 4).fit(tickets(seed=seed)[0])
    assert model.update(tickets(200, seed=50 + seed)[0]).new_topic_ids_ == []


@pytest.mark.parametrize(("count", "added"), [(5, 0), (9, 0), (20, 1)])
def test_a_new_topic_takes_ten_texts(count, added):
    assert len(fitted().update(NEXT_MONTH + GARDEN[:count]).new_topic_ids_) == added


def test_one_new_text_that_is_sent_again_and_again_becomes_a_topic():
    model = fitted().update([*NEXT_MONTH, *["the wifi hotspot has no signal"] * 200])
    assert ids(model, ["the wifi hotspot has no signal"]).tolist() == model.new_topic_ids_


def test_without_a_teacher_themes_of_new_words_are_found_too():
    texts, themes = planted([80] * 6)
    known = [text for text, theme in zip(texts, themes, strict=True) if theme < 4]
    model = TopicModel("distilled", 4, sentence_encoder="none").fit(known).update(texts)
    assert len(model.new_topic_ids_) == 2
    assert zoo.nmi(themes, model.predict(texts)) > 0.93


def test_a_year_with_nothing_new_changes_nothing():
    model = fitted()
    for month in range(12):
        model.update(tickets(30, seed=10 + month)[0])
    np.testing.assert_array_equal(model.transform(TEXTS), fitted().transform(TEXTS))


@pytest.mark.parametrize(
    "edit",
    [
        lambda model: model.split_topic(0, TEXTS),
        lambda model: model.add_topic("New", ["a text"], TEXTS),
        lambda model: model.correct(["a text"], [0]),
        lambda model: model.update(TEXTS),
        lambda model: model.set_params(seed_topics={"New": ["a text"]}).fit(TEXTS),
    ],
)
def test_other_models_say_which_model_can(edit):
    with pytest.raises(TopicGraphError, match=r"spectral cannot\. Fit with model='distilled'"):
        edit(zoo.fitted("spectral"))


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda model: model.split_topic("T1", TEXTS[:0]), "too few"),
        (lambda model: model.split_topic("T1", TEXTS, into=1), "into=1"),
        (lambda model: model.add_topic("New", [], TEXTS), "no examples"),
        (lambda model: model.add_topic(model.topic_names_[0], TEXTS[:3]), "another name"),
        (lambda model: model.correct([TEXTS[0], ""], ["T1", "T2"]), "can read nothing"),
        (lambda model: model.correct(TEXTS[:2], ["T1"]), "2 texts and 1 topics"),
        (lambda model: model.update([""]), "None of the documents"),
    ],
)
def test_a_bad_edit_is_refused_and_changes_nothing(edit, message):
    model = fitted("none")
    with pytest.raises(TopicGraphError, match=message):
        edit(model)
    np.testing.assert_array_equal(model.transform(TEXTS), fitted("none").transform(TEXTS))


class Editing(RuleBasedStateMachine):
    """Mixed texts are the ones that a careless edit would move."""

    ROWS = (
        *TEXTS[::3],
        *GARDEN,
        *map(" ".join, zip(TEXTS[::9], TEXTS[::-7], TEXTS[100:], strict=False)),
    )
    topics = st.integers(0, 50)
    rows = st.integers(0, len(ROWS) - 1)

    def __init__(self):
        super().__init__()
        self.model = TopicModel("distilled", 8, sentence_encoder="none").fit(TEXTS)
        self.issued = set(self.model.topic_ids_)

    def pick(self, number):
        return self.model.topic_ids_[number % len(self.model.topic_ids_)]

    def check(self, edit, may_leave=(), may_gain=()):
        before, known = ids(self.model, self.ROWS), set(self.model.topic_ids_)
        edit()
        after, new = ids(self.model, self.ROWS), set(self.model.topic_ids_) - known
        assert not new & self.issued
        self.issued |= new
        moved = before != after
        assert (np.isin(before, may_leave) | np.isin(after, [*new, *may_gain]))[moved].all()

    @rule(first=topics, second=topics)
    def merge(self, first, second):
        if len(pair := sorted({self.pick(first), self.pick(second)})) == 2:
            self.check(lambda: self.model.merge_topics(pair), pair)

    @precondition(lambda self: len(self.model.topic_ids_) > 2)
    @rule(topic=topics)
    def drop(self, topic):
        self.check(lambda: self.model.drop_topics([self.pick(topic)]), [self.pick(topic)])

    @rule(topic=topics)
    def split(self, topic):
        if len(set(np.array(self.ROWS)[ids(self.model, self.ROWS) == self.pick(topic)])) > 8:
            self.check(lambda: self.model.split_topic(self.pick(topic), self.ROWS))

    @rule(row=rows)
    def add(self, row):
        name = f"Added {len(self.issued)}"
        self.check(lambda: self.model.add_topic(name, [self.ROWS[row]], self.ROWS))
        assert self.model.assign([self.ROWS[row]])["topic_name"][0] == name

    @rule(row=rows, topic=topics)
    def correct(self, row, topic):
        target = self.pick(topic)
        self.check(lambda: self.model.correct([self.ROWS[row]], [target]), may_gain=[target])
        assert ids(self.model, [self.ROWS[row]])[0] == target

    @rule()
    def update(self):
        self.check(lambda: self.model.update(self.ROWS))

    @rule(topic=topics)
    def rename_and_regroup(self, topic):
        self.check(lambda: self.model.rename_topics({self.pick(topic): "Mine"}).group_topics(1))

    @rule()
    def save_and_load(self):
        table, words = self.model.assign(self.ROWS), self.model.top_words()
        with tempfile.TemporaryDirectory() as folder:
            self.model.save(folder)
            self.model = TopicModel.load(folder)
        assert self.model.assign(self.ROWS).equals(table)
        assert self.model.top_words() == words

    @invariant()
    def the_views_agree(self):
        count = len(self.model.topic_ids_)
        zoo.assert_proportions(self.model.transform(self.ROWS), (len(self.ROWS), count))
        assert len(self.model.topic_parents_) == len(self.model.components_) == count


TestEditing = Editing.TestCase
TestEditing.settings = settings(max_examples=12, stateful_step_count=12)


@pytest.mark.parametrize("encoder", [None, "none"])
def test_bare_numbers_make_no_topic(encoder):
    numbers = [f"{4_000_000 + 37 * n} {n}" for n in range(80)]
    assert fitted(encoder).update(NEXT_MONTH + numbers).new_topic_ids_ == []


def test_a_new_topics_share_is_that_of_its_month_however_large_the_month():
    month = (NEXT_MONTH + GARDEN) * 10
    model = fitted().update(month)
    shares = model.topics_table()["share"]
    assert shares[4:].sum() == pytest.approx(1 / 6, abs=0.04)
    assert model.update(month).quiet_topic_ids_ == []


def test_an_added_topic_is_its_own_parent_and_is_not_called_like_an_id():
    assert fitted().add_topic("Garden", GARDEN[:5], GARDEN).topic_parents_[-1] == "Garden"
    with pytest.raises(TopicGraphError, match="choose another name"):
        fitted().add_topic("t2", GARDEN[:5])


def test_a_seed_that_says_nothing_is_refused():
    with pytest.raises(TopicGraphError, match="cannot stand for a topic"):
        TopicModel("distilled", seed_topics={"Blank": [" "]}).fit(TEXTS)
