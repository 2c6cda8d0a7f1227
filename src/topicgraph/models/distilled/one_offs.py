"""Names and codes that occur once. Their pieces recur, and would make unrelated texts alike."""

from string import punctuation

import numpy as np

from topicgraph.models.distilled.pieces import Pieces
from topicgraph.text.corpus import Corpus
from topicgraph.text.tokens.spaced import Spaced

_FEWEST_PIECES = 3  # A rare word of the language has one or two.
_MOST_LOST = 0.9
_BENEFIT_OF_DOUBT = 5  # texts, so that a rare piece keeps its weight


def piece_weights(texts: Spaced, cut: Corpus, pieces: Pieces) -> np.ndarray:
    """From 1 down to a tenth, as more of a piece's uses are in such words. ``cut`` is the texts'.

    This is for English. Where words are compounded, many that occur once name their text's subject.
    """
    once = np.flatnonzero(np.bincount(texts.corpus.token_ids) == 1)
    words = [texts.words[word] for word in once.tolist()]
    spelt = pieces.read([word for word in words if word.strip(punctuation).isalnum()])
    uses = spelt.presence[spelt.lengths >= _FEWEST_PIECES].sum(0)
    shares = uses / (cut.presence.sum(0) + _BENEFIT_OF_DOUBT)
    return 1 - _MOST_LOST * shares.clip(max=1)
