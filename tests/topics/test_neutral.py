"""Names and themes that take no side."""

import numpy as np
import pytest
from scipy import sparse

from topicgraph.text.judgements import LANGUAGES, judgements
from topicgraph.topics.naming.neutral import NeutralTerms
from topicgraph.topics.naming.term_names import name_topics


def neutral(topics, language="en"):
    vocabulary = sorted({term for topic in topics for term in topic})
    counts = sparse.csr_array([[float(topic.get(t, 0)) for t in vocabulary] for topic in topics])
    return NeutralTerms.of(counts, vocabulary, [language])


def names(topics, language="en"):
    terms = neutral(topics, language)
    return name_topics(terms.for_names(), [100] * len(topics), terms.vocabulary)


def test_a_name_says_what_is_judged_and_not_how():
    topics = [
        {"location": 90, "great": 70, "great location": 65},
        {"staff": 90, "friendly": 40, "rude": 15, "not helpful": 10, "friendly staff": 35},
        {"clean": 60, "dirty": 20, "not clean": 10},
        {"good": 50, "terrible": 30, "place": 8},
    ]
    assert names(topics) == ["location", "staff, attitude", "cleanliness", "overall impression"]


@pytest.mark.parametrize(
    ("language", "topics", "expected"),
    [
        (
            "de",
            [{"lage": 90, "tolle": 60}, {"sauberes": 50, "dreckig": 40}],
            ["lage", "sauberkeit"],
        ),
        ("zh", [{"位置": 90, "位置不错": 60}, {"干净": 50, "不干净": 40}], ["位置", "卫生"]),
    ],
)
def test_names_are_neutral_in_other_languages(language, topics, expected):
    assert names(topics, language) == expected


def test_clusters_of_one_quality_and_no_subject_are_one_theme():
    topics = [{"crowded": 35, "busy": 20}, {"overcrowded": 90}, {"crowded": 20, "gate": 40}]
    assert neutral(topics).themes(np.full(3, 100)).tolist() == [0, 0, 1]


def test_clusters_of_one_subject_are_one_theme_but_for_large_facets():
    clusters = [
        {"breakfast": 100, "delicious": 90},
        {"breakfast": 100, "cold": 100},
        {"room": 90, "tiny": 80},
        {"room": 90, "clean": 80},
        {"room": 80, "spacious": 70},
        {"pool": 30},
        {"pool": 30},
    ]
    assert neutral(clusters).themes(np.full(7, 100)).tolist() == [0, 0, 1, 2, 1, 3, 4]
    few = [{term: count / 10 for term, count in cluster.items()} for cluster in clusters]
    assert neutral(few).themes(np.full(7, 10)).tolist() == [0, 0, 1, 1, 1, 2, 3]


@pytest.mark.parametrize(
    ("language", "word", "quality"),
    [
        ("en", "Cleanest", "cleanliness"),
        ("en", "goods train", None),
        ("de", "gutschein", None),
        ("es", "sucias", "limpieza"),
        ("fr", "bruyante", "bruit"),
        ("it", "pulitissima", "pulizia"),
        ("nl", "vriendelijke", "bejegening"),
        ("pt", "baratos", "preço"),
        ("fi", "good", None),
    ],
)
def test_a_word_of_judgement_is_known_in_its_forms(language, word, quality):
    assert judgements(language).quality(word) == quality


def test_every_language_names_the_overall_impression():
    assert len(set(judgements(*sorted(LANGUAGES)).overall)) == len(LANGUAGES)
