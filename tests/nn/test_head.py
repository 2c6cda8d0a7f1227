import pytest
import torch
from torch.distributions import Normal, kl_divergence

import dense
from topicgraph.nn import DirichletPrior, MixtureDecoder, NormalPrior, ProductDecoder, TopicHead
from topicgraph.nn.norm import BatchNorm

TOPICS, WORDS = 4, 7


def random_rows(columns):
    return torch.randn(5, columns, dtype=torch.double, requires_grad=True)


@pytest.mark.parametrize("batch_norm", [False, True])
def test_training_draws_theta_by_reparameterisation(batch_norm, monkeypatch):
    head = dense.randomized(TopicHead(3, TOPICS, WORDS, batch_norm=batch_norm))
    h = random_rows(3)
    noise = torch.randn(5, TOPICS, dtype=torch.double)
    monkeypatch.setattr(torch, "randn_like", lambda _: noise)
    out = head(h)

    actual = torch.stack([out.theta, out.mean, out.log_var.exp()])
    expected = torch.stack(dense.posterior(head, h, noise, batch_norm=batch_norm))
    dense.assert_same_with_gradients(actual, expected, [h, *head.parameters()])


@pytest.mark.parametrize("batch_norm", [False, True])
def test_evaluation_has_no_noise_and_ignores_the_rest_of_the_batch(batch_norm):
    head, h = dense.randomized(TopicHead(3, TOPICS, WORDS, batch_norm=batch_norm)), random_rows(3)
    assert not torch.equal(head(h).theta, head(h).theta)
    out = head.eval()(h)
    assert torch.equal(out.theta, out.mean.softmax(1))
    torch.testing.assert_close(head(h[:1]).theta, out.theta[:1])


def test_the_normal_prior_gives_torchs_kl_divergence():
    mean, log_var = random_rows(TOPICS), random_rows(TOPICS)
    expected = kl_divergence(Normal(mean, (log_var / 2).exp()), Normal(0, 1)).sum(1)
    dense.assert_same_with_gradients(NormalPrior()(mean, log_var), expected, [mean, log_var])


@pytest.mark.parametrize("alpha", [0.02, 1.0, 5.0])
@pytest.mark.parametrize("num_topics", [2, 9])
def test_the_dirichlet_prior_is_the_laplace_approximation(alpha, num_topics):
    mean, log_var = random_rows(num_topics), random_rows(num_topics)
    prior = dense.laplace_approximation(torch.full((num_topics,), alpha, dtype=torch.double))
    expected = dense.gaussian_kl(mean, log_var.exp(), *prior)
    actual = DirichletPrior(alpha)(mean, log_var)
    dense.assert_same_with_gradients(actual, expected, [mean, log_var])


@pytest.mark.parametrize("batch_norm", [False, True])
def test_the_mixture_decoder_mixes_the_topics_distributions(batch_norm):
    decoder = dense.randomized(MixtureDecoder(TOPICS, WORDS, batch_norm=batch_norm))
    theta, beta = random_rows(TOPICS).softmax(1), decoder.weight.T
    phi = (dense.standardized(beta, 0) if batch_norm else beta).softmax(1)
    dense.assert_same_with_gradients(decoder(theta), (theta @ phi).log(), [theta, decoder.weight])
    torch.testing.assert_close(decoder.topic_word(), phi)


@pytest.mark.parametrize("batch_norm", [False, True])
def test_the_product_decoder_mixes_the_topics_logits(batch_norm):
    decoder = dense.randomized(ProductDecoder(TOPICS, WORDS, batch_norm=batch_norm))
    theta = random_rows(TOPICS).softmax(1)
    logits = theta @ decoder.weight.T
    if batch_norm:
        logits = dense.standardized(logits, 0) + decoder.norm.shift
    inputs = [theta, *decoder.parameters()]
    dense.assert_same_with_gradients(decoder(theta), logits.softmax(1).log(), inputs)


@pytest.mark.parametrize("kind", [MixtureDecoder, ProductDecoder])
@pytest.mark.parametrize("batch_norm", [False, True])
def test_log_prob_picks_entries_of_the_full_output(kind, batch_norm):
    decoder = dense.randomized(kind(TOPICS, WORDS, batch_norm=batch_norm))
    theta = random_rows(TOPICS).softmax(1)
    document, word = torch.tensor([[0, 0, 2, 4, 4], [6, 1, 1, 0, 0]])
    actual, expected = decoder.log_prob(theta, document, word), decoder(theta)[document, word]
    dense.assert_same_with_gradients(actual, expected, [theta, *decoder.parameters()])


def test_a_word_that_no_topic_gives_has_a_finite_log_probability():
    decoder = MixtureDecoder(TOPICS, WORDS)
    decoder.weight.data[0] = -1000
    assert decoder(torch.eye(TOPICS)).isfinite().all()


def test_any_module_can_be_the_prior():
    class MeanOnly(torch.nn.Module):
        def forward(self, mean, log_var):
            return mean.square().sum(1)

    out = TopicHead(3, TOPICS, WORDS, prior=MeanOnly())(torch.randn(5, 3))
    assert torch.equal(out.kl, out.mean.square().sum(1))


def test_batch_norm_trains_on_a_single_row_with_its_running_statistics():
    norm = BatchNorm(3)
    norm(torch.randn(10, 3) + 5)
    row, before = torch.randn(1, 3), norm.running_mean.clone()
    assert torch.equal(norm(row), norm.eval()(row))
    assert torch.equal(norm.running_mean, before)


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: TopicHead(3, 1, WORDS), "at least 2"),
        (lambda: TopicHead(3, TOPICS, WORDS, prior="beta"), "normal or dirichlet"),
        (lambda: TopicHead(3, TOPICS, WORDS, decoder="sum"), "mixture or product"),
        (lambda: TopicHead(3, TOPICS, WORDS, decoder=MixtureDecoder(2, WORDS)), "4 topics"),
        (lambda: DirichletPrior(0), "positive"),
    ],
)
def test_impossible_arguments_are_refused(build, message):
    with pytest.raises(ValueError, match=message):
        build()
