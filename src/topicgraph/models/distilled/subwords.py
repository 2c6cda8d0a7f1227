"""A teacher's tokenizer, which need not read again what recurs between spaces."""

import json
from array import array
from collections.abc import Sequence
from itertools import compress, filterfalse
from typing import TYPE_CHECKING, Any

import numpy as np
import regex

from topicgraph.models.distilled.word_pieces import PLAIN, WordPieces
from topicgraph.text.corpus import Corpus
from topicgraph.text.strings import encodable
from topicgraph.text.tokens.spaced import Spaced

if TYPE_CHECKING:
    from tokenizers import Tokenizer

# Steps of a tokenizer that end a word at every space and drop it, and that look across none.
_SPLITTING = {"BertPreTokenizer", "Whitespace", "WhitespaceSplit"}
_LOCAL = {"BertNormalizer", "Lowercase", "NFC", "NFD", "NFKC", "NFKD", "Precompiled", "Metaspace"}
# SentencePiece normalizes a space and the marks that follow it as one character.
_MARK = regex.compile(r"[\p{GCB=Extend}\p{GCB=SpacingMark}\p{GCB=ZWJ}]")
# With more characters than this to a space, as in Chinese, too little recurs.
_MAX_SPACING = 20
_REMEMBERED = 100_000  # words


class Subwords:
    """Gives exactly the ids that ``tokenizer`` does, without its special tokens."""

    def __init__(self, tokenizer: "Tokenizer") -> None:
        self._tokenizer = tokenizer
        self._is_separable = is_separable(tokenizer)
        self._word_pieces = _word_pieces(tokenizer)
        self._packed: dict[str, bytes] = {}

    def is_whole(self, word: str) -> bool:
        """Whether there is one token for ``word``."""
        return len(self._encode([word])[0]) == 1

    def read(self, spaced: Spaced) -> tuple[np.ndarray, np.ndarray]:
        """The ids of all texts, and the offset of each text among them."""
        has_marks = any(map(_MARK.match, filterfalse(str.isascii, spaced.words)))
        if self._is_separable and _are_spaced(spaced.texts) and not has_marks:
            corpus = spaced.replaced(self._read_words(spaced.words))
        else:
            corpus = Corpus.from_lists(self._encode(spaced.texts))
        return corpus.token_ids.astype(np.uint64), corpus.offsets

    def _read_words(self, words: list[str]) -> Corpus:
        if self._word_pieces is None:
            return self._remembered(words)
        is_plain = np.fromiter(map(bool, map(PLAIN.fullmatch, words)), bool, len(words))
        plain = list(compress(words, is_plain.tolist()))
        if self._tokenizer.normalizer.lowercase:
            plain = list(map(str.lower, plain))
        others = self._remembered(list(compress(words, (~is_plain).tolist())))
        both = others.followed_by(self._word_pieces.read(plain))
        return both.select(np.argsort(np.argsort(is_plain, kind="stable")))

    def _remembered(self, words: list[str]) -> Corpus:
        """Those that are new go through the tokenizer in one batch."""
        known = self._packed  # Another thread may replace it, but none takes words out of it.
        new = list(filterfalse(known.__contains__, words))
        packed = [array("i", ids).tobytes() for ids in self._encode(new)]
        known.update(zip(new, packed, strict=True))
        if len(known) > _REMEMBERED:
            self._packed = {}
        return Corpus.from_packed(list(map(known.__getitem__, words)))

    def _encode(self, texts: Sequence[str]) -> list[list[int]]:
        valid = list(map(encodable, texts))
        return [e.ids for e in self._tokenizer.encode_batch_fast(valid, add_special_tokens=False)]


def is_separable(tokenizer: "Tokenizer") -> bool:
    """Whether a text's tokens are always those of its words, each read alone."""
    splitters = _steps(tokenizer.pre_tokenizer)
    steps = _steps(tokenizer.normalizer) + splitters
    added = tokenizer.get_added_tokens_decoder().values()
    return (
        bool(splitters)
        and splitters[0]["type"] in _SPLITTING
        and all(step["type"] in _SPLITTING | _LOCAL for step in steps)
        and all(step.get("prepend_scheme") != "first" for step in steps)
        and all(token.content.split() == [token.content] for token in added)
    )


def _word_pieces(tokenizer: "Tokenizer") -> WordPieces | None:
    """If it has just BERT's steps, and no added token that a plain word could hold."""
    from tokenizers.models import WordPiece

    steps = _steps(tokenizer.normalizer) + _steps(tokenizer.pre_tokenizer)
    added = tokenizer.get_added_tokens_decoder().values()
    model = tokenizer.model
    if not (
        [step["type"] for step in steps] == ["BertNormalizer", "BertPreTokenizer"]
        and all(token.content.startswith("[") for token in added)
        and isinstance(model, WordPiece)
        and (model.continuing_subword_prefix, model.max_input_chars_per_word) == ("##", 100)
    ):
        return None
    vocabulary = tokenizer.get_vocab(with_added_tokens=False)
    is_complete = WordPieces.can_spell(vocabulary, tokenizer.normalizer.lowercase)
    return WordPieces(vocabulary) if is_complete else None


def _steps(stage: Any) -> list[dict[str, Any]]:
    """The configuration of each step of a normalizer or pre-tokenizer."""
    if stage is None:
        return []
    config = json.loads(stage.__getstate__())
    return config.get("normalizers") or config.get("pretokenizers") or [config]


def _are_spaced(texts: Sequence[str]) -> bool:
    joined = " ".join(texts[:100])
    return len(joined) <= _MAX_SPACING * joined.count(" ")
