"""Each shortcut against the plain way."""

import random
import re

import numpy as np
import pytest

from topicgraph.text.terms.lookup import Lookup
from topicgraph.text.tokens import memo, tokenizer


@pytest.mark.parametrize("size", [0, 1, 3_000])
@pytest.mark.parametrize("dtype", [np.int64, np.uint64])
def test_a_lookup_finds_its_keys_and_nothing_else(size, dtype):
    numbers = np.random.default_rng(0).integers(-(2**63), 2**63, 6_000).astype(dtype)
    keys = np.sort(numbers[:size])
    is_key, places = Lookup(keys).find(numbers)
    assert np.flatnonzero(is_key).tolist() == list(range(size))
    np.testing.assert_array_equal(keys[places[is_key]], numbers[:size])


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
