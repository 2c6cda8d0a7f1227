"""Text to lower-case words, in any script.

A *piece* is a stretch of text between whitespace. Once the markup is gone, no rule looks beyond
its piece, so callers can remember a piece's words.
"""

import re
import unicodedata
from collections.abc import Sequence
from itertools import pairwise

import regex

from topicgraph.text.tokens.markup import strip_markup
from topicgraph.text.tokens.segmenter import KANA, segment

# Anything longer is a key, a hash or an attachment.
MAX_WORD_LENGTH = 64
# Stands between two words that no phrase may join. No piece holds it.
BREAK = "\n"

_LATIN = r"\p{Latin}0-9_"
_CLUSTERED = r"\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
UNSPACED = rf"\p{{Han}}\p{{Hiragana}}\p{{Katakana}}ー{_CLUSTERED}"
_START = rf"[[\p{{L}}\p{{N}}]--[{UNSPACED}]]"
_RUN = rf"{_START}[[\p{{L}}\p{{N}}\p{{M}}\u200c]--[{UNSPACED}]]*+"

_INVISIBLE = regex.compile(
    r"[[\p{Cf}\p{Variation_Selector}\u0640\u20e3]--[\u200b\u200c]]+", regex.V1
)
# Normalising takes quadratic time on a pile of combining marks, which no language has.
_PILE_OF_MARKS = regex.compile(r"[\p{M}\uff9e\uff9f]{30,}")
_LOOKALIKES = str.maketrans({"’": "'", "ʼ": "'", "´": "'", "‐": "-", "‑": "-", "İ": "i", "™": " "})
_ADDRESS = regex.compile(
    rf"""(?:https?://|ftps?://|file://|\bwww\.)[^\s<>"\]{UNSPACED}]*+
      | (?<![{_LATIN}.+-]) (?:mailto:)? [{_LATIN}.+-]++ @ [{_LATIN}-]++ (?:\.[{_LATIN}-]++)++
      | (?<![{_LATIN}.-]) (?:[{_LATIN}-]++\.){{1,5}} (?:com|org|edu|gov|io|co|ly|be|de|uk)/[!-~]*+
      | \]\( [^()]*+ \)                    # where a Markdown link leads
      | (?<=\w) \.(?:com|org|edu|gov) \b   # amazon.com is about Amazon
    """,
    regex.VERBOSE,
)
_MAY_HOLD_ADDRESS = re.compile(r"[/@\]]|www\.|\.(?:com|org|edu|gov)")
_WORD = regex.compile(
    rf"""[a-z]\#(?!\w) | [a-z]{{1,8}}+\+\+\d*+ | (?<![\w.])\.net\b   # c#, c++11, .net
      | [a-z]{{2,12}}+\.(?:net|js)\b                               # asp.net, node.js
      | [a-z](?:\.[a-z]\b)++ | [a-z]{{1,2}}+&[a-z]\b               # u.s, at&t
      | v?\d++(?:[.,:/-]\d++)++                                    # 3.5, 2024-01-05
      | {_RUN}(?:['_-]{_RUN})*+
      | [\p{{Katakana}}ー]++\p{{Hiragana}}*+ | \p{{Han}}++\p{{Hiragana}}*+ | \p{{Hiragana}}++
      | [[{_CLUSTERED}]&&[\p{{L}}\p{{M}}]]++
    """,
    regex.VERBOSE | regex.V1,
)
_LETTERS = regex.compile(r"\p{L}[\p{L}\p{M}]+")
_IS_UNSPACED = regex.compile(rf"[{UNSPACED}]")
_IS_CLUSTERED = regex.compile(rf"[{_CLUSTERED}]")
_KANA_ENDING = regex.compile(r"(?<=\P{Hiragana})\p{Hiragana}++")
_IS_KATAKANA = regex.compile(r"[\p{Katakana}ー]")
_SPLIT_VOWEL = re.compile("[\u0e4d\u0ecd]([\u0e48-\u0e4b\u0ec8-\u0ecb]?)([\u0e32\u0eb2])")
_CHARACTER = regex.compile(r"\X")
_CLITIC = re.compile(
    r"^(?:[cdjlmnst]|(?:jus|lors|puis)?qu|(?:a|da|de|ne|su)ll|un)'(?=..)|'(?:s|d|m|ll|re|ve)$"
)
_HYPHENATED_PARTICLE = re.compile(r"-(?=(?:up|in|on)$)")
# One word or number amid punctuation. Most new pieces are such, and no other rule applies to them.
_PLAIN = re.compile(r"""([("$#]*+)(?!www)([0-9]++(?:[.,:/][0-9]++)++|[a-z0-9]++)([.,:;!?)"]*+)""")
_PUNCTUATION = "\"'()[]{}<>,;:!?*"


