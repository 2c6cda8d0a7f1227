"""Doing the work on some documents once, while the model that looks at them is edited."""

from collections import defaultdict
from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar

T = TypeVar("T")
Function = TypeVar("Function", bound=Callable[..., Any])

_KEPT = 3  # enough for a model, a draft of the next, and the one before


class Recall:
    """Where work could be remembered. This one, which every job but the editor has, forgets."""

    def stage(self, name: str, parts: tuple, work: Callable[[], T]) -> T:
        """What ``work`` gives, which depends only on the documents and on these ``parts``.

        Bytes among them count by their value, and all else by its identity.
        """
        return work()

    def each(self, function: Function) -> Function:
        """A function of one text, which need run only once for each."""
        return function


FORGETFUL = Recall()


class Memory(Recall):
    """It belongs to one set of documents."""

    def __init__(self) -> None:
        self._stages: dict[str, list[tuple[tuple, Any]]] = defaultdict(list)
        self._functions: dict[Any, Any] = {}

    def stage(self, name: str, parts: tuple, work: Callable[[], T]) -> T:
        known = self._stages[name]
        same = (entry for entry in known if all(map(_is_same, parts, entry[0])))
        found = next(same, None) or (parts, work())
        # A new list each time, so that two threads can at worst repeat some work.
        self._stages[name] = [*(entry for entry in known if entry is not found), found][-_KEPT:]
        return found[1]

    def each(self, function: Function) -> Function:
        if function not in self._functions:
            self._functions[function] = cache(function)
        return self._functions[function]


def _is_same(ours: object, theirs: object) -> bool:
    return ours is theirs or (isinstance(ours, bytes) and ours == theirs)
