"""Which topics show which fault. ``benchmarks/advice.py`` measures these thresholds."""

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from topicgraph.analysis.lift import cosine, lift, members, sample, top_word_lift, topic_keywords
from topicgraph.analysis.result import Result
from topicgraph.analysis.shares import by_group
from topicgraph.topics.naming.term_table import term_weight

MIN_LIFT = 1.1
AKIN_LIFT = 1.3
AKIN = 0.85
# Below this overlap, akin topics mostly share a word such as "card" and are about different things.
SAME_WORDS = 0.75
SAME_COSINE = 0.9
COPY_COSINE = 0.98
STRANGER_LIFT = 0.5
CATCH_ALL_SIZE = 1.5
CATCH_ALL_LIKENESS = 0.35
ENOUGH_DOCUMENTS = 20
MOST = 0.8


def unused(result: Result) -> np.ndarray:
    """Topics with under a tenth of an even share, and under five documents or 0.5% of them."""
    total = result.sizes.sum()
    least = min(0.1 * total / result.num_topics, max(0.005 * total, 5))
    return result.sizes < max(least, 1)


def incoherent(result: Result) -> np.ndarray:
    """Topics whose top words meet only by chance."""
    if result.vectors is not None:  # Such a topic joins synonyms, which seldom share a text.
        return np.zeros(result.num_topics, bool)
    # Not NPMI: in short texts most word pairs never meet, so good topics score below zero.
    # A topic that holds most of the corpus defines chance, and so cannot beat it.
    judged = ~unused(result) & (result.sizes < result.sizes.sum() / 2)
    return judged & (top_word_lift(result) < MIN_LIFT)


def duplicates(result: Result) -> list[list[int]]:
    """Sets of topics that are one theme, the set with the most documents first."""
    used = ~unused(result)
    # A theme that is cut at random gives topics with different top words, but their words meet
    # each other's about as often as their own. Top words alone would hide that, because the
    # model chose them for having met.
    lifts = lift(result, result.topic_word)
    within = np.maximum.outer(lifts.diagonal(), lifts.diagonal())
    akin = lifts > np.maximum(AKIN * within, AKIN_LIFT)
    # Counted in the documents, since smoothing makes a model's small topics look alike.
    presence, assignments = sample(result)
    overlap = cosine((members(assignments, result.num_topics) @ presence).sqrt())
    cosines = cosine(result.topic_word)
    linked = akin & ((overlap > SAME_WORDS) | (cosines > SAME_COSINE)) | (cosines > COPY_COSINE)
    # Kin need less overlap if they are strangers to all other topics, and no one word joins them.
    keywords = topic_keywords(result)
    for kin in _clusters(akin & np.outer(used, used)):
        others = np.setdiff1d(np.flatnonzero(used), kin)
        is_apart = (lifts[kin][:, others] < STRANGER_LIFT).all()
        if is_apart and keywords[kin].sum(axis=0).max() < len(kin):
            linked[np.ix_(kin, kin)] = True
    clusters = _clusters(linked & np.outer(used, used))
    return sorted(clusters, key=lambda cluster: -result.sizes[cluster].sum())


def pervading_word(result: Result) -> tuple[str, list[int]] | None:
    """A word in a third of the documents, and the topics whose keyword it is, if they hold most.

    One that every topic has alike is a stamp, or the subject of the whole corpus, and no theme.
    """
    presence, assignments = sample(result)
    keywords = topic_keywords(result).tocsc()
    member = members(assignments, result.num_topics)
    sizes = member.sum(axis=1)
    counts = np.bincount(presence.indices, minlength=presence.shape[1])
    for word in np.flatnonzero(counts > presence.shape[0] / 3):
        if term_weight(result.vocabulary[word]) < 1:  # Filler, such as "said" in news.
            continue
        topics = keywords[:, [word]].nonzero()[0]
        expected = sizes * counts[word] / presence.shape[0]
        is_rarer = (member @ presence[:, [word]]).toarray()[:, 0] < expected / 2
        holds_most = len(topics) > 1 and result.sizes[topics].sum() > result.sizes.sum() / 2
        if holds_most and is_rarer[sizes >= ENOUGH_DOCUMENTS].any():
            return result.vocabulary[word], sorted(topics.tolist())
    return None


def catch_alls(result: Result) -> np.ndarray:
    """Large topics whose documents have far less in common than a usual topic's."""
    presence, assignments = sample(result)
    counts = np.bincount(presence.indices, minlength=presence.shape[1])
    weighted = sparse.csr_array(presence * np.log(presence.shape[0] / (counts + 1)))
    lengths = np.sqrt((weighted**2).sum(axis=1))
    member = members(assignments, result.num_topics)
    sums = sparse.csr_array(member / np.maximum(lengths, 1e-9)) @ weighted
    sizes = member.sum(axis=1)
    # The mean TF-IDF cosine of two different documents, from the length of their sum.
    likeness = ((sums**2).sum(axis=1) - member @ (lengths > 0)) / np.maximum(sizes * (sizes - 1), 1)
    judged = sizes >= ENOUGH_DOCUMENTS
    if judged.sum() < 3:
        return np.zeros(result.num_topics, bool)
    is_large = judged & (sizes >= CATCH_ALL_SIZE * sizes.mean())
    return is_large & (likeness < CATCH_ALL_LIKENESS * np.median(likeness[judged]))


def group_words(result: Result) -> dict[int, str]:
    """The topics that stand for one group, each with the top word that only marks that group."""
    groups = by_group(result)
    if groups is None or len(groups.labels) < 2:
        return {}
    documents, found = result.corpus.presence.tocsc(), {}
    for topic in np.flatnonzero(result.sizes >= ENOUGH_DOCUMENTS).tolist():
        if not (in_topic := result.counted == topic).any():  # A sample may lack a small topic.
            continue
        in_group = groups.index == np.bincount(groups.index[in_topic]).argmax()
        if in_group[in_topic].mean() < MOST or in_group.mean() > MOST:
            continue
        for word in result.top_word_ids[topic][:3]:
            rows = documents.indices[documents.indptr[word] : documents.indptr[word + 1]]
            marked = in_group[rows].sum()
            marks_group = marked >= MOST * max(len(rows), in_group.sum())
            if marks_group and in_topic[rows].sum() >= MOST * in_topic.sum():
                found[topic] = result.vocabulary[word]
                break
    return found


def _clusters(linked: np.ndarray) -> list[list[int]]:
    """The connected sets of two or more topics."""
    count, labels = connected_components(linked, directed=False)
    clusters = (np.flatnonzero(labels == label).tolist() for label in range(count))
    return [cluster for cluster in clusters if len(cluster) > 1]
