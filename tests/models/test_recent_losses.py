"""The equations of ETM, ECRTM, TSCTM and FASTopic, against dense versions in float64."""

import numpy as np
import pytest
import torch
import torch.nn.functional as F
from torch.distributions import Normal, kl_divergence

from topicgraph.models import Documents, TrainingData
from topicgraph.models.neural.ecrtm import ECRTM
from topicgraph.models.neural.etm import ETM
from topicgraph.models.neural.fastopic import FASTopic
from topicgraph.models.neural.transport import transport_plan
from topicgraph.models.neural.tsctm import TSCTM
from topicgraph.models.neural.word_embeddings import pretrained_directions
from topicgraph.text.corpus import Corpus

B, V, K, D = 12, 20, 4, 6


@pytest.fixture(autouse=True, params=range(2))
def _seeded(request):
    with torch.random.fork_rng([]):
        torch.manual_seed(request.param)
        yield


def random_corpus():
    return Corpus.from_lists([torch.randint(V, (n,)).tolist() for n in range(1, B + 1)], V)


def batch_and_counts(corpus=None):
    corpus = corpus or random_corpus()
    batch = Documents(corpus).bags(torch.arange(B)[:, None])
    counts = torch.tensor(corpus.counts.toarray()).double()
    return batch._replace(weight=batch.weight.double()), counts


def shaken(model):
    """No weight is left at zero or one, where a missing term would not show."""
    for weight in model.parameters():
        weight.data.add_(0.2 * torch.randn_like(weight))
    return model.double()


def assert_same_loss(model, terms, expected):
    torch.testing.assert_close(terms, expected, rtol=1e-6, atol=1e-6)
    ours, dense = (
        torch.autograd.grad(sum(t.values()), [*model.parameters()]) for t in (terms, expected)
    )
    torch.testing.assert_close(ours, dense, rtol=1e-3, atol=1e-4)


def distances(x, y):
    return (x[:, None] - y[None]).square().sum(2)


def uniform(n):
    return torch.full((n,), 1 / n, dtype=torch.float64)


def dense_plan(cost, rows, columns, epsilon, steps=300):
    """The textbook's iteration, differentiated step by step."""
    kernel, right = (-cost / epsilon).exp(), torch.ones_like(columns)
    for _ in range(steps):
        left = rows / (kernel @ right)
        right = columns / (kernel.T @ left)
    return torch.diag(left) @ kernel @ torch.diag(right)


def batch_norm(z, shift):
    return (z - z.mean(0)) / (z.var(0, correction=0) + 1e-5).sqrt() + shift


def test_the_plan_and_its_gradient_are_those_of_sinkhorns_iteration():
    cost = torch.rand(V, K, dtype=torch.float64, requires_grad=True)
    logits = [torch.randn(n, dtype=torch.float64, requires_grad=True) for n in (V, K)]
    probe = torch.randn(V, K, dtype=torch.float64)
    results = []
    for solve in (transport_plan, dense_plan):
        plan = solve(cost, logits[0].softmax(0), logits[1].softmax(0), 0.1, 300)
        results.append([plan, *torch.autograd.grad((plan * probe).sum(), [cost, *logits])])
    torch.testing.assert_close(*results, rtol=1e-3, atol=1e-4)


def test_the_plan_survives_costs_whose_kernel_underflows():
    cost = 30 + 0.2 * torch.rand(V, K)
    cost[0] += 50  # a point far from every topic
    cost[:, 0] += 50  # and a topic far from every point
    plan = transport_plan(cost.requires_grad_(), uniform(V).float(), uniform(K).float(), 0.05, 50)
    torch.testing.assert_close(plan.sum(1), uniform(V).float())
    torch.testing.assert_close(plan.sum(0), uniform(K).float(), rtol=1e-3, atol=0)
    assert torch.autograd.grad((plan * cost).sum(), cost)[0].isfinite().all()


