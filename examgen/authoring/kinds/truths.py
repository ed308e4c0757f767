"""True or false."""

from __future__ import annotations

from collections.abc import Callable
from random import Random
from typing import TYPE_CHECKING, Any

from markupsafe import Markup

from examgen.answers import Reading, read
from examgen.authoring.kinds.kind import Boxes, Conventions, Kind, Term
from examgen.authoring.kinds.lettered import FALSE_WORDS, TRUE_WORDS
from examgen.precision import Rounding
from examgen.text import protect
from solvers.values import Number

if TYPE_CHECKING:
    from examgen.authoring.keys import Key

TRUE_OR_FALSE = ("True", "False")


class Truth(Kind):
    """True or false. Its value is a bool."""

    boxes = Boxes.TICK_ONE
    picked = True
    choices = TRUE_OR_FALSE

    def holds(self, value: Any) -> bool:
        return isinstance(value, bool)

    def fault(self, key: Key) -> str:
        return "" if key.choices == self.choices else "`choices=TRUE_OR_FALSE`"

    def read(self, typed: str, key: Key, conventions: Conventions) -> Reading:
        choices = {
            label: [conventions.term(label), *words]
            for label, words in zip(self.choices, (TRUE_WORDS, FALSE_WORDS), strict=True)
        }
        reading = read(typed, "label", choices=choices)
        return Reading("read", reading.value == "True") if reading.status == "read" else reading

    def typed(self, key: Key, value: Any) -> str:
        return str(value)

    def echo(self, key: Key, value: Any, term: Term) -> str:
        return term(str(value))

    def stated_markdown(self, key: Key, rounding: Rounding, term: Term) -> Markup:
        return Markup(protect(self.stated(key, rounding, term)))

    def guess(self, key: Key, rng: Random, number: Callable[[], Number]) -> Any:
        return rng.random() < 0.5

    def slip(self, key: Key, rng: Random, slipped: Callable[[Number], Number]) -> Any:
        return not key.value


TRUTH = Truth("truth")
