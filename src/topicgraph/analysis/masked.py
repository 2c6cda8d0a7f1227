"""A result with nothing private in it, from which all that is handed over is drawn."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from functools import cache

import regex

from topicgraph.analysis.private_words import PrivateWords
from topicgraph.analysis.result import Result
from topicgraph.io.columns.names import fold
from topicgraph.text.masking import NUMBER, mask, mask_cell, masked_values, told_apart

# In a column of dates, these are Unix times and compact dates, though they look like phone numbers.
_TIME_AS_NUMBER = regex.compile(r"(?:\d{9}|[12]\d{5,18})(?:\.\d+)?")
_WORD_LISTS = ("missing_words", "words_without_vectors")


def masked(result: Result, hidden_terms: Collection[str] = ()) -> Result:
    """The result without what masking takes. ``hidden_terms`` are those that it took earlier.

    Texts are masked as they are quoted, and other columns by :func:`masked_columns`. A private
    term of the vocabulary becomes ``[number]``.
    """
    private = PrivateWords(result, hidden_terms)
    parents = told_apart({parent: private.hide(parent) for parent in result.parents})
    lists = {
        key: private.without(result.metrics[key]) for key in _WORD_LISTS if key in result.metrics
    }
    hidden = replace(
        _with_masked_groups(_with_masked_ids(result)),
        mask=True,
        vocabulary=[NUMBER if term in private else term for term in result.vocabulary],
        top_words=list(map(private.without, result.top_words)),
        names=list(map(private.hide, result.names)),
        parents=[parents[parent] for parent in result.parents],
        cleaned=private.cleaned_texts(),
        metrics=masked_values(result.metrics | lists),
        notes=masked_values(result.notes),
        title=masked_values(result.title),
        scale=result.scale and replace(result.scale, name=mask(result.scale.name)),
    )
    if passages := result.passages:
        words = ("mask", "vocabulary", "top_words", "names", "parents", "metrics")
        hidden.passages = replace(passages, **{name: getattr(hidden, name) for name in words})
    return hidden


def masked_columns(result: Result, rows: int) -> list[tuple[str, Sequence[str]]]:
    """The heading and the first ``rows`` cells of each of the user's other columns."""
    columns: list[tuple[str, Sequence[str]]] = []
    hide = cache(mask_cell)
    for heading, cells in result.records.columns.items():
        are_dates = cells == result.records.times
        shown = [
            cell if are_dates and _TIME_AS_NUMBER.fullmatch(cell) else hide(str(cell), heading)
            for cell in cells[:rows]
        ]
        columns.append((mask(heading), shown))
    return columns


def _with_masked_ids(result: Result) -> Result:
    """A masked id gives its row's place in the table of documents, to find it there."""
    if result.records.ids is None:
        return result
    has_places = result.streamed is None or result.positions is not None
    ids = []
    for row, cell in enumerate(map(str, result.records.ids)):
        shown = mask(cell)
        if shown != cell and has_places:
            shown += f" (record {result.position(row) + 1})"
        ids.append(shown)
    return replace(result, records=replace(result.records, ids=ids))


def _with_masked_groups(result: Result) -> Result:
    """Groups that would look alike are numbered, the largest first."""
    records, totals, past = result.records, result.totals, result.past
    sizes = Counter[str]()
    for group, size in zip(totals.groups or (), totals.sizes.tolist(), strict=False):
        sizes[group] += size
    sizes.update(dict.fromkeys(past.groups if past else (), 0))
    own = records.groups
    sources = [name for name, cells in records.columns.items() if own and _alike(cells, own)]
    heading = next(iter(sources), "")
    shown = told_apart({group: mask_cell(group, heading) for group, _ in sizes.most_common()})
    result = replace(result, past=past and past.with_groups(shown))
    if own is None or totals.groups is None:
        return result
    groups = [shown[group] for group in own]
    columns = records.columns | dict.fromkeys(sources, groups)
    streamed = result.streamed and replace(totals, groups=[shown[g] for g in totals.groups])
    records = replace(records, groups=groups, columns=columns)
    return replace(result, records=records, streamed=streamed)


def _alike(cells: Iterable[str], groups: Iterable[str]) -> bool:
    pairs = zip(cells, groups, strict=True)
    return all(cell == group or fold(str(cell)) == fold(group) for cell, group in pairs)
