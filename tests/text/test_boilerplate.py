"""Boilerplate gives a model no words."""

import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from topicgraph.fitting.reading import Reader
from topicgraph.text.cleaning import recurring
from topicgraph.text.cleaning.cleaner import Cleaner
from topicgraph.text.options import TextOptions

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


def fit(docs, phrases=False, **options):
    reader, reading = Reader.fit(docs, TextOptions(**options), phrases)
    return reader.preprocessor, reading.unsorted


@pytest.mark.parametrize(("count", "share"), [(40, 0.3), (300, 0.3), (300, 0.6), (300, 1)])
@pytest.mark.parametrize(
    "template",
    [
        "{}\n\n" + DISCLAIMER,
        DISCLAIMER + " {}",
        "{} Sent from my iPhone",
        "{} Sent from my Acme phone",
        "{}\nAcme Support Team",
        "{}\nKind regards,\nAcme Support Team\nCase {}",
    ],
)
def test_tickets_read_as_they_would_without_their_boilerplate(template, count, share):
    clean, expected = fit(tickets(count))
    preprocessor, encoded = fit(add(tickets(count), template, share))
    assert preprocessor.vocabulary == clean.vocabulary
    assert encoded.corpus.fingerprint == expected.corpus.fingerprint


@pytest.mark.parametrize("phrases", [False, True])
@pytest.mark.parametrize("share", [0.3, 1])
def test_a_sentence_goes_from_the_middle_of_the_texts(share, phrases):
    plain = [f"{text}. {text}" for text in tickets()]
    question = "What did you expect to happen?"
    docs = [doc.replace(" | ", f" {question} ") for doc in add(tickets(), "{0}. | {0}", share)]
    docs = [doc if question in doc else text for doc, text in zip(docs, plain, strict=True)]
    assert fit(docs, phrases)[1].texts == plain
    assert fit(docs, phrases, keep=["boilerplate"])[1].texts == docs
    saved = json.dumps(Cleaner.fit(docs).to_dict())
    assert "expect" not in saved
    assert Cleaner.from_dict(json.loads(saved)).clean(docs).texts == plain


def test_a_sentence_in_the_middle_stays_if_it_belongs_to_one_theme():
    docs = [
        f"{text}. {'I was billed twice for it. ' if row % 3 == 0 else ''}{text}"
        for row, text in enumerate(tickets())
    ]
    assert fit(docs)[1].texts == docs


def test_an_opening_that_runs_into_the_text_stays():
    docs = add(tickets(), "The staff were not able to explain {}", 0.4)
    assert fit(docs)[1].texts == docs


def test_two_passages_are_both_removed():
    docs = add(add(tickets(), "{} " + DISCLAIMER, 0.4), "Submitted through the web form: {}", 0.5)
    assert fit(docs)[1].corpus.fingerprint == fit(tickets())[1].corpus.fingerprint


def test_a_text_that_is_wholly_repeated_keeps_its_words():
    preprocessor, _ = fit(tickets(60) + [f"{DISCLAIMER} {1000 + i}" for i in range(60)])
    assert "confidential" in preprocessor.vocabulary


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
    kept = fit(docs, keep=["boilerplate"])[0]
    assert "confidential" in kept.vocabulary
    assert "confidential" not in fit(docs)[0].vocabulary


@given(st.lists(st.text("aΣ 09\n\0\xa0İ.\ud800", max_size=60)), st.sampled_from([1, -1]))
def test_many_texts_get_the_tags_that_each_would(texts, side):
    assert recurring._tags(texts, side).tolist() == [recurring._tag(text, side) for text in texts]
