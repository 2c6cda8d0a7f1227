"""RIS and Web of Science's tagged files, through rispy: a paper is a record."""

import re
from itertools import chain

from topicgraph.errors import TopicGraphError
from topicgraph.io.table import Table
from topicgraph.io.text_files import TextFile

# The tags of each column, the preferred one first.
_TAGS = {
    "title": ("TI", "T1"),
    "abstract": ("AB", "N2"),
    "authors": ("AU", "A1"),
    "year": ("PY", "Y1", "DA"),
    "journal": ("JF", "JO", "T2", "SO", "JA"),
    "keywords": ("KW", "DE"),
    "doi": ("DO", "DI"),
}
_ONE_A_LINE = ("AU", "A1", "KW")
NAMES = ["text", *_TAGS]
ALIASES = {"year": ["time", "date"], "authors": ["author"], "journal": ["source"]}
_RIS_START, _WOS_START = re.compile(r"TY  -"), re.compile(r"PT [A-Z]\s*$")


def bibliography_table(file: TextFile) -> Table:
    """The text is a paper's title and its abstract."""
    note = f"{file.path.name} was read as a bibliography: a text is a title and its abstract."
    rows = map(_row, _papers(file))
    return Table(list(NAMES), rows, [note], is_named=False, aliases=ALIASES)


def _papers(file: TextFile) -> list[dict[str, list[str]]]:
    import rispy

    is_ris = any(map(_RIS_START.match, file.lines(any_end=True)))
    start, parser = (_RIS_START, rispy.RisParser) if is_ris else (_WOS_START, rispy.WokParser)
    tags = list(chain.from_iterable(_TAGS.values()))
    # As lists, a repeated tag and a wrapped line both keep all of their text.
    mapping = {tag: tag for tag in [parser.START_TAG, *tags]}
    reader = parser(mapping=mapping, list_tags=list(mapping), skip_unknown_tags=True)
    papers = reader.parse_lines(filter(str.strip, file.lines(any_end=True)))
    started = sum(bool(start.match(line)) for line in file.lines(any_end=True))
    if not started or len(papers) != started:
        raise TopicGraphError(
            f"{file.path} starts {started:,} records, of which {len(papers):,} end with an ER "
            "line.\nExport it again, as RIS or as CSV."
        )
    return papers


def _row(paper: dict[str, list[str]]) -> list[str]:
    cells = {}
    for name, tags in _TAGS.items():
        tag = next((tag for tag in tags if any(paper.get(tag, ()))), "")
        cells[name] = ("; " if tag in _ONE_A_LINE else " ").join(paper.get(tag, ()))
    year = re.search(r"\d{4}", cells["year"])
    cells["year"] = year[0] if year else ""
    return ["\n".join(filter(None, (cells["title"], cells["abstract"]))), *cells.values()]
