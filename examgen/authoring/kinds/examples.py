"""Numbers of the student's own choosing, which score if they meet the teacher's conditions."""

from __future__ import annotations

from collections.abc import Callable
from random import Random
from typing import TYPE_CHECKING, Any

from markupsafe import Markup

from examgen.authoring.kinds.kind import Term
from examgen.authoring.kinds.numbers import Matrix, Numbers, Scalar, Vector
from examgen.precision import Precision, Rounding
from solvers.formulas.comparison import Likeness
from solvers.formulas.conditions import meeting
from solvers.values import Number, each, entries, shape

if TYPE_CHECKING:
    from examgen.authoring.keys import Key

MOST_SLIPS = 50


class Example(Numbers):
    """The key is one right answer of many. An answer is right or wrong as a whole."""

    many_forms = True
    many_answers = True

    def holds(self, value: Any) -> bool:
        return False

    def doubt(self, key: Key, value: Any, typed: str) -> str:
        found = _meeting(key, value)
        return (
            "conditions" if found in (Likeness.COARSE, Likeness.UNSURE) else super().doubt(key, value, typed)
        )

    def matches(
        self, key: Key, value: Any, target: Any, band: list[float], precision: Precision
    ) -> list[bool]:
        is_accepted = value == target and target in key.leeway.accepted
        return [is_accepted or _meeting(key, value) <= Likeness.ROUNDED] * len(band)

    def stated(self, key: Key, rounding: Rounding, term: Term) -> str:
        return f"{super().stated(key, rounding, term)}, …"

    def stated_markdown(self, key: Key, rounding: Rounding, term: Term) -> Markup:
        return super().stated_markdown(key, rounding, term) + ", …"

    def slip(self, key: Key, rng: Random, slipped: Callable[[Number], Number]) -> Any:
        """Most small slips are right answers too."""
        for _ in range(MOST_SLIPS):
            value = each(lambda entry: rng.choice((slipped(entry), -entry, 0 * entry)), key.value)
            if _meeting(key, value) is Likeness.DIFFERENT:
                break
        return value


def _meeting(key: Key, value: Any) -> Likeness:
    if shape(value) != shape(key.value) or None in entries(value):
        return Likeness.DIFFERENT
    return max(meeting(condition, value) for condition in key.leeway.conditions)


class _Scalar(Example, Scalar): ...


class _Vector(Example, Vector): ...


class _Matrix(Example, Matrix): ...


EXAMPLES = _Scalar("example-number"), _Vector("example-vector"), _Matrix("example-matrix")
