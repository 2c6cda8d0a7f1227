"""The codes that a person gave to a random sample of a run's rows. A model carries them along."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

from topicgraph.text.strings import as_text, text_hash


def check_of(document: Any) -> int:
    """What a row is recognised by, since its text is not kept."""
    return text_hash(" ".join(as_text(document).split()))


@dataclass(frozen=True)
class Audited:
    """No answer of a model depends on it.

    Attributes:
        positions, checks, codes: Each coded row's place in its run, its check and its topics' ids.
        total: The number of rows in that run.
        offered: The ids that the person could choose from, and that still mean the same.
        is_drawn: Whether the sample is ours, which has an order; if not, the user drew it.
    """

    positions: Sequence[int] = ()
    checks: Sequence[int] = ()
    codes: Sequence[Sequence[str]] = ()
    total: int = 0
    offered: Sequence[str] = field(default_factory=list)
    is_drawn: bool = True

    def __len__(self) -> int:
        return len(self.positions)

    def with_rows(self, rows: Mapping[int, tuple[int, Sequence[str] | None]]) -> Self:
        """``rows`` has a check and codes by position. ``None`` takes a row out."""
        joined: dict[int, Any] = dict(
            zip(self.positions, zip(self.checks, self.codes, strict=True), strict=True)
        )
        kept = {at: row for at, row in (joined | dict(rows)).items() if row[1] is not None}
        checks = [check for check, _ in kept.values()]
        codes = [list(ids or ()) for _, ids in kept.values()]
        return replace(self, positions=list(kept), checks=checks, codes=codes)

    def renamed(self, retired: Mapping[str, str | None]) -> Self:
        """After topics were merged or dropped. A merged one is judged if all its pieces were."""
        heirs = [[retired.get(topic, topic) for topic in ids] for ids in self.codes]
        codes = [list(dict.fromkeys(filter(None, ids))) for ids in heirs]
        spoiled = {heir for topic, heir in retired.items() if topic not in self.offered}
        return replace(self, codes=codes, offered=[t for t in self.offered if t not in spoiled])

    def among(
        self, texts: Sequence[Any], positions: Sequence[int] | None, total: int
    ) -> dict[int, list[str]]:
        """The codes by row of ``texts``, which are at ``positions``; none for another run's."""
        if not self or total != self.total:
            return {}
        row_of = {at: row for row, at in enumerate(positions or range(len(texts)))}
        rows = {}
        for position, check, codes in zip(self.positions, self.checks, self.codes, strict=True):
            if position not in row_of or check_of(texts[row_of[position]]) != check:
                return {}
            rows[row_of[position]] = list(codes)
        return rows
