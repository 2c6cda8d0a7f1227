"""Editing as a user does it."""

import shutil
import signal
from collections import Counter
from contextlib import ExitStack
from pathlib import Path

import pytest
from playwright.sync_api import expect

import reviews
from commands import read_json, read_rows
from editing import editing, editing_apart
from flags import contents, topicgraph
from tickets import TEXTS, fitted, id_of
from topicgraph import TopicModel


@pytest.fixture
def visit(browser):
    """Any script's error, any dialog, and any request that goes elsewhere fails the test."""
    problems = []

    def open_page(editor, width=1280):
        page = pages.enter_context(browser.new_page(viewport={"width": width, "height": 800}))
        page.set_default_timeout(90_000)
        page.on("pageerror", lambda error: problems.append(error))
        page.on("dialog", lambda dialog: (problems.append(dialog), dialog.dismiss()))
        page.on("request", lambda r: r.url.startswith(editor.address) or problems.append(r))
        page.goto(editor.address)
        return page

    with ExitStack() as pages:
        yield open_page
    assert not problems


def tree(page):
    return [" ".join(row.split()) for row in page.locator("#topic-list a").all_text_contents()]


def start(page, topic, action):
    page.locator("#topic-list .topic", has=page.get_by_text(topic, exact=True)).click()
    page.locator("article.open").get_by_role("button", name=action).click()


def choose(page, topic):
    page.locator(f".choices [value={topic}]").check()


def previewed(page):
    expect(page.locator("#preview:not([aria-busy]) .moves")).to_be_visible(timeout=90_000)
    return page.locator("#preview")


def told(page, words):
    """On the page that is loaded after the change."""
    expect(page.locator("body:not([aria-busy]) #told")).to_contain_text(words, timeout=90_000)


def make_undo_and_redo(page, words, moves, before=None):
    before = before or tree(page)
    expect(previewed(page).locator(".moves")).to_contain_text(moves)
    page.locator("#confirm").click()
    told(page, f"Done: {words}")
    after = tree(page)
    assert after != before
    page.locator("#undo").click()
    told(page, f"Undone: {words}")
    assert tree(page) == before
    page.locator("#redo").click()
    told(page, f"Redone: {words}")
    assert tree(page) == after


def test_each_edit_is_undone_and_redone_and_outlives_a_kill(visit):
    themes = "delivery", "refund", "login", "battery"
    delivery, refund, login, battery = (id_of(fitted(), theme) for theme in themes)
    sizes = Counter(fitted().assign(TEXTS)["topic_id"])
    opened = contents("march")
    with editing_apart("march") as editor:
        page = visit(editor)
        start(page, delivery, "Rename")
        page.get_by_label("Name", exact=True).fill("Post")
        make_undo_and_redo(page, "Rename", "No document moves")

        start(page, login, "Split")
        make_undo_and_redo(page, f"Split {login}", "documents will move")

        start(page, delivery, "Merge")
        choose(page, refund)
        make_undo_and_redo(page, f"Merge {refund}", f"{sizes[refund]} documents will move")

        page.locator("#regroup").click()
        page.get_by_label("Under how many parents").fill("3")
        make_undo_and_redo(page, "Regroup the topics under 3 parents", "No document moves")

        start(page, delivery, "Change parent")
        page.get_by_label("Or a new parent").fill("Money")
        make_undo_and_redo(page, f"Put {delivery}", "No document moves")

        page.fill("#search", "courier")
        page.locator("#add").click()
        previewed(page)
        page.locator("#confirm").click()
        told(page, "Done: Add T6 “courier”")
        expect(page.locator("article.open h2")).to_have_text("courier")
        page.locator("#undo").click()
        told(page, "Undone: Add")
        assert not any("T6" in row for row in tree(page))
        page.locator("#redo").click()
        told(page, "Redone: Add")

        page.locator("#topic-list .topic", has_text="Post").click()
        page.locator("article.open").get_by_role("link", name="Documents").click()
        moved = page.locator("#documents li p").first.inner_text()
        page.locator("#documents .move").first.click()
        choose(page, login)
        make_undo_and_redo(page, f"Move 1 document to {login}", "will move")

        start(page, battery, "Drop")
        make_undo_and_redo(page, f"Drop {battery}", f"{sizes[battery]} documents will move")
        start(page, login, "Rename")
        page.get_by_label("Name", exact=True).fill("Regretted")
        page.keyboard.press("Enter")
        told(page, "Regretted")
        page.locator("#undo").click()
        told(page, "Undone")
        shown = tree(page)
        size_of = page.evaluate(
            "JSON.parse(data.textContent).entries.filter(e => e.id).map(e => [e.id, e.size])"
        )
        editor.process.kill()
        page.locator("#redo").click()
        expect(page.locator("#trouble")).to_contain_text("The editor has stopped")

    topicgraph("update march-edited next.csv --text text --out next")
    rows = read_rows("next/documents.csv")
    assert Counter(row["topic_id"] for row in rows if row["topic_id"]) == dict(size_of)
    assert {row["topic_id"] for row in rows if row["text"] == moved} == {login}
    assert {row["topic_id"] for row in rows if "courier" in row["text"]} <= {"T6", login}
    topics = {row["topic_id"]: row for row in read_rows("next/topics.csv")}
    assert topics.keys() == {delivery, login, "T5", "T6"}
    assert (topics[delivery]["name"], topics[delivery]["parent"]) == ("Post", "Money")
    assert topics[login]["name"] != "Regretted"

    with editing_apart("march") as editor:
        page = visit(editor)
        assert tree(page) == shown
        page.locator("#redo").click()
        told(page, "Regretted")
        editor.process.send_signal(signal.SIGINT)
        assert "topicgraph update march-edited" in editor.process.communicate()[0]
        assert editor.process.returncode == 0
    assert "Regretted" in Path("march-edited/report.html").read_text(encoding="utf-8")
    assert contents("march") == opened


