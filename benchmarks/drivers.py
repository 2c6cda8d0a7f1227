"""Tone against people's labels, and drivers against what is known to be true.

    python benchmarks/drivers.py [tone] [planted] [shuffled] [aspects] [--seeds N]

Labels and ratings only score: no fit sees them.
"""

import argparse
import itertools
import warnings
from collections.abc import Callable
from functools import cache

import numpy as np
import pandas as pd

from common import Table, data_file, load_raw
from topicgraph import TopicModel
from topicgraph.analysis.opinions import NEUTRAL
from topicgraph.errors import TopicGraphWarning

SHUFFLES = 10
# The theme of an aspect is the topic that has the most passages with one of its words.
ASPECTS = {
    "catering": "food",
    "washrooms": "washroom|toilet|bathroom|restroom",
    "wifi": "wi-?fi",
    "staff": "staff",
}
# Two themes that the lounges' reviews lack. Each sentence takes one of each list.
WHEN = ["", " today", " again", " on Monday", " this time", " as usual", " in May", " that night"]
DRIVER = (
    ["The car park", "Parking", "The parking garage", "Valet parking", "Overnight parking"],
    ["was full", "cost a fortune", "was badly lit", "was a mess", "took ages to find"],
    WHEN,
)
COMPANION = (
    ["The children's play area", "The kids' playroom", "The playground", "The kids' toy corner"],
    ["was shut", "had broken toys", "was too small", "was a mess", "had nothing for toddlers"],
    WHEN,
)


@cache
def feedback(name: str) -> pd.DataFrame:
    return pd.read_csv(data_file(f"feedback/{name}.csv.gz")).fillna({"text": ""})


@cache
def lounges_model(seed: int) -> TopicModel:
    return TopicModel(tone=True, random_state=seed).fit(feedback("lounges").text)


def tone(table: Table, seeds: range) -> None:
    """With one seed. A sentence without a topic has no tone, and counts as wrong."""
    labelled = feedback("tone")
    corpora = {source: (rows.text, rows.tone) for source, rows in labelled.groupby("source")}
    translated = load_raw("hotel-parallel")
    known = dict(zip(_letters(labelled.text), labelled.tone, strict=True))
    for language in ("de", "es", "zh"):
        corpora[f"hotels, {language}"] = translated[language], _letters(translated.en).map(known)
    for name, (texts, labels) in corpora.items():
        mentions = TopicModel(by="text", tone=True).fit(texts).mentions(texts)
        tones = mentions.groupby("row").tone.mean().reindex(range(len(texts)), fill_value=0)
        praise, blame, neither = (
            tones[labels.to_numpy() == side] for side in ("positive", "negative", "neutral")
        )
        table.add(
            {
                "Sentences": name,
                "Balanced accuracy": ((praise > 0).mean() + (blame < 0).mean()) / 2,
                "Neutral ones in the middle": (neither.abs() < NEUTRAL).mean(),
                "Others in the middle": (pd.concat([praise, blame]).abs() < NEUTRAL).mean(),
            }
        )


def _letters(texts: pd.Series) -> pd.Series:
    return texts.str.lower().str.replace(r"\W", "", regex=True)


def planted(table: Table, seeds: range) -> None:
    """A sentence on parking costs three points. One on play areas often comes with it."""
    for seed in seeds:
        rng = np.random.default_rng(seed)
        texts = feedback("lounges").text
        has_driver = rng.random(len(texts)) < 0.25
        has_companion = rng.random(len(texts)) < np.where(has_driver, 0.7, 0.05)
        starts = {}
        for name, parts, rows in (
            ("driver", DRIVER, has_driver),
            ("companion", COMPANION, has_companion),
        ):
            texts = texts.str.rstrip(". ") + ". "
            starts[name] = np.where(rows, texts.str.len(), -1)
            sentences = ["{} {}{}.".format(*words) for words in itertools.product(*parts)]
            texts = texts + np.where(rows, rng.choice(sentences, len(texts)), "")
        scores = np.clip(np.round(7 - 3 * has_driver + rng.normal(0, 1.2, len(texts))), 0, 10)

        model = TopicModel(tone=True, random_state=seed).fit(texts)
        mentions = model.mentions(texts)
        drivers = model.drivers(texts, scores).set_index("topic_id")
        for name, start in starts.items():
            topic = mentions.topic_id[mentions.start == start[mentions.row]].mode()[0]
            found = drivers.loc[topic, ["name", "size", "mean_score", "effect", "low", "high"]]
            table.add({"seed": seed, "theme": name, "planted in": int((start >= 0).sum()), **found})


def shuffled(table: Table, seeds: range) -> None:
    reviews = feedback("lounges")
    for seed in seeds:
        rng = np.random.default_rng(seed)
        scores = (rng.permutation(reviews.score) for _ in range(SHUFFLES))
        found = pd.concat(lounges_model(seed).drivers(reviews.text, one) for one in scores)
        found = found.dropna(subset="effect")
        missed = ((found.low > 0) | (found.high < 0)).mean()
        table.add({"seed": seed, "Intervals": len(found), "Leave out zero": missed})


def aspects(table: Table, seeds: range) -> None:
    """The correlation of a theme's tone in a review with each of the review's four ratings."""
    reviews = feedback("lounges")
    for seed in seeds:
        mentions = lounges_model(seed).mentions(reviews.text)
        places = zip(reviews.text[mentions.row], mentions.start, mentions.end, strict=True)
        passages = pd.Series([text[start:end] for text, start, end in places])
        for aspect, words in ASPECTS.items():
            topic = mentions.topic_id[passages.str.contains(words, case=False)].mode()[0]
            own = mentions[mentions.topic_id == topic]
            found = reviews[list(ASPECTS)].corrwith(own.groupby("row").tone.mean())
            about = {"seed": seed, "aspect": aspect, "topic": own.topic_name.iloc[0]}
            table.add({**about, **found, "follows its own": found.idxmax() == aspect})


CHECKS: dict[str, Callable[[Table, range], None]] = {
    check.__name__: check for check in (tone, planted, shuffled, aspects)
}


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("checks", nargs="*", default=list(CHECKS), help=", ".join(CHECKS))
    parser.add_argument("--seeds", type=int, default=3)
    given = parser.parse_args()
    warnings.simplefilter("ignore", TopicGraphWarning)  # The lounges have scores off the scale.
    for name in given.checks:
        print(f"\n{name}\n")
        CHECKS[name](Table(), range(given.seeds))


if __name__ == "__main__":
    main()
