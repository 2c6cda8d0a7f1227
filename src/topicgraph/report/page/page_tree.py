"""What a reader can open on the page: topics, their parents, and the documents that stand apart."""

from dataclasses import dataclass, field

import numpy as np

from topicgraph.analysis.result import Result
from topicgraph.analysis.totals import Placed
from topicgraph.report.page.rendering import COLOURS
from topicgraph.text.preprocessor import STATUSES
from topicgraph.text.strings import one_line
from topicgraph.text.tokens.tokenizer import tokenize

# A document's code is its topic, or one of these.
UNASSIGNED, MISFIT, NO_ANSWER, DROPPED = -1, -2, -3, -4
GREY = "#5d6879"
_APART = {
    MISFIT: ("misfits", "Texts that do not fit"),
    NO_ANSWER: ("no-answer", "Non-answers"),
    DROPPED: ("dropped", "In dropped topics"),
    UNASSIGNED: ("unassigned", "Without a topic"),
}


@dataclass
class Entry:
    """The documents that have one of ``codes``. ``key`` is its address on the page."""

    key: str
    name: str
    codes: list[int]
    size: int
    colour: str = GREY
    children: list["Entry"] = field(default_factory=list)

    @property
    def namesake(self) -> int:
        """The topic to quote for it: the largest of those whose names are most like its own."""
        words = set(tokenize(self.name))
        closest = max(self.children or [self], key=lambda t: len(words & set(tokenize(t.name))))
        return closest.codes[0]


@dataclass
class Tree:
    """``topics`` are in the model's order. ``parents``, if any, and their children are by size."""

    everything: Entry
    topics: list[Entry]
    parents: list[Entry]
    apart: list[Entry]

    @property
    def entries(self) -> list[Entry]:
        return [*self.topics, *self.parents, *self.apart, self.everything]


def document_codes(result: Placed) -> np.ndarray:
    reasons = [~result.answered, result.status == STATUSES.index("dropped"), result.misfits]
    return np.select(reasons, [NO_ANSWER, DROPPED, MISFIT], result.counted)


def build_tree(result: Result) -> Tree:
    topics = [
        Entry(f"topic-{topic}", one_line(name, 100), [topic], size)
        for topic, (name, size) in enumerate(zip(result.names, result.sizes.tolist(), strict=True))
    ]
    ranked = sorted(topics, key=lambda topic: -topic.size)
    parents = _parents(result, ranked)
    for rank, entry in enumerate(parents or ranked):
        for member in entry, *entry.children:
            member.colour = COLOURS[rank % len(COLOURS)]

    totals = result.totals
    codes = document_codes(totals)
    apart = [
        Entry(key, name, [code], size)
        for code, (key, name) in _APART.items()
        if (size := totals.count(codes == code))
    ]
    everything = Entry("all", "All documents", [*_APART, *range(len(topics))], totals.count())
    return Tree(everything, topics, parents, apart)


def _parents(result: Result, ranked: list[Entry]) -> list[Entry]:
    if result.parents == result.names or len(set(result.parents)) < 2:
        return []
    sizes = result.parent_sizes
    parents = {n: Entry(f"parent-{i}", one_line(n, 100), [], sizes[n]) for i, n in enumerate(sizes)}
    for topic in ranked:
        parent = parents[result.parents[topic.codes[0]]]
        parent.children.append(topic)
        parent.codes += topic.codes
    return sorted(parents.values(), key=lambda parent: -parent.size)
