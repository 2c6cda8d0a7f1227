"""Which words to keep, by the number of documents that hold them."""

import math
from collections.abc import Collection, Sequence

import numpy as np

from topicgraph.errors import TopicGraphError
from topicgraph.text.corpus import Corpus
from topicgraph.text.options import TextOptions, is_share
from topicgraph.wording import Setting, hint

DEFAULT_MAX_DF = 0.85
MIN_DOCUMENTS_FOR_MAX_DF = 50
# A limit that we chose ourselves gives way before it empties more documents than this.
MAX_EMPTIED = 0.2
MAX_EMPTIED_OF_USABLE = 0.005  # where the model could use the rare words
# What one extension of a vocabulary may add.
MAX_NEW_WORDS = 1_000


def default_min_df(num_documents: int, phrases: bool = False) -> int:
    """A rare word is noise among thousands of texts, and all there is among a dozen.

    Terms (``phrases``) describe topics that are found by other means, so neither rare nor
    common ones do harm.
    """
    steps = ((20, 2),) if phrases else ((2_000, 5), (500, 3), (20, 2))
    return next((min_df for size, min_df in steps if num_documents >= size), 1)


def default_max_words(num_documents: int, phrases: bool = False) -> int:
    return min(max(num_documents // 4, 20_000 if phrases else 10_000), 100_000)


def choose_vocabulary(
    corpus: Corpus, words: Sequence[str], options: TextOptions, phrases: bool = False
) -> tuple[list[str], dict[str, int]]:
    """The kept words, most widespread first and then alphabetically, and what each limit did."""
    frequency = np.bincount(corpus.counts.indices, minlength=len(words))
    num_documents = int(np.count_nonzero(corpus.lengths))
    min_df, max_df = _frequency_limits(corpus, frequency, num_documents, options, phrases)
    max_words = int(options.max_words or default_max_words(num_documents, phrases))

    too_rare = (frequency > 0) & (frequency < min_df)
    too_common = (frequency >= min_df) & (frequency > max_df)
    allowed = np.flatnonzero((frequency >= min_df) & ~too_common).tolist()
    ranked = sorted(zip((-frequency[allowed]).tolist(), (words[i] for i in allowed), strict=True))
    vocabulary = [word for _, word in ranked[:max_words]]
    filters = {
        "words_seen": len(words),
        "words_kept": len(vocabulary),
        "removed_by_min_df": int(too_rare.sum()),
        "removed_by_max_df": int(too_common.sum()),
        "removed_by_max_words": len(ranked) - len(vocabulary),
        "min_df": min_df,
        "max_df": max_df,
        "max_words": max_words,
    }
    return vocabulary, filters


def choose_new_words(
    corpus: Corpus, words: Sequence[str], known: Collection[str], min_df: int
) -> list[str]:
    """The most widespread of the recurring words that are not ``known``."""
    frequency = np.bincount(corpus.counts.indices, minlength=len(words))
    recurring = np.flatnonzero(frequency >= max(min_df, 2)).tolist()
    ranked = sorted((-int(frequency[i]), words[i]) for i in recurring if words[i] not in known)
    return [word for _, word in ranked[:MAX_NEW_WORDS]]


def nothing_left(filters: dict[str, int]) -> TopicGraphError:
    """The error for an emptied vocabulary."""
    if filters["removed_as_stop_words"] == filters["words_seen"]:
        return TopicGraphError(
            f"The documents hold only stop words ({filters['words_seen']:,} different ones): ",
            hint("to keep them, set {text.language=none} and shorten {text.stop_words}."),
        )
    fixes = {
        "removed_by_min_df": hint("lower {text.min_df}"),
        "removed_by_max_df": hint("raise {text.max_df}"),
    }
    first, *others = (fix for count, fix in fixes.items() if filters[count])
    return TopicGraphError(
        f"No word is left of {filters['words_seen']:,}: "
        f"stop words took {filters['removed_as_stop_words']:,}, ",
        Setting("text.min_df", filters["min_df"]),
        f" took {filters['removed_by_min_df']:,} and ",
        Setting("text.max_df", filters["max_df"]),
        f" took {filters['removed_by_max_df']:,}, so ",
        first,
        *(" or " + other for other in others),
        ".",
    )


def _frequency_limits(
    corpus: Corpus, frequency: np.ndarray, num_documents: int, options: TextOptions, phrases: bool
) -> tuple[int, int]:
    """``min_df`` and ``max_df`` as numbers of documents."""

    def as_count(limit: float) -> float:
        return round(limit * num_documents, 6) if is_share(limit) else limit

    def empties_too_many(low: int, high: int, share: float = MAX_EMPTIED) -> bool:
        kept = ((frequency >= low) & (frequency <= high)).astype(np.float32)
        return int(np.count_nonzero(corpus.counts @ kept)) < (1 - share) * num_documents

    high = num_documents if options.max_df is None else math.floor(as_count(options.max_df))
    if options.min_df is not None:
        low = max(math.ceil(as_count(options.min_df)), 1)
    else:
        low = default_min_df(num_documents, phrases)
        share = MAX_EMPTIED_OF_USABLE if options.uses_rare_words else MAX_EMPTIED
        while low > 1 and empties_too_many(low, high, share):
            low -= 1
    if options.max_df is None and not phrases and num_documents >= MIN_DOCUMENTS_FOR_MAX_DF:
        default = math.floor(as_count(DEFAULT_MAX_DF))
        high = high if empties_too_many(low, default) else default
    return low, high
