"""The regions of a model with a frame: its codes first, and then the themes that they leave."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from topicgraph.discovery.hierarchy import means
from topicgraph.models.distilled.codes.context import text_graph
from topicgraph.models.distilled.codes.frame import CLOSED, OPEN, frame_owners
from topicgraph.models.distilled.codes.word_windows import best_matches
from topicgraph.models.distilled.regions import Regions, Rule
from topicgraph.models.distilled.text_space import TextSpace
from topicgraph.support.matrices import unit
from topicgraph.training.codes import Frame
from topicgraph.training.data import Inputs

_NAME_WEIGHT = 2  # A code's name counts as so many of its examples or coded rows.
_FEWEST_LEFT = 8  # texts outside the frame, for a further topic


@dataclass(frozen=True)
class Sample:
    """Different texts, their vectors, and their clusters if there were no frame."""

    inputs: Inputs
    points: np.ndarray
    clusters: np.ndarray


def embed(space: TextSpace, inputs: Inputs) -> np.ndarray:
    return space.vectors(inputs.texts, space.cut(inputs.texts), inputs.corpus)


def plant(
    space: TextSpace,
    frame: Frame,
    seeds: Sequence[Inputs],
    sample: Sample,
    find: Callable[[np.ndarray], np.ndarray],
    num_topics: int | None,
    seed: int,
) -> Regions:
    """``find`` clusters the vectors that are left, where the number of topics is given."""
    count, points, clusters = len(seeds), sample.points, sample.clusters
    examples = np.vstack([embed(space, texts) for texts in seeds])
    of_examples = np.repeat(np.arange(count), [len(texts.texts) for texts in seeds])
    coded = embed(space, frame.lessons.documents.wholes)
    directions = named_directions(space, frame, seeds, coded)
    codes = np.flatnonzero(directions.any(1))

    owners, is_outside = np.zeros(len(points), int), np.ones(clusters.max() + 1, bool)
    if len(codes):
        matches = best_matches(space, space.cut(sample.inputs.texts), directions[codes])
        limits = CLOSED if frame.is_closed else OPEN
        likeliest, is_outside = frame_owners(
            directions[codes], points, matches, text_graph(points), clusters, limits
        )
        owners = codes[likeliest]
    is_outside = _as_coded(is_outside, unit(means(points, clusters)[0]), coded, frame)

    left = np.flatnonzero(is_outside[clusters])
    if frame.is_closed and frame.rest is not None:
        owners[left] = frame.rest
    elif num_topics and not frame.is_closed:
        if len(left) < _FEWEST_LEFT * (num_topics - count):  # The user asked for further topics.
            likeness = (points @ directions.T).max(1) - 2 * is_outside[clusters]
            left = np.argsort(likeness)[: len(points) * (num_topics - count) // num_topics]
        owners[left] = count + find(points[left])
    else:
        owners[left] = count + np.unique(clusters[left], return_inverse=True)[1]

    vectors = np.vstack([points, directions[codes], examples])
    parts = np.concatenate([owners, codes, of_examples])
    regions = Regions.learn(vectors, parts, max(num_topics or 0, parts.max() + 1, count), seed)
    regions = replace(regions, weights=regions.weights * regions.centers.any(1, keepdims=True))
    return regions.with_rule(Rule("correct", examples, of_examples)) if len(examples) else regions


def named_directions(
    space: TextSpace, frame: Frame, seeds: Sequence[Inputs], coded: np.ndarray | None = None
) -> np.ndarray:
    """Where each code lies, by its name, its examples and any ``coded`` rows' vectors; or zeros."""
    named = unit(embed(space, frame.names) + embed(space, frame.descriptions))
    shown = np.array(
        [embed(space, texts).sum(0) if texts.texts else 0 * named[0] for texts in seeds]
    )
    for vector, parts in zip(() if coded is None else coded, frame.lessons.parts, strict=False):
        shown[list(parts)] += vector / max(len(parts), 1)
    return unit(_NAME_WEIGHT * named + shown)


def _as_coded(
    is_outside: np.ndarray, centers: np.ndarray, coded: np.ndarray, frame: Frame
) -> np.ndarray:
    """Where a person has coded texts of a cluster, most of them decide whether it is outside."""
    nearest = (coded @ centers.T).argmax(1)
    votes = np.array([-1 if len(parts) else 1 for parts in frame.lessons.parts]) * coded.any(1)
    return np.bincount(nearest, votes, len(centers)) + np.where(is_outside, 0.5, -1.5) > 0
