"""What the tied variants of DWGTM and GraphBTM share: words' places and weights, and losses."""

import inspect
import math

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor

from topicgraph.discovery.sampling import representative_sample
from topicgraph.errors import TopicGraphError
from topicgraph.nn import TopicPosterior
from topicgraph.nn.norm import sum_over_ranks
from topicgraph.text.corpus import Corpus
from topicgraph.training.module import Init, Schedule, TopicModule, epochs_for
from topicgraph.wording import Setting

INPUT_CHANNELS = 64
CONTEXT_WEIGHT = 1.5  # of what a word's neighbours say, beside its own place
RARE_COUNT = 2.0  # A word in this many texts counts half.
STEPS = 120
RAMP_STEPS = 80
LEARNING_RATE = 0.012
WARM_LEARNING_RATE = 0.002  # Adam's first steps are its largest, and would undo a warm start.


def principal_directions(vectors: np.ndarray, channels: int) -> Tensor:
    """The vectors centred, in their leading components, and of length one. Zeros stay zeros."""
    x = torch.tensor(vectors, dtype=torch.float32)
    is_known = x.any(1, keepdim=True)
    x = (x - x.sum(0) / is_known.sum().clamp(min=1)) * is_known
    if x.size(1) > channels:
        x = x @ torch.linalg.eigh(x.t() @ x).eigenvectors[:, -channels:]
    return F.pad(F.normalize(x), (0, channels - x.size(1)))


def text_counts(corpus: Corpus) -> Tensor:
    """How many different texts hold each word, and at least one."""
    return torch.from_numpy(representative_sample(corpus)[1].presence.sum(0)).float().clamp(min=1)


class WordSpace(torch.nn.Module):
    """Each word's place, and how much it counts in a text.

    A place is a linear map of the word's pretrained vector. A word that has none gets a random
    one, and learns a correction of its own.
    """

    inputs: Tensor
    is_unknown: Tensor
    reliability: Tensor

    def __init__(self, num_words: int, channels: int, dropout: float) -> None:
        super().__init__()
        self.dropout = dropout
        self.lin = torch.nn.Linear(INPUT_CHANNELS, channels, bias=False)
        torch.nn.init.normal_(self.lin.weight, std=INPUT_CHANNELS**-0.5)
        self.correction = torch.nn.Parameter(torch.zeros(num_words, channels))
        self.log_weight = torch.nn.Parameter(torch.zeros(num_words))
        self.register_buffer("reliability", torch.ones(num_words))

    def prepare(self, vectors: np.ndarray | None, counts: Tensor) -> None:
        """Take what training needs. A saved model holds only the features that came of it."""
        vectors = np.zeros((len(counts), 1)) if vectors is None else vectors
        inputs = principal_directions(vectors, INPUT_CHANNELS)
        is_unknown = ~inputs.any(1, keepdim=True)
        noise = torch.randn(inputs.shape, generator=torch.Generator().manual_seed(0))
        inputs = torch.where(is_unknown, F.normalize(noise), inputs)
        self.register_buffer("inputs", inputs, persistent=False)
        self.register_buffer("is_unknown", is_unknown, persistent=False)
        self.reliability.copy_(counts / (counts + RARE_COUNT))

    def pretrained(self) -> np.ndarray | None:
        """The inputs, with zeros for the unknown words. ``None`` if all are."""
        return None if self.is_unknown.all() else (self.inputs * ~self.is_unknown).numpy()

    def finish(self) -> None:
        del self.inputs, self.is_unknown

    def forward(self) -> Tensor:
        return F.normalize(self.lin(self.inputs) + self.is_unknown * self.correction)

    def weights(self, word: Tensor) -> Tensor:
        """How much each of these words counts in its text. In training, some are hidden."""
        weight = (self.reliability * self.log_weight.exp()).index_select(0, word)
        if not self.training or self.dropout == 0:
            return weight
        # Not quite to zero, so that a text whose words are all hidden keeps its direction.
        return weight * ((torch.rand_like(weight) >= self.dropout) + 1e-3)


def with_context(places: Tensor, context: Tensor) -> Tensor:
    """The word features: each place plus a GCN's output, less what all those outputs share."""
    return F.normalize(places + CONTEXT_WEIGHT * F.normalize(context - context.mean(0)))


def tied_schedule(num_documents: int, batch_size: int, init: Init) -> Schedule:
    """A fixed number of steps. The loss rises with the entropy's weight, so none stops early."""
    epoch_size = STEPS * batch_size
    return Schedule(
        max_epochs=epochs_for(STEPS, min(num_documents, epoch_size), batch_size),
        batch_size=batch_size,
        learning_rate=LEARNING_RATE if init == "random" else WARM_LEARNING_RATE,
        patience=0,
        epoch_size=epoch_size,
    )


def entropy(theta: Tensor) -> Tensor:
    """DWGTM's Eq. 15, for each document."""
    return -(theta * (theta + 1e-20).log()).sum(1)


def imbalance(logits: Tensor, num_ranks: int = 1) -> Tensor:
    """The KL divergence from equal shares to the topics' shares of all ranks' batches.

    This way round, a large topic costs little and an empty one much. The shares are sharpened and
    without noise, or a topic could keep its share without being any text's first.
    """
    shares = (2 * logits).softmax(1).mean(0)
    if num_ranks > 1:
        shares = sum_over_ranks(shares) / num_ranks
    return -(shares + 1e-6).log().mean() - math.log(len(shares))


def posterior_terms(
    model: TopicModule,
    posterior: TopicPosterior,
    kl_weight: float,
    entropy_weight: float,
    balance_weight: float,
) -> dict[str, Tensor]:
    """The weighted ``kl``, ``entropy`` and ``balance``.

    The entropy's weight rises over the first steps. At once, it would fix the topics of chance.
    """
    ramp = min(1.0, model.steps_done / RAMP_STEPS)
    return {
        "kl": kl_weight * posterior.kl.mean() / model.num_topics,
        "entropy": ramp * entropy_weight * entropy(posterior.theta).mean(),
        "balance": balance_weight * imbalance(posterior.mean, model.num_ranks),
    }


def refuse_unused(model: TopicModule, needed: str, **options: object) -> None:
    """These ``options`` act only in the variant ``needed``, so none may differ from its default."""
    parameters = inspect.signature(type(model)).parameters
    for name, value in options.items():
        if name in parameters and value != parameters[name].default:
            raise TopicGraphError(
                Setting(f"model.{name}"),
                " does nothing in this variant. Leave it out, or set ",
                Setting("model.variant", needed),
                ".",
            )
