"""What a model carries from one run to the next, so that nobody has to remember it."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

import yaml


@dataclass(frozen=True)
class Carried:
    """The settings of the last run that wrote a model. No answer of the model depends on them.

    Attributes:
        mask, examples, date_order, period: As in ``report.*``.
        columns: The input's columns, by their ``dataset.*_column`` key.
        hidden_words: Words of the vocabulary that masking took. Later texts may not show why.
        applied_edits: The fingerprint of the workbook's edits that the model last took in.
    """

    mask: bool = False
    examples: bool = True
    date_order: str | None = None
    period: str | None = None
    columns: dict[str, Any] = field(default_factory=dict)
    hidden_words: list[str] = field(default_factory=list)
    applied_edits: str = ""

    @classmethod
    def of_older_run(cls, run: Path) -> Self:
        """A model that was saved without these has them in the files of its run, if it has one."""
        report = run_file(run, "config.yaml", "report") | run_file(run, "metrics.json", "report")
        return cls(
            mask=report.get("mask") is True,
            examples=report.get("examples") is not False,
            date_order=report.get("date_order"),
            period=report.get("period"),
            columns=named_columns(run_file(run, "config.yaml", "dataset")),
        )

    def after_refit(self) -> Self:
        """New topics may come from another file, but what was kept private stays so."""
        return type(self)(mask=self.mask, examples=self.examples)


def named_columns(dataset: Mapping[str, Any]) -> dict[str, Any]:
    """Those of a reader's arguments that name a column."""
    named = {key: name for key, name in dataset.items() if name is not None}
    return {key: name for key, name in named.items() if str(key).endswith("_column")}


def run_file(run: Path, name: str, section: str | None = None) -> dict[str, Any]:
    """A JSON or YAML file of a run, or one section of it, as far as there is one."""
    parse: Any = json.loads if name.endswith(".json") else yaml.safe_load
    try:
        content = parse((run / name).read_bytes())
        content = content[section] if section else content
    except (OSError, ValueError, LookupError, TypeError, yaml.YAMLError):
        return {}
    return content if isinstance(content, dict) else {}
