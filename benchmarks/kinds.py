"""The distilled model on every kind of corpus, against its recorded scores.

    python benchmarks/kinds.py [NAME ...] [--seeds N] [--record]

Run it before any change to cleaning or discovery. It ends with status 1 if a score has fallen.
The teachers' answers are cached, so that only the first run waits for them. Labels only score.
"""

import argparse
import json
import sys
from collections.abc import Callable, Iterator
from functools import cache, partial
from pathlib import Path

import numpy as np
from sklearn.metrics import adjusted_mutual_info_score as ami
from sklearn.metrics import adjusted_rand_score as ari
from sklearn.metrics import normalized_mutual_info_score as nmi

import corpora
from common import Table, load_raw, mean_of
from topicgraph import TopicModel
from topicgraph.datasets import Records

RECORD = Path(__file__).with_name("kinds.json")
TOLERANCE = 0.005
MIXED_TOPICS = 20
LOWER_IS_BETTER = ("NMI with the language", "Unseen domain fits")

Scores = dict[str, float]


@cache
def records(texts: tuple[str, ...]) -> Records:
    """Fits on one ``Records`` share all that depends on neither the seed nor the count."""
    return Records(list(texts))


def fit(texts: list[str], seed: int, count: int | None = None, by: str | None = None) -> TopicModel:
    return TopicModel("distilled", count, random_state=seed, by=by).fit(records(tuple(texts)))


def labelled(name: str, seed: int) -> Scores:
    corpus = corpora.load(name)
    given = fit(corpus.texts, seed, corpus.count).predict(corpus.texts)
    chosen = fit(corpus.texts, seed).predict(corpus.texts)
    return {"NMI": nmi(corpus.labels, given), "AMI": ami(corpus.labels, chosen)}


def across_languages(topics_in: Callable[[str], np.ndarray]) -> Scores:
    """``topics_in`` gives the topic of each of the hotels' sentences in one language."""
    table = load_raw("hotel-parallel")
    english, *others = map(topics_in, table)
    languages = np.repeat(table.columns, len(table))
    return {
        "NMI with the language": nmi(languages, np.concatenate([english, *others])),
        "Translations agree": float(np.mean([topics == english for topics in others])),
    }


def mixed(by: str, seed: int) -> Scores:
    """Fitted on each row in one of four languages, and asked about all four."""
    model = fit(corpora.mixed_hotels(), seed, MIXED_TOPICS, by)
    return across_languages(lambda language: model.predict(load_raw("hotel-parallel")[language]))


def unchanged_by(texts: list[str], variants: list[list[str]], seed: int) -> Scores:
    """How far the topics of ``texts`` stay as they were, when each variant is fitted instead."""
    before = fit(texts, seed).predict(texts)
    after = [fit(variant, seed).predict(texts) for variant in variants]
    return {"Adjusted Rand index": float(np.mean([ari(before, topics) for topics in after]))}


def copies(seed: int) -> Scores:
    texts = corpora.sampled("banking77", 1000).texts
    return unchanged_by(texts, [texts * 30], seed)


def near_copies(seed: int) -> Scores:
    texts = corpora.sampled("banking77", 1000).texts
    forms = ("{}", "Hi, {}", "{} Thanks", "URGENT {} asap")
    return unchanged_by(texts, [[form.format(text) for text in texts for form in forms]], seed)


def links(seed: int) -> Scores:
    texts = corpora.filler().texts
    linked = corpora.with_links(texts)
    before, after = fit(texts, seed).predict(texts), fit(linked, seed).predict(linked)
    return {"Adjusted Rand index": ari(before, after)}


def one_row_less(seed: int) -> Scores:
    texts = corpora.sampled("airline", 2500).texts
    return unchanged_by(texts, [texts[:row] + texts[row + 1 :] for row in range(5)], seed)


def unseen_domains(seed: int) -> Scores:
    """Fitted on two thirds of nine domains; the mean over each choice of the tenth."""
    table = load_raw("clinc150")
    is_early = np.random.default_rng(0).random(len(table)) < 2 / 3

    def each_domain() -> Iterator[Scores]:
        for domain in sorted(set(table.parent)):
            is_seen = table.parent != domain
            model = fit(table.text[is_seen & is_early].tolist(), seed)
            yield {
                "Unseen domain fits": model.assign(table.text[~is_seen]).fits.mean(),
                "Last third fits": model.assign(table.text[is_seen & ~is_early]).fits.mean(),
            }

    return mean_of(each_domain())


KINDS: dict[str, Callable[[int], Scores]] = {
    **{name: partial(labelled, name) for name in corpora.LABELLED},
    "mixed": partial(mixed, "text"),
    "mixed-passages": partial(mixed, "passage"),
    "copies": copies,
    "near-copies": near_copies,
    "links": links,
    "one-row-less": one_row_less,
    "unseen-domains": unseen_domains,
}


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("names", nargs="*", default=list(KINDS), help=", ".join(KINDS))
    parser.add_argument("--seeds", type=int, default=3, help="1 to 3")
    parser.add_argument("--record", action="store_true", help="keep these scores to compare with")
    args = parser.parse_args()
    recorded = json.loads(RECORD.read_text(encoding="utf-8")) if RECORD.exists() else {}
    table, falls = Table(), 0
    for name in args.names:
        with corpora.cached_teachers():
            runs = [KINDS[name](seed) for seed in range(args.seeds)]
        records.cache_clear()
        for score, value in mean_of(runs).items():
            then = np.mean(recorded.get(name, {}).get(score, [np.nan])[: args.seeds])
            loss = value - then if score in LOWER_IS_BETTER else then - value
            falls += loss > TOLERANCE
            verdict = "FELL" if loss > TOLERANCE else ""
            table.add({"Corpus": name, "Score": score, "Now": value, "Recorded": then, "": verdict})
        recorded[name] = {score: [round(run[score], 4) for run in runs] for score in runs[0]}
        if args.record:
            RECORD.write_text(json.dumps(recorded, indent=1) + "\n", encoding="utf-8")
    if falls and not args.record:
        sys.exit(f"{falls} scores fell by over {TOLERANCE}.")


if __name__ == "__main__":
    main()
