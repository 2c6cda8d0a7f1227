"""Whether a run's topics are themes at all, by evidence from outside the model.

``benchmarks/spoiled.py`` measures these thresholds.
"""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from statistics import median_low
from weakref import WeakKeyDictionary

import numpy as np
from scipy.special import entr

from topicgraph.analysis.finding import Finding, joined, named, refit_with
from topicgraph.analysis.result import Result
from topicgraph.metrics.neighbor_pairs import neighbor_agreement, neighbor_pairs
from topicgraph.metrics.word_pairs import companionship
from topicgraph.support.defaults import RECOMMENDED
from topicgraph.support.matrices import membership
from topicgraph.text.cleaning.links import without_links
from topicgraph.text.in_bulk import earliest
from topicgraph.text.strings import as_text, gist
from topicgraph.text.text_languages import UNKNOWN, language_shares, text_languages
from topicgraph.wording import Message, Setting, hint

MIN_TEXTS = 100  # Fewer different texts prove nothing.
MIN_TEACHER_AGREEMENT = 0.35
MIN_WORD_AGREEMENT = 0.2
MIN_COMPANIONSHIP = 1.5
MAX_BY_LANGUAGE = 0.2
MAX_BY_LENGTH = 0.5
MAX_BY_LINKS = 0.4
MIN_TEXTS_PER_TOPIC = 8  # different ones, where the usual text has copies
MAX_FOREIGN = 0.2  # of the texts, under a teacher that knows only English

_SAMPLE = 2_000
_ROWS_SEARCHED = 50_000
_MINORITY = 0.03  # A trait that fewer texts have is not looked at.
_LENGTH_CLASSES = 3
_NOTICE_WORDS = 8
_NOTICE_ROWS = 20
_NOTICE_SHARE = 0.02
_FIT_AGAIN = Message("fit again with ", Setting("model", RECOMMENDED), " and its default settings.")
_ENGLISH_ONLY = re.compile(r"/(all|multi-qa)-(MiniLM|mpnet)|/e5-|-en\b", re.IGNORECASE)


@dataclass(frozen=True)
class Evidence:
    """Each measure is ``None`` where it could not be taken.

    Attributes:
        different_texts: How many have a topic, copies aside.
        usual_copies: The median text's rows.
        teacher_agreement: How far, beyond chance, the teacher's nearest texts share a topic.
        word_agreement: The same for the texts that share the most words.
        companionship: How many times as surprising the words' meetings are as by chance.
        by_language, by_length, by_links: How much of that trait of a text its topic gives away,
            beyond chance, from 0 to 1.
        not_english: The share of texts in another language.
    """

    different_texts: int
    usual_copies: int
    teacher_agreement: float | None = None
    word_agreement: float | None = None
    companionship: float | None = None
    by_language: float | None = None
    by_length: float | None = None
    by_links: float | None = None
    not_english: float | None = None


@dataclass(frozen=True)
class _Copies:
    """For each different text with a topic: its first row, and its number of rows."""

    rows: dict[str, int]
    counts: Counter[str]


_MEASURED: WeakKeyDictionary[Result, tuple[Evidence, _Copies]] = WeakKeyDictionary()


def evidence_of(result: Result) -> Evidence:
    return _measured(result)[0]


def doubts(result: Result) -> Iterator[Finding]:
    """The reasons not to trust a run. A cause comes before what may only follow from it."""
    found = evidence_of(result)
    teacher = str(result.metrics.get("teacher"))
    if _ENGLISH_ONLY.search(teacher) and (found.not_english or 0) > MAX_FOREIGN:
        yield _doubt(
            "wrong_teacher",
            f"{teacher} knows only English, and {found.not_english:.0%} of the texts are not.",
            hint("Fit again on these texts, and leave {sentence_encoder} out."),
        )
    if (found.by_language or 0) > MAX_BY_LANGUAGE:
        yield _doubt(
            "follows_language",
            "The topics sort the texts by their language.",
            "Unless each language has its own themes, " + _FIT_AGAIN,
        )
    if (found.by_length or 0) > MAX_BY_LENGTH:
        yield _doubt(
            "follows_length",
            "The topics sort the texts by their length.",
            "Unless the length comes with the theme, " + _FIT_AGAIN,
        )
    if (found.by_links or 0) > MAX_BY_LINKS:
        yield _doubt(
            "follows_links",
            "The topics sort the texts by whether they hold a link.",
            hint("Fit again, without links in {text.keep}."),
        )
    if _follows_copies(result, found):
        enough = found.different_texts // (2 * MIN_TEXTS_PER_TOPIC)
        yield _doubt(
            "follows_copies",
            f"The rows are copies of only {found.different_texts:,} texts, which is too few for "
            f"{result.num_topics:,} topics.",
            refit_with("Lower", enough) + ".",
        )
    if _is_below(found.companionship, MIN_COMPANIONSHIP):
        yield _doubt(
            "no_themes",
            "The words of these texts go together hardly more than shuffled words do.",
            hint("Check that {dataset.text_column} holds what people wrote, and not test data."),
        )
    if _is_below(found.teacher_agreement, MIN_TEACHER_AGREEMENT):
        yield _scattered("that the teacher finds alike", found.teacher_agreement)
    elif _is_below(found.word_agreement, MIN_WORD_AGREEMENT):
        yield _scattered("with much the same words", found.word_agreement)


