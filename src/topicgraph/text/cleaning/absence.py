"""Texts that are about their own absence: "Did not answer", "(no subject)", "yorum yok".

Such a text joins a negation to a word for the answer itself, and has no other subject. Some of
those words can be a complaint too ("no response"), and need a placeholder's shape as well.
"""

import re

from topicgraph.text.cleaning.cues import Cues, any_of, listed
from topicgraph.text.cleaning.non_answers import plain_spelling
from topicgraph.text.terms.grammar import NEGATIONS
from topicgraph.text.tokens.memo import Memo

_ABSENT = """
    none nothing missing empty blank skipped declined refused omitted unavailable inga inget intet
    ingenting nic nimic nista nincsen zadny zadne nemam ingin nihil leer vide vacío vuoto vazio leeg
    tyhjä boş pusty пусто
"""
# A word that ends in * is a stem. Only an answer can lack these...
_ANSWERS = """
    comment comments commented commenting opinion opinions remarks abstract subject specified stated
    applicable disclosed say question komment* koment* coment* commentair* commenti commento комент*
    коммент* σχόλι* σχολι* yorum* fikrim megjegyzés* hozzászólás* vélemény* mielipi* åsikt*
    synpunkt* uwag* zdania názor* părere mišljenj* думки pendapat komen ulasan maoni تعليق* تعلیق*
    نظری הערות মন্তব্য تبصرہ betreff objet asunto oggetto assunto onderwerp aihetta konu ämne emne
    tematu темы angabe* angegeben especificad* précisé renseigné specificat* указан* sanottavaa
    verbatim lisättävää wiem tiedä tudom știu znam знаю знам ξέρω tahu biết أعرف أعلم יודע יודעת
"""
# ...but a firm can also fail to give these.
_REPLIES = """
    answer answers answered response responses respond responded reply replied feedback review text
    title description summary content body message data information details value entry input notes
    reason available provided given entered recorded supplied submitted found known filled completed
    antwort* beantwortet verfügbar vorhanden beschreibung inhalt zusammenfassung respuesta* respond*
    contest* disponib* resumen descripción datos répon* résumé risposta risposto resposta*
    disponível antwoord* beantwoord ingevuld beschikbaar vastau* vastan* saatavilla cevap* yanıt*
    svar* besvar* odpowied* danych odpově* válasz* răspuns* odgovor* ответ* відповід* данных απάντη*
    jawab* إجابة תשובה תגובה
"""
# These add no subject.
_OTHERS = """
    a an the this to is was has have been did do does left leave for written user respondent
    customer participant author field further i wish want would rather prefer ada ole mam mám am
    yhtään jag jeg har saya có lo wurde frage es se ha il de di er лично у меня لدي يوجد لي
    ندارم کوئی কোন কোনো
"""
# One word, or words that cannot be told apart by spaces.
_WHOLE = listed("""
    did not answer, not answered, unanswered question, declined to answer, refused to answer
    chose not to answer, prefer not to respond, no answer given, no answer provided, left blank
    no response provided, not asked, intentionally left blank, nie udzielono odpowiedzi
    回答なし, 댓글 없음, unspecified, untitled, en osaa sanoa, eos, ei mitään, yorumsuz
    vet inte, jag vet inte, vet ej, vet ikke, ved ikke, ei tea, ne vem, hindi ko alam
    bilmiyorum, hiçbiri, yok, belirtilmemiş, brak, nic, nie dotyczy, nevím, neviem, ingenting, inget
    nimic, semmi, nincs, nežinau, nezinu, τίποτα, нічого, немає, tidak ada, tiada, không có, sijui
    không có ý kiến, không ý kiến, không có bình luận, không bình luận, miễn bình luận, لا شيء
    لا يوجد, نمی‌دانم, אין תגובה, ไม่มี, ไม่ทราบ, ไม่รู้, ไม่มีความคิดเห็น, ไม่มีความเห็น, ไม่ระบุ
    ไม่มีข้อเสนอแนะ, 없음, 없어요, 없습니다, 없다, 모름, 모르겠습니다, 모르겠어요, 잘 모르겠습니다
    의견 없음, 의견 없습니다, 해당 없음, 해당사항 없음, 노코멘트, 무응답, 제목 없음, 未填写, 未回答
    无评论, 无主题, 无内容, 此用户没有填写评价, 此用户未填写评价内容, 無回答, 未記入, 件名なし
""")
LONGEST = 60
_BRACKETS = ("[]", "()", "<>", "{}", "（）", "【】")


