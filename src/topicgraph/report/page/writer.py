"""The report: what goes into ``report.html``."""

import shlex
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from topicgraph.analysis.changes import find_changes, thin_periods
from topicgraph.analysis.examples import example_rows
from topicgraph.analysis.health import check_health, what_was_checked
from topicgraph.analysis.result import SCORE_NAMES, Result
from topicgraph.analysis.rising import rising_phrases
from topicgraph.analysis.shares import Breakdown, by_group, by_period, periods_of, wilson_interval
from topicgraph.io.dates.periods import Periods
from topicgraph.io.own_results import is_sweep_job
from topicgraph.report.page.document_map import document_map
from topicgraph.report.page.layout import word_graphs
from topicgraph.report.page.page_changes import spoken_periods, tell_spikes
from topicgraph.report.page.page_rows import (
    labels,
    random_order,
    row_columns,
    sample_rows,
    shown,
)
from topicgraph.report.page.page_tree import Tree, build_tree, document_codes
from topicgraph.report.page.rendering import write_page
from topicgraph.report.page.sections import SECTIONS
from topicgraph.report.page.source import Source
from topicgraph.text.strings import one_line

# These keep the page small whatever the corpus; the CSV files have everything.
EXAMPLES = 4
MAX_GROUPS = 20
MAX_PERIODS = 400
MAX_POINTS = 15_000
MAP_SCALE = 5_000  # Whole numbers are short in JSON.


def write_report(
    result: Result,
    path: Path,
    *,
    examples: bool = True,
    periods: Periods | None = None,
    home: Path | None = None,
) -> None:
    """Write the page. Without ``examples`` it holds no document's text or id.

    ``home`` is the folder that it will be moved into.
    """
    path = Path(path)
    content = page_content(result, examples, periods_of(result, periods))
    content["in_sweep"] = is_sweep_job(home or path.parent)
    if home:  # Its name may be as private as the texts.
        content["folder"] = "FOLDER" if result.mask or not examples else shlex.quote(home.name)
    write_page("page.html", content, path)


def page_content(result: Result, examples: bool, periods: Periods | None) -> dict[str, Any]:
    """What ``page.html`` is rendered from."""
    tree, groups = build_tree(result), by_group(result)
    timeline = by_period(result, periods) if periods else None
    changes = find_changes(result, periods) if periods else None
    sample = sample_rows(result) if examples else None
    source = Source(result, tree, groups, periods, sorted(sample or ()), examples)
    sections = {one.name: own for one in SECTIONS if (own := one.content(source)) is not None}
    return {
        "result": result,
        "source": source,
        "in_sweep": False,
        "folder": None,
        "features": sections,
        "tree": tree,
        "findings": check_health(result),
        "checked": what_was_checked(result),
        "statuses": result.statuses,
        "score_names": SCORE_NAMES,
        "matrix": groups and _matrix(groups),
        "periods": periods,
        "when": periods and spoken_periods(periods),
        "changes": changes,
        "stories": periods and changes and tell_spikes(result, periods, groups, changes.spikes),
        "phrases": rising_phrases(result) if examples else [],
        "examples": example_rows(result, EXAMPLES),
        # The templates have no other way to a document.
        "shown": partial(shown, result) if examples else None,
        "one_line": one_line,
        # What the scripts draw.
        "data": {
            "features": {name: own.get("data") for name, own in sections.items()},
            "entries": _entries(result, tree),
            "total": result.total,
            "rows": row_columns(result, sample, groups, timeline) if sample else None,
            "map": _map(result, sample),
            "groups": groups and _counts(groups[:MAX_GROUPS]),
            "periods": periods and timeline and _timeline(timeline, periods),
            "spikes": [[s.topic, s.period] for s in changes.spikes if not s.group]
            if changes
            else [],
            "history": [
                {name: _finite(value) for name, value in epoch.items()} for epoch in result.history
            ],
        },
    }


def _entries(result: Result, tree: Tree) -> list[dict[str, Any]]:
    """The topics come first, so that a topic's number is its entry's."""
    keys = ("key", "name", "codes", "size", "colour")
    entries = [{key: getattr(entry, key) for key in keys} for entry in tree.entries]
    graphs = result.whatever_the_names("word graphs", lambda: word_graphs(result))
    for topic, graph in enumerate(graphs):
        words = [one_line(word, 30) for word in result.top_words[topic]]
        entries[topic] |= {"id": result.topic_ids[topic], "words": words, "graph": graph}
    return entries


def _map(result: Result, sample: dict[int, Any] | None) -> dict[str, Any]:
    """``rows`` are the points' places among the documents that the page holds."""
    rows = random_order(result)[: len(sample) if sample else None]
    rows = rows[result.assignments[rows] >= 0][:MAX_POINTS]
    given = rows.tobytes(), repr(result.parents).encode()
    drawn = result.whatever_the_names("map", lambda: document_map(result, rows), *given)
    centres, radii, places = drawn
    return {
        "centres": _coordinates(centres),
        "radii": np.rint(MAP_SCALE * radii).tolist(),
        "points": _coordinates(places),
        "codes": document_codes(result)[rows].tolist(),
        "rows": sample and np.searchsorted(sorted(sample), rows).tolist(),
    }


def _coordinates(points: np.ndarray) -> list[list[int]]:
    return np.rint(MAP_SCALE * np.column_stack([points.real, points.imag])).astype(int).tolist()


def _counts(parts: Breakdown) -> dict[str, Any]:
    """``counts`` is indexed by topic and then by part."""
    return {
        "labels": labels(parts),
        "totals": parts.totals.tolist(),
        "thin": thin_periods(parts.totals).tolist(),
        "counts": parts.counts.toarray().T[1:].tolist(),
        "parents": {f"parent-{k}": row for k, row in enumerate(parts.parents.toarray().T.tolist())},
    }


def _timeline(timeline: Breakdown, periods: Periods) -> dict[str, Any]:
    starts = [start.isoformat() for start in periods.starts[-MAX_PERIODS:]]
    return _counts(timeline[: len(periods.labels)][-MAX_PERIODS:]) | {"starts": starts}


def _matrix(groups: Breakdown) -> dict[str, Any]:
    """``share``, ``low`` and ``high`` are indexed by topic and then by group."""
    largest = groups[:MAX_GROUPS]
    counts, totals = largest.counts.toarray().T[1:], np.maximum(largest.totals, 1)
    low, high = wilson_interval(counts, totals)
    shares = {"share": counts / totals, "low": low, "high": np.where(largest.totals, high, 1)}
    return {"num_groups": len(groups.labels)} | {k: v.round(4).tolist() for k, v in shares.items()}


def _finite(value: float | None) -> float | None:
    return float(f"{value:.5g}") if value is not None and np.isfinite(value) else None
