"""A result with nothing private in it."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache

import regex

from topicgraph.analysis.quotes import quote
from topicgraph.analysis.result import Result
from topicgraph.text.masking import NUMBER, mask, mask_emails
from topicgraph.text.tokenizer import normalize

WITNESSES = 3  # The documents in which a word is looked up, to see whether masking takes it.
_WORD = regex.compile(r"\w++(?:[-./:]\w++)*+")


def masked(result: Result) -> Result:
    """The result with its quotes masked, and with no masked word in its top words and names."""
    is_private = _private_words(result)

    def masked_name(name: str) -> str:
        return _WORD.sub(lambda word: NUMBER if is_private(word[0]) else word[0], mask(name))

    # An id keeps its digits, which find the row again.
    ids = result.records.ids and [mask_emails(str(cell)) for cell in result.records.ids]
    return replace(
        result,
        records=replace(result.records, ids=ids),
        mask=True,
        top_words=[
            [term for term in terms if masked_name(term) == term] for terms in result.top_words
        ],
        names=list(map(masked_name, result.names)),
        parents=list(map(masked_name, result.parents)),
    )


def _private_words(result: Result) -> Callable[[str], bool]:
    """A test for words that are masked alone, or where they stand: "4242" after "ending in"."""
    word_ids = {word: index for index, word in enumerate(result.vocabulary)}
    documents = result.corpus.presence.tocsc()

    @cache
    def lost_words(row: int) -> set[str]:
        text = quote(replace(result, mask=False), row)
        if (hidden := mask(text)) == text:
            return set()
        before, after = (set(regex.findall(r"\w+", normalize(form))) for form in (text, hidden))
        return before - after

    @cache
    def is_private(word: str) -> bool:
        if mask(word.upper()) != word.upper():
            return True
        if (index := word_ids.get(word := normalize(word))) is None:
            return False
        rows = documents.indices[documents.indptr[index] : documents.indptr[index + 1]]
        rows, parts = rows[:: len(rows) // WITNESSES + 1].tolist(), regex.findall(r"\w+", word)
        return 2 * sum(not lost_words(row).isdisjoint(parts) for row in rows) > len(rows)

    return is_private
