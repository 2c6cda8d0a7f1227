"""Made-up reviews with scores from 0 to 10, of which it is known what moves them."""

import copy
import random
from functools import cache

from reviews import THEMES, fitted

DRIVER, COMPANION = "parking", "wifi"


def scored_reviews(count, seed=0):
    """Parking costs three points however it is spoken of, and the wifi often comes with it.

    Praise of the staff gains a point, and a complaint of them loses one.
    """
    rng = random.Random(seed)
    texts, scores = [], []
    while len(texts) < count:
        chosen = [theme for theme in ("staff", "breakfast", DRIVER) if rng.random() < 0.45]
        chosen += [COMPANION] * (rng.random() < (0.8 if DRIVER in chosen else 0.15))
        said = {theme: list(map(rng.choice, THEMES[theme])) for theme in chosen}
        score = 7.5 - 3 * (DRIVER in said) + rng.gauss(0, 0.8)
        if "staff" in said:
            score += 1 if said["staff"][1] in THEMES["staff"][1][:2] else -1
        if said:
            texts.append(". ".join(map(" ".join, said.values())) + ".")
            scores.append(min(max(round(score), 0), 10))
    return texts, scores


TEXTS, SCORES = scored_reviews(700)


def topic_of(model, theme):
    return model.assign([" ".join(part[0] for part in THEMES[theme])])["topic_id"][0]


@cache
def with_tone(folder):
    """The reviews' model after a run with scores in ``folder``. Copy it before an edit."""
    model = copy.deepcopy(fitted())
    model.write_results(TEXTS, folder, scores=SCORES)
    return model
