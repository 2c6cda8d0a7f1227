"""Many texts, cut at their spaces, so that each distinct word is looked at once."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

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
        import pyarrow as pa
        import pyarrow.compute as pc

        # As bytes, since Arrow's strings cannot hold half of a surrogate pair.
        data = [text.encode("utf-8", "surrogatepass") for text in texts]
        lists = pc.split_pattern(pa.array(data, pa.large_binary()), " ")
        encoded = lists.values.dictionary_encode()
        words = b" ".join(encoded.dictionary.to_pylist()).decode("utf-8", "surrogatepass")
        corpus = Corpus(
            encoded.indices.to_numpy(), lists.offsets.to_numpy(), len(encoded.dictionary)
        )
        return cls(texts, words.split(" ") if data else [], corpus)

    def shortened(self, length: int) -> Self:
        """With no more than ``length`` characters of each text."""
        if max(map(len, self.texts), default=0) <= length:
            return self
        return self.of([text[:length] for text in self.texts])

    def replaced(self, packed: Sequence[bytes]) -> Corpus:
        """The texts, with each word's tokens in its place. See ``Corpus.from_packed``."""
        tokens = Corpus.from_packed(packed)
        by_word = tokens.select(self.corpus.token_ids)
        return Corpus(by_word.token_ids, by_word.offsets[self.corpus.offsets], tokens.num_words)

    def rows_with(self, chosen: np.ndarray) -> np.ndarray:
        """The texts that have one of the words that the mask has ``chosen``."""
        places = np.flatnonzero(chosen[self.corpus.token_ids])
        return np.unique(np.searchsorted(self.corpus.offsets, places, "right") - 1)
