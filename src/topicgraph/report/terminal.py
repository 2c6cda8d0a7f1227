"""The topics, scores, changes and findings, in the terminal.

Everything goes through ``Text``, so that nothing of the user's is read as markup.
"""

from collections import Counter, defaultdict

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from topicgraph.analysis.accuracy import accuracy_of, is_held_up
from topicgraph.analysis.finding import Finding
from topicgraph.analysis.health import check_health, what_was_checked
from topicgraph.analysis.history.past import Past
from topicgraph.analysis.lift import WORDS_SHOWN
from topicgraph.analysis.news import Change, list_changes
from topicgraph.analysis.result import SCORE_NAMES, Result
from topicgraph.analysis.shares import periods_of
from topicgraph.io.dates.periods import Periods
from topicgraph.report.accuracy_table import verdict
from topicgraph.report.terminal_drivers import print_priorities
from topicgraph.text.strings import counted, one_line
from topicgraph.wording import worded

LONG_TABLE = 25  # Topics. More are listed under their parents.
CHANGES_OF_A_KIND = 3
MOVEMENTS = 8


def print_result(result: Result, console: Console, periods: Periods | None = None) -> None:
    findings = check_health(result)
    doubts = [finding for finding in findings if finding.is_grave]
    for finding in doubts:
        _print_finding(console, ("Do not trust these topics: ", "bold red"), finding)
    console.print(_topics(result, console.width))
    if result.share_is:
        console.print(Text(result.share_is))
    scores = [f"{SCORE_NAMES[key]} {value:.3f}" for key, value in list(result.scores.items())[:4]]
    console.print(Text(" | ".join([_counts(result), *scores]), "bold"))

    if result.past:
        _print_since(result, result.past, console)
    if accuracy := accuracy_of(result):
        told = f"{verdict(result, accuracy)} accuracy.csv has the corrected shares."
        console.print(Text.assemble(("Audit: ", "bold cyan"), told))
    elif is_held_up(result):
        told = "its coded rows do not count yet. Code it from number 1 down, and skip none."
        console.print(Text.assemble(("Audit: ", "bold cyan"), told))
    elif result.in_frame and result.to_code and result.to_code.audit:
        told = "not measured. In results.xlsx, Review teaches the model and Audit judges it."
        console.print(Text.assemble(("Accuracy: ", "bold cyan"), told))
    print_priorities(result, console)

    changes = defaultdict(list)
    for change in list_changes(result, periods_of(result, periods)):
        changes[change.kind].append(change)
    for kind, found in changes.items():
        label = (f"{kind.capitalize()}: ", "bold cyan")
        shown = found if kind == "new" else found[:CHANGES_OF_A_KIND]
        for change in shown:
            console.print(Text.assemble(label, _described(result, change)))
        if rest := len(found) - len(shown):
            console.print(Text.assemble(label, f"{rest:,} more in metrics.json"))

    for finding in findings[len(doubts) :]:
        _print_finding(console, ("Health: ", "bold yellow"), finding)
    if doubts:  # A long table has scrolled them out of sight.
        console.print(Text.assemble(("Health: ", "bold red"), "failed; see above the table."))
    if not findings:
        passed = f"no problem found. {what_was_checked(result)}"
        console.print(Text.assemble(("Health: ", "bold green"), passed))


def _print_since(result: Result, past: Past, console: Console) -> None:
    """New topics are among the run's own changes."""
    if past.last is None:
        return
    label = (f"Since {past.last.label}: ", "bold cyan")
    moved = [one for one in past.movements if one.before is not None]
    for one in moved[:MOVEMENTS]:
        topic = f"{result.topic_ids[one.topic]} ({one_line(result.names[one.topic], 60)})"
        verb = "went quiet" if one.kind == "quiet" else one.kind
        where = f" in {one_line(one.group, 60)}" if one.group else ""
        figures = f"from {one.before:.1%} to {one.after:.1%}"
        console.print(Text.assemble(label, f"{topic} {verb}{where}, {figures}"))
    if rest := len(moved[MOVEMENTS:]):
        console.print(Text.assemble(label, f"{rest:,} more in metrics.json"))
    if not moved:
        console.print(Text.assemble(label, "no topic grew or fell beyond chance"))
    if past.broken:
        ids = ", ".join(result.topic_ids[topic] for topic in past.broken)
        console.print(
            Text.assemble(label, f"not compared, since texts were moved: {one_line(ids)}")
        )


