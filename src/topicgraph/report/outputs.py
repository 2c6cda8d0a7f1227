"""The files that describe a run: its tables of topics, its metrics, the page and the workbook."""

import json
import math
from dataclasses import asdict
from itertools import compress
from pathlib import Path
from typing import Any

import numpy as np

from topicgraph.analysis.accuracy import accuracy_of
from topicgraph.analysis.changes import Changes, find_changes
from topicgraph.analysis.health import check_health
from topicgraph.analysis.news import list_changes
from topicgraph.analysis.result import Result
from topicgraph.analysis.rising import rising_phrases
from topicgraph.analysis.shares import by_group, by_period, periods_of, shares_table
from topicgraph.analysis.trust import evidence_of
from topicgraph.io.dates.periods import Periods
from topicgraph.report.accuracy_table import accuracy_table
from topicgraph.report.csv_safe import open_csv, write_csv
from topicgraph.report.driver_tables import drivers_sheet, drivers_table, score_metrics
from topicgraph.report.history_tables import (
    history_metrics,
    history_table,
    history_trends,
    since_table,
)
from topicgraph.report.page.writer import write_report
from topicgraph.report.tables import changes_table, topics_table
from topicgraph.report.workbook import SINCE, write_workbook
from topicgraph.support.files import atomic_path
from topicgraph.text.masking import NUMBER
from topicgraph.wording import worded


def write_outputs(
    result: Result,
    folder: Path,
    *,
    examples: bool = True,
    periods: Periods | None = None,
    workbook: bool = False,
    topic_word: bool = False,
    documents: str = "documents.csv",
    home: Path | None = None,
) -> list[str]:
    """Write what describes a result, and return what the workbook had to leave out.

    ``documents`` is the name of the run's table of rows, and ``home`` its final folder.
    """
    folder = Path(folder)
    periods = periods_of(result, periods)
    write_csv(topics_table(result), folder / "topics.csv")

    sheets = {}
    if result.drivers:
        write_csv(drivers_table(result), folder / "drivers.csv")
        sheets["Drivers"] = drivers_sheet(result)
    breakdowns = {"group": by_group(result), "period": periods and by_period(result, periods)}
    for part, breakdown in breakdowns.items():
        if breakdown:
            table = shares_table(breakdown, part, result.names)
            write_csv(table, folder / f"topics_by_{part}.csv")
            sheets[f"By {part}"] = table.drop(columns=["topic", "topic_id"])
            sheets[f"By {part}"].insert(1, "topic_id", table["topic_id"])

    if result.past:
        history = history_table(result, result.past)
        write_csv(history, folder / "history.csv")
        if result.past.num_runs > 1:
            sheets["History"] = history
        if result.past.last:
            sheets[SINCE] = since_table(result, result.past)

    if accuracy := accuracy_of(result):
        sheets["Accuracy"] = accuracy_table(result, accuracy).round(6)
        write_csv(sheets["Accuracy"], folder / "accuracy.csv")
    if topic_word:
        _write_topic_word(result, folder / "topic_word.csv")

    def page() -> None:
        write_report(result, folder / "report.html", examples=examples, periods=periods, home=home)

    left_out = []
    if workbook:
        if (changes := list_changes(result, periods)) or periods:
            sheets["Changes"] = changes_table(result, changes, examples)
        path = folder / "results.xlsx"
        left_out = write_workbook(
            result, path, sheets, examples=examples, documents=documents, meanwhile=page
        )
    else:
        page()

    files = (path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file())
    # The weights are named for their content, and parts for the user's files.
    listed = [name for name in files if not (result.mask and "/" in name)]
    metrics = _metrics(result, periods) | {"files": sorted(listed)}
    with atomic_path(folder / "metrics.json") as scratch:
        scratch.write_text(json.dumps(_plain(metrics), indent=2) + "\n", encoding="utf-8")
    return left_out


def _write_topic_word(result: Result, path: Path) -> None:
    """The masked words share the last row, so that each topic still sums to 1."""
    is_masked = np.array([result.mask and word == NUMBER for word in result.vocabulary])
    rows = list(compress(zip(result.vocabulary, result.topic_word.T, strict=True), ~is_masked))
    if is_masked.any():
        rows.append((NUMBER, result.topic_word[:, is_masked].sum(axis=1)))
    with open_csv(path) as matrix:
        matrix.write_row(["word", *result.topic_ids])
        for word, weights in rows:
            matrix.write_row([word, *(f"{weight:.7g}" for weight in weights)])


def _metrics(result: Result, periods: Periods | None) -> dict[str, Any]:
    def with_ids(changes: list[Any]) -> list[dict[str, Any]]:
        return [
            asdict(one)
            | {"topic_id": result.topic_ids[one.topic], "parent": result.parents[one.topic]}
            for one in changes
        ]

    changes = find_changes(result, periods) if periods else Changes([], None, [], [])
    metrics = {
        **result.metrics,
        "health": [
            vars(finding)
            | {"advice": worded(finding.advice)}
            | {"topic_ids": [result.topic_ids[topic] for topic in finding.topics]}
            for finding in check_health(result)
        ],
        "trusted": not any(finding.is_grave for finding in check_health(result)),
        "evidence": asdict(evidence_of(result.units)),
        **({"share_is": result.share_is} if result.share_is else {}),
        "topic_ids": result.topic_ids,
        "parents": result.parents,
        **score_metrics(result),
        "apart": asdict(result.apart),
        "spikes": with_ids(changes.spikes),
        "trends": [trend | {"between": "periods"} for trend in with_ids(changes.trends)],
        "group_shifts": [asdict(shift) for shift in changes.mix],
        "rising_phrases": [asdict(phrase) for phrase in rising_phrases(result)],
        "new_topic_ids": result.new_topic_ids,
        "quiet_topic_ids": result.quiet_topic_ids,
    }
    if result.past:
        metrics["trends"] += history_trends(result, result.past)
        metrics["history"] = history_metrics(result, result.past)
    if accuracy := accuracy_of(result):
        metrics["audit"] = accuracy.summary()
    if periods:
        metrics["dates"] = {key: getattr(periods, key) for key in ("period", "blank", "unreadable")}
        metrics["later_half_from"] = changes.split
    return metrics


def _plain(value: Any) -> Any:
    """``value`` in types that strict JSON has: no NumPy, and null for NaN."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value
