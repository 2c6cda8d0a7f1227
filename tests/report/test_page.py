"""The page in a browser. Loading one is slow, so most tests share one and start from an address."""

import re
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from playwright.sync_api import expect

from report_results import eventful, make_result, themed_texts, tickets

PHONE = {"width": 375, "height": 700}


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
    thin, usual = page.locator("#by-period .point").all()[:2]
    assert "2 of 2: 100.0%" in thin.get_attribute("aria-label")
    assert thin.evaluate("point => point.tagName") == "path"  # An arrowhead, off the axis.
    expect(page.locator("#by-period .tick").last).to_have_text("40%")
    usual.hover()
    expect(page.locator("body > .tip")).to_contain_text("40 of 120: 33.3%")

    usual.click()
    expect(page.locator("#found")).to_contain_text("40 documents found")
    page.locator("#topic-list [data-key=parent-0]").click()
    expect(page.locator("#found")).to_contain_text("80 documents found")
    expect(page.locator("#trends")).to_contain_text("22 with a blank date")
    expect(page.locator("#quality")).to_contain_text("Counted in whole documents.")
    expect(page.locator("#training .chart")).to_have_count(2)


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
    expect(page).to_have_url(re.compile(r"#topic-1\?view=documents&q=lag$"))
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
    page.keyboard.down("Control")
    for _ in range(6):
        page.mouse.wheel(0, -100)
    page.keyboard.up("Control")
    expect(page).to_have_url(re.compile(r"#overview\?.*zoom=20\.\d"))
    # The island's middle has left the frame, and its name has not.
    expect(page.locator(".place:visible")).to_have_count(1)
    name.click()
    expect(page.locator("#topic-2 h2")).to_be_in_viewport()
    page.go_back()
    expect(name).to_be_in_viewport()
    page.get_by_label("Show the whole map").click()
    expect(page.locator(".place:visible")).to_have_count(3)


def test_the_wheel_scrolls_across_the_map_and_a_dot_opens_its_row(page):
    page.locator("nav a", has_text="Map").click()
    name = page.locator(".place[data-topic='1']").bounding_box()
    page.mouse.move(name["x"] + name["width"] / 2, name["y"] - 30)
    text = page.locator("#map .tip p").inner_text()
    page.mouse.down()
    page.mouse.up()
    row = page.locator("#documents li[aria-current]")
    expect(row.locator("p").first).to_have_text(text)
    expect(row).to_be_in_viewport()
    expect(row).to_be_focused()

    page.go_back()
    page.wait_for_timeout(500)
    top = page.evaluate("scrollY")
    page.mouse.wheel(0, -200)
    page.wait_for_function("top => scrollY <= top - 200", arg=top)
    assert "zoom" not in page.url


def test_a_filter_is_shown_holds_everywhere_and_has_a_way_out(page):
    page.locator("#spikes").get_by_role("link", name="app").click()
    bar = page.locator("#filter")
    expect(bar.locator(".chip")).to_have_text(["Group: app", "Period: 2024-03-05"])
    expect(bar).to_contain_text("240 of 1,014 documents")

    opened(page).get_by_role("link", name="Overview").click()
    expect(opened(page).locator(".matching")).to_contain_text("180 documents")
    records = eventful().records
    quoted = opened(page).locator(".examples .note bdi:visible").all_text_contents()
    rows = [records.ids.index(quote) for quote in quoted]
    assert {(records.groups[row], records.times[row]) for row in rows} == {("app", "2024-03-05")}
    expect(page.locator("#by-period [aria-label*='180 of 240']")).to_have_count(1)
    expect(page.locator("#by-group .point").last).to_have_attribute(
        "aria-label", re.compile("web\n10 of 30")
    )
    expect(page.locator("#themes .theme:visible b").first).to_have_text("180 documents")
    expect(page.locator("#groups [data-topic='1']:visible td")).to_have_text(
        ["70.4%", "75.0%", "33.3%"]
    )
    said = "section => getComputedStyle(section, '::before').content"
    assert "Not filtered" in page.locator("#trends").evaluate(said)

    page.locator("nav a", has_text="Quality").click()
    expect(bar).to_be_in_viewport()
    bar.get_by_role("button", name="Period").click()
    expect(bar).to_contain_text("780 of 1,014 documents")
    bar.get_by_role("button", name="Show everything").click()
    expect(bar).to_be_hidden()
    expect(page.locator("#quality h2")).to_be_in_viewport()
    expect(page.locator("#groups table:visible thead small").first).to_have_text("1,004")


