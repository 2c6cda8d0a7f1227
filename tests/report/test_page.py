import os
import shutil
from itertools import combinations

import numpy as np
import pytest
from playwright.sync_api import expect, sync_playwright

from report_results import make_result, themed_texts, tickets
from topicgraph.report.layout import word_graph
from topicgraph.report.page import write_report

LAPTOP, PHONE = {"width": 1280, "height": 800}, {"width": 375, "height": 700}


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium")
    if not chromium:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def show(browser, tmp_path):
    """Open a result's page. Any error, dialog or request then fails the test."""
    path, problems = tmp_path / "report.html", []

    def open_page(result, viewport=LAPTOP, **options):
        write_report(result, path)
        page = browser.new_page(viewport=viewport, offline=True, **options)
        page.on("console", lambda message: message.type == "error" and problems.append(message))
        page.on("request", lambda request: request.url == path.as_uri() or problems.append(request))
        page.on("pageerror", lambda error: problems.append(error))
        page.on("dialog", lambda dialog: (problems.append(dialog), dialog.dismiss()))
        page.goto(path.as_uri())
        return page

    yield open_page
    for context in browser.contexts:
        context.close()
    assert not problems


def point_at_bubble(page, topic):
    bubble = page.locator("#map .point").nth(topic)
    bubble.scroll_into_view_if_needed()
    bubble.hover(force=True)
    expect(page.locator("#map .hovertext")).to_be_visible()
    return bubble


def test_topics_are_chosen_and_searched(show):
    times = ["2023"] * 50 + ["2023", "2024"] * 10 + ["2024"] * 49 + [""]
    result = tickets(groups=["web", "app"] * 60, times=times)
    result.records.texts[:50] = [f"{text} Zürich" for text in result.records.texts[:50]]
    page = show(result)
    topic, listed = page.locator("article:visible"), page.locator("#topic-list a:visible")
    expect(topic).to_have_id("topic-0")

    listed.nth(1).click()
    expect(topic).to_have_id("topic-1")
    expect(topic.locator("svg text")).to_have_text(result.top_words[1][:18])
    assert page.evaluate("document.getElementById('by-period').data[2].y") == [0.1667, 0.5085]

    for query, expected in ("PASSWORD lock", "topic-2"), ("zürich", "topic-0"):
        page.fill("#search", query)
        expect(listed).to_have_count(1)
        expect(topic).to_have_id(expected)
    expect(topic.locator("mark").first).to_have_text("Zürich")
    page.fill("#search", "c++ (")
    expect(page.locator("#matches")).to_have_text("0 of 3 topics match")

    point_at_bubble(page, 2).click(force=True)
    expect(topic).to_have_id("topic-2")
    expect(listed).to_have_count(3)
    page.locator(".trends").last.locator("a").click()
    expect(topic).to_have_id("topic-0")
    expect(page.locator("#trends")).to_contain_text("1 with a blank date")
    expect(page.locator("#quality")).to_contain_text("Counted in whole documents.")
    expect(page.locator("#training .js-plotly-plot")).to_have_count(2)


def test_users_text_stays_text(show):
    script, link = "</script><script>alert(1)</script>", "<a href='#x'>a&amp;b</a>"
    text = f"{script} <img src=x onerror=alert(1)> <!-- {{{{7*7}}}} <b>bold</b>"
    result = make_result(
        [text, "card \ud800"], [0, 1], ids=[link, "2"], groups=["<b>$x$</b>", link]
    )
    result.names = [link, script]
    page = show(result)
    page.fill("#search", "<img")
    expect(page.locator("#topic-0 .examples p")).to_have_text(text)
    expect(page.locator("#topic-0 h2")).to_have_text(link)
    assert "<b>bold</b>" in page.locator("#topic-0 svg text").all_text_contents()
    expect(page.locator("#by-group .ytick").first).to_have_text("<b>$x$</b>")
    expect(page.locator("#map .textpoint").first).to_have_text(link)
    point_at_bubble(page, 0)
    expect(page.locator("#map .hovertext")).to_contain_text(link)
    expect(page.locator("img, svg a, main script")).to_have_count(0)


def test_many_topics_groups_and_days_fit_a_phone_and_a_small_file(show, tmp_path):
    texts, labels = themed_texts([20] * 150)
    result = make_result(texts, labels, groups=[f"customer {row}" for row in range(3000)])
    result.records.texts = [text + " 長" * 1000 for text in texts]
    result.records.times = [str(40000 + row // 5) for row in range(3000)]
    page = show(result, PHONE)
    assert (tmp_path / "report.html").stat().st_size < 10_000_000
    page.locator("#topic-list a").last.click()
    expect(page.locator("#topic-149 h2")).to_be_in_viewport()
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    expect(page.locator("#groups")).to_contain_text("20 largest of 3,000 groups")

    words = page.locator("#topic-149 rect").evaluate_all(
        "words => words.map(word => word.getBoundingClientRect().toJSON())"
    )
    assert len(words) == 18
    for a, b in combinations(words, 2):
        gaps = (
            a["left"] - b["right"],
            b["left"] - a["right"],
            a["top"] - b["bottom"],
            b["top"] - a["bottom"],
        )
        assert max(gaps) > 0

    page.set_viewport_size(LAPTOP)
    expect(page.locator("#map .textpoint", has_text="theme").nth(100)).to_be_attached()


@pytest.mark.parametrize(("assignments", "num_topics"), [([0, 0], 1), ([-1, 1], 3)])
def test_the_smallest_models_are_drawn(show, assignments, num_topics):
    result = make_result(["card", "card"], assignments, num_topics, times=["2024", ""])
    result.history, result.metrics = [], {"per_topic": {"npmi": [np.nan] * num_topics}}
    page = show(result)
    page.locator("#topic-list a").last.click()
    expect(page.locator("article:visible svg text")).to_have_text(["card"])


def test_a_mail_preview_without_scripts_shows_every_topic(show):
    page = show(tickets(), java_script_enabled=False)
    assert page.locator("article:visible").count() == 3


def test_a_private_page_has_no_text_or_id(tmp_path):
    result = tickets(ids=[f"case-no-{row}" for row in range(120)])
    result.records.texts = ["Confidential complaint"] * 120
    for examples in True, False:
        write_report(result, tmp_path / "report.html", examples=examples)
        page = (tmp_path / "report.html").read_text(encoding="utf-8")
        assert ("Confidential" in page) == ("case-no-" in page) == examples


def test_a_word_graph_links_the_words_that_share_the_topics_documents():
    result = make_result(["a b", "a b", "a b", "c d", "a d"], [0, 0, 0, 0, 1])
    words = result.top_words[0]
    links = {
        "".join(sorted(words[a] + words[b])): n for a, b, _, n in word_graph(result, 0)["links"]
    }
    assert links == {"ab": 3, "cd": 1}
