"""What a teacher is asked to read, and what it answers."""

from collections.abc import Callable, Sequence

import numpy as np
import regex

from topicgraph.models.distilled.student import latent_table
from topicgraph.support.matrices import Meanwhile, unit_rows
from topicgraph.text.corpus import Corpus
from topicgraph.vectors.teacher import Teacher

# A word, or what is about as much in a script without spaces.
_WORD = r"(?:[\p{Han}\p{Hiragana}\p{Katakana}]{1,2}|[^\s\p{Han}\p{Hiragana}\p{Katakana}]{1,20})\s*"
_PASSAGE = regex.compile(f"(?:{_WORD}){{1,15}}")
_PASSAGES_READ = 6  # They about fill the teacher's 128 tokens.
_MAX_CHARACTERS = 20_000
_THEMES = 30

_PRAISE = ("This is great.", "I love it.", "Very good.", "Excellent, thank you.", "I am so happy.")
_BLAME = ("This is terrible.", "I hate it.", "Very bad.", "Awful, never again.", "I am so angry.")
POLES = _PRAISE + _BLAME


def ask(
    teacher: Teacher, texts: Sequence[str], meanwhile: Meanwhile
) -> tuple[np.ndarray, np.ndarray]:
    """Each text's vector, and its tone: about 1 for plain praise and -1 for plain blame."""
    praise, blame = (side.mean(0) for side in np.split(teacher.encode(POLES), 2))
    reach = (praise - blame) / 2
    targets = teacher.encode(texts, meanwhile)
    return targets, (targets - (praise + blame) / 2) @ reach / (reach @ reach)


def abridged(
    texts: Sequence[str], terms: Corpus, find_terms: Callable[[Sequence[str]], Corpus]
) -> list[str]:
    """Each text whole or, if a teacher would read only its start, its most telling passages.

    Those are the passages that point furthest the way of the whole text, among the corpus's main
    directions. They keep their order.

    Args:
        terms: The terms of the ``texts``, and perhaps of more after them.
    """
    passages = [_PASSAGE.findall(text[:_MAX_CHARACTERS]) for text in texts]
    long_rows = [row for row, found in enumerate(passages) if len(found) > _PASSAGES_READ]
    if not long_rows:
        return list(texts)
    rarity = np.log((1 + len(terms)) / (1 + terms.presence.sum(0))).astype(np.float32) + 1e-6
    weighted = unit_rows(terms.presence, rarity)
    themes = latent_table(weighted, 1 + _THEMES)[:, 1:]  # The first is what all texts share.
    wholes = weighted[long_rows] @ themes
    found = find_terms([passage for row in long_rows for passage in passages[row]])
    parts = found.presence @ (themes * rarity[:, None])
    ends = np.cumsum([len(passages[row]) for row in long_rows])

    shortened = list(texts)
    for row, whole, own in zip(long_rows, wholes, np.split(parts, ends[:-1]), strict=True):
        best = np.sort(np.argsort(-own @ whole, kind="stable")[:_PASSAGES_READ])
        shortened[row] = "".join(passages[row][number] for number in best)
    return shortened
