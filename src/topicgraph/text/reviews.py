"""Whether texts are reviews: opinions that each make several points.

News, tickets and long complaints also have many passages, but few of those pass a judgement.
"""

import heapq
from collections import Counter
from collections.abc import Callable, Sequence

import numpy as np

from topicgraph.text.in_bulk import earliest
from topicgraph.text.judgements import LANGUAGES, judgements
from topicgraph.text.passages import Cutter
from topicgraph.text.strings import text_hash

Encode = Callable[[Sequence[str]], np.ndarray]

_TEXTS_READ, _CHARACTERS_READ, _PASSAGES_ENCODED = 500, 2_000, 400
_ALL_CHARACTERS = 150_000  # in which there are about two thousand passages
_FEWEST_TEXTS = 10
_SEVERAL = 1.9  # passages a text; single sentences have about 1.7
# The share of passages with a word of judgement is 0.25 to 0.42 in reviews, and 0.01 to 0.11 in
# other texts. No word counts for more than the second share, since tickets may all say "slow".
_JUDGING, _ONE_WORD = 0.15, 0.05
_LONGEST_POINT = 160  # bytes, which is room for two
_RAREST_FOOTER, _COMMONEST_POINT = 0.1, 0.5
# For a language with no list of such words, the multilingual teacher places each passage between
# facts (-1) and opinions (1). In six corpora of reviews 0.37 to 0.58 of them passed the first
# figure, and in seven others under 0.2.
_OPINION, _OPINIONATED = 0.3, 0.28
_OPINIONS = """Excellent quality | Very poor quality | It is easy to use
    | It was slow and uncomfortable | Friendly and helpful people | Rude and careless people
    | Good value for the price | Far too expensive | Clean and well designed | Small, old and noisy
    | It tastes delicious | Boring and disappointing | I highly recommend it | I love it
    | Interesting and well explained | It fits perfectly"""
_FACTS = """I called them on Monday | Please send me the details | How do I change this?
    | I received a letter last week | They told me to wait | The government announced a plan
    | It was founded in 1950 | I am writing about my request | An error message appears
    | Can you check the status? | The results are shown below | He said that it would happen
    | I have not had a reply | The team won on Sunday | We need to update the file
    | I tried again yesterday"""


def are_reviews(texts: Sequence[str], languages: Sequence[str], encode: Encode | None) -> bool:
    """Judge by a sample of the different cleaned ``texts``, whatever their order.

    ``encode`` gives sentence vectors. It is called only if the main language has no word list.
    """
    drawn = earliest(set(filter(None, texts)), _TEXTS_READ)
    starts = [text[:_CHARACTERS_READ] for text in drawn]
    sample = starts[: np.searchsorted(np.cumsum(list(map(len, starts))), _ALL_CHARACTERS)]
    cutter = Cutter.of(languages)
    passages = [text[start:end] for text in sample for start, end in cutter.cut(text)]
    if len(sample) < _FEWEST_TEXTS or len(passages) < _SEVERAL * len(sample):
        return False
    if LANGUAGES.intersection(languages[:1]):
        return judging_share(passages, languages) >= _JUDGING
    return encode is not None and opinion_share(passages, encode) >= _OPINIONATED


def makes_a_point(languages: Sequence[str], passage: str, share: float) -> bool:
    """Whether a passage that this ``share`` of some reviews hold may be their writers' own.

    Reviewers say "The parking was terrible" in the same words, whatever else they say. A footer
    that is spared becomes a topic of its own, while a point that is removed is missed.
    """
    if len(passage.encode(errors="replace")) > _LONGEST_POINT or share > _COMMONEST_POINT:
        return False
    return share < _RAREST_FOOTER or judgements(*languages).first_in(passage) is not None


def judging_share(passages: Sequence[str], languages: Sequence[str]) -> float:
    """The share of ``passages`` with a word of praise or blame."""
    uses = Counter(filter(None, map(judgements(*languages).first_in, passages)))
    return sum(min(count / len(passages), _ONE_WORD) for count in uses.values())


def opinion_share(passages: Sequence[str], encode: Encode) -> float:
    """The share of ``passages`` that a sentence encoder finds more like opinions than facts."""
    opinion, fact = (
        encode([example.strip() for example in examples.split("|")]).mean(0)
        for examples in (_OPINIONS, _FACTS)
    )
    reach = (opinion - fact) / 2
    vectors = encode(heapq.nsmallest(_PASSAGES_ENCODED, passages, text_hash))
    places = (vectors - (opinion + fact) / 2) @ reach / (reach @ reach)
    return float((places > _OPINION).mean())
