"""The kinds of answer. A new one is a subclass of `Kind` in a module here, listed in `KINDS`."""

from typing import Any

from examgen.authoring.kinds.by_hand import BY_HAND
from examgen.authoring.kinds.examples import EXAMPLES
from examgen.authoring.kinds.formulas import FORMULA
from examgen.authoring.kinds.kind import NO_LEEWAY, Boxes, Conventions, Kind, Leeway
from examgen.authoring.kinds.labels import LABEL, SET
from examgen.authoring.kinds.numbers import MATRIX, NUMBER, VECTOR
from examgen.authoring.kinds.polynomials import EXPRESSION
from examgen.authoring.kinds.selections import SELECTION
from examgen.authoring.kinds.sequences import MATCHING, ORDERING
from examgen.authoring.kinds.truths import TRUTH
from examgen.authoring.kinds.words import WORD

__all__ = ["BY_HAND", "KINDS", "NO_LEEWAY", "Boxes", "Conventions", "Kind", "Leeway", "kind_of"]

KINDS: dict[str, Kind] = {
    kind.name: kind
    for kind in (
        NUMBER,
        VECTOR,
        MATRIX,
        *EXAMPLES,
        LABEL,
        TRUTH,
        SELECTION,
        SET,
        EXPRESSION,
        FORMULA,
        WORD,
        MATCHING,
        ORDERING,
        BY_HAND,
    )
}
"""By the name that the record stores."""


def kind_of(value: Any) -> Kind:
    """Find the kind of a step's value."""
    for kind in KINDS.values():
        if kind.holds(value):
            return kind
    raise TypeError(
        f"a part must be a number, a list, a str, a bool, a frozenset or an elementary formula, not {value!r}"
    )
