"""A job's column of scores: its scale, which is settled before the long work, and its tone."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from topicgraph.errors import TopicGraphError
from topicgraph.fitting.carried import Carried
from topicgraph.fitting.fitted import Fitted, Labelled
from topicgraph.fitting.settings import check_tone, sentence_encoder_of
from topicgraph.fitting.tone import NoTeacherError, with_tone
from topicgraph.io.reader import read_chunks
from topicgraph.io.records import Records, joined
from topicgraph.io.role_columns import score_name
from topicgraph.io.scores.bounds import stated_bounds
from topicgraph.io.scores.column import settle_scale
from topicgraph.io.scores.scale import UNNAMED, Scale
from topicgraph.io.table import EmptyFileError
from topicgraph.text.documents import CHUNK_ROWS
from topicgraph.wording import Message, hint

_PARTS_LOOKED_AT = 50


def scale_of(
    records: Records, lower_is_better: bool | None, stated: Any, carried: Carried
) -> tuple[Scale | None, list[str]]:
    """The scale of the records' scores, if they have any, and what to tell in the terminal.

    What an earlier run knew of the same column holds, unless the user says otherwise.
    """
    if records.scores is None:
        if lower_is_better or stated:
            raise TopicGraphError(
                hint(
                    "{report.lower_is_better} and {report.score_scale} need scores: set "
                    "{dataset.score_column}."
                )
            )
        return None, []
    name = score_name(records)
    earlier = Scale(**carried.scale) if carried.scale else None
    if earlier and UNNAMED not in (name, earlier.name) and name != earlier.name:
        earlier = None
    usual = None
    is_as_before = earlier and lower_is_better in (None, earlier.lower_is_better) and not stated
    if earlier and earlier.has_ends and is_as_before:
        usual = replace(earlier, name=name)
    bounds = stated_bounds(stated) if stated else None
    scale, notes = settle_scale(records.scores, name, bool(lower_is_better), bounds, usual)
    if lower_is_better is not None:
        scale = replace(scale, is_stated=True)
    elif earlier and not scale.words:  # Other words bring their own direction.
        scale = replace(scale, lower_is_better=earlier.lower_is_better, is_stated=earlier.is_stated)
    return scale, notes


def carrying(carried: Carried, scale: Scale) -> Carried:
    """With the column's name and its scale. Limits that only kept codes out are this file's."""
    name = carried.columns.get("score_column", UNNAMED) if scale.name == UNNAMED else scale.name
    direction = {"lower_is_better": scale.lower_is_better, "is_stated": scale.is_stated}
    kept = asdict(scale) if scale.has_ends else direction
    columns = carried.columns | {"score_column": name}
    return replace(carried, columns=columns, scale=kept | {"name": name})


def lacks_tone(fitted: Fitted, params: Mapping[str, Any], has_scores: bool) -> bool:
    asked = check_tone(params["tone"])
    return fitted.tone is None and (has_scores if asked is None else asked)


def teach_tone_now(
    fitted: Fitted, found: Labelled, params: Mapping[str, Any], tell: Callable[[str], None]
) -> tuple[Fitted, Labelled]:
    tell("Teaching the model to tell praise from complaint.")
    try:
        return with_tone(fitted, found, sentence_encoder_of(params), params["device"])
    except NoTeacherError as error:
        if params["tone"]:
            raise
        tell(Message("Went on without tone. ", error.message))
        return fitted, found


def first_records(parts: Iterable[Path], reading: Mapping[str, Any]) -> Records | None:
    """The texts and scores at the start of many files, which stand in for all of them."""
    chunks: list[Records] = []
    for path, _ in zip(parts, range(_PARTS_LOOKED_AT), strict=False):
        with suppress(EmptyFileError):
            first = next(read_chunks(path, **reading, raw=True))
            name = score_name(chunks[0] if chunks else first)
            columns = {} if first.scores is None else {name: first.scores}
            chunks.append(Records(first.texts, scores=first.scores, columns=columns))
        if sum(map(len, chunks)) >= CHUNK_ROWS:
            break
    return joined(chunks) if chunks else None
