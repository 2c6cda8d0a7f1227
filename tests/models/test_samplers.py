"""The classical models, against dense versions that know only each model's joint probability."""

import json
from functools import partial
from itertools import combinations, product

import numpy as np
import pytest
from scipy.special import gammaln, softmax
from sklearn.decomposition import LatentDirichletAllocation

from topicgraph import TopicGraphError
from topicgraph.models import Inputs, Run, TrainingData
from topicgraph.models.classical import btm
from topicgraph.models.classical.btm import BTM
from topicgraph.models.classical.dmm import DMM
from topicgraph.models.classical.gpudmm import GPUDMM
from topicgraph.models.classical.lda import LDA, likelier_prior
from topicgraph.text.corpus import Corpus
from zoo import SAMPLERS, TEXTS, assert_proportions, make, run_python, training_data

V, K, ALPHA, BETA, SWEEPS = 6, 3, 0.7, 0.4, 4
every_sampler = pytest.mark.parametrize("name", SAMPLERS)
some_seeds = pytest.mark.parametrize("seed", range(4))


def documents(seed):
    """With repeated words, and with more of them than are multiplied without a logarithm."""
    rng = np.random.default_rng(seed)
    return [rng.integers(V, size=length).tolist() for length in (1, 2, 3, 3, 4, 5, 8, 11)]


def fit(model, docs, seed=0, sweeps=SWEEPS, **given):
    data = TrainingData(corpus=Corpus.from_lists(docs, V), **given)
    history = model.fit(data, Run(num_topics=K, seed=seed, schedule={"max_epochs": sweeps}))
    return [epoch["loss"] for epoch in history]


def infer(model, docs):
    return model.infer(Inputs(corpus=Corpus.from_lists(docs, V)))


def log_beta(x):
    return gammaln(x).sum(-1) - gammaln(x.sum(-1))


def log_words(bags, topics):
    counts = np.eye(K)[topics].T @ bags
    return (log_beta(counts + BETA) - log_beta(np.full(V, BETA))).sum()


def log_joint(bags, topics):
    """Each bag has one topic, and both Dirichlets are integrated out."""
    sizes = np.bincount(topics, minlength=K)
    return log_words(bags, topics) + log_beta(sizes + ALPHA) - log_beta(np.full(K, ALPHA))


def redraw(rng, joint, topics, row):
    joints = [joint([*topics[:row], k, *topics[row + 1 :]]) for k in range(K)]
    topics[row] = np.searchsorted(softmax(joints).cumsum(), rng.random())


def as_bags(docs):
    return np.array([np.bincount(doc, minlength=V) for doc in docs], float)


def assert_same_chain(model, docs, units, seed, dtype):
    rng, bags, losses = np.random.default_rng(seed), as_bags(units), []
    topics = rng.integers(K, size=len(bags), dtype=dtype)
    for _ in range(SWEEPS):
        for row in range(len(bags)):
            redraw(rng, partial(log_joint, bags), topics, row)
        losses.append(-log_joint(bags, topics) / bags.sum())
    assert fit(model, docs, seed) == pytest.approx(losses)
    np.testing.assert_array_equal(model.word_counts, bags.T @ np.eye(K)[topics])
    np.testing.assert_allclose(model.prior, np.bincount(topics, minlength=K) + ALPHA)


@some_seeds
def test_dmm_draws_from_its_conditional(seed):
    docs = documents(seed)
    assert_same_chain(DMM(alpha=ALPHA, beta=BETA), [[], *docs], docs, seed, int)


@some_seeds
def test_btm_draws_from_its_conditional(seed):
    docs = documents(seed)
    pairs = [pair for gap in (1, 2) for doc in docs for pair in zip(doc, doc[gap:], strict=False)]
    assert_same_chain(BTM(alpha=ALPHA, beta=BETA, window=3), docs, pairs, seed, np.int32)


