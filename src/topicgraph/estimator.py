"""``TopicModel``: texts in, topics out."""

import os
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.exceptions import NotFittedError

from topicgraph.analysis.finding import Finding
from topicgraph.analysis.health import check_health
from topicgraph.analysis.result import Result
from topicgraph.analysis.score_notes import score_notes
from topicgraph.edits.apply import apply_edit
from topicgraph.errors import TopicGraphError, TopicGraphWarning
from topicgraph.fitting.carried import Carried
from topicgraph.fitting.fit import fit_model
from topicgraph.fitting.fitted import Fitted
from topicgraph.fitting.settings import Settings, check_device, examples_of
from topicgraph.io.coded_rows import CodedRows
from topicgraph.io.in_memory import as_records, documents_of
from topicgraph.io.records import Records
from topicgraph.jobs import results, rounds
from topicgraph.jobs.output import Order
from topicgraph.jobs.report_settings import ReportSettings
from topicgraph.jobs.rerun import load_edited
from topicgraph.jobs.scores import scale_of
from topicgraph.jobs.scoring import Scoring
from topicgraph.jobs.typed_edits import apply_workbook
from topicgraph.report.accuracy_table import accuracy_table
from topicgraph.report.driver_tables import drivers_table
from topicgraph.report.mention_table import mention_columns, mentions_table
from topicgraph.report.page.writer import write_report
from topicgraph.report.tables import assignments_table, examples_table, sources, topics_table
from topicgraph.store.model_files import save_model
from topicgraph.store.ownership import refuse_foreign_page
from topicgraph.store.pending_edits import refuse_pending_edits
from topicgraph.support.checks import Count, check_value
from topicgraph.support.console import plain_console
from topicgraph.support.defaults import RECOMMENDED
from topicgraph.support.files import FilePath
from topicgraph.text.documents import chunk_rows
from topicgraph.topics import edits
from topicgraph.topics.audited import check_of
from topicgraph.topics.edits import TopicKey

if TYPE_CHECKING:
    import pandas as pd

Docs = Iterable[Any] | Records
Column = Iterable[object] | None


