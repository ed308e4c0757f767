"""A place in a formula's text, and the limits on parsing it."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache

from examgen.answers.reading import MAX_BRACKETS, Doubt

MOST_STEPS = 40_000
DEEPEST = 3 * MAX_BRACKETS

_compiled = lru_cache(maxsize=None)(re.compile)


class Cursor:
    def __init__(self, text: str) -> None:
        self.text = text
        self.at = 0
        self._steps = 0
        self._depth = 0

    @property
    def is_spaced(self) -> bool:
        return self.text.startswith(" ", self.at)

    @property
    def start(self) -> int:
        """Where the next thing begins."""
        return self.at + self.text.startswith(" ", self.at)

    def sees(self, pattern: str) -> re.Match[str] | None:
        self._steps += 1
        if self._steps > MOST_STEPS:
            raise Doubt("too-deep")
        return _compiled(pattern).match(self.text, self.start)

    def takes(self, pattern: str) -> re.Match[str] | None:
        if match := self.sees(pattern):
            self.at = match.end()
        return match

    def takes_touching(self, pattern: str) -> re.Match[str] | None:
        return None if self.is_spaced else self.takes(pattern)

    def expect(self, pattern: str) -> re.Match[str]:
        if match := self.takes(pattern):
            return match
        raise Doubt("words" if self.sees(r"[^\W\d_]") else "syntax")

    @contextmanager
    def deeper(self) -> Iterator[None]:
        self._depth += 1
        if self._depth > DEEPEST:
            raise Doubt("too-deep")
        yield
        self._depth -= 1
