"""Tickets, survey answers and chats as they are exported give the topics of what they say."""

import random
from functools import cache

import numpy as np
import pandas as pd
import pytest

from topicgraph import TopicModel, metrics
from topicgraph.text.tokens.tokenizer import tokenize

MODELS = {"spectral": {}, "distilled": {"sentence_encoder": "none"}}
THEMES = [
    *["request_refund", "change_pin", "exchange_rate", "terminate_account"],
    *["verify_my_identity", "card_arrival", "top_up_failed", "cancel_transfer"],
]
NON_ANSWERS = [
    *["n/a", "no comment", "don't know", "nothing to add", "-", "Keine Angabe", "No sé"],
    *["Rien à ajouter", "Non lo so", "Sem comentários", "Не знаю", "पता नहीं"],
]
HISTORY = (
    "\n\nOn Mon, Mar 3, 2025 at 9:14 AM Ada <a@example.com> wrote:\n> Your ticket has been logged."
)
FOOTER = (
    " Northwind Holdings is authorised by the regulator. Opinions expressed are solely those of"
    " the author, and attachments have been scanned for viruses."
)
MARKUP = ["<@U07QK2> {}", "{} :slightly_smiling_face:", "{} <Media omitted>", "{} [~accountid:5b1]"]


def signed(texts, num_senders, form):
    rng = random.Random(0)

    def name():
        return "".join(rng.choice("bdklmrst") + rng.choice("aeiou") for _ in range(3)).title()

    jobs = ["Office Manager", "Senior Accountant", "Head of Logistics"]
    senders = [(name(), name(), rng.choice(jobs), name()) for _ in range(num_senders)]
    return [text + form.format(*rng.choice(senders)) for text in texts]


def ending(texts, end, share):
    rng = random.Random(0)
    return [text + end if rng.random() < share else text for text in texts]


LETTER = "\n\nKind regards,\n{} {}\n{}\n{} Ltd"
MESSES = {
    "6 senders": lambda texts: signed(texts, 6, LETTER),
    "200 senders": lambda texts: signed(texts, 200, LETTER),
    "on one line": lambda texts: signed(texts, 200, LETTER.replace("\n", " ")),
    "history": lambda texts: ending(texts, HISTORY, 0.4),
    "footer": lambda texts: ending(texts, FOOTER, 0.12),
    "markup": lambda texts: [MARKUP[row % 4].format(text) for row, text in enumerate(texts)],
    "debris": lambda texts: [t.replace("'", "â€™").replace(" and ", " &amp; ") for t in texts],
}


@pytest.fixture(scope="module")
def tickets(data_dir):
    table = pd.read_csv(data_dir / "raw" / "banking77.csv.gz")
    return pd.concat([table[table.label == theme].head(100) for theme in THEMES])


@pytest.fixture(scope="module", params=MODELS)
def fit(request):
    @cache
    def fit(texts, num_topics=8, keep=()):
        options = MODELS[request.param] | {"keep": list(keep), "random_state": 0}
        return TopicModel(request.param, num_topics, **options).fit(list(texts))

    return lambda texts, **options: fit(tuple(texts), **options)


def assert_unharmed(fit, tickets, texts):
    """The tickets, which come first in ``texts``, score as they do alone, and name every topic."""
    alone, model = fit(tickets.text), fit(texts)
    expected = metrics.nmi(tickets.label, alone.predict(tickets.text)).value
    found = metrics.nmi(tickets.label, model.predict(texts[: len(tickets)])).value
    assert expected > 0.85
    assert found > expected - 0.05
    words = {word for text in tickets.text for word in tokenize(text)}
    assert {word for top in model.top_words() for term in top for word in term.split()} <= words
    return model


@pytest.mark.parametrize("mess", MESSES)
def test_what_surrounds_a_text_does_no_harm(fit, tickets, mess):
    assert_unharmed(fit, tickets, MESSES[mess](tickets.text))


@pytest.mark.parametrize(
    "extras",
    [NON_ANSWERS * 17, [f"<@U09N{row:05}> has joined the channel" for row in range(65)]],
    ids=["non-answers", "system lines"],
)
def test_a_row_that_says_nothing_swells_no_topic(fit, tickets, extras):
    model = assert_unharmed(fit, tickets, [*tickets.text, *extras])
    assert np.all(model.predict(extras) == -1)
    assert set(model.assign(extras).status) == {"no_answer"}


def test_kinds_that_are_kept_are_read(fit, tickets):
    texts = MESSES["6 senders"](tickets.text)
    assert "ltd" not in fit(texts).vocabulary_
    assert "manager" in fit(texts, keep=("signatures", "boilerplate")).vocabulary_


def test_handles_are_no_topic(fit, data_dir):
    tweets = pd.read_csv(data_dir / "raw" / "airline-all.csv.gz")[::5]
    topics = fit(tweets.text, num_topics=20).predict(tweets.text)
    # With the handles left in, the topics follow the airline at 0.38.
    assert metrics.nmi(tweets.airline, topics).value < 0.1


def test_tokenize_and_a_saved_model_read_what_a_text_says(fit, tickets, tmp_path):
    fit(MESSES["footer"](tickets.text)).save(tmp_path / "model")
    model = TopicModel.load(tmp_path / "model")
    said = "My card didn’t arrive."
    texts = [f"@acme {said.replace('’', 'â€™')}{FOOTER}{HISTORY}", said]
    messy, plain = model.tokenize(texts)
    assert messy == plain
    assert "card" in plain
