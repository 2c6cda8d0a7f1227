"""What the models that put words and topics in one space share."""

import torch
import torch.nn.functional as F
from torch import Tensor

from topicgraph.nn.decoders import Decoder
from topicgraph.training.data import TrainingData


class EmbeddingDecoder(Decoder):
    """A decoder that holds a vector for each word, in ``weight``, and for each of the ``topics``.

    All start at random, with length one.
    """

    def __init__(self, num_topics: int, num_words: int, channels: int) -> None:
        super().__init__(num_topics, num_words)
        self.weight = torch.nn.Parameter(F.normalize(torch.randn(num_words, channels)))
        self.topics = torch.nn.Parameter(F.normalize(torch.randn(num_topics, channels)))

    def move_words_to_topics(self, word_counts: Tensor) -> None:
        """Put each word among the topics whose clusters use it, by its counts, ``(V, K)``."""
        shares = F.normalize(F.normalize(word_counts, p=1, dim=0), p=1, dim=1)
        self.topics.data.copy_(F.normalize(self.topics.data))
        self.weight.data.copy_(shares @ self.topics.data)


def pretrained_directions(data: TrainingData, channels: int) -> Tensor | None:
    """The pretrained word vectors, centred, in ``channels`` values and of length one.

    A word that has no vector gets a random direction.
    """
    found = data.word_vectors()
    if found is None:
        return None
    vectors = torch.tensor(found, dtype=torch.float32)
    is_known = vectors.any(1, keepdim=True)
    center = vectors.sum(0) / is_known.sum().clamp(min=1)
    vectors = (vectors - center) * is_known
    if vectors.size(1) > channels:
        axes = torch.linalg.eigh(vectors.t() @ vectors).eigenvectors
        vectors = vectors @ axes[:, -channels:]
    vectors = torch.where(vectors.any(1, keepdim=True), vectors, torch.randn_like(vectors))
    return F.pad(F.normalize(vectors), (0, channels - vectors.size(1)))
