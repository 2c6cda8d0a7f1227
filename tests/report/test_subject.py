"""The thing that is reviewed is nothing to fix."""

import random

import numpy as np
import pytest

from reviews import THEMES
from topicgraph import TopicModel
from topicgraph.analysis.subject import is_kind_of, reviewed_thing
from topicgraph.text.corpus import Corpus


@pytest.mark.parametrize(
    ("topics", "silent_texts", "rival", "expected"),
    [
        ([0, 1, 2, 0, 1, 2], 3, 4, 0),
        ([0, 0, 0, 0, 1, 2], 3, 4, None),  # It is one topic's own word.
        ([0, 1, 2, 0, 1, 2], 4, 4, None),  # Too few texts have it.
        ([0, 1, 2, 0, 1, 2], 3, 5, None),  # Another is nearly as common.
    ],
)
def test_the_thing_is_everywhere(topics, silent_texts, rival, expected):
    said = [[0, 1]] * rival + [[0]] * (6 - rival) + [[2]] * silent_texts
    presence = Corpus.from_lists(said).presence
    assert reviewed_thing(presence, presence, np.array(topics + [3] * silent_texts)) == expected


def test_a_kind_of_the_thing_is_the_thing_and_a_part_of_it_is_not():
    names = ["hotel", "star hotel", "parking at hotel", "hotel room", "aparthotel"]
    assert [name for name in names if is_kind_of(name, "hotel")] == names[:2]


def test_the_hotel_is_not_what_to_fix_first(tmp_path):
    rng = random.Random(0)
    texts, scores = [], []
    for _ in range(400):
        sides = {theme: rng.randrange(4) for theme in rng.sample(list(THEMES), rng.randint(2, 3))}
        said = [f"{rng.choice(THEMES[t][0])} at the hotel {THEMES[t][1][sides[t]]}" for t in sides]
        score = 9 - 3 * (sides.get("parking", 0) > 1) - rng.randrange(3)
        verdicts = ["awful", "terrible", "horrible"] if score < 8 else ["great", "lovely", "superb"]
        said += [f"This hotel is {rng.choice(verdicts)}"] * (rng.random() < 0.7)
        texts.append(". ".join(said) + ".")
        scores.append(score)
    model = TopicModel(by="passage")
    fixes = model.write_results(texts, tmp_path, fit=True, scores=scores)["score"]["to_fix"]
    names = dict(zip(model.topic_ids_, model.topic_names_, strict=True))
    assert "hotel" in names.values()
    assert "hotel" not in map(names.get, fixes)
    assert "parking" in names[fixes[0]]
    model.rename_topics({"hotel": "The building"})
    again = model.write_results(texts, tmp_path / "again", scores=scores)["score"]["to_fix"]
    assert "hotel" in map(names.get, again)
