import gzip
import json
import os
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from topicgraph.errors import TopicGraphError
from topicgraph.text.preprocessor import STATUSES, Preprocessor, TextOptions
from topicgraph.text.tokens import memo
from topicgraph.text.vocabulary import default_max_words

TICKETS = ["Card declined!", "the of", "", "App crashes"]


def fit(docs, **options):
    return Preprocessor.fit(docs, TextOptions(**options))


def words(preprocessor, docs):
    corpus = preprocessor.encode(docs).corpus
    return [[preprocessor.vocabulary[i] for i in corpus[row]] for row in range(len(corpus))]


def statuses(encoded):
    return [STATUSES[code] for code in encoded.status]


def test_every_row_stays_and_says_why_it_is_empty():
    preprocessor, encoded = fit(TICKETS)
    assert statuses(encoded) == ["ok", "only_stop_words", "empty", "ok"]
    assert words(preprocessor, TICKETS) == [["card", "declined"], [], [], ["app", "crashes"]]
    assert statuses(preprocessor.encode(["", "the zzqx", "🙂"])) == [
        *("empty", "no_known_words", "no_known_words")
    ]
    assert len(preprocessor.encode([]).corpus) == 0


@given(st.lists(st.text() | st.none() | st.lists(st.text()) | st.sampled_from(TICKETS)))
def test_any_documents_give_one_row_each_whatever_their_neighbours(docs):
    docs = [*docs, "card declined"]
    preprocessor, encoded = fit(docs)
    loaded = Preprocessor.from_dict(json.loads(json.dumps(preprocessor.to_dict())))
    assert len(encoded.status) == len(encoded.corpus) == len(docs)
    for row, doc in enumerate(docs):
        alone = loaded.encode([doc])
        assert alone.corpus[0].tolist() == encoded.corpus[row].tolist()
        assert alone.status[0] == encoded.status[row]


def test_forgetting_pieces_changes_nothing(monkeypatch):
    expected = fit(TICKETS * 3)[1].corpus.fingerprint
    monkeypatch.setattr(memo, "MAX_ENTRIES", 2)
    assert fit(TICKETS * 3)[1].corpus.fingerprint == expected


def test_filters_account_for_every_word():
    docs = ["the acme card app", "acme card app rare", "acme card bug", "acme bug"]
    preprocessor, _ = fit(docs, min_df=0.5, max_df=3, max_words=2)
    assert preprocessor.vocabulary == ["card", "app"]
    assert preprocessor.filters == {
        "words_seen": 6,
        "removed_as_stop_words": 1,
        "removed_by_min_df": 1,
        "removed_by_max_df": 1,
        "removed_by_max_words": 1,
        "words_kept": 2,
        "tokens_seen": 12,
        "tokens_kept": 5,
        "min_df": 2,
        "max_df": 3,
        "max_words": 2,
    }


@pytest.mark.parametrize(("size", "min_df"), [(4, 1), (40, 2), (200, 2), (3_000, 5)])
def test_the_default_min_df_suits_the_corpus(size, min_df):
    preprocessor, _ = fit([f"theme{i % 2} rare{i}" for i in range(size)])
    assert preprocessor.filters["min_df"] == min_df


def test_default_limits_give_way_before_they_empty_the_documents():
    for docs in ([f"answer{i} other{i}" for i in range(40)], ["card declined"] * 100):
        assert set(statuses(fit(docs)[1])) == {"ok"}
    assert default_max_words(200_000) >= 50_000


def test_the_default_max_df_removes_a_word_in_every_text_but_not_a_large_theme():
    assert fit(["acme billing"] * 70 + ["acme crash"] * 30)[0].vocabulary == ["billing", "crash"]


