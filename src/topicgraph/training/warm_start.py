"""Starting a network from the clusters that discovery found."""

import torch
import torch.nn.functional as F

from topicgraph.discovery.recipe import Discovered, find_topics
from topicgraph.discovery.sampling import representative_sample
from topicgraph.discovery.spectrum import spectral_features, spectrum_size
from topicgraph.graphs.bags import Documents
from topicgraph.support.matrices import membership
from topicgraph.training.data import TrainingData
from topicgraph.training.module import Schedule, TopicModule, WarmStart

_ENCODER_LEARNING_RATE = 5e-3


def find_start(model: TopicModule, data: TrainingData, seed: int) -> WarmStart:
    """The clusters that ``model.init`` names, as tensors."""
    if data.clusters is None:
        found = find_topics(data.corpus, model.num_topics, data.embeddings, seed, model.discovery)
    else:
        rows, sample = representative_sample(data.corpus)
        rows = rows[data.clusters[rows] >= 0]
        words = spectral_features(sample, spectrum_size(model.num_topics))
        found = Discovered(rows, data.clusters[rows], words)
    members = membership(found.clusters, model.num_topics)
    return WarmStart(
        word_features=torch.from_numpy(found.word_features),
        word_counts=torch.from_numpy((data.corpus.presence[found.rows].T @ members).toarray()),
        rows=torch.from_numpy(found.rows),
        clusters=torch.from_numpy(found.clusters).long(),
    )


def fit_encoder(
    model: TopicModule, documents: Documents, start: WarmStart, schedule: Schedule
) -> None:
    """Teach the encoder the clusters: a cold encoder would undo a warm decoder."""
    optimizer = torch.optim.Adam(model.parameters(), _ENCODER_LEARNING_RATE, fused=True)
    size = min(schedule.batch_size, len(start.rows))
    for step in range(schedule.warm_steps):
        optimizer.param_groups[0]["lr"] = _ENCODER_LEARNING_RATE * min(
            1, 2 * (1 - step / schedule.warm_steps)
        )
        chosen = torch.randint(len(start.rows), (size,), device=documents.device)
        posterior = model.head(model.encode(model.collate(documents, start.rows[chosen, None])))
        loss = F.cross_entropy(posterior.mean, start.clusters[chosen], label_smoothing=0.02)
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
