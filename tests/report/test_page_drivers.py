"""The page's first screen where there are tones or scores, in a browser."""

from dataclasses import replace

import numpy as np
import pytest
from playwright.sync_api import expect

from report_results import make_result
from topicgraph.io.scores.column import settle_scale
from topicgraph.topics.labels import Mentions

MARKUP = "<img src=x onerror=alert(1)>"
# A topic's name, its praise, its complaint, and what a complaint costs.
TOPICS = [
    ("staff", "kind staff", "rude staff", 1),
    (f"beds {MARKUP}", "soft beds", f"hard beds {MARKUP}", 3),
    ("views", "wide views", "grey views", 0),
    ("overall impression", "all good", "all bad", 4),
]


def reviews(has_scores=True, has_tones=True, lower_is_better=False):
    rng = np.random.default_rng(0)
    texts, scores, mentions = [], [], []
    for row in range(400):
        text, score = f"Stay {row}.", 9 + rng.normal(0, 0.5)
        for topic in rng.permutation(4)[: rng.integers(1, 4)]:
            _, praise, complaint, cost = TOPICS[topic]
            complains = rng.random() < (0.8 if topic == 2 else 0.4)
            passage = complaint if complains else praise
            span = len(text) + 1, len(text) + 1 + len(passage)
            mentions.append((row, topic, *span, -1 if complains else 1))
            text += f" {passage} ."
            score += -cost * complains + (topic == 0 and not complains)
        texts.append(text)
        scores.append(min(max(round(score), 0), 10))
    cells = [str(10 - score if lower_is_better else score) for score in scores]
    rows, topics, starts, ends, tones = np.array(mentions).T
    tones = 0.8 * tones if has_tones else None
    return replace(
        make_result(texts, topics[np.searchsorted(rows, range(400))], scores=cells),
        names=[topic[0] for topic in TOPICS],
        languages=["en"],
        mentions=Mentions(rows, topics, np.column_stack([starts, ends]), tones=tones),
        tones=tones,
        scale=settle_scale(cells, MARKUP, lower_is_better)[0] if has_scores else None,
    )


def names_in(page, card):
    return page.locator(f"{card} .topic-link bdi").all_inner_texts()


@pytest.mark.parametrize("lower_is_better", [False, True])
def test_the_page_opens_on_what_to_fix_with_the_passage_marked(show, lower_is_better):
    page = show(reviews(lower_is_better=lower_is_better))
    expect(page.locator("main > :not(#doubts) h2").first).to_have_text("What to fix first")
    assert names_in(page, "#fixes") == [TOPICS[1][0], "staff"]
    assert names_in(page, "#strengths") == ["staff"]
    first = page.locator("#fixes .priority").first
    expect(first).to_be_in_viewport()
    expect(first.locator("mark")).to_have_text([TOPICS[1][2]] * 2)
    expect(first.locator("p")).to_contain_text("worse" if lower_is_better else "lower")
    expect(page.locator("#association")).to_contain_text("An effect is an association")
    assert ("NPS" in page.locator(".scope").inner_text()) != lower_is_better
    expect(page.locator("#drivers tr", has_text="overall")).to_contain_text("only a verdict")

    worst, milder = (page.locator("#driver-chart .rank", has_text=n).bounding_box() for n in "12")
    assert worst["y"] > milder["y"]
    page.mouse.click(worst["x"] + worst["width"] / 2, worst["y"] + worst["height"] / 2)
    expect(page.locator("article:visible .priority mark")).to_have_text([*TOPICS[1][2:0:-1]])


def test_without_a_score_it_opens_on_the_commonest_complaints(show):
    page = show(reviews(has_scores=False), {"width": 375, "height": 700})
    expect(page.locator("main > :not(#doubts) h2").first).to_have_text(
        "What people complain of most"
    )
    assert names_in(page, "#fixes")[0] == "views"
    expect(page.locator("#driver-chart circle")).to_have_count(len(TOPICS))
    assert page.evaluate("document.documentElement.scrollWidth") == 375


def test_without_tones_or_examples_it_has_the_effects_and_no_text(show):
    page = show(reviews(has_tones=False), examples=False)
    assert names_in(page, "#fixes")[0] == TOPICS[1][0]
    expect(page.locator(".tone-bar, q")).to_have_count(0)
    assert "Stay 1" not in page.content()
