"""Between our trees and SymPy's expressions. No text is ever given to SymPy to parse.

Importing this imports SymPy, which takes a while, so only the steps that need it do.
"""

import operator
from collections.abc import Callable, Iterable
from functools import lru_cache, reduce
from typing import Any

import sympy
from sympy.matrices import expressions as matrix_forms

from solvers.formulas.formula import Formula, with_ranges
from solvers.formulas.tree import Node, array, named, node, number
from solvers.formulas.variables import Index, Name, Size, Variable, declared
from solvers.values import Refusal

_FUNCTIONS = {
    **{name: getattr(sympy, name) for name in ("exp", "sin", "cos", "tan", "sinh", "cosh", "tanh", "erf")},
    **{name: getattr(sympy, name) for name in ("sign", "floor", "gamma", "factorial", "binomial")},
    **{f"arc{name}": getattr(sympy, f"a{name}") for name in ("sin", "cos", "tan")},
    **{"ln": sympy.log, "abs": sympy.Abs, "ceil": sympy.ceiling, "max": sympy.Max, "min": sympy.Min},
    **{"delta": sympy.KroneckerDelta, "transpose": sympy.Transpose, "trace": sympy.Trace},
    **{"det": sympy.Determinant, "entrywise": sympy.HadamardProduct, "diag": matrix_forms.DiagMatrix},
    **{"=": sympy.Eq, "≠": sympy.Ne, "<": sympy.Lt, "≤": sympy.Le, ">": sympy.Gt, "≥": sympy.Ge},
    **{"and": sympy.And, "or": sympy.Or},
}
_OPERATIONS = {function: name for name, function in _FUNCTIONS.items()}
_COMPOSED: dict[str, Callable[..., Any]] = {
    **{"*": operator.mul, "/": operator.truediv, "^": operator.pow, "negative": operator.neg},
    "sqrt": sympy.sqrt,
    "cbrt": sympy.cbrt,
    "log2": lambda x: sympy.log(x, 2),
    "log10": lambda x: sympy.log(x, 10),
    "sigmoid": lambda x: 1 / (1 + sympy.exp(-x)),
    "relu": lambda x: sympy.Max(x, 0),
    "step": sympy.Heaviside,
    "dot": lambda a, b: a.T * b if getattr(a, "cols", 0) == getattr(b, "cols", 0) == 1 else a * b,
    "norm": lambda v: sympy.sqrt(sympy.Trace(v.T * v)),
    "entry": lambda matrix, i, j=1: matrix[i - 1, j - 1],
    "indicator": lambda condition: sympy.Piecewise((1, condition), (0, True)),
    "cases": lambda *parts: sympy.Piecewise(*zip(parts[::2], (*parts[1::2], True), strict=False)),
    "row": lambda *cells: list(cells),
    "array": lambda *rows: sympy.Matrix(rows),
}
_ASSUMED = {
    **dict.fromkeys(("positive", "probability"), ("positive",)),
    **dict.fromkeys(("integer", "binary", "sign"), ("integer",)),
    "negative": ("negative",),
    "count": ("integer", "positive"),
}
_RECIPROCALS = {sympy.cot: "tan", sympy.sec: "cos", sympy.csc: "sin", sympy.sech: "cosh"}


def symbols(declarations: Iterable[str]) -> list[Any]:
    """SymPy's symbols for a question's variables: `w, X = symbols(["w: vector d", "X: matrix n x d"])`."""
    declarations = list(declarations)
    variables = declared(declarations)
    return [_Outward(variables).symbol(variable) for variable in variables[: len(declarations)]]


def to_sympy(formula: Formula) -> Any:
    return _Outward(formula.variables).of(formula.tree)


def from_sympy(expression: Any) -> Formula:
    """Raises Refusal for what is not elementary, such as an integral."""
    return _formula_of(expression.as_immutable() if isinstance(expression, sympy.MatrixBase) else expression)


@lru_cache(maxsize=4096, typed=True)
def _formula_of(expression: Any) -> Formula:
    """Marking works a step again for each mistake and route, and mostly gets the same expression."""
    inward = _Inward()
    tree = inward.of(expression)
    free = tree.free_names()
    variables = tuple(v for v in inward.variables.values() if v.indices or v.name in free | inward.sizes)
    return Formula(tree, with_ranges(tuple(sorted(variables, key=str)), tree))


