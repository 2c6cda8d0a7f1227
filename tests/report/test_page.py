"""The page in a browser. Loading one is slow, so most tests share one and start from an address."""

import os
import re
import shutil
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from playwright.sync_api import expect, sync_playwright

from report_results import eventful, make_result, themed_texts, tickets
from topicgraph.report.page.writer import write_report

LAPTOP, PHONE = {"width": 1280, "height": 800}, {"width": 375, "height": 700}
expect.set_options(timeout=20_000)


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium")
    if not chromium:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture(scope="module")
def problems():
    return []


@pytest.fixture(autouse=True)
def no_problems(problems):
    """Any error, dialog or request fails the test."""
    problems.clear()
    yield
    assert not problems


@pytest.fixture(scope="module")
def show(browser, problems, tmp_path_factory):
    def open_page(result, viewport=LAPTOP, address="", examples=True, **options):
        path = tmp_path_factory.mktemp("page") / "report.html"
        write_report(result, path, examples=examples)
        page = browser.new_page(viewport=viewport, offline=True, **options)
        page.set_default_timeout(90_000)
        page.on("console", lambda message: message.type == "error" and problems.append(message))
        page.on("request", lambda request: request.url == path.as_uri() or problems.append(request))
        page.on("pageerror", lambda error: problems.append(error))
        page.on("dialog", lambda dialog: (problems.append(dialog), dialog.dismiss()))
        page.goto(path.as_uri() + address)
        return page

    return open_page


@pytest.fixture(scope="module")
def shared_page(show):
    return show(eventful())


@pytest.fixture
def page(shared_page):
    shared_page.goto(shared_page.url.partition("#")[0] + "#summary")
    return shared_page


def opened(page):
    return page.locator("article:visible")


def listed(page):
    return page.locator("#topic-list .topic:visible")


def test_the_first_screen_has_themes_and_changes_with_quotes(page):
    expect(page.locator("h1")).to_have_text("March tickets")
    expect(page.locator("#themes q")).to_have_count(3)
    expect(page.locator("#themes q").last).to_be_in_viewport()
    spike = page.locator("#news .story", has_text="2024-03-05")
    expect(spike.locator("q")).to_be_in_viewport()
    expect(spike).to_contain_text("for app: 180 of 240 (usually 80)")
    expect(page.locator("#news")).to_contain_text("New: 1 topic")
    expect(page.locator(".scope")).to_contain_text("Non-answers: 10")
    expect(page.locator("#notes")).to_contain_text("Signatures were removed")

    spike.get_by_role("link", name="app").click()
    expect(opened(page)).to_have_id("topic-1")
    expect(page.locator("#found")).to_contain_text("180 documents found")
    expect(page.locator("#documents li .note").first).to_contain_text("app · 2024-03-05")


def test_a_rising_phrase_opens_the_texts_that_do_not_fit(page):
    expect(page.locator("#news")).to_contain_text("is there pet insurance")
    page.locator("#news .words a", has_text="pet insurance").click()
    expect(opened(page)).to_have_id("misfits")
    expect(page.locator("#documents li")).to_have_count(12)


def test_topics_and_parents_are_opened_and_a_thin_period_sets_no_axis(page):
    page.locator("#topic-list [data-key=topic-2]").click()
    expect(opened(page)).to_have_id("topic-2")
    expect(opened(page).locator(".eyebrow")).to_have_text("Topic T3 in Parent 1")
    expect(page.locator(".word-graph text")).to_have_text(eventful().top_words[2][:18])
    chart = page.evaluate("(({data, layout}) => ({data, layout}))(window['by-period'])")
    marks = chart["data"][-1]
    assert "2 of 2: 100.0%" in marks["hovertext"][0]
    assert (marks["marker"]["symbol"][0], marks["y"][1]) == ("triangle-up", pytest.approx(1 / 3))
    assert chart["layout"]["yaxis"]["range"][1] < 0.5

    page.locator("#by-period .point").nth(1).click(force=True)
    expect(page.locator("#found")).to_contain_text("40 documents found")
    page.locator("#topic-list [data-key=parent-0]").click()
    expect(page.locator("#found")).to_contain_text("80 documents found")
    expect(page.locator("#trends")).to_contain_text("22 with a blank date")
    expect(page.locator("#quality")).to_contain_text("Counted in whole documents.")
    expect(page.locator("#training .js-plotly-plot")).to_have_count(2)


def test_any_word_of_any_document_is_found(page):
    for query, expected in ("PASSWORD lock", "topic-2"), ("zurich", "topic-1"):
        page.fill("#search", query)
        expect(opened(page)).to_have_id(expected)
    expect(page.locator("#documents mark")).to_have_text(["Zürich"] * 3)
    expect(listed(page).locator(".share")).to_have_text(["3", "1"])
    page.locator("#found .elsewhere").click()
    expect(page.locator("#documents li")).to_have_count(4)
    page.select_option("[name=group]", "web")
    expect(page.locator("#documents li")).to_have_count(1)
    page.locator("#found .clear").click()

    for query, count in ("case-7", 1), ('"pet insurance"', 12), ('"insurance pet"', 0), ("ag", 0):
        page.fill("#search", query)
        expect(page.locator("#documents li")).to_have_count(count)
    page.fill("#search", "c++ (")
    expect(page.locator("#matches")).to_have_text("0 of 3 topics match")


