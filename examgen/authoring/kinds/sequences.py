"""Matching and ordering: a letter for each item, or for each place."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Sequence
from itertools import combinations
from random import Random
from typing import TYPE_CHECKING, Any

from markupsafe import Markup

from examgen.answers import Reading
from examgen.answers.cleaning import clean
from examgen.answers.reading import BLANK, MAX_LENGTH, unreadable
from examgen.authoring.kinds.kind import Boxes, Conventions, Kind, Term
from examgen.authoring.kinds.lettered import read_letters
from examgen.precision import Precision, Rounding
from examgen.text import protect
from solvers.values import Number

if TYPE_CHECKING:
    from examgen.authoring.keys import Key

_NUMBERED = re.compile(r"\(?(\d{1,2})\)?[\s.:=→-]*\(?([A-Z])\b\)?[\s,;.]*|(\d{1,2})([A-Z])(?=\d)")


class Matching(Kind):
    """A letter for each item. Its value is a list of letters, and each earns its share."""

    boxes = Boxes.TICK_EACH
    picked = True

    def holds(self, value: Any) -> bool:
        return type(value) is list and bool(value) and all(isinstance(entry, str) for entry in value)

    def fault(self, key: Key) -> str:
        return "" if set(key.value) <= set(key.choices) else f"`texts` for the letters {key.text}"

    def read(self, typed: str, key: Key, conventions: Conventions) -> Reading:
        count = len(key.value)
        if numbered := _numbered(typed[: MAX_LENGTH + 1]):
            letters = dict(numbered)
            fits = all(1 <= place <= count and letter in key.choices for place, letter in numbered)
            if fits and len(letters) == len(numbered):
                return Reading("read", [letters.get(place) for place in range(1, count + 1)])
            return unreadable("letters")
        if not typed.strip("[]_, "):
            return BLANK
        reading = read_letters(typed, key, conventions.term)
        # With a letter too few, no one can tell which item was passed over.
        return unreadable("letters") if reading.status == "read" and len(reading.value) != count else reading

    def matches(
        self, key: Key, value: Any, target: Any, band: list[float], precision: Precision
    ) -> list[bool]:
        return [letter == wanted for letter, wanted in zip(value, target, strict=True)]

    def typed(self, key: Key, value: Any) -> str:
        return ", ".join(letter or "_" for letter in value)

    def stated_markdown(self, key: Key, rounding: Rounding, term: Term) -> Markup:
        return Markup(protect(key.text))

    def from_boxes(self, texts: Sequence[str], size: tuple[int, ...]) -> str:
        return ", ".join(text.strip() or "_" for text in texts) if any(map(str.strip, texts)) else ""

    def to_boxes(self, typed: str, size: tuple[int, ...]) -> list[str] | None:
        letters = [text.strip("_") for text in typed.split(", ")] if typed else [""] * size[0]
        return letters if len(letters) == size[0] else None

    def guess(self, key: Key, rng: Random, number: Callable[[], Number]) -> Any:
        letters = list(key.choices) * math.ceil(len(key.value) / len(key.choices))
        return rng.sample(letters, len(key.value))

    def slip(self, key: Key, rng: Random, slipped: Callable[[Number], Number]) -> Any:
        letters, at = list(key.value), rng.randrange(len(key.value))
        letters[at] = rng.choice([letter for letter in key.choices if letter != letters[at]])
        return letters


class Ordering(Matching):
    """A letter for each place. It is marked by pairs, since one item out of place moves all the others."""

    def holds(self, value: Any) -> bool:
        return False

    def matches(
        self, key: Key, value: Any, target: Any, band: list[float], precision: Precision
    ) -> list[bool]:
        return [value == target] * len(target)

    def partial_credit(self, key: Key, value: Any) -> float:
        """Count the pairs in the right order, less those in the wrong one, as a share of all pairs."""
        written = [letter for letter in value if letter and value.count(letter) == 1]
        pairs = list(combinations(written, 2))
        best = max(
            sum(1 if right.index(first) < right.index(second) else -1 for first, second in pairs)
            for right in (key.value, *key.leeway.accepted)
        )
        if best <= 0:
            return 0
        count = len(key.value)
        return best / (count * (count - 1) / 2) if key.leeway.partial is None else key.leeway.partial


def _numbered(typed: str) -> list[tuple[int, str]]:
    """Read `1-B, 2-A` or `1B 2A`."""
    text = clean(typed).upper()
    if _NUMBERED.sub("", text):
        return []
    return [(int(m[1] or m[3]), m[2] or m[4]) for m in _NUMBERED.finditer(text)]


MATCHING, ORDERING = Matching("matching"), Ordering("ordering")
