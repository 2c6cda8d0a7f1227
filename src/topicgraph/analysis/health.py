"""What may be wrong with a fitted model, and the one step to take about it."""

from collections.abc import Iterable, Iterator, Sequence
from weakref import WeakKeyDictionary

import numpy as np

from topicgraph.analysis import symptoms, trust
from topicgraph.analysis.finding import Finding, named, quoted, refit_with
from topicgraph.analysis.lift import WORDS_SHOWN
from topicgraph.analysis.result import Result
from topicgraph.support.defaults import RECOMMENDED, TRAINED
from topicgraph.text.strings import one_line
from topicgraph.topics.edits import Drop, Merge, Split, Update
from topicgraph.wording import Message, Setting, hint

MAX_FINDINGS = 5
MAX_UNASSIGNED = 0.05
MAX_MISFITS = 0.15  # About 5% of the texts that a model was fitted on do not fit it either.
MIN_TOKENS_KEPT = 0.5  # Of those that are not stop words.
MAX_TOPIC_SHARE = 0.9
MIN_THETA_SPREAD = 0.02
# A new fit changes every topic, which is worth it only if this part of them are spare.
MANY_SPARE = 0.2


# The page, the terminal and metrics.json all ask.
_CHECKED: WeakKeyDictionary[Result, list[Finding]] = WeakKeyDictionary()


def check_health(result: Result) -> list[Finding]:
    """At most five findings, gravest first. A healthy model has none."""
    if result not in _CHECKED:
        _CHECKED[result] = _findings(result)[:MAX_FINDINGS]
    return list(_CHECKED[result])


def what_was_checked(result: Result) -> str:
    """A sentence for the reader who is told that no problem was found."""
    if result.misfits_apart:
        own = ["the new texts fit the topics"]
    else:
        faults = (
            "a duplicate or unused" if result.passages else "a catch-all, a duplicate or unused"
        )
        own = [f"no {'found ' * bool(result.in_frame)}topic is {faults}"]
    checks = [*trust.checks_made(result.units), *own, "few rows lack a topic"]
    caveat = trust.checks_left_out(result.units)
    return f"Checked that {'; that '.join(checks[:-1])}; and that {checks[-1]}. {caveat}".strip()


def _findings(result: Result) -> list[Finding]:
    texts, result = result, result.units  # Topics are judged by what they were given to.
    doubts = list(trust.doubts(result))
    if texts.misfits_apart:  # A topic is not at fault for being rare in one month's texts.
        return [*doubts, *_misfits(texts), *_unassigned_documents(texts)]
    of_input = [
        *trust.repeated_text(texts),
        *_unassigned_documents(texts),
        *_lost_words(result.filters),
    ]
    if doubts := [*_collapsed(result), *doubts]:  # Then nothing else about the topics means much.
        return doubts + of_input

    clusters = symptoms.duplicates(result)
    dominant = list(_dominant_theme(result, clusters))
    # Passages are too short to share words: "soup" and "sandwiches" are one theme all the same.
    catch_alls = [] if texts.passages else _catch_alls(result)
    weighty = [*_group_topics(result), *dominant, *catch_alls]
    # The user's codes are as they must be, however rare, broad or alike.
    codes = set(np.flatnonzero(result.in_frame).tolist())
    weighty = [finding for finding in weighty if codes.isdisjoint(finding.topics)]
    # No topic gets two steps, and fewer topics are never advised beside more.
    blamed = {topic for finding in weighty for topic in finding.topics} | codes
    clusters = [cluster for cluster in clusters if blamed.isdisjoint(cluster)]
    blamed.update(*clusters)
    unused, incoherent = (
        [topic for topic in np.flatnonzero(found).tolist() if topic not in blamed]
        for found in (symptoms.unused(result), symptoms.incoherent(result))
    )
    spare = len(unused) + sum(len(cluster) - 1 for cluster in clusters)
    enough = max(result.num_topics - spare, 2)
    lower = not weighty and spare >= MANY_SPARE * result.num_topics and enough < result.num_topics
    fewer = refit_with("Lower", enough) if lower and not codes else ""

    rest = [*_unused(result, unused, fewer), *_incoherent(result, incoherent), *of_input]
    room = max(MAX_FINDINGS - len(weighty) - len(rest), 1)
    return weighty + [_duplicates(result, cluster, fewer) for cluster in clusters[:room]] + rest


