"""The map: an island for each topic, and a point on it for each document.

Placing a few topics and then each one's documents takes milliseconds, where a layout of all the
documents together would take longer than finding the topics. Points are complex numbers here.
"""

import numpy as np
from scipy import sparse

from topicgraph.analysis.result import Result
from topicgraph.report.page.layout import positions, strongest_links

ASPECT = 2.0
FILL = 0.55  # The part of the map that the islands cover.
SPECK = 0.1  # No island is smaller than this part of the mean one.


def document_map(result: Result, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The islands' centres and radii, and the places of ``rows``, which all have a topic."""
    areas = np.maximum(result.sizes / max(result.sizes.sum(), 1), SPECK / result.num_topics)
    radii = np.sqrt(FILL * ASPECT * areas / np.pi)
    centres = _pack(_arrange(result), radii)
    features = result.corpus.presence if result.vectors is None else result.vectors
    rng = np.random.default_rng(0)

    places = np.zeros(len(rows), complex)
    for topic in np.unique(result.assignments[rows]):
        members = result.assignments[rows] == topic
        leaning = result.theta[rows[members]] @ np.exp(1j * np.angle(centres - centres[topic]))
        leaning -= result.theta[rows[members], topic]
        offsets = _island(features[rows[members]], leaning, rng)
        # What does not fit lies off the shore.
        offsets = np.where(result.misfits[rows[members]], _offshore(offsets), offsets)
        places[members] = centres[topic] + radii[topic] * offsets
    return centres, radii, places


def _arrange(result: Result) -> np.ndarray:
    """Each topic near those most like it, and near its siblings."""
    vectors = np.sqrt(result.topic_word) if result.topic_vectors is None else result.topic_vectors
    parents = np.array(result.parents, object)
    strength = strongest_links(vectors @ vectors.T, per_node=3)
    strength = np.maximum(strength, 0.5 * (parents[:, None] == parents))
    return (positions(strength[None])[0] - 0.5) @ [ASPECT, 1j]


def _pack(centres: np.ndarray, radii: np.ndarray, steps: int = 80) -> np.ndarray:
    """Draw the islands together, while those that overlap push each other away."""
    room = (radii[:, None] + radii) * 1.15
    for step in range(steps):
        gaps = centres[:, None] - centres
        distances = np.maximum(np.abs(gaps), 1e-9)
        centres = centres + 0.4 * (np.maximum(room / distances - 1, 0) * gaps).sum(axis=1)
        if step < steps / 2:
            centres -= 0.002 * centres.real + 0.015j * centres.imag
    return centres


def _island(
    features: np.ndarray | sparse.csr_array, leaning: np.ndarray, rng: np.random.Generator
) -> np.ndarray:
    """Places in the unit disc: a topic's two principal components, by subspace iteration.

    The start is the way each document leans, which turns the island to face its neighbours.
    """
    noise = rng.normal(size=(len(leaning), 2))
    points = np.column_stack([leaning.real, leaning.imag]) + 1e-6 * noise
    for _ in range(5):
        points = features @ (features.T @ (points - points.mean(axis=0)))
        left, spread, right = np.linalg.svd(points - points.mean(axis=0), full_matrices=False)
        points = (left * (spread > 1e-9)) @ right
    # The noise parts texts that are the same, and going by ranks fills the disc.
    z = (points * np.sqrt(len(points)) + 0.25 * noise) @ [1, 1j]
    angles = 0.4 * np.angle(z) + 0.6 * 2 * np.pi * (_ranks(np.angle(z)) - 0.5)
    return 0.97 * _ranks(np.abs(z)) ** 0.55 * np.exp(1j * angles)


def _ranks(values: np.ndarray) -> np.ndarray:
    return (values.argsort().argsort() + 0.5) / len(values)


def _offshore(offsets: np.ndarray) -> np.ndarray:
    return 0.98 * np.exp(1j * np.angle(offsets)) + 0.12 * offsets
