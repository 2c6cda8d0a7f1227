"""Stop lists: scikit-learn's for English, Stopwords ISO's for the rest, and the user's own."""

import os
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from topicgraph.errors import TopicGraphError
from topicgraph.text.decoding import CERTAIN_ENCODINGS, find_encoding
from topicgraph.text.terms.word_forms import plain_hindi
from topicgraph.text.tokens.tokenizer import normalize, with_whole_vowels
from topicgraph.wording import hint

# Words in the published lists that can be what a text is about: a bill, a system that is down.
_CONTENT_WORDS = {
    "en": """amount back bill bottom call computer cry describe detail down empty fill fire front
        full interest mill move name part serious show side sincere system thick thin top""",
    "de": "gott mann mensch menschen ordnung recht rechte schlecht startseite suche teil uhr zeit",
    "es": "acuerdo cuenta estado estados horas pais sal tarde tiempo trabajar trabajo uso valor",
    "fr": "cher chère chers chères dos essai force état personnes pièce retour valeur voie",
    "it": """attesa citta città comprare consiglio gruppo lavoro ministro mondo nome paese piedi
        posto registrazione tempo titolo uomo vita""",
    "pt": """apoio conselho corrente desligado estado falta grupo nome obra pessoas pontos povo
        quarto sistema tempo trabalhar trabalho valor viagem""",
    "ru": """вода война время глаз голова голос город дверь деньги дом дорога ждать жена женщина
        жизнь земля книга комната лицо люди мать машина место мир москва народ нога ответить отец
        плечо работа работать ребенок россия рука русский свет советский стол страна улица""",
    "hi": "घर",
}
# The Glasgow list, as in scikit-learn, which takes over a second to import. Stopwords ISO's English
# list holds "problem", "work", "help" and hundreds like them.
_ENGLISH = """
    a about above across after afterwards again against all almost alone along already also although
    always am among amongst amoungst amount an and another any anyhow anyone anything anyway
    anywhere are around as at back be became because become becomes becoming been before beforehand
    behind being below beside besides between beyond bill both bottom but by call can cannot cant co
    con could couldnt cry de describe detail do done down due during each eg eight either eleven
    else elsewhere empty enough etc even ever every everyone everything everywhere except few
    fifteen fifty fill find fire first five for former formerly forty found four from front full
    further get give go had has hasnt have he hence her here hereafter hereby herein hereupon hers
    herself him himself his how however hundred i ie if in inc indeed interest into is it its itself
    keep last latter latterly least less ltd made many may me meanwhile might mill mine more
    moreover most mostly move much must my myself name namely neither never nevertheless next nine
    no nobody none noone nor not nothing now nowhere of off often on once one only onto or other
    others otherwise our ours ourselves out over own part per perhaps please put rather re same see
    seem seemed seeming seems serious several she should show side since sincere six sixty so some
    somehow someone something sometime sometimes somewhere still such system take ten than that the
    their them themselves then thence there thereafter thereby therefore therein thereupon these
    they thick thin third this those though three through throughout thru thus to together too top
    toward towards twelve twenty two un under until up upon us very via was we well were what
    whatever when whence whenever where whereafter whereas whereby wherein whereupon wherever
    whether which while whither who whoever whole whom whose why will with within without would yet
    you your yours yourself yourselves
"""
_ENGLISH_ADDITIONS = """
    did does doing having just shall theirs e.g i.e hi hello dear thank thanks regards
    ain't aren't can't couldn't didn't doesn't don't hadn't hasn't haven't isn't mustn't needn't
    shan't shouldn't wasn't weren't won't wouldn't didnt doesnt dont im isnt ive wasnt wont
    aren couldn didn doesn don hadn hasn isn ll shouldn ve wasn weren wouldn
"""
# Particles, pronouns and words of politeness that the published lists lack.
_ADDITIONS = {
    "hi": """जी ना न मैं मुझे मेरा मेरी मेरे हम हमें हमारा हमारी हमारे आपका आपकी आपके उन्होंने उसने
        मैंने हमने वाला वाली हूँ थीं रही गई गए गयी अब क्या क्यों सिर्फ़ ज़्यादा""",
    "ko": """은 는 도 만 랑 요 이랑 저는 제가 나는 내가 저도 저희는 그냥 너무 정말 진짜 아주
        많이 좀 잘 더 수 거 게 건 것도 것이 것을 있어요 있습니다 있는 있고 합니다 해요 했어요
        했는데 하는 하고 입니다 같아요 같습니다 주세요 해주세요 근데""",
    "th": """ครับ คับ ครับผม ค่ะ คะ นะ นะคะ นะครับ น่ะ จ้า จ้ะ จ๊ะ จ๋า ฮะ สิ ล่ะ เถอะ หรอ เหรอ
        ไหม มั้ย หน่อย อ่ะ อะ ฉัน ผม ดิฉัน คุณ มัน ทำไม""",
    "tr": """mi mı mu mü miyim mıyım misin mısın misiniz mısınız musunuz müsünüz midir mıdır ta te
        lütfen artık hala hâlâ""",
}


@cache
def built_in_stop_words(code: str) -> frozenset[str]:
    """The stop words of a language, spelled as the tokenizer spells them."""
    if code == "en":
        words = {*_ENGLISH.split(), *_ENGLISH_ADDITIONS.split()}
    else:
        import stopwordsiso

        listed = [*stopwordsiso.stopwords(code), *_ADDITIONS.get(code, "").split()]
        lines = normalize("\n".join(listed))
        # As terms spell them, without their optional marks, and from Turkish capitals.
        plain = with_whole_vowels(plain_hindi(lines)).replace("ı", "i")
        words = {*lines.split("\n"), *plain.split("\n")}
    words -= set(_CONTENT_WORDS.get(code, "").split())
    return frozenset(word for word in words if not word.isdigit())


def is_lone_character(word: str) -> bool:
    """One digit, or one letter of an alphabet. A lone Chinese or Korean character is a word."""
    return len(word) == 1 and (word.isdigit() or word.islower())


def own_stop_words(stop_words: Sequence[str] | str | None) -> list[str]:
    """The entries of ``text.stop_words`` as typed, read from their file if need be."""
    if isinstance(stop_words, str | os.PathLike):
        stop_words = _read_lines(Path(stop_words).expanduser())
    return sorted({str(word).strip() for word in ([] if stop_words is None else stop_words)} - {""})


def _read_lines(path: Path) -> list[str]:
    try:
        content = path.read_bytes()
        # A few words are too little to tell one code page from another.
        if (encoding := find_encoding(content)) not in CERTAIN_ENCODINGS:
            raise ValueError(encoding)
        return content.decode(encoding).splitlines()
    except OSError as error:
        raise TopicGraphError(
            hint("{text.stop_words}: cannot read the file "),
            f"{path} ({error.strerror}). ",
            hint(
                "Give a file with one word a line, or a list such as [acme,ticket]; "
                "{text.language} picks a built-in list."
            ),
        ) from None
    except ValueError:
        raise TopicGraphError(
            hint("{text.stop_words}: "), f"{path} is not UTF-8. Save it as UTF-8."
        ) from None
