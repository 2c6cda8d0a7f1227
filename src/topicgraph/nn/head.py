"""The VAE head that every model shares."""

from typing import Literal, NamedTuple, cast

import torch
from torch import Tensor

from topicgraph.nn.decoders import Decoder, MixtureDecoder, ProductDecoder
from topicgraph.nn.norm import BatchNorm
from topicgraph.nn.priors import DirichletPrior, NormalPrior

_PRIORS = {"normal": NormalPrior, "dirichlet": DirichletPrior}
_DECODERS = {"mixture": MixtureDecoder, "product": ProductDecoder}


class TopicPosterior(NamedTuple):
    """What :class:`TopicHead` returns.

    Attributes:
        theta: Topic proportions :math:`(B, K)`: a sample in training, else ``softmax(mean)``.
        mean: The mean of their logits :math:`(B, K)`.
        log_var: The log-variance of their logits :math:`(B, K)`.
        kl: Each document's KL divergence from the prior :math:`(B)`.
    """

    theta: Tensor
    mean: Tensor
    log_var: Tensor
    kl: Tensor


class TopicHead(torch.nn.Module):
    r"""A logistic-normal posterior over topics, with its prior and its decoder.

    .. math::
        \mu = W_\mu h + b_\mu, \quad \log \sigma^2 = W_\sigma h + b_\sigma, \quad
        \theta = \mathrm{softmax}(\mu + \sigma \odot \epsilon), \quad \epsilon \sim N(0, I)

    The negative ELBO of counts ``x`` is ``out.kl - (x * head.decoder(out.theta)).sum(1)``.

    Args:
        in_channels: The size of each document's features.
        num_topics: :math:`K`, at least 2.
        num_words: :math:`V`.
        prior: ``"normal"``, ``"dirichlet"``, or a module from ``(mean, log_var)`` to the KL term.
        decoder: ``"mixture"``, ``"product"``, or a module with ``num_topics``, ``num_words``,
            ``topic_word()`` and ``log_prob(theta, document, word)``, as those two have them.
        batch_norm: Whether to normalise the mean and the log-variance over the batch.

    Shapes:
        - **input:** document features :math:`(B, F_{in})`
        - **output:** a :class:`TopicPosterior`
    """

    def __init__(
        self,
        in_channels: int,
        num_topics: int,
        num_words: int,
        prior: torch.nn.Module | Literal["normal", "dirichlet"] = "normal",
        decoder: torch.nn.Module | Literal["mixture", "product"] = "mixture",
        *,
        batch_norm: bool = False,
    ) -> None:
        super().__init__()
        if num_topics < 2:
            raise ValueError(f"num_topics must be at least 2, not {num_topics}.")
        for part, known in ((prior, _PRIORS), (decoder, _DECODERS)):
            if isinstance(part, str) and part not in known:
                raise ValueError(f"{part!r} is unknown: use {' or '.join(known)}, or a module.")
        self.in_channels = in_channels
        self.num_topics = num_topics
        self.num_words = num_words
        self.lin_mean = torch.nn.Linear(in_channels, num_topics)
        self.lin_log_var = torch.nn.Linear(in_channels, num_topics)
        self.norm = BatchNorm(2 * num_topics) if batch_norm else None
        self.prior = _PRIORS[prior]() if isinstance(prior, str) else prior
        if isinstance(decoder, str):
            decoder = _DECODERS[decoder](num_topics, num_words)
        if (decoder.num_topics, decoder.num_words) != (num_topics, num_words):
            raise ValueError(f"{decoder} does not have {num_topics} topics and {num_words} words.")
        self.decoder = cast(Decoder, decoder)

    def reset_parameters(self) -> None:
        for part in self.children():
            if callable(reset := getattr(part, "reset_parameters", None)):
                reset()

    def forward(self, h: Tensor) -> TopicPosterior:
        moments = torch.cat([self.lin_mean(h), self.lin_log_var(h)], -1)
        moments = moments.to(self.lin_mean.weight.dtype)  # Undo autocast: exp needs the precision.
        mean, log_var = (moments if self.norm is None else self.norm(moments)).chunk(2, -1)
        logits = mean + (0.5 * log_var).exp() * torch.randn_like(mean) if self.training else mean
        return TopicPosterior(logits.softmax(-1), mean, log_var, self.prior(mean, log_var))

    def __repr__(self) -> str:
        sizes = f"{self.in_channels}, {self.num_topics}, {self.num_words}"
        parts = f"prior={self.prior}, decoder={type(self.decoder).__name__}"
        return f"{type(self).__name__}({sizes}, {parts})"
