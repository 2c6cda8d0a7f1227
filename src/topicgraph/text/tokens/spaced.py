"""Many texts, cut at their spaces, so that each distinct word is looked at once."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from topicgraph.text.corpus import Corpus
from topicgraph.text.strings import encodable


@dataclass(frozen=True, eq=False)
class Spaced:
    """``corpus`` has each text as indices into ``words``, which are as typed, and may be empty."""

    words: list[str]
    corpus: Corpus

    @classmethod
    def of(cls, texts: Sequence[str]) -> Self:
        import pyarrow as pa
        import pyarrow.compute as pc

        lists = pc.split_pattern(pa.array(list(map(encodable, texts)), pa.large_string()), " ")
        encoded = lists.values.dictionary_encode()
        words = encoded.dictionary.to_pylist()
        return cls(words, Corpus(encoded.indices.to_numpy(), lists.offsets.to_numpy(), len(words)))

    def replaced(self, tokens: Corpus) -> Corpus:
        """The texts, with each word's row of ``tokens`` in its place."""
        by_word = tokens.select(self.corpus.token_ids)
        return Corpus(by_word.token_ids, by_word.offsets[self.corpus.offsets], tokens.num_words)

    def rows_with(self, chosen: np.ndarray) -> np.ndarray:
        """The texts that have one of the words that the mask has ``chosen``."""
        places = np.flatnonzero(chosen[self.corpus.token_ids])
        return np.unique(np.searchsorted(self.corpus.offsets, places, "right") - 1)
