"""Runs that should not be trusted, and where the reader is told so."""

from dataclasses import replace

import numpy as np
import pytest

from report_results import make_result, themed_texts
from tickets import TEXTS as TICKETS
from topicgraph import TopicModel
from topicgraph.analysis.health import check_health, what_was_checked

TEXTS, THEMES = themed_texts([100] * 4)
THIRDS = np.arange(len(TEXTS)) % 3


def doubts(result):
    return [finding.kind for finding in check_health(result) if finding.is_grave]


def in_turn(*endings):
    return [text + endings[third] for text, third in zip(TEXTS, THIRDS, strict=True)]


def test_topics_that_are_themes_are_trusted_and_the_checks_are_named():
    result = make_result(TEXTS, THEMES)
    assert doubts(result) == []
    assert "alike by their words share a topic" in what_was_checked(result)


def test_too_few_texts_are_said_to_prove_nothing():
    assert "too few to test" in what_was_checked(make_result(*themed_texts([30, 30])))


def test_words_that_keep_no_company_are_no_themes():
    vocabularies = [[f"theme{theme}word{word}" for word in range(100)] for theme in range(4)]
    texts, themes = themed_texts([200] * 4, vocabularies, length=15)
    assert "words go together" in what_was_checked(make_result(texts, themes))
    assert doubts(make_result(texts, themes)) == []
    words = np.random.default_rng(0).permutation(" ".join(texts).split())
    shuffled = [" ".join(part) for part in np.array_split(words, len(texts))]
    assert "no_themes" in doubts(make_result(shuffled, themes))


def test_topics_drawn_by_lot_are_not_trusted():
    topics = np.random.default_rng(0).permutation(THEMES)
    assert doubts(make_result(TEXTS, topics)) == ["scattered_neighbors"]


@pytest.mark.parametrize(
    ("kind", "texts"),
    [
        ("follows_links", in_turn("", "", " https://example.com/a")),
        ("follows_length", in_turn("", " filler" * 10, " filler" * 30)),
        ("follows_language", in_turn(" and it is not", " it is the one", " und das ist nicht der")),
    ],
)
def test_a_trait_is_reported_only_if_the_topics_follow_it(kind, texts):
    def result(topics):
        return replace(make_result(texts, topics), languages=["en", "de"])

    assert kind in doubts(result(THIRDS))
    assert kind not in doubts(result(THEMES))


def test_topics_of_a_few_copied_texts_each_are_not_trusted():
    texts = TEXTS[::2] * 5
    assert "follows_copies" in doubts(make_result(texts, np.arange(len(texts)) % 200 // 4))
    assert doubts(make_result(texts, np.tile(THEMES[::2], 5))) == []


def test_a_notice_that_was_kept_is_counted():
    notice = "your post was removed because it breaks one of our rules"
    findings = check_health(make_result(TEXTS + [notice] * 150, np.append(THEMES, [4] * 150)))
    assert [f.message[:8] for f in findings if f.kind == "repeated_text"] == ["150 rows"]


def test_a_run_that_ignores_its_teacher_says_so_first_everywhere(tmp_path, capsys):
    noise = np.random.default_rng(0).normal(size=(len(TICKETS), 64))
    model = TopicModel(num_topics=8, verbose=True)
    metrics = model.write_results(TICKETS, tmp_path, fit=True, embeddings=noise)
    assert (metrics["trusted"], metrics["health"][0]["kind"]) == (False, "scattered_neighbors")
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    for shown in ("".join(capsys.readouterr()), page[page.index("<main") :]):
        assert shown.index("Do not trust these topics") < shown.index(model.topic_names_[0])
