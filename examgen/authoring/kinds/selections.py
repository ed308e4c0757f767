"""Select all that apply."""

from __future__ import annotations

from collections.abc import Callable
from random import Random
from typing import TYPE_CHECKING, Any

from markupsafe import Markup

from examgen.answers import Reading, indices
from examgen.answers.reading import unreadable
from examgen.authoring.kinds.kind import Conventions, Term
from examgen.authoring.kinds.labels import Set
from examgen.authoring.kinds.lettered import read_letters
from examgen.precision import Rounding
from examgen.text import protect
from solvers.values import Number

if TYPE_CHECKING:
    from examgen.authoring.keys import Key


class Selection(Set):
    """Any number of lettered choices. Its value is a frozenset of letters."""

    def holds(self, value: Any) -> bool:
        return isinstance(value, frozenset) and any(isinstance(member, str) for member in value)

    def fault(self, key: Key) -> str:
        return "" if key.value <= set(key.choices) else f"`texts` for the letters {key.text}"

    def read(self, typed: str, key: Key, conventions: Conventions) -> Reading:
        if typed.strip() == "{}":
            return Reading("read", frozenset())
        reading = read_letters(typed, key, conventions.term)
        if reading.status != "read":
            return Reading("read", frozenset()) if indices.EMPTY.fullmatch(typed.strip()) else reading
        return unreadable("letters") if None in reading.value else Reading("read", frozenset(reading.value))

    def partial_credit(self, key: Key, value: Any) -> float:
        """Give nothing with a wrong tick. Else half the share found, which blind ticking cannot push past 1/6."""
        sizes = [len(right) for right in (key.value, *key.leeway.accepted) if value and value < right]
        if not sizes:
            return 0
        return len(value) / min(sizes) / 2 if key.leeway.partial is None else key.leeway.partial

    def typed(self, key: Key, value: Any) -> str:
        return ", ".join(sorted(value)) or "{}"

    def stated_markdown(self, key: Key, rounding: Rounding, term: Term) -> Markup:
        return Markup(protect(key.text))

    def guess(self, key: Key, rng: Random, number: Callable[[], Number]) -> Any:
        return frozenset(rng.sample(key.choices, rng.randint(1, len(key.choices))))

    def slip(self, key: Key, rng: Random, slipped: Callable[[Number], Number]) -> Any:
        return key.value ^ {rng.choice(key.choices)}


SELECTION = Selection("selection")
