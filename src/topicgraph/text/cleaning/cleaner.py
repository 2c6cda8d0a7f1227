"""Finding what each text says, in the same way when fitting and ever after."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, partial
from typing import Any, NamedTuple, Self

import numpy as np

from topicgraph.errors import TopicGraphError
from topicgraph.text.cleaning import (
    absence,
    debris,
    exporters,
    handles,
    history,
    links,
    non_answers,
    redactions,
    signatures,
    stock_texts,
)
from topicgraph.text.cleaning.cues import Cues, Screen
from topicgraph.text.cleaning.recurring import Passages, Spares, spares_nothing
from topicgraph.text.in_bulk import earliest
from topicgraph.text.strings import counted
from topicgraph.wording import Message, Setting, hint

# A saved model names the rules that it was fitted with. A change that makes any text read
# differently needs a new number, and must leave the old rules in place for the old one.
RULES = 2

_DESCRIPTIONS = {
    "history": "quoted history",
    "signatures": "signatures",
    "boilerplate": "boilerplate",
    "notices": "repeated automatic notices",
    "handles": "handles and greetings",
    "markup": "markup and system messages",
    "links": "links",
    "redactions": "redaction marks",
    "debris": "encoding debris",
    "non_answers": "non-answers",
}
KINDS = tuple(_DESCRIPTIONS)

# Whatever is learned is common by definition, so a sample shows it.
_SAMPLE_TEXTS, _SAMPLE_CHARACTERS, _LONGEST_SAMPLED = 2_000, 1_000_000, 8_000
_SPACES = re.compile(r"  +")
_CUES = [
    debris.CUES,
    exporters.HTML_CUES,
    history.CUES,
    exporters.NOTICE_CUES,
    exporters.MARKUP_CUES,
    exporters.HEADING_CUES,
    handles.HANDLE_CUES,
    handles.GREETING_CUES,
    signatures.DISCLAIMER_CUES,
    signatures.DEVICE_CUES,
    signatures.SIGN_OFF_CUES,
    non_answers.CUES,
    links.CUES,
    redactions.CUES,
    absence.CUES,
    stock_texts.NOTICE_CUES,
]
# A text is screened again after decoding, which brings cues to light, and when as few characters
# are left as in a lone "-".
_DECODING, _SCRAP = _CUES[:2], 4


class _Rule(NamedTuple):
    """A rule with no cues chooses the ``rows`` that it reads."""

    kind: str
    cues: Cues | None
    apply: Callable[[str], str]
    rows: Callable[[Sequence[str]], Sequence[int]] = lambda texts: range(len(texts))


@dataclass
class Cleaned:
    """Documents after cleaning, in their order.

    Attributes:
        texts: What each text says. A token list is as it was given.
        no_answer: Whether a text declines to answer, or held only what was removed. It is then "".
        removed: For each kind that was found, the number of rows that it changed.
    """

    texts: list[str | Sequence[str]]
    no_answer: np.ndarray
    removed: dict[str, int]


@dataclass(frozen=True)
class Cleaner:
    """Fixed rules, and what a corpus has taught them. Make one with ``fit`` or ``from_dict``.

    Attributes:
        keep: The kinds that are left in.
        handles: Where in a text "@word" is a handle: "anywhere", "first" or "nowhere".
        surnames: The hashes of the words that complete a handle.
        has_name_blocks: Whether a last name, job and firm is a signature even with no sign-off.
        passages: The boilerplate.
        placeholders: The hashes of the texts that an exporter wrote for a missing answer.
        notices: The hashes of the automatic messages that recur.
        version: That of the rules. The first kept links and redactions, and knew fewer non-answers.
    """

    keep: frozenset[str] = frozenset()
    handles: str = "first"
    surnames: frozenset[str] = frozenset()
    has_name_blocks: bool = False
    passages: Passages = field(default_factory=Passages)
    placeholders: frozenset[str] = frozenset()
    notices: frozenset[str] = frozenset()
    version: int = RULES

    @classmethod
    def fit(
        cls,
        docs: Sequence[str | Sequence[str]],
        keep: Collection[str] = (),
        spares: Spares = spares_nothing,
    ) -> Self:
        """Learn the habits of ``docs``, in whatever order. ``keep`` names kinds to leave in."""
        kept = _kinds(keep)
        counts = Counter(doc for doc in docs if isinstance(doc, str))
        texts = _sample(counts)
        self = cls(handles=handles.find_place(texts), surnames=handles.find_surnames(texts))
        # Every rule takes part in learning, or a kind that is kept would be found as boilerplate.
        said = self._said(texts)
        if signatures.name_blocks_are_common(_different(said)):
            self = replace(self, has_name_blocks=True)
            said = self._said(texts)
        if passages := Passages.find(_different(said), spares):
            self = replace(self, passages=passages)
            said = self._said(texts)
            if not self.has_name_blocks and signatures.name_blocks_are_common(_different(said)):
                self = replace(self, has_name_blocks=True)
                said = self._said(texts)
        placeholders, notices = stock_texts.find_stock_texts(counts, texts, said, self._said)
        return replace(self, keep=kept, placeholders=placeholders, notices=notices)

    def clean(self, docs: Sequence[str | Sequence[str]]) -> Cleaned:
        """What each document says, which does not depend on the other documents."""
        texts = [doc if isinstance(doc, str) else "" for doc in docs]
        changed: dict[str, set[int]] = {kind: set() for kind in KINDS}
        rules = self._rules()
        held = _screen()(texts if rules else [])
        for kind, cues, apply, choose in rules:
            rows = np.flatnonzero(held & 1 << _CUES.index(cues)).tolist() if cues else choose(texts)
            rewritten = []
            for row in rows:
                if (text := apply(texts[row])) != texts[row]:
                    texts[row] = (_SPACES.sub(" ", text) if "  " in text else text).strip()
                    rewritten.append(row)
            changed[kind].update(rewritten)
            if cues not in _DECODING:
                rewritten = [row for row in rewritten if len(texts[row]) < _SCRAP]
            if rewritten:
                held[rewritten] = _screen()([texts[row] for row in rewritten])
        cleaned, no_answer = list(docs), np.zeros(len(docs), bool)
        for row in set().union(*changed.values()):
            cleaned[row] = texts[row]
            if not texts[row]:
                no_answer[row] = "non_answers" not in self.keep
        return Cleaned(
            cleaned, no_answer, {kind: len(rows) for kind, rows in changed.items() if rows}
        )

    def to_dict(self) -> dict[str, Any]:
        """Plain JSON, with no training text."""
        return {
            "rules": self.version,
            "keep": sorted(self.keep),
            "handles": self.handles,
            "surnames": sorted(self.surnames),
            "has_name_blocks": self.has_name_blocks,
            "lines": sorted(self.passages.lines),
            "sentences": sorted(self.passages.sentences),
            "edges": [list(edge) for edge in sorted(self.passages.edges)],
            "placeholders": sorted(self.placeholders),
            "notices": sorted(self.notices),
        }

    @classmethod
    def from_dict(cls, state: dict[str, Any]) -> Self:
        """The inverse of ``to_dict``."""
        rules = state.get("rules") if isinstance(state, dict) else None
        if isinstance(rules, int) and rules > RULES:
            raise TopicGraphError(
                f"The model cleans texts by rules of version {rules}, and this topicgraph knows "
                f"those up to {RULES}. Upgrade topicgraph."
            )
        try:
            if not isinstance(rules, int) or rules < 1:
                raise ValueError(f"no rules of version {rules!r}")
            edges = (
                ({1: 1, -1: -1}[side], int(tag), int(length), str(passage))
                for side, tag, length, passage in state["edges"]
            )
            return cls(
                keep=frozenset(state["keep"]),
                handles=str(state["handles"]),
                surnames=frozenset(state["surnames"]),
                has_name_blocks=bool(state["has_name_blocks"]),
                passages=Passages(
                    frozenset(state["lines"]), frozenset(edges), frozenset(state["sentences"])
                ),
                placeholders=frozenset(state["placeholders"]),
                notices=frozenset(state["notices"]),
                version=rules,
            )
        except (KeyError, TypeError, ValueError, OverflowError) as error:
            raise TopicGraphError(
                f"The saved cleaning rules are damaged ({error!r}). "
                "Restore the model or fit it again."
            ) from None

    def _rules(self) -> list[_Rule]:
        """In order: a text is decoded, and then loses its layers from the outside in."""
        without_handles = partial(
            handles.without_handles, place=self.handles, surnames=self.surnames
        )
        signing = [
            _Rule("signatures", signatures.DEVICE_CUES, signatures.without_device),
            _Rule("signatures", signatures.SIGN_OFF_CUES, signatures.without_sign_off),
        ]
        if self.has_name_blocks:
            signing.append(_Rule("signatures", None, signatures.without_name_block))
        rules = [
            _Rule("debris", debris.CUES, debris.repair),
            _Rule("history", exporters.HTML_CUES, history.without_cited_html),
            _Rule("markup", exporters.HTML_CUES, exporters.without_html),
            _Rule("history", history.CUES, history.without_history),
            _Rule("markup", exporters.NOTICE_CUES, exporters.without_notices),
            _Rule("markup", exporters.MARKUP_CUES, exporters.without_markup),
            _Rule("markup", exporters.HEADING_CUES, exporters.without_headings),
            _Rule("handles", handles.HANDLE_CUES, without_handles),
            _Rule("handles", handles.GREETING_CUES, handles.without_greeting),
            _Rule("boilerplate", signatures.DISCLAIMER_CUES, signatures.without_disclaimer),
            *signing,
        ]
        if self.version > 1:
            # A signature is known by its address and its name, so those go after it.
            rules += [
                _Rule("links", links.CUES, links.without_links),
                _Rule("redactions", redactions.CUES, redactions.without_redactions),
            ]
        if self.passages:
            # Until the footer is gone, a signature on its line does not end the text.
            removing = _Rule("boilerplate", None, self.passages.remove, self.passages.rows_to_read)
            rules += [removing, *signing]
        rules.append(_Rule("non_answers", non_answers.CUES, non_answers.without_non_answer))
        if self.version > 1:
            rules.append(_Rule("non_answers", absence.CUES, absence.without_absence))
        if self.placeholders:
            known = partial(stock_texts.without_placeholder, placeholders=self.placeholders)
            rules.append(_Rule("non_answers", absence.CUES, known))
        if self.notices:
            known = partial(stock_texts.without_notice, notices=self.notices)
            rules.append(_Rule("notices", stock_texts.NOTICE_CUES, known))
        return [rule for rule in rules if rule.kind not in self.keep]

    def _said(self, texts: Sequence[str]) -> dict[str, str]:
        """What is left of each text."""
        return dict(zip(texts, map(str, self.clean(texts).texts), strict=True))


def describe(removed: Mapping[str, int]) -> str:
    """The sentence in which a run says what cleaning removed; ``""`` if it removed nothing."""
    kinds = [kind for kind in KINDS if removed.get(kind)]
    if not kinds:
        return ""
    *others, last = (f"{_DESCRIPTIONS[k]} from {counted(removed[k], 'row')}" for k in kinds)
    listing = f"{', '.join(others)} and {last}" if others else last
    return Message(f"Removed {listing}; ", Setting("text.keep", kinds), " leaves them in.")


@cache
def _screen() -> Screen:
    return Screen(_CUES)


def _kinds(keep: Collection[str]) -> frozenset[str]:
    names = [keep] if isinstance(keep, str) else keep
    if unknown := [name for name in names if name not in KINDS]:
        raise TopicGraphError(
            hint("{text.keep}: "),
            f"{unknown[0]!r} is not something that cleaning removes. Choose from "
            f"{', '.join(KINDS)}.",
        )
    return frozenset(names)


def _different(said: Mapping[str, str]) -> list[str]:
    return list(dict.fromkeys(text.strip() for text in said.values() if text))


def _sample(distinct: Collection[str]) -> list[str]:
    """Distinct texts, chosen by their hashes. A long one gives its two ends."""
    chosen = earliest(distinct, _SAMPLE_TEXTS)
    half = _LONGEST_SAMPLED // 2
    texts = [t if len(t) <= _LONGEST_SAMPLED else f"{t[:half]} {t[-half:]}" for t in chosen]
    return texts[: np.searchsorted(np.cumsum([len(text) for text in texts]), _SAMPLE_CHARACTERS)]
