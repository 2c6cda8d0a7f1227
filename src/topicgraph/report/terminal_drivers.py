"""What to fix first, in the terminal."""

from rich.console import Console
from rich.text import Text

from topicgraph.analysis.opinions import COMPLAINT
from topicgraph.analysis.priorities import Priority, to_fix
from topicgraph.analysis.result import Result
from topicgraph.text.strings import counted, one_line

SHOWN = 3


def print_priorities(result: Result, console: Console) -> None:
    def say(label: str, line: str) -> None:
        console.print(Text.assemble((f"{label}: ", "bold magenta"), line))

    drivers = result.drivers
    if drivers is None:
        for one in to_fix(result)[:SHOWN] if result.tones is not None else ():
            say("Most complaints", _subject(result, one))
        return
    nps = f"; NPS {drivers.nps.overall:+.0f}" if drivers.nps else ""
    say("Score", f"mean {drivers.effects.overall:.2f}{nps}. Effects are associations, not causes.")
    for one in to_fix(result)[:SHOWN]:
        effect = f"{one.effect:+.2f} points each ({one.low:+.2f} to {one.high:+.2f})"
        impact = f"{drivers.effects.impact[one.topic]:.2f} on the mean"
        say("Fix first", f"{_subject(result, one)}, {effect}, {impact}")
    if not drivers.to_fix:
        say("Fix first", drivers.why_nothing_to_fix)


def _subject(result: Result, one: Priority) -> str:
    name = f"{result.topic_ids[one.topic]} ({one_line(result.names[one.topic], 60)})"
    return f"{name}, {counted(one.size, 'complaint' if one.side == COMPLAINT else 'mention')}"
