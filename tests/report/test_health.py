from dataclasses import replace

import numpy as np
import pytest

from report_results import make_result, themed_texts, tickets
from topicgraph.analysis import lift as cooccurrence
from topicgraph.analysis.health import check_health, what_was_checked
from topicgraph.text.preprocessor import STATUSES
from topicgraph.topics.edits import Split


def found(result):
    return {finding.kind: finding for finding in check_health(result)}


def split(texts, labels, parts):
    """Cut theme ``t`` into ``parts[t]`` topics by its texts' first words, as a model might."""
    first_words = np.array([int(text.split()[0].rpartition("word")[2]) for text in texts])
    return np.cumsum([0, *parts])[labels] + first_words % np.array(parts)[labels]


@pytest.mark.parametrize("sizes", [[200] * 3, [700, 100, 100, 100], [930, 40, 30], [100], [30, 30]])
def test_one_topic_for_each_theme_is_healthy(sizes):
    assert not found(make_result(*themed_texts(sizes)))


@pytest.mark.parametrize("max_tokens", [cooccurrence.MAX_TOKENS, 3000])
def test_themes_cut_into_four_are_duplicates(monkeypatch, max_tokens):
    monkeypatch.setattr(cooccurrence, "MAX_TOKENS", max_tokens)
    texts, labels = themed_texts([400] * 3)
    findings = check_health(make_result(texts, split(texts, labels, [4] * 3)))
    assert {finding.kind for finding in findings} == {"duplicate_topics"}
    assert [finding.topics for finding in findings] == [(0, 1, 2, 3), (4, 5, 6, 7), (8, 9, 10, 11)]
    assert "num_topics=3" in findings[0].advice


def test_empty_topics_are_unused():
    finding = found(make_result(*themed_texts([200] * 3), 12))["unused_topics"]
    assert finding.topics == tuple(range(3, 12))
    assert "num_topics=3" in finding.advice


def test_one_theme_in_several_topics_is_dominant():
    texts, labels = themed_texts([700, 150, 150])
    finding = found(make_result(texts, split(texts, labels, [4, 1, 1])))["dominant_theme"]
    assert finding.topics == (0, 1, 2, 3)
    assert "70%" in finding.message


def test_topics_that_share_filler_are_not_one_theme():
    texts, labels = themed_texts([200, 200, 200, 300])
    texts[:600] = [f"said {text}" for text in texts[:600]]
    assert "dominant_theme" not in found(make_result(texts, labels))


def test_topics_that_share_a_keyword_are_one_theme():
    texts, labels = themed_texts([200, 200, 200, 300])
    texts[:600] = [f"excel {text}" for text in texts[:600]]
    assert found(make_result(texts, labels))["dominant_theme"].topics == (0, 1, 2)


@pytest.mark.parametrize("step", [1, 2])
def test_a_word_that_every_topic_has_alike_is_no_theme(step):
    texts, labels = themed_texts([200] * 4)
    texts[::step] = [f"ref {text}" for text in texts[::step]]
    assert not found(make_result(texts, labels))


def test_an_everyday_word_in_long_documents_is_no_theme():
    themes = [[f"theme{theme}word{word}" for word in range(100)] for theme in range(3)]
    texts, labels = themed_texts([100] * 3, themes, length=60)
    assert not found(make_result([f"writes {text}" for text in texts], labels))


def test_a_topic_whose_words_never_meet_is_incoherent():
    texts, labels = themed_texts([200] * 3)
    result = make_result(texts, labels)
    result.top_words[2] = ["theme0word1", "theme1word1", "theme2word1"]
    assert found(result)["incoherent_topics"].topics == (2,)
    assert not found(replace(result, vectors=result.theta))


def test_one_topic_that_takes_everything_is_a_collapse():
    texts, _ = themed_texts([100] * 3)
    assert found(make_result(texts, [1] * 300, 3))["collapsed"].topics == (1,)


def test_equal_proportions_everywhere_are_a_collapse():
    result = tickets()
    result.theta[:] = 1 / 3
    assert list(found(result)) == ["collapsed"]


def test_unassigned_documents_are_counted_by_reason():
    texts, labels = themed_texts([40, 40])
    result = make_result(texts + ["zzqx"] * 20, [*labels, *[-1] * 20])
    result.status[85:] = 3
    finding = found(result)["unassigned_documents"]
    assert "20% of the documents: 5 empty, 15 with no known word" in finding.message
    assert "min_df" in finding.advice