def tokenize(text: str, letters_only: bool = False) -> list[str]:
    """The words of ``text`` in reading order, stop words included."""
    pieces = strip_markup(text).split()
    return [word for piece in pieces for word in split_piece(piece, letters_only)]


def normalize(text: str) -> str:
    """One spelling for what reads the same: lower case, composed, of ordinary width."""
    if not text.isascii():
        text = _PILE_OF_MARKS.sub("", _INVISIBLE.sub("", text))
        text = unicodedata.normalize("NFKC", text.translate(_LOOKALIKES))
    return text.lower()


def split_piece(
    piece: str, letters_only: bool = False, longest: int = MAX_WORD_LENGTH
) -> list[str]:
    """The words of a piece of text that holds no whitespace and no markup."""
    if piece.isalpha() and piece.isascii() and 1 < len(piece) <= longest:
        return [piece.lower()]
    piece = normalize(piece)
    bare = piece.rstrip(".").strip(_PUNCTUATION)
    if bare.isalnum() and bare.isascii() and len(bare) <= longest and not letters_only:
        return [bare]
    if _MAY_HOLD_ADDRESS.search(piece):
        piece = _ADDRESS.sub(" ", piece)
    if letters_only:
        words = _LETTERS.findall(piece)
    else:
        words = [word for match in _WORD.findall(piece) for word in _divide(match)]
    return [word for word in words if 0 < len(word) <= longest]


def with_whole_vowels(text: str) -> str:
    """Normalised text with the Thai and Lao vowel "am" in one piece again, as it is typed."""
    return _SPLIT_VOWEL.sub(lambda vowel: vowel[1] + chr(ord(vowel[2]) + 1), text)


def split_for_phrases(
    piece: str, letters_only: bool = False, longest: int = MAX_WORD_LENGTH, version: int = 2
) -> list[str]:
    """Like ``split_piece``, with a ``BREAK`` for punctuation, and real words in every script.

    ``version`` is that of the ``Rules``.
    """
    if piece.isalpha() and piece.isascii() and 1 < len(piece) <= longest:
        return [piece.lower()]
    piece = normalize(piece)
    if not letters_only and len(piece) <= longest and (plain := _PLAIN.fullmatch(piece)):
        before, word, after = plain.groups()
        return [BREAK] * bool(before) + [word] + [BREAK] * bool(after)
    if _MAY_HOLD_ADDRESS.search(piece):
        piece = _ADDRESS.sub(" ", piece)
    if version > 1 and not piece.isascii():
        piece = with_whole_vowels(piece)
    is_japanese = not piece.isascii() and bool(KANA.search(piece))
    words, end = [], 0
    for match in (_LETTERS if letters_only else _WORD).finditer(piece):
        if match.start() > end:
            words.append(BREAK)
        found, end = match[0], match.end()
        if not found.isascii() and _IS_UNSPACED.match(found):
            words += segment(found, is_japanese)
        else:
            words += [part for word in _divide(found) for part in _HYPHENATED_PARTICLE.split(word)]
    if end < len(piece) or _IS_CLUSTERED.match(piece[-1:]):  # In Thai, a space is a comma.
        words.append(BREAK)
    return [word if 0 < len(word) <= longest else BREAK for word in words]


def _divide(match: str) -> Sequence[str]:
    if not match.isascii() and _IS_UNSPACED.match(match):
        return _divide_unspaced(match)
    if "'" in match:
        match = _CLITIC.sub("", match)
    if "-" not in match:
        return [match]
    parts = match.split("-")
    # Wi-Fi and COVID-19 mean nothing apart, but a password-reset is about a password.
    is_one_word = len(parts) == 2 and min(map(len, parts)) <= 2
    return [match] if is_one_word or "".join(parts).isdigit() else parts


def _divide_unspaced(run: str) -> list[str]:
    """Overlapping pairs of characters, which find shared words without a dictionary."""
    run = _KANA_ENDING.sub("", run)  # After a Japanese word, hiragana is grammar.
    if _IS_KATAKANA.match(run):
        return [run]
    words: list[str] = []
    for part in re.split("[的吗嗎呢]", run):  # Chinese particles, which pair with anything.
        characters = _CHARACTER.findall(part)
        words += [a + b for a, b in pairwise(characters)] or characters
    return words
