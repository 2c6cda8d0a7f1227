"""What many say in the very same words: a point such as "No parking", or a pick list's answer.

Only different texts are clustered, and such a theme has too few of those to be found. It would
then swell the nearest cluster, and take its name.
"""

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from topicgraph.models.distilled.themes import MOST_THEMES
from topicgraph.support.matrices import membership, unit
from topicgraph.text.corpus import Corpus
from topicgraph.text.judgements import judgements
from topicgraph.text.strings import gist
from topicgraph.text.tokens.scanner import keep_tokens
from topicgraph.topics.naming.term_table import term_weight
from topicgraph.training.data import TrainingData

_LEAST_WEIGHT, _LEAST_SHARE = 6, 0.003  # A theme needs so many mentions, and this share of all.
# Most copies of whole texts are retweets and resent tickets, which make no theme. One that does
# has this share of the rows, and so many times the usual text's copies.
_STOCK_SHARE, _STOCK_COPIES = 0.02, 6
_SHARE_OF_CLUSTER = 1 / 3  # With so many of its rows, one text would name it.
_FOREIGN = 0.25  # A term is foreign to a cluster if under this share of its texts have it.


def part_refrains(
    clusters: np.ndarray, vectors: np.ndarray, data: TrainingData, rows: np.ndarray
) -> np.ndarray:
    """Passages that are often repeated, and out of place, get a new cluster for each subject.

    ``clusters`` has that of each different passage at ``rows``, or -1.
    """
    subjects = _subject_terms(data, rows)
    weights = np.array([data.writers.get(gist(data.texts[row]), 1) for row in rows])
    is_stray = _is_out_of_place(clusters, vectors, subjects.presence)
    strays = np.flatnonzero((weights > 1) & is_stray & (subjects.lengths > 0))
    least = max(_LEAST_WEIGHT, _LEAST_SHARE * weights.sum())
    parted = clusters.copy()
    while len(strays) and parted.max() + 1 < MOST_THEMES:
        left = subjects.select(strays)
        is_enough = weights[strays] @ left.presence >= least
        if not is_enough.any():
            break
        # What is spoken of tends to come before what is said of it: "parking was a mess".
        earliness = np.repeat(weights[strays], left.lengths) / (1 + left.positions())
        term = (np.bincount(left.token_ids, earliness, left.num_words) * is_enough).argmax()
        has_it = left.presence[:, [term]].toarray()[:, 0] > 0
        parted[strays[has_it]] = parted.max() + 1
        strays = strays[~has_it]
    return parted


def stock_answers(
    clusters: np.ndarray,
    vectors: np.ndarray,
    data: TrainingData,
    rows: np.ndarray,
    copies: np.ndarray,
    has_room: bool,
) -> np.ndarray:
    """For each whole text of that kind, a number that those with one subject share; else -1.

    Unless the model ``has_room`` for more topics, one must be worth the joining of two others.
    """
    stock = np.full(len(clusters), -1)
    is_stock = copies >= max(_STOCK_SHARE * copies.sum(), _STOCK_COPIES * np.median(copies))
    if not has_room:
        is_stock &= copies >= _SHARE_OF_CLUSTER * np.bincount(clusters, copies)[clusters]
    if is_stock.any():
        subjects = _subject_terms(data, rows).presence
        strays = np.flatnonzero(is_stock & _is_out_of_place(clusters, vectors, subjects))
        stock[strays] = connected_components(subjects[strays] @ subjects[strays].T)[1]
    return stock


def _subject_terms(data: TrainingData, rows: np.ndarray) -> Corpus:
    """The texts at ``rows`` without filler, and without words of praise or blame."""
    known = judgements(*data.languages)
    is_subject = [term_weight(t) == 1 and not known.first_in(t) for t in data.vocabulary]
    texts = data.corpus.select(rows)
    return keep_tokens(texts, np.array(is_subject, bool)[texts.token_ids])


def _is_out_of_place(
    clusters: np.ndarray, vectors: np.ndarray, subjects: sparse.csr_array
) -> np.ndarray:
    """Whether a text has none of its cluster's subjects, and lies at that one's edge."""
    members = membership(clusters, clusters.max() + 1)
    is_own = (members.T @ subjects).toarray() >= _FOREIGN * members.sum(0)[:, None]
    shares_a_subject = (subjects * (members @ sparse.csr_array(is_own))).sum(1) > 0
    cosines = (vectors * (members @ unit(members.T @ vectors))).sum(1)
    usual = members @ (cosines @ members / members.sum(0))
    is_alone = members @ members.sum(0) == 1
    return ~shares_a_subject & (cosines <= usual) & ~is_alone
