"""Whether a column parts the documents into groups, or only tells them apart, as an id does."""

from collections.abc import Sequence

from topicgraph.errors import TopicGraphError
from topicgraph.io.arrow_cells import cell_counts

# A small batch may well have each of its documents from another shop.
_FEW, _MANY = 100, 1_000
# So many values at the start of a stream settle it for the rest.
_ENOUGH = 100_000


class GroupCount:
    """Counts a column's values, a chunk at a time. ``setting`` names the column in a message."""

    def __init__(self, setting: str) -> None:
        self._setting = setting
        self._values: set[str] = set()
        self._rows = 0

    def add(self, cells: Sequence[str]) -> None:
        filled = {cell: count for cell, count in cell_counts(cells).items() if cell.strip()}
        self._values.update(filled)
        self._rows += sum(filled.values())
        if len(self._values) > _ENOUGH:
            self.check()

    def check(self) -> None:
        """Raise if the groups so far are too small for any share to be compared."""
        count = len(self._values)
        is_id = count >= _FEW and count > 0.98 * self._rows
        is_splintered = count > _MANY and 2 * count >= self._rows
        if is_id or is_splintered:
            raise TopicGraphError(
                self._setting,
                f" is no grouping: it has {count:,} different values in {self._rows:,} rows.\n"
                "Name a column whose values recur, such as a product or a team, or leave it out.",
            )
