from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from topicgraph.errors import TopicGraphError
from topicgraph.text.documents import MAX_DOCUMENT_LENGTH
from topicgraph.text.preprocessor import Preprocessor, TextOptions

TEXTS = ["card declined", "app crashes", "card blocked"]


def fit(docs):
    return Preprocessor.fit(docs, TextOptions())


@pytest.mark.parametrize(
    "container",
    [
        tuple,
        iter,
        np.array,
        pa.array,
        pd.DataFrame,
        lambda texts: pd.Series(texts, index=[7, 5, 3], dtype="string"),
        lambda texts: pd.Series(texts, dtype="category"),
        lambda texts: np.array(texts)[:, None],
        lambda texts: pd.Series(texts).str.split(),
        lambda texts: [np.array(text.split()) for text in texts],
    ],
)
def test_every_container_gives_the_lists_result(container):
    preprocessor, encoded = fit(container(TEXTS))
    assert {type(word) for word in preprocessor.vocabulary} == {str}
    assert encoded.corpus.fingerprint == fit(TEXTS)[1].corpus.fingerprint


def test_missing_cells_are_empty_and_numbers_are_their_text():
    blanks = [None, float("nan"), np.float32("nan"), pd.NA, pd.NaT, "", " \n", [], [None, ""]]
    preprocessor, encoded = fit([*blanks, "NA", 404, 404.0, "two\nlines", [404, float("nan")]])
    assert preprocessor.vocabulary == ["404", "lines", "na"]
    assert encoded.status.tolist() == [1] * len(blanks) + [0] * 5


@pytest.mark.parametrize(
    "docs",
    [
        "one string",
        b"bytes",
        Path("a.csv"),
        None,
        3,
        {"a": "b"},
        pd.DataFrame({"a": [1], "b": [2]}),
    ],
)
def test_what_is_no_list_of_documents_asks_for_one(docs):
    with pytest.raises(TopicGraphError, match="list of documents"):
        fit(docs)


@pytest.mark.parametrize("doc", [{"text": "a"}, b"bytes", [["nested"]], [("word", 2)]])
def test_what_is_no_document_is_refused_with_its_row(doc):
    with pytest.raises(TopicGraphError, match=r"row 3 .* list of strings"):
        fit([*TEXTS, doc])


def test_an_overlong_document_is_refused_with_its_row():
    with pytest.raises(TopicGraphError, match=r"row 1 .* limit is 5,000,000"):
        fit(["short", "x" * (MAX_DOCUMENT_LENGTH + 1)])
