"""Made-up hotel reviews, each with the themes that it was written from."""

import random
from functools import cache

from topicgraph import TopicModel

THEMES = {
    "staff": (
        ["the staff", "the reception staff", "the hotel staff", "all the staff"],
        ["were friendly", "were really helpful", "were rude", "were very unhelpful"],
    ),
    "breakfast": (
        ["the breakfast", "our breakfast", "the breakfast buffet", "the cooked breakfast"],
        ["was delicious", "was excellent", "was stale", "tasted awful"],
    ),
    "parking": (
        ["parking", "the parking garage", "valet parking", "overnight parking"],
        ["is cheap", "is easy", "is expensive", "is difficult"],
    ),
    "wifi": (
        ["the wifi", "the wifi signal", "their wifi", "the wifi connection"],
        ["seemed fast", "seemed reliable", "seemed slow", "seemed unreliable"],
    ),
}
LATER = {
    "pool": (
        ["the swimming pool", "the rooftop pool", "the pool deck", "the indoor pool"],
        ["felt warm", "felt freezing", "needs towels", "smells of chlorine"],
    ),
}


def reviews(count, seed=0, themes=THEMES):
    """The texts, and for each a theme by the passage on it."""
    rng = random.Random(seed)
    texts, points = [], []
    for _ in range(count):
        chosen = rng.sample(list(themes), rng.randint(2, 3))
        said = {" ".join(map(rng.choice, themes[theme])): theme for theme in chosen}
        texts.append(rng.choice([". ", ", but ", " and ", ";  "]).join(said) + ".")
        points.append(said)
    return texts, points


TEXTS, POINTS = reviews(240)


@cache
def fitted():
    """Shared between tests: copy it before an edit."""
    return TopicModel().fit(TEXTS)
