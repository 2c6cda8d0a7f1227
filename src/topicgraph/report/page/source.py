"""What every part of the page is drawn from."""

from dataclasses import dataclass

from topicgraph.analysis.result import Result
from topicgraph.analysis.shares import Breakdown
from topicgraph.io.dates.periods import Periods
from topicgraph.report.page.page_tree import Tree


@dataclass(frozen=True)
class Source:
    """A result, with what the page has made of it already.

    Attributes:
        rows: The result's rows that the page holds, in the order in which scripts number them.
        examples: Whether the page may hold any document's text or id.
    """

    result: Result
    tree: Tree
    groups: Breakdown | None
    periods: Periods | None
    rows: list[int]
    examples: bool
