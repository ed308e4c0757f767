"""A formula's value at one point, to many digits and at a bounded cost."""

import operator
from collections.abc import Callable
from functools import cache, lru_cache, reduce
from typing import Any

from solvers.formulas import matrices
from solvers.formulas.matrices import Identity, Misfit, is_column, is_scalar
from solvers.formulas.sampling import Point
from solvers.formulas.tree import FUNCTIONS, RELATIONS, Node, node
from solvers.values import Number, each, entries, shape

BITS = 200
BUDGET = 12_000  # multiplications, or their like, for one value
LARGEST_EXPONENT = 500  # of e
_FUNCTION_COST = {"gamma": 150, "factorial": 150, "binomial": 450, "erf": 150}
_USUAL_FUNCTION_COST = 15


class Undefined(ArithmeticError):
    """The formula has no real value at this point."""


class TooCostly(ValueError):
    """The formula takes too long to work out."""


class IdentityLeftOut(Misfit):
    """A number is added to a square matrix, as in A + λ. The arguments are that sum, and it with λI."""


class Trail:
    """Notes the way that an evaluation takes through a formula's pieces."""

    def __init__(self, tolerance: float = 0) -> None:
        self.tolerance = tolerance
        """Two sides that are as close as this are equal."""
        self.gaps: dict[tuple[Any, ...], Any] = {}
        """Left minus right, by the comparison, its entry and the indices of the sums around it."""
        self.pieces: dict[tuple[Any, ...], int] = {}
        self.truths: set[tuple[Node, int]] = set()
        self.work = 0


def value_at(tree: Node, point: Point, bits: int = BITS, trail: Trail | None = None) -> Any:
    """Raises Undefined, OverflowError, Misfit or TooCostly."""
    evaluation = _Evaluation(point, _context(bits), trail or Trail())
    try:
        return evaluation.of(tree)
    except ZeroDivisionError:
        raise Undefined from None
    finally:
        evaluation.trail.work += BUDGET - evaluation.budget


