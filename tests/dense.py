"""The papers' equations on dense matrices, slow and literal, to test the sparse code against.

Row ``i`` of an adjacency matrix holds the weights of the edges into node ``i``.
"""

from itertools import combinations

import torch
import torch.nn.functional as F


def adjacency(edge_index, edge_weight, num_nodes):
    source, target = edge_index
    matrix = edge_weight.new_zeros(num_nodes, num_nodes)
    return matrix.index_put((target, source), edge_weight, accumulate=True)


def matrix_of(graph):
    return adjacency(graph.edge_index, graph.edge_weight.double(), graph.num_nodes)


def normalized(a):
    a = a + torch.eye(len(a), dtype=a.dtype)
    d = torch.diag(a.sum(1) ** -0.5)
    return d @ a @ d


def word_features(encoder, a, x=None):
    """DWGTM, Eq. 1-2."""
    z = torch.eye(len(a), dtype=a.dtype) if x is None else x
    for layer in (encoder.conv1, encoder.conv2):
        z = torch.tanh(normalized(a) @ z @ layer.lin.weight.T)
    return z


def biterm_features(encoder, a, present, *, residual=True, scale_input=True):
    """GraphBTM, Eq. 7, on a words-by-words matrix. ``present`` marks the graph's words."""

    def convolve(layer, h):
        return normalized(a) @ (h @ layer.lin.weight.T + layer.bias)

    x = a + torch.eye(len(a), dtype=a.dtype)
    if scale_input:
        x = x / x.sum(1, keepdim=True)
    h1 = convolve(encoder.conv1, x).relu()
    h2 = convolve(encoder.conv2, h1).relu()
    if residual:
        h2 = h2 + (h1 if h1.shape == h2.shape else h1 @ encoder.shortcut.weight.T)
    return F.softplus(convolve(encoder.conv3, h2)).squeeze(1) * present


def standardized(x, dim):
    """Batch norm without its parameters."""
    centred = x - x.mean(dim, keepdim=True)
    return centred / (centred.square().mean(dim, keepdim=True) + 1e-5).sqrt()


def posterior(head, h, noise, *, batch_norm):
    """DWGTM, Eq. 6-8, with a predicted log-variance: theta, the mean and the variance."""
    mean = h @ head.lin_mean.weight.T + head.lin_mean.bias
    log_var = h @ head.lin_log_var.weight.T + head.lin_log_var.bias
    if batch_norm:
        mean_shift, log_var_shift = head.norm.shift.chunk(2)
        mean = standardized(mean, 0) + mean_shift
        log_var = standardized(log_var, 0) + log_var_shift
    return (mean + log_var.exp().sqrt() * noise).softmax(1), mean, log_var.exp()


def laplace_approximation(alpha):
    """GraphBTM, Eq. 5-6: the mean and the variance, for a vector of concentrations."""
    k = len(alpha)
    return alpha.log() - alpha.log().mean(), (1 - 2 / k) / alpha + (1 / alpha).sum() / k**2


def gaussian_kl(mean, variance, prior_mean, prior_variance):
    """GraphBTM, Eq. 13, for each row, with whole covariance matrices."""
    prior = torch.diag(prior_variance)
    terms = []
    for gap, covariance in zip(prior_mean - mean, torch.diag_embed(variance), strict=True):
        spread = torch.trace(prior.inverse() @ covariance) + gap @ prior.inverse() @ gap
        terms.append((spread - len(gap) + torch.log(prior.det() / covariance.det())) / 2)
    return torch.stack(terms)


def word_counts(documents, num_words):
    rows = [[document.count(word) for word in range(num_words)] for document in documents]
    return torch.tensor(rows, dtype=torch.double)


def biterm_counts(documents, num_words, window):
    a = torch.zeros(num_words, num_words, dtype=torch.double)
    for document in documents:
        for (i, first), (j, second) in combinations(enumerate(document), 2):
            if j - i < window:
                a[first, second] += 1
                a[second, first] += 1
    return a


def cooccurrence_counts(documents, num_words):
    return biterm_counts([set(document) for document in documents], num_words, num_words)


def cosines(vectors):
    length = vectors.norm(dim=1).clamp(min=1e-30)
    return vectors @ vectors.T / torch.outer(length, length)


def randomized(module):
    """The module in float64, with every parameter drawn anew, so that no bias is zero."""
    generator = torch.Generator().manual_seed(0)
    for parameter in module.double().parameters():
        parameter.data.normal_(0, 0.5, generator=generator)
    return module


def assert_same_with_gradients(actual, expected, inputs, tolerance=1e-9):
    """Compare two results, and the gradients of one random projection of each."""
    close = {"rtol": tolerance, "atol": tolerance}
    torch.testing.assert_close(actual, expected, **close)
    generator = torch.Generator().manual_seed(0)
    direction = torch.randn(actual.shape, dtype=actual.dtype, generator=generator)
    gradients = [
        torch.autograd.grad(y, inputs, direction, retain_graph=True, materialize_grads=True)
        for y in (actual, expected)
    ]
    torch.testing.assert_close(*gradients, **close)
