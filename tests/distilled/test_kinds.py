"""The distilled model on each kind of real corpus: a small version of benchmarks/kinds.py."""

import copy
import importlib
import json
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import adjusted_rand_score as ari

from tickets import raw
from topicgraph import TopicModel
from topicgraph.datasets import Records
from topicgraph.jobs import intake
from topicgraph.models.distilled.one_offs import piece_weights
from topicgraph.models.distilled.pieces import Pieces
from topicgraph.text.tokens.spaced import Spaced
from topicgraph.vectors.teacher import MAX_SUBWORDS, load_teacher
from zoo import nmi

INTENTS = """
    request_refund change_pin exchange_rate terminate_account verify_my_identity card_arrival
    top_up_failed cancel_transfer
"""


def sample(data_dir, name, size):
    return raw(data_dir, name).sample(size, random_state=0)


@cache
def fit(*texts, count=None, by=None):
    """The tests must not change what they get."""
    return TopicModel(num_topics=count, by=by).fit(texts)


@pytest.fixture
def filler(data_dir):
    table = raw(data_dir, "banking77")
    return table[table.label.isin(INTENTS.split())].groupby("label").head(50).text.tolist()


@pytest.fixture
def kinds(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "benchmarks")
    return importlib.import_module("kinds")


def test_the_record_has_three_seeds_of_kinds_that_exist(kinds):
    recorded = json.loads(kinds.RECORD.read_bytes())
    assert recorded.keys() <= kinds.KINDS.keys()
    assert {len(seeds) for scores in recorded.values() for seeds in scores.values()} == {3}


@pytest.mark.parametrize(
    ("score", "now", "has_fallen"),
    [("NMI", 0.497, False), ("NMI", 0.49, True), ("NMI with the language", 0.51, True)],
)
def test_the_benchmark_shows_a_fall(kinds, score, now, has_fallen, monkeypatch, tmp_path, capsys):
    monkeypatch.setattr(kinds, "RECORD", tmp_path / "kinds.json")
    monkeypatch.setattr(kinds, "KINDS", {"some": lambda seed: {score: now}})
    monkeypatch.setattr("sys.argv", ["kinds.py"])
    kinds.RECORD.write_text(json.dumps({"some": {score: [0.5] * 3}}))
    if has_fallen:
        with pytest.raises(SystemExit, match="1 scores fell"):
            kinds.main()
    else:
        kinds.main()
    assert ("FELL" in capsys.readouterr().out) == has_fallen


def test_long_complaints_are_sorted_by_their_subject(data_dir):
    table = sample(data_dir, "cfpb", 500)
    model = fit(*table.text, count=table.label.nunique())
    assert nmi(table.label, model.predict(table.text)) > 0.28
    assert not [word for words in model.top_words() for word in words if "xx" in word.lower()]


def test_a_theme_is_one_topic_in_four_languages_and_is_named_in_one(data_dir):
    table = raw(data_dir, "hotel-parallel")[:800]
    texts = [cells[row % 4] for row, cells in enumerate(table.to_numpy())]
    model = fit(*texts, count=10, by="text")
    english, *others = (model.predict(table[language]) for language in table)
    assert nmi(np.repeat(table.columns, len(table)), np.concatenate([english, *others])) < 0.03
    assert np.mean([topics == english for topics in others]) > 0.65
    words = [word for name in model.topic_names_ for word in name.replace(",", " ").split()]
    columns = [" ".join(table[language]).lower() for language in table]
    assert max(np.mean([word.lower() in column for word in words]) for column in columns) > 0.9


def test_copies_change_sizes_and_not_topics(filler):
    assert ari(fit(*filler).predict(filler), fit(*filler * 20).predict(filler)) > 0.95


@pytest.mark.parametrize(
    "forms",
    [("{}", "{} Thanks", "Hi, {}", "{} please"), ("URGENT {}", "{} asap", "Re: {}", "{} 😡")],
)
def test_nor_do_near_copies(filler, forms):
    model = fit(*(form.format(text) for text in filler for form in forms))
    assert abs(len(model.topic_names_) - len(fit(*filler).topic_names_)) <= 1
    assert ari(fit(*filler).predict(filler), model.predict(filler)) > 0.9