def _collapsed(result: Result) -> Iterator[Finding]:
    rows = np.flatnonzero(result.assignments >= 0)
    if result.num_topics < 2 or len(rows) < 20 or result.in_frame:
        return
    theta = result.theta[rows[:: len(rows) // 5000 + 1]]
    spread = np.abs(theta - theta.mean(axis=0)).sum(axis=1).mean() / 2
    largest = int(result.sizes.argmax())
    share = result.sizes[largest] / result.sizes.sum()
    other = Setting("model", TRAINED if result.model_name == RECOMMENDED else RECOMMENDED)
    advice = Message("Unless the documents really are all alike, fit again with ", other, ".")
    # Beside topics that are in use, a very large one is only a very large theme.
    if share > MAX_TOPIC_SHARE and symptoms.unused(result).mean() >= 0.5:
        message = f"{named(result, [largest])} takes {share:.0%} of the assigned documents."
        yield Finding("collapsed", message, advice, (largest,), is_grave=True)
    elif spread < MIN_THETA_SPREAD:
        message = "Every document gets nearly the same topic proportions."
        yield Finding("collapsed", message, advice, is_grave=True)


def _group_topics(result: Result) -> Iterator[Finding]:
    if found := symptoms.group_words(result):
        words = tuple(dict.fromkeys(found.values()))
        yield Finding(
            "group_topics",
            f"The group column is only repeated by {named(result, list(found))}, "
            f"through {quoted(words)}.",
            _ignore(words),
            tuple(found),
            words,
        )


def _dominant_theme(result: Result, clusters: list[list[int]]) -> Iterator[Finding]:
    if clusters and result.sizes[clusters[0]].sum() > result.sizes.sum() / 2:
        theme, subject = clusters[0], "One theme"
    elif found := symptoms.pervading_word(result):
        theme, subject = found[1], f"One theme, {quoted([found[0]])},"
    else:
        return
    yield Finding(
        "dominant_theme",
        f"{subject} fills {named(result, theme)}. They hold "
        f"{result.sizes[theme].sum() / result.sizes.sum():.0%} of the assigned documents, so "
        "smaller themes may have no topic of their own.",
        refit_with("Raise", result.num_topics + len(theme)) + ".",
        tuple(theme),
    )


def _catch_alls(result: Result) -> Iterator[Finding]:
    if not (topics := np.flatnonzero(symptoms.catch_alls(result)).tolist()):
        return
    topic = max(topics, key=lambda topic: result.sizes[topic])
    rows = np.flatnonzero(result.counted == topic)
    shown = result.corpus.presence[rows][:, result.top_word_ids[topic][:WORDS_SHOWN]]
    if result.can_split:
        advice = Message("Split it: ", Split(result.topic_ids[topic]), ".")
    else:
        better = Setting("model", RECOMMENDED)
        advice = Message("Fit again with ", better, ", which relates texts that share no word.")
    yield Finding(
        "catch_all",
        f"{named(result, [topic])} is a catch-all. Its {result.sizes[topic]:,} documents have "
        f"little in common, and {np.mean(shown.sum(axis=1) == 0):.0%} of them have none of its "
        "top words.",
        advice,
        (topic,),
    )


def _duplicates(result: Result, topics: list[int], fewer: str) -> Finding:
    opening = Message(fewer, ", or keep this fit and merge them: ") if fewer else "Merge them: "
    return Finding(
        "duplicate_topics",
        f"{named(result, topics)} are one theme.",
        Message(opening, Merge([_ids(result, topics)]), "."),
        tuple(topics),
    )


def _unused(result: Result, topics: list[int], fewer: str) -> Iterator[Finding]:
    if topics:
        unless = "these are rare themes that you want"
        drop = Message(f"Drop them, unless {unless}: ", Drop(_ids(result, topics)), ".")
        yield Finding(
            "unused_topics",
            f"Few documents or none are in {named(result, topics)}.",
            Message(fewer, f", unless {unless}.") if fewer else drop,
            tuple(topics),
        )


def _incoherent(result: Result, topics: list[int]) -> Iterator[Finding]:
    if topics:
        yield Finding(
            "incoherent_topics",
            f"The top words of {named(result, topics)} meet only by chance.",
            hint("Fit again with the filler among them in {text.stop_words}."),
            tuple(topics),
        )


def _misfits(result: Result) -> Iterator[Finding]:
    if result.apart.misfits > max(MAX_MISFITS * result.total, symptoms.ENOUGH_DOCUMENTS):
        yield Finding(
            "misfit_documents",
            f"{result.apart.misfits / result.total:.0%} of the documents are unlike every topic.",
            Message("Add topics for them: ", Update(), "."),
        )


def _unassigned_documents(result: Result) -> Iterator[Finding]:
    # A review may well be of no theme: "Thank you!"
    without = result.statuses["no_theme"] + result.statuses["no_code"]
    if result.apart.unassigned - without <= MAX_UNASSIGNED * result.total:
        return
    causes = {
        "empty": ("empty", hint("Check that {dataset.text_column} names the right column.")),
        "only_stop_words": (
            "with only stop words",
            hint("Check that {text.language} is the right one."),
        ),
        "no_known_words": ("with no known word", _keep_rare_words(result.filters)),
    }
    counts = result.statuses
    lacking = sum(counts[key] for key in causes)
    reasons = ", ".join(f"{counts[key]:,} {why}" for key, (why, _) in causes.items() if counts[key])
    yield Finding(
        "unassigned_documents",
        f"No topic for {lacking / result.total:.0%} of the documents: {reasons}.",
        causes[max(causes, key=counts.__getitem__)][1],
    )


def _lost_words(filters: dict[str, int]) -> Iterator[Finding]:
    kept, seen = filters.get("tokens_kept", 0), filters.get("tokens_seen", 0)
    if kept >= MIN_TOKENS_KEPT * seen:
        return
    causes = {
        "removed_by_min_df": ("too rare", _keep_rare_words(filters)),
        "removed_by_max_words": ("over the limit", hint("Raise {text.max_words}, and fit again.")),
        "removed_by_max_df": ("too common", hint("Raise {text.max_df}, and fit again.")),
    }
    removed = {key: filters[key] for key in causes if filters.get(key)}
    counts = ", ".join(f"{count:,} {causes[key][0]}" for key, count in removed.items())
    yield Finding(
        "lost_words",
        f"The vocabulary covers {kept / seen:.0%} of the text. Words left out: {counts or 'none'}.",
        causes[max(causes, key=lambda key: removed.get(key, 0))][1],
    )


def _keep_rare_words(filters: dict[str, int]) -> str:
    lower = Setting("text.min_df", max(filters.get("min_df", 1) // 2, 1))
    return Message("Fit again on these texts with ", lower, ".")


def _ids(result: Result, topics: Iterable[int]) -> list[str]:
    return [result.topic_ids[topic] for topic in topics]


def _ignore(words: Sequence[str]) -> str:
    listed = [one_line(word, 40) for word in words]
    return Message("Fit again with ", Setting("text.stop_words", listed), ".")
