"""Corpora and documents that break other tools."""

import unicodedata

import numpy as np
import pandas as pd
import pytest

from planted import planted
from topicgraph import TopicGraphError, TopicModel
from topicgraph.datasets import Records
from topicgraph.text.preprocessor import STATUSES
from zoo import (
    TEXTS,
    assert_proportions,
    every_model,
    every_start,
    fitted,
    make,
    nmi,
    quick_fit,
    short_warm_start,
)

pytestmark = pytest.mark.filterwarnings("error")

TICKETS = ["card declined again", "app crashes daily", "card payment declined", "app crashes"] * 5
ODD_CORPORA = {
    "two documents": (["card declined", "app crashes"], 2),
    "all identical": (["card declined today again"] * 30, 3),
    "two words": (["card declined"] * 3, 2),
    "words with no edge": ([*TICKETS, *["refund", "invoice", "login"] * 3], 4),
    "more topics than distinct texts": (TICKETS, 6),
    "mostly empty": (["", None, "the"] * 20 + TICKETS[:4], 2),
}


@every_model
@pytest.mark.parametrize(("documents", "batch_size"), [(33, 32), (20, 64), (3, 1)])
def test_any_number_of_documents_trains(name, documents, batch_size):
    params = {"init": "random", "batch_size": batch_size, "min_df": 1}
    before = quick_fit(name, TEXTS[:documents], max_epochs=0, **params)
    after = quick_fit(name, TEXTS[:documents], **params)
    assert np.isfinite([epoch["loss"] for epoch in after.history_]).tolist() == [True]
    assert not np.array_equal(before.components_, after.components_)


@every_model
@every_start
def test_one_word_five_thousand_times_keeps_the_loss_finite(name, init):
    texts = [*(f"{text} error" for text in TEXTS[:5]), *TEXTS[5:50], "error " * 5000]
    model = quick_fit(name, texts, init=init, max_epochs=8)
    assert model.tokenize(texts[-1:]) == [["error"] * 5000]
    assert np.isfinite([epoch["loss"] for epoch in model.history_]).all()
    assert_proportions(model.transform(texts), (51, 3))


@every_model
@pytest.mark.parametrize(
    ("texts", "params", "message"),
    [
        (["refund", "slow", "login"] * 10, {}, "no word pairs.*min_df"),
        (["the of and", "it is the"] * 10, {}, "stop words.*language"),
        ([], {}, "no documents.*the path"),
        (["", " "], {}, "holds a word.*text_column"),
        (TEXTS[:4], {"num_topics": 5, "min_df": 1}, r"than documents.*\(4\).*num_topics"),
        (TICKETS, {"num_topics": 12}, "than words.*num_topics"),
        (TICKETS, {"min_df": 15}, r"\d+ .*min_df"),
    ],
)
def test_a_corpus_without_topics_is_refused_plainly(name, texts, params, message):
    with pytest.raises(TopicGraphError, match=f"(?s){message}") as caught:
        make(name, **params).fit(texts)
    assert str(caught.value).count("\n") <= 1


@every_model
@every_start
@pytest.mark.parametrize("corpus", ODD_CORPORA)
def test_odd_corpora_give_a_finite_result(name, init, corpus):
    texts, k = ODD_CORPORA[corpus]
    model = quick_fit(name, texts, k, init=init, max_epochs=2)
    assert_proportions(model.transform(texts), (len(texts), k))
    assert_proportions(model.components_, (k, len(model.vocabulary_)))
    assert np.isfinite(model.score(texts))
    assert len(model.topics_table(texts)) == k


@pytest.mark.parametrize("corpus", ODD_CORPORA)
def test_odd_corpora_get_a_report(corpus, tmp_path):
    texts, _ = ODD_CORPORA[corpus]
    model = TopicModel("spectral").fit(texts)
    assert model.top_words(1)[0][0] in model.report(texts, tmp_path / "r.html").read_text("utf-8")


@every_model
def test_documents_without_words_keep_their_rows(name):
    model = quick_fit(name, TICKETS, 2)
    texts = ["card declined", "the of", "", "app crashes"]
    records = Records(texts, ids=list("abcd"), labels=list("wxyz"), times=["2024-01-01"] * 4)
    result = model._result(records, None)
    assert [STATUSES[s] for s in result.status] == ["ok", "only_stop_words", "empty", "ok"]
    assert (model.predict(records) == -1).tolist() == [False, True, True, False]
    assert result.records == records
    examples = model.examples(records)
    assert dict(zip(examples["id"], examples["text"], strict=True)) == {
        "a": "card declined",
        "d": "app crashes",
    }


@every_model
def test_transform_takes_unknown_words_and_no_documents(name):
    model = fitted(name)
    assert_proportions(model.transform(["", "zzqx", "🙂"]), (3, 3))
    assert model.predict(["", "zzqx", "🙂"]).tolist() == [-1, -1, -1]
    assert (model.transform([]).shape, model.predict([]).shape) == ((0, 3), (0,))
    with pytest.raises(TopicGraphError, match="list"):
        model.transform("one string")
    with pytest.raises(TopicGraphError, match="two known words"):
        model.score(["zzqx"])


@every_model
def test_missing_cells_are_rows_but_not_words(name):
    column = pd.Series([*TICKETS, "", "NA", 404, "two\nlines", None, np.nan, pd.NA], dtype=object)
    model = quick_fit(name, column, 2, min_df=1)
    assert_proportions(model.transform(column), (27, 2))
    assert model.predict(column)[-3:].tolist() == [-1, -1, -1]
    assert not {"nan", "none", "<na>"} & set(model.vocabulary_)


@every_model
def test_every_script_and_term_reaches_the_model_and_its_metrics(name):
    hindi, cafe = "मेरा पासवर्ड काम नहीं करता", ["café", unicodedata.normalize("NFD", "café")]
    chinese = ["无法登录账户", "登录密码错误"]
    terms = ["C++ build fails", "#outage 5G down", "2FA on TV", "Printer jammed!"]
    texts = [hindi, *cafe, *chinese, *terms]
    model = quick_fit(name, texts, language="none", min_df=1)
    assert model.tokenize([hindi, *cafe]) == [hindi.split(), ["café"], ["café"]]
    assert set.intersection(*map(set, model.tokenize(chinese)))
    assert {"c++", "outage", "5g", "2fa", "tv", "jammed"} <= {
        word.lstrip("#") for word in model.vocabulary_
    }
    assert (model.predict(["C++", "5G", "2fa", "登录", "पासवर्ड", cafe[1]]) >= 0).all()
    assert np.isfinite(model.topics_table(texts)["npmi"]).all()


@every_model
def test_forty_answers_need_no_settings(name):
    texts, themes = planted([10] * 4, length=6, words_per_theme=12)
    with short_warm_start(60):
        model = TopicModel(name, word_vectors="none", max_epochs=5).fit(texts)
    assert len(model.top_words()) == 4
    assert nmi(themes, model.predict(texts)) > 0.9
