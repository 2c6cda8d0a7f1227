"""What a model carries from one run to the next, so that nobody has to remember it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Self


@dataclass(frozen=True)
class Carried:
    """The settings of the last run that wrote a model. No answer of the model depends on them.

    Attributes:
        mask, examples, date_order, period: As in ``report.*``.
        columns: The input's columns, by their ``dataset.*_column`` key.
        hidden_words: Words of the vocabulary that masking took. Later texts may not show why.
        applied_edits: The fingerprint of the workbook's edits that the model last took in.
        scale: How the scores were read, as the fields of a ``Scale``.
    """

    mask: bool = False
    examples: bool = True
    date_order: str | None = None
    period: str | None = None
    columns: dict[str, Any] = field(default_factory=dict)
    hidden_words: list[str] = field(default_factory=list)
    applied_edits: str = ""
    scale: dict[str, Any] = field(default_factory=dict)

    def after_refit(self) -> Self:
        """New topics may come from another file, but what was kept private stays so."""
        return type(self)(mask=self.mask, examples=self.examples)


def named_columns(dataset: Mapping[str, Any]) -> dict[str, Any]:
    """Those of a reader's arguments that name a column."""
    named = {key: name for key, name in dataset.items() if name is not None}
    return {key: name for key, name in named.items() if str(key).endswith("_column")}
