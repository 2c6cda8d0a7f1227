import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import normalized_mutual_info_score

from topicgraph.errors import TopicGraphError
from topicgraph.metrics import nmi, purity


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(-1, 4)), min_size=1))
def test_nmi_matches_scikit_learn(rows):
    labels, topics = zip(*rows, strict=True)
    expected = normalized_mutual_info_score(labels, topics)
    assert nmi(labels, topics).value == pytest.approx(expected, abs=1e-9)


def test_unassigned_documents_are_a_cluster_of_their_own():
    assert purity(["a", "a", "b", "b", "b", "c"], [0, 0, 0, -1, -1, -1]).value == 4 / 6


@pytest.mark.parametrize("metric", [nmi, purity])
def test_rows_without_a_label_are_left_out_and_counted(metric):
    score = metric(["a", "", "b", None, float("nan"), pd.NA, " "], [0, 0, 1, 1, 0, 1, 2])
    assert score.value == pytest.approx(1)
    assert "on 2 labelled documents (5 without" in score.protocol


@pytest.mark.parametrize(
    ("labels", "topics", "message"),
    [(["a"], [0, 1], "one topic for each label"), ([""], [0], "No document"), ([], [], "No doc")],
)
def test_mistakes_are_explained(labels, topics, message):
    with pytest.raises(TopicGraphError, match=message):
        nmi(labels, topics)
