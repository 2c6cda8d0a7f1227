"""A head whose topics are directions among the words' features, in its encoder and its decoder."""

import torch
import torch.nn.functional as F
from torch import Tensor

from topicgraph.nn.decoders import Decoder
from topicgraph.nn.head import TopicHead


class CosineLinear(torch.nn.Linear):
    """Each input's cosine with each row of ``weight``, over a temperature."""

    temperature: Tensor

    def __init__(self, in_channels: int, out_channels: int, temperature: float) -> None:
        super().__init__(in_channels, out_channels, bias=False)
        self.register_buffer("temperature", torch.tensor(temperature))

    def reset_parameters(self) -> None:
        torch.nn.init.normal_(self.weight, std=self.in_features**-0.5)

    def forward(self, input: Tensor) -> Tensor:
        return F.linear(F.normalize(input), F.normalize(self.weight) / self.temperature)


class BackgroundDecoder(Decoder):
    r"""A mixture of the topics and the corpus's word frequencies :math:`f`.

    .. math:: p(w \mid \theta) = (1 - b) \sum_k \theta_k \, \mathrm{softmax}(\beta_k)_w + b f_w

    It learns nothing itself: ``weight`` is a buffer, which :meth:`TiedHead.store_topics` fills.
    """

    frequency: Tensor
    background: Tensor

    def __init__(self, num_topics: int, num_words: int, background: float) -> None:
        super().__init__(num_topics, num_words)
        del self.weight
        self.register_buffer("weight", torch.zeros(num_words, num_topics))
        self.register_buffer("frequency", torch.full((num_words,), 1 / num_words))
        self.register_buffer("background", torch.tensor(background))

    def forward(self, theta: Tensor) -> Tensor:
        return self._with_background(theta @ self.topic_word(), self.frequency)

    def log_prob(self, theta: Tensor, document: Tensor, word: Tensor) -> Tensor:
        return self.log_prob_under(self.weight, theta, document, word)

    def log_prob_under(self, beta: Tensor, theta: Tensor, document: Tensor, word: Tensor) -> Tensor:
        """:meth:`log_prob`, with the logits ``beta``, :math:`(V, K)`, for the stored ones."""
        phi = beta.softmax(0).index_select(0, word)
        mixture = (theta.index_select(0, document) * phi).sum(1)
        return self._with_background(mixture, self.frequency.index_select(0, word))

    def _with_background(self, mixture: Tensor, frequency: Tensor) -> Tensor:
        return ((1 - self.background) * mixture + self.background * frequency).log()


class TiedHead(TopicHead):
    r"""A :class:`TopicHead` in which one vector :math:`t_k` a topic scores texts and words alike.

    .. math::
        \mu_k = \cos(h, t_k) / \tau, \quad
        \beta_{wk} = \log \mathrm{softmax}_k(\cos(z_w, t_k) / \tau') + \gamma \log f_w

    So a topic holds words with like features :math:`z`, and draws the texts that use them. The
    topics compete for each word, which keeps them from all listing the same ones.

    Args:
        in_channels: The size of a text's features, and of a word's.
        num_topics: :math:`K`.
        num_words: :math:`V`.
        prior: A module from ``(mean, log_var)`` to the KL term.
        temperature: :math:`\tau`.
        word_temperature: :math:`\tau'`.
        frequency_power: :math:`\gamma`. Below 1, the commonest words do not lead every topic.
        background: The share of a text's words that come from no topic.
    """

    decoder: BackgroundDecoder

    def __init__(
        self,
        in_channels: int,
        num_topics: int,
        num_words: int,
        prior: torch.nn.Module,
        *,
        temperature: float = 0.15,
        word_temperature: float = 0.1,
        frequency_power: float = 0.5,
        background: float = 0.3,
    ) -> None:
        decoder = BackgroundDecoder(num_topics, num_words, background)
        super().__init__(in_channels, num_topics, num_words, prior, decoder)
        self.word_temperature = word_temperature
        self.frequency_power = frequency_power
        self.lin_mean = CosineLinear(in_channels, num_topics, temperature)
        self._quieten()

    def reset_parameters(self) -> None:
        super().reset_parameters()
        self._quieten()

    def _quieten(self) -> None:
        """At first a text's cosines are small, and noise of variance 1 would drown them."""
        torch.nn.init.constant_(self.lin_log_var.bias, -2.0)

    def set_frequencies(self, counts: Tensor) -> None:
        """Take :math:`f` from how often each word occurs."""
        self.decoder.frequency.copy_(counts / counts.sum())

    def word_logits(self, word_features: Tensor) -> Tensor:
        r""":math:`\beta`, :math:`(V, K)`, for features of length one."""
        topics = F.normalize(self.lin_mean.weight) / self.word_temperature
        shares = F.linear(word_features, topics).to(topics.dtype).log_softmax(1)
        return shares + self.frequency_power * self.decoder.frequency.log().unsqueeze(1)

    def store_topics(self, word_features: Tensor) -> None:
        """Let the decoder answer without the features."""
        self.decoder.weight.copy_(self.word_logits(word_features).detach())

    def reconstruction(
        self, theta: Tensor, word_features: Tensor, document: Tensor, word: Tensor, count: Tensor
    ) -> Tensor:
        """The mean over the documents of their words' mean negative log-probability."""
        beta = self.word_logits(word_features)
        log_p = self.decoder.log_prob_under(beta, theta, document, word)
        lengths = count.new_zeros(len(theta)).index_add(0, document, count).clamp(min=1e-6)
        return -(count / lengths.index_select(0, document) * log_p).sum() / len(theta)
