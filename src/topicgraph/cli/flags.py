"""The flags of the ``topicgraph`` command, and the config key that each one sets."""

import argparse
from dataclasses import dataclass, field
from typing import Any, NoReturn

from topicgraph import __version__
from topicgraph.errors import TopicGraphError
from topicgraph.support.defaults import RECOMMENDED


@dataclass(frozen=True)
class Flag:
    """``options`` go to ``add_argument``. Without a ``value``, it is a switch."""

    name: str
    key: str
    value: str | None
    help: str
    options: dict[str, Any] = field(default_factory=dict)


def number(text: str) -> float:
    """A count or a share, which differ by their type."""
    return int(text) if text.isdecimal() else float(text)


_MANY, _WHOLE, _OFF = {"action": "append"}, {"type": int}, {"const": False}
_OUTPUT = [
    Flag("--out", "output_dir", "DIR", "where to write (default: a new folder under outputs/)"),
    Flag("--overwrite", "overwrite", None, "replace an earlier result there"),
]
_COLUMNS = [
    Flag("--text", "dataset.text_column", "COLUMN", "the texts; repeat it to join columns", _MANY),
    Flag("--id", "dataset.id_column", "COLUMN", "the rows' ids"),
    Flag("--group", "dataset.group_column", "COLUMN", "groups to compare, such as a product"),
    Flag("--time", "dataset.time_column", "COLUMN", "dates, to see what changed"),
    Flag("--label", "dataset.label_column", "COLUMN", "known classes, to score the topics by"),
    Flag("--score", "dataset.score_column", "COLUMN", "ratings, to see what to fix first"),
]
_FILE = [
    Flag("--encoding", "dataset.encoding", "NAME", "such as cp1251"),
    Flag("--separator", "dataset.separator", "CHAR", "or tab, comma, semicolon, pipe"),
    Flag("--sheet", "dataset.sheet", "SHEET", "a name, or a number from 1"),
    Flag("--header-row", "dataset.header_row", "N", "the line of the names; 0 for none", _WHOLE),
    Flag("--format", "dataset.format", "NAME", "such as csv, txt, json, xlsx or parquet"),
]
_TOPICS = [
    Flag("--topics", "model.num_topics", "N", "how many (default: the model chooses)", _WHOLE),
    Flag("--by", "by", "UNIT", "text or passage: what gets a topic (default: passages of reviews)"),
    Flag("--model", "model", "NAME", f"{RECOMMENDED} (default), spectral, dwgtm, lda, ..."),
    Flag("--encoder", "sentence_encoder", "NAME", "a sentence-transformers model, or none"),
    Flag("--encoder-texts", "model.teacher_texts", "N", "the most texts that it reads, or all"),
    Flag("--seed", "seed", "N", "default: 0", _WHOLE),
    Flag("--device", "trainer.device", "NAME", "auto, cpu or cuda"),
]
_CODED = Flag("--coded", "coded", "COLUMN", "rows that a person has coded, to learn from")
_CODES = [
    Flag("--codes", "codes", "FILE", "a table with name, and perhaps parent, description, example"),
    _CODED,
    Flag("--only-codes", "only_codes", None, "find no further topics"),
]
_WORDS = [
    Flag("--language", "text.language", "CODE", "such as de, or none (default: detected)"),
    Flag("--stop-words", "text.stop_words", "FILE", "further words to ignore, one a line"),
    Flag("--keep", "text.keep", "KIND", "do not clean this out, such as signatures", _MANY),
    Flag("--min-df", "text.min_df", "N", "ignore words in fewer texts", {"type": number}),
    Flag("--max-df", "text.max_df", "SHARE", "ignore words in more texts", {"type": number}),
    Flag("--max-words", "text.max_words", "N", "the most words to know", _WHOLE),
]
_REPORT = [
    Flag("--tone", "tone", None, "tell praise from complaint (--score does so too)"),
    Flag("--lower-is-better", "report.lower_is_better", None, "the lowest score is the best"),
    Flag("--higher-is-better", "report.lower_is_better", None, "the highest is the best", _OFF),
    Flag(
        "--score-scale", "report.score_scale", "LOW-HIGH", "such as 1-7; other values are left out"
    ),
    Flag("--title", "report.title", "TEXT", "the page's heading"),
    Flag("--period", "report.period", "UNIT", "day, week, month, quarter or year"),
    Flag("--date-order", "report.date_order", "ORDER", "dmy, mdy or ymd"),
    Flag("--mask", "report.mask", None, "hide e-mail addresses and phone, card, booking numbers"),
    Flag("--no-examples", "report.examples", None, "keep all texts out of the page", _OFF),
]
_FILES = [
    Flag("--parquet", "report.parquet", None, "write documents.parquet, and no documents.csv"),
    Flag("--doc-topics", "report.doc_topics", None, "write doc_topics.npy past 200,000 rows too"),
]
_CLUSTER = [
    Flag("--scheduler", "scheduler", "ADDRESS", "a Dask scheduler, whose workers take a file each"),
]
_NAMES = [
    Flag("--namer-url", "namer.url", "URL", "an OpenAI-compatible address that names the topics"),
    Flag("--namer-model", "namer.model", "NAME", "the language model to ask for there"),
]
_READING = {
    "columns (found by themselves where they can be)": _COLUMNS,
    "the file (worked out, unless given)": _FILE,
}
_WRITING = {"the report": _REPORT, "names from a language model (off unless given)": _NAMES}
_SERVING = {
    "output": [
        Flag("--out", "output_dir", "DIR", "where the edited run goes (default: RUN-edited)"),
        Flag("--overwrite", "overwrite", None, "start anew there, and do not go on from its edits"),
    ],
    "the page": [
        Flag("--port", "port", "N", "on this machine (default: any that is free)", _WHOLE),
        Flag("--no-browser", "in_browser", None, "only print the page's address", _OFF),
    ],
}
_COMMANDS = {
    "fit": (
        "find the topics in a file",
        {"topics": _TOPICS, "your own codes": _CODES, **_READING, "words": _WORDS, **_WRITING},
    ),
    "predict": (
        "sort a new file into a run's topics",
        _READING
        | {
            "the report": _REPORT,
            "many files (FILE is a folder, or a pattern in quotes)": _CLUSTER,
        },
    ),
    "update": (
        "the same, and add topics for what is new",
        _READING | {"your own codes": [_CODED], "the report": _REPORT},
    ),
    "edit": ("apply what was typed into a run's results.xlsx", _WRITING),
    "open": ("read a run's report in the browser, and put its topics right there", _SERVING),
}
FLAGS = [*_OUTPUT, *_FILES, *_CLUSTER, *_COLUMNS, *_FILE, *_TOPICS, *_WORDS, *_REPORT, *_NAMES]
FLAGS += _CODES
_EXAMPLE = """example:
  topicgraph fit tickets.csv --out march
  topicgraph open march
  topicgraph update march-edited april.csv --out april"""


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise TopicGraphError(f"{message}. See: {self.prog} --help")


