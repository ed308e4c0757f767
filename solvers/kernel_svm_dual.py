"""The Lagrangian and dual of a soft margin: minimise a‖w‖² + C Σ ξᵢᵖ subject to yᵢ(wᵀxᵢ + b) ≥ m − ξᵢ.

SymPy has no families of vectors. But every sample enters alike, so the calculus is done for one sample with one
feature, and the indices and sums are then put back.
"""

from dataclasses import replace
from fractions import Fraction
from typing import Any, cast

import sympy

from solvers.calculus import derivative, only_root
from solvers.formulas.evaluation import value_at
from solvers.formulas.formula import Formula, as_formula
from solvers.formulas.sampling import Point
from solvers.formulas.substitution import calculated
from solvers.formulas.symbolic import from_sympy, symbols
from solvers.formulas.tree import Node, named, node, number
from solvers.formulas.variables import declared
from solvers.kernel_svm import graph
from solvers.linear_algebra import dot
from solvers.values import Matrix, Number, Refusal, Vector, each, entries

FAMILIES = ("alpha", "mu", "xi", "x", "y")
VARIABLES = ["w: vector d", "b", "x_i: vector d", "y_i: sign", "xi_i", "alpha_i", "mu_i", "n: count"]
SCALARS = declared(["w", "b", *FAMILIES])


def _member(name: str, index: str = "i") -> Node:
    return Node("member", (named(index),), name)


def _total(term: Node, index: str = "i") -> Node:
    return Node("sum", (term, number(1), named("n")), index)


def _product(*factors: Node) -> Node:
    return factors[0] if len(factors) == 1 else node("*", _product(*factors[:-1]), factors[-1])


def _formula(tree: Node) -> Formula:
    """Make a formula of a tree, without its factors of 1."""
    has_mu = _member("mu") in tree.walk()
    return as_formula(Formula(_tidy(tree)), [name for name in VARIABLES if has_mu or name != "mu_i"])


def _tidy(tree: Node) -> Node:
    tree = tree._replace(operands=tuple(map(_tidy, tree.operands)))
    return tree.operands[1] if tree.operation == "*" and tree.operands[0] == number(1) else tree


def _without_indices(tree: Node) -> Node:
    operands = tuple(map(_without_indices, tree.operands))
    match tree.operation:
        case "sum" | "transpose":
            return operands[0]
        case "member":
            return named(tree.value)
        case "dot" | "norm":
            return Node("*" if tree.operation == "dot" else "abs", operands)
    return tree._replace(operands=operands)


def _for_one_sample(held: Any) -> Formula:
    formula = as_formula(held)
    return replace(formula, tree=_without_indices(formula.tree), variables=SCALARS)


def _with_indices(expression: Any) -> Node:
    def indexed(tree: Node) -> Node:
        if tree.operation == "variable" and tree.value in FAMILIES:
            return _member(tree.value)
        return tree._replace(operands=tuple(map(indexed, tree.operands)))

    return indexed(from_sympy(expression).tree)


def _symbols(names: str) -> list[Any]:
    return symbols(names.split())


def _stationary(lagrangian: Any, by: str, unknown: str) -> Any:
    """Set the derivative by one variable to zero, and solve for `unknown`."""
    return only_root(derivative(lagrangian, *_symbols(by)), *_symbols(unknown))


def lagrangian_of(primal: Vector, power: int, sign: str = "-", keeps_slack_positive: bool = True) -> Formula:
    a, cost, margin = map(number, primal)
    alpha, mu, xi, x, y = map(_member, FAMILIES)
    output = node("+", node("*", node("transpose", named("w")), x), named("b"))
    excess = node("+", node("-", node("*", y, output), margin), xi)
    penalty = _total(xi if power == 1 else node("^", xi, number(power)))
    objective = node(
        "+", node("*", a, node("^", node("norm", named("w")), number(2))), node("*", cost, penalty)
    )
    tree = node(sign, objective, _total(node("*", alpha, excess)))
    return _formula(
        node("-", tree, _total(node("*", mu, xi))) if power == 1 and keeps_slack_positive else tree
    )


@graph.step
def lagrangian(primal: Vector, power: int) -> Formula:
    """The Lagrangian. A squared slack is never negative at the optimum, so it needs no multiplier μ."""
    return lagrangian_of(primal, power)


@graph.plain_step
def scalar_lagrangian(lagrangian: Any) -> Formula:
    return _for_one_sample(lagrangian)


@graph.step
def best_weights(scalar_lagrangian: Any) -> Formula:
    factor, term = _stationary(scalar_lagrangian, "w", "w").as_coeff_Mul()
    alpha, x, y = _symbols("alpha x y")
    summand = _product(*map(_member, ("alpha", "y", "x"))) if term == alpha * y * x else _with_indices(term)
    return _formula(node("*", _with_indices(factor), _total(summand)))


