"""Scores that are given in words, such as "Very satisfied"."""

import re
from collections.abc import Collection, Iterator

_OPPOSITES = (
    ("satisfied", "dissatisfied"),
    ("satisfied", "unsatisfied"),
    ("likely", "unlikely"),
    ("happy", "unhappy"),
    ("agree", "disagree"),
    ("good", "poor"),
    ("good", "bad"),
    ("easy", "difficult"),
    ("helpful", "unhelpful"),
    ("positive", "negative"),
    ("zufrieden", "unzufrieden"),
    ("satisfait", "insatisfait"),
    ("satisfecho", "insatisfecho"),
    ("满意", "不满意"),
)
_STRONG = ("very ", "extremely ", "strongly ", "completely ", "sehr ", "très ", "muy ", "非常")
_WEAK = ("somewhat ", "fairly ", "slightly ", "quite ", "eher ", "plutôt ", "比较")
_MIDDLE = "neutral|neither|undecided|average|ok|okay|fair|teils/teils|neutre|neutro|一般"
_NO_SIDE = re.compile(f"yes|no|true|false|one|two|three|four|five|.*agree|.*likely|{_MIDDLE}")
# Each is its worst step's value and the distance between steps, then the steps.
_SHORT_SCALES = (
    (0, 1, ["no|false|bad|negative|thumbs down|👎", "yes|true|good|positive|thumbs up|👍"]),
    (1, 1, ["bad|poor|negative", "neutral|ok|okay|average", "good|positive"]),
    (-100, 100, ["detractor|detractors", "passive|passives", "promoter|promoters"]),
)
_OTHER_SCALES = (
    ["poor", "fair", "good", "excellent"],
    ["poor", "fair", "good", "very good", "excellent"],
    ["terrible|awful|very poor", "poor|bad", "average|fair|ok|okay", "good", "excellent|great"],
    ["terrible", "poor", "average", "very good", "excellent"],
    ["very poor|terrible", "poor", "fair|average", "good", "very good", "excellent"],
    ["mangelhaft", "ausreichend", "befriedigend", "gut", "sehr gut"],
    ["ungenügend", "mangelhaft", "ausreichend", "befriedigend", "gut", "sehr gut"],
    ["one", "two", "three", "four", "five"],
    *(
        [
            f"not at all {word}",
            f"not so {word}|not very {word}|slightly {word}",
            f"somewhat {word}|moderately {word}",
            f"very {word}",
            f"extremely {word}",
        ]
        for word in ("satisfied", "likely", "helpful", "useful")
    ),
)


def takes_a_side(label: str) -> bool:
    """Whether an answer is good or bad whatever was asked, as "poor" is and "yes" is not."""
    return not _NO_SIDE.fullmatch(label)


def word_scale(labels: Collection[str]) -> dict[str, float]:
    """The known scale that has the most of these ``labels``: each of its words, with its value."""
    return max(_scales(), key=lambda scale: sum(label in scale for label in labels))


def _scales() -> Iterator[dict[str, float]]:
    """The first is taken among equals, so the commoner come first."""
    for first, step, steps in _SHORT_SCALES:
        yield _numbered(steps, first, step)
    seven_steps = []
    for good, bad in _OPPOSITES:
        best, worst = ("|".join(adverb + word for adverb in _STRONG) for word in (good, bad))
        above, below = ("|".join(adverb + word for adverb in _WEAK) for word in (good, bad))
        either = [f"{good} nor {bad}", f"{bad} nor {good}", f"{good} or {bad}"]
        middle = "|".join([_MIDDLE, *(f"neither {pair}" for pair in either)])
        yield _numbered([worst, bad, middle, good, best])
        yield _numbered([worst, below, middle, above, best])
        seven_steps.append([worst, bad, below, middle, above, good, best])
    yield from map(_numbered, [*_OTHER_SCALES, *seven_steps])


def _numbered(steps: list[str], first: int = 1, step: int = 1) -> dict[str, float]:
    return {
        word: float(first + step * place)
        for place, words in enumerate(steps)
        for word in words.split("|")
    }