def _print_finding(console: Console, label: tuple[str, str], finding: Finding) -> None:
    console.print(Text.assemble(label, finding.message))
    console.print(Text(f"  {worded(finding.advice)}"))


def _topics(result: Result, width: int) -> Table:
    """In a long table each topic has one line, with as many words as there is room for."""
    rows = []
    for parent, topics in _sections(result).items():
        if parent:
            size = result.parent_sizes[parent]
            share = size / max(result.total, 1)
            rows.append(("", size, share, Text(one_line(parent), "bold")))
        for topic in topics:
            about = Text("  " * bool(parent)) + _name_and_words(result, topic)
            rows.append((result.topic_ids[topic], result.sizes[topic], result.shares[topic], about))

    table = Table(box=box.SIMPLE_HEAD, pad_edge=False)
    for heading in "Topic", "Size", "Share":
        table.add_column(heading, justify="right", no_wrap=True)
    if result.num_topics > LONG_TABLE:
        table.add_column("Name and top words", no_wrap=True, max_width=max(width - 30, 20))
    else:
        table.add_column("Name and top words", overflow="fold")
    for topic_id, size, share, about in rows:
        table.add_row(topic_id, f"{size:,}", f"{share:.1%}", about)
    return table


def _name_and_words(result: Result, topic: int) -> Text:
    name, words = result.names[topic], result.top_words[topic][:WORDS_SHOWN]
    if name == ", ".join(words[:3]) and result.vectors is None:  # It is only the first words.
        return Text(one_line(" ".join(words)))
    others = one_line(", ".join(word for word in words if word not in name))
    found = " (found)" if result.in_frame and not result.in_frame[topic] else ""
    return Text.assemble(
        one_line(name, 60), (found, "cyan"), (f": {others}" if others else "", "dim")
    )


def _sections(result: Result) -> dict[str, list[int]]:
    """The topics under their parents, the largest parent first; or all under no heading."""
    topics = list(range(result.num_topics))
    sizes = Counter(result.parent_sizes)
    if len(topics) <= LONG_TABLE or not 1 < len(sizes) <= len(topics) / 2:
        return {"": topics}
    return {
        parent: [topic for topic in topics if result.parents[topic] == parent]
        for parent, _ in sizes.most_common()
    }


def _counts(result: Result) -> str:
    apart = result.apart
    reasons = {
        "with no answer": apart.no_answer,
        "that fit no topic": apart.misfits,
        "in dropped topics": apart.dropped,
    }
    counts = [counted(result.totals.count(), "document"), f"{apart.unassigned:,} unassigned"]
    return ", ".join(counts + [f"{count:,} {why}" for why, count in reasons.items() if count])


def _described(result: Result, change: Change) -> str:
    if change.topic is None:
        subject = f"'{change.phrase or change.group}'"
    else:
        subject = f"{result.topic_ids[change.topic]} ({one_line(result.names[change.topic], 60)})"
    if change.kind == "spike":
        where = ", ".join(filter(None, [change.period, change.group]))
        figures = f"{change.size:,} of {change.total:,} in {where}; {change.expected:,.0f} expected"
    elif change.kind == "rising phrase":
        figures = f"in {change.after:.0%} of the texts that fit no topic"
    elif change.before is None:
        figures = f"{change.size:,} of {change.total:,}"
    else:
        figures = f"{change.before:.1%} before {change.period}, {change.after:.1%} since"
    return one_line(f"{subject}, {figures}", 300)
