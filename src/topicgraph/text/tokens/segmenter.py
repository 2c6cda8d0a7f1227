"""Words out of the scripts that are written without spaces."""

import regex

KANA = regex.compile(r"[\p{Hiragana}\p{Katakana}]")
# After a Japanese word, hiragana is grammar: a particle, an inflection or a negation.
ENDING = regex.compile(r"\p{Hiragana}+")
NEGATIVE_ENDING = regex.compile("ない|ません|なかっ|なく|^[かがさたなばまらわれきえせ]?ず$")
_PARTICLES = tuple("がをはにのでともへやだ")
_HAN = regex.compile(r"\p{Han}")


def segment(run: str, is_japanese: bool) -> list[str]:
    """The words of a run of one script: jieba's for simplified Chinese, and otherwise ICU's."""
    if _HAN.match(run) and not is_japanese and b"?" not in run.encode("gb2312", "replace"):
        import rjieba

        return list(rjieba.cut(run))

    from icu4py.breakers import WordBreaker

    words = list(WordBreaker(run, "en"))  # The script chooses the dictionary, not the locale.
    return _with_whole_ending(words) if is_japanese else words


def _with_whole_ending(words: list[str]) -> list[str]:
    """ICU cuts an ending into syllables, and leaves some verbs as one bare character."""
    ending = ""
    while words and ENDING.fullmatch(words[-1]):
        ending = words.pop() + ending
    is_inflection = not (ending.startswith(_PARTICLES) or NEGATIVE_ENDING.search(ending))
    if words and len(words[-1]) == 1 and is_inflection:
        return [*words[:-1], words[-1] + ending]
    return [*words, ending] if ending else words
