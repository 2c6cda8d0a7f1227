"""Remembered subwords are the tokenizer's own, whatever the tokenizer."""

import pickle
import random
import string

import numpy as np
import pytest
from tokenizers import Tokenizer, models, normalizers, trainers
from tokenizers import pre_tokenizers as pre

from topicgraph.models.distilled.pieces import Pieces
from topicgraph.models.distilled.subwords import Subwords, is_separable
from topicgraph.text.strings import encodable
from topicgraph.text.tokens.spaced import Spaced

PARTS = [*"     \n\t\x1c\x85\xa0\0\u0301\u200b\ud800é登Σİ´▁.#1", "top", "up", "Card", "[UNK]"]
rng = random.Random(0)
TEXTS = ["".join(rng.choices(PARTS, k=rng.randrange(12))) for _ in range(2_000)]


def trained(normalizer, pre_tokenizer, added=()):
    tokenizer = Tokenizer(models.BPE(unk_token="[UNK]"))
    tokenizer.normalizer, tokenizer.pre_tokenizer = normalizer, pre_tokenizer
    trainer = trainers.BpeTrainer(vocab_size=200, special_tokens=["[UNK]"], show_progress=False)
    tokenizer.train_from_iterator(map(encodable, TEXTS), trainer)
    tokenizer.add_tokens(list(added))
    return tokenizer


def after_spaces(step):
    return pre.Sequence([pre.WhitespaceSplit(), step])


@pytest.mark.parametrize(
    ("parts", "expected"),
    [
        ((normalizers.BertNormalizer(), pre.BertPreTokenizer()), True),
        ((normalizers.BertNormalizer(lowercase=False), pre.BertPreTokenizer()), True),
        ((normalizers.Sequence([normalizers.NFKC()]), after_spaces(pre.Metaspace())), True),
        ((normalizers.BertNormalizer(), pre.BertPreTokenizer(), ["p.1"]), True),
        ((None, pre.Whitespace()), True),
        ((None, after_spaces(pre.Metaspace(prepend_scheme="first"))), False),
        ((None, pre.Metaspace()), False),
        ((None, pre.ByteLevel()), False),
        ((None, None), False),
        ((normalizers.Replace("p u", "pu"), pre.Whitespace()), False),
        ((None, pre.Whitespace(), ["top up"]), False),
    ],
)
@pytest.mark.parametrize("has_marks_on_spaces", [False, True])
def test_subwords_are_the_tokenizers_own(parts, expected, has_marks_on_spaces):
    tokenizer = trained(*parts)
    texts = [text for text in TEXTS if has_marks_on_spaces or " \u0301" not in " " + text]
    ids, offsets = Subwords(tokenizer).read(Spaced.of(texts))
    found = [row.tolist() for row in np.split(ids, offsets[1:-1])]
    assert found == [tokenizer.encode(encodable(text)).ids for text in texts]
    assert is_separable(tokenizer) == expected


@pytest.mark.parametrize("lowercase", [True, False])
@pytest.mark.parametrize("lacks", ["", "##q", "!"])
def test_plain_words_are_cut_as_wordpiece_would(lowercase, lacks):
    rng = random.Random(0)
    letters = [*string.ascii_letters, *string.digits]
    longer = {"".join(rng.choices("abQq1", k=rng.randint(2, 14))) for _ in range(900)}
    pieces = sorted({*letters, *longer})
    tokens = ["[UNK]", *string.punctuation, "...", *pieces, *(f"##{piece}" for piece in pieces)]
    vocabulary = {token: number for number, token in enumerate(tokens) if token != lacks}
    tokenizer = Tokenizer(models.WordPiece(vocabulary, unk_token="[UNK]"))
    tokenizer.normalizer = normalizers.BertNormalizer(lowercase=lowercase)
    tokenizer.pre_tokenizer = pre.BertPreTokenizer()
    characters = [*"abQq1" * 6, *"  \n\t#!.é[", "z" * 30]
    texts = ["".join(rng.choices(characters, k=rng.randrange(30))) for _ in range(1_000)]
    subwords = Subwords(tokenizer)
    ids, offsets = subwords.read(Spaced.of(texts))
    assert [row.tolist() for row in np.split(ids, offsets[1:-1])] == [
        tokenizer.encode(text).ids for text in texts
    ]
    assert (subwords._word_pieces is None) == bool(lacks)


def test_a_space_stays_with_the_marks_on_it(monkeypatch):
    subwords = Subwords(trained(None, pre.Whitespace()))
    asked = []
    monkeypatch.setattr(
        subwords, "_encode", lambda texts: asked.extend(texts) or [[0]] * len(texts)
    )
    subwords.read(Spaced.of(["a é"]))
    subwords.read(Spaced.of(["a \u0341\u0341 é"]))
    assert asked == ["a", "é", "a \u0341\u0341 é"]


def test_what_was_read_is_not_pickled():
    pieces = Pieces.of_tokenizer(trained(None, pre.Whitespace()), TEXTS, 1_000)
    before = pickle.dumps(pieces)
    expected = pieces.read(TEXTS).fingerprint
    assert pickle.dumps(pieces) == before
    assert pickle.loads(before).read(TEXTS).fingerprint == expected