def test_lost_words_name_the_filter_that_took_most():
    result = tickets()
    result.filters |= {"tokens_seen": 6000, "removed_by_min_df": 5, "removed_by_max_words": 900}
    finding = found(result)["lost_words"]
    assert "10% of the text" in finding.message
    assert "max_words" in finding.advice


def test_a_finding_names_its_topics_and_gives_the_call():
    texts, labels = themed_texts([200] * 8)
    result = make_result(texts, split(texts, labels, [1] * 7 + [2]))
    result.names[7], result.topic_ids[8] = "Fees\x1b[2J", "T20"
    (finding,) = check_health(result)
    words = ", ".join(result.top_words[7][:3])
    assert finding.message == f"T8 (Fees [2J: {words}) and T20 ({result.names[8]}) are one theme."
    assert finding.advice == 'Merge them: model.merge_topics(["T8", "T20"]).'


def test_topics_that_only_share_a_word_are_no_duplicates():
    texts, labels = themed_texts([150] * 10, length=3)
    texts[:300] = [f"my card {text}" for text in texts[:300]]
    assert not found(make_result(texts, labels))


def test_there_are_five_findings_at_most():
    texts, labels = themed_texts([200] * 8)
    findings = check_health(make_result(texts, split(texts, labels, [2] * 8), 17))
    assert [finding.kind for finding in findings] == ["duplicate_topics"] * 4 + ["unused_topics"]
    assert all("num_topics=8" in finding.advice for finding in findings)


def test_fewer_topics_are_never_advised_beside_more():
    texts, labels = themed_texts([900, 200, 200])
    findings = check_health(make_result(texts, split(texts, labels, [4, 2, 1]), 10))
    assert [(finding.kind, finding.topics, finding.advice[:5]) for finding in findings] == [
        ("dominant_theme", (0, 1, 2, 3), "Raise"),
        ("duplicate_topics", (4, 5), "Merge"),
        ("unused_topics", (7, 8, 9), "Drop "),
    ]


@pytest.mark.parametrize(("can_split", "step"), [(False, "model='distilled'"), (True, '"T1"')])
def test_a_large_topic_of_many_themes_is_a_catch_all(can_split, step):
    texts, labels = themed_texts([30] * 10 + [100] * 4)
    result = make_result(texts, np.maximum(labels - 9, 0))
    result.can_split = can_split
    finding = found(result)["catch_all"]
    assert finding.topics == (0,)
    assert step in finding.advice
    assert finding.edit == (Split("T1") if can_split else None)


def test_passages_with_few_words_in_common_are_no_catch_all():
    texts, labels = themed_texts([30] * 10 + [100] * 4)
    passages = make_result(texts, np.maximum(labels - 9, 0))
    result = replace(passages, passages=passages)
    assert "catch_all" not in found(result)
    assert "catch-all" in what_was_checked(passages)
    assert "catch-all" not in what_was_checked(result)


def test_a_topic_that_repeats_the_group_is_reported_with_its_word():
    texts, labels = themed_texts([100] * 4)
    texts[:100] = [f"acme {text}" for text in texts[:100]]
    groups = ["Acme Air"] * 100 + ["Other"] * 100 + ["Third", "Fourth"] * 100
    finding = found(make_result(texts, labels, groups=groups))["group_topics"]
    assert (finding.topics, finding.words) == ((0,), ("acme",))
    assert "stop_words=['acme']" in finding.advice
    assert not found(make_result(texts, labels, groups=["web", "app"] * 200))


def test_non_answers_and_dropped_rows_are_not_unassigned():
    texts, labels = themed_texts([40, 40])
    result = make_result(texts + ["n/a"] * 40, [*labels, *[-1] * 40])
    result.status[80:] = [STATUSES.index("no_answer"), STATUSES.index("dropped")] * 20
    assert not found(result)


@pytest.mark.parametrize(("misfits", "kinds"), [(6, []), (40, ["misfit_documents"])])
def test_new_texts_are_judged_only_by_how_they_fit(misfits, kinds):
    result = tickets(num_topics=9)
    result.fits, result.misfits_apart = np.arange(120) >= misfits, True
    assert list(found(result)) == kinds
