"""Priors on the logits of the topic proportions. Called on a posterior, each gives the KL term."""

import math

import torch
from torch import Tensor


def gaussian_kl(mean: Tensor, log_var: Tensor, prior_var: float) -> Tensor:
    r"""The KL divergence of a diagonal Gaussian from :math:`N(0, \sigma^2 I)`, for each row.

    GraphBTM's Eq. 13, and with :math:`\sigma = 1` DWGTM's Eq. 11.
    """
    spread = (log_var.exp() + mean.square()) / prior_var
    return 0.5 * (spread - 1 + math.log(prior_var) - log_var).sum(-1)


def laplace_variance(alpha: float, num_topics: int) -> float:
    """GraphBTM's Eq. 6 for a symmetric Dirichlet, whose mean (Eq. 5) is zero."""
    return (1 - 2 / num_topics) / alpha + 1 / (num_topics * alpha)


class NormalPrior(torch.nn.Module):
    """The standard normal, :math:`N(0, I)`.

    Shapes:
        - **input:** the posterior's mean and log-variance, each :math:`(B, K)`
        - **output:** the KL divergence :math:`(B)`
    """

    def forward(self, mean: Tensor, log_var: Tensor) -> Tensor:
        return gaussian_kl(mean, log_var, 1.0)


class DirichletPrior(torch.nn.Module):
    r"""The Laplace approximation of a symmetric Dirichlet, in the softmax basis.

    .. math:: \mu_k = 0, \quad \Sigma_{kk} = \frac{1}{\alpha} (1 - \frac{2}{K}) + \frac{1}{K \alpha}

    Args:
        alpha: The concentration. Lower values favour fewer topics a document.

    Shapes:
        - **input:** the posterior's mean and log-variance, each :math:`(B, K)`
        - **output:** the KL divergence :math:`(B)`
    """

    def __init__(self, alpha: float = 1.0) -> None:
        super().__init__()
        if alpha <= 0:
            raise ValueError(f"alpha must be positive, not {alpha}.")
        self.alpha = alpha

    def forward(self, mean: Tensor, log_var: Tensor) -> Tensor:
        return gaussian_kl(mean, log_var, laplace_variance(self.alpha, mean.size(-1)))

    def extra_repr(self) -> str:
        return f"alpha={self.alpha}"
