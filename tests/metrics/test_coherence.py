import gzip
import math
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from topicgraph.errors import TopicGraphError
from topicgraph.metrics import c_v, lau_npmi, npmi, umass
from topicgraph.metrics.windows import count_windows, index_documents

DOCS = [["card", "declined"], ["card", "refund", "declined"], ["app", "slow"], ["app"], []]
COHERENCES = [npmi, lau_npmi, umass, c_v]


def gensim_scores(topics, documents, coherence, window=None):
    from gensim.corpora import Dictionary
    from gensim.models import CoherenceModel

    return CoherenceModel(
        topics=topics,
        texts=documents,
        dictionary=Dictionary(documents),
        coherence=coherence,
        window_size=window,
        processes=1,
    ).get_coherence_per_topic()


@pytest.fixture(scope="module")
def random_case():
    """No word twice in a document, since gensim's sliding window undercounts repeats."""
    rng = np.random.default_rng(0)
    words = [f"w{i}" for i in range(60)]
    documents = [rng.permutation(words)[: rng.integers(1, 15)].tolist() for _ in range(150)]
    return [words[i : i + 10] for i in range(0, 30, 7)], documents


@pytest.mark.parametrize(
    ("ours", "theirs", "window"),
    [
        (npmi, "c_npmi", 100),
        (lambda *args: npmi(*args, window=4), "c_npmi", 4),
        (umass, "u_mass", None),
        (c_v, "c_v", 110),
        (lambda *args: c_v(*args, window=5), "c_v", 5),
    ],
)
def test_scores_match_gensim(random_case, ours, theirs, window):
    score = ours(*random_case)
    expected = gensim_scores(*random_case, theirs, window)
    assert score.per_topic == pytest.approx(expected, abs=1e-6)
    assert score.value == pytest.approx(np.mean(expected), abs=1e-6)


def test_npmi_matches_gensim_on_real_titles(data_dir):
    with gzip.open(data_dir / "bench" / "stackoverflow.tsv.gz", "rt", encoding="utf-8") as lines:
        documents = [line.split("\t")[1].split() for line in lines][1::5]
    topics = [["visual", "studio", "project", "excel"], ["linq", "sql", "query", "bash"]]
    expected = gensim_scores(topics, documents, "c_npmi", 1000)
    assert npmi(topics, documents).per_topic == pytest.approx(expected)


@given(
    documents=st.lists(st.lists(st.sampled_from("abcxy"), max_size=12), min_size=1).filter(any),
    window=st.none() | st.integers(2, 8),
)
def test_counts_match_windows_built_one_by_one(documents, window):
    topic = list("abcd")
    width = window or 12
    windows = [d[i : i + width] for d in documents for i in range(max(len(d) - width + 1, 1))]
    expected = [[np.mean([a in w and b in w for w in windows]) for b in topic] for a in topic]
    counts = count_windows([topic], *index_documents(documents, [topic]), window)
    np.testing.assert_allclose(counts.joint[0], expected)


@given(
    documents=st.lists(st.lists(st.sampled_from("abcxy"), max_size=12), min_size=1).filter(any),
    window=st.integers(2, 8),
)
def test_lau_npmi_is_that_of_overhanging_windows_built_one_by_one(documents, window):
    windows = [
        set(document[max(end - window, 0) : end])
        for document in documents
        for end in range(1, len(document) + window)
    ]

    def share(*words):
        return np.mean([set(words) <= held for held in windows])

    def pair(a, b):
        joint = share(a, b)
        return math.log(joint / (share(a) * share(b))) / -math.log(joint) if joint else 0

    expected = np.mean([pair(a, b) for a, b in combinations("abcd", 2)])
    actual = lau_npmi([list("abcd")], documents, window=window).value
    assert actual == pytest.approx(expected, abs=1e-9)


def test_npmi_follows_its_definition():
    topic = ["card", "declined", "refund", "app"]

    def share(*words):
        return np.mean([set(words) <= set(document) for document in DOCS])

    def pair(a, b):
        joint = share(a, b) + 1e-12
        return math.log(joint / (share(a) * share(b))) / -math.log(joint)

    expected = np.mean([pair(a, b) for a, b in combinations(topic, 2)])
    assert npmi([topic], DOCS).value == pytest.approx(expected)


@pytest.mark.parametrize("metric", COHERENCES)
def test_a_missing_word_is_reported_and_costs_only_its_own_topic(metric):
    whole = ["card", "declined", "refund"]
    score = metric([whole, ["zzqx", *whole], ["zzqx", "qqzx"]], DOCS)
    assert score.missing_words == ["qqzx", "zzqx"]
    assert np.isfinite([score.value, *score.per_topic]).all()
    assert score.per_topic[0] == metric([whole], DOCS).value
    assert score.per_topic[0] > score.per_topic[1] > score.per_topic[2]


@pytest.mark.parametrize("metric", COHERENCES)
def test_a_topic_without_a_pair_scores_zero(metric):
    assert metric([["card"], []], DOCS).per_topic == [0, 0]


@pytest.mark.parametrize("metric", COHERENCES)
def test_only_the_top_words_count_and_documents_are_read_once(metric):
    score = metric([["card", "declined", "app"]], iter(DOCS), top_n=2)
    assert score.value == metric([["card", "declined"]], DOCS).value
    assert "top 2 words" in score.protocol


@pytest.mark.parametrize(
    ("topics", "documents", "options", "message"),
    [
        (["card", "app"], DOCS, {}, "list of word lists"),
        ([], DOCS, {}, "list of word lists"),
        ([["card", "app"]], ["card declined"], {}, "list of tokens"),
        ([["card", "app"]], [], {}, "hold no words"),
        ([["card", "app"]], DOCS, {"window": 0}, "window"),
        ([["card", "app"]], DOCS, {"top_n": 0}, "top_n"),
    ],
)
def test_mistakes_are_explained(topics, documents, options, message):
    with pytest.raises(TopicGraphError, match=message):
        npmi(topics, documents, **options)
