"""What the page holds, read without a browser."""

import json
import re
from dataclasses import replace

import numpy as np
import pytest

from report_results import eventful, make_result, themed_texts, tickets
from topicgraph.report.page import page_rows
from topicgraph.report.page.document_map import document_map
from topicgraph.report.page.layout import word_graphs
from topicgraph.report.page.rendering import COLOURS
from topicgraph.report.page.writer import write_report
from topicgraph.sweeps.sweep_jobs import write_record


@pytest.fixture
def written(tmp_path):
    def write(result, **options):
        write_report(result, tmp_path / "report.html", **options)
        return (tmp_path / "report.html").read_text(encoding="utf-8")

    return write


def data_of(page):
    return json.loads(re.search(r'id="data">(.*?)</script>', page, re.DOTALL)[1])


def test_a_private_page_has_no_text_or_id(written):
    result = eventful()
    result.records.texts = [f"Confidential {text}" for text in result.records.texts]
    for examples in True, False:
        page = written(result, examples=examples)
        for private in "Confidential", "case-7", "pet insurance", "Zürich":
            assert (private in page) == examples


def test_whatever_is_quoted_is_masked(written):
    result = eventful()
    result.records.texts = [f"ann@example.org {text}" for text in result.records.texts]
    assert "ann@example.org" in written(result)
    assert "ann@example.org" not in written(replace(result, mask=True))


@pytest.mark.parametrize("filler", ["word ", "長", "<"])
def test_a_large_file_is_sampled_to_fit_and_the_page_says_so(written, monkeypatch, filler):
    monkeypatch.setattr(page_rows, "MAX_BYTES", 20_000 + 3 * page_rows.TOPIC_BYTES)
    result = tickets(ids=[str(row) for row in range(120)])
    result.records.texts = [f"{row} {filler * 100}" for row in range(120)]
    page = written(result)
    rows, points = data_of(page)["rows"], data_of(page)["map"]
    assert f"a random sample of {len(rows['ids'])} of the 120 documents" in page
    assert 18_000 < len(re.search(r'"rows":{.*?"texts":.*?]', page)[0].encode()) <= 20_000
    assert rows["codes"] == [result.assignments[int(text.split()[0])] for text in rows["texts"]]
    assert points["codes"] == [rows["codes"][row] for row in points["rows"]]


def test_a_report_of_documents_that_have_no_topic_is_written(written):
    result = tickets(groups=["web"] * 120, times=["2024", "2025", "2026"] * 40)
    result = replace(result, assignments=np.full(120, -1), status=np.full(120, 4))
    assert "Non-answers: 120" in written(result)


def test_only_the_report_of_a_sweeps_job_links_back(written, tmp_path):
    assert "sweep.html" not in written(tickets())
    write_record(tmp_path, {}, None)
    assert 'href="../sweep.html"' in written(tickets())


@pytest.mark.parametrize("colour", COLOURS)
def test_badges_have_the_contrast_that_wcag_asks(colour):
    channels = np.array(list(bytes.fromhex(colour[1:]))) / 255
    linear = np.where(channels <= 0.04045, channels / 12.92, ((channels + 0.055) / 1.055) ** 2.4)
    assert 1.05 / (linear @ [0.2126, 0.7152, 0.0722] + 0.05) >= 4.5


def test_a_word_graph_links_the_words_that_share_the_topics_documents():
    result = make_result(["a b", "a b", "a b", "c d", "a d"], [0, 0, 0, 0, 1])
    words = result.top_words[0]
    links = {
        "".join(sorted(words[a] + words[b])): n for a, b, _, n in word_graphs(result)[0]["links"]
    }
    assert links == {"ab": 3, "cd": 1}


def test_on_the_map_topics_lie_apart_and_like_documents_together():
    texts, themes = themed_texts([100, 100, *range(5, 100, 5)])
    result = make_result(texts, np.maximum(themes - 1, 0))  # Topic 0 holds two themes.
    centres, radii, places = document_map(result, np.arange(len(texts)))
    gaps = np.abs(centres[:, None] - centres) - radii[:, None] - radii
    assert gaps[~np.eye(20, dtype=bool)].min() > 0
    assert (np.abs(places - centres[result.assignments]) <= radii[result.assignments]).all()
    nearest = np.abs(places[:200, None] - places[:200]).argsort(axis=1)[:, 1]
    assert (themes[nearest] == themes[:200]).mean() > 0.9


def test_a_week_is_told_by_its_first_day(written):
    page = written(tickets(times=["2024-01-03", "2024-02-14"] * 60))
    assert "From the week of 2024-01-01 to the week of 2024-02-12" in page
