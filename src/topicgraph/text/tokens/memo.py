"""What a function gave for the short strings that recur."""

from collections.abc import Callable
from typing import TypeVar

MAX_ENTRIES = 200_000
_LONGEST_KEY = 40

Value = TypeVar("Value")


class Memo(dict[str, Value]):
    """``memo[key]`` is ``function(key)``. A hit costs half of what it does with ``lru_cache``.

    Threads can share one: at worst a value is computed twice.
    """

    def __init__(self, function: Callable[[str], Value]) -> None:
        self._function = function

    def __missing__(self, key: str) -> Value:
        value = self._function(key)
        if len(self) >= MAX_ENTRIES:
            self.clear()
        if len(key) <= _LONGEST_KEY:
            self[key] = value
        return value