def test_nor_do_many_near_copies_of_a_few_texts(data_dir):
    texts = sample(data_dir, "airline", 800).text.tolist()
    forms = [a + "{}" + b for a in ("Hi, ", "URGENT ", "Re: ") for b in ("", " asap", " 😡")]
    more = [form.format(text) for text in texts[::12] for form in forms]
    assert len(fit(*texts, *more).topic_names_) <= 1.5 * len(fit(*texts).topic_names_)


def test_the_pieces_of_names_count_for_little(filler):
    rng = np.random.default_rng(0)
    syllables = [consonant + vowel for consonant in "bdgkmz" for vowel in "aiu"]
    texts = [f"{text} {''.join(rng.choice(syllables, 4)).title()}." for text in filler]
    tokenizer, _ = load_teacher(None, True, "cpu").subwords()
    pieces = Pieces.of_tokenizer(tokenizer, texts, MAX_SUBWORDS)
    weights = piece_weights(Spaced.of(texts), pieces.read(texts), pieces)
    assert weights[pieces.read([text.split()[-1][:-1] for text in texts]).token_ids].mean() < 0.5
    assert weights[pieces.read(filler).token_ids].mean() > 0.95


def test_a_stamp_on_every_row_is_no_theme_and_names_nothing(filler, tmp_path):
    model = TopicModel()
    stamped = [f"{text} (ref {1000 + row})" for row, text in enumerate(filler)]
    metrics = model.write_results(stamped, tmp_path, fit=True, workbook=False)
    assert metrics["health"] == []
    assert [words for words in model.top_words(5) if "ref" in words] == []


def test_texts_of_random_words_are_not_trusted(data_dir, tmp_path):
    words = " ".join(raw(data_dir, "clinc150").text).split()
    texts = list(map(" ".join, np.random.default_rng(0).choice(words, (400, 12))))
    metrics = TopicModel().write_results(texts, tmp_path, fit=True, workbook=False)
    assert (metrics["trusted"], metrics["health"][0]["kind"]) == (False, "no_themes")


def test_copies_change_no_topics_in_a_streamed_file(filler, monkeypatch, tmp_path):
    monkeypatch.setattr(intake, "IN_MEMORY", 10_000)
    monkeypatch.setattr(intake, "SAMPLE", 10_000)
    chunks = map(Records, np.random.default_rng(0).choice(filler, (4, 4_000)).tolist())
    model = TopicModel()
    model.write_results(chunks, tmp_path, fit=True, workbook=False)
    assert ari(fit(*filler).predict(filler), model.predict(filler)) > 0.9


@pytest.mark.parametrize("count", [None, 9])
def test_an_answer_that_fills_many_rows_takes_over_no_topic(filler, count):
    stock = "Parking is too expensive"
    found = fit(*filler, *[stock] * 100, count=count).predict([stock, *filler])
    assert found[0] not in found[1:]
    assert ari(fit(*filler).predict(filler), found[1:]) > 0.85


def test_retweets_make_no_topics_of_their_own(data_dir):
    texts = sample(data_dir, "airline", 600).text.to_numpy()
    copies = np.random.default_rng(0).geometric(0.2, len(texts))
    assert len(fit(*texts.repeat(copies)).topic_names_) <= len(fit(*texts).topic_names_) + 2


def test_a_link_is_no_theme(filler):
    linked = [text if n % 3 else f"{text} https://t.co/x{n}Kq" for n, text in enumerate(filler)]
    assert ari(fit(*filler).predict(filler), fit(*linked).predict(linked)) > 0.95


def test_a_few_complaints_are_not_counted_under_praise(filler):
    praise = ["very good", "love this app"] * 100
    blame = ["very bad", "I hate this app", "so bad", "hate this app"] * 2
    names = fit(*filler, *praise, *blame).assign(blame)["topic_name"]
    assert [name for name in names if "bad" not in name and "hate" not in name] == []


