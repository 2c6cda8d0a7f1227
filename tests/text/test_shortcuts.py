"""Each shortcut against the plain way."""

import random
import re

import numpy as np
import pytest

from topicgraph.text import documents
from topicgraph.text.strings import single_spaced
from topicgraph.text.terms.lookup import Lookup
from topicgraph.text.tokens import memo, scanner, tokenizer


@pytest.mark.parametrize("size", [0, 1, 3_000])
@pytest.mark.parametrize("dtype", [np.int64, np.uint64])
def test_a_lookup_finds_its_keys_and_nothing_else(size, dtype):
    numbers = np.random.default_rng(0).integers(-(2**63), 2**63, 6_000).astype(dtype)
    keys = np.sort(numbers[:size])
    is_key, places = Lookup(keys).find(numbers)
    assert np.flatnonzero(is_key).tolist() == list(range(size))
    np.testing.assert_array_equal(keys[places[is_key]], numbers[:size])


def test_many_texts_are_scanned_as_few_are(monkeypatch):
    rng, parts = random.Random(0), [*"   \n\t\xa0\x1c\ud800é登.-'1", "top", "Up", "<b>", "&amp;"]
    texts = ["".join(rng.choices(parts, k=rng.randrange(9))) for _ in range(2_000)]
    texts[700] = ["a", "token list"]
    monkeypatch.setattr(documents, "CHUNK_CHARACTERS", 2_000)
    many = scanner.scan(texts, tokenizer.split_for_phrases)
    monkeypatch.setattr(scanner, "_MANY", len(texts) + 1)
    few = scanner.scan(texts, tokenizer.split_for_phrases)
    assert (many.words, many.corpus.fingerprint) == (few.words, few.corpus.fingerprint)
    np.testing.assert_array_equal(many.breaks, few.breaks)


def test_a_chunk_ends_at_its_rows_or_its_characters(monkeypatch):
    monkeypatch.setattr(documents, "CHUNK_ROWS", 3)
    monkeypatch.setattr(documents, "CHUNK_CHARACTERS", 10)
    texts = ["", "a", "b", "c", "d" * 9, "e" * 50, "f"]
    assert [len(texts[rows]) for rows in documents.chunk_rows(texts)] == [3, 2, 1, 1]


def test_only_the_space_is_both_white_and_printable():
    assert [c for c in map(chr, range(0x3001)) if c.isspace() and c.isprintable()] == [" "]
    assert {single_spaced(text) for text in (" a b ", "a  b", "a\xa0b\n")} == {"a b"}


def test_a_memo_stays_small(monkeypatch):
    monkeypatch.setattr(memo, "MAX_ENTRIES", 3)
    upper, keys = memo.Memo(str.upper), [*"abacdefa", "long" * 20]
    assert [upper[key] for key in keys] == [key.upper() for key in keys]
    assert len(upper) <= 3
    assert keys[-1] not in upper


def test_plain_pieces_are_split_as_by_all_the_rules(monkeypatch):
    rng, parts = random.Random(0), [*"(\"$#.,:;!?)/-+'cvA10", "www", "com", "net", "24"]
    pieces = ["".join(rng.choices(parts, k=rng.randint(1, 6))) for _ in range(20_000)]
    found = [tokenizer.split_for_phrases(piece, longest=6) for piece in pieces]
    monkeypatch.setattr(tokenizer, "_PLAIN", re.compile("(?!)"))
    assert found == [tokenizer.split_for_phrases(piece, longest=6) for piece in pieces]