def build_parser() -> argparse.ArgumentParser:
    """Its namespace has ``command``, ``run``, ``file``, and the key of each flag that is given."""
    parser = _Parser(
        prog="topicgraph",
        description="Find the topics in tickets, survey answers or any other texts.",
        epilog=_EXAMPLE,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"topicgraph {__version__}")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND")
    for name, (purpose, sections) in _COMMANDS.items():
        usage = {"fit": "[FILE]", "edit": "RUN", "open": "RUN"}.get(name, "RUN FILE")
        command = commands.add_parser(
            name,
            help=purpose,
            description=purpose.capitalize() + ".",
            usage=f"%(prog)s {usage} [flags]",
            allow_abbrev=False,  # Or a new flag could break a script.
        )
        if name != "fit":
            command.add_argument("run", metavar="RUN", help="a run's folder, or the model/ in it")
        if name not in ("edit", "open"):
            kinds = "CSV, Excel, Parquet, JSON, text or a folder"
            optional: Any = {"nargs": "?", "help": f"{kinds} (default: a built-in corpus)"}
            options = optional if name == "fit" else {"help": kinds}
            command.add_argument("file", metavar="FILE", **options)
        for title, flags in {"output": _OUTPUT + _FILES, **sections}.items():
            section = command.add_argument_group(title)
            for flag in flags:
                kind: Any = {"metavar": flag.value} if flag.value else {"action": "store_const"}
                kind |= flag.options if flag.value else {"const": True} | flag.options
                section.add_argument(
                    flag.name, dest=flag.key, help=flag.help, default=argparse.SUPPRESS, **kind
                )
    return parser
