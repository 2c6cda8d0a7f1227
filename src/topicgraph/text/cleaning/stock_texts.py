"""Whole texts that a machine wrote many times: an exporter's placeholder, a moderator's notice.

People repeat themselves too ("the economy"), so a text must both recur far more than the corpus's
others and have a machine's form or words. Only its hash is kept.
"""

import heapq
import re
import statistics
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence

from topicgraph.text.cleaning.absence import LONGEST, is_bracketed, says_absent
from topicgraph.text.cleaning.cues import Cues, any_of, listed
from topicgraph.text.cleaning.recurring import fingerprint

# How many times as often as the median text each must occur, and in what share of the rows.
_BRACKETED_TIMES, _TIMES, _SHARE = 3, 10, 0.005
_COMMONEST = 50
# With more of its different texts in brackets, brackets are how a corpus is written.
_MAX_BRACKETED = 0.1
_SHORTEST_NOTICE = 30  # bytes

_NOTICE_WORDS = listed("""
    i am a bot, i'm a bot, performed automatically, automatically generated, generated automatically
    automatically removed, automatically closed, automatically marked, auto-generated, auto-reply
    autoreply, automatic reply, automatic response, automatic message, automated message
    automated reply, automated response, automated email, automated notification, moderator
    moderators, moderation, automoderator, mod team, the mods, modmail, subreddit, your post
    your submission, your comment, this thread, community guidelines, community rules, the rules
    out of office, out of the office, do not reply, not monitored, for contacting, for reaching out
    for getting in touch, received your, your request has, your ticket, your message has
    get back to you, will be in touch, could not be delivered, automatische antwort
    automatisch erstellt, automatisch generiert, nicht im büro, ihre anfrage, ihre nachricht
    dein beitrag, moderatoren, respuesta automática, mensaje automático, fuera de la oficina
    hemos recibido, por contactar, por contactarnos, tu publicación, moderadores
    réponse automatique
    message automatique, bien reçu votre, modérateurs, risposta automatica, messaggio automatico
    moderatori, resposta automática, mensagem automática, automatisch antwoord, uw bericht
    автоматический ответ, автоматическое сообщение, ваше обращение, модератором, 自动回复, 自動返信
    自動送信, 系统自动
""")
NOTICE_CUES = Cues("я自系", _NOTICE_WORDS)
_SOUNDS_AUTOMATIC = re.compile(any_of(_NOTICE_WORDS))
# The addressee or the reference that is filled in: "u/ada", "@ada", "#A-1042".
_FILLED_IN = re.compile(r"[\d/@_#]")


def find_stock_texts(
    counts: Mapping[str, int],
    sample: Sequence[str],
    said: Mapping[str, str],
    clean: Callable[[Sequence[str]], Mapping[str, str]],
) -> tuple[frozenset[str], frozenset[str]]:
    """The hashes of a corpus's placeholders, and those of its notices.

    Args:
        counts: How often each text occurs.
        sample: A random choice of those texts, which shows a notice whose copies differ.
        said: What cleaning leaves of each of the sample, which is what will be looked up.
        clean: Gives the same for other texts.
    """
    if not counts:
        return frozenset(), frozenset()
    # The number of rows that each text stands for.
    rows = {text: counts.get(text, 0) * len(counts) / len(sample) for text in sample}
    commonest = heapq.nlargest(_COMMONEST, zip(counts.values(), counts, strict=True))
    rows |= {text: times for times, text in commonest}
    usual = statistics.median(counts.values())
    often = max(_TIMES * usual, _SHARE * sum(counts.values()))
    are_brackets_rare = sum(map(is_bracketed, sample)) <= max(_MAX_BRACKETED * len(sample), 1)

    placeholders = set()
    notices: dict[str, float] = defaultdict(float)
    for raw, text in {**said, **clean([text for _, text in commonest])}.items():
        times = counts.get(raw, 0)
        is_tag = are_brackets_rare and times >= _BRACKETED_TIMES * usual and is_bracketed(text)
        if is_tag or (times >= often and says_absent(text, has_shape=True)):
            placeholders.add(fingerprint(text))
        elif _sounds_automatic(text):
            notices[_notice_hash(text)] += rows[raw]
    return frozenset(placeholders), frozenset(key for key in notices if notices[key] >= often)


def without_placeholder(text: str, placeholders: Collection[str]) -> str:
    """Nothing if ``text`` is one of a corpus's ``placeholders``."""
    return "" if len(text) <= LONGEST and fingerprint(text) in placeholders else text


def without_notice(text: str, notices: Collection[str]) -> str:
    """Nothing if ``text`` is one of a corpus's ``notices``."""
    return "" if _sounds_automatic(text) and _notice_hash(text) in notices else text


def _sounds_automatic(text: str) -> bool:
    is_long = len(text.encode(errors="replace")) >= _SHORTEST_NOTICE
    return is_long and bool(_SOUNDS_AUTOMATIC.search(text.lower()))


def _notice_hash(text: str) -> str:
    return fingerprint(
        " ".join(word for word in text.split() if not _FILLED_IN.search(word)) or text
    )