class _Outward:
    def __init__(self, variables: Iterable[Variable]) -> None:
        self.variables = {(variable.name, bool(variable.indices)): variable for variable in variables}

    def symbol(self, variable: Variable) -> Any:
        assumed = _ASSUMED.get(variable.domain, ("real",)) if variable.assumed is None else variable.assumed
        if variable.indices and variable.shape:
            raise Refusal(
                f"SymPy has no families of vectors such as {variable}: write the key with `formula`"
            )
        if variable.shape:
            return sympy.MatrixSymbol(variable.name, *(*map(self._size, variable.shape), 1)[:2])
        maker = sympy.IndexedBase if variable.indices else sympy.Symbol
        return maker(variable.name, **dict.fromkeys(assumed, True))

    def _size(self, size: Size) -> Any:
        return size if isinstance(size, int) else self._named(size)

    def _named(self, name: str) -> Any:
        return self.symbol(self.variables.get((name, False), Variable(name or "n", "count")))

    def of(self, tree: Node) -> Any:
        operands = [self.of(operand) for operand in tree.operands]
        match tree.operation:
            case "number":
                return sympy.Rational(tree.value.numerator, tree.value.denominator)
            case "constant":
                return {"e": sympy.E, "pi": sympy.pi, "I": _IDENTITY}[tree.value]
            case "variable":
                return self._named(tree.value)
            case "member":
                return self.symbol(self.variables[tree.value, True])[tuple(operands)]
            case "sum" | "product":
                maker = sympy.Sum if tree.operation == "sum" else sympy.Product
                return maker(operands[0], (self._named(tree.value), *operands[1:]))
            case "+" | "-":
                left, right = _fitted(*operands), _fitted(*reversed(operands))
                return left + right if tree.operation == "+" else left - right
        function = _COMPOSED.get(tree.operation) or _FUNCTIONS[tree.operation]
        result = function(*operands)
        return result.doit() if tree.operation == "transpose" else result


_IDENTITY = sympy.Dummy("I")  # of no size, until it is added to a matrix


def _fitted(term: Any, other: Any) -> Any:
    """A term in the form of the one that it is added to. To SymPy, a 1 by 1 matrix is no number."""
    if not hasattr(other, "rows") or hasattr(term, "rows"):
        return term
    if term.has(_IDENTITY) or other.shape == (1, 1):
        return term.subs(_IDENTITY, 1) * sympy.Identity(other.rows)
    return term * sympy.OneMatrix(*other.shape)


