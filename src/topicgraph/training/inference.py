"""Topic proportions and held-out likelihood from a trained model."""

from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor

from topicgraph.graphs.bags import Documents
from topicgraph.nn.norm import BatchNorm
from topicgraph.text.corpus import Corpus
from topicgraph.training.devices import device_of
from topicgraph.training.module import TopicModule

_BATCH_TOKENS = 20_000
_BATCH_CELLS = 20_000_000


def _batches(model: TopicModule, documents: Documents) -> Iterator[Tensor]:
    """Runs of non-empty documents, short enough for any model's memory."""
    lengths = documents.corpus.lengths
    rows = np.flatnonzero(lengths)
    # An encoder may hold a value for each word of the vocabulary, however short the document.
    cost = np.maximum(lengths[rows], model.num_words * _BATCH_TOKENS / _BATCH_CELLS)
    cuts = np.flatnonzero(np.diff(np.cumsum(cost) // _BATCH_TOKENS)) + 1
    for part in np.split(rows, cuts) if len(rows) else []:
        yield torch.from_numpy(part).to(documents.device).unsqueeze(1)


def calibrate_batch_norm(model: TopicModule, documents: Documents, rows: np.ndarray) -> None:
    """Measure the batch statistics anew, as inference will meet them.

    The running ones trail the weights and come from mini-corpora under dropout. That is enough to
    put every document in one topic.
    """
    norms = [module.train() for module in model.modules() if isinstance(module, BatchNorm)]
    sample = np.random.default_rng(0).permutation(rows)[:2000]
    for count, part in enumerate(np.array_split(sample, -(-len(sample) // 200)) if norms else []):
        for norm in norms:
            norm.momentum = 1 / (count + 1)
        model(model.collate(documents, torch.from_numpy(part).to(documents.device).unsqueeze(1)))
    model.eval()


@torch.no_grad()
def infer_theta(model: TopicModule, corpus: Corpus, embeddings: np.ndarray | None) -> np.ndarray:
    """Each document's topic proportions; uniform for a document without a word."""
    documents = Documents(corpus, device_of(model), embeddings)
    theta = np.full((len(corpus), model.num_topics), 1 / model.num_topics, np.float32)
    for rows in _batches(model, documents):
        posterior = model.head(model.encode(model.collate(documents, rows)))
        theta[rows.squeeze(1).cpu().numpy()] = posterior.theta.cpu().numpy()
    return theta


@torch.no_grad()
def hidden_log_likelihood(model: TopicModule, theta: np.ndarray, corpus: Corpus) -> float:
    """The log-probability of all the words of ``corpus``, given each document's proportions."""
    device = device_of(model)
    proportions, hidden = torch.from_numpy(theta), Documents(corpus, device)
    return sum(
        float(model.log_likelihood(proportions[rows[:, 0].cpu()].to(device), hidden.bags(rows)))
        for rows in _batches(model, hidden)
    )
