"""The little grammar that phrases need: which words negate, and which may stand inside a phrase."""

import string
from collections.abc import Sequence

import numpy as np
import regex

from topicgraph.text.stop_words import built_in_stop_words
from topicgraph.text.tokens.segmenter import ENDING, NEGATIVE_ENDING

# A word's roles are bits. Saved models hold them, so their values never change.
TERM = 1  # is a term by itself
OPENS = 2  # may be a phrase's first or middle word
CLOSES = 4  # may be its last word
GAP = 8  # may stand between a phrase's words: "source of funds"
NEGATION_GAP = 16  # may stand between a negation and its word: "not very helpful"
NEGATES_NEXT = 32
NEGATES_PREVIOUS = 64
PARTICLE = 128  # may belong to the word before it: "top up"
# These three find the verb in "why isn't my card working".
WHY = 256
DETERMINER = 512
VERB = 1024
CONTENT = TERM | OPENS | CLOSES

# English negations as they are typed, and as a term shows them.
ENGLISH_NEGATIONS = {
    typed: shown
    for shown, spellings in {
        "not": """not isn't isnt aren't arent wasn't wasnt weren't werent hasn't hasnt haven't
            havent hadn't ain't aint""",
        "can't": "can't cant cannot couldn't couldnt unable",
        "don't": "don't dont",
        "doesn't": "doesn't doesnt",
        "didn't": "didn't didnt",
        "won't": "won't wont wouldn't wouldnt",
        **{word: word for word in ("shouldn't", "no", "never", "without", "nobody", "nothing")},
    }.items()
    for typed in spellings.split()
}
# A leading - marks a negation that follows its word, and ± one that stands on either side.
_NEGATIONS = {
    "af": "±nie geen nooit sonder",
    "ar": "لا لم لن ليس ليست غير بدون",
    "bg": "не няма без никога",
    "bn": "-না -নয় -নেই",
    "ca": "no mai sense",
    "cs": "ne není nejsou nelze nemohu nemůžu bez nikdy",
    "da": "±ikke ingen ±aldrig uden",
    "de": "±nicht kein keine keinen keinem keiner ±nie ohne",
    "el": "δεν μην όχι χωρίς",
    "en": " ".join(ENGLISH_NEGATIONS),
    "eo": "ne sen neniam",
    "es": "no nunca sin tampoco",
    "et": "ei pole mitte ilma",
    "eu": "ez -gabe",
    "fa": "-نیست -ندارد بدون",
    "fi": "ei en eivät emme ilman",
    "fr": "ne ±pas ±jamais aucun aucune sans",
    "ga": "ní níl níor gan",
    "gl": "non nunca sen",
    "gu": "±નથી ±નહીં",
    "he": "לא אין ללא בלי",
    "hi": "±नहीं बिना",
    "hr": "ne nije nisu nisam nema bez nikad",
    "hu": "nem nincs sem -nélkül",
    "id": "tidak tak bukan belum tanpa gak nggak",
    "it": "non mai senza nessun nessuna",
    "ko": """안 못 -않아요 -않습니다 -않는다 -않음 -않았어요 -없어요 -없습니다 -없다 -없음
        -안돼요 -안됩니다""",
    "lt": "ne nėra be niekada",
    "lv": "ne nav bez nekad",
    "mr": "-नाही",
    "ms": "tidak tak bukan belum tanpa tiada",
    "nl": "±niet geen ±nooit zonder",
    "no": "±ikke ingen ±aldri uten",
    "pl": "nie bez brak nigdy",
    "pt": "não nao nunca sem",
    "ro": "nu fără niciodată",
    "ru": "не нет без нельзя",
    "sk": "nie nemôžem bez nikdy",
    "sl": "ne ni niso brez nikoli",
    "sv": "±inte ingen inget inga ±aldrig utan",
    "th": "ไม่ ไม่มี ±ไม่ได้",
    "tl": "hindi wala walang",
    "tr": "-değil -değildi -yok",
    "uk": "не немає без",
    "ur": "±نہیں",
    "vi": "không chưa chẳng",
    "zh": "不 没 没有 未 无法 不能 不会 不了 不太 沒 沒有 無法 不會",
}
NEGATIONS = frozenset(word.lstrip("-±") for words in _NEGATIONS.values() for word in words.split())
# Stop words that mean something in a phrase ("first class") or when negated ("nicht gut").
_LIGHT_WORDS = {
    "en": """get gets getting got gotten go goes going went gone make makes making made take takes
        taking took taken give gives giving gave given put see seen keep keeps kept first last next
        enough""",
    "de": "gut geht möglich richtig",
    "es": "bien bueno buena buen posible",
    "fr": "bien bon bonne possible",
    "it": "bene buono",
    "nl": "goed",
    "pt": "bem bom boa",
    "zh": "好 用 到",
}
# Stop words that can be a theme: "thanks", "bill due", "find phone".
_THEMES = {"en": "thank thanks hello due find found", "zh": "不好 不行 不满"}
# The words of asking. They make no phrase, and name a topic only if it is about them.
_FILLER = """
    able actually also ask asked asking believe came come coming currently exactly explain gonna got
    guys happen happened happening happens hello help hey know let like liked likely lmao lol look
    looked looking looks lot maybe mean means need needed needing needs noticed oh ok okay omg pls
    plz possible probably really recently rt said say saying says smh sure tell telling thank thanks
    thing things think thought today told tried try trying understand ur wanna want wanted wanting
    wants way wonder wondering yall yeah yesterday
"""
FILLER = frozenset(_FILLER.split())
_DETERMINERS = "a an the my your our their his her its this these those any some"
_AUXILIARIES = "am is are was were be been being has have had do does did will would can could"
_ADVERBS = (
    "still yet even ever very so too really quite just always already also currently actually"
)
# Left out when a phrase is shown: "my card is still not working" reads "card not working".
SILENT = frozenset(f"{_DETERMINERS} {_AUXILIARIES} {_ADVERBS} me i you we it".split())
SILENT_AFTER_NEGATION = frozenset(
    ["able", "to", "at", "all", "that", "seem", "seems", "much", "more"]
)
_LINKS = "of for to in on at by with from and or about into per"
LINKS = frozenset(_LINKS.split())
_ENGLISH_ROLES = {
    GAP: f"{_DETERMINERS} {_AUXILIARIES} {_ADVERBS} me {_LINKS}",
    NEGATION_GAP: f"""{_DETERMINERS} {_AUXILIARIES} {_ADVERBS} i you we it to at all that able
        longer one seem seems much more""",
    PARTICLE: "up ups out off down back through in on long",
    WHY: "why how",
    DETERMINER: _DETERMINERS,
    VERB: "work go gone show arrive come get load open accept appear update let start connect",
}
# The corpus shows which words take these particles.
OPEN_PARTICLES = ("up", "out", "off", "down", "through")
# These pairs need no evidence.
PHRASAL_VERBS = """
    top up  sign up  set up  pick up  follow up  log in  sign in  check in  plug in  log on  turn on
    carry on  log out  sign out  check out  turn off  shut down  go through  how long
"""