class TopicModel(TransformerMixin, BaseEstimator):
    """A topic model from the zoo, as a scikit-learn estimator.

    >>> model = TopicModel().fit(texts)
    >>> model.topics_table()                    # the topics
    >>> model.assign(texts)                     # each text's topic
    >>> model.merge_topics(["T3", "T9"]).rename_topics({"T3": "Fees"})
    >>> model.write_results(texts, "march")     # the report, the tables and the model
    >>> TopicModel.load("march/model").predict(next_month)

    Documents are strings; or token lists, which are taken as they are; or ``Records`` from
    ``topicgraph.datasets``. A model keeps no documents, so whatever describes documents is given
    them again. A topic is named by its number, its id or its name. Every edit works in place,
    returns the model, and is saved with it. An argument left at ``None`` is chosen to suit the
    model and the corpus.

    Args:
        model: ``"distilled"``, the default, is the best on raw texts, and chooses how many topics.
            ``"spectral"`` needs no download. Also ``"dwgtm"``, ``"graphbtm"``, ``"prodlda"``, a
            baseline's or a plugin's name, or a class from ``topicgraph.models``.
        num_topics: Unless the model chooses, 20 by default, and fewer for under 800 documents.
        by: ``"text"`` gives each text one topic, and ``"passage"`` each point that it makes. By
            default ``"distilled"`` takes reviews by passage; ``by_`` says what it chose.
        tone: Whether to judge each mention as praise or complaint. By default it is taught when
            :meth:`write_results` is first given scores.
        model_options: The model's own settings, such as ``{"sample_size": 3}``.
        language: Whose stop words to remove: ``"auto"``, ``"none"``, or codes such as ``"de"``.
        stop_words: Further stop words: a list, or a file with one a line.
        min_df, max_df: Keep the words in at least, and at most, this many documents. A float is
            a share of them.
        max_words: Keep at most this many words.
        letters_only: Whether words are runs of two or more letters, as in the papers.
        keep: What not to clean out of the texts, such as ``["signatures"]``.
        word_vectors: For the models that read them: ``"auto"``, which suits the language,
            ``"minilm"``, ``"multilingual"``, ``"glove"``, ``"corpus"``, ``"none"`` or a file.
        sentence_encoder: A Hugging Face model's name, or a folder. It teaches ``"distilled"``,
            which by default takes one that suits the language, or with ``"none"`` does without.
            ``"spectral"`` joins its vectors with the words.
        seed_topics: For ``"distilled"``: your own codes, each with any examples, as in
            ``{"Fees": [], "Lost card": ["my card was stolen"]}``, or with a dict of ``examples``,
            ``description`` and ``parent``. Or a list of names, or a file of codes.
        discover: Whether to find further topics beside those. If not, a text may have none.
        device: ``"auto"``, ``"cpu"``, ``"cuda"`` or ``"cuda:N"``.
        max_epochs, batch_size, learning_rate, optimizer: How a network is trained. These, and those
            down to ``resume``, are refused by a model that is not.
        patience: Stop after this many epochs without a lower loss; 0 never stops early.
        max_steps: Stop after this many updates. Alone, it replaces the model's number of epochs.
        coherence_every: Add the topics' ``npmi`` to ``history_`` after every so many epochs.
        keep_best: Whether to end with the most coherent of those epochs; by default all are scored.
        tensorboard: Whether to write ``history_`` for TensorBoard, in ``checkpoint_dir``.
        precision: ``"float32"``, or ``"bfloat16"`` for mixed precision.
        distributed: Whether to train together with the other processes of ``torchrun``.
        checkpoint_dir, resume: Where to keep a checkpoint, and whether to continue from it.
        random_state: The seed.
        verbose: Whether to show progress, and to print what :meth:`write_results` writes.

    Attributes:
        by_: ``"text"`` or ``"passage"``.
        topic_ids_: Each topic's permanent id: ``"T1"``, ``"T2"`` and so on.
        topic_names_: Each topic's name.
        topic_parents_: The name of each topic's parent.
        components_: Each topic's distribution over the words, ``(K, V)``.
        vocabulary_: The word for each column of ``components_``.
        new_topic_ids_, quiet_topic_ids_: What the last :meth:`update` found.
        history_: The losses of each epoch.
    """

    _fitted: Fitted

    def __init__(
        self,
        model: str | type = RECOMMENDED,
        num_topics: int | None = None,
        *,
        by: str | None = None,
        tone: bool | None = None,
        model_options: Mapping[str, Any] | None = None,
        language: str | Sequence[str] = "auto",
        stop_words: Sequence[str] | str | None = None,
        min_df: float | None = None,
        max_df: float | None = None,
        max_words: int | None = None,
        letters_only: bool = False,
        keep: Sequence[str] | None = None,
        word_vectors: str | os.PathLike[str] | Mapping[str, Any] | None = "auto",
        sentence_encoder: str | os.PathLike[str] | None = None,
        seed_topics: Mapping[str, Any] | Iterable[str] | FilePath | None = None,
        discover: bool = True,
        device: str = "auto",
        max_epochs: int | None = None,
        batch_size: int | None = None,
        learning_rate: float | None = None,
        optimizer: str | None = None,
        patience: int | None = None,
        max_steps: int | None = None,
        coherence_every: int | None = None,
        keep_best: bool | None = None,
        tensorboard: bool | None = None,
        precision: str = "float32",
        distributed: bool = False,
        resume: bool = False,
        checkpoint_dir: str | os.PathLike[str] | None = None,
        random_state: int | None = 0,
        verbose: bool = False,
    ) -> None:
        self.model = model
        self.num_topics = num_topics
        self.by = by
        self.tone = tone
        self.model_options = model_options
        self.language = language
        self.stop_words = stop_words
        self.min_df = min_df
        self.max_df = max_df
        self.max_words = max_words
        self.letters_only = letters_only
        self.keep = keep
        self.word_vectors = word_vectors
        self.sentence_encoder = sentence_encoder
        self.seed_topics = seed_topics
        self.discover = discover
        self.device = device
        self.max_epochs = max_epochs
        self.batch_size = batch_size
        self.learning_rate = learning_rate
        self.optimizer = optimizer
        self.patience = patience
        self.max_steps = max_steps
        self.coherence_every = coherence_every
        self.keep_best = keep_best
        self.tensorboard = tensorboard
        self.precision = precision
        self.distributed = distributed
        self.resume = resume
        self.checkpoint_dir = checkpoint_dir
        self.random_state = random_state
        self.verbose = verbose

    # Fitting and labelling

    def fit(
        self,
        X: Docs,
        y: object = None,
        *,
        embeddings: ArrayLike | None = None,
        coded: Column = None,
    ) -> Self:
        """Learn the topics. ``y`` is ignored; ``embeddings`` has a sentence vector a document.

        ``coded`` is as in :meth:`teach`. Without ``seed_topics``, its codes are taken for those.
        """
        self.fit_transform(X, embeddings=embeddings, coded=coded)
        return self

    def fit_transform(
        self,
        X: Docs,
        y: object = None,
        *,
        embeddings: ArrayLike | None = None,
        coded: Column = None,
    ) -> np.ndarray:
        """The same as ``fit(X).transform(X)``, reading ``X`` once."""
        carried = self._fitted.carried.after_refit() if self.__sklearn_is_fitted__() else Carried()
        settings, rows = self._settings(), CodedRows()
        if coded is not None:
            X = X if isinstance(X, Records) else documents_of(X)
            rows.add(documents_of(X), coded)
        self._fitted, labelled = fit_model(settings, X, embeddings, {}, coded=rows)
        for note in self._fitted.notes.get("frame_notes", ()):
            warnings.warn(note, TopicGraphWarning, stacklevel=2)
        self._fitted.carried = carried
        return labelled.theta

    def transform(self, X: Docs, *, embeddings: ArrayLike | None = None) -> np.ndarray:
        """Topic proportions, ``(n, K)``. Each row sums to 1 and depends on its document alone."""
        return np.concatenate([found.theta for found in self._state().label_chunks(X, embeddings)])

    def predict(self, X: Docs, *, embeddings: ArrayLike | None = None) -> np.ndarray:
        """The number of each document's topic; -1 where it has none."""
        return np.concatenate([found.topics for found in self._state().label_chunks(X, embeddings)])

    def assign(self, docs: Docs, *, embeddings: ArrayLike | None = None) -> "pd.DataFrame":
        """A row for each document.

        The columns are ``topic`` (its number, or -1), ``topic_id``, ``topic_name``, ``parent``,
        ``probability``, ``fits`` (false for a text that is unlike every topic) and ``status``
        (``ok``, or why it has no topic). A pandas column lends the table its index.
        """
        import pandas as pd

        state = self._state()
        chunks = state.label_chunks(docs, embeddings)
        table = pd.concat([assignments_table(state.topics, found) for found in chunks])
        return table.set_axis(docs.index if isinstance(docs, pd.Series) else range(len(table)))

    def mentions(self, docs: Docs, *, embeddings: ArrayLike | None = None) -> "pd.DataFrame":
        """A row for each time that a document speaks of a topic.

        The columns are ``row`` (the document's position), ``start`` and ``end`` (the passage is
        ``document[start:end]``), ``topic_id``, ``topic_name`` and ``tone``.
        """
        state, documents = self._state(), documents_of(docs)
        ids, names = state.topics.ids, state.topics.names
        chunks = zip(chunk_rows(documents), state.label_chunks(documents, embeddings), strict=True)
        return mentions_table(
            (rows.start, mention_columns(found.mentions, documents[rows], ids, names))
            for rows, found in chunks
        )

    def score(self, X: Docs, y: object = None, *, embeddings: ArrayLike | None = None) -> float:
        """The mean log-probability of every second word, given the document's other words.

        Higher is better. Only models with the same vocabulary can be compared by it. It flatters
        ``"distilled"``, whose terms overlap.
        """
        return self._state().completion_score(X, embeddings)

    # Reading the topics

    @property
    def by_(self) -> str:
        """What gets a topic: each ``"text"``, or each ``"passage"``."""
        return self._state().by

    @property
    def topic_ids_(self) -> list[str]:
        """Each topic's id. An edit may change a topic's number, but no id is ever reused."""
        return self._state().topics.ids

    @property
    def topic_names_(self) -> list[str]:
        """The names given with :meth:`rename_topics`; otherwise made from the top words."""
        return self._state().topics.names

    @property
    def topic_parents_(self) -> list[str]:
        """The name of each topic's parent. :meth:`group_topics` changes them."""
        return self._state().topics.parents

    @property
    def components_(self) -> np.ndarray:
        """Each topic's distribution over the vocabulary, ``(K, V)``. Read-only."""
        view = self._state().topics.topic_word.view()
        view.flags.writeable = False
        return view

    @property
    def vocabulary_(self) -> list[str]:
        """The word for each column of ``components_``."""
        return list(self._state().topics.vocabulary)

    @property
    def history_(self) -> list[dict[str, float]]:
        """For each epoch: ``epoch``, ``loss``, and each loss term by name."""
        return self._state().history

    def top_words(self, n: int = 10) -> list[list[str]]:
        """Each topic's ``n`` best words, best first."""
        return self._state().topics.top_words(check_value("n", n, Count))

    def topics_table(
        self, docs: Docs | None = None, *, embeddings: ArrayLike | None = None
    ) -> "pd.DataFrame":
        """Each topic's name, words and share of the training corpus; or ``topics.csv`` for docs."""
        if docs is not None:
            return topics_table(self._shown(as_records(docs), embeddings))
        import pandas as pd

        topics = self._state().topics
        columns = {
            "topic": range(len(topics)),
            "name": topics.names,
            "share": self._state().shares,
            "words": [" ".join(words) for words in self.top_words()],
            "topic_id": topics.ids,
            "parent": topics.parents,
            **({"source": sources(topics.in_frame)} if topics.in_frame else {}),
        }
        return pd.DataFrame(columns)

    def examples(
        self, docs: Docs, n: int = 3, *, ids: Column = None, embeddings: ArrayLike | None = None
    ) -> "pd.DataFrame":
        """``n`` typical, distinct documents of each topic, with their ids and probabilities."""
        n = check_value("n", n, Count)
        return examples_table(self._shown(as_records(docs, ids=ids), embeddings), n)

    def drivers(
        self,
        docs: Docs,
        scores: Column = None,
        *,
        lower_is_better: bool | None = None,
        score_scale: str | Sequence[float] | None = None,
        embeddings: ArrayLike | None = None,
    ) -> "pd.DataFrame":
        """What each topic does to the ``scores``, as in ``drivers.csv``: what to fix first on top.

        Praise and complaint are told apart if the model has ``tone``. Scores that are left out
        are told in a warning. An effect is an association, and no proof of a cause.
        """
        records = as_records(docs, scores=scores)
        if records.scores is None:
            raise TopicGraphError("There are no scores: give one for each document.")
        carried = self._state().carried
        scale, _ = scale_of(records, lower_is_better, score_scale, carried)
        result = replace(self._result(records, embeddings), scale=scale)
        result = ReportSettings(mask=carried.mask).shown(result, carried)
        for note in score_notes(result, None)[1:]:
            warnings.warn(note, TopicGraphWarning, stacklevel=2)
        return drivers_table(result)

    def health(self, docs: Docs, *, embeddings: ArrayLike | None = None) -> list[Finding]:
        """What looks wrong, each finding with its ``kind``, ``message``, ``advice``, ``topics``."""
        return check_health(self._shown(as_records(docs), embeddings))

    def tokenize(self, docs: Docs) -> list[list[str]]:
        """The words that the model sees in each document, as gensim's ``texts`` wants them."""
        corpus, words = self._state().reader.read(docs).corpus, self._state().topics.vocabulary
        return [[words[word] for word in corpus[row].tolist()] for row in range(len(corpus))]

    def to_pyldavis(self, docs: Docs, *, embeddings: ArrayLike | None = None) -> dict[str, Any]:
        """The arguments of ``pyLDAvis.prepare``."""
        found = self._state().label(docs, embeddings)
        return {
            "topic_term_dists": self.components_,
            "doc_topic_dists": found.theta.astype(float),
            "doc_lengths": found.reading.corpus.lengths,
            "vocab": self.vocabulary_,
            "term_frequency": found.reading.corpus.counts.sum(0),
        }

    def get_feature_names_out(self, input_features: object = None) -> np.ndarray:
        """``topic0``, ``topic1`` and so on: the columns of :meth:`transform`."""
        return np.array([f"topic{k}" for k in range(len(self._state().topics))], object)

    # Editing

    def rename_topics(self, names: Mapping[TopicKey, str | None]) -> Self:
        """Name some topics, as in ``{"T3": "Billing"}``. ``None`` restores the default name."""
        return self._edit(edits.Rename(names))

    def merge_topics(self, topics: Iterable[TopicKey] | Iterable[Iterable[TopicKey]]) -> Self:
        """Join topics, as in ``["T3", "T9"]``; or several groups, as in ``[[0, 1], [4, 5]]``.

        A group goes into its lowest-numbered topic. The rest are renumbered without gaps.
        """
        listed: list[Any] = list(topics) if _is_list(topics) else []
        groups = listed if listed and all(map(_is_list, listed)) else [listed]
        return self._edit(edits.Merge([list(group) for group in groups]))

    def drop_topics(self, topics: TopicKey | Iterable[TopicKey]) -> Self:
        """Remove topics. Their documents get topic -1 and the status ``dropped``."""
        listed: Any = topics if _is_list(topics) else [topics]
        return self._edit(edits.Drop(list(listed)))

    def group_topics(self, parents: int | Mapping[TopicKey, str]) -> Self:
        """Cut the tree anew into this many parents; or set some, as in ``{"T3": "Cards"}``."""
        if isinstance(parents, Mapping):
            return self._edit(edits.Reparent(parents))
        return self._edit(edits.Regroup(parents))

    def name_topics(self, docs: Docs, namer: Callable[[str], str]) -> Self:
        """Ask a language model to name the topics that you have not named.

        ``namer`` takes a prompt, which holds a topic's words and a few masked ``docs``, and returns
        the reply. On any failure a topic keeps its name, with a warning.
        """
        result = self._shown(as_records(docs), None)
        tell = plain_console(quiet=not self.verbose).print
        self._fitted = results.named_by(namer, self._state(), result, tell)
        return self

    def apply_workbook(self, run: FilePath) -> Self:
        """Make the edits that were typed into ``results.xlsx`` in this model's ``run`` folder."""
        self._fitted, notes = apply_workbook(self._state(), Path(run).expanduser())
        plain_console(quiet=not self.verbose).print(*notes, sep="\n", soft_wrap=True)
        return self

    # Edits that move texts, which not every model takes

    def split_topic(self, topic: TopicKey, docs: Docs, into: int = 2) -> Self:
        """Divide a topic by its texts in ``docs``. The largest piece keeps its number and id."""
        return self._edit(edits.Split(topic, into), docs)

    def add_topic(self, name: str, examples: Iterable[str], docs: Docs | None = None) -> Self:
        """Add a topic that has these ``examples``, and the texts that cluster with them.

        ``docs`` show how far it reaches; without them it takes only close matches.
        """
        edit = edits.Add(name, examples_of(name, examples))
        return self._edit(edit, () if docs is None else docs)

    def correct(self, texts: Iterable[str], topics: TopicKey | Iterable[TopicKey]) -> Self:
        """From now on give each text, and any very like it, its topic. No text is stored."""
        documents = documents_of(texts)
        keys: Any = topics if _is_list(topics) else [topics] * len(documents)
        return self._edit(edits.Correct(documents, list(keys)))

    def update(self, docs: Docs) -> Self:
        """Add topics for the themes of new documents that fit no topic. Nothing else changes."""
        return self._edit(edits.Update(), docs)

    @property
    def new_topic_ids_(self) -> list[str]:
        """The topics that the last :meth:`update` added."""
        return list(self._state().last_update.new)

    @property
    def quiet_topic_ids_(self) -> list[str]:
        """The topics that had under a fifth of their usual share in the last :meth:`update`."""
        return list(self._state().last_update.quiet)

    # A person's codes

    def suggest(self, docs: Docs, n: int = 100) -> np.ndarray:
        """The positions of the ``n`` documents most worth coding, the best first.

        No two have the same text, and none was taught before; so there may be fewer.
        """
        state, documents = self._state(), documents_of(docs)
        rows = rounds.worth_coding(state, documents, check_value("n", n, Count))
        state.suggested |= {check_of(documents[row]) for row in rows}
        return rows

    def teach(self, docs: Docs, coded: Iterable[object]) -> Self:
        """Learn from rows that a person coded. They keep their codes, and no text is stored.

        ``coded`` has for each document a topic's name or id, a list of them, ``[]`` if none
        applies, or ``None`` if it is not coded. Pass the uncoded documents too: they help.
        """
        documents = documents_of(docs)
        edit = rounds.teaching(self._state(), CodedRows().add(documents, coded))
        return self._edit(edit, documents)

    def audit(
        self, docs: Docs, coded: Iterable[object], *, embeddings: ArrayLike | None = None
    ) -> "pd.DataFrame":
        """Judge the model by a random sample of ``docs``, ``coded`` as in :meth:`teach`.

        The columns are ``topic_id``, ``name``, ``precision``, ``recall``, ``f1``, and the
        ``share`` of ``docs`` once the model's errors are allowed for, from ``low`` to ``high`` at
        95%. Rows that were taught are left out. The page of these ``docs`` then shows the audit.
        """
        records = as_records(docs)
        rows = CodedRows().add(records.texts, coded)
        result = self._result(records, embeddings)
        self._fitted, accuracy = rounds.own_audit(self._state(), result, rows)
        return accuracy_table(result, accuracy)

    # Files

    def report(
        self,
        docs: Docs,
        path: FilePath = "report.html",
        *,
        ids: Column = None,
        groups: Column = None,
        times: Column = None,
        scores: Column = None,
        examples: bool = True,
        date_order: str | None = None,
        period: str | None = None,
        title: str | None = None,
        mask: bool | None = None,
        lower_is_better: bool | None = None,
        score_scale: str | Sequence[float] | None = None,
        embeddings: ArrayLike | None = None,
    ) -> Path:
        """Write the self-contained page, and return its path.

        Args:
            ids, groups, times: A value for each document. Topics are compared across groups and
                over time.
            scores: A rating for each document. The page then opens on what to fix first.
            lower_is_better: Whether the lowest score is the best. By default the texts can show it.
            score_scale: The lowest and the highest score, such as ``(1, 7)``.
            examples: Whether the page may hold documents' texts.
            date_order: ``"dmy"``, ``"mdy"`` or ``"ymd"``, where the dates leave it open.
            period: ``"day"``, ``"week"``, ``"month"``, ``"quarter"`` or ``"year"``.
            title: The page's heading.
            mask: Whether to hide e-mail addresses and phone, card and booking numbers. By
                default, whether the model's results were masked.
        """
        records = as_records(docs, ids=ids, groups=groups, times=times, scores=scores)
        carried, path = self._up_to_date().carried, Path(path).expanduser()
        hides = carried.mask if mask is None else mask
        settings = ReportSettings(examples, date_order, period, title, hides)
        periods = None if records.times is None else settings.periods(records.times, carried)
        try:
            refuse_foreign_page(path)
            result = self._result(records, embeddings)
            result.scale, _ = scale_of(records, lower_is_better, score_scale, carried)
            result.notes += score_notes(result, periods)
            write_report(settings.shown(result, carried), path, examples=examples, periods=periods)
        except OSError as error:
            raise TopicGraphError(
                f"Cannot write the report to {path} ({error.strerror}). Choose another file name."
            ) from None
        return path

    def write_results(
        self,
        docs: Docs | Iterator[Records],
        folder: FilePath,
        *,
        fit: bool = False,
        update: bool = False,
        new: bool = False,
        overwrite: bool = False,
        ids: Column = None,
        labels: Column = None,
        groups: Column = None,
        times: Column = None,
        coded: Column | str = None,
        scores: Column = None,
        embeddings: ArrayLike | None = None,
        reference: FilePath | None = None,
        vectors: FilePath | None = None,
        held_out: float | None = None,
        accuracy: bool = False,
        timings: Mapping[str, float] | None = None,
        namer: Callable[[str], str] | None = None,
        summary: bool = True,
        config: Mapping[str, Any] | None = None,
        **report: Any,
    ) -> dict[str, Any]:
        """Write the model, the report and every table into ``folder``, and return the metrics.

        ``docs`` may be an iterator of ``Records``, as from ``datasets.read_chunks``. Past 200,000,
        or 50 million characters, they are then streamed: the distilled model learns from a sample,
        and any model labels and counts them all. The folder changes all at once or not at all.

        Args:
            fit, update: Whether to fit on ``docs`` first, or to :meth:`update` with them.
            new: Whether ``docs`` are new to the model. Those that do not fit are counted apart.
            overwrite: Whether to replace an earlier result in ``folder``. No input goes, nor a
                file that is not ours, nor a workbook's edits that the model lacks.
            ids, labels, groups, times: A value for each document. Labels serve for metrics only.
            coded: Codes to learn from, as in :meth:`teach`; or their column in ``Records``.
            scores: A rating for each document, which gives ``drivers.csv``.
            reference: A file of texts, or a dataset's name, to count coherence in.
            vectors: A file of word vectors, for the score TSC.
            held_out: With ``fit``, the share of ``docs`` to leave out of it, for perplexity.
            accuracy: Whether to score how well the topic proportions predict the ``labels``.
            timings: The seconds of earlier stages, to be recorded beside ours.
            namer: Names the topics first, as in :meth:`name_topics`.
            summary: With ``verbose``, whether to print the topics.
            config: Settings to keep as ``config.yaml``.
            report: The settings of :meth:`report`, and which files to write: ``workbook``,
                ``topic_word``, ``doc_topics``, and ``parquet`` in place of ``documents.csv``.
                ``mask``, ``examples``, ``date_order`` and the scores' scale stay with the model.
        """
        if held_out is not None and not fit:
            raise TopicGraphError("held_out needs fit=True. For new documents, use score(docs).")
        job = results.Job(
            order=self._order(folder, overwrite, report, config),
            fitted=getattr(self, "_fitted", None) if fit else self._up_to_date(),
            settings=self._settings() if fit else None,
            update=update and not fit,
            new=new,
            columns={
                "ids": ids,
                "labels": labels,
                "groups": groups,
                "times": times,
                "scores": scores,
            },
            embeddings=embeddings,
            scoring=Scoring(reference, vectors, held_out, accuracy),
            timings=timings or {},
            namer=namer,
            summary=summary,
            coded=coded,
        )
        try:
            return job.run(docs)
        finally:
            if job.fitted:
                self._fitted = job.fitted

    def write_parts(
        self,
        files: FilePath,
        folder: FilePath,
        *,
        scheduler: str | None = None,
        reading: Mapping[str, Any] | None = None,
        overwrite: bool = False,
        config: Mapping[str, Any] | None = None,
        **report: Any,
    ) -> dict[str, Any]:
        """:meth:`write_results` for many new files: a table of documents each, and one report.

        Args:
            files: A folder, or a pattern such as ``"2025/*.csv"``.
            scheduler: A Dask scheduler's address. Its workers must see ``files`` and ``folder``.
            reading: The arguments of ``datasets.read_file``, such as ``{"text_column": "body"}``.
        """
        order = self._order(folder, overwrite, report, config)
        return results.write_parts(self._up_to_date(), files, order, reading or {}, scheduler)

    def write_labels(
        self, chunks: Iterable[Docs], folder: FilePath, *, overwrite: bool = False, **report: Any
    ) -> None:
        """Write only ``documents.csv`` and ``doc_topics.npy``, in one pass over ``chunks``."""
        results.write_labels(self._up_to_date(), chunks, self._order(folder, overwrite, report))

    def save(self, path: FilePath) -> None:
        """Write the model into a folder, atomically replacing a model that is there."""
        state, folder = self._up_to_date(), Path(path).expanduser()
        if folder.resolve().name == "model":  # That run's workbook needs the model that is there.
            refuse_pending_edits(folder.resolve().parent, state.carried.applied_edits)
        save_model(folder, state, self.get_params(deep=False))

    @classmethod
    def load(cls, path: FilePath, *, device: str = "auto", model: type | None = None) -> Self:
        """Open a saved model, whichever device it was trained on. ``model`` is your own class."""
        self = cls(device=device)
        self._fitted, params = load_edited(Path(path).expanduser(), check_device(device), model)
        for name in self.get_params(deep=False).keys() & params.keys():
            setattr(self, name, params[name])
        return self

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_fitted")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        return tags

    def _settings(self) -> Settings:
        return results.fit_settings(self.get_params(deep=False))

    def _state(self) -> Fitted:
        if not self.__sklearn_is_fitted__():
            raise NotFittedError("This TopicModel has no topics yet: call fit or load first.")
        return self._fitted

    def _up_to_date(self) -> Fitted:
        """The state, for whatever writes a file: it must not pass over its workbook's edits."""
        state = self._state()
        if state.run:
            refuse_pending_edits(state.run, state.carried.applied_edits)
        return state

    def _edit(self, edit: edits.Edit, docs: Docs = ()) -> Self:
        state = rounds.without_spoiled_audit(self._state(), edit)
        self._fitted = apply_edit(state, edit, documents_of(docs))
        return self

    def _order(
        self, folder: FilePath, overwrite: bool, report: dict, config: Mapping | None = None
    ) -> Order:
        return Order(folder, overwrite, report, self.get_params(deep=False), config)

    def _shown(self, records: Records, embeddings: ArrayLike | None) -> Result:
        carried = self._state().carried
        return ReportSettings(mask=carried.mask).shown(self._result(records, embeddings), carried)

    def _result(self, records: Records, embeddings: ArrayLike | None) -> Result:
        return self._state().result(records, self._state().label(records, embeddings))


def _is_list(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str)