def _pattern(words: str) -> re.Pattern[str]:
    whole = [plain_spelling(word) for word in words.split() if not word.endswith("*")]
    stems = [plain_spelling(word) for word in words.split() if word.endswith("*")]
    return re.compile(f"{any_of(whole)}|{any_of(stems)}.*")


# "be" is Lithuanian, and "nobody" is someone else.
_NEGATING = (NEGATIONS | set(_ABSENT.split())) - {"be", "nobody", "can't", "cant", "cannot"}
_NEGATIONS = frozenset(map(plain_spelling, _NEGATING))
_IGNORED = _NEGATIONS | frozenset(map(plain_spelling, _OTHERS.split()))
_ANSWER, _REPLY = _pattern(_ANSWERS), _pattern(_REPLIES)
_WHOLE_TEXTS = frozenset(plain_spelling(phrase).replace(" ", "") for phrase in _WHOLE)
_WHOLE_WORDS = frozenset(" ".join(map(plain_spelling, _WHOLE)).split()) | _WHOLE_TEXTS
# The letters stand for their scripts.
CUES = Cues(
    "[(<{（【éčşασдяאلمनệ가모없해댓无未此件回", sorted({*_NEGATIONS, *map(plain_spelling, _WHOLE)})
)


def without_absence(text: str) -> str:
    """Nothing if ``text`` says, beyond doubt, only that there is no answer."""
    return "" if says_absent(text, has_shape=is_bracketed(text)) else text


def says_absent(text: str, has_shape: bool) -> bool:
    """Whether ``text`` only negates an answer. ``has_shape`` says that it looks machine-made."""
    if len(text) > LONGEST or not all(map(_may_belong, text.split())):
        return False
    words = plain_spelling(text).split()
    if "".join(words) in _WHOLE_TEXTS:
        return True
    subjects = [word for word in words if word not in _IGNORED]
    if _NEGATIONS.isdisjoint(words) or not (subjects or has_shape):
        return False
    doubtful = [word for word in subjects if not _ANSWER.fullmatch(word)]
    return all(map(_REPLY.fullmatch, doubtful)) and (has_shape or _is_beyond_doubt(words))


def is_bracketed(text: str) -> bool:
    """Whether all of a short text stands in one pair of brackets."""
    text = text.strip().rstrip(".")
    ends = text[:1] + text[-1:]
    return len(text) <= LONGEST and ends in _BRACKETS and text.count(ends[0]) == 1


def _is_beyond_doubt(words: list[str]) -> bool:
    """True of "no abstract available". "Question not answered" may be a complaint."""
    is_complaint = "question" in words and any(map(_REPLY.fullmatch, words))
    is_complaint |= "missing" in words or "unavailable" in words
    return any(map(_ANSWER.fullmatch, words)) and not is_complaint


def _has_only_known_words(piece: str) -> bool:
    if "\u4e00" <= piece[0] <= "\u9fff":  # A whole sentence, which is too slow to respell.
        return piece.rstrip("。.！!") in _WHOLE_WORDS
    words = set(plain_spelling(piece).split()) - _IGNORED - _WHOLE_WORDS
    return all(_ANSWER.fullmatch(word) or _REPLY.fullmatch(word) for word in words)


# Most texts are ruled out by their first word, which has been seen before.
_may_belong = Memo(_has_only_known_words).__getitem__