class _Inward:
    def __init__(self) -> None:
        self.variables: dict[tuple[str, bool], Variable] = {}
        self.sizes: set[str] = set()

    def of(self, part: Any) -> Node:
        if isinstance(part, sympy.MatrixBase):
            return array([[self.of(cell) for cell in row] for row in part.tolist()])
        if isinstance(part, sympy.MatrixSymbol):
            sizes = tuple(map(self._size, part.shape[:1] if part.cols == 1 else part.shape))
            return named(self._noted(Variable(part.name, shape=sizes)))
        if isinstance(part, sympy.Indexed):
            letters = [str(index) if index.is_Symbol else "ijk"[at] for at, index in enumerate(part.indices)]
            family = _variable(part.base.label.name, part.base)._replace(indices=tuple(map(Index, letters)))
            return Node("member", tuple(map(self.of, part.indices)), self._noted(family))
        if isinstance(part, sympy.Symbol | sympy.Idx):
            return named(self._noted(_variable(part.name, part)))
        if isinstance(part, sympy.Rational):
            size = number(abs(part.p)) if part.q == 1 else node("/", number(abs(part.p)), number(part.q))
            return node("negative", size) if part.p < 0 else size
        if isinstance(part, sympy.Float):
            return number(float(part))
        if part in (sympy.E, sympy.pi) or isinstance(part, sympy.Identity):
            return Node("constant", value={sympy.E: "e", sympy.pi: "pi"}.get(part, "I"))
        return self._compound(part)

    def _compound(self, part: Any) -> Node:
        if isinstance(part, sympy.Add):
            return self._sum(part.args if part.is_Matrix else part.as_ordered_terms())
        if isinstance(part, sympy.Mul):
            return self._product(part)
        if isinstance(part, sympy.MatPow):
            return node("^", self.of(part.base), self.of(part.exp))
        if isinstance(part, sympy.Pow):
            if part.exp.is_number and part.exp.is_negative:
                return node("/", number(1), self.of(part.base**-part.exp))
            root = part.exp == sympy.S.Half
            return node("sqrt", self.of(part.base)) if root else node("^", *map(self.of, part.args))
        if isinstance(part, sympy.Sum | sympy.Product):
            tree = self.of(part.function)
            for index, low, high in part.limits:
                repeated = "product" if isinstance(part, sympy.Product) else "sum"
                if low == 0 and (high + 1).is_Symbol and _only_indexes(str(index), tree):
                    low, high = low + 1, high + 1  # students count their samples from 1
                tree = Node(repeated, (tree, self.of(low), self.of(high)), str(index))
            return tree
        if isinstance(part, matrix_forms.matexpr.MatrixElement):
            if part.parent.shape == (1, 1):
                return self.of(part.parent)
            if isinstance(part.parent, sympy.MatrixSymbol):
                indices = (part.i + 1, part.j + 1)[: 1 if part.parent.cols == 1 else 2]
                return node("entry", self.of(part.parent), *map(self.of, indices))
        if isinstance(part, sympy.Piecewise):
            return node(
                "cases", *(self.of(side) for pair in part.args for side in pair if side is not sympy.true)
            )
        if isinstance(part, sympy.Heaviside):
            return node("step", self.of(part.args[0]))
        if type(part) in _RECIPROCALS:
            return node("/", number(1), node(_RECIPROCALS[type(part)], self.of(part.args[0])))
        if operation := _OPERATIONS.get(type(part)):
            operands = list(map(self.of, part.args[:2] if operation == "delta" else part.args))
            is_single = len(operands) == 1
            return (
                node(operation, *operands)
                if is_single
                else reduce(lambda a, b: node(operation, a, b), operands)
            )
        raise Refusal(f"{str(part)[:60]} is not an elementary formula")

    def _sum(self, terms: Iterable[Any]) -> Node:
        """A positive term comes first, as people write 1 - p."""
        trees = list(map(self.of, terms))
        first = next((at for at, tree in enumerate(trees) if tree.operation != "negative"), 0)
        total = trees.pop(first)
        for tree in trees:
            total = (
                node("-", total, *tree.operands) if tree.operation == "negative" else node("+", total, tree)
            )
        return total

    def _product(self, part: Any) -> Node:
        coefficient, rest = part.args[0], part.args[1:]
        if not coefficient.is_Number:
            coefficient, rest = sympy.S.One, part.args
        top, bottom = ([value] if value != 1 else [] for value in abs(coefficient).as_numer_denom())
        for factor in sorted(rest, key=lambda factor: isinstance(factor, sympy.Sum | sympy.Product)):
            if isinstance(factor, sympy.Pow) and factor.exp.is_number and factor.exp.is_negative:
                bottom.append(factor.base**-factor.exp)
            else:
                top.append(factor)
        # A matrix or a sum stands after the fraction, and not on top of it.
        after = (
            [factor for factor in top if factor.is_Matrix or isinstance(factor, sympy.Sum)] if bottom else []
        )
        tree = self._chain([factor for factor in top if factor not in after])
        tree = node("/", tree, self._chain(bottom)) if bottom else tree
        tree = reduce(lambda left, factor: node("*", left, self.of(factor)), after, tree)
        return node("negative", tree) if coefficient < 0 else tree

    def _chain(self, factors: list[Any]) -> Node:
        return reduce(lambda left, right: node("*", left, right), map(self.of, factors or [sympy.S.One]))

    def _size(self, size: Any) -> Size:
        if size.is_Integer:
            return int(size)
        if not size.is_Symbol:
            raise Refusal(f"the size of a matrix must be a number or a symbol, not {size}")
        self.sizes.add(self._noted(_variable(size.name, size)._replace(domain="count")))
        return str(size.name)

    def _noted(self, variable: Variable) -> str:
        Name.of(variable.name)
        self.variables.setdefault((variable.name, bool(variable.indices)), variable)
        return variable.name


def _only_indexes(letter: str, term: Node) -> bool:
    """Whether an index does nothing but pick members of families."""
    picks = sum(part.operands.count(named(letter)) for part in term.walk() if part.operation == "member")
    return picks == sum(part == named(letter) for part in term.walk())


def _variable(name: str, symbol: Any) -> Variable:
    """`real=True` states no domain: authors set it for SymPy's sake, without meaning negative values."""
    facts = symbol.assumptions0
    is_positive = facts.get("nonnegative")
    if facts.get("integer"):
        domain = "count" if is_positive else "integer"
    else:
        domain = "positive" if is_positive else "negative" if facts.get("nonpositive") else ""
    return Variable(name, domain, assumed=tuple(sorted(fact for fact, holds in facts.items() if holds)))
