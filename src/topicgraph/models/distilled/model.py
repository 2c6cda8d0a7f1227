"""Topics of raw texts, from a student of a sentence encoder. See docs/models/distilled.md."""

import copy
import math
import re
from collections.abc import Sequence
from typing import Any, ClassVar, Literal, Self

import numpy as np

from topicgraph.discovery.cache import per_corpus
from topicgraph.discovery.recipe import cluster_vectors
from topicgraph.discovery.thresholds import SMOOTH, DiscoveryOptions
from topicgraph.models.distilled import growth
from topicgraph.models.distilled.codes.coding import Coding
from topicgraph.models.distilled.codes.planting import Sample, plant
from topicgraph.models.distilled.codes.teaching import Teaching
from topicgraph.models.distilled.drawn import Drawn
from topicgraph.models.distilled.refrains import part_refrains
from topicgraph.models.distilled.regions import Regions, Rule
from topicgraph.models.distilled.study import Study
from topicgraph.models.distilled.text_space import TextSpace
from topicgraph.models.distilled.themes import Silence, find_themes
from topicgraph.models.protocol import Placement, Sizes, TeachableModel
from topicgraph.support.checks import Count, Weight
from topicgraph.support.matrices import in_threads
from topicgraph.text.corpus import Corpus
from topicgraph.training.codes import Lessons, WholeRows
from topicgraph.training.data import FEWEST_STOP_WORDS, Inputs, Run, TrainingData

_BLOCK = 2_000  # texts, whose arrays stay in the processor's cache
_TEXTS_PER_TOPIC = 200
_PASSAGES_PER_TEXT = 3  # A teacher reads so many in less time than a text.
_TAUGHT, _TAUGHT_FOR_CODES = 2_000, 6_000
_LETTER = re.compile(r"[^\W\d_]")
# Without a known term, a text is read if the teacher's pieces of it are this long: else it is no
# language. Stop words alone ("how are you") must be this many, and this near to an anchor.
_READABLE = {"bytes_per_piece": 2.5, "stop_words": FEWEST_STOP_WORDS, "similarity": 0.5}