def test_a_search_is_kept_by_a_name_on_the_map(page):
    page.fill("#search", "zurich")
    page.locator(".place[data-topic='0']").click()
    expect(opened(page)).to_have_id("topic-0")
    expect(page.locator("#search")).to_have_value("zurich")
    expect(page.locator("#documents li")).to_have_count(1)


def test_a_search_finds_plurals_and_alternatives(show):
    texts = ["a wheelchair", "two wheelchairs", "my luggage", "lost baggage", "one city"]
    texts += ["the cities", "a box", "this or that", "newer", "lost luggage"]
    page = show(make_result(texts, [0] * 10), address="#all")
    for query, rows in {
        "wheelchairs": [0, 1],
        "luggage OR baggage": [2, 3, 9],
        "lost luggage OR baggage": [3, 9],
        "city": [4, 5],
        "cities OR boxes": [4, 5, 6],
        "or": [7],
        "news": [],
        '"wheelchairs"': [1],
    }.items():
        page.fill("#search", query)
        expect(page.locator("#documents li p:first-child")).to_have_text([texts[r] for r in rows])


def test_focus_follows_what_is_opened(page):
    page.locator("#topic-list [data-key=topic-1]").focus()
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page.locator("#topic-0 h2")).to_be_focused()
    page.keyboard.press("Escape")
    expect(page.locator("#topic-list [data-key=topic-0]")).to_be_focused()
    page.locator("nav a", has_text="Groups").press("Enter")
    expect(page.locator("#groups h2")).to_be_focused()


def test_fast_typing_changes_the_history_only_a_few_times_a_second(page):
    page.evaluate(
        """() => {
          window.calls = [];
          for (const name of ["pushState", "replaceState"]) {
            const real = history[name].bind(history);
            history[name] = (...given) => (calls.push(performance.now()), real(...given));
          }
        }"""
    )
    page.locator("#search").press_sequentially("password " * 10)
    expect(page).to_have_url(re.compile(r"q=(password\+){10}$"))
    calls = np.array(page.evaluate("calls"))[2:]  # The first key starts a step.
    assert len(calls)
    assert (np.diff(calls) > 250).all()


def test_a_print_is_whole_and_has_its_charts(page):
    page.fill("#search", "zurich")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    page.emulate_media(media="print")
    shown = [
        page.locator(f"article.topic {part}:visible").count()
        for part in (".examples", ".chart", "mark", ".matching")
    ]
    page.emulate_media(media="screen")
    page.evaluate("dispatchEvent(new Event('afterprint'))")
    assert shown == [3, 6, 0, 0]
    expect(page.locator("#documents mark")).to_have_count(3)


def test_no_spike_is_not_told_as_no_rise(show):
    page = show(tickets(times=["2024-01-01", "2024-01-02", "2024-01-03"] * 40))
    expect(page.locator("#spikes")).to_contain_text("by more than chance explains")


def test_users_text_stays_text(show):
    script, link = "</script><script>alert(1)</script>", "<a href='#x'>a&amp;b</a>"
    text = f"{script} <img src=x onerror=alert(1)> <!-- {{{{7*7}}}} <b>bold</b>"
    result = make_result(
        [text, "card \ud800"], [0, 1], ids=[link, "2"], groups=["<b>$x$</b>", link]
    )
    result = replace(result, names=[link, script], parents=[script, link], title=text, notes=[text])
    page = show(result, address=f"#topic-0?q={text}")
    expect(page.locator("h1")).to_have_text(text)
    expect(page.locator("#topic-0 .examples p")).to_have_text([text] * 2)  # Filtered too.
    expect(page.locator("#topic-0 h2")).to_have_text(link)
    assert "<b>bold</b>" in page.locator(".word-graph text").all_text_contents()
    expect(page.locator("#by-group .label").first).to_have_text("<b>$x$</b>")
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
