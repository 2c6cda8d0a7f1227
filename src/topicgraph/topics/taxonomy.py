"""The topics as the user holds them: numbered, identified, named and grouped."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from numbers import Integral
from typing import Protocol, Self

import numpy as np

from topicgraph.errors import TopicGraphError
from topicgraph.support.checks import suggestion
from topicgraph.support.matrices import membership
from topicgraph.topics import tree
from topicgraph.topics.code_names import CodeNames
from topicgraph.topics.counts import TermCounts
from topicgraph.topics.edits import TopicKey
from topicgraph.topics.ranking import best


class Words(Protocol):
    """What is known of the words of a model's parts, for any ``mapping`` of parts to topics."""

    @property
    def ranking(self) -> str:
        """The name of the rule by which :meth:`scores` orders the words."""

    @property
    def shares(self) -> np.ndarray: ...

    def topic_word(self, mapping: np.ndarray) -> np.ndarray: ...

    def scores(self, mapping: np.ndarray) -> np.ndarray: ...

    def names(
        self, mapping: np.ndarray, vocabulary: list[str], fixed: dict[int, str]
    ) -> list[str]: ...

    def parent_names(self, mapping: np.ndarray, vocabulary: list[str]) -> list[str]: ...

    def state(self) -> dict: ...


@dataclass(frozen=True)
class Topic:
    """``suggested`` is our name for it, which stays until an edit changes this very topic.

    ``is_code`` says that it is one of the user's frame, and not one that was found.
    ``number`` is what that frame calls it for short.
    """

    id: str
    name: str | None = None
    suggested: str = ""
    parent: str = ""
    is_code: bool = False
    number: str = ""


