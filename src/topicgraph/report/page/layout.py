"""Where to draw a graph's nodes, and each topic's graph of words."""

import numpy as np

from topicgraph.analysis.result import Result

GRAPH_WORDS = 18


def word_graphs(result: Result) -> list[dict[str, list]]:
    """Each topic's top words, linked where they share documents of that topic.

    A link is ``[word, word, strength from 0 to 1, number of documents]``.
    """
    result = result.units
    graphs, strengths = [], []
    for topic, word_ids in enumerate(ids[:GRAPH_WORDS] for ids in result.top_word_ids):
        presence = result.corpus.presence[result.rows_of(topic)][:, word_ids]
        together = (presence.T @ presence).toarray()
        strength = strongest_links(together, per_node=2)
        weights = result.topic_word[topic, word_ids].astype(float)
        strengths.append(strength)
        graphs.append(
            {
                "weights": (weights / weights.max(initial=1e-30)).round(3).tolist(),
                "documents": together.diagonal().astype(int).tolist(),
                "links": [
                    [a, b, round(float(strength[a, b]), 3), int(together[a, b])]
                    for a, b in np.argwhere(np.triu(strength)).tolist()
                ],
            }
        )
    # Graphs of one size are laid out together, which is ten times as quick.
    for size in set(map(len, strengths)):
        topics = [topic for topic, strength in enumerate(strengths) if len(strength) == size]
        places = positions(np.stack([strengths[topic] for topic in topics]))
        for topic, points in zip(topics, places, strict=True):
            graphs[topic]["positions"] = points.round(3).tolist()
    return graphs


def strongest_links(products: np.ndarray, per_node: int) -> np.ndarray:
    """From inner products, each node's best cosines, the highest made 1. All make a hairball."""
    norms = np.sqrt(np.maximum(products.diagonal(), 1e-12))
    similarity = np.maximum(products / np.outer(norms, norms), 0) * (1 - np.eye(len(products)))
    ranks = np.argsort(np.argsort(-similarity, axis=1, kind="stable"), axis=1)
    kept = ranks < per_node
    return similarity * (kept | kept.T) / similarity.max(initial=1e-30)


def positions(strength: np.ndarray, steps: int = 50) -> np.ndarray:
    """Points in the unit square whose distances follow the graphs', by stress majorisation.

    ``strength`` is ``[graphs, nodes, nodes]``, and the result ``[graphs, nodes, 2]``.
    """
    count = strength.shape[1]
    if count < 3:
        line = np.column_stack([(np.arange(count) + 0.5) / max(count, 1), np.full(count, 0.5)])
        return np.tile(line, (len(strength), 1, 1))
    distance = _path_lengths(np.where(strength > 0, 1.5 - 0.8 * strength, np.inf))

    # Classical scaling gives the start; the jitter parts nodes that it puts in one place.
    centring = np.eye(count) - 1 / count
    values, vectors = np.linalg.eigh(-0.5 * centring @ distance**2 @ centring)
    points = vectors[..., [-1, -2]] * np.sqrt(np.abs(values[:, None, [-1, -2]]))
    points += np.random.default_rng(0).normal(0, 0.05, (count, 2))

    weight = np.divide(1, distance**2, out=np.zeros_like(distance), where=distance > 0)
    inverse = np.linalg.inv(np.eye(count) * weight.sum(axis=2, keepdims=True) - weight + 1 / count)
    for _ in range(steps):
        z = points @ [1, 1j]
        pull = weight * distance / np.maximum(np.abs(z[:, :, None] - z[:, None]), 1e-9)
        points = inverse @ (pull.sum(axis=2, keepdims=True) * points - pull @ points)

    # Going halfway to the ranks stops a few outliers from squeezing the rest into a corner.
    points -= points.min(axis=1, keepdims=True)
    scaled = points / np.maximum(points.max(axis=1, keepdims=True), 1e-9)
    return (scaled + points.argsort(axis=1).argsort(axis=1) / (count - 1)) / 2


def _path_lengths(lengths: np.ndarray) -> np.ndarray:
    """By Floyd and Warshall. Nodes that no path joins are as far apart as any."""
    lengths = np.where(np.eye(lengths.shape[1]), 0.0, lengths)
    for via in range(lengths.shape[1]):
        np.minimum(lengths, lengths[:, :, via, None] + lengths[:, None, via], out=lengths)
    longest = lengths.max(axis=(1, 2), where=np.isfinite(lengths), initial=1.5, keepdims=True)
    return np.minimum(lengths, longest)
