"""The stem that a word's forms share. It gathers them, and is never shown."""

import re
from collections.abc import Sequence

import regex

from topicgraph.text.terms.korean import korean_stem

# Snowball's languages, among those that have a stop list.
_STEMMED = "ar ca cs da de el en eo es et eu fa fi fr ga hi hu hy id it lt nl no pl pt ro ru sv tr"
_IRREGULAR = """
    break:broke,broken bring:brought buy:bought child:children choose:chose,chosen come:came
    drive:drove,driven eat:ate,eaten fall:fell,fallen feel:felt find:found fly:flew,flown
    forget:forgot,forgotten freeze:froze,frozen get:got,gotten give:gave,given go:goes,went,gone
    hear:heard hide:hid,hidden hold:held keep:kept know:knew,known lose:lost make:made man:men
    pay:paid run:ran say:said see:saw,seen sell:sold send:sent show:shown sit:sat
    speak:spoke,spoken spend:spent steal:stole,stolen take:took,taken teach:taught tell:told
    think:thought understand:understood use:used,using withdraw:withdrew,withdrawn woman:women
    write:wrote,written
"""
BASE_OF_IRREGULAR = {
    form: entry.partition(":")[0]
    for entry in _IRREGULAR.split()
    for form in entry.partition(":")[2].split(",")
}
# Snowball would take these for forms of other words: helpful for help, customs for customer.
_OWN_STEM = re.compile(r".{3,}(?:ful|ness)|customs?|marketing|accounting|boarding|parking|goods")
_HINDI_NASAL = regex.compile("\u0901|[ङञणन]्(?=[क-घच-झट-ढत-ध])|म्(?=[प-भ])")
_OTHER_VOWEL = regex.compile("[aoueöü]")
_INFLECTED_KANJI = regex.compile(r"(\p{Han}+)\p{Hiragana}+")


def stems(words: Sequence[str], languages: Sequence[str], version: int = 2) -> list[str]:
    """Each word's stem. In a mixed corpus, each language's stemmer has its turn.

    ``version`` is that of the ``Rules``.
    """
    import Stemmer

    found = list(words)
    is_turkish = version > 1 and "tr" in languages
    if version > 1:
        found = [word if word.isascii() else korean_stem(plain_hindi(word)) for word in found]
    if is_turkish:
        found = list(map(_in_harmony, found))
    if "en" in languages:
        found = [BASE_OF_IRREGULAR.get(word, word) for word in found]
    for code in languages:
        if code in _STEMMED.split():
            found = Stemmer.Stemmer(code, 0).stemWords(found)
    if is_turkish:
        found = [stem.replace("ı", "i") for stem in found]
    return [_mended(word, stem) for word, stem in zip(words, found, strict=True)]


def plain_hindi(word: str) -> str:
    """One of the spellings that are all in use: with no dot below, and one sign for a nasal."""
    return _HINDI_NASAL.sub("\u0902", word.replace("\u093c", ""))


def _in_harmony(word: str) -> str:
    """A Turkish word whose "i" and "ı" follow from its other vowels, as its stemmer expects.

    In capitals, or on a foreign keyboard, the two are one letter.
    """
    word = word.partition("'")[0].replace("ı", "i")  # A name's endings follow an apostrophe.
    vowels = _OTHER_VOWEL.findall(word)
    is_back, letters = bool(vowels) and vowels[0] in "aou", []
    for letter in word:
        if letter in vowels:
            is_back = letter in "aou"
        letters.append("ı" if letter == "i" and is_back else letter)
    return "".join(letters)


def _mended(word: str, stem: str) -> str:
    if word.isascii():
        return word + "." if _OWN_STEM.fullmatch(word) else stem or word
    kanji = _INFLECTED_KANJI.fullmatch(word)
    return kanji[1] if kanji else stem or word
