"""What a model is given: documents, and the settings of one run. This file needs no torch."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import compress, count
from pathlib import Path
from typing import Any, Literal

import numpy as np

from topicgraph.errors import TopicGraphError
from topicgraph.text.corpus import Corpus
from topicgraph.text.in_bulk import looked_up, text_hashes
from topicgraph.text.strings import gist, one_line
from topicgraph.text.tokens.scanner import keep_tokens
from topicgraph.training.codes import Frame

OptimizerName = Literal["adam", "adam99", "adadelta"]
Precision = Literal["float32", "bfloat16"]
Signature = dict[str, str]
"""The data and settings that a resumed run must share with its checkpoint."""

FEWEST_STOP_WORDS = 3  # A text of so many may mean something without a term: "how are you".


@dataclass(frozen=True, kw_only=True)
class Inputs:
    """Some documents, as a model reads them.

    Attributes:
        corpus: The documents as word ids. Some may be empty.
        texts: What each one says, as a string.
        embeddings: A sentence vector for each document, if the user gave any.
        only_stop_words: Which documents hold stop words and nothing else.
        gists: Each text's ``gist``, if those are known already.
    """

    corpus: Corpus
    texts: Sequence[str] = ()
    embeddings: np.ndarray | None = None
    only_stop_words: np.ndarray | None = None
    gists: Sequence[str] | None = None

    def select(self, rows: np.ndarray) -> "Inputs":
        """The documents at ``rows``."""
        return Inputs(
            corpus=self.corpus.select(rows),
            texts=list(map(self.texts.__getitem__, np.asarray(rows).tolist())),
            embeddings=None if self.embeddings is None else self.embeddings[rows],
            only_stop_words=None if self.only_stop_words is None else self.only_stop_words[rows],
        )

    def distinct_sample(self, size: int, needs_terms: bool = True) -> tuple[np.ndarray, np.ndarray]:
        """Rows of different texts, in an order that follows from the texts, and their copies.

        The more copies a text has, the earlier it tends to come, so that no common one is left out.
        """
        exact = Counter(self.texts)
        texts = sorted(sorted(exact), key=exact.__getitem__, reverse=True)  # Ties keep their order.
        rows = looked_up(dict(zip(self.texts, count())), texts)
        is_kept = (self.corpus.lengths[rows] > 0) | (not needs_terms)
        for place in np.flatnonzero(~is_kept).tolist():
            is_kept[place] = len(texts[place].split()) >= FEWEST_STOP_WORDS
        texts, rows = list(compress(texts, is_kept.tolist())), rows[is_kept]
        gists = [self.gists[row] for row in rows.tolist()] if self.gists else map(gist, texts)

        # The first spelling of each gist, its commonest, leaves its place for all the others.
        first_of: dict[str, int] = {}
        stand_ins = np.fromiter(map(first_of.setdefault, gists, count()), int)
        firsts = np.fromiter(first_of.values(), int)
        copies = np.bincount(stand_ins, looked_up(exact, texts))[firsts].astype(int)
        chosen = np.argsort(text_hashes(first_of) / copies, kind="stable")[:size]
        return rows[firsts[chosen]], copies[chosen]

    def require(self, is_readable: np.ndarray, shown: Sequence[str] = ()) -> None:
        """For texts that are to stand for a topic. The error quotes one as ``shown``."""
        if not is_readable.all():
            text = one_line((shown or self.texts)[int(is_readable.argmin())], 60)
            raise TopicGraphError(
                f"The model can read nothing in {text!r}, so it cannot stand for a topic: "
                "leave that text out."
            )

    def every_other_word(self, first: int, vocabulary: Sequence[str]) -> "Inputs":
        """The documents' known words at even places (``first`` is 0) or at odd ones (1)."""
        corpus = keep_tokens(self.corpus, self.corpus.positions() % 2 == first)
        texts = [" ".join(vocabulary[word] for word in corpus[row]) for row in range(len(corpus))]
        return Inputs(corpus=corpus, texts=texts, embeddings=self.embeddings)


def _no_terms(texts: Sequence[str]) -> Corpus:
    raise NotImplementedError("These data were made without a vocabulary's reader.")


@dataclass(frozen=True, kw_only=True)
class TrainingData(Inputs):
    """All that a model may learn from; there are no labels in it.

    Attributes:
        vocabulary: The word of each id.
        languages: The corpus's languages as ISO codes, the commonest first.
        word_vectors: Call it for a row of pretrained values for each word, or ``None``.
        find_terms: Gives the word ids of any cleaned texts, such as passages of these.
        seeds: The examples of each topic that must be there. These are to be the first topics.
        frame: All else that is known of those topics, for a model that can be taught.
        clusters: For a network that starts from another model, each document's topic there, or -1.
        writers: By passage, the number of different documents that have each one's ``gist``.
    """

    vocabulary: Sequence[str] = ()
    languages: Sequence[str] = ()
    word_vectors: Callable[[], np.ndarray | None] = lambda: None
    find_terms: Callable[[Sequence[str]], Corpus] = _no_terms
    seeds: Sequence[Inputs] = ()
    frame: Frame | None = None
    clusters: np.ndarray | None = None
    writers: Mapping[str, int] = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True)
class Run:
    """The settings of one fit, beside the model's own options. A model uses those that it can.

    Attributes:
        num_topics: ``None`` only for a model that chooses its number of topics.
        schedule: The ``trainer.*`` settings that the user chose, such as ``max_epochs``.
        sentence_encoder: A pretrained model's name or folder, or ``"none"``.
        migrate_checkpoint: Gives a saved signature in today's form: see ``store.migrations``.
        meanwhile: Loads what will be needed after the fit. A model may call it while it waits.
        by_passage: Whether the texts are passages, whose topics are to be themes of any tone.
    """

    num_topics: int | None
    seed: int = 0
    verbose: bool = False
    schedule: dict[str, Any] = field(default_factory=dict)
    sentence_encoder: str | None = None
    by_passage: bool = False
    device: str = "auto"
    precision: Precision = "float32"
    distributed: bool = False
    checkpoint_dir: Path | None = None
    resume: bool = False
    meanwhile: Callable[[], None] = lambda: None
    migrate_checkpoint: Callable[..., Signature] = lambda saved, **_: saved