@graph.step
def balance(scalar_lagrangian: Any) -> Formula:
    """∂L/∂b."""
    slope = derivative(scalar_lagrangian, *_symbols("b"))
    if slope.could_extract_minus_sign():
        return _formula(node("negative", _total(_with_indices(-slope))))
    return _formula(_total(_with_indices(slope)))


@graph.step
def slack_rule(scalar_lagrangian: Any, power: int) -> Formula:
    """What ∂L/∂ξᵢ = 0 gives: μᵢ under the hinge loss, and ξᵢ under its square."""
    return _formula(_with_indices(_stationary(scalar_lagrangian, "xi", "mu" if power == 1 else "xi")))


@graph.plain_step
def scalar_weights(best_weights: Any) -> Formula:
    return _for_one_sample(best_weights)


@graph.plain_step
def scalar_rule(slack_rule: Any) -> Formula:
    return _for_one_sample(slack_rule)


@graph.step
def dual_terms(scalar_lagrangian: Any, scalar_weights: Any, scalar_rule: Any, power: int) -> list[Any]:
    """The Lagrangian at its minimum: each sample's own terms, and the factor of the sum over pairs."""
    w, b, alpha, xi, x, y = _symbols("w b alpha xi x y")
    zero = sympy.S.Zero  # b and a linear ξ are multiplied by their own derivatives, which vanish
    least = scalar_lagrangian.xreplace({w: scalar_weights, b: zero, xi: zero if power == 1 else scalar_rule})
    own, paired = least.expand().as_independent(x, as_Add=True)
    factor = paired / (alpha * y * x) ** 2
    if not factor.is_number:
        raise Refusal("the terms in x are no sum over pairs of samples")
    return [own, -factor]


@graph.step
def dual(dual_terms: list[Any]) -> Formula:
    own, factor = dual_terms
    scalars = [_member(name, index) for name in ("alpha", "y") for index in "ij"]
    pairs = _total(_total(_product(*scalars, node("transpose", _member("x")), _member("x", "j")), "j"))
    sign, size = ("-", factor) if factor >= 0 else ("+", -factor)
    return _formula(node(sign, _total(_with_indices(own)), node("*", _with_indices(size), pairs)))


@graph.plain_step
def at_multiplier(scalar_rule: Formula, multiplier: Number) -> Number:
    return calculated(scalar_rule.tree, {"alpha": multiplier})


@graph.step
def tight_margin(at_multiplier: Number, primal: Vector, power: int) -> Number:
    """y f(x) under squared slacks, at a sample whose α > 0 makes its constraint tight."""
    return primal[2] - at_multiplier if power == 2 else None


class _TwoSamples:
    """The values of the variables for a sample of each class. Σ αy = 0 makes their multipliers equal."""

    def __init__(self, pair: Matrix, multiplier: Number) -> None:
        columns = [[[entry] for entry in point] for point in pair]
        self.families: dict[str, Vector] = {
            "x": columns,
            "y": [Fraction(1), Fraction(-1)],
            "alpha": [multiplier] * 2,
        }

    def value(self, name: str, indices: tuple[int, ...]) -> Any:
        return self.families[name][indices[0] - 1] if indices else {"n": Fraction(2)}[name]

    def put_into(self, held: Any) -> Any:
        found = value_at(as_formula(held).tree, cast(Point, self))
        return each(lambda entry: Fraction(float(entry)).limit_denominator(10**6), found)


@graph.plain_step
def pair_weights(best_weights: Any, pair: Matrix, pair_multiplier: Number) -> Vector:
    return entries(_TwoSamples(pair, pair_multiplier).put_into(best_weights))


@graph.plain_step
def pair_dual(dual: Any, pair: Matrix, pair_multiplier: Number) -> Number:
    return _TwoSamples(pair, pair_multiplier).put_into(dual)


@graph.step
def pair_margins(pair_weights: Vector, pair: Matrix) -> Vector:
    """y wᵀx for the two samples, with b = 0."""
    return [dot(pair_weights, pair[0]), -dot(pair_weights, pair[1])]


@graph.step
def pair_slacks(pair_margins: Vector, primal: Vector) -> Vector:
    return [max(primal[2] - margin, Fraction(0)) for margin in pair_margins]


@graph.step
def pair_primal(pair_weights: Vector, pair_slacks: Vector, primal: Vector, power: int) -> Number:
    return primal[0] * dot(pair_weights, pair_weights) + primal[1] * sum(
        slack**power for slack in pair_slacks
    )
