"""A variant as it is issued: its givens, and a key for each part."""

from dataclasses import dataclass, replace
from typing import Any

from examgen.authoring.contract import Part
from examgen.authoring.kinds import BY_HAND, KINDS, NO_LEEWAY, Kind, Leeway, kind_of
from examgen.authoring.kinds.formulas import FORMULA
from examgen.authoring.kinds.selections import SELECTION
from examgen.precision import Precision
from solvers.formulas.comparison import require_markable
from solvers.formulas.formula import Formula, as_formula
from solvers.values import entries


@dataclass(slots=True)
class Key:
    """The right answer to one part of one variant, and how near to it an answer must be."""

    kind: Kind
    value: Any
    band: list[float]
    """Per entry, how far rounding in the working can move a careful student's answer."""
    exact: bool = False
    conclusion: bool = False
    choices: tuple[str, ...] = ()
    texts: tuple[str, ...] = ()
    """What the choices say, where they go by letter."""
    leeway: Leeway = NO_LEEWAY
    former_texts: tuple[tuple[str, ...], ...] = ()
    """The `texts` before each rewording, which a student's copy of the paper may still show."""

    @classmethod
    def of(cls, part: Part, value: Any) -> "Key":
        if part.by_hand:
            kind: Kind = BY_HAND
        elif part.variables or FORMULA.holds(value):
            kind, value = FORMULA, as_formula(value, part.variables)
            require_markable(value)
        else:
            kind = part.kind or (SELECTION if part.texts and value == frozenset() else kind_of(value))
        band, conclusion = [0.0] * len(entries(value)), part.conclusion or kind.picked
        choices = tuple(part.choices)
        return cls(
            kind, value, band, part.exact, conclusion, choices, tuple(map(str, part.texts)), part.leeway
        )

    def after(self, issued: "Key") -> "Key":
        """Give this key in the place of an issued one, whose wording of the choices stays readable."""
        former = dict.fromkeys((*issued.former_texts, issued.texts))
        return replace(self, former_texts=tuple(texts for texts in former if texts != self.texts))

    def tolerance(self, entry: Any, precision: Precision) -> float:
        """Give the error allowed in one entry, without its band."""
        return precision.tolerance(entry, self.exact)

    def matches(self, value: Any, target: Any, band: list[float], precision: Precision) -> list[bool]:
        """Entry by entry, whether a value of the right shape is close enough to a target."""
        found = self.kind.matches(self, value, target, band, precision)
        if self.leeway.accepted and target == self.value:
            others = (
                self.kind.matches(self, value, other, band, precision) for other in self.leeway.accepted
            )
            return max(found, *others, key=sum)
        return found

    @property
    def text(self) -> str:
        """The key exactly, as text that earns full marks when typed. Nothing, if it is marked by hand."""
        return self.kind.typed(self, self.value)

    def to_json(self) -> list[Any]:
        kind, (accepted, rejected, partial, conditions, beside) = self.kind, self.leeway
        stored = [kind.name, kind.store(self.value), self.band, self.exact, self.conclusion, self.choices]
        if self.texts or self.leeway != NO_LEEWAY:
            stored += [self.texts, [kind.store(value) for value in accepted], rejected, partial]
        if conditions or beside or self.former_texts:
            stored += [[condition.to_json() for condition in conditions], beside]
        if self.former_texts:
            stored.append(self.former_texts)
        return stored

    @classmethod
    def from_json(cls, stored: list[Any]) -> "Key":
        name, value, band, exact, conclusion, choices, *more = stored
        key = cls(KINDS[name], KINDS[name].load(value), band, exact, conclusion, tuple(choices))
        if more:
            texts, accepted, rejected, partial, *rare = more
            conditions, beside, former_texts = (*rare, (), (), ())[:3]
            key.texts, key.former_texts = tuple(texts), tuple(map(tuple, former_texts))
            key.leeway = Leeway(
                tuple(map(key.kind.load, accepted)),
                tuple(rejected),
                partial,
                tuple(map(Formula.from_json, conditions)),
                tuple(beside),
            )
        return key


@dataclass(slots=True)
class Variant:
    given: dict[str, Any]
    """In JSON's types."""
    keys: dict[str, Key]
    """For every part that the type offers, asked or not."""
