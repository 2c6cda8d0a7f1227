"""Telling reviews from other texts."""

import numpy as np
import pandas as pd
import pytest

from topicgraph.text.reviews import are_reviews


def column(data_dir, name, heading="text"):
    return pd.read_csv(data_dir / f"{name}.csv.gz", keep_default_na=False)[heading].tolist()


@pytest.mark.parametrize(
    ("name", "language", "expected"),
    [
        ("feedback/hotels", "en", True),
        ("feedback/laptops", "en", True),
        ("feedback/lounges", "en", True),
        ("raw/laptops", "en", False),  # opinions, but a sentence each
        ("raw/cfpb", "en", False),
        ("raw/banking77", "en", False),
        ("raw/airline-all", "en", False),
        ("raw/gnad", "de", False),
        ("raw/thucnews", "zh", False),
    ],
)
def test_reviews_are_told_from_tickets_and_news(data_dir, name, language, expected):
    assert are_reviews(column(data_dir, name), [language], None) == expected


@pytest.mark.parametrize("language", ["de", "es", "zh"])
def test_reviews_are_recognised_in_other_languages(data_dir, language):
    assert are_reviews(column(data_dir, "raw/hotel-parallel", language), [language], None)


def test_one_word_of_blame_does_not_make_tickets_reviews():
    tickets = [f"The VPN is slow. Order {n} was slow to load, please check" for n in range(50)]
    assert not are_reviews(tickets, ["en"], None)


def test_a_sentence_encoder_judges_a_language_with_no_word_list():
    def encode(texts):
        opinions = ("quality", "people", "hyvä")
        return np.array([[float(any(word in text for word in opinions)), 1] for text in texts])

    reviews = [f"Huone {n} oli hyvä, aamiainen oli hyvä" for n in range(20)]
    tickets = [f"Soitin numeroon {n}, kukaan ei vastannut" for n in range(20)]
    assert are_reviews(reviews, ["fi"], encode)
    assert not are_reviews(tickets, ["fi"], encode)
    assert not are_reviews(reviews, ["fi"], None)
