import numpy as np
import pytest
from scipy import sparse

from topicgraph.topics.naming.term_names import name_topics, term_scores

OTHERS = [{"parcel": 90, "card": 5, "want": 30}, {"invoice": 90, "card": 10, "want": 30}]


def table(topics):
    """The counts of topics of a hundred texts each."""
    vocabulary = list(dict.fromkeys(term for topic in topics for term in topic))
    counts = np.array([[topic.get(term, 0) for term in vocabulary] for topic in topics], float)
    return counts, np.full(len(topics), 100), vocabulary


def names(*topics, taken=()):
    return name_topics(*table([*topics, *OTHERS]), taken)[: len(topics)]


@pytest.mark.parametrize(
    ("topic", "name"),
    [
        ({"rate": 90, "exchange": 85, "exchange rate": 80}, "exchange rate"),
        ({"card": 90, "not working": 60, "card not working": 35}, "card not working"),
        ({"staff": 90, "not helpful": 80}, "staff not helpful"),
        ({"top up": 95, "failed": 45, "top up failed": 8}, "top up failed"),
        ({"refund": 80, "today": 5, "refund today": 4}, "refund"),
        ({"refund": 60, "want": 90, "need": 50, "2024": 90}, "refund"),
        ({"don't know": 90, "refund": 3}, "don't know"),
        ({"charged": 60, "charges": 55, "fee": 50, "fees": 45}, "fee charged"),
        ({"working": 80, "not working": 40, "app not working": 38}, "working / not working"),
        ({"高考": 80, "高考志愿": 60, "志愿": 62}, "高考志愿"),
        ({"baggage": 60, "bag": 50, "bagage": 45, "claim": 30}, "baggage, claim"),
        ({"declined": 90, "getting declined": 60, "card": 80}, "card declined"),
        ({"bag": 70, "luggage": 30, "lost": 20, "lost bag": 10}, "lost bag"),
        ({"bag": 70, "luggage": 30, "lost": 20, "lost bag": 3}, "bag, luggage"),
        ({"taxes": 94, "lower": 7, "lower taxes": 6}, "taxes"),
        ({"good": 95, "bad": 3}, "good/bad"),
        ({"love app": 90, "love": 95, "app": 99, "hate": 2}, "love/hate app"),
        ({"gut": 90, "nicht gut": 5}, "gut / nicht gut"),
        ({"good": 95, "bad": 1}, "good"),
        ({"slow": 60, "fast": 55}, "slow, fast"),
        ({"staff": 90, "not helpful": 80, "rude": 9}, "staff not helpful"),
        (
            {"abortion": 12, "president": 11, "gun": 5, "oil": 4, "war": 3},
            "other: abortion, president",
        ),
        ({"refund": 19, "reimburse": 18, "repay": 9, "chargeback": 8}, "refund, reimburse"),
        ({}, "other"),
    ],
)
def test_a_name(topic, name):
    assert names(topic) == [name]


def test_siblings_get_what_tells_them_apart():
    rate = {"exchange rate": 90, "rate": 90, "card": 30}
    assert names(rate | {"atm": 20}, rate | {"purchase": 20}) == [
        "exchange rate, atm",
        "exchange rate, purchase",
    ]


def test_taken_names_are_avoided_in_any_case_order_or_form():
    topic = {"exchange rate": 90, "atm": 10}
    assert names(topic) == ["exchange rate"]
    assert names(topic, taken=["Rates, Exchange"]) == ["exchange rate, atm"]


def test_topics_that_nothing_tells_apart_are_numbered():
    assert names({"fee": 90}, {"fee": 90}, {}, {}) == ["fee", "fee (2)", "other", "other (2)"]
    assert name_topics(np.zeros((2, 0)), [0, 0], []) == ["other", "other (2)"]
    assert name_topics(np.ones((1, 1)), [1], ["fee"]) == ["fee"]


@pytest.mark.parametrize("seed", range(10))
def test_names_are_short_distinct_and_repeat_no_word(seed):
    rng = np.random.default_rng(seed)
    words = ["card", "fee", "not", "of", "reimbursement", "internationalisation", "pin", "atm"]
    terms = {" ".join(rng.permutation(words)[: rng.integers(1, 4)]) for _ in range(40)}
    vocabulary = [*sorted(terms), "x" * 64]
    counts = rng.gamma(0.2, 10, (30, len(vocabulary))) * (rng.random((30, len(vocabulary))) < 0.3)
    sizes = counts.max(axis=1) * 1.5
    found = name_topics(counts, sizes, vocabulary)
    assert found == name_topics(sparse.csr_matrix(counts), sizes, vocabulary)
    split = [name.replace(",", "").split() for name in found]
    assert len(set(map(frozenset, split))) == len(found)
    assert all(0 < len(name.removeprefix("other: ")) <= 45 for name in found)
    assert all(len(set(name)) == len(name) for name in split)


def test_scores_agree_with_a_dense_version():
    counts = np.random.default_rng(0).integers(0, 9, (4, 30)).astype(float)
    sizes = np.array([10, 20, 30, 40])[:, None]
    share, elsewhere = counts / sizes, (counts.sum(axis=0) - counts) / (100 - sizes)
    expected = share * np.log1p(((share + 0.01) / (elsewhere + 0.01)) ** 2) * counts / (counts + 1)
    np.testing.assert_allclose(term_scores(counts, sizes.ravel()), expected, rtol=1e-5)


def test_top_terms_repeat_no_word():
    topic = {"rate": 90, "exchange": 85, "exchange rate": 80, "wrong rate": 9, "wrong": 30}
    counts, sizes, vocabulary = table([topic | {"want": 40, "atm": 20}, *OTHERS])
    scores = term_scores(counts, sizes, vocabulary)
    assert [vocabulary[i] for i in np.argsort(-scores[0])[:4]] == [
        "exchange rate",
        "wrong",
        "atm",
        "want",
    ]
    assert ((scores > 0) == (counts > 0)).all()
