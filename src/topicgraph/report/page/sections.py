"""The parts that features add to the page, each in files of its own.

A section called ``NAME`` is ``assets/NAME.html``, with ``NAME.css`` and ``NAME.js`` if it needs
them. Its template defines a macro for each place where it has something to say:

- ``link(own)``: in the bar of sections
- ``scope(own)``: items in the line under the title
- ``lead(own)``: on the first screen, above the summary
- ``section(own)``: after the topics
- ``topic(own, entry)``: in a topic's overview
- ``quality(own)``: in "How far to trust it"

``own`` is what the section's function returned. Its ``"data"`` is the script's ``own``.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from topicgraph.report.page import page_history
from topicgraph.report.page.page_accuracy import accuracy_section
from topicgraph.report.page.page_drivers import drivers_content
from topicgraph.report.page.source import Source


@dataclass(frozen=True)
class Section:
    """``content`` returns ``None`` for a run that has nothing to show in it."""

    name: str
    content: Callable[[Source], dict[str, Any] | None]


# In the order of the page.
SECTIONS: list[Section] = [
    Section("history", page_history.content),
    # One a line.
    Section("accuracy", accuracy_section),
    Section("drivers", drivers_content),
]
