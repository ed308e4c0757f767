"""A variant as it is issued: its givens, and a key for each part."""

from dataclasses import dataclass
from typing import Any

from examgen.authoring.contract import Part
from examgen.authoring.kinds import BY_HAND, KINDS, Kind, kind_of
from examgen.precision import Precision
from solvers.values import entries

NUMERIC = tuple(kind for kind in KINDS.values() if kind.numeric)
FLOAT_NOISE = 1e-14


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
        kind = BY_HAND if part.by_hand else kind_of(value)
        conclusion = part.conclusion or kind.picked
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
        return self.kind.matches(self, value, target, band, precision)

    @property
    def text(self) -> str:
        """The key exactly, as text that earns full marks when typed. Nothing, if it is marked by hand."""
        return self.kind.typed(self, self.value)

    def to_json(self) -> list[Any]:
        return [
            self.kind.name,
            self.kind.store(self.value),
            self.band,
            self.exact,
            self.conclusion,
            self.choices,
        ]

    @classmethod
    def from_json(cls, stored: list[Any]) -> "Key":
        name, value, band, exact, conclusion, choices = stored
        return cls(KINDS[name], KINDS[name].load(value), band, exact, conclusion, tuple(choices))


@dataclass(slots=True)
class Variant:
    given: dict[str, Any]
    """In JSON's types."""
    keys: dict[str, Key]
    """For every part that the type offers, asked or not."""