def test_topics_that_share_no_point_have_a_finite_gradient():
    cost = (100 * (1 - torch.eye(K))).repeat(5, 1).requires_grad_()
    plan = transport_plan(cost, uniform(V).float(), uniform(K).float(), 0.05, 50)
    torch.testing.assert_close(torch.autograd.grad((plan * cost).sum(), cost)[0], plan)


def test_etm_has_the_negative_elbo_of_embedded_topics():
    model, (batch, x) = shaken(ETM(V, K, channels=D, hidden_channels=7)), batch_and_counts()
    with torch.random.fork_rng([]):
        terms = model(batch)
    head, second = model.head, model.mlp[1]
    hidden = second((x / x.sum(1, keepdim=True) @ model.word_weight + model.bias).relu()).relu()
    posterior = Normal(head.lin_mean(hidden), head.lin_log_var(hidden).exp().sqrt())
    theta = (posterior.mean + posterior.stddev * torch.randn(B, K, dtype=x.dtype)).softmax(1)
    beta = torch.stack([(head.decoder.weight @ topic).softmax(0) for topic in head.decoder.topics])
    expected = {
        "reconstruction": -(x * (theta @ beta).log()).sum() / B,
        "kl": kl_divergence(posterior, Normal(0, 1)).sum() / B,
    }
    assert_same_loss(model, terms, expected)
    torch.testing.assert_close(head.decoder.topic_word(), beta)


def test_ecrtm_adds_the_cost_of_equal_clusters_to_its_elbo():
    options = {"clustering_weight": 3.0, "epsilon": 0.3, "sinkhorn_steps": 300}
    model = shaken(ECRTM(V, K, channels=D, hidden_channels=7, **options))
    (batch, x), head, decoder = batch_and_counts(), model.head, model.head.decoder
    with torch.random.fork_rng([]):
        terms = model(batch)
    hidden = F.softplus(model.mlp[1](F.softplus(x @ model.word_weight)))
    mean = batch_norm(head.lin_mean(hidden), head.norm.shift[:K])
    std = batch_norm(head.lin_log_var(hidden), head.norm.shift[K:]).exp().sqrt()
    theta = (mean + std * torch.randn(B, K, dtype=x.dtype)).softmax(1)
    cost = distances(decoder.weight, decoder.topics)
    beta = (-cost / 0.2).exp() / (-cost / 0.2).exp().sum(1, keepdim=True)
    p = batch_norm(theta @ beta.T, decoder.norm.shift).softmax(1)
    expected = {
        "reconstruction": -(x * p.log()).sum() / B,
        "kl": kl_divergence(Normal(mean, std), Normal(0, (1 - 1 / K) ** 0.5)).sum() / B,
        "clustering": 3 * (cost * dense_plan(cost, uniform(V), uniform(K), 0.3)).sum(),
    }
    assert_same_loss(model, terms, expected)
    torch.testing.assert_close(decoder.topic_word(), (beta / beta.sum(0)).T)


def test_ecrtms_clustering_weighs_as_much_against_long_texts_as_against_short_ones():
    def weight(length, **options):
        model = ECRTM(V, K, **options)
        model.prepare(TrainingData(corpus=Corpus.from_lists([[1] * length, []], V)))
        return model.clustering_weight

    assert (weight(5), weight(100), weight(100, clustering_weight=0.0)) == (15, 300, 0)


def test_tsctm_contrasts_the_texts_of_one_code_with_the_others():
    model = shaken(TSCTM(V, K, hidden_channels=7, contrast_weight=2.0))
    (batch, x), head = batch_and_counts(), model.head
    h = batch_norm(head.lin_mean(model.mlp(x @ model.word_weight)), head.norm.shift)
    theta = h.softmax(1)
    q = distances(theta, model.codebook).argmin(1)
    code = model.codebook[q]
    passed = code.detach() + theta - theta.detach()
    p = batch_norm(passed @ head.decoder.weight.T, head.decoder.norm.shift).softmax(1)
    contrast = 0
    for i in range(B):
        scores = (F.cosine_similarity(h[i : i + 1], h) / 0.5).exp()
        contrast -= (scores[q == q[i]] / scores[q != q[i]].sum()).log().mean()
    gaps = (code - theta.detach()).square() + 0.1 * (code.detach() - theta).square()
    expected = {
        "reconstruction": -(x * p.log()).sum() / B,
        "quantization": gaps.sum() / B,
        "contrast": 2 * contrast / B,
    }
    assert 1 < len(q.unique()) < B
    assert_same_loss(model, model(batch), expected)


