"""Topics as regions among the texts' vectors: a linear rule, and the user's edits after it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal, Self

import numpy as np

from topicgraph.discovery.hierarchy import luck, means, small_clusters
from topicgraph.support.matrices import both, in_threads, membership, row_blocks, unit

# An anchor stands for a hundredth of the texts, within these numbers. With a dozen anchors, a
# small model would not know the corners of its own topics, and take them for new themes.
_GRAINS = (5, 20)
_MISFIT_SHARE = 0.06  # of the training texts count as unlike their topic
_SHRINKAGE = 0.5
_CLASSIFIER_STEPS = 20
_BLOCK = 1_500  # texts, whose arrays stay in the processor's cache


@dataclass(frozen=True, eq=False)
class Rule:
    """An edit, which gives a text to the part that owns the nearest of its ``anchors``.

    ``add`` takes the texts that are nearer to it than to any anchor before, give or take its
    ``margin``; ``split`` those of the parts in ``sources``; and ``correct`` those that are all but
    the same as an anchor.
    """

    kind: Literal["add", "split", "correct"]
    anchors: np.ndarray
    owners: np.ndarray
    sources: tuple[int, ...] = ()
    margin: float = 0.0


@dataclass(frozen=True, eq=False)
class Regions:
    """Nothing here ever moves: an edit appends a rule, so it changes no text that it does not take.

    Attributes:
        weights: The linear classifier of the fitted parts.
        centers: Each part's direction, for proportions. Zero for a part that no text can get.
        anchors: Means of a few similar texts. A text is as familiar as its nearest anchor is near.
        threshold: The cosine with that anchor below which a text does not fit.
        radius: The cosine from which a text follows a corrected one.
        second: A further part's cosine with what is left of a text, over the first part's with
            the text: up to the one it is chance, and from the other it has an equal share.
        reach: The part of ``threshold`` that a text needs to be taken by an added topic.
        grain: The texts to an anchor. Later anchors keep to it, so that their cosines compare.
    """

    weights: np.ndarray
    centers: np.ndarray
    anchors: np.ndarray
    threshold: float
    rules: tuple[Rule, ...] = ()
    radius: float = 0.85
    second: Sequence[float] = (0.27, 0.8)
    reach: float = 0.75
    grain: int = _GRAINS[1]

    @classmethod
    def learn(cls, vectors: np.ndarray, clusters: np.ndarray, count: int, seed: int) -> Self:
        """``count`` parts, of which those beyond the ``clusters`` stay empty."""
        grain = int(np.clip(len(vectors) // 100, *_GRAINS))
        anchored, weights = both(
            lambda: find_anchors(vectors, grain, seed), lambda: _classifier(vectors, clusters)
        )
        anchors, similarity = anchored
        empty = ((0, count - clusters.max() - 1), (0, 0))
        return cls(
            weights=np.pad(weights, empty),
            centers=np.pad(unit(means(vectors, clusters)[0]), empty),
            anchors=anchors,
            threshold=float(np.quantile(similarity, _MISFIT_SHARE)),
            grain=grain,
        )

    def without_scattered(self, vectors: np.ndarray, clusters: np.ndarray) -> Self:
        """Without the parts that lose most of their cluster's texts, which are then no theme."""
        held = np.bincount(clusters, self.fitted_parts(vectors) == clusters)
        shares = held / np.maximum(np.bincount(clusters), 1)
        used = np.flatnonzero(shares >= min(0.5, shares.max()))
        return replace(self, weights=self.weights[used], centers=self.centers[used])

    def locate(
        self, vectors: np.ndarray, enough: np.ndarray | None = None
    ) -> tuple[np.ndarray, np.ndarray]:
        """Each text's part, and its cosine with the nearest anchor.

        The search for that may end at any anchor whose cosine is ``enough`` for the text.
        """
        parts = self.fitted_parts(vectors)
        if enough is None or self.rules:
            similarity = (vectors @ self.anchors.T).max(1)
        else:
            similarity = self._with_own_anchors(vectors, parts)
            rest = np.flatnonzero(similarity < enough)
            similarity[rest] = (vectors[rest] @ self.anchors.T).max(1)
        corrected = np.zeros(len(vectors), np.float32)
        for rule in self.rules:
            cosines = vectors @ rule.anchors.T
            nearest = cosines.max(1)
            if rule.kind == "add":
                taken = (nearest + rule.margin > similarity) & (corrected == 0)
                taken &= nearest >= self.threshold * self.reach
            elif rule.kind == "split":
                taken = np.isin(parts, rule.sources)
            else:  # The nearest correction counts, and of two of one text the later.
                taken = nearest >= np.maximum(corrected - 1e-4, self.radius)
                corrected[taken] = nearest[taken]
            parts[taken] = rule.owners[cosines[taken].argmax(1)]
            if rule.kind != "split":
                similarity[taken] = np.maximum(similarity, nearest)[taken]
        return parts, similarity

    def parts(self, vectors: np.ndarray) -> np.ndarray:
        """Each text's part."""
        return self.locate(vectors)[0] if self.rules else self.fitted_parts(vectors)

    def fitted_parts(self, vectors: np.ndarray) -> np.ndarray:
        """Each text's part before any edit."""
        return np.where(self.weights.any(1), vectors @ self.weights.T, -np.inf).argmax(1)

    def _with_own_anchors(self, vectors: np.ndarray, parts: np.ndarray) -> np.ndarray:
        similarity = np.full(len(vectors), -np.inf, np.float32)
        for part, anchors in self._anchors_by_part.items():
            rows = np.flatnonzero(parts == part)
            similarity[rows] = (anchors @ vectors[rows].T).max(0)
        return similarity

    @cached_property
    def _anchors_by_part(self) -> dict[int, np.ndarray]:
        owners = self.fitted_parts(self.anchors)
        return {part: self.anchors[owners == part] for part in set(owners.tolist())}

    def proportions(self, vectors: np.ndarray, parts: np.ndarray) -> np.ndarray:
        """Matching pursuit: a text's own part, then up to two that explain what is left of it."""
        rows, overlap = np.arange(len(parts)), self.centers @ self.centers.T
        cosines = vectors @ self.centers.T
        own = cosines[rows, parts]
        cosines -= own[:, None] * overlap[parts]
        theta, (low, high) = np.zeros_like(cosines), self.second
        theta[rows, parts] = 1
        for _ in range(2):
            other = np.where(theta > 0, -1, cosines).argmax(1)
            cosine = cosines[rows, other]
            share = (cosine / np.maximum(own, 0.2) - low) / (high - low)
            theta[rows, other] += share.clip(0, 0.95) * (theta[rows, other] == 0)
            cosines -= cosine[:, None] * overlap[other]
        return theta / theta.sum(1, keepdims=True)

    @property
    def added(self) -> list[int]:
        """The parts that were added after fitting, and the pieces that those were split into."""
        parts: set[int] = set()
        for rule in self.rules:
            if rule.kind == "add" or parts.intersection(rule.sources):
                parts.update(rule.owners.tolist())
        return sorted(parts)

    def with_rule(self, rule: Rule, centers: np.ndarray | None = None) -> Self:
        """``centers`` are those of the parts that the rule brings."""
        known = self.centers.copy()
        known[list(rule.sources)] = 0
        centers = known if centers is None else np.vstack([known, unit(centers)])
        return replace(self, centers=centers.astype(np.float32), rules=(*self.rules, rule))

    def state(self) -> dict[str, Any]:
        rules = [
            [rule.kind, rule.owners.tolist(), list(rule.sources), rule.margin]
            for rule in self.rules
        ]
        anchors = {f"rule{number}": rule.anchors for number, rule in enumerate(self.rules)}
        own = {name: getattr(self, name) for name in self.__dataclass_fields__}
        return {**own, "rules": rules, **anchors}

    @classmethod
    def restore(cls, state: dict[str, Any]) -> Self:
        rules = tuple(
            Rule(kind, state[f"rule{number}"], np.array(owners), tuple(sources), margin)
            for number, (kind, owners, sources, margin) in enumerate(state["rules"])
        )
        return replace(cls(**{name: state[name] for name in cls.__dataclass_fields__}), rules=rules)


