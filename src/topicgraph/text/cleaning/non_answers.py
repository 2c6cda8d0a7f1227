"""Answers that decline to answer: "n/a", "no comment", "keine Ahnung", "-"."""

import re
import string
import unicodedata

from topicgraph.text.cleaning.cues import Cues, any_of, listed

_ENGLISH_THINGS = """
    comment comments suggestion suggestions opinion opinions feedback thoughts remarks idea ideas
    clue answer
"""
# English, German, Spanish, French, Italian, Portuguese, Dutch, Russian, Hindi, Chinese, Japanese.
_DECLINING = listed("""
    n/a, na, n/c, none, nil, null, no, nope, nah, nothing, not applicable, does not apply
    doesn't apply, not really, not sure, unsure, don't know, do not know, dunno, idk, dk
    can't say, cannot say, couldn't say, can't think of any, can't think of anything
    cannot think of anything, prefer not to say, prefer not to answer, rather not say, skip
    nothing comes to mind, not at this time, not at the moment, not right now, x, xx, xxx
    don't have any, no more, no further, blank, not known, no coment, no coments, no response given
    k.a., keine, kein, nein, nichts, nix, keine angabe, keine angaben, keine ahnung, kein kommentar
    keine kommentare, keine meinung, keine anmerkungen, keine idee, weiß nicht, weiß ich nicht
    weiß es nicht, nicht zutreffend, trifft nicht zu, entfällt, nicht sicher, fällt mir nichts ein
    nada, ninguno, ninguna, ningún comentario, sin comentarios, sin comentario, no sé, no lo sé
    ni idea, no tengo idea, no aplica, no aplicable, no procede, ns/nc, no sabe, no contesta
    sin opinión, no tengo comentarios, no estoy seguro, no estoy segura, no tengo nada
    non, rien, ras, r.a.s., néant, aucun, aucune, aucune idée, aucun commentaire, sans commentaire
    sans commentaires, pas de commentaire, pas de commentaires, sans avis, pas d'avis, sans objet
    sans opinion, ne sais pas, sais pas, ne sait pas, nsp, non applicable, aucune remarque
    ne s'applique pas
    niente, nulla, nessuno, nessuna, nessun commento, non so, non lo so, non saprei, boh
    nessuna idea, non applicabile, nessuna opinione, nessun suggerimento, non ho commenti
    não, nenhum, nenhuma, sem comentários, sem comentário, nenhum comentário, não sei, sei lá
    não se aplica, não aplicável, sem opinião, não faço ideia, não tenho comentários
    nee, geen, niets, niks, nvt, n.v.t., geen idee, geen commentaar, geen mening, geen opmerkingen
    weet niet, weet ik niet, weet het niet, niet van toepassing
    нет, ничего, не знаю, без комментариев, нет комментариев, комментариев нет, нечего, н/д
    затрудняюсь ответить, не применимо, неприменимо, нет ответа, без понятия, понятия не имею
    नहीं, कुछ नहीं, कुछ भी नहीं, पता नहीं, नहीं पता, मालूम नहीं, कोई टिप्पणी नहीं, लागू नहीं
    कोई नहीं, कोई राय नहीं, कोई सुझाव नहीं, pata nahi, kuch nahi
    无, 無, 没有, 沒有, 暂无, 不知道, 不清楚, 无意见, 没意见, 没有意见, 无可奉告, 不适用, 没什么
    なし, 無し, ない, ありません, わからない, 分からない, わかりません, 分かりません, 該当なし
    ノーコメント, コメントなし
""") + [
    f"{start} {thing}"
    for start in ("no", "no more", "no further", "no other", "no additional", "don't have any")
    for thing in _ENGLISH_THINGS.split()
]
# These may stand beside a refusal and add nothing to it.
_PADDING = listed("""
    i, i'm, i am, i'd, i have, i've, sorry, really, honestly, just, thanks, thank you, else, more
    much, further, at all, to add, to say, to report, to comment, to share, to mention, at this time
    at the moment, at present, for now, right now, so far, yet, in particular, specific, special
    that i can think of, i can think of, here, what to say
    ich, habe, danke, leider, weiter, weiteres, hinzuzufügen, zu sagen, zu ergänzen, besonderes
    yo, gracias, más, que añadir, que agregar, que decir, que comentar, por ahora, en particular
    je, ça, je n'ai, merci, à ajouter, à signaler, à dire, de plus, de particulier, de spécial
    grazie, altro, da aggiungere, da dire, da segnalare, da dichiarare, in particolare
    eu, obrigado, obrigada, mais, a acrescentar, a declarar, a dizer, a comentar, a adicionar
    ik, bedankt, toe te voegen, te melden, я, мне, спасибо, добавить, сказать, больше, пока
    मुझे, है, धन्यवाद, कहना, कहने को, जोड़ने के लिए, और, 我, 谢谢, 了, 补充, 特に, 特には, です
""")
_LONGEST = 60
_UNSPACED_SENTENCE = re.compile("[\u4e00-\u9fff]{7}")
_NOT_SPELLING = re.compile("[\u0300-\u036f\u093c'’´`]")
_PUNCTUATION = re.compile(f"[{re.escape(string.punctuation)}¿¡…–—«»“”„。、।]")


def plain_spelling(text: str) -> str:
    """Lower-case words alone: people who decline do not trouble with accents and apostrophes."""
    plain = _NOT_SPELLING.sub("", unicodedata.normalize("NFKD", text.casefold()))
    return " ".join(_PUNCTUATION.sub(" ", plain).split())


def _pattern(phrases: list[str]) -> str:
    # Chinese and Japanese have no space to end a phrase.
    spelled = any_of(map(plain_spelling, phrases))
    return rf"(?>{spelled}(?: |(?<=[\u3040-\u9fff])))"


# The marks stand for the scripts of these languages.
CUES = Cues("´é—дяनの不分未的谢零？", list(map(plain_spelling, _DECLINING)), wordless=True)
_REFUSAL = re.compile(_pattern(_DECLINING))
_PHRASE = re.compile(_pattern(_DECLINING + _PADDING))
_ONLY_PUNCTUATION = re.compile(r"[-\s.,;?!_/\\*–—…。？！－ー・]*+")


def without_non_answer(text: str) -> str:
    """Nothing if all of ``text`` declines to answer."""
    if len(text) > _LONGEST or text.isspace() or _UNSPACED_SENTENCE.search(text):
        return text
    if _ONLY_PUNCTUATION.fullmatch(text):
        return ""
    spelled, position, declines = plain_spelling(text) + " ", 0, False
    while phrase := _PHRASE.match(spelled, position):
        declines = declines or bool(_REFUSAL.fullmatch(phrase[0]))
        position = phrase.end()
    return "" if declines and position == len(spelled) else text
