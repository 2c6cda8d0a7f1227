"""How good the topics are. The floors are for one seed, a little under the published figures."""

import numpy as np
import pytest

from planted import draw, planted, word
from topicgraph.metrics import diversity, npmi
from zoo import MODELS, fitted, make, nmi, public_corpus, short_warm_start


def test_a_text_about_two_themes_gets_both():
    rng = np.random.default_rng(0)
    pairs = np.array([rng.choice(10, 2, replace=False) for _ in range(1000)])
    mixed = [list(rng.permutation(draw(rng, a, 6) + draw(rng, b, 6))) for a, b in pairs]
    single, themes = planted([100] * 10, length=12)
    theta = make(num_topics=10).fit_transform([*map(" ".join, mixed), *single])
    topic_of = np.array([theta[1000:][themes == theme].mean(0).argmax() for theme in range(10)])
    shares = np.take_along_axis(theta[:1000], topic_of[pairs], 1)
    are_the_top_two = shares.min(1) >= np.sort(theta[:1000])[:, -2]
    assert sorted(topic_of) == list(range(10))
    assert (are_the_top_two & (shares.min(1) >= 0.25)).mean() >= 0.9
    assert theta[1000:].max(1).min() >= 0.7


def test_one_word_is_less_certain_than_many():
    model = fitted("spectral")
    for words in model.top_words(12):
        one, many = model.transform([words[:1], words])
        assert one.argmax() == many.argmax()
        assert one.max() < many.max() - 0.05


def test_topics_of_very_unequal_size_are_recovered():
    texts, themes = planted([2800] + [40] * 6 + [240] * 4, noise=0.2)
    labels = make(num_topics=11).fit(texts).predict(texts)
    assert nmi(themes, labels) > 0.95
    assert len({np.bincount(labels[themes == theme]).argmax() for theme in range(11)}) == 11


def test_long_documents_are_recovered():
    texts, themes = planted([40] * 5, length=400, words_per_theme=200, noise=0.5)
    assert nmi(themes, make(num_topics=5).fit(texts).predict(texts)) > 0.95


@pytest.mark.parametrize(
    ("name", "corpus", "k", "floors"),
    [
        ("spectral", "stackoverflow", 20, (0.72, 0.06, 0.88)),
        ("spectral", "googlenews", 150, (0.88, 0.28, 0.83)),
        ("dwgtm", "stackoverflow", 20, (0.68, 0.05, 0.80)),
    ],
)
def test_scores_on_the_public_corpora(data_dir, name, corpus, k, floors):
    texts, labels = public_corpus(data_dir, corpus)
    model = make(name, k, min_df=1, max_df=1.0).fit(texts)
    words = model.top_words(10)
    scores = nmi(labels, model.predict(texts)), npmi(words, texts).value, diversity(words).value
    assert np.all(np.array(scores) >= floors), scores


def long_posts(rng, texts):
    """Each has common words, and rare ones that it shares with a few others."""
    common = [token for text in texts for token in text]
    return [
        [common[i] for i in rng.integers(len(common), size=100)]
        + [word(post // 2, rank) for rank in range(50)]
        for post in range(80)
    ]


def rare_templates(rng, texts):
    return [[word(template, rank) for rank in range(30)] for template in range(60)] * 5


def repeated_texts(rng, texts):
    return texts[:5] * (len(texts) * 3 // 7 // 5)


NUISANCES = [long_posts, rare_templates, repeated_texts]


@pytest.fixture(scope="module")
def titles(data_dir):
    texts, labels = public_corpus(data_dir, "stackoverflow")
    rows = np.random.default_rng(0).permutation(len(texts))[:8000]
    return [texts[row] for row in rows], [labels[row] for row in rows]


def short_texts_nmi(name, titles, nuisances, **params):
    texts, labels = titles
    extra = [text for add in nuisances for text in add(np.random.default_rng(0), texts)]
    theta = make(name, 20, min_df=2, **params).fit_transform(texts + extra)
    return nmi(labels, theta[: len(texts)].argmax(1))


@pytest.fixture(scope="module")
def clean_nmi(titles):
    return short_texts_nmi("spectral", titles, [])


@pytest.mark.parametrize("nuisance", NUISANCES)
def test_long_or_repeated_texts_do_not_spoil_the_short_ones(titles, clean_nmi, nuisance):
    assert short_texts_nmi("spectral", titles, [nuisance]) > clean_nmi - 0.03 > 0.68


@pytest.mark.parametrize("name", [name for name in MODELS if name != "spectral"])
def test_they_do_not_spoil_the_other_models_either(titles, name):
    with short_warm_start(100):
        assert short_texts_nmi(name, titles, NUISANCES, max_epochs=1) > 0.65
