"""``show(result)`` opens a result's page in a browser."""

import pytest

from topicgraph.report.page.writer import write_report

LAPTOP = {"width": 1280, "height": 800}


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
