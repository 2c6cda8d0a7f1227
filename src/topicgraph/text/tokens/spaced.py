"""Many texts, cut at their spaces, so that each distinct word is looked at once."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from topicgraph.support.arrow import utf8_array
from topicgraph.text.corpus import Corpus


@dataclass(frozen=True, eq=False)
class Spaced:
    """``corpus`` has the ``texts`` as indices into ``words``.

    The words are as typed, in order of appearance. They may be empty, or hold other white space.
    """

    texts: Sequence[str]
    words: list[str]
    corpus: Corpus

    @classmethod
    def of(cls, texts: Sequence[str]) -> Self:
        import pyarrow.compute as pc

        # As bytes, since Arrow's strings cannot hold half of a surrogate pair.
        lists = pc.split_pattern(utf8_array(texts, "surrogatepass"), " ")
        encoded = lists.values.dictionary_encode()
        words = b" ".join(encoded.dictionary.to_pylist()).decode("utf-8", "surrogatepass")
        ids, offsets = map(np.from_dlpack, (encoded.indices, lists.offsets))
        corpus = Corpus(ids, offsets, len(encoded.dictionary))
        return cls(texts, words.split(" ") if len(texts) else [], corpus)

    def shortened(self, length: int) -> Self:
        """With no more than ``length`` characters of each text."""
        if max(map(len, self.texts), default=0) <= length:
            return self
        return self.of([text[:length] for text in self.texts])

    def replaced(self, tokens: Corpus) -> Corpus:
        """The texts, with each word's ``tokens`` in its place."""
        by_word = tokens.select(self.corpus.token_ids)
        return Corpus(by_word.token_ids, by_word.offsets[self.corpus.offsets], tokens.num_words)

    def rows_with(self, chosen: np.ndarray) -> np.ndarray:
        """The texts that have one of the words that the mask has ``chosen``."""
        places = np.flatnonzero(chosen[self.corpus.token_ids])
        return np.unique(np.searchsorted(self.corpus.offsets, places, "right") - 1)