def test_ties_at_the_cut_off_do_not_depend_on_the_hash_seed():
    script = (
        "from topicgraph.text.preprocessor import Preprocessor, TextOptions\n"
        "options = TextOptions(language='de', max_words=3)\n"
        "print(Preprocessor.fit(['zebra mango', 'kiwi apple', 'zebra lime'], options)[0].to_dict())"
    )
    first, second = (
        subprocess.check_output(
            [sys.executable, "-X", "utf8", "-c", script], env=os.environ | {"PYTHONHASHSEED": seed}
        )
        for seed in "12"
    )
    assert first == second
    assert b"['zebra', 'apple', 'kiwi']" in first


def test_token_lists_are_taken_as_they_are():
    docs = [["The", "the", "New York", "x", "Acme"], ["the", "acme"]]
    preprocessor, _ = fit(docs, stop_words=["Acme"])
    assert words(preprocessor, docs) == [["The", "the", "New York", "x"], ["the", "acme"]]


def test_a_model_of_token_lists_reads_strings_in_their_spelling():
    preprocessor, _ = fit([["NASA", "end-to-end", "launch", ":)", "mail"]])
    texts = ["Nasa's LAUNCH, end-to-end! :)", "e-mail"]
    assert words(preprocessor, texts) == [["NASA", "launch", "end-to-end", ":)"], ["mail"]]
    assert preprocessor.tokenize("The nasa launch") == ["the", "NASA", "launch"]


@pytest.mark.parametrize("name", ["trec", "googlenews", "stackoverflow", "searchsnippets"])
def test_every_benchmark_token_survives(data_dir, name):
    with gzip.open(data_dir / "bench" / f"{name}.tsv.gz", "rt", encoding="utf-8") as lines:
        docs = [line.split("\t")[1].split() for line in lines][1:]
    assert words(fit(docs, min_df=1)[0], docs) == docs


@pytest.mark.parametrize(
    ("docs", "options", "message"),
    [
        ([], {}, "no documents"),
        (["", None, "🙂"], {}, "No document holds a word.*text_column"),
        (["the of", "and a"], {}, "only stop words.*language='none'"),
        (TICKETS, {"min_df": 2}, "stop words took 2, min_df=2 took 4.*lower min_df"),
        (["card"] * 4, {"max_df": 0.5}, "max_df=2 took 1.*raise max_df"),
    ],
)
def test_having_no_words_names_the_cause_and_the_setting(docs, options, message):
    with pytest.raises(TopicGraphError, match=message):
        fit(docs, **options)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("language", "klingon"),
        ("language", 3),
        ("stop_words", 3),
        ("min_df", -1),
        ("min_df", "many"),
        ("max_df", 1.5),
        ("max_df", float("nan")),
        ("max_words", 0),
        ("max_words", True),
        ("letters_only", "yes"),
    ],
)
def test_a_bad_option_is_named(name, value):
    with pytest.raises(TopicGraphError, match=f"{name}"):
        TextOptions(**{name: value})


@pytest.mark.parametrize("damage", [{"vocabulary": [1]}, {"boilerplate": ["?"]}, {"filters": 3}])
def test_a_damaged_state_is_a_plain_error(damage):
    with pytest.raises(TopicGraphError, match="damaged"):
        Preprocessor.from_dict(fit(TICKETS)[0].to_dict() | damage)


def test_recorded_rules_are_honoured_or_refused():
    state = fit(TICKETS)[0].to_dict()
    rules, text = state["rules"], f"card {'x' * 64} {'y' * 65}"
    assert Preprocessor.from_dict(state).tokenize(text) == ["card", "x" * 64]
    shorter = Preprocessor.from_dict(state | {"rules": rules | {"max_word_length": 10}})
    assert shorter.tokenize(text) == ["card"]
    with pytest.raises(TopicGraphError, match=r"version 99 of the tokenizer.*Upgrade"):
        Preprocessor.from_dict(state | {"rules": rules | {"version": 99}})
    with pytest.raises(TopicGraphError, match="damaged"):
        Preprocessor.from_dict(state | {"rules": rules | {"max_word_length": 0}})