_NUMBER = regex.compile(
    r"v?[\p{N}\p{P}]+(?:st|nd|rd|th|[ap]m?|[hkmsx]|hrs?|mins?|ish)?|[〇一二三四五六七八九十百千万亿两]+"
)


def function_words(languages: Sequence[str]) -> dict[str, int]:
    """The roles of the words that the stop list does not say enough about."""
    roles: dict[str, int] = {}
    if "en" in languages:
        # English gaps are listed below, and no other English stop word is one.
        others = (built_in_stop_words(code) for code in languages if code != "en")
        closed = built_in_stop_words("en").union(string.ascii_lowercase).difference(*others)
        roles = dict.fromkeys(closed, 0) | dict.fromkeys(FILLER - closed, TERM)
        for role, words in _ENGLISH_ROLES.items():
            for word in words.split():
                is_content = role == VERB or word in ("ups", "down", "back", "long", "longer")
                roles[word] = roles.get(word, CONTENT if is_content else 0) | role
    for code in languages:
        for word in _LIGHT_WORDS.get(code, "").split():
            roles[word] = OPENS | (VERB if code == "en" else 0)
        for word in _THEMES.get(code, "").split():
            roles[word] = TERM if word in FILLER else CONTENT
    # These have scripts of their own, and texts that may be too terse to be detected.
    for code in [*languages, "ko", "th", "zh"] if languages else []:
        for entry in _NEGATIONS.get(code, "").split():
            sides = {"-": NEGATES_PREVIOUS, "±": NEGATES_PREVIOUS | NEGATES_NEXT}
            roles[entry.lstrip("-±")] = sides.get(entry[0], NEGATES_NEXT)
    return roles


def roles_of(words: Sequence[str], is_stop: np.ndarray, listed: dict[str, int]) -> np.ndarray:
    """Each word's roles. A stop word is a gap, unless it is ``listed``."""

    def role(word: str, stop: bool) -> int:
        if word in listed:
            return listed[word]
        if word.isdecimal() or _NUMBER.fullmatch(word):
            return 0
        if not word.isascii() and ENDING.fullmatch(word):
            if NEGATIVE_ENDING.search(word):
                return NEGATES_PREVIOUS
            return GAP if len(word) == 1 else 0
        if stop:
            return GAP | NEGATION_GAP
        return CONTENT | (VERB if word.endswith(("ing", "ed")) else 0)

    return np.fromiter(map(role, words, is_stop.tolist()), np.uint16, len(words))
