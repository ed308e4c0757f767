"""Does once what a class's documents have in common. Blocks are shared among them, so none is ever changed."""

from collections.abc import Callable, Hashable
from typing import Generic, TypeVar

Value = TypeVar("Value")


class Memo(Generic[Value]):
    """Keeps what was made lately. Unlike `lru_cache`, its key need not be what the value is made from."""

    def __init__(self, size: int, weigh: Callable[[Value], int] = lambda value: 1) -> None:
        self._size, self._weigh, self._used = size, weigh, 0
        self._recent: dict[Hashable, tuple[Value, object]] = {}
        self._older: dict[Hashable, tuple[Value, object]] = {}

    def get(self, key: Hashable, make: Callable[[], Value], keep: object = None) -> Value:
        if (found := self._recent.get(key)) is None:
            found = self._older.get(key) or (make(), keep)
            if self._used >= self._size:
                self._older, self._recent, self._used = self._recent, {}, 0
            self._used += self._weigh(found[0])
            self._recent[key] = found
        return found[0]

    def of(self, shared: object, setting: Hashable, make: Callable[[], Value]) -> Value:
        """Go by the identity of a block or text. It is kept, so that no other can take its id."""
        key = id(shared), setting
        found = self._recent.get(key)
        return found[0] if found else self.get(key, make, shared)
