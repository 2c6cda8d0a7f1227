"""A feature adds to the page from files of its own."""

import shutil
from importlib.resources import files

from jinja2 import FileSystemLoader
from playwright.sync_api import expect

from report_results import tickets
from topicgraph.report.page import rendering, writer
from topicgraph.report.page.sections import Section

TEMPLATE = """
{% macro section(own) %}<p id="extra">{{ own.word }} {{ result.total }}</p>{% endmacro %}
{% macro topic(own, entry) %}<p class="extra">{{ parts.share(entry) }}</p>{% endmacro %}
"""
SCRIPT = "hooks.document.push((item, row) => item.append(`length ${own[row]}`));"


def test_a_section_fills_its_places_and_hooks(show, tmp_path, monkeypatch):
    assets = shutil.copytree(str(files("topicgraph.report") / "assets"), tmp_path / "assets")
    (assets / "extra.html").write_text(TEMPLATE)
    (assets / "extra.js").write_text(SCRIPT)
    monkeypatch.setattr(rendering, "files", lambda package: tmp_path)
    environment = rendering._environment.__wrapped__("topicgraph.report")
    environment.loader = FileSystemLoader(assets)
    monkeypatch.setattr(rendering, "_environment", lambda package: environment)

    def lengths(source):
        texts = source.result.records.texts
        return {"word": "<b>", "data": [len(texts[row]) for row in source.rows]}

    sections = [Section("extra", lengths), Section("absent", lambda source: None)]
    monkeypatch.setattr(writer, "SECTIONS", sections)
    result = tickets()
    page = show(result)
    expect(page.locator("#extra")).to_have_text("<b> 120")
    expect(page.locator(".extra:visible")).to_have_text("41.7%")
    page.get_by_role("link", name="Documents 50").click()
    first = page.locator("#documents li").first
    expect(first).to_contain_text(f"length {len(result.records.texts[0])}")
