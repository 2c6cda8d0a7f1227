"""Each shortcut against the plain way."""

import random
import re
from collections import Counter

import numpy as np
import pytest

from topicgraph.text import documents
from topicgraph.text.corpus import Corpus
from topicgraph.text.in_bulk import earliest
from topicgraph.text.strings import gist, single_spaced, text_hash
from topicgraph.text.terms.lookup import Lookup
from topicgraph.text.tokens import memo, scanner, tokenizer
from topicgraph.training.data import Inputs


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


@pytest.mark.parametrize("count", [0, 7, 50, 51])
def test_the_earliest_texts_are_those_of_lowest_hash_for_each_copy(count):
    copies = {f"text {n} é\ud800": 1 + n % 4 for n in range(50)}
    expected = sorted(copies, key=lambda text: (text_hash(text) / copies[text], text))
    assert earliest(copies, count, np.array(list(copies.values()))) == expected[:count]


def test_a_distinct_sample_has_the_commonest_spelling_of_each_gist_with_all_its_copies():
    rng = random.Random(0)
    forms = ["{}", "{}!", "{} 12", "the {} of it"]
    texts = [rng.choice(forms).format(rng.choice("abcdefgh")) for _ in range(200)]
    corpus = Corpus.from_lists([[0] * ("a" not in text) for text in texts])
    said = [text for text in texts if "a" not in text or text.startswith("the")]
    exact, gists = Counter(said), Counter(map(gist, said))
    keys = sorted(gists, key=lambda key: text_hash(key) / gists[key])[:12]
    usual = [min((-exact[text], text) for text in said if gist(text) == key)[1] for key in keys]
    for known in None, list(map(gist, texts)):
        rows, copies = Inputs(corpus=corpus, texts=texts, gists=known).distinct_sample(12)
        assert [texts[row] for row in rows] == usual
        assert copies.tolist() == [gists[key] for key in keys]