def find_anchors(vectors: np.ndarray, grain: int, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """The anchors, and each text's cosine with the nearest one as if it were a new text."""
    count = math.ceil(len(vectors) / grain)
    groups = small_clusters(vectors, count, luck(np.arange(len(vectors)), seed))
    sums = membership(groups, groups.max() + 1).T @ vectors
    anchors = unit(sums)

    def nearest(rows: slice) -> np.ndarray:
        own, cosines = groups[rows], vectors[rows] @ anchors.T
        others = unit(sums[own] - vectors[rows])
        cosines[np.arange(len(own)), own] = (others * vectors[rows]).sum(1)
        return cosines.max(1)

    return anchors, np.concatenate(in_threads(nearest, row_blocks(len(vectors), _BLOCK)))


def _classifier(vectors: np.ndarray, clusters: np.ndarray) -> np.ndarray:
    """Softmax regression, from linear discriminant analysis. Centroids alone lose much."""
    centers, sizes = means(vectors, clusters)
    spread = vectors - centers[clusters]
    variances, axes = np.linalg.eigh(spread.T @ spread / len(vectors))
    whitening = axes / np.sqrt(variances.clip(min=0) + _SHRINKAGE * variances.mean() + 1e-6)
    x = unit(vectors @ whitening)
    weights, velocity = 15 * unit(means(x, clusters)[0]), np.zeros_like(centers)

    def slope(rows: slice) -> tuple[np.ndarray, np.ndarray]:
        """The loss's gradient on some texts, and how many of them each cluster claims."""
        error = weights @ x[rows].T  # NumPy is quick along long rows, so a row is a cluster.
        error -= error.max(0)
        np.exp(error, out=error)
        error /= error.sum(0)
        claims = error.sum(1)
        error[clusters[rows], np.arange(error.shape[1])] -= 1
        return error @ x[rows], claims

    for _ in range(_CLASSIFIER_STEPS):
        slopes, claims = zip(*in_threads(slope, row_blocks(len(x), _BLOCK)), strict=True)
        # By its size alone, a tiny cluster that claims many texts would take huge steps.
        velocity = 0.8 * velocity - sum(slopes) / np.maximum(sizes, sum(claims))[:, None]
        weights += 4 * velocity
    return weights @ whitening.T
