import json
import subprocess
import sys

import numpy as np
import pytest

from topicgraph.errors import TopicGraphError
from topicgraph.text.preprocessor import STATUSES, Preprocessor, TextOptions
from topicgraph.text.terms import readable as terms_module

ENDINGS = ["at the shop", "since monday", "in spain", "after the update"]
SENTENCES = [
    "My card is not working",
    "The exchange rate was wrong",
    "I topped up twice",
    "Where is the source of funds",
    "The staff were helpful",
    "The staff were not very helpful",
    "Which currencies do you hold",
    "The parcel is working",
]
TICKETS = [f"{sentence}, {ending}." for sentence in SENTENCES for ending in ENDINGS]


def fit(docs, **options):
    return Preprocessor.fit(docs, TextOptions(**options), phrases=True)


def read(preprocessor, text):
    return [preprocessor.vocabulary[i] for i in preprocessor.encode([text]).corpus[0]]


@pytest.fixture(scope="module")
def tickets():
    return fit(TICKETS)[0]


@pytest.mark.parametrize(
    "text",
    [
        "My card is not working",
        "the cards aren't working",
        "card doesn’t work",
        "My card still wont work!",
        "Why isn't my card working?",
    ],
)
def test_a_phrase_gathers_its_forms_and_keeps_its_negation(tickets, text):
    assert read(tickets, text) == ["card not working", "card", "not working"]


@pytest.mark.parametrize(
    ("text", "terms"),
    [
        ("my card is working", ["card", "working"]),
        ("Not at all helpful", ["not helpful"]),
        ("No, helpful", ["helpful"]),
        ("one currency", ["currencies"]),
        ("exchange rates", ["exchange rate", "exchange", "rate"]),
        ("an exchange. Rates?", ["exchange", "rate"]),
        ("exchange 5 rates", ["exchange", "rate"]),
        ("a top-up, topping up, top-ups", ["topped up"] * 3),
        ("sources of my funds", ["source of funds", "source", "funds"]),
    ],
)
def test_terms_come_in_reading_order(tickets, text, terms):
    assert read(tickets, text) == terms


def test_numbers_are_no_terms():
    vocabulary = fit(["2FA failed on the 21st at 10pm, £3.50 for 200 in 2024"])[0].vocabulary
    assert sorted(vocabulary) == ["2fa", "failed"]


def test_a_phrase_does_not_stop_short_of_its_noun():
    docs = [f"Order a new {thing}" for thing in ("card", "pin", "phone", "reader")]
    assert "order new" not in fit(docs + TICKETS)[0].vocabulary
    docs = [f"Order a card for the {place}" for place in ("office", "trip", "van", "club")]
    assert "order card" in fit(docs + TICKETS)[0].vocabulary


def test_copies_of_one_text_make_no_phrase():
    docs = [f"Ada Quill owes rent {n}" for n in range(50)] + TICKETS
    preprocessor = fit(docs)[0]
    assert "quill" in preprocessor.vocabulary
    assert not [term for term in preprocessor.vocabulary if "quill" in term and " " in term]


def test_a_saved_vocabulary_reads_alike_and_holds_no_rare_word():
    preprocessor, encoded = fit([*TICKETS, "my password is swordfish"])
    state = json.dumps(preprocessor.to_dict())
    assert "swordfish" not in state
    again = Preprocessor.from_dict(json.loads(state)).encode([*TICKETS, "password swordfish"])
    assert again.corpus.fingerprint == encoded.corpus.fingerprint


def test_seen_words_outlast_a_change_of_stemmer(tickets, monkeypatch):
    expected = tickets.encode(TICKETS).corpus.fingerprint
    monkeypatch.setattr(terms_module, "stems", lambda words, *_: [word[:2] + "?" for word in words])
    assert tickets.encode(TICKETS).corpus.fingerprint == expected


@pytest.mark.parametrize("damage", [{"ids": {"ff": 10**6}}, {"ids": {"x": 0}}, {"forms": None}])
def test_damaged_terms_are_refused(tickets, damage):
    state = tickets.to_dict()
    with pytest.raises(TopicGraphError, match="damaged"):
        Preprocessor.from_dict(state | {"terms": state["terms"] | damage})


def test_a_text_is_read_alike_alone_in_company_and_in_blocks(monkeypatch):
    rng = np.random.default_rng(0)
    words = [
        "why",
        "isn't",
        "not",
        "my",
        "card",
        "working",
        "top",
        "up",
        "of",
        "funds",
        ",",
        ".",
        "very",
        "12",
        "pas",
        "ne",
        "登录",
        "ない",
    ]
    docs = [" ".join(rng.choice(words, rng.integers(0, 9))) for _ in range(300)]
    preprocessor, encoded = fit(docs, language=["en", "fr"])
    assert len(set(preprocessor.vocabulary)) == len(preprocessor.vocabulary) > 10
    assert max(len(term.split()) for term in preprocessor.vocabulary) <= 4
    for row, doc in enumerate(docs):
        assert preprocessor.encode([doc]).corpus[0].tolist() == encoded.corpus[row].tolist()
    monkeypatch.setattr(terms_module, "_BLOCK_TOKENS", 50)
    assert preprocessor.encode(docs).corpus.fingerprint == encoded.corpus.fingerprint


