"""Giving a fitted model its reader of tone."""

from dataclasses import replace

from topicgraph.errors import TopicGraphError
from topicgraph.fitting.fitted import Fitted, Labelled
from topicgraph.models.tone.tone_lesson import teach_tone
from topicgraph.text.detection import detect_stop_words
from topicgraph.text.tokens.scanner import scan
from topicgraph.text.tokens.tokenizer import split_piece
from topicgraph.vectors.teacher import MULTILINGUAL, load_teacher
from topicgraph.wording import hint

_TEXTS_LOOKED_AT = 2_000


class NoTeacherError(TopicGraphError):
    """Fatal where tone was asked for, but a score can do without it."""


def with_tone(
    fitted: Fitted, found: Labelled, encoder: str | None, device: str
) -> tuple[Fitted, Labelled]:
    """The model once it is taught on the documents that it has ``found``, and their tones."""
    texts = found.reading.units.texts
    languages = fitted.reader.preprocessor.languages
    if not languages:  # The user keeps the stop words, but a negation still has a language.
        scanned = scan(texts[:: len(texts) // _TEXTS_LOOKED_AT + 1], split_piece)
        languages, _ = detect_stop_words(scanned.corpus, scanned.words)
    teacher = None
    if encoder != "none":
        is_english = languages == ["en"] and fitted.notes.get("teacher") != MULTILINGUAL.repository
        teacher = load_teacher(encoder, is_english, device)
    elif languages[0] != "en":
        raise NoTeacherError(
            hint("Outside English, tone needs a teacher: leave out {sentence_encoder=none}.")
        )
    taught = replace(fitted, tone=teach_tone(texts, languages, teacher))
    return taught, taught.with_tones(found)
