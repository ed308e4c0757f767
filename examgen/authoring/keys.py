"""A variant as it is issued: its givens, and a key for each part."""

import math
from dataclasses import dataclass
from typing import Any, Literal

from examgen.authoring.contract import Part
from examgen.precision import Precision
from solvers.polynomial import Polynomial
from solvers.values import each, entries, from_numeral, is_number, shape

Kind = Literal["number", "vector", "matrix", "set", "label", "expression", "manual"]
NUMERIC: tuple[Kind, ...] = ("number", "vector", "matrix")
FLOAT_NOISE = 1e-14


def kind_of(value: Any) -> Kind:
    if isinstance(value, str):
        return "label"
    if isinstance(value, frozenset):
        return "set"
    if isinstance(value, Polynomial):
        return "expression"
    if len(shape(value)) < len(NUMERIC) and all(map(is_number, entries(value))):
        return NUMERIC[len(shape(value))]
    raise TypeError(
        f"a part must be a number, a vector or matrix (lists), a str, a frozenset or a Polynomial, not {value!r}"
    )


@dataclass(slots=True)
class Key:
    kind: Kind
    value: Any
    band: list[float]
    """Per entry, how far rounding in the working can move a careful student's answer."""
    exact: bool = False
    conclusion: bool = False
    choices: tuple[str, ...] = ()

    @classmethod
    def of(cls, part: Part, value: Any) -> "Key":
        kind = "manual" if part.by_hand else kind_of(value)
        conclusion = part.conclusion or kind in ("label", "set")
        return cls(kind, value, [0.0] * len(entries(value)), part.exact, conclusion, tuple(part.choices))

    def tolerance(self, entry: Any, precision: Precision) -> float:
        """For one entry, without its band. An int is a count or an index, so it has none of its own."""
        if type(entry) is int:
            # A paper that asks for few figures may lead a student to round a large count.
            return (
                0
                if precision.is_usual
                else max(float(abs(r.rounded(entry) - entry)) for r in precision.printed)
            )
        return precision.tolerance(entry, self.exact) + FLOAT_NOISE * abs(float(entry))

    def matches(self, value: Any, target: Any, band: list[float], precision: Precision) -> list[bool]:
        """Entry by entry, whether a value of the right shape is close enough to a target."""
        if value == target:
            return [True] * len(band)
        if self.kind not in NUMERIC:
            return [False]
        found = []
        for entry, wanted, slack in zip(entries(value), entries(target), band, strict=True):
            gap = math.inf if entry is None else abs(float(entry - wanted))
            found.append(gap <= slack or gap <= self.tolerance(wanted, precision) * (1 + 1e-9) + slack)
        return found

    def to_json(self) -> list[Any]:
        value = self.value
        if self.kind in NUMERIC:
            value = each(lambda entry: entry if type(entry) in (int, float) else str(entry), value)
        elif self.kind == "set":
            value = sorted(value)
        elif self.kind == "expression":
            value = [value.variables, [[powers, str(factor)] for powers, factor in value.terms.items()]]
        return [self.kind, value, self.band, self.exact, self.conclusion, self.choices]

    @classmethod
    def from_json(cls, stored: list[Any]) -> "Key":
        kind, value, band, exact, conclusion, choices = stored
        if kind in NUMERIC:
            value = each(lambda entry: from_numeral(entry) if type(entry) is str else entry, value)
        elif kind == "set":
            value = frozenset(value)
        elif kind == "expression":
            value = Polynomial(
                tuple(value[0]), {tuple(powers): from_numeral(factor) for powers, factor in value[1]}
            )
        return cls(kind, value, band, exact, conclusion, tuple(choices))


@dataclass(slots=True)
class Variant:
    given: dict[str, Any]
    """In JSON's types."""
    keys: dict[str, Key]
    """For every part that the type offers, asked or not."""
