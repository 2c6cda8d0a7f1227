"""How the edits that came after a teaching bear on what was taught."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from topicgraph.models.distilled.codes.taught_rows import Rows
from topicgraph.models.distilled.regions import Rule

SAME_TEXT = 0.999


def after_splits(rules: Sequence[Rule], vectors: np.ndarray, parts: np.ndarray) -> np.ndarray:
    """Where each text goes from its part, if that has been split."""
    parts = parts.copy()
    for rule in rules:
        if rule.kind == "split":
            rows = np.flatnonzero(np.isin(parts, rule.sources))
            parts[rows] = rule.owners[(vectors[rows] @ rule.anchors.T).argmax(1)]
    return parts


def marks_after_splits(
    rules: Sequence[Rule], vectors: np.ndarray, marks: np.ndarray, num_parts: int
) -> np.ndarray:
    """The same for texts by parts."""
    rows, parts = np.nonzero(marks)
    moved = np.zeros((len(marks), num_parts), bool)
    moved[rows, after_splits(rules, vectors[rows], parts)] = True
    return moved


def nearest_correction(rules: Sequence[Rule], vectors: np.ndarray) -> np.ndarray:
    """Each text's cosine with the nearest text that was corrected, or 0."""
    nearest = np.zeros(len(vectors), np.float32)
    for rule in rules:
        if rule.kind == "correct":
            nearest = np.maximum(nearest, (vectors @ rule.anchors.T).max(1))
    return nearest


def caught_up(rows: Rows, rules: Sequence[Rule], num_parts: int) -> Rows:
    """The rows in today's parts, without those that a correction has overruled."""
    rows = rows[nearest_correction(rules, rows.vectors) < SAME_TEXT]
    return replace(
        rows,
        priors=marks_after_splits(rules, rows.vectors, rows.priors, num_parts),
        codes=marks_after_splits(rules, rows.vectors, rows.codes, num_parts),
        firsts=after_splits(rules, rows.vectors, rows.firsts),
    )