@some_seeds
def test_gpudmm_draws_from_counts_with_promoted_words(seed):
    docs, rng = documents(seed), np.random.default_rng(seed)
    vectors = np.eye(4, dtype=np.float32)[[0, 0, 0, 1, 1, 2]]
    urn = 0.25 * (vectors @ vectors.T - np.eye(V))
    topics, added = rng.integers(K, size=len(docs)), as_bags(docs)
    for _ in range(SWEEPS):
        counts, sizes = np.eye(K)[topics].T @ added + BETA, np.bincount(topics, minlength=K)
        posterior = (counts / counts.sum(1, keepdims=True)).T * (sizes + ALPHA)
        for row, doc in enumerate(docs):
            added[row] = np.bincount(doc, minlength=V)
            redraw(rng, partial(log_joint, added), topics, row)
            for word in filter(lambda word: urn[word].any(), doc):
                if rng.random() < posterior[word, topics[row]] / posterior[word].max():
                    added[row] += urn[word]
    model = GPUDMM(alpha=ALPHA, beta=BETA, promotion=0.25, semantic_threshold=0.8)
    fit(model, docs, seed, word_vectors=lambda: vectors)
    assert added.sum() > sum(map(len, docs))
    np.testing.assert_allclose(model.word_counts, added.T @ np.eye(K)[topics])


def test_a_word_with_too_many_similar_words_promotes_none():
    vectors = np.eye(4, dtype=np.float32)[[0, 0, 0, 1, 1, 2]]
    data = TrainingData(corpus=Corpus.from_lists([], V), word_vectors=lambda: vectors)
    urn = GPUDMM(semantic_threshold=0.8, max_similar=1).urn(data).toarray()
    assert np.argwhere(urn).tolist() == [[3, 4], [4, 3]]


def test_by_default_the_threshold_leaves_one_similar_word_a_word():
    data = training_data()
    assert GPUDMM().urn(data).nnz == pytest.approx(data.corpus.num_words, abs=1)


def test_gpudmm_does_not_pass_for_itself_without_vectors():
    with pytest.raises(TopicGraphError, match="needs word vectors"):
        make("gpudmm", word_vectors="none").fit(TEXTS)


def test_btm_infers_the_mean_posterior_of_a_documents_biterms():
    model, doc = BTM(alpha=ALPHA, beta=BETA), [0, 3, 3, 5]
    fit(model, documents(0))
    phi = model.topic_word()
    joints = np.array([model.prior * phi[:, a] * phi[:, b] for a, b in combinations(doc, 2)])
    expected = (joints / joints.sum(1, keepdims=True)).mean(0)
    np.testing.assert_allclose(infer(model, [doc])[0], expected, rtol=1e-5)


def test_dmm_infers_by_bayes_rule():
    model, doc = DMM(alpha=ALPHA, beta=BETA), [0, 3, 3, 5]
    fit(model, documents(0))
    joint = model.prior * model.topic_word()[:, doc].prod(1)
    np.testing.assert_allclose(infer(model, [doc])[0], joint / joint.sum(), rtol=1e-5)


@pytest.mark.parametrize(("doc", "tolerance"), [([2], 1e-6), ([0, 3, 3, 5], 0.02)])
def test_lda_infers_nearly_the_exact_posterior_mean(doc, tolerance):
    model = LDA(alpha=ALPHA, beta=BETA)
    fit(model, documents(0))
    draws = np.array(list(product(range(K), repeat=len(doc))))
    counts = np.eye(K)[draws].sum(1) + model.prior
    chances = softmax(log_beta(counts) + np.log(model.topic_word()[draws, doc]).sum(1))
    expected = chances @ counts / counts[0].sum()
    np.testing.assert_allclose(infer(model, [doc])[0], expected, atol=tolerance)


