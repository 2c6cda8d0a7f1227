"""What the distilled model learns from a corpus before it looks for topics."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any, Self

import numpy as np

from topicgraph.metrics.neighbor_pairs import neighbor_agreement, neighbor_pairs
from topicgraph.models.distilled.draft import Draft, Emphasis
from topicgraph.models.distilled.lesson import POLES, abridged, ask
from topicgraph.models.distilled.opposites import find_opposites
from topicgraph.models.distilled.text_space import TextSpace
from topicgraph.text.text_languages import MINORITY, is_english, language_shares, text_languages
from topicgraph.training.data import Run, TrainingData
from topicgraph.vectors.teacher import load_teacher

_TEXTS_LOOKED_AT = 2_000
# Words of two languages never meet, so to the word graph a theme in each is another theme. It
# fades out between these shares of texts outside the main language.
_MIXED = (0.02, 0.05)
_DOUBT = 0.5  # Each language then has only a part of the sample, and so more unseen pieces.
_MAX_ACCENT = 0.4  # Languages that lie further apart than this are written in on other themes.


@dataclass(frozen=True, eq=False)
class Study:
    """A space of texts, and a sample in it.

    Attributes:
        teacher: Its name, ``"embeddings"`` for the user's own vectors, or ``None``.
        taught: How many of the sample's first texts it read.
        tones: How far each of those is praise (1) or blame (-1), if a teacher could tell.
        pairs: Rows of those, each with one that the teacher finds near to it.
    """

    space: TextSpace
    vectors: np.ndarray
    teacher: str | None
    taught: int
    tones: np.ndarray | None = None
    pairs: np.ndarray | None = None

    @classmethod
    def of(
        cls, data: TrainingData, rows: np.ndarray, run: Run, taught: int, graph_weight: float
    ) -> Self:
        """From the texts at ``rows``, of which a teacher reads the first ``taught``."""
        sample = data.select(rows)
        languages = text_languages(sample.texts[:_TEXTS_LOOKED_AT], data.languages)
        shares = language_shares(languages)
        in_english = is_english(data.texts, data.languages, shares)
        teacher = None
        if sample.embeddings is not None:  # They cost nothing more, so all are used.
            name, taught = "embeddings", len(rows)
        elif run.sentence_encoder == "none":
            name, taught = None, 0
        else:
            texts = [*POLES, *sample.texts]
            teacher = load_teacher(run.sentence_encoder, in_english, run.device, texts)
            name, taught = teacher.name, min(taught, len(rows))
        outside = 1 - max(shares.values(), default=1)
        mixed = float(np.interp(outside, _MIXED, (0, 1))) if name else 0
        graph_weight *= 1 - mixed

        @cache
        def draft() -> Draft:
            opposites = find_opposites(sample.corpus, data.vocabulary)
            if run.by_passage:  # A theme is one topic, whatever is said of it.
                opposites = opposites[0][:0], 0
            subwords = teacher.subwords() if teacher else None
            emphasis = Emphasis(graph_weight, opposites, _DOUBT * mixed, mutes_one_offs=in_english)
            return Draft.of(sample, data.vocabulary, subwords, taught, emphasis)

        def meanwhile() -> None:
            draft()
            run.meanwhile()

        targets, tones = sample.embeddings, None
        if teacher:
            read = abridged(sample.texts[:taught], sample.corpus, data.find_terms)
            targets, tones = ask(teacher, read, meanwhile)
        space, vectors = draft().finished(targets)
        if targets is None:
            return cls(space, vectors, name, 0)
        if len(accents := _accents(vectors, languages, shares)):
            space, vectors = space.without(accents, vectors)
        if run.by_passage and tones is not None and tones.std() > 0:
            # Without the direction from blame to praise, rude and friendly staff lie together.
            leaning = (tones - tones.mean()) @ vectors[: len(tones)]
            space, vectors = space.without(leaning[None].astype(np.float32), vectors)
        return cls(space, vectors, name, taught, tones, neighbor_pairs(targets[:_TEXTS_LOOKED_AT]))

    def notes(self, topics_of: Callable[[np.ndarray], np.ndarray]) -> dict[str, Any]:
        """For ``metrics.json``: who taught, and how far the topics of vectors agree with it."""
        notes: dict[str, Any] = {"teacher": self.teacher, "teacher_texts": self.taught}
        if self.pairs is not None:
            topics = topics_of(self.vectors[: min(self.taught, _TEXTS_LOOKED_AT)])
            notes["teacher_agreement"] = neighbor_agreement(self.pairs, topics)
        return notes


def _accents(vectors: np.ndarray, languages: np.ndarray, shares: dict[str, float]) -> np.ndarray:
    """How the texts of each further language lean away from the main one's, on average."""
    spoken = [language for language, share in shares.items() if share >= MINORITY]
    means = np.array([vectors[np.flatnonzero(languages == name)].mean(0) for name in spoken])
    leanings = means[1:] - means[:1]
    return leanings[np.linalg.norm(leanings, axis=-1) < _MAX_ACCENT] if len(leanings) else leanings
