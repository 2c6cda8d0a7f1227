"""What the health check says of one problem, and how it names topics."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from topicgraph.analysis.result import Result
from topicgraph.text.strings import one_line
from topicgraph.topics.edits import Edit
from topicgraph.wording import Message, Setting

TOPICS_NAMED = 4


@dataclass(frozen=True)
class Finding:
    """One problem: ``message`` says what was seen, and ``advice`` what to change.

    Attributes:
        topics: The positions of those concerned.
        words: Those that the advice is about.
        is_grave: Whether the run as a whole should not be trusted.
    """

    kind: str
    message: str
    advice: str
    topics: tuple[int, ...] = ()
    words: tuple[str, ...] = ()
    is_grave: bool = False

    @property
    def edit(self) -> Edit | None:
        """The edit that the advice proposes, if any."""
        return next(Message(self.advice).each(Edit), None)

    @property
    def settings(self) -> list[Setting]:
        """Those that the advice proposes a value for."""
        named = Message(self.advice).each(Setting)
        return [setting for setting in named if setting.value is not ...]


def named(result: Result, topics: Sequence[int]) -> str:
    """``T1 (Fees: fee, charge, extra) and T2 (card, lost, stolen)``."""
    shown = []
    for topic in topics[:TOPICS_NAMED]:
        name = result.names[topic]
        words = ", ".join(word for word in result.top_words[topic][:3] if word not in name)
        about = f"{name}: {words}" if words else name
        shown.append(f"{result.topic_ids[topic]} ({one_line(about, 100)})")
    if rest := len(topics) - len(shown):
        shown.append(f"{rest:,} more")
    return joined(shown)


def refit_with(change: str, count: int) -> Message:
    return Message(f"{change} the number of topics, as with ", Setting("model.num_topics", count))


def quoted(words: Iterable[str]) -> str:
    return joined([f'"{one_line(word, 40)}"' for word in words])


def joined(items: list[str], word: str = "and") -> str:
    return f" {word} ".join(filter(None, [", ".join(items[:-1]), items[-1]]))
