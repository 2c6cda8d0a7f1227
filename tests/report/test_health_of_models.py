"""The health check's thresholds, against trained models."""

import numpy as np
import pytest

from report_results import themed_texts
from topicgraph import TopicModel


@pytest.fixture(params=["spectral", "dwgtm"])
def settings(request):
    if request.param == "dwgtm":
        return {"model": "dwgtm", "word_vectors": "none"}
    return {"model": "spectral"}


def kinds(model, docs):
    return {finding.kind for finding in model.health(docs)}


def test_three_themes_in_three_topics_are_recovered_and_healthy(settings):
    docs, themes = themed_texts([200] * 3)
    model = TopicModel(num_topics=3, **settings).fit(docs)
    assert (
        len(set(zip(themes, model.predict(docs), strict=True)))
        == len(set(model.predict(docs)))
        == 3
    )
    assert not kinds(model, docs)


def test_three_themes_in_twelve_topics_are_reported(settings):
    docs, _ = themed_texts([200] * 3)
    if settings["model"] == "dwgtm":  # The tied variant gives each part of a theme its own words.
        options = {"variant": "paper", "init": "spectral", "ranking": "cohesion"}
        settings |= {"model_options": options, "max_epochs": 10}
    findings = TopicModel(num_topics=12, **settings).fit(docs).health(docs)
    spare = [f for f in findings if f.kind in ("duplicate_topics", "unused_topics")]
    assert len({topic for finding in spare for topic in finding.topics}) >= 9
    assert all("num_topics" in finding.advice for finding in spare)


def test_small_themes_beside_a_large_one_are_found_or_the_large_one_is_reported(settings):
    docs, themes = themed_texts([1400] + [100] * 5 + [20] * 5)
    model = TopicModel(num_topics=11, **settings).fit(docs)
    counts = np.zeros((11, 11))
    np.add.at(counts, (themes, model.predict(docs)), 1)
    all_found = set(counts.argmax(axis=0)) == set(range(11))
    assert all_found or "dominant_theme" in kinds(model, docs)
