"""What was typed into ``results.xlsx``, checked whole before any of it is applied."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from topicgraph.edits.row_order import first_displaced, key_parts, key_span, shows
from topicgraph.edits.sheet_rows import SheetRow, read_sheets, tidy
from topicgraph.errors import TopicGraphError
from topicgraph.io.columns.names import fold
from topicgraph.report.csv_safe import storable
from topicgraph.report.workbook import HIDDEN, TO_TYPE_IN, row_key
from topicgraph.text.masking import EMAIL, NUMBER
from topicgraph.text.strings import as_text, counted, one_line
from topicgraph.topics.edits import Correct, Drop, Edit, Merge, Rename, Reparent
from topicgraph.wording import worded

Check = Callable[[list[Any]], object]

YES = {*"x yes y true 1 drop ✓ ✔".split(), "ja", "oui", "sí", "si", "sim", "wahr", "vrai"}  # noqa: SIM905
NO = {"", "-", "no", "n", "false", "0", "keep", "nein", "non", "não", "falsch", "faux"}
MISTAKES_SHOWN = 20
_SORT_WHOLE_ROWS = "Undo the sorting, and sort whole rows, with their hidden columns."


@dataclass
class Edits:
    """Only what was changed. Names, parents and corrections are for topics that stay.

    Attributes:
        names: By id. ``None`` asks for the suggested name again.
        parents: By id. ``None`` asks for the suggested parent again.
        merges: Groups of ids, each with the topic that takes the others first.
        corrections: The id of the right topic, by the document's position in the run.
        texts: The corrected documents, by the same.
        passages: The id of the right topic, by the text of a corrected passage.
        notes: What was passed over and the user should be told.
    """

    names: dict[str, str | None] = field(default_factory=dict)
    parents: dict[str, str | None] = field(default_factory=dict)
    merges: list[list[str]] = field(default_factory=list)
    drops: list[str] = field(default_factory=list)
    corrections: dict[int, str] = field(default_factory=dict)
    texts: dict[int, Any] = field(default_factory=dict, compare=False)
    passages: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    def values(self) -> list[Edit]:
        """The edits, in the order in which they can be applied."""
        texts = [self.texts[row] for row in self.corrections]
        edits = [
            Merge(self.merges, into_first=True),
            Drop(self.drops),
            Rename(dict(self.names.items())),
            Reparent(dict(self.parents.items())),
            Correct(texts, list(self.corrections.values())),
            Correct(list(self.passages), list(self.passages.values()), are_passages=True),
        ]
        return [edit for edit in edits if edit.subjects]

    def summary(self) -> str:
        counts = {
            ("topic", "renamed"): len(self.names),
            ("topic", "given a parent"): len(self.parents),
            ("topic", "merged into others"): sum(len(group) - 1 for group in self.merges),
            ("topic", "dropped"): len(self.drops),
            ("row", "corrected"): len(self.corrections),
            ("mention", "corrected"): len(self.passages),
        }
        done = [f"{counted(count, noun)} {how}" for (noun, how), count in counts.items() if count]
        return f"Applied: {', '.join(done)}." if done else "Nothing was changed in the workbook."


def read_edits(
    path: Path,
    topic_ids: Sequence[str],
    names: Sequence[str],
    parents: Sequence[str],
    texts: Iterable[Any],
    check: Check = lambda texts: None,
) -> Edits:
    """The edits to a model with these topics, whose run had these ``texts``.

    ``check`` raises for texts that the model cannot take a correction of.

    Raises:
        TopicGraphError: With every mistake and its cell.
    """
    sheets = read_editable_sheets(Path(path))
    reader = _Reader(topic_ids, names, parents)
    reader.find_topics(sheets["Topics"])
    documents, mentions = sheets.get("Documents", []), sheets.get("Mentions", [])
    if not reader.mistakes:
        reader.check_order(documents, mentions)
    if not reader.mistakes:  # With another model's topics, every other cell would be one too.
        reader.read_topics()
        reader.read_documents([*documents, *mentions], texts, check)
    if mistakes := reader.mistakes:
        more = len(mistakes) - MISTAKES_SHOWN
        lines = mistakes[:MISTAKES_SHOWN] + [f"and {more:,} more."] * (more > 0)
        heading = f"{path} has {counted(len(mistakes), 'mistake')}, so nothing was changed:"
        raise TopicGraphError("\n  ".join([heading, *lines]))
    return reader.edits


def read_editable_sheets(path: Path) -> dict[str, list[SheetRow]]:
    headings = {title: {"topic_id", *HIDDEN, *typed} for title, typed in TO_TYPE_IN.items()}
    headings["Documents"].add("text")
    headings["Mentions"].add("passage")
    sheets = read_sheets(path, headings)
    # Only passages have keys. The mentions of whole texts are corrected as documents.
    sheets["Mentions"] = [row for row in sheets.get("Mentions", []) if "key" in row]
    if "Topics" not in sheets:
        raise TopicGraphError(f"{path} has no sheet called Topics. Give that sheet its name back.")
    return sheets


class _Mistake(Exception):
    def __init__(self, row: SheetRow, heading: str, message: str) -> None:
        super().__init__(f"{row.address(heading)}: {one_line(message, 400)}")


def _check_text(row: SheetRow, heading: str, document: Any, check: Check) -> None:
    """A corrected row must show the document that its key names, and the model must take it."""
    text = as_text(document)
    column = "passage" if key_span(row["key"]) else "text"
    # A passage was masked within its text, so what was taken from it cannot be told here.
    is_masked = column == "passage" and (EMAIL in row[column] or NUMBER in row[column])
    if column in row and not is_masked and not shows(row[column], text):
        cause = f"The text in {row.address(column)} is not the one that was written in this row."
        raise _Mistake(row, heading, f"{cause} {_SORT_WHOLE_ROWS} If you retyped it, put it back.")
    if not tidy(text):
        raise _Mistake(row, heading, "The text is empty. Clear the cell.")
    try:
        check([document])
    except TopicGraphError as error:
        raise _Mistake(row, heading, worded(error.message)) from None


class _Reader:
    def __init__(
        self, topic_ids: Sequence[str], names: Sequence[str], parents: Sequence[str]
    ) -> None:
        self.edits = Edits()
        self.mistakes: list[str] = []
        self._ids = {fold(topic): topic for topic in topic_ids}
        # As the workbook had them when it was written.
        self._names, self._parents = (
            {topic: tidy(storable(text)) for topic, text in zip(topic_ids, texts, strict=True)}
            for texts in (names, parents)
        )
        self._rows: dict[str, SheetRow] = {}
        self._typed_names: dict[str, str] = {}
        self._merged_into: dict[str, str] = {}

    @contextmanager
    def _noting_mistakes(self) -> Iterator[None]:
        try:
            yield
        except _Mistake as mistake:
            self.mistakes.append(str(mistake))

    def find_topics(self, rows: list[SheetRow]) -> None:
        for row in rows:
            with self._noting_mistakes():
                self._find_topic(row)
        if missing := [topic for topic in self._names if topic not in self._rows]:
            self.edits.notes.append(
                f"The sheet Topics has no row for {one_line(', '.join(missing))}, so these stay "
                "as they are. To drop a topic, keep its row and type x under drop."
            )

    def _find_topic(self, row: SheetRow) -> None:
        if not row["topic_id"]:
            if any(row[heading] for heading in TO_TYPE_IN["Topics"]):
                raise _Mistake(row, "topic_id", "The row has no id. Put it back, or clear the row.")
            return
        topic, written = self._ids.get(fold(row["topic_id"])), row["original_name"]
        cause = "The id was changed, or the workbook is another model's."
        if topic is None:
            raise _Mistake(row, "topic_id", f"The model has no topic {row['topic_id']}. {cause}")
        if topic in self._rows:
            first = self._rows[topic].address("topic_id")
            raise _Mistake(row, "topic_id", f"{topic} is also in {first}. Keep one row for it.")
        if written not in ("", self._names[topic]) and not (EMAIL in written or NUMBER in written):
            message = f"The model's {topic} is '{self._names[topic]}', not '{written}'. {cause}"
            raise _Mistake(row, "topic_id", message)
        self._rows[topic] = row
        self._names[topic] = written or self._names[topic]
        self._parents[topic] = row["original_parent"] or self._parents[topic]

    def check_order(self, *sheets: list[SheetRow]) -> None:
        """A column that was sorted without the others would read as a great many edits."""
        topics = list(self._rows.values())
        columns = [
            (topics, "name", [self._names[topic] for topic in self._rows]),
            (topics, "parent", [self._parents[topic] for topic in self._rows]),
        ]
        for rows in sheets:
            written = [key_parts(row["key"])[1] for row in rows]
            columns.append((rows, "topic_id", written))
            columns.append((rows, "topic_name", [self._names.get(topic, "") for topic in written]))
        for rows, heading, cells in columns:
            if not (rows and heading in rows[0]):
                continue
            if (place := first_displaced(cells, [row[heading] for row in rows])) is not None:
                cause = "This column seems to have been sorted without the others."
                otherwise = "If you typed all these cells, apply half of them first."
                mistake = _Mistake(rows[place], heading, f"{cause} {_SORT_WHOLE_ROWS} {otherwise}")
                self.mistakes.append(str(mistake))

    def read_topics(self) -> None:
        self._typed_names = self._typed("name", self._names)
        for step in self._read_drop, self._read_merge:
            for topic, row in self._rows.items():
                with self._noting_mistakes():
                    step(topic, row)
        groups = defaultdict(list)
        for topic in self._merged_into:
            with self._noting_mistakes():
                self._check_merge(topic)
                groups[self._target(topic)].append(topic)
        self.edits.merges = [[target, *others] for target, others in groups.items()]
        self._read_names()
        self._read_parents()

    def _typed(self, heading: str, written: dict[str, str]) -> dict[str, str]:
        cells = {topic: row[heading] for topic, row in self._rows.items() if heading in row}
        return {topic: cell for topic, cell in cells.items() if cell != written[topic]}

    def _read_drop(self, topic: str, row: SheetRow) -> None:
        if fold(row["drop"]) in NO:
            return
        if fold(row["drop"]) not in YES:
            raise _Mistake(row, "drop", f"'{row['drop']}' is not yes or no. Type x, or nothing.")
        if row["merge_into"]:
            raise _Mistake(
                row, "drop", f"{topic} is both merged and dropped. Clear one of the two."
            )
        if len(self.edits.drops) == len(self._ids) - 1:
            raise _Mistake(row, "drop", "Every topic is dropped. Keep at least one.")
        self.edits.drops.append(topic)

    def _read_merge(self, topic: str, row: SheetRow) -> None:
        if row["merge_into"]:
            self._merged_into[topic] = self._topic_in(row, "merge_into", but=topic)

    def _check_merge(self, topic: str) -> None:
        row, chain = self._rows[topic], self._chain(topic)
        if self._merged_into.get(chain[-1]) == topic:
            circle = " into ".join([*chain, topic])
            raise _Mistake(row, "merge_into", f"The merges form a cycle, {circle}. Clear one.")
        if chain[1] in self.edits.drops:
            raise _Mistake(row, "merge_into", f"{chain[1]} is dropped. Keep it, or drop both.")

    def _chain(self, topic: str) -> list[str]:
        """The topic, the one that it is merged into, and so on, each once."""
        chain = [topic]
        while (topic := self._merged_into.get(topic, topic)) not in chain:
            chain.append(topic)
        return chain

    def _target(self, topic: str) -> str:
        return self._chain(topic)[-1]

    def _stays(self, topic: str) -> bool:
        return topic not in self._merged_into and topic not in self.edits.drops

    def _of_targets(self, typed: dict[str, str]) -> dict[str, str]:
        """For each topic that stays, whose cell counts: its own, or a merged topic's."""
        sources = {topic: topic for topic in typed if self._stays(topic)}
        for topic, cell in typed.items():
            if cell and self._stays(self._target(topic)):
                sources.setdefault(self._target(topic), topic)
        return sources

    def _read_names(self) -> None:
        sources = self._of_targets(self._typed_names)
        untouched = (topic for topic in self._names if self._stays(topic) and topic not in sources)
        taken = {fold(self._names[topic]): topic for topic in untouched} | self._ids
        for topic, source in sources.items():
            name = self._typed_names[source]
            with self._noting_mistakes():
                if name and (other := taken.setdefault(fold(name), topic)) != topic:
                    message = f"'{name}' already means {other}. Choose another name, or merge them."
                    raise _Mistake(self._rows[source], "name", message)
                self.edits.names[topic] = name or None

    def _read_parents(self) -> None:
        typed = self._typed("parent", self._parents)
        # "fees" joins the parent "Fees", unless all of that parent's cells were retyped.
        spellings = {
            fold(name): name for topic, name in self._parents.items() if topic not in typed
        }
        for topic, source in self._of_targets(typed).items():
            parent = spellings.setdefault(fold(typed[source]), typed[source])
            if parent != self._parents[topic]:
                self.edits.parents[topic] = parent or None

    def _topic_in(self, row: SheetRow, heading: str, but: str | None = None) -> str:
        """The topic that a cell means: by its id, its new name or its old one."""
        cell = fold(row[heading])
        if cell in self._ids:
            return self._ids[cell]
        for names in self._typed_names, self._names:
            found = [topic for topic, name in names.items() if fold(name) == cell and topic != but]
            # A name that was typed for a whole group of merged topics means the one that stays.
            found = [topic for topic in found if not self._merged(topic)] or found
            if len(found) == 1:
                return found[0]
            if found:
                message = f"'{row[heading]}' is the name of {' and '.join(found)}. Type an id."
                raise _Mistake(row, heading, message)
        example = next(iter(self._names))
        message = "No other topic is called" if but else "There is no topic"
        raise _Mistake(
            row, heading, f"{message} '{row[heading]}'. Type an id, such as {example}, or a name."
        )

    def _merged(self, topic: str) -> bool:
        return topic in self._rows and bool(self._rows[topic]["merge_into"])

    def read_documents(self, rows: list[SheetRow], run_texts: Iterable[Any], check: Check) -> None:
        corrected: dict[str, tuple[str, str]] = {}
        shown = {row["key"].partition(":")[0] for row in rows}
        texts = {key: text for at, text in enumerate(run_texts) if (key := str(at)) in shown}
        with self._noting_mistakes():  # One row that is not the run's stands for all.
            for row in rows:
                if not (row["key"] or row["topic_id"] or row["topic_name"]):
                    continue
                position, written = self._document_in(row, texts)
                with self._noting_mistakes():
                    if correction := self._correction(row, written):
                        heading, topic = correction
                        span, document = key_span(row["key"]), texts[str(position)]
                        document = as_text(document)[span] if span else document
                        text = tidy(as_text(document))
                        _check_text(row, heading, document, check)
                        other, cell = corrected.setdefault(text, (topic, row.address(heading)))
                        if other != topic:
                            message = f"{cell} puts the same text in {other}. Choose one topic."
                            raise _Mistake(row, heading, message)
                        if span:
                            self.edits.passages[document] = topic
                        else:
                            self.edits.corrections[position] = topic
                            self.edits.texts[position] = document

    def _document_in(self, row: SheetRow, texts: dict[str, Any]) -> tuple[int, str]:
        """The row's document, and the id that was written for it."""
        if not row["key"]:
            raise _Mistake(
                row,
                "topic_id",
                "The row was added, or has lost its cell in the hidden column 'key', which says "
                "what document it is. Undo that; or, with no row to correct, delete this sheet.",
            )
        number, topic, checksum = key_parts(row["key"])
        known = number in texts and (not topic or topic in self._names)
        if not known or (checksum and checksum != key_parts(row_key(0, "", texts[number]))[2]):
            message = "The row is not one of this run's. Use the workbook that the run wrote."
            raise _Mistake(row, "topic_id", message)
        return int(number), topic

    def _correction(self, row: SheetRow, written: str) -> tuple[str, str] | None:
        """The heading under which another topic was typed, and that topic once merged."""
        cells = {"topic_id": written, "topic_name": self._names.get(written, "")}
        changed = [heading for heading, cell in cells.items() if row[heading] not in ("", cell)]
        if written and not row["topic_id"] and not changed:
            message = f"The cell was cleared. Type {written} again, or another topic."
            raise _Mistake(row, "topic_id", message)
        meant = {heading: self._target(self._topic_in(row, heading)) for heading in changed}
        meant = {
            heading: topic for heading, topic in meant.items() if topic != self._target(written)
        }
        if len(set(meant.values())) > 1:
            message = f"The name is {meant['topic_name']}'s, but the id is {meant['topic_id']}."
            raise _Mistake(row, "topic_name", f"{message} Change only one of them.")
        for heading, topic in meant.items():
            if topic in self.edits.drops:
                raise _Mistake(row, heading, f"{topic} is dropped. Keep it, or type another topic.")
            return heading, topic
        return None
