"""Coherence: whether a topic's top words occur together.

The formulas are gensim's, but for :func:`lau_npmi`. A word that the documents lack earns its topic
nothing and is reported. A topic of fewer than two words has no pair to score, and gets 0.
"""

from collections.abc import Callable, Iterable, Sequence

import numpy as np

from topicgraph.metrics.score import TOP_WORDS, Score, Topics, top_words
from topicgraph.metrics.windows import Cooccurrence, count_windows, index_documents

EPSILON = 1e-12
C_V_WINDOW = 110
LAU_WINDOW = 20
_GIVEN = "the given corpus"
Documents = Iterable[Sequence[str]]


def npmi(
    topics: Topics, documents: Documents, *, window: int | None = None, top_n: int = TOP_WORDS
) -> Score:
    """Mean normalised pointwise mutual information of each topic's word pairs, from -1 to 1.

    Args:
        topics: Word lists, best word first.
        documents: Token lists: the training texts, or a reference corpus. Read once.
        window: The length of a sliding window. By default a document is one window.
        top_n: How many words of each topic count.
    """
    return npmi_score(_count(topics, documents, window, top_n), _GIVEN, window, top_n)


def lau_npmi(
    topics: Topics, documents: Documents, *, window: int = LAU_WINDOW, top_n: int = TOP_WORDS
) -> Score:
    """NPMI as the scripts of Lau, Newman and Baldwin (2014) count it: the GraphBTM paper's score.

    It differs from :func:`npmi` in two ways. The window overhangs each document's ends, and a pair
    that shares no window scores 0. So such a pair beats one that meets less often than by chance.
    The documents need their order of words.
    """
    words = top_words(topics, top_n)
    counts = count_windows(words, *index_documents(documents, words), window, overhang=True)
    return lau_npmi_score(counts, _GIVEN, window, top_n)


def umass(topics: Topics, documents: Documents, *, top_n: int = TOP_WORDS) -> Score:
    """Mean log probability that a document with a topic's word holds a lower-ranked one too."""
    return umass_score(_count(topics, documents, None, top_n), _GIVEN, top_n)


def c_v(
    topics: Topics, documents: Documents, *, window: int = C_V_WINDOW, top_n: int = TOP_WORDS
) -> Score:
    """Mean cosine between each word's NPMI with the topic's words and the sum of those vectors."""
    return c_v_score(_count(topics, documents, window, top_n), _GIVEN, window, top_n)


def npmi_score(
    counts: Cooccurrence, source: str, window: int | None = None, top_n: int = TOP_WORDS
) -> Score:
    unit = f"sliding windows of {window} tokens" if window else "whole documents"
    protocol = (
        f"Mean NPMI over the pairs of each topic's top {top_n} words, counted over {unit} of "
        f"{source}, with epsilon 1e-12; a pair with a missing word scores -1."
    )
    return _mean_over_topics(_topic_npmi, counts, protocol)


def lau_npmi_score(
    counts: Cooccurrence, source: str, window: int = LAU_WINDOW, top_n: int = TOP_WORDS
) -> Score:
    protocol = (
        f"Mean NPMI over the pairs of each topic's top {top_n} words, counted over sliding windows "
        f"of {window} tokens that overhang the ends of each document of {source}; a pair that "
        "shares no window scores 0."
    )
    return _mean_over_topics(_topic_lau_npmi, counts, protocol)


def umass_score(counts: Cooccurrence, source: str, top_n: int = TOP_WORDS) -> Score:
    protocol = (
        f"Mean log P(word | higher-ranked word) over the pairs of each topic's top {top_n} words, "
        f"counted over whole documents of {source}, with epsilon 1e-12; a pair with a missing "
        "word scores log(epsilon)."
    )
    return _mean_over_topics(_topic_umass, counts, protocol)


def c_v_score(
    counts: Cooccurrence, source: str, window: int = C_V_WINDOW, top_n: int = TOP_WORDS
) -> Score:
    protocol = (
        f"C_V of each topic's top {top_n} words, counted over sliding windows of {window} tokens "
        f"in {source}, so not comparable with Palmetto's; a missing word scores 0."
    )
    return _mean_over_topics(_topic_c_v, counts, protocol)


def _count(topics: Topics, documents: Documents, window: int | None, top_n: int) -> Cooccurrence:
    words = top_words(topics, top_n)
    return count_windows(words, *index_documents(documents, words), window)


def _mean_over_topics(
    measure: Callable[[np.ndarray], float], counts: Cooccurrence, protocol: str
) -> Score:
    per_topic = [measure(joint) if len(joint) > 1 else 0.0 for joint in counts.joint]
    return Score(float(np.mean(per_topic)), protocol, per_topic, counts.missing_words)


def _pair_npmi(joint: np.ndarray, missing: float) -> np.ndarray:
    expected = np.outer(joint.diagonal(), joint.diagonal())
    pmi = np.log((joint + EPSILON) / np.where(expected > 0, expected, 1))
    return np.where(expected > 0, pmi / -np.log(joint + EPSILON), missing)


def _topic_npmi(joint: np.ndarray) -> float:
    return float(_pair_npmi(joint, missing=-1)[np.triu_indices(len(joint), 1)].mean())


def _topic_lau_npmi(joint: np.ndarray) -> float:
    pairs = np.where(joint > 0, _pair_npmi(joint, missing=0), 0)
    return float(pairs[np.triu_indices(len(joint), 1)].mean())


def _topic_umass(joint: np.ndarray) -> float:
    higher, lower = np.triu_indices(len(joint), 1)
    single = joint.diagonal()
    given = np.where(single[higher] * single[lower] > 0, single[higher], 1)
    return float(np.log((joint[higher, lower] + EPSILON) / given).mean())


def _topic_c_v(joint: np.ndarray) -> float:
    context = _pair_npmi(joint, missing=0)
    topic = context.sum(axis=0)
    norms = np.linalg.norm(context, axis=1) * np.linalg.norm(topic)
    return float((context @ topic / np.where(norms > 0, norms, 1)).mean())
