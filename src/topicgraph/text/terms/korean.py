"""Korean words without their particles, found without a dictionary.

A noun may end as a particle does (고양이, "cat"). Its stem loses that syllable too, in all its
forms alike, and the corpus's forms then show how the noun is spelled.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

# Some particles have one form after a consonant and another after a vowel.
_AFTER_CONSONANT = "이 을 은 과 으로 이랑 이나 이에요 이라"
_AFTER_VOWEL = "가 를 는 와 랑 예요"
_AFTER_EITHER = """
    에 에서 에게 한테 의 도 만 로 까지 부터 보다 처럼 들 입니다 합니다 해요 해 해서 하고 했어요
    했습니다 했는데 해주세요
"""
_ENDINGS = sorted(f"{_AFTER_CONSONANT} {_AFTER_VOWEL} {_AFTER_EITHER}".split(), key=len)[::-1]
# The others end too many nouns of two syllables: 속도, 문의, 결과.
_AFTER_ONE_SYLLABLE = frozenset(["이", "을", "은", "를", "에", "에서", "으로"])
# These also end nouns and adjectives, so one form alone does not show that they are particles.
_DOUBTFUL = frozenset("이가은는과와의도만로해들")
_HANGUL_END = re.compile("[가-힣]$")


def korean_stem(word: str) -> str:
    """``word`` without all that could be a particle."""
    while (shorter := _without_ending(word)) != word:
        word = shorter
    return word


def bare_nouns(words: Sequence[str], counts: Sequence[int]) -> list[str]:
    """Each of a corpus's ``words`` as it is shown: without a particle, where that is evident."""
    forms: dict[str, dict[str, int]] = defaultdict(dict)
    for word, count in zip(words, counts, strict=True):
        if _HANGUL_END.search(word):
            forms[korean_stem(word)][word] = count
    known = set(words)
    nouns = {word: noun for used in forms.values() if (noun := _noun(used, known)) for word in used}
    return [nouns.get(word, word) for word in words]


def _noun(forms: dict[str, int], known: set[str]) -> str | None:
    """The noun that the forms of one stem have in common, if they are a noun's."""
    bases = {form: _without_ending(form) for form in forms}
    inflected = {base for form, base in bases.items() if base != form}
    votes: Counter[str] = Counter()
    for form, count in forms.items():
        votes[form if form in inflected else bases[form]] += count
    noun = max(votes, key=lambda base: (votes[base], base))
    endings = {form[len(noun) :] for form, base in bases.items() if base == noun}
    if len(noun) == 1:  # 많이 and 많은 are an adjective's.
        is_evident = bool(endings - {"이", "은", "을"}) or {"이", "을"} <= endings
    else:
        is_evident = len(endings) > 1 or bool(endings - _DOUBTFUL)
    return noun if is_evident or noun in known else None


def _without_ending(word: str) -> str:
    for ending in _ENDINGS if _HANGUL_END.search(word) else ():
        base = word.removesuffix(ending)
        if base == word or len(base) < (1 if ending in _AFTER_ONE_SYLLABLE else 2):
            continue
        if not _HANGUL_END.search(base):  # "iphone을"
            return base
        ends_in_consonant = (ord(base[-1]) - ord("가")) % 28 != 0
        if ending not in (_AFTER_VOWEL if ends_in_consonant else _AFTER_CONSONANT).split():
            return base
    return word
