"""How often the words of a topic share a window of text.

The windows of a corpus are numbered in reading order, so those that hold a word form intervals,
and two words co-occur where their intervals overlap. No window is ever built.
"""

from array import array
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, combinations, compress, repeat

import numpy as np
from scipy import sparse

from topicgraph.errors import TopicGraphError
from topicgraph.text.corpus import Corpus
from topicgraph.wording import hint

_Intervals = tuple[np.ndarray, np.ndarray]


@dataclass(frozen=True)
class Cooccurrence:
    """The share of windows that hold each pair of a topic's words.

    Attributes:
        joint: For each topic, a words-by-words matrix with single words on its diagonal.
        missing_words: The words that no window holds, sorted.
    """

    joint: list[np.ndarray]
    missing_words: list[str]


def index_documents(
    documents: Iterable[Sequence[str]], topics: list[list[str]]
) -> tuple[Corpus, list[str]]:
    """Read token lists once. All words outside the topics share one id, past the vocabulary."""
    vocabulary = list(dict.fromkeys(chain.from_iterable(topics)))
    id_of = {word: i for i, word in enumerate(vocabulary)}.get
    token_ids, offsets = array("i"), [0]
    for document in documents:
        if isinstance(document, str) or not isinstance(document, Iterable):
            raise TopicGraphError(
                "Coherence needs each document as a list of tokens, spelled like the topics' words."
            )
        token_ids.extend(map(id_of, document, repeat(len(vocabulary))))
        offsets.append(len(token_ids))
    if not token_ids:
        raise TopicGraphError(
            hint(
                "The reference documents hold no words. Give at least one text "
                "({metrics.reference})."
            )
        )
    return Corpus(np.asarray(token_ids), np.array(offsets), len(vocabulary) + 1), vocabulary


def count_windows(
    topics: list[list[str]],
    corpus: Corpus,
    vocabulary: Sequence[str],
    window: int | None,
    *,
    overhang: bool = False,
) -> Cooccurrence:
    """Slide a window along each document. A shorter one, or any with ``None``, is one window.

    With ``overhang`` the window slides in from before the first token and out past the last, so
    that every token is in equally many.
    """
    if window is not None and window < 2:
        raise TopicGraphError(f"window must be 2 or more, or None for whole documents: {window}.")
    wanted = set(chain.from_iterable(topics))
    word_ids = {word: i for i, word in enumerate(vocabulary) if word in wanted}
    if window is None and not overhang:
        return _count_documents(topics, corpus, word_ids)
    width = window or int(corpus.lengths.max(initial=1))
    intervals, num_windows = _word_intervals(corpus, word_ids, width, width - 1 if overhang else 0)
    joint = [_overlaps([intervals.get(word) for word in topic]) / num_windows for topic in topics]
    return Cooccurrence(joint, sorted(wanted - intervals.keys()))


def _count_documents(
    topics: list[list[str]], corpus: Corpus, word_ids: dict[str, int]
) -> Cooccurrence:
    """Where each document is one window, one sparse product counts all pairs."""
    words = sorted(set(chain.from_iterable(topics)))
    is_known = np.array([word in word_ids for word in words], float)
    presence = corpus.presence[:, [word_ids.get(word, 0) for word in words]]
    presence = presence @ sparse.diags_array(is_known)
    counts = (presence.T @ presence).tocsr()
    place_of = {word: place for place, word in enumerate(words)}
    places = ([place_of[word] for word in topic] for topic in topics)
    joint = [counts[own][:, own].toarray() / max(len(corpus), 1) for own in places]
    return Cooccurrence(joint, list(compress(words, counts.diagonal() == 0)))


def _word_intervals(
    corpus: Corpus, word_ids: dict[str, int], width: int, margin: int
) -> tuple[dict[str, _Intervals], int]:
    """The disjoint, half-open intervals of windows that hold each word that occurs.

    Each document has ``margin`` empty places on either side.
    """
    num_windows = np.maximum(corpus.lengths + 2 * margin - width + 1, 1)
    first_window = np.concatenate([[0], np.cumsum(num_windows)])
    is_wanted = np.zeros(corpus.num_words, bool)
    is_wanted[list(word_ids.values())] = True
    tokens = np.flatnonzero(is_wanted[corpus.token_ids])
    rows = np.searchsorted(corpus.offsets, tokens, side="right") - 1
    last = first_window[rows] + margin + tokens - corpus.offsets[rows]
    starts = np.maximum(last - width + 1, first_window[rows])
    ends = np.minimum(last + 1, first_window[rows + 1])

    order = np.argsort(corpus.token_ids[tokens], kind="stable")
    bounds = np.searchsorted(corpus.token_ids[tokens[order]], np.arange(corpus.num_words + 1))
    intervals = {}
    for word, i in word_ids.items():
        if len(own := order[bounds[i] : bounds[i + 1]]):
            start, end = starts[own], ends[own]
            start[1:] = np.maximum(start[1:], end[:-1])
            intervals[word] = (start[start < end], end[start < end])
    return intervals, max(int(first_window[-1]), 1)


def _overlaps(words: list[_Intervals | None]) -> np.ndarray:
    """The number of windows that each two words share."""
    known = {i: intervals for i, intervals in enumerate(words) if intervals is not None}
    edges, covered = {}, {}
    counts = np.zeros((len(words), len(words)))
    for i, (start, end) in known.items():
        edges[i] = np.column_stack([start, end]).ravel().astype(np.float64)
        covered[i] = np.concatenate([[0.0], np.repeat(np.cumsum(end - start), 2)[:-1]])
        counts[i, i] = covered[i][-1]
    for i, j in combinations(known, 2):
        # How many windows hold word i before each start, and each end, of word j's intervals.
        before = np.interp(edges[j], edges[i], covered[i])
        counts[i, j] = counts[j, i] = (before[1::2] - before[::2]).sum()
    return counts