@dataclass(frozen=True, eq=False)
class Topics:
    """A view of the model's own topics, its *parts*. Every edit gives a new view.

    A document belongs to the topic of its part, so an edit cannot move it between other topics.

    Attributes:
        mapping: Each part's topic, or -1 if that was dropped.
        retired: For each id that is out of use, the id that it was merged into, or ``None``.
        pools: In format 1, merged parts competed for a document with their sum. For such a model,
            each part's pool.
    """

    words: Words
    vocabulary: list[str]
    mapping: np.ndarray
    entries: tuple[Topic, ...]
    retired: dict[str, str | None] = field(default_factory=dict)
    pools: np.ndarray | None = None

    @classmethod
    def create(
        cls, words: Words, vocabulary: list[str], mapping: np.ndarray, vectors: np.ndarray
    ) -> Self:
        """Topics ``T1``, ``T2`` and so on, named and grouped. ``vectors`` are the parts'."""
        entries = tuple(Topic(f"T{number + 1}") for number in range(mapping.max() + 1))
        topics = cls(words, vocabulary, mapping, entries).suggest_names()
        return topics.group(tree.suggested_count(len(entries)), vectors)

    def __len__(self) -> int:
        return len(self.entries)

    @property
    def ids(self) -> list[str]:
        return [topic.id for topic in self.entries]

    @property
    def names(self) -> list[str]:
        return [topic.name or topic.suggested for topic in self.entries]

    @property
    def parents(self) -> list[str]:
        return [topic.parent for topic in self.entries]

    @property
    def in_frame(self) -> list[bool]:
        """Whether each is a code of the user's. Empty, if none is."""
        codes = [topic.is_code for topic in self.entries]
        return codes if any(codes) else []

    @cached_property
    def shares(self) -> np.ndarray:
        return self.words.shares @ membership(self.mapping, len(self))

    @cached_property
    def topic_word(self) -> np.ndarray:
        return self.words.topic_word(self.mapping)

    def top_words(self, n: int) -> list[list[str]]:
        """Each topic's ``n`` best words; fewer, if it is counted and its texts hold fewer."""
        scores = self._word_scores
        rows = list(best(scores, n))
        if isinstance(self.words, TermCounts):
            rows = [row[scores[topic, row] > 0] for topic, row in enumerate(rows)]
        return [[self.vocabulary[word] for word in row] for row in rows]

    @cached_property
    def _word_scores(self) -> np.ndarray:
        return self.words.scores(self.mapping)

    def vectors(self, of_parts: np.ndarray) -> np.ndarray:
        """Each topic's mean of its parts' vectors."""
        weights = self.words.shares[:, None] + 1e-12
        members = membership(self.mapping, len(self)).T
        return members @ (weights * of_parts) / (members @ weights)

    def combine(self, theta: np.ndarray) -> np.ndarray:
        """From proportions of the parts to proportions of the topics."""
        if np.array_equal(np.sort(self.mapping), np.arange(len(self))):
            return theta.take(np.argsort(self.mapping), axis=1)
        theta = np.ascontiguousarray(theta @ membership(self.mapping, len(self)))
        if self.mapping.min() < 0:
            theta += 1e-12
            theta /= theta.sum(1, keepdims=True)
        return theta

    def assign(self, parts: np.ndarray, theta: np.ndarray) -> np.ndarray:
        """Each document's topic, given its part (or -1) and its proportions of the parts."""
        if self.pools is not None:
            pools, first_part = np.unique(self.pools, return_index=True)
            pooled = theta @ membership(self.pools, len(pools))
            parts = np.where(parts < 0, -1, first_part[pooled.argmax(1)])
        return np.where(parts < 0, -1, self.mapping[parts])

    def find(self, key: object) -> int:
        """The number of the topic with this number, id or name."""
        if isinstance(key, Integral) and not isinstance(key, bool) and key in range(len(self)):
            return int(key)
        if not isinstance(key, str):
            raise TopicGraphError(
                f"There is no topic {key!r}: use 0 to {len(self) - 1}, an id or a name."
            )
        if (as_id := key.strip().upper()) in self.ids:
            return self.ids.index(as_id)
        for spell in (str, lambda name: " ".join(name.casefold().split())):
            found = [k for k, name in enumerate(self.names) if spell(name) == spell(key)]
            if len(found) == 1:
                return found[0]
            if found:
                ids = " or ".join(self.ids[k] for k in found)
                raise TopicGraphError(f"Several topics are called {key!r}: use {ids}.")
        if as_id in self.retired:
            heir = self.retired[as_id]
            fate = f"merged into {heir}: use that" if heir else "dropped: use another topic"
            raise TopicGraphError(f"The topic {as_id} was {fate}.")
        raise TopicGraphError(f"There is no topic {key!r}. {suggestion(key, self.names[:200])}")

    def code_names(self, *other_names: Mapping[str, str]) -> CodeNames:
        """What reads a person's codes. ``other_names`` are by id, beside a codebook's numbers."""
        numbers = {topic.id: topic.number for topic in self.entries if topic.number}
        return CodeNames(dict(zip(self.ids, self.names, strict=True)), *other_names, numbers)

    def rename(self, names: Mapping[TopicKey, str | None]) -> Self:
        if not isinstance(names, Mapping):
            raise TopicGraphError("Give the names by topic, as in {2: 'Billing'}.")
        if not all(name is None or (isinstance(name, str) and name) for name in names.values()):
            raise TopicGraphError("A topic's name must be some text, or None for the default.")
        return self.update("name", {self.find(key): name for key, name in names.items()})

    def set_parents(self, parents: Mapping[TopicKey, str]) -> Self:
        if not all(isinstance(parent, str) and parent.strip() for parent in parents.values()):
            raise TopicGraphError("A parent must be some text, as in {'T3': 'Cards'}.")
        return self.update("parent", {self.find(key): name for key, name in parents.items()})

    def group(self, count: int, vectors: np.ndarray) -> Self:
        """Cut the tree of the topics into ``count`` parents, and name those."""
        if not 1 <= count <= len(self):
            raise TopicGraphError(f"{len(self)} topics can have 1 to {len(self)} parents.")
        groups = tree.cut(self.vectors(vectors), count)
        mapping = np.where(self.mapping < 0, -1, groups[self.mapping])
        names, seen = self.words.parent_names(mapping, self.vocabulary), Counter[str]()
        for number, name in enumerate(names):  # A parent is known by its name alone.
            seen[name] += 1
            names[number] = name if seen[name] == 1 else f"{name} ({seen[name]})"
        return self.update("parent", {k: names[group] for k, group in enumerate(groups)})

    def merge(self, groups: Iterable[Iterable[TopicKey]], into_first: bool = False) -> Self:
        """Each group goes into its lowest-numbered topic, with the first name that was given."""
        target, names = np.arange(len(self)), [topic.name for topic in self.entries]
        is_code = np.array([topic.is_code for topic in self.entries])
        for group in groups:
            chosen = [self.find(key) for key in group]
            if len(set(chosen)) < 2:
                raise TopicGraphError("To merge, list at least two different topics, as in [0, 1].")
            chosen = target[chosen].tolist()  # An earlier group may have taken some of them.
            heir = chosen[0] if into_first else min(chosen)
            is_code[heir] = is_code[chosen].any()
            if not into_first:
                names[heir] = next((names[k] for k in chosen if names[k]), None)
            target[np.isin(target, chosen)] = heir
        heirs = target[target != np.arange(len(self))].tolist()
        merged = self.update("name", dict(enumerate(names)))
        merged = merged.update("is_code", dict(enumerate(is_code.tolist())))
        merged = merged.update("suggested", dict.fromkeys(heirs, ""))
        return merged._move(target).suggest_names()

    def drop(self, topics: Iterable[TopicKey]) -> Self:
        target = np.arange(len(self))
        target[[self.find(key) for key in topics]] = -1
        if target.max() < 0:
            raise TopicGraphError("That would drop every topic: keep at least one.")
        return self._move(target)

    def add(self, terms: TermCounts, mapping: np.ndarray, parents: Sequence[str]) -> Self:
        """Append a topic for each parent. One whose parent is blank is its own.

        So is one that shares no subject with its parent's topics, unless a split made it.
        """
        issued = len(self) + len(self.retired)
        new = [Topic(f"T{issued + k + 1}", parent=parent) for k, parent in enumerate(parents)]
        grown = replace(self, words=terms, vocabulary=terms.vocabulary, mapping=mapping)
        grown = replace(grown, entries=(*self.entries, *new)).suggest_names()
        orphans = [k for k, topic in enumerate(grown.entries) if not topic.parent]
        if (mapping[len(self.mapping) :] >= len(self)).all():
            for k, parent in enumerate(parents, len(self)):
                siblings = [old for old, name in enumerate(self.parents) if name == parent]
                if siblings and not terms.is_kin(mapping, k, siblings):
                    orphans.append(k)
        return grown.update("parent", {k: grown.names[k] for k in orphans})

    def suggest_names(self) -> Self:
        """Name the topics that have no suggested name, unlike the others."""
        fixed = {k: self.names[k] for k, topic in enumerate(self.entries) if topic.suggested}
        names = self.words.names(self.mapping, self.vocabulary, fixed)
        return self.update("suggested", {k: n for k, n in enumerate(names) if k not in fixed})

    def update(self, attribute: str, values: Mapping[int, object]) -> Self:
        """Set one attribute of some topics."""
        entries = list(self.entries)
        for number, value in values.items():
            entries[number] = replace(entries[number], **{attribute: value})  # type: ignore[arg-type]
        updated = replace(self, entries=tuple(entries))
        vars(updated).update(vars(self) | {"entries": updated.entries})  # The words are the same.
        return updated

    def _move(self, target: np.ndarray) -> Self:
        """Give each topic's parts to its target (-1: to none), and close the gaps."""
        stays = target == np.arange(len(self))
        ids: list[str | None] = [*self.ids, None]
        heirs = {self.ids[k]: ids[target[k]] for k in np.flatnonzero(~stays)}
        retired = {old: heirs.get(heir or "", heir) for old, heir in self.retired.items()}
        number = np.append(np.cumsum(stays) - 1, -1)
        mapping = number[np.append(target, -1)[self.mapping]]
        entries = tuple(topic for topic, kept in zip(self.entries, stays, strict=True) if kept)
        return replace(self, mapping=mapping, entries=entries, retired=retired | heirs)