class Distilled(TeachableModel):
    """A sentence encoder reads a sample, and a linear student of it reads everything.

    Args:
        teacher_texts: The most texts that the sentence encoder reads, or ``"all"``. By default
            2,000; and 6,000 for the user's own codes, whose borders are finer. By passage, it
            reads three passages for each.
        graph_weight: The weight of the word graph's view of a text, beside 1 for the student's.
    """

    chooses_num_topics = True
    takes_embeddings = True
    is_taught = True
    trains = False
    reads_phrases = True
    finds_themes = True
    runs_in_workers = True
    discovery: ClassVar[DiscoveryOptions] = SMOOTH

    space: TextSpace
    regions: Regions
    silence: Silence | None = None
    coding: Coding | None = None

    def __init__(
        self, teacher_texts: Count | Literal["all"] | None = None, graph_weight: Weight = 0.55
    ) -> None:
        self.teacher_texts = teacher_texts
        self.graph_weight = graph_weight
        self.readable = _READABLE

    def texts_needed(self, num_topics: int | None) -> float:
        taught = math.inf if self.teacher_texts == "all" else int(self.teacher_texts or _TAUGHT)
        return max(taught, _TEXTS_PER_TOPIC * (num_topics or 0))

    def fit(self, data: TrainingData, run: Run) -> None:
        self.seed = run.seed
        most = self.teacher_texts or (
            _TAUGHT_FOR_CODES if data.frame and not run.by_passage else _TAUGHT
        )
        taught = len(data.texts) if most == "all" else int(most)
        taught *= _PASSAGES_PER_TEXT if run.by_passage else 1
        size = max(self.discovery.min_sample, _TEXTS_PER_TOPIC * (run.num_topics or 0))
        rows, copies = data.distinct_sample(max(size, taught))
        # What is learned depends on neither the seed nor the count, so a sweep's jobs share it.
        shared = _studies(data.corpus) if data.embeddings is None else {}
        key = (run.sentence_encoder, taught, self.graph_weight, len(rows))
        if key not in shared:
            shared[key] = Study.of(data, rows, run, taught, self.graph_weight)
        study = shared[key]
        self.space = study.space

        options = self.discovery if study.teacher else self.discovery.by_words_alone()
        first = rows[:size], study.vectors[:size], copies[:size]
        drawn = Drawn(data, *first, study.tones, options, self.seed)
        if run.by_passage:
            themes = find_themes(drawn.clusters, drawn.vectors, data, drawn.rows, run.num_topics)
            if run.num_topics is None:
                themes = part_refrains(themes, drawn.vectors, data, drawn.rows)
            drawn, clusters = drawn.select(np.flatnonzero(themes >= 0)), themes[themes >= 0]
        else:
            drawn = drawn.without_near_copies(run.num_topics)
            clusters = drawn.topics(run.num_topics)
        points = drawn.vectors
        if data.frame:
            self._plant(data, Sample(data.select(drawn.rows), points, clusters), run)
        else:
            count = run.num_topics or clusters.max() + 1
            regions = Regions.learn(points, clusters, count, self.seed)
            self.regions = (
                regions if run.num_topics else regions.without_scattered(points, clusters)
            )
        self.silence = Silence.of(self.regions, points) if run.by_passage else None
        self.notes = study.notes(self.regions.parts)

    def embed(self, inputs: Inputs) -> np.ndarray:
        """Each text's vector."""
        return self.space.vectors(inputs.texts, self.space.cut(inputs.texts), inputs.corpus)

    def place(self, inputs: Inputs) -> Placement:
        return self.place_documents(WholeRows(inputs.texts, inputs))

    def place_documents(self, documents: WholeRows) -> Placement:
        return self._teaching.placed(documents)

    def _untaught(self, inputs: Inputs) -> Placement:
        count, (num_parts, width) = len(inputs.texts), self.regions.centers.shape
        theta, vectors = (np.empty((count, size), np.float32) for size in (num_parts, width))
        parts, fits = np.empty(count, int), np.empty(count, bool)

        def fill(rows: np.ndarray) -> None:
            theta[rows], parts[rows], fits[rows], vectors[rows] = self._place(inputs.select(rows))

        in_threads(fill, np.array_split(np.arange(count), count // _BLOCK + 1))
        return Placement(theta, parts, fits, vectors)

    def topic_vectors(self) -> np.ndarray:
        return self.regions.centers

    def can_read(self, inputs: Inputs) -> np.ndarray:
        return np.any(self.embed(inputs), axis=1)

    def split(self, parts: np.ndarray, texts: Inputs, into: int) -> Self | None:
        regions = growth.splitting(self.regions, parts, self.embed(texts), into, self.seed)
        return None if regions is None else self._with(regions)

    def add(self, examples: Inputs, pool: Inputs, usual_size: float) -> Self:
        own = self.embed(examples)
        others = self.embed(pool)
        theme = np.vstack([own, others[growth.around(own, others, usual_size)]])
        regions = growth.adding(self.regions, [theme], self.seed, growth.MARGIN)
        new_part = np.full(len(own), len(regions.centers) - 1)
        return self._with(regions.with_rule(Rule("correct", own, new_part)))

    def correct(self, texts: Inputs, parts: np.ndarray) -> Self:
        # Within a rule the first of two equal anchors wins, so they are given last to first.
        rule = Rule("correct", self.embed(texts)[::-1], parts[::-1])
        return self._with(self.regions.with_rule(rule))

    def grow(self, texts: Inputs) -> Self:
        if self.coding and self.coding.is_closed:
            return self
        vectors = self.embed(texts)
        themes = [vectors[rows] for rows in growth.new_themes(self.regions, vectors, self.seed)]
        return self._with(growth.adding(self.regions, themes, self.seed)) if themes else self

    @property
    def has_codes(self) -> bool:
        return self.coding is not None

    @property
    def gives_several(self) -> bool:
        return self.coding is not None and self.coding.gives_several

    def teach(self, lessons: Lessons, topics: np.ndarray) -> Self:
        taught = copy.copy(self)
        taught.coding = self._teaching.taught(lessons, topics)
        return taught

    def suggest(self, documents: WholeRows, copies: np.ndarray, count: int) -> np.ndarray:
        return self._teaching.suggested(documents, copies, count)

    def knows(self, originals: Sequence[str], vectors: np.ndarray | None = None) -> np.ndarray:
        return self._teaching.known(originals, vectors)

    def state(self) -> dict[str, Any]:
        own = {"seed": self.seed, "readable": self.readable}
        own |= self.silence.state() if self.silence else {"silence": None}
        own |= self.coding.state() if self.coding else {}
        return self.space.state() | self.regions.state() | own

    def restore(self, state: dict[str, Any], sizes: Sizes, device: str) -> None:
        self.space, self.regions = TextSpace.restore(state), Regions.restore(state)
        self.seed, self.readable = state["seed"], state["readable"]
        self.silence = Silence.restore(state)
        self.coding = Coding.restore(state)

    def _with(self, regions: Regions) -> Self:
        edited = copy.copy(self)
        edited.regions = regions
        return edited

    def _plant(self, data: TrainingData, sample: Sample, run: Run) -> None:
        assert data.frame is not None
        for examples in data.seeds:
            examples.require(self.can_read(examples))
        wanted = run.num_topics and run.num_topics - len(data.seeds)

        def find(rest: np.ndarray) -> np.ndarray:
            return cluster_vectors(rest, wanted, self.seed, self.discovery, fewest=1)

        frame = data.frame
        self.regions = plant(self.space, frame, data.seeds, sample, find, run.num_topics, self.seed)
        self.coding = self._teaching.of_frame(frame, data.seeds)

    @property
    def _teaching(self) -> Teaching:
        return Teaching(self.space, self.regions, self.coding, self._untaught, self.seed)

    def _place(self, inputs: Inputs) -> tuple[np.ndarray, ...]:
        cut = self.space.cut(inputs.texts)
        vectors = self.space.vectors(inputs.texts, cut, inputs.corpus)
        has_terms = self.space.has_terms(inputs.corpus)
        enough = np.where(has_terms, self.regions.threshold, np.inf)
        parts, similarity = self.regions.locate(vectors, enough)
        theta = self.regions.proportions(vectors, parts)
        fits = similarity >= self.regions.threshold
        is_added = fits & np.isin(parts, self.regions.added)  # Its words may all be new.
        is_read = (self._is_read(inputs, cut, has_terms, similarity) | is_added) & vectors.any(1)
        if self.silence:
            is_read &= is_added | ~self.silence.covers(inputs, vectors, self.regions)
        theta[~is_read] = 1 / theta.shape[1]
        return theta, np.where(is_read, parts, -1), fits, vectors

    def _is_read(
        self, inputs: Inputs, cut: Corpus, has_terms: np.ndarray, similarity: np.ndarray
    ) -> np.ndarray:
        """Whether each text says enough to be given a topic."""
        is_read = has_terms | (similarity > 0.999)  # or was corrected
        for row in np.flatnonzero(~is_read & (cut.lengths > 0)).tolist():
            words = [word for word in inputs.texts[row].split() if _LETTER.search(word)]
            if inputs.only_stop_words is not None and inputs.only_stop_words[row]:
                is_near = similarity[row] >= self.readable["similarity"]
                is_read[row] = is_near and len(words) >= self.readable["stop_words"]
            else:
                pieces = cut.lengths[row] if self.space.pieces.tokenizer else 1
                size = len("".join(words).encode(errors="replace"))
                is_read[row] = size >= self.readable["bytes_per_piece"] * pieces
        return is_read


@per_corpus
def _studies(corpus: Corpus) -> dict[tuple, Study]:
    return {}
