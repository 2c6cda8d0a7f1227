"""The report: one HTML file that needs nothing else."""

from pathlib import Path

from topicgraph.files import atomic_path
from topicgraph.report.dates import Periods
from topicgraph.report.result import Result
from topicgraph.report.tables import topics_table


def write_report(
    result: Result, path: Path, *, examples: bool = True, periods: Periods | None = None
) -> None:
    with atomic_path(Path(path)) as scratch:
        scratch.write_text(topics_table(result).to_html(index=False), encoding="utf-8")
