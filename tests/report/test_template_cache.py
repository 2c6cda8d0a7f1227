"""Compiled templates are kept, and a cache that fails costs only time."""

import pytest

from report_results import tickets
from topicgraph.report.page import rendering
from topicgraph.report.page.writer import write_report


@pytest.fixture
def page(tmp_path, monkeypatch):
    """Writes the page as a new process would."""
    monkeypatch.setenv("TOPICGRAPH_CACHE", str(tmp_path / "cache"))

    def write():
        rendering._environment.cache_clear()
        write_report(tickets(), tmp_path / "report.html")
        return (tmp_path / "report.html").read_bytes()

    yield write
    rendering._environment.cache_clear()


def test_a_page_is_the_same_from_a_new_a_filled_and_a_damaged_cache(page, tmp_path):
    first = page()
    files = list((tmp_path / "cache" / "templates").iterdir())
    assert files
    assert page() == first
    for file in files:
        file.write_bytes(file.read_bytes()[:20])
    assert page() == first


def test_a_cache_that_cannot_be_written_stops_nothing(page, tmp_path):
    (tmp_path / "cache").write_text("a file in the folder's place")
    assert b"<main" in page()