def test_nor_are_two(filler):
    model = fit(*filler, *["very good", "good app"] * 100, "very bad", "bad app")
    assert model.predict(["very good"])[0] not in model.predict(["very bad", "bad app"])


def test_a_complaint_with_a_word_of_praise_is_no_topic_of_praise(filler):
    blame = [f"{word} {what}" for word in ("terrible", "awful") for what in ("service", "staff")]
    model = fit(*filler, *blame * 25, "Far from good", "Far from great", "good grief, awful")
    assert {"good", "great"}.isdisjoint(model.topic_names_)


def test_nor_under_praise_that_the_teacher_takes_for_a_fact(filler):
    blame = ["rude staff", "unfriendly staff", "staff are rude", "horrible staff"]
    model = fit(*filler, *["friendly staff", "very helpful staff"] * 100, *blame)
    assert model.predict(["friendly staff"])[0] not in model.predict(blame)


@pytest.mark.parametrize(
    "stock",
    [
        "Your post has been removed because it breaks rule 3. Write to the moderators to appeal.",
        "Did not answer",
        "[No abstract available]",
        "Ei kommentteja",
    ],
)
def test_a_stock_text_is_set_apart_and_moves_no_other(stock, filler):
    found = fit(*filler, *[stock] * 150).assign([stock, *filler])
    assert found["status"][0] == "no_answer"
    assert ari(fit(*filler).predict(filler), found["topic"][1:]) > 0.95


def test_of_few_rows_every_top_word_occurs_in_its_topic(data_dir):
    texts = sample(data_dir, "anes", 150).text.tolist()
    model = fit(*texts)
    presence = model._state().reader.read(texts).corpus.presence
    topics, vocabulary = model.predict(texts), np.array(model.vocabulary_)
    for topic, words in enumerate(model.top_words()):
        assert {*words} <= {*vocabulary[presence[topics == topic].sum(0) > 0]} != set()


def test_one_row_less_changes_little(data_dir):
    texts = sample(data_dir, "airline", 2500).text.tolist()
    assert ari(fit(*texts).predict(texts), fit(*texts[1:]).predict(texts)) > 0.8


def test_a_new_theme_is_found_beside_broad_topics_and_is_its_own_parent(data_dir):
    tweets = sample(data_dir, "airline", 1500).text.tolist()
    requests = raw(data_dir, "clinc150")
    insurance = requests.text[requests.label == "insurance_change"].tolist()
    before = fit(*tweets[:1000])
    model = copy.deepcopy(before).update(tweets[1000:] + insurance)
    found = model.assign(insurance)
    is_new = found["topic_id"].isin(model.new_topic_ids_)
    assert is_new.mean() > 0.9
    assert set(found["parent"][is_new]).isdisjoint(before.topic_parents_)
    assert (model.predict(tweets) == before.predict(tweets)).mean() > 0.97


def test_an_unseen_domain_does_not_fit(data_dir):
    table = raw(data_dir, "clinc150")
    seen = table[table.parent.isin(["banking", "travel"])].text.sample(frac=1, random_state=0)
    model = fit(*seen[:1000])
    assert model.assign(seen[1000:])["fits"].mean() > 0.9
    assert model.assign(table.text[table.parent == "work"])["fits"].mean() < 0.3


@pytest.fixture
def lounges(data_dir):
    return pd.read_csv(data_dir / "feedback" / "lounges.csv.gz").text.dropna()[:300]


def test_a_point_in_one_wording_gets_a_theme_of_its_own(lounges):
    point = "The car park was terrible."
    texts = [text if row % 12 else f"{text} . {point}" for row, text in enumerate(lounges)]
    found = TopicModel(by="passage").fit(texts).mentions(texts)
    assert found.row[found.topic_name == "car park"].tolist() == list(range(0, 300, 12))


def test_copies_of_some_reviews_make_no_themes(lounges):
    copied = lounges.repeat(np.random.default_rng(0).geometric(0.2, len(lounges)))
    before, after = (len(fit(*texts, by="passage").topic_names_) for texts in (lounges, copied))
    assert after <= before + 3
