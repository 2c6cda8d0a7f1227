"""A parent's name covers its topics, and a topic's top words occur in it."""

import numpy as np
from scipy import sparse

from topicgraph.topics.counts import TermCounts
from topicgraph.topics.taxonomy import Topic, Topics

FLIGHTS = [
    {"flight": 80, "delayed": 70},
    {"flight": 80, "delayed": 40, "cancelled": 60},
    {"bag": 80, "lost": 30, "flight": 15},
]
PINS = [{"pin": 90, "change": 80}, {"pin": 80, "blocked": 70}]


def counted(topics):
    """The counts of topics of a hundred texts each."""
    vocabulary = list(dict.fromkeys(term for topic in topics for term in topic))
    counts = np.array([[topic.get(term, 0) for term in vocabulary] for topic in topics], float)
    return TermCounts(sparse.csr_array(counts), np.full(len(topics), 100.0), vocabulary)


def viewed(topics, parents):
    terms = counted(topics)
    entries = tuple(Topic(f"T{k + 1}", parent=parent) for k, parent in enumerate(parents))
    return Topics(terms, terms.vocabulary, np.arange(len(topics)), entries).suggest_names()


def test_a_parent_is_named_for_all_its_topics():
    terms = counted(FLIGHTS + PINS)
    assert terms.parent_names(np.array([0, 0, 0, 1, 1]), terms.vocabulary) == ["flight, bag", "pin"]


def test_a_name_that_cannot_cover_them_says_so():
    terms = counted([{word: 90} for word in ("tax", "war", "jobs", "oil", "crime")] + PINS)
    names = terms.parent_names(np.array([0, 0, 0, 0, 0, 1, -1]), terms.vocabulary)
    assert names[0] == "tax, war, jobs, oil, …"


def test_a_new_topic_joins_a_parent_only_if_they_share_a_subject():
    old = viewed(FLIGHTS + PINS, ["Flights"] * 3 + ["PINs"] * 2)
    new = [{"insurance": 90, "policy": 60, "change": 50}, {"pin": 90, "forgot": 50}]
    grown = old.add(counted(FLIGHTS + PINS + new), np.arange(7), ["PINs", "PINs"])
    assert grown.parents[5:] == [grown.names[5], "PINs"]
    split = old.add(counted(FLIGHTS + PINS + new), np.array([0, 1, 2, 3, 4, 5, 4]), ["PINs"])
    assert split.parents[5] == "PINs"


def test_top_words_occur_in_their_topic():
    topics = [*PINS, {"bag": 3}, {}]
    assert list(map(set, viewed(topics, "abcd").top_words(10))) == list(map(set, topics))


def test_saved_counts_keep_their_top_words():
    terms = counted([{"taxes": 94, "lower": 7, "lower taxes": 6}, *PINS])
    old = terms.state() | {"partner_score": 0}  # as the migration gives it
    for state, best in ((terms.state(), "taxes"), (old, "lower taxes")):
        scores = TermCounts.restore(state, terms.vocabulary).scores(np.arange(3))
        assert terms.vocabulary[scores[0].argmax()] == best
