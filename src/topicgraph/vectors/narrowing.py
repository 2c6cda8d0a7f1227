"""A SentencePiece tokenizer without the tokens that a corpus cannot use.

A quarter of a million tokens take a second and 300 MB to load, here and from every saved model.
"""

import unicodedata
from collections.abc import Sequence

import numpy as np
from pydantic_core import from_json, to_json  # Together twice as fast as json.

from topicgraph.text.strings import encodable

_SPACE = "\u2581"
_RUN = 4  # characters
_MULTIPLIER = np.uint32(0x9E3779B1)
_HASH_BITS = 23


def narrowed(config: bytes, texts: Sequence[str], spare: int) -> tuple[str, np.ndarray]:
    """The tokenizer's new JSON, which cuts the ``texts`` as before, and each token's old id.

    For later texts it also keeps the ``spare`` commonest tokens that are in their alphabet.
    """
    tokenizer = from_json(config, cache_strings=False)
    vocabulary = tokenizer["model"]["vocab"]
    tokens = [token for token, _ in vocabulary]
    words = _SPACE.join(["", *sorted({word for text in texts for word in text.split()})])
    written = _codes(f"{words} {unicodedata.normalize('NFKC', words)}".replace(" ", _SPACE))
    spelt = _codes("".join(tokens))
    lengths = np.fromiter(map(len, tokens), int, len(tokens))
    starts = np.cumsum(lengths) - lengths
    left = np.repeat(starts + lengths, lengths) - np.arange(len(spelt))

    def has_only_written(width: int) -> np.ndarray:
        is_written = np.zeros(2**_HASH_BITS, bool)
        is_written[_hashes(written, width)] = True
        return np.logical_and.reduceat(is_written[_hashes(spelt, width)] | (left < width), starts)

    in_alphabet = has_only_written(1)
    is_kept = in_alphabet & (has_only_written(_RUN) | (np.cumsum(in_alphabet) <= spare))
    is_kept |= lengths == 1
    is_kept[[token["id"] for token in tokenizer["added_tokens"]]] = True
    kept = np.flatnonzero(is_kept)
    for token in tokenizer["added_tokens"]:  # Those that other parts name come first, and stay.
        token["id"] = int(np.searchsorted(kept, token["id"]))
    tokenizer["model"]["vocab"] = [vocabulary[old] for old in kept.tolist()]
    return to_json(tokenizer).decode(), kept


def _codes(text: str) -> np.ndarray:
    return np.frombuffer(encodable(text).encode("utf-32-le"), np.uint32)


def _hashes(codes: np.ndarray, width: int) -> np.ndarray:
    """Of the run that starts at each character. One character is its own hash."""
    if width == 1:
        return codes
    hashes = np.zeros_like(codes)
    for step in range(width):
        hashes = (hashes + np.roll(codes, -step)) * _MULTIPLIER
    return hashes >> np.uint32(32 - _HASH_BITS)