def test_the_list_shows_an_edit_before_the_new_page_has_come(visit):
    with editing("march") as editor:
        page = visit(editor)
        page.route(editor.address, lambda route: route.fulfill(status=204))
        start(page, "T1", "Merge")
        choose(page, "T2")
        previewed(page)
        page.locator("#confirm").click()
        expect(page.locator("#told")).to_contain_text("Done: Merge", timeout=90_000)
        rows = page.locator("#topic-list .topic:visible")
        at_once = sorted(rows.all_inner_texts())
        assert len(at_once) == 3
        assert sorted(visit(editor).locator("#topic-list .topic").all_inner_texts()) == at_once


def test_advice_shows_what_it_would_do_and_is_accepted_in_one_click(visit):
    with editing("april") as editor:
        page = visit(editor)
        page.get_by_role("link", name="Health check").click()
        advice = page.locator(".advice")
        expect(advice.locator("li.new").first).to_contain_text("T5", timeout=90_000)
        advice.get_by_role("button").click()
        told(page, "Done: Add T5")
        expect(page.locator("#saved")).to_have_text("Saved in april-edited", timeout=90_000)
        assert "T5" in TopicModel.load("april-edited/model").topic_ids_
        page.keyboard.press("Control+z")
        told(page, "Undone")
    assert "T5" not in TopicModel.load("april-edited/model").topic_ids_


def test_a_phone_or_a_keyboard_is_enough_and_a_stale_tab_changes_nothing(visit):
    name = "</script><img src=x onerror=alert(1)>"
    with editing("march") as editor:
        page, stale = visit(editor, width=390), visit(editor)
        page.locator("#topic-list .topic").first.press("Enter")
        for key in "Tab", "Enter":
            page.keyboard.press(key)
        page.keyboard.type(name)
        expect(previewed(page)).to_contain_text(name)
        box = page.locator("#dialog").bounding_box()
        assert 0 <= box["x"] < box["x"] + box["width"] <= 390
        page.keyboard.press("Enter")
        told(page, name[:30])
        expect(page.locator("article.open h2")).to_be_focused()
        expect(page.locator("article.open h2")).to_have_text(name)
        expect(page.locator("article.open h2")).to_be_in_viewport()

        for key in "Tab", "Tab", "Enter", "Space":
            page.keyboard.press(key)
        previewed(page)
        page.keyboard.press("Enter")
        told(page, "Done: Merge")
        assert page.evaluate("document.documentElement.scrollWidth") <= 390

        start(stale, "T1", "Rename")
        stale.get_by_label("Name", exact=True).fill("Late")
        stale.keyboard.press("Enter")
        expect(stale.locator("#preview")).to_contain_text("changed in another tab")
        stale.keyboard.press("Escape")
        stale.get_by_role("button", name="Reload").click()
        expect(stale.locator("#edits li")).to_have_count(2)

        stale.evaluate("dispatchEvent(new Event('beforeprint'))")
        stale.emulate_media(media="print")
        expect(stale.locator("article.topic .chart:visible")).to_have_count(6)
        expect(stale.locator("button:visible")).to_have_count(0)
    assert "Late" not in TopicModel.load("march-edited/model").topic_names_


