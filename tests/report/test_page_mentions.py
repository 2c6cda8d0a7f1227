"""The page of a model by passage."""

from dataclasses import replace

import pytest
from playwright.sync_api import expect

from reviews import TEXTS, fitted
from topicgraph.datasets import Records
from topicgraph.edits.apply import apply_edit
from topicgraph.topics.edits import Reparent

DOCUMENTS = [f"😀 <i>\n{text}" for text in TEXTS]


@pytest.fixture(scope="module")
def result():
    parents = {"T1": "One", "T2": "One", "T3": "Two", "T4": "Two"}
    model = apply_edit(fitted()._state(), Reparent(parents))
    records = replace(Records(DOCUMENTS), groups=["a", "b"] * (len(TEXTS) // 2))
    return model.result(records, model.label(records))


@pytest.fixture(scope="module")
def page(show, result):
    return show(result)


def passages_of(topic_id):
    table = fitted().mentions(DOCUMENTS).query("topic_id == @topic_id")
    return [DOCUMENTS[one.row][one.start : one.end] for one in table.itertuples()]


@pytest.mark.parametrize(
    ("address", "place", "count"),
    [
        ("", "#topic-1 .whole", 4),
        ("?view=documents", "#documents", 25),
        ("?group=a", "#topic-1 .filtered", 4),
    ],
)
def test_quotes_and_lists_mark_the_open_topics_passages(page, address, place, count):
    page.goto(f"{page.url.partition('#')[0]}#topic-1{address}")
    marks = page.locator(f"{place} mark.passage")
    expect(marks).to_have_count(count)
    assert set(marks.all_inner_texts()) <= set(passages_of("T2"))


def test_a_parent_counts_a_text_once(page):
    table = fitted().mentions(DOCUMENTS)
    rows = table[table["topic_id"].isin(["T1", "T2"])]["row"].unique()
    page.goto(f"{page.url.partition('#')[0]}#parent-0?view=documents")
    expect(page.locator("#parent-0 > .note")).to_contain_text(f"{len(rows)} documents")
    expect(page.locator("#found")).to_contain_text(f"{len(rows)} documents")
    page.goto(f"{page.url.partition('#')[0]}#parent-0")
    in_first = page.locator("#by-group .point").first
    assert f"{(rows % 2 == 0).sum()} of {len(TEXTS) // 2}" in in_first.get_attribute("aria-label")
    expect(page.locator("#themes")).to_contain_text("texts that mention a topic")
