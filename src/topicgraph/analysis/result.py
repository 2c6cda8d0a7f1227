"""A fitted model's view of some documents, which every table and picture is drawn from."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, wraps
from typing import Any, TypeVar, cast
from weakref import WeakKeyDictionary

import numpy as np
from scipy import sparse

from topicgraph.analysis.drivers import Drivers
from topicgraph.analysis.history.past import Past
from topicgraph.analysis.opinions import Opinions, Stances
from topicgraph.analysis.subject import is_kind_of, reviewed_thing
from topicgraph.analysis.to_code import RowsToCode
from topicgraph.analysis.totals import Placed, Totals, of_parents
from topicgraph.io.records import ROLES, Records
from topicgraph.io.scores.scale import Scale
from topicgraph.support.recall import FORGETFUL, Recall
from topicgraph.text.corpus import Corpus
from topicgraph.text.judgements import judgements
from topicgraph.text.preprocessor import STATUSES
from topicgraph.topics.audited import Audited
from topicgraph.topics.labels import Mentions

T = TypeVar("T")

SCORE_NAMES = {
    "npmi": "NPMI",
    "diversity": "Diversity",
    "nmi": "NMI",
    "purity": "Purity",
    "c_v": "C_V",
    "umass": "UMass",
    "tsc": "TSC",
}
SHARE_OF_MENTIONS = (
    "A share is that of the texts that mention a topic. A text can mention several, so the "
    "shares add up to more than 100%."
)

_Analysis = TypeVar("_Analysis", bound=Callable[..., Any])


@dataclass(frozen=True)
class Apart:
    """How many documents are counted in no topic, by the reason. None is counted twice."""

    no_answer: int
    misfits: int
    dropped: int
    unassigned: int


@dataclass(eq=False)
class Result(Placed):
    """N documents under a model of K topics and V words.

    They may be a random sample of a larger run. Whatever is counted comes from ``totals``.

    Attributes:
        status: For each document, an index into ``STATUSES``.
        theta: Topic proportions, ``[N, K]``.
        assignments: Each document's topic, or -1.
        topic_word: ``[K, V]``; rows sum to 1.
        top_words: Up to twenty a topic, best first.
        metrics: The content of ``metrics.json``.
        history: For each epoch, its number and each loss by name.
        filters: How many words and tokens the vocabulary's filters saw, removed and kept.
        topic_ids: Each topic's permanent id.
        parents: The name of each topic's parent.
        fits: Whether each document is like its topic, if the model can tell.
        misfits_apart: Whether the documents are new to the model, so that those that do not fit
            are counted apart from their nearest topic.
        vectors: The documents as the model sees them, ``[N, D]``, if that is more than ``theta``.
        topic_vectors: ``[K, D]``; topics that point the same way are alike.
        cleaned: What each document says, without signatures and the like.
        languages: Those of the texts that the model was fitted on, the commonest first.
        new_topic_ids: The topics that an update has just added.
        quiet_topic_ids: The topics that had gone quiet in that update.
        notes: What the run decided by itself and the reader should be told.
        title: The report's heading, if the user set one.
        mask: Whether to hide addresses and numbers in whatever is quoted.
        streamed: The totals of all documents, if these are a sample.
        positions: The sample's places among all documents.
        past: All of the model's runs, if this is one of them.
        can_split: Whether the model takes the edits that move texts.
        mentions: Those of the documents, if one can have more than its main topic.
        in_frame: Whether each topic is a code of the user's. Empty, if none is.
        is_taught: Whether a person gave each document its topics, if the model can be told them.
        audited: A person's codes for random rows, which may be those of another run.
        to_code: The rows to offer for coding, if there is to be a workbook.
        passages: The same view of their passages, if they were cut. Nothing is quoted from it,
            since masking needs the whole text.
        text_rows: In that view, each passage's document.
        tones: One for each mention, also of whole texts, if they were judged.
        scale: How the records' scores are read, if they are.
        recall: Results of the same documents may share it.
    """

    records: Records
    corpus: Corpus
    status: np.ndarray
    theta: np.ndarray
    assignments: np.ndarray
    vocabulary: list[str]
    topic_word: np.ndarray
    top_words: list[list[str]]
    names: list[str]
    metrics: dict
    history: list[dict[str, float]]
    filters: dict[str, int]
    model_name: str
    topic_ids: list[str]
    parents: list[str]
    fits: np.ndarray | None = None
    misfits_apart: bool = False
    vectors: np.ndarray | None = None
    topic_vectors: np.ndarray | None = None
    cleaned: Sequence[str] | None = None
    languages: Sequence[str] = ()
    new_topic_ids: list[str] = field(default_factory=list)
    quiet_topic_ids: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    title: str | None = None
    mask: bool = False
    streamed: Totals | None = None
    positions: Sequence[int] | None = None
    past: Past | None = None
    can_split: bool = False
    mentions: Mentions | None = None
    in_frame: Sequence[bool] = ()
    is_taught: np.ndarray | None = None
    audited: Audited = field(default_factory=Audited)
    to_code: RowsToCode | None = None
    passages: "Result | None" = None
    text_rows: np.ndarray | None = None
    tones: np.ndarray | None = None
    scale: Scale | None = None
    recall: Recall = FORGETFUL

    @property
    def units(self) -> "Result":
        """The view of what the model gave topics to: the passages, or else the documents."""
        return self.passages or self

    @property
    def share_is(self) -> str:
        """What a reader must know of the sizes and shares, if anything."""
        return SHARE_OF_MENTIONS if self.mentions else ""

    @property
    def counted_column(self) -> dict[str, str]:
        """The same as a column, for tables that have no room for a note."""
        return {"counted": "texts that mention the topic"} if self.mentions else {}

    @property
    def num_topics(self) -> int:
        return len(self.topic_word)

    def whatever_the_names(self, name: str, work: Callable[[], T], *parts: object) -> T:
        """Work that no topic's name bears on, so that a renaming need not do it again."""
        placed = self.corpus, self.vectors, self.topic_word, self.assignments.tobytes()
        return self.recall.stage(name, (*placed, *parts), work)

    def position(self, row: int) -> int:
        return row if self.positions is None else self.positions[row]

    @cached_property
    def totals(self) -> Totals:
        if self.streamed:
            return self.streamed
        placed = self.assignments, self.status, self.fits, self.misfits_apart
        roles = {role: getattr(self.records, role) for role in ROLES}
        ones = np.ones(len(self.status), np.int64)
        return Totals(ones, self.members, of_parents(self.members, self.parents), *placed, **roles)

    @cached_property
    def every_mention(self) -> Mentions:
        """Also where each document has only its main topic."""
        return self.mentions or replace(Mentions.of_whole_texts(self.assignments), tones=self.tones)

    @cached_property
    def stances(self) -> Stances:
        scores = self.records.scores
        return Stances.of(self.every_mention, ~self.misfits, self.num_topics, scores, self.scale)

    @cached_property
    def opinions(self) -> Opinions:
        """The sums of the tones and scores of all documents."""
        return self.totals.opinions or Opinions.of(self.stances)

    @cached_property
    def drivers(self) -> Drivers | None:
        if self.scale is None or not self.opinions.tally.scored:
            return None
        return Drivers.of(self.opinions, self.stances, self.scale, self.verdicts)

    @cached_property
    def verdicts(self) -> np.ndarray:
        """Whether each topic is named for a verdict on the whole: "overall impression", "hotel"."""
        known = judgements(*self.languages).verdicts
        heads = [name.partition(",")[0].lower() for name in self.names]
        found = np.array([head in known for head in heads])
        if cut := self.passages:
            thing = reviewed_thing(self.corpus.presence, cut.corpus.presence, cut.assignments)
            if thing is not None:
                found |= [is_kind_of(head, self.vocabulary[thing]) for head in heads]
        return found

    @cached_property
    def members(self) -> sparse.csr_array:
        """``[N, K]``: 1 where a document is counted in a topic."""
        mentions = self.every_mention
        kept = ~self.misfits[mentions.rows]
        counted = Mentions(mentions.rows[kept], mentions.topics[kept])
        return counted.members(len(self.assignments), self.num_topics)

    def rows_of(self, topic: int) -> np.ndarray:
        """The documents that are counted in a topic."""
        columns = self._members_by_topic
        return columns.indices[columns.indptr[topic] : columns.indptr[topic + 1]]

    @cached_property
    def _members_by_topic(self) -> sparse.csc_array:
        return self.members.tocsc()

    @cached_property
    def sizes(self) -> np.ndarray:
        """The number of documents counted in each topic."""
        return ~self.totals.misfits @ self.totals.of_topics

    @cached_property
    def parent_sizes(self) -> dict[str, int]:
        """The number of documents counted in any topic of each parent."""
        sizes = ~self.totals.misfits @ self.totals.of_parents
        return dict(zip(dict.fromkeys(self.parents), sizes.tolist(), strict=True))

    @cached_property
    def total(self) -> int:
        """What shares are taken of: every document but the non-answers."""
        return self.totals.count(self.totals.answered)

    @cached_property
    def statuses(self) -> dict[str, int]:
        """The number of documents with each status."""
        return {
            name: self.totals.count(self.totals.status == code)
            for code, name in enumerate(STATUSES)
        }

    @cached_property
    def shares(self) -> np.ndarray:
        return self.sizes / max(self.total, 1)

    @cached_property
    def apart(self) -> Apart:
        """The documents that are counted in no topic."""
        dropped, misfits = self.statuses["dropped"], self.totals.count(self.totals.misfits)
        unassigned = self.total - self.totals.count(self.totals.counted >= 0) - misfits - dropped
        return Apart(self.statuses["no_answer"], misfits, dropped, unassigned)

    @cached_property
    def top_word_ids(self) -> list[list[int]]:
        word_id = {word: index for index, word in enumerate(self.vocabulary)}
        return [[word_id[word] for word in words] for words in self.top_words]

    @property
    def scores(self) -> dict[str, float]:
        """The metrics that have a value, by key, the most telling first."""
        values = {key: self.metrics.get(key) for key in SCORE_NAMES}
        return {key: v for key, v in values.items() if v is not None and np.isfinite(v)}


def once_per_result(function: _Analysis) -> _Analysis:
    """For an analysis that the page, the tables and the terminal all ask for."""
    found: WeakKeyDictionary[Result, tuple[tuple, Any]] = WeakKeyDictionary()

    @wraps(function)
    def remembered(result: Result, *arguments: Any) -> Any:
        last = found.get(result)
        if last is None or list(map(id, last[0])) != list(map(id, arguments)):
            last = found[result] = arguments, function(result, *arguments)
        return last[1]

    return cast(_Analysis, remembered)


def probabilities(theta: np.ndarray, assignments: np.ndarray) -> np.ndarray:
    """Each document's proportion of its own topic; 0 if it has none."""
    return np.where(assignments >= 0, theta[np.arange(len(theta)), assignments], 0)
