"""Entropic optimal transport between topics and many points, as ECRTM and FASTopic use it."""

import torch
from torch import Tensor

# Lower entries of the kernel carry no mass, and products of them are slow on a CPU.
_LOG_FLOOR = -40.0
# Keeps the gradient finite where a group of topics shares no point with the others.
_RIDGE = 1e-5


def squared_distances(points: Tensor, topics: Tensor) -> Tensor:
    """The cost of moving each point, ``(N, D)``, to each topic, ``(K, D)``: ``(N, K)``."""
    lengths = points.square().sum(1, keepdim=True) + topics.square().sum(1)
    return lengths - 2 * (points @ topics.t())


def uniform_mass(like: Tensor) -> Tensor:
    """An equal share for each row of ``like``."""
    return like.new_full((len(like),), 1 / len(like))


def transport_plan(
    cost: Tensor, point_mass: Tensor, topic_mass: Tensor, epsilon: float, steps: int
) -> Tensor:
    r"""The cheapest way to spread the points' mass over the topics, ``(N, K)``.

    .. math::
        \pi^* = \arg\min_\pi \sum_{ik} C_{ik} \pi_{ik} + \varepsilon \pi_{ik} (\log \pi_{ik} - 1)

    Its rows sum to ``point_mass``, and its columns come closer to ``topic_mass`` with each of the
    ``steps``. Their number is fixed, so that a GPU never waits for a test of convergence.
    """
    with torch.autocast(cost.device.type, enabled=False):
        log_kernel = -cost / epsilon
        with torch.no_grad():
            prices = sinkhorn(log_kernel, point_mass, topic_mass, steps)
        if torch.is_grad_enabled():
            prices = prices + _response_of_prices(log_kernel + prices, point_mass, topic_mass)
        return _spread(log_kernel + prices, point_mass)


def sinkhorn(log_kernel: Tensor, point_mass: Tensor, topic_mass: Tensor, steps: int) -> Tensor:
    """The log of each topic's scaling, from scaling the rows and the columns in turn."""
    # With a 1 in each row and each column of the kernel, no sum underflows.
    log_kernel = log_kernel - log_kernel.amax(1, keepdim=True)
    peaks = log_kernel.amax(0)
    kernel = (log_kernel - peaks).clamp(min=_LOG_FLOOR).exp().t().contiguous()
    scaling = torch.ones_like(topic_mass)
    for _ in range(steps):
        scaling = topic_mass / (kernel @ (point_mass / (scaling @ kernel)))
    return scaling.log() - peaks


def _spread(logits: Tensor, point_mass: Tensor) -> Tensor:
    logits = (logits - logits.detach().amax(1, keepdim=True)).clamp(min=_LOG_FLOOR)
    return point_mass.unsqueeze(1) * logits.softmax(1)


def _response_of_prices(logits: Tensor, point_mass: Tensor, topic_mass: Tensor) -> Tensor:
    """Zeros that carry the gradient of the prices, which keep the topics' masses as they are.

    By the implicit function theorem this takes one system of K equations, where differentiating
    Sinkhorn's steps would take two passes over the kernel for each.
    """
    plan = _spread(logits, point_mass)
    received = plan.sum(0)
    with torch.no_grad():
        shared = plan.t() @ (plan / point_mass.unsqueeze(1))
        jacobian = torch.diag(received + _RIDGE * topic_mass) - shared
        # Raising all prices alike changes nothing, so that direction is pinned.
        inverse = torch.linalg.inv_ex(jacobian + torch.outer(topic_mass, topic_mass)).inverse
    shortfall = topic_mass - received
    return inverse @ (shortfall - shortfall.detach())
