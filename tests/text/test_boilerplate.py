import json

import numpy as np
import pytest

from topicgraph.text.preprocessor import Preprocessor, TextOptions

THEMES = [
    "card refund invoice charge payment bank receipt fee",
    "app crash freeze screen update phone install bug",
    "parcel courier late address tracking box driver depot",
]
DISCLAIMER = (
    "This message is confidential and intended solely for the named recipient. "
    "If you received it in error, notify the sender and delete the payment details."
)
STOCK_SENTENCES = [
    "My card was declined at the checkout",
    "The app crashes whenever I open the camera",
    "My parcel never arrived at the depot",
]


def tickets(count=300):
    rng = np.random.default_rng(0)
    return [" ".join(rng.choice(THEMES[i % 3].split(), 5)) for i in range(count)]


def add(docs, template, share):
    chosen = np.random.default_rng(len(template)).permutation(len(docs)) < share * len(docs)
    return [template.format(doc, 1000 + i) if chosen[i] else doc for i, doc in enumerate(docs)]


def fit(docs):
    return Preprocessor.fit(docs, TextOptions())


@pytest.mark.parametrize(("count", "share"), [(40, 0.3), (300, 0.3), (300, 0.6), (300, 1)])
@pytest.mark.parametrize(
    "template",
    [
        "{}\n\n" + DISCLAIMER,
        DISCLAIMER + " {}",
        "{} Sent from my iPhone",
        "{}\nAcme Support Team",
        "{}\nKind regards,\nAcme Support Team\nCase {}",
    ],
)
def test_tickets_read_as_they_would_without_their_boilerplate(template, count, share):
    clean, expected = fit(tickets(count))
    preprocessor, encoded = fit(add(tickets(count), template, share))
    assert preprocessor.vocabulary == clean.vocabulary
    assert encoded.corpus.fingerprint == expected.corpus.fingerprint
    assert preprocessor.filters["boilerplate_passages"] == 1


def test_two_passages_are_both_removed():
    docs = add(add(tickets(), "{} " + DISCLAIMER, 0.4), "Submitted through the web form: {}", 0.5)
    preprocessor, encoded = fit(docs)
    assert encoded.corpus.fingerprint == fit(tickets())[1].corpus.fingerprint
    assert preprocessor.filters["boilerplate_passages"] == 2


def test_a_saved_model_removes_the_passage_without_holding_its_text():
    state = json.dumps(fit(add(tickets(), "{} " + DISCLAIMER, 0.4))[0].to_dict())
    assert "confidential" not in state
    loaded = Preprocessor.from_dict(json.loads(state))
    corpus = loaded.encode(["app crash " + DISCLAIMER, DISCLAIMER]).corpus
    assert [loaded.vocabulary[i] for i in corpus[0]] == ["app", "crash"]
    assert [loaded.vocabulary[i] for i in corpus[1]] == ["payment"]


def test_a_text_that_is_wholly_repeated_keeps_its_words():
    preprocessor, _ = fit(tickets(60) + [f"{DISCLAIMER} {1000 + i}" for i in range(60)])
    assert "confidential" in preprocessor.vocabulary
    assert preprocessor.filters["boilerplate_passages"] == 0


def test_a_phrase_that_belongs_to_one_theme_stays():
    docs = [f"I was billed twice for the {t}" if i % 3 == 0 else t for i, t in enumerate(tickets())]
    assert "billed" in fit(docs)[0].vocabulary


def test_stock_sentences_stay_when_they_are_all_that_the_texts_say():
    days, moods = ["Monday", "Tuesday", "Friday", "Sunday"], ["urgent", "annoying", "help"]
    docs = [f"{s} on {day}, {mood}" for s in STOCK_SENTENCES for day in days for mood in moods]
    assert {"card", "crashes", "parcel"} <= set(fit(docs)[0].vocabulary)


def test_token_lists_keep_everything():
    docs = [doc.split() for doc in add(tickets(), "{} " + DISCLAIMER, 0.4)]
    assert "confidential" in fit(docs)[0].vocabulary


def test_boilerplate_can_be_kept():
    docs = add(tickets(), "{} " + DISCLAIMER, 0.4)
    kept = Preprocessor.fit(docs, TextOptions(keep=["boilerplate"]))[0]
    assert "confidential" in kept.vocabulary
    assert "confidential" not in fit(docs)[0].vocabulary


def test_a_saved_model_uses_its_own_run_lengths():
    docs = add(tickets(), "{} " + DISCLAIMER, 0.4)
    state = fit(docs)[0].to_dict()
    state["vocabulary"].append("confidential")

    def reads_the_disclaimer(state):
        return Preprocessor.from_dict(state).encode(docs).corpus.counts[:, [-1]].sum() > 0

    assert not reads_the_disclaimer(state)
    assert reads_the_disclaimer(state | {"rules": state["rules"] | {"boilerplate_runs": [5]}})