@cache
def _context(bits: int) -> Any:
    """Its precision is ours alone, whatever an author's step sets for mpmath as a whole."""
    import mpmath

    context = mpmath.MPContext()
    context.prec = bits
    context.noise = context.ldexp(1, -bits * 3 // 4)
    return context


@lru_cache(maxsize=4096)
def _as_real(context: Any, numerator: int, denominator: int) -> Number:
    return context.mpf(numerator) / denominator


class _Evaluation:
    def __init__(self, point: Point, context: Any, trail: Trail) -> None:
        self.trail = trail
        self.point = point
        self.mp = context
        self.bound: dict[str, int] = {}
        self.budget = BUDGET

    def of(self, tree: Node) -> Any:
        self._spend(1)
        match tree.operation:
            case "number":
                return self._real(tree.value)
            case "constant":
                return Identity(self.mp.one) if tree.value == "I" else +getattr(self.mp, tree.value)
            case "variable" if tree.value in self.bound:
                return self.mp.mpf(self.bound[tree.value])
            case "variable" | "member":
                indices = tuple(self._whole(self.of(index)) for index in tree.operands)
                return self._paid(each(self._real, self.point.value(tree.value, indices)))
            case "sum" | "product":
                return self._repeated(tree)
            case "cases":
                return self._piece(tree)
            case "indicator":
                return self._noted(tree, self.of(tree.operands[0]))
            case relation if relation in RELATIONS:
                return self._compared(tree)
        operands = [self.of(operand) for operand in tree.operands]
        if tree.operation in ("+", "-"):
            _require_identity(tree, operands)
        if tree.operation in ("sign", "step") and type(operands[0]) is not Identity:
            self._noted(tree, self._signs(tree, operands[0]))
        result = self._paid(self._apply(tree.operation, operands))
        if is_scalar(result) and result and abs(self.mp.mag(result)) > 8 * LARGEST_EXPONENT:
            raise OverflowError
        return result

    def _spend(self, cost: int) -> None:
        self.budget -= cost
        if self.budget < 0:
            raise TooCostly

    def _paid(self, value: Any) -> Any:
        if type(value) is list and type(value[0]) is list:
            self._spend(len(value) * len(value[0]) * min(len(value), len(value[0])))
            return matrices.unboxed(value)
        return value

    def _real(self, fraction: Number) -> Number:
        return _as_real(self.mp, fraction.numerator, fraction.denominator)

    def _is_whole(self, value: Number) -> bool:
        return bool(abs(value - self.mp.nint(value)) <= self.mp.noise)

    def _whole(self, value: Any) -> int:
        if not is_scalar(value) or not self._is_whole(value):
            raise Misfit
        return int(self.mp.nint(value))

    def _repeated(self, tree: Node) -> Any:
        term, low, high = tree.operands
        outer, values = self.bound, []
        for index in range(self._whole(self.of(low)), self._whole(self.of(high)) + 1):
            self.bound = {**outer, tree.value: index}
            values.append(self.of(term))
        self.bound = outer
        operation, empty = ("+", self.mp.zero) if tree.operation == "sum" else ("*", self.mp.one)
        return reduce(lambda a, b: self._apply(operation, [a, b]), values) if values else empty

    def _piece(self, cases: Node) -> Any:
        """The first piece whose condition holds. The others are not worked out, as they may have no value."""
        holds = []
        for condition in cases.operands[1::2]:
            try:
                holds.append(self.of(condition))
            except (Undefined, ZeroDivisionError):
                if not any(holds):
                    raise
        if not all(map(is_scalar, holds)):
            raise Misfit
        at = 2 * next((at for at, truth in enumerate(holds) if truth), len(holds))
        if at >= len(cases.operands):
            raise Undefined
        self._noted(cases, at)
        return self.of(cases.operands[at])

    def _compared(self, relation: Node) -> Any:
        """1 where it holds and 0 where not, entry by entry."""
        signs = self._signs(relation, self.of(relation._replace(operation="gap")))
        truths = each(lambda sign: self.mp.mpf(int(sign in RELATIONS[relation.operation])), signs)
        self.trail.truths.update((relation, int(truth)) for truth in entries(truths))
        return truths

    def _signs(self, border: Node, gaps: Any) -> Any:
        self.trail.gaps |= {(border, at, *self.bound.values()): gap for at, gap in enumerate(entries(gaps))}
        return each(lambda gap: (gap > self.trail.tolerance) - (gap < -self.trail.tolerance), gaps)

    def _noted(self, tree: Node, outcome: Any) -> Any:
        for at, entry in enumerate(entries(outcome)):
            self.trail.pieces[tree, at, *self.bound.values()] = int(entry)
        return outcome

    def _apply(self, operation: str, operands: list[Any]) -> Any:
        left, right = operands[0], operands[-1]
        match operation:
            case "+" | "-" | "entrywise":
                functions = {"+": operator.add, "-": operator.sub, "entrywise": operator.mul}
                return matrices.entrywise(functions[operation], left, right)
            case "gap":
                return matrices.difference(left, right, self.mp.noise)
            case "and" | "or":
                choose = min if operation == "and" else max
                if shape(left) != shape(right):  # as in a system, where each must hold in every entry
                    left, right = min(entries(left)), min(entries(right))
                return matrices.entrywise(choose, left, right)
            case "dot" if is_column(left) and is_column(right):
                return matrices.product(matrices.transposed(left), right)
            case "*" | "dot":
                return matrices.product(left, right)
            case "negative":
                return matrices.product(-1, left)
            case "/" if is_scalar(right):
                return matrices.product(left, 1 / right)
            case "row" | "array":
                return self._joined(operation, operands)
            case "transpose":
                return matrices.transposed(left)
            case "abs" if not is_scalar(left):
                return self._of_matrix("norm" if is_column(left) else "det", left, [])
            case "^" if not is_scalar(left):
                if abs(self._whole(right)) > matrices.LARGEST_POWER:
                    raise TooCostly
                self._spend(len(left) ** 3 * (1 + abs(self._whole(right))))
                return matrices.power(left, self._whole(right), self.mp.noise)
            case "norm" | "norm1" | "det" | "trace" | "diag" | "entry":
                return self._of_matrix(operation, left, operands[1:])
        if operation in FUNCTIONS and type(left) is list:
            return each(lambda entry: self._function(operation, entry), left)
        if operation in ("max", "min") and any(map(is_column, operands)):
            choose = max if operation == "max" else min
            return reduce(lambda a, b: matrices.entrywise(choose, a, b), operands)
        if not all(map(is_scalar, operands)):
            raise Misfit
        return self._function(operation, *operands)

    def _joined(self, operation: str, items: list[Any]) -> Any:
        if operation == "row" and not all(map(is_scalar, items)):
            raise Misfit
        return items

    def _of_matrix(self, operation: str, matrix: Any, indices: list[Any]) -> Any:
        if type(matrix) is Identity:
            raise Misfit
        rows = [[matrix]] if is_scalar(matrix) else matrix
        flat = entries(rows)
        match operation:
            case "norm":
                return self.mp.sqrt(sum(entry * entry for entry in flat))
            case "norm1":
                return sum(map(abs, flat))
            case "det":
                self._spend(len(rows) ** 3)
                return matrices.eliminated(rows, self.mp.noise)[0]
            case "trace":
                return sum(row[at] for at, row in enumerate(matrices.square(rows)))
            case "diag" if is_column(rows):
                return [[entry * (i == j) for j in range(len(flat))] for i, entry in enumerate(flat)]
            case "entry":
                row, column = (*map(self._whole, indices), 1)[:2]
                if 0 < row <= len(rows) and 0 < column <= len(rows[0]):
                    return rows[row - 1][column - 1]
                raise Undefined
        raise Misfit

    def _function(self, name: str, *numbers: Number) -> Number:
        self._spend(_FUNCTION_COST.get(name, _USUAL_FUNCTION_COST))
        if name == "^":
            return self._power(*numbers)
        grows = name in ("exp", "sigmoid", "sinh", "cosh", "tanh", "sin", "cos", "tan", *_FUNCTION_COST)
        if grows and max(map(abs, numbers)) > LARGEST_EXPONENT:
            raise OverflowError
        try:
            result = _functions(self.mp)[name](*numbers)
        except ValueError:  # a pole of the gamma function
            raise Undefined from None
        if type(result) is not self.mp.mpf or not self.mp.isfinite(result):
            raise Undefined
        return result

    def _power(self, base: Number, exponent: Number) -> Number:
        if base and abs(exponent) * (abs(self.mp.mag(base)) + 1) > 16 * LARGEST_EXPONENT:
            raise OverflowError
        if self._is_whole(exponent):
            return base ** self._whole(exponent)
        if base > 0 or (not base and exponent > 0):
            return base**exponent
        for degree in (3, 5, 7) if base else ():
            if self._is_whole(exponent * degree):
                return (-1) ** (self._whole(exponent * degree) % 2) * (-base) ** exponent
        raise Undefined


def _require_identity(tree: Node, values: list[Any]) -> None:
    for at, (value, other) in enumerate((values, values[::-1])):
        if type(other) is list and len(other) == len(other[0]) and is_scalar(value):
            sides = list(tree.operands)
            sides[at] = node("*", sides[at], Node("constant", value="I"))
            raise IdentityLeftOut(tree, node(tree.operation, *sides))


@cache
def _functions(mp: Any) -> dict[str, Callable[..., Number]]:
    return {
        **{name: getattr(mp, name) for name in FUNCTIONS if hasattr(mp, name)},
        **{f"arc{name}": getattr(mp, f"a{name}") for name in ("sin", "cos", "tan")},
        "abs": abs,
        "max": max,
        "min": min,
        "cbrt": lambda x: mp.sign(x) * mp.cbrt(abs(x)),
        "log2": lambda x: mp.ln(x) / mp.ln2,
        "relu": lambda x: max(x, mp.zero),
        "step": lambda x: mp.mpf(int(x > 0)),
        "delta": lambda i, j: mp.mpf(int(i == j)),
        "binomial": lambda n, k: mp.factorial(n) / mp.factorial(k) / mp.factorial(n - k),
    }