def test_texts_of_one_code_alone_have_nothing_to_contrast():
    h = torch.randn(B, K, requires_grad=True)
    loss = TSCTM(V, K).contrast_loss(h, torch.zeros(B, dtype=torch.long))
    assert loss == 0
    assert not torch.autograd.grad(loss, h)[0].any()


def test_fastopic_rebuilds_the_words_from_its_two_plans():
    model = shaken(FASTopic(V, K, document_epsilon=1 / 3, sinkhorn_steps=300, embedding_channels=D))
    (batch, x), decoder = batch_and_counts(), model.head.decoder
    texts = F.normalize(torch.randn(B, D, dtype=x.dtype))
    text_cost = distances(texts, decoder.topics)
    word_cost = distances(decoder.topics, decoder.weight)
    pi = dense_plan(text_cost, uniform(B), model.topic_logits.softmax(0), 1 / 3)
    phi = dense_plan(word_cost, uniform(K), decoder.word_logits.softmax(0), 1 / 2)
    expected = {
        "reconstruction": -(x * ((B * pi) @ (K * phi)).log()).sum() / B,
        "document_transport": (text_cost * pi).sum(),
        "word_transport": (word_cost * phi).sum(),
    }
    assert_same_loss(model, model(batch._replace(embeddings=texts)), expected)
    torch.testing.assert_close(decoder.topic_word(), K * phi)


def test_fastopic_weighs_a_new_text_against_the_training_texts():
    corpus, words = random_corpus(), torch.randn(V, D)
    model = FASTopic(V, K, channels=D, temperature=0.7)
    model.prepare(TrainingData(corpus=corpus, word_vectors=words.numpy))
    with torch.no_grad():
        model.finish()

    def nearness(corpus):
        counts = torch.tensor(corpus.counts.toarray())
        texts = F.normalize(counts @ F.normalize(words - words.mean(0)))
        return (-distances(texts, model.head.decoder.topics) / 0.7).exp()

    new = random_corpus()
    expected = nearness(new) / nearness(corpus).sum(0)
    theta = model.head(model.encode(Documents(new).bags(torch.arange(B)[:, None]))).theta
    torch.testing.assert_close(theta, expected / expected.sum(1, keepdim=True))


@pytest.mark.parametrize("channels", [3, D + 2])
def test_pretrained_vectors_keep_their_angles_in_any_width(channels):
    vectors = (torch.randn(V, 3) @ torch.randn(3, D) + 5).numpy()
    vectors[0] = 0  # a word without a vector
    data = TrainingData(corpus=random_corpus(), word_vectors=lambda: vectors)
    found = pretrained_directions(data, channels)
    centred = F.normalize(torch.tensor(vectors[1:] - vectors[1:].mean(0)))
    assert found.shape == (V, channels)
    np.testing.assert_allclose(found.norm(dim=1), 1, rtol=1e-5)
    np.testing.assert_allclose(found[1:] @ found[1:].T, centred @ centred.T, atol=1e-4)


def test_etm_holds_pretrained_vectors_fixed_and_ecrtm_moves_them():
    words = torch.randn(V, D)
    data = TrainingData(corpus=random_corpus(), word_vectors=words.numpy)
    for kind, moves in ((ETM, False), (ECRTM, True)):
        model = kind(V, K, channels=D)
        model.prepare(data)
        weight = model.head.decoder.weight
        torch.testing.assert_close(F.normalize(weight), F.normalize(words - words.mean(0)))
        assert weight.requires_grad == moves