def test_back_and_reload_return_to_what_was_on_the_screen(page):
    page.locator("#themes .topic-link").last.click()
    page.locator("#search").press_sequentially("lag")
    assert page.url.endswith("#topic-1?view=documents&q=lag")
    page.select_option("[name=group]", "app")
    page.locator("[rel=next]").click()
    rows = page.locator("#documents li").all_text_contents()
    page.locator("nav a", has_text="Groups").click()
    page.go_back()
    page.reload()
    expect(page.locator("#documents li")).to_have_text(rows)
    expect(page.locator("#documents li").first).to_be_in_viewport()
    expect(page.locator("[name=group]")).to_have_value("app")
    page.go_forward()
    expect(page.locator("#groups h2")).to_be_in_viewport()

    for _ in range(4):  # The section, the page, the filter, and all of the typing.
        page.go_back()
    expect(opened(page)).to_have_id("topic-0")
    expect(page.locator("#search")).to_have_value("")
    page.go_back()
    expect(page.locator("h1")).to_be_in_viewport()


def test_the_map_zooms_and_its_names_open_topics(page):
    page.locator("nav a", has_text="Map").click()
    name = page.locator(".place[data-topic='2']")
    before = name.bounding_box()
    page.mouse.move(before["x"] + before["width"] / 2, before["y"] - 15)
    expect(page.locator("#map .tip b")).to_have_text(eventful().names[2])
    page.mouse.wheel(0, -400)
    expect(page).to_have_url(re.compile(r"#overview\?.*zoom=3\.\d"))
    expect(page.locator(".place:visible")).to_have_count(1)
    name.click()
    expect(page.locator("#topic-2 h2")).to_be_in_viewport()
    page.go_back()
    expect(name).to_be_in_viewport()
    page.get_by_label("Show the whole map").click()
    expect(page.locator(".place:visible")).to_have_count(3)


def test_printing_gives_every_topic(page):
    page.fill("#search", "zurich")
    page.emulate_media(media="print")
    quoted = page.locator("article.topic .examples:visible").count()
    page.emulate_media(media="screen")
    assert quoted == 3


def test_users_text_stays_text(show):
    script, link = "</script><script>alert(1)</script>", "<a href='#x'>a&amp;b</a>"
    text = f"{script} <img src=x onerror=alert(1)> <!-- {{{{7*7}}}} <b>bold</b>"
    result = make_result(
        [text, "card \ud800"], [0, 1], ids=[link, "2"], groups=["<b>$x$</b>", link]
    )
    result = replace(result, names=[link, script], parents=[script, link], title=text, notes=[text])
    page = show(result, address=f"#topic-0?q={text}")
    expect(page.locator("h1")).to_have_text(text)
    expect(page.locator("#topic-0 .examples p")).to_have_text(text)
    expect(page.locator("#topic-0 h2")).to_have_text(link)
    assert "<b>bold</b>" in page.locator(".word-graph text").all_text_contents()
    expect(page.locator("#by-group .ytick").first).to_have_text("<b>$x$</b>")
    expect(page.locator(".place").first).to_have_text(link)
    page.fill("#search", "<img")
    expect(page.locator("#documents li p").first).to_have_text(text)
    expect(page.locator("img, svg a, main script, a[href='#x']")).to_have_count(0)


def test_many_topics_groups_and_days_fit_a_phone(show):
    texts, labels = themed_texts([10] * 150)
    result = make_result(texts, labels, groups=[f"customer {row}" for row in range(1500)])
    result.records.texts = [text + " 長" * 100 for text in texts]
    result.records.times = [str(40000 + row // 3) for row in range(1500)]
    page = show(result, PHONE, "#topic-7?view=documents&q=theme7word", has_touch=True)
    expect(page.locator("#topic-7 h2")).to_be_in_viewport()
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    page.locator("#found .clear").tap()
    opened(page).get_by_role("link", name="Overview").tap()

    tree = page.locator("#topic-list")
    assert tree.evaluate("list => list.scrollHeight === list.clientHeight")
    listed(page).last.tap()
    expect(page.locator("#topic-149 h2")).to_be_in_viewport()
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    expect(page.locator("#groups")).to_contain_text("20 largest of 1,500 groups")
    page.locator(".word-graph .leading").first.tap()
    expect(page.locator(".word-graph .faded")).to_have_count(0)

    words = page.locator(".word-graph rect").evaluate_all(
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
    page.go_back()
    expect(listed(page).last).to_be_in_viewport()


@pytest.mark.parametrize(
    ("assignments", "num_topics", "examples"), [([0, 0], 1, True), ([-1, 1], 3, False)]
)
def test_the_smallest_models_are_drawn(show, assignments, num_topics, examples):
    result = make_result(["card", "card"], assignments, num_topics, times=["2024", ""])
    result.history, result.metrics = [], {"per_topic": {"npmi": [np.nan] * num_topics}}
    page = show(result, examples=examples)
    listed(page).last.click()
    expect(page.locator(".word-graph text")).to_have_text(["card"])
    page.fill("#search", "card")
    expect(opened(page).locator(".words mark")).to_have_text("card")


def test_a_mail_preview_without_scripts_shows_every_topic(show):
    page = show(tickets(), java_script_enabled=False)
    assert page.locator("article.topic:visible").count() == 3
