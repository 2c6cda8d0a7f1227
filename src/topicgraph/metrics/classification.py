"""How well the labels can be predicted from the topic proportions."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike

from topicgraph.errors import TopicGraphError
from topicgraph.metrics.clustering import is_blank
from topicgraph.metrics.score import Score
from topicgraph.wording import hint

FOLDS = 5


def accuracy(labels: Iterable[object], theta: ArrayLike) -> Score:
    """The share of documents that a cross-validated logistic regression labels rightly.

    Args:
        labels: Each document's label. Rows with ``""``, ``None`` or NaN are left out.
        theta: Each document's topic proportions, ``(n, K)``.
    """
    from sklearn.model_selection import KFold

    labels, theta = list(labels), np.asarray(theta, float)
    if theta.ndim != 2 or len(theta) != len(labels) or not np.isfinite(theta).all():
        raise TopicGraphError(
            f"There are {len(labels):,} labels but theta has shape {theta.shape}. Give a row of "
            "finite proportions for each label, as model.transform(docs) does."
        )
    rows = labelled_rows(labels)
    codes: dict[object, int] = {}
    x, y = theta[rows], np.array([codes.setdefault(labels[row], len(codes)) for row in rows])
    # Not stratified, since a label may be rarer than the folds are many.
    folds = KFold(FOLDS, shuffle=True, random_state=0).split(x)
    right = sum((_predict(x[known], y[known], x[new]) == y[new]).sum() for known, new in folds)
    protocol = (
        "Share of labels predicted by logistic regression on the standardised topic proportions, "
        f"in {FOLDS}-fold cross-validation on {len(rows):,} labelled documents."
    )
    return Score(float(right / len(rows)), protocol)


def labelled_rows(labels: Iterable[object]) -> list[int]:
    """The rows that have a label, if they are enough to cross-validate."""
    rows = [row for row, label in enumerate(labels) if not is_blank(label)]
    if len(rows) < FOLDS:
        raise TopicGraphError(
            f"Accuracy needs at least {FOLDS} documents with a label, and there are {len(rows)}. ",
            hint("Check {dataset.label_column}."),
        )
    return rows


def _predict(x: np.ndarray, y: np.ndarray, new: np.ndarray) -> np.ndarray:
    from sklearn.linear_model import LogisticRegression
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    if (y == y[0]).all():
        return np.full(len(new), y[0])
    # Scaled, or the penalty would hurt most the models whose proportions are flattest.
    return make_pipeline(StandardScaler(), LogisticRegression(max_iter=1000)).fit(x, y).predict(new)