@some_seeds
def test_lda_draws_from_its_conditional(seed):
    docs, rng = documents(seed), np.random.default_rng(seed)
    words = np.eye(V)[np.concatenate(docs)]
    owners = np.eye(len(docs)).repeat([len(doc) for doc in docs], 0)

    def joint(topics):
        mixtures = log_beta(owners.T @ np.eye(K)[topics] + ALPHA) - log_beta(np.full(K, ALPHA))
        return mixtures.sum() + log_words(words, topics)

    topics, losses = rng.integers(K, size=len(words)), []
    for _ in range(SWEEPS):
        for row in range(len(words)):
            redraw(rng, joint, topics, row)
        losses.append(-joint(topics) / len(words))
    model = LDA(alpha=ALPHA, beta=BETA, alpha_every=0)
    assert fit(model, [[], *docs], seed) == pytest.approx(losses)
    np.testing.assert_array_equal(model.word_counts, words.T @ np.eye(K)[topics])


def test_the_prior_that_drew_the_counts_is_estimated():
    rng, prior = np.random.default_rng(0), [0.1, 0.5, 2]
    counts = rng.multinomial(12, rng.dirichlet(prior, 3000))
    np.testing.assert_allclose(likelier_prior(counts, np.ones(3), 100), prior, rtol=0.1)


def test_variational_lda_has_the_topics_of_scikit_learns_batch_method():
    model, docs = LDA(alpha=ALPHA, beta=BETA, inference="variational"), documents(0)
    losses = fit(model, docs, 5)
    priors = {"doc_topic_prior": ALPHA, "topic_word_prior": BETA}
    peer = LatentDirichletAllocation(K, max_iter=SWEEPS, random_state=5, **priors).fit(
        as_bags(docs)
    )
    np.testing.assert_allclose(model.word_counts.T + BETA, peer.components_)
    assert losses[-1] < losses[0]
    with pytest.raises(TopicGraphError, match=r"model_options\['alpha'"):
        fit(LDA(alpha=2.5, inference="variational"), docs)


def test_too_many_biterms_are_refused(monkeypatch):
    monkeypatch.setattr(btm, "MAX_BITERMS", 5)
    with pytest.raises(TopicGraphError, match=r"6 biterms.*model_options\['window'"):
        fit(BTM(), [[0, 1, 2, 3]])


@every_sampler
def test_max_epochs_is_the_number_of_sweeps(name):
    untrained, trained = (make(name, max_epochs=sweeps).fit(TEXTS) for sweeps in (0, 9))
    assert untrained.history_ == []
    assert [epoch["epoch"] for epoch in trained.history_] == list(range(1, 10))
    assert trained.history_[-1]["loss"] < trained.history_[0]["loss"]
    assert trained.score(TEXTS) > untrained.score(TEXTS)


@every_sampler
@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize(
    "texts",
    [
        ["card declined", "app crashes"],
        ["card declined today again"] * 30,
        ["", None, "the"] * 20 + ["card declined", "app crashes", "refund"] * 2,
        [*TEXTS[:50], "error " * 5000],
    ],
    ids=["two", "identical", "mostly empty", "long"],
)
def test_odd_corpora_give_a_finite_result(name, texts):
    model = make(name, 2, max_epochs=12, min_df=1).fit(texts)
    assert_proportions(model.transform(texts), (len(texts), 2))
    assert_proportions(model.components_, (2, len(model.vocabulary_)))
    assert np.isfinite([model.score(texts), *(epoch["loss"] for epoch in model.history_)]).all()


def test_a_seed_fixes_the_result_in_any_process_and_torch_is_not_needed(tmp_path):
    code = """
        import json, sys
        from topicgraph import TopicModel

        texts, names, path = map(json.loads, sys.argv[1:])
        models = [TopicModel(name, 3, max_epochs=2, word_vectors="corpus") for name in names]
        with open(path, "w") as file:
            json.dump([model.fit_transform(texts).tolist() for model in models], file)
        assert "torch" not in sys.modules
    """
    texts, path = TEXTS[:60], tmp_path / "theta.json"
    assert run_python(code, *map(json.dumps, [texts, SAMPLERS, str(path)])).wait() == 0
    for name, theta in zip(SAMPLERS, json.loads(path.read_text()), strict=True):
        same, other = (make(name, max_epochs=2, random_state=seed) for seed in (0, 1))
        assert same.fit_transform(texts).tolist() == theta != other.fit_transform(texts).tolist()