def repeated_text(result: Result) -> Iterator[Finding]:
    """A whole sentence that many rows repeat word for word, as no people would."""
    found, copies = _measured(result)
    least = max(_NOTICE_ROWS, _NOTICE_SHARE * copies.counts.total(), 10 * found.usual_copies)
    common = Counter({text: count for text, count in copies.counts.items() if count >= least})
    for text, count in common.most_common():
        if len(text.split()) >= _NOTICE_WORDS or (len(text) > 20 and " " not in text):
            topic = int(result.assignments[copies.rows[text]])
            is_whole = result.streamed is None and len(result.assignments) <= _ROWS_SEARCHED
            rows = f"{count:,} rows" if is_whole else f"{count / copies.counts.total():.0%} of rows"
            yield Finding(
                "repeated_text",
                f"{rows} hold one and the same text, and swell {named(result, [topic])}.",
                "If it is an automatic notice, remove those rows and fit again.",
                (topic,),
            )
            return


def checks_made(result: Result) -> list[str]:
    """What ``doubts`` was able to test, each as a clause."""
    found = evidence_of(result)
    judges = {"the teacher": found.teacher_agreement, "their words": found.word_agreement}
    traits = {"language": found.by_language, "length": found.by_length, "links": found.by_links}
    checks = [] if found.companionship is None else ["words go together beyond chance"]
    if asked := [judge for judge, value in judges.items() if value is not None]:
        checks.append(f"texts that are alike by {joined(asked)} share a topic")
    if found.different_texts >= MIN_TEXTS:
        tested = [trait for trait, value in traits.items() if value is not None]
        checks.append(f"topics do not follow {joined([*tested, 'copies'], 'or')}")
    return checks


def checks_left_out(result: Result) -> str:
    if evidence_of(result).different_texts >= MIN_TEXTS:
        return ""
    return f"Under {MIN_TEXTS} different texts are too few to test whether the topics are themes."


def _doubt(kind: str, message: str, advice: str) -> Finding:
    return Finding(kind, message, advice, is_grave=True)


def _scattered(which: str, agreement: float | None) -> Finding:
    return _doubt(
        "scattered_neighbors",
        f"Texts {which} seldom share a topic: only {agreement:.0%} do, beyond chance.",
        "Check that the texts have themes at all. If so, " + _FIT_AGAIN,
    )


def _is_below(value: float | None, limit: float) -> bool:
    return value is not None and value < limit


def _follows_copies(result: Result, found: Evidence) -> bool:
    is_thin = MIN_TEXTS <= found.different_texts < MIN_TEXTS_PER_TOPIC * (result.sizes > 0).sum()
    return bool(is_thin and found.usual_copies > 2 and not result.misfits_apart)


def _measured(result: Result) -> tuple[Evidence, _Copies]:
    if result not in _MEASURED:
        copies = result.whatever_the_names("copies", lambda: _count_copies(result))
        evidence = result.whatever_the_names("evidence", lambda: _measure(result, copies))
        _MEASURED[result] = evidence, copies
    return _MEASURED[result]


def _text(result: Result, row: int) -> str:
    """A document as the model read it."""
    return as_text(result.records.texts[row]) if result.cleaned is None else result.cleaned[row]


def _count_copies(result: Result) -> _Copies:
    assigned = np.flatnonzero(result.assignments >= 0)
    searched = np.sort(np.random.default_rng(0).permutation(assigned)[:_ROWS_SEARCHED])
    rows = searched.tolist()
    gists = list(map(result.recall.each(gist), map(partial(_text, result), rows)))
    return _Copies(dict(zip(reversed(gists), reversed(rows), strict=True)), Counter(gists))


def _measure(result: Result, copies: _Copies) -> Evidence:
    different_texts = len(copies.rows)
    usual_copies = median_low(copies.counts.values() or [1])
    if different_texts < MIN_TEXTS:
        return Evidence(different_texts, usual_copies)
    rows = np.array([copies.rows[key] for key in earliest(copies.rows, _SAMPLE)])
    texts = [_text(result, row) for row in rows]
    topics = result.assignments[rows]

    languages = text_languages(texts, result.languages)
    shares = language_shares(languages)
    is_known = languages != UNKNOWN
    lengths = np.array([len(text.encode(errors="replace")) for text in texts])
    limits = np.quantile(lengths, np.linspace(0, 1, _LENGTH_CLASSES + 1)[1:-1])
    # Lengths that differ by little tell nothing, however well the topics keep to them.
    is_varied = np.quantile(lengths, 0.9) > 2 * np.quantile(lengths, 0.1)
    has_link = np.array([without_links(text) != text for text in texts])
    is_taught = result.metrics.get("teacher_texts", 0) >= MIN_TEXTS
    return Evidence(
        different_texts,
        usual_copies,
        teacher_agreement=result.metrics.get("teacher_agreement") if is_taught else None,
        word_agreement=neighbor_agreement(neighbor_pairs(result.corpus.presence[rows]), topics),
        companionship=companionship(texts),
        by_language=_given_away(languages[is_known], topics[is_known]),
        by_length=_given_away(np.digitize(lengths, limits), topics) if is_varied else None,
        by_links=_given_away(has_link, topics),
        not_english=sum(share for name, share in shares.items() if name not in ("en", "latin")),
    )


def _given_away(traits: np.ndarray, topics: np.ndarray) -> float | None:
    """The part of the traits' entropy that the topics explain, less what shuffled topics do."""
    classes = np.unique(traits, return_inverse=True)[1]
    sizes = np.bincount(classes)
    if len(sizes) < 2 or sizes.max() > (1 - _MINORITY) * len(classes):
        return None

    def left(topics: np.ndarray) -> float:
        table = (membership(topics, topics.max() + 1).T @ membership(classes, len(sizes))).toarray()
        shares = table / len(topics)
        return float(entr(shares).sum() - entr(shares.sum(1)).sum())

    by_chance = left(np.random.default_rng(0).permutation(topics))
    return round(1 - left(topics) / by_chance, 4) if by_chance > 1e-6 else None
