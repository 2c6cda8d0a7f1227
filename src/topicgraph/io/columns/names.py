"""Column names: how they are compared, and which ones are telling."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence

_TEXT_WORDS = """
    text body content message comment review description feedback answer response question
    abstract tweet post document sentence complaint verbatim remark
    texte texto testo tekst commentaire comentario commento kommentar
"""
TEXT_NAMES = frozenset(word + plural for word in _TEXT_WORDS.split() for plural in ("", "s"))
# Names that tell a header from a title above it and from the records below it.
HEADER_NAMES = TEXT_NAMES | {"id", "date", "label", "category", "subject", "title", "timestamp"}
_LIST_ITEM = re.compile(r"""\s*(?:"([^"]*)"\s*(?=,|$)|'([^']*)'\s*(?=,|$)|([^,]+))""")


def fold(name: str) -> str:
    """A name without its case, its padding or its way of writing accents."""
    visible = name.replace("\ufeff", "").replace("\u200b", "")
    return " ".join(unicodedata.normalize("NFKC", visible).casefold().split())


def unique_names(header: Iterable[str], notes: list[str]) -> list[str]:
    """Name each blank column after its position, and number the repeats of a name."""
    typed = [" ".join(cell.split()) or f"column_{place}" for place, cell in enumerate(header, 1)]
    taken, names = set(typed), dict[str, None]()
    for name in typed:
        unique, number = name, 1
        while unique in names or (number > 1 and unique in taken):
            number += 1
            unique = f"{name}_{number}"
        if number > 1:
            notes.append(f"Another column is also called '{name}'; it is read as '{unique}'.")
        names[unique] = None
    return list(names)


def split_list(typed: str) -> list[str]:
    """The names in ``[Subject, "Why, exactly?"]``, as a command line hands a list over."""
    return ["".join(item) for item in _LIST_ITEM.findall(typed.removeprefix("[").removesuffix("]"))]


def shortened(name: str) -> str:
    return name if len(name) <= 60 else f"{name[:57]}..."


def listing(
    names: Sequence[str], most: int = 20, aliases: Mapping[str, Sequence[str]] | None = None
) -> str:
    """Names for a message, on one line, each with its first alias."""
    aliases = aliases or {}
    short = [shortened(name) for name in names]
    shown = ", ".join(
        # Questions often begin alike, and then only the whole name tells them apart.
        repr(brief if short.count(brief) == 1 else name)
        + "".join(f" ({shortened(alias)!r})" for alias in aliases.get(name, ())[:1])
        for name, brief in zip(names[:most], short, strict=False)
    )
    return shown + (f" and {len(names) - most:,} more" if len(names) > most else "")