def test_in_a_run_by_passage_passages_move(visit):
    reviews.fitted().write_results(reviews.TEXTS, "hotel")
    before = reviews.fitted().mentions(reviews.TEXTS)
    with editing("hotel") as editor:
        page = visit(editor)
        page.locator("#topic-list .all").click()
        page.locator("#documents .move").first.click()
        page.locator("[name=mention]").last.check()
        target = before["topic_id"][0]
        choose(page, target)
        expect(previewed(page).locator(".moves")).to_contain_text("passage")
        page.locator("#confirm").click()
        told(page, f"Done: Move 1 passage to {target}")

        page.fill("#search", "valet")
        page.locator("#add").click()
        expect(previewed(page).locator("q").first).to_contain_text("parking")
        page.locator("#confirm").click()
        told(page, "Done: Add")
    after = read_rows("hotel-edited/mentions.csv")
    last = before[before["row"] == 0].index[-1]
    assert before["topic_id"][last] != target == after[last]["topic_id"]
    added = [row["passage"] for row in after if row["topic_name"] == "valet"]
    assert len(added) >= sum("valet" in text for text in reviews.TEXTS) - 10
    assert all("parking" in passage for passage in added)


def code_by_keyboard(page, count, answer):
    """``answer(text)`` is a topic's id, or ``None``. Returns what was given to each text."""
    given = {}
    for number in range(1, count + 1):
        expect(page.locator("#coder-progress")).to_contain_text(f"Row {number} of", timeout=90_000)
        text = page.locator("#code-text").inner_text()
        given[text] = answer(text)
        for _ in page.locator("#code-chosen button").all():
            page.keyboard.press("Backspace")
        page.keyboard.type(f"{given[text]}\n\n" if given[text] else "0")
    expect(page.locator("#coder-progress")).to_contain_text(f"{count} saved")
    return given


def test_rows_are_coded_by_keyboard_to_teach_and_to_audit(visit):
    model_says = dict(zip(TEXTS, fitted().assign(TEXTS)["topic_id"], strict=True))
    with editing("march") as editor:
        page = visit(editor, width=390)
        page.get_by_role("button", name="Code the suggested rows").press("Enter")
        expect(page.locator("#code-chosen .badge")).to_have_count(1, timeout=90_000)
        taught = code_by_keyboard(page, 3, lambda text: "T1" if model_says[text] != "T1" else "T2")
        shutil.copytree("march-edited", "killed")
        page.keyboard.press("Escape")
        expect(page.locator("#coder .moves")).to_contain_text("moved", timeout=90_000)
        page.keyboard.press("Enter")
        told(page, "Saved: 3 coded rows")

        page.get_by_role("button", name="Code the blind audit").press("Enter")
        expect(page.locator("#code-chosen")).to_have_text("No topic is chosen.", timeout=90_000)
        assert page.locator("#coder").evaluate("box => box.scrollWidth <= box.clientWidth")
        audited = code_by_keyboard(page, 4, lambda text: None if "the" in text else "T3")
        page.keyboard.press("ArrowLeft")
        page.keyboard.press("ArrowLeft")
        expect(page.locator("#code-text")).to_have_text(list(audited)[2])
        page.keyboard.press("Escape")
        told(page, "Saved: 4 coded rows")
        expect(page.locator("#accuracy h2")).to_be_in_viewport()
        expect(page.locator("#edits li")).to_have_text(["Teach 3 rows", "Code 4 rows of the audit"])

        page.get_by_role("button", name="Code the blind audit").press("Enter")
        expect(page.locator("#coder-progress")).to_contain_text("Row 5 of", timeout=90_000)
    for run in "killed", "march-edited":
        answers = TopicModel.load(f"{run}/model").assign(list(taught))
        assert answers["topic_id"].tolist() == list(taught.values())
    assert read_json("march-edited/metrics.json")["audit"]["rows"] == 4
