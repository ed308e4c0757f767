"""A formula in named variables, as a step gives it, a key holds it or a student types it."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal

from solvers.formulas.expansion import expanded, polynomial_tree
from solvers.formulas.tree import CONDITIONS, REPEATED, Node, array, number
from solvers.formulas.variables import Index, Name, Size, Variable, declared, with_counts
from solvers.formulas.writing import as_latex, as_text
from solvers.polynomial import Polynomial
from solvers.values import Refusal, entries, is_number, shape

USUAL_SIZES = ("n", "N", "m")
"""What a family runs up to, where neither its declaration nor a sum says."""


@dataclass(frozen=True)
class Formula:
    """`==` compares how two are written. Whether they are one function is for `comparison.compare`."""

    tree: Node
    variables: tuple[Variable, ...] = ()
    typed: bool = field(default=False, compare=False)
    """It comes from a student's answer, so the work that a step does on it is bounded."""

    @property
    def shape(self) -> tuple[int, ...]:
        """Of a vector or matrix that is written out entry by entry."""
        if self.tree.operation != "array":
            return ()
        rows, columns = len(self.tree.operands), len(self.tree.operands[0].operands)
        return (rows * columns,) if 1 in (rows, columns) else (rows, columns)

    @property
    def cells(self) -> list["Formula"]:
        """Its entries in reading order, or itself alone."""
        if not self.shape:
            return [self]
        return [replace(self, tree=cell) for row in self.tree.operands for cell in row.operands]

    @property
    def relations(self) -> list[Node]:
        """Its equations and inequalities, if it states any and is no value."""
        return self.tree.joined_by("and") if self.tree.operation in CONDITIONS else []

    @cached_property
    def operations(self) -> frozenset[str]:
        return frozenset(part.operation for part in self.tree.walk())

    @property
    def log_base(self) -> Literal[2, 10, "e"] | None:
        """What a plain `log` means in an answer to this key: the one base that the key uses."""
        bases: dict[str, Literal[2, 10, "e"]] = {"ln": "e", "log2": 2, "log10": 10}
        used = [base for name, base in bases.items() if name in self.operations]
        return None if len(used) > 1 else used[0] if used else "e"

    def polynomial(self) -> Polynomial | None:
        """The exact expansion. None if it is too large, or no polynomial with rational coefficients."""
        return self._expansion

    @cached_property
    def _expansion(self) -> Polynomial | None:
        if any(variable.shape or variable.indices for variable in self.variables):
            return None
        return expanded(self.tree, tuple(variable.name for variable in self.variables))

    def latex(self) -> str:
        return as_latex(self.tree)

    def __str__(self) -> str:
        """As it would be typed."""
        return as_text(self.tree)

    def to_json(self) -> list[Any]:
        return [self.tree.to_json(), self.variables]

    @classmethod
    def from_json(cls, stored: list[Any]) -> "Formula":
        return cls(Node.from_json(stored[0]), tuple(map(Variable.from_json, stored[1])))


def holds_formula(value: Any) -> bool:
    return any(isinstance(entry, Formula) for entry in entries(value))


def as_formula(value: Any, variables: Iterable[str | Variable] = ()) -> Formula:
    """One formula from a step's value: a formula, polynomial or number, or a vector or matrix of them.

    `variables` are those that the question names. They add to the value's own, and say more about them.
    """
    if isinstance(value, Formula) and value.variables == variables:
        return value
    cells = [_single(entry) for entry in entries(value)]
    known = {variable.identity: variable for variable in declared(variables)}
    for own in (variable for cell in cells for variable in cell.variables):
        name, is_family = own.identity
        family = known.get((name._replace(subscript=""), True))
        if not is_family and family and Name.of(str(family)) == name:  # SymPy's Symbol("x_i") has no members
            known[own.identity] = known.pop(family.identity)._replace(indices=())
        said = known.get(own.identity, own)
        known[own.identity] = said._replace(
            name=own.name,
            assumed=own.assumed,
            domain=said.domain or own.domain,
            shape=said.shape or own.shape,
        )
    tree = cells[0].tree
    if type(value) is list:
        width = shape(value)[1] if len(shape(value)) > 1 else 1
        tree = array([[cell.tree for cell in cells[at : at + width]] for at in range(0, len(cells), width)])
    return Formula(tree, with_ranges(tuple(known.values()), tree), any(cell.typed for cell in cells))


def _single(value: Any) -> Formula:
    if isinstance(value, Formula):
        return value
    if isinstance(value, Polynomial):
        return Formula(polynomial_tree(value), tuple(map(Variable, value.variables)))
    if is_number(value):
        return Formula(number(value))
    raise Refusal(f"{str(value)[:60]} is not an elementary formula")


def with_ranges(variables: tuple[Variable, ...], tree: Node) -> tuple[Variable, ...]:
    """With what the formula's sums tell: how far each family runs, and which variables count."""
    ranges: dict[tuple[str, int], tuple[int, Size]] = {}
    counts = []
    for repeated in (part for part in tree.walk() if part.operation in REPEATED):
        term, low, high = repeated.operands
        counts += sorted(
            high.free_names() & {variable.name for variable in variables if not variable.indices}
        )
        if low.operation == "number" and high.operation in ("number", "variable") and high.value:
            size = high.value if high.operation == "variable" else int(high.value)
            for member in (part for part in term.walk() if part.operation == "member"):
                for position, index in enumerate(member.operands):
                    if index.value == repeated.value:
                        ranges.setdefault((member.value, position), (int(low.value), size))

    names = [variable.name for variable in variables if not variable.indices]
    is_summed = any(part.operation in REPEATED for part in tree.walk())
    usual = next(
        (name for name in (*counts, *USUAL_SIZES) if name in names), USUAL_SIZES[0] if is_summed else ""
    )

    def ranged(variable: Variable) -> Variable:
        indices = (
            index if index.size else Index(index.letter, *ranges.get((variable.name, at), (1, usual)))
            for at, index in enumerate(variable.indices)
        )
        return variable._replace(indices=tuple(indices))

    known = [ranged(variable) for variable in variables]
    return with_counts(known, counts + [size for variable in known for size in variable.sizes])