def test_every_row_has_a_status(tickets):
    encoded = tickets.encode(["card", None, "and the", "zzqx 12", "?!"])
    assert [STATUSES[code] for code in encoded.status] == [
        "ok",
        "empty",
        "only_stop_words",
        "no_known_words",
        "no_known_words",
    ]
    assert len(tickets.encode([]).corpus) == len(tickets.encode([""]).corpus.token_ids) == 0


def test_own_stop_words_go_in_every_form_and_from_phrases():
    vocabulary = fit(TICKETS, stop_words=["Cards"])[0].vocabulary
    assert "not working" in vocabulary
    assert not [term for term in vocabulary if "card" in term]


def test_a_negation_outlasts_an_older_models_boilerplate(tickets):
    the_staff_were_not = "3883d8b8d2af86ce"
    older = Preprocessor.from_dict(tickets.to_dict() | {"boilerplate": [the_staff_were_not]})
    assert "staff" in read(tickets, "The staff were not helpful")
    assert read(older, "The staff were not helpful") == ["not helpful"]


def test_token_lists_stay_as_they_are(tickets):
    docs = [["Cards", "card", "not", "working", "12", "\n"]] * 30
    assert sorted(fit(docs)[0].vocabulary) == sorted(docs[0])
    assert read(tickets, ["cards", "not working", "card"]) == ["not working", "card"]
    mixed, encoded = fit([*TICKETS, *docs])
    assert [mixed.vocabulary[i] for i in encoded.corpus[len(TICKETS)]] == docs[0]


def test_tokenize_spells_a_reference_text_in_terms(tickets):
    tokens = tickets.tokenize("Odd: the cards aren't working")
    assert tokens[:5] == ["odd", "the", "card not working", "card", "not working"]
    assert "working" not in tokens
    texts = ["", *TICKETS[::5], "?"]
    assert list(tickets.tokenize_all(texts)) == [tickets.tokenize(text) for text in texts]


@pytest.mark.parametrize("docs", [["no", "and the"], ["12", "3.50"]])
def test_a_corpus_without_terms_is_refused(docs):
    with pytest.raises(TopicGraphError, match="only stop words and numbers"):
        fit(docs)


@pytest.mark.parametrize(
    ("language", "texts", "wanted", "unwanted"),
    [
        ("de", ["Die Karten: sie funktioniert nicht", "Karte"], "funktioniert nicht", "karten"),
        ("de", ["Das war nicht hilfreich"], "nicht hilfreich", "hilfreich"),
        ("es", ["La tarjeta no funciona", "tarjetas"], "no funciona", "tarjetas"),
        ("fr", ["Ma carte ne fonctionne pas"], "ne fonctionne pas", "fonctionne"),
        ("ru", ["Карта не работает", "карты"], "не работает", "карты"),
        ("tr", ["personel yardımcı değil"], "yardımcı değil", "yardımcı"),
        ("zh", ["我的信用卡无法激活"], "无法激活", "用卡"),
        ("zh", ["运动员参加巡回赛"], "运动员", "动员"),
        ("ja", ["ログインできません。配送料金が高い"], "ログインできません", "ログイン"),
        ("zh", ["東京都在住"], "東京", "京都"),
        ("th", ["ใช้งานไม่ได้ ลืมรหัส"], "ลืม", "ไม่ได้ลืม"),
        ("en", ["It is no longer working"], "no longer working", "longer"),
        ("ja", ["配送料金が高い"], "料金", "送料"),
        ("th", ["พนักงานไม่สุภาพ"], "ไม่สุภาพ", "สุภาพ"),
        ("none", ["the cards", "the card"], "cards", "not"),
    ],
)
def test_other_languages(language, texts, wanted, unwanted):
    vocabulary = fit(texts, language=language)[0].vocabulary
    assert wanted in vocabulary
    assert unwanted not in vocabulary


def test_an_extension_adds_recurring_terms_and_changes_no_old_one(tickets):
    news = [f"The tax return is held up {ending}, my card too" for ending in ENDINGS] + ["zebra"]
    old, extended = list(tickets.vocabulary), tickets.extended(news)
    assert tickets.vocabulary == old == extended.vocabulary[: len(old)]
    assert "tax return" in read(Preprocessor.from_dict(extended.to_dict()), "my tax returns")
    assert "zebra" not in extended.vocabulary
    before, after = (p.encode(TICKETS + news).corpus.counts for p in (tickets, extended))
    assert (before != after[:, : len(old)]).nnz == 0
    assert extended.extended(news).vocabulary == extended.vocabulary
    assert tickets.extended([]).vocabulary == tickets.extended([None, "?"]).vocabulary == old


def test_an_extension_is_bounded():
    words = [f"w{n}x" for n in range(3_000)]
    assert len(fit([["card"]])[0].extended([words, words]).vocabulary) == 1_001


def test_english_loads_no_heavy_library():
    code = (
        "import sys; from topicgraph.text.preprocessor import Preprocessor, TextOptions;"
        "Preprocessor.fit(['my card is not working'], TextOptions(), phrases=True);"
        "assert not {'sklearn', 'rjieba', 'icu4py'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
