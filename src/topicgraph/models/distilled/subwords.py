"""A teacher's tokenizer, which need not read again what recurs between spaces."""

import json
from array import array
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import regex

from topicgraph.text.corpus import Corpus
from topicgraph.text.strings import encodable
from topicgraph.text.tokens.memo import Memo

if TYPE_CHECKING:
    from tokenizers import Tokenizer

# Steps of a tokenizer that end a word at every space and drop it, and that look across none.
_SPLITTING = {"BertPreTokenizer", "Whitespace", "WhitespaceSplit"}
_LOCAL = {"BertNormalizer", "Lowercase", "NFC", "NFD", "NFKC", "NFKD", "Precompiled", "Metaspace"}
# SentencePiece normalizes a space and the marks that follow it as one character.
_BARE_SPACE = regex.compile(r" (?![\p{GCB=Extend}\p{GCB=SpacingMark}\p{GCB=ZWJ}])")
# With more characters than this to a space, as in Chinese, too little recurs.
_MAX_SPACING = 20


class Subwords:
    """Gives exactly the ids that ``tokenizer`` does, without its special tokens."""

    def __init__(self, tokenizer: "Tokenizer") -> None:
        self._tokenizer = tokenizer
        self._is_separable = is_separable(tokenizer)
        self._packed = Memo(lambda word: array("i", _ids(tokenizer, word)).tobytes())

    def is_whole(self, word: str) -> bool:
        """Whether there is one token for ``word``."""
        return len(_ids(self._tokenizer, word)) == 1

    def read(self, texts: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
        """The ids of all texts, and the offset of each text among them."""
        if self._is_separable and _are_spaced(texts):
            packed = self._packed.__getitem__
            rows = [b"".join(map(packed, _words(text))) for text in texts]
            ids = np.frombuffer(b"".join(rows), np.int32)
            return ids.astype(np.uint64), np.cumsum([0, *map(len, rows)]) // ids.itemsize
        valid = list(map(encodable, texts))
        encodings = self._tokenizer.encode_batch_fast(valid, add_special_tokens=False)
        corpus = Corpus.from_lists(encoding.ids for encoding in encodings)
        return corpus.token_ids.astype(np.uint64), corpus.offsets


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


def _steps(stage: Any) -> list[dict[str, Any]]:
    """The configuration of each step of a normalizer or pre-tokenizer."""
    if stage is None:
        return []
    config = json.loads(stage.__getstate__())
    return config.get("normalizers") or config.get("pretokenizers") or [config]


def _words(text: str) -> list[str]:
    return text.split(" ") if text.isascii() else _BARE_SPACE.split(text)


def _ids(tokenizer: "Tokenizer", text: str) -> list[int]:
    return tokenizer.encode(encodable(text), add_special_tokens=False).ids


def _are_spaced(texts: Sequence[str]) -> bool:
    joined = " ".join(texts[:100])
    return len(joined) <= _MAX_SPACING * joined.count(" ")
