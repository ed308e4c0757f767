"""A kernel's values and feature map, and the slacks and objective of a soft margin."""

import math
from functools import cache
from typing import Any

import sympy

from solvers.distances import squared_distance
from solvers.formulas.symbolic import symbols
from solvers.graph import Graph
from solvers.linear_algebra import dot
from solvers.values import Matrix, Number, Refusal, Vector
from solvers.vectors import multiply

MONOMIALS = [(2, 0), (1, 1), (0, 2), (1, 0), (0, 1), (0, 0)]
"""The powers of x₁ and x₂ in each entry of the feature map."""

graph = Graph(branches=True)


@cache
def _expanded_kernel() -> list[tuple[Number, ...]]:
    """Expand (a xᵀz + c)². The term of each monomial is a multiple of a power of a and a power of c."""
    a, c, first, second = sympy.symbols("a c x1z1 x2z2")
    expansion = sympy.Poly((a * (first + second) + c) ** 2, first, second)
    terms = [sympy.Poly(expansion.coeff_monomial(powers), a, c).terms()[0] for powers in MONOMIALS]
    return [(int(multiple), *powers) for powers, multiple in terms]


@graph.step
def expansion(polynomial: Vector) -> Vector:
    """The coefficient of each m(x) m(z) in the kernel."""
    a, c = polynomial
    return [multiple * a**of_a * c**of_c for multiple, of_a, of_c in _expanded_kernel()]


@graph.step
def feature_map(expansion: Vector) -> Any:
    """φ(x). It shares each coefficient with φ(z), so each takes the square root."""
    x1, x2 = symbols(["x1", "x2"])
    pairs = zip(expansion, MONOMIALS, strict=True)
    return sympy.Matrix([sympy.sqrt(value) * x1**first * x2**second for value, (first, second) in pairs])


@graph.step
def closeness(support: Matrix, query: Vector, kernel: list[Number]) -> Vector:
    """xᵢᵀx for the polynomial kernel, and ‖xᵢ − x‖² for the Gaussian."""
    return [(dot if len(kernel) == 2 else squared_distance)(row[:2], query) for row in support]


@graph.step
def polynomial(kernel: Vector) -> Vector | None:
    return kernel if len(kernel) == 2 else None


@graph.step
def kernel_values(closeness: Vector, kernel: Vector) -> Vector:
    if len(kernel) == 2:
        return [(kernel[0] * product + kernel[1]) ** 2 for product in closeness]
    return [math.exp(-kernel[0] * distance) for distance in closeness]


@graph.step
def signed_multipliers(support: Matrix) -> Vector:
    return [y * alpha for _, _, y, alpha in support]


@graph.step
def votes(signed_multipliers: Vector, kernel_values: Vector) -> Vector:
    return multiply(signed_multipliers, kernel_values)


@graph.step
def score(votes: Vector, bias: Number) -> Number:
    return sum(votes) + bias


@graph.step
def label(score: Number) -> str:
    if not score:
        raise Refusal("the new point lies on the boundary")
    return "+1" if score > 0 else "-1"


@graph.step
def outputs(samples: Matrix, weights: Vector, bias: Number) -> Vector:
    return [dot(weights, row[:2]) + bias for row in samples]


@graph.step
def margins(samples: Matrix, outputs: Vector) -> Vector:
    return multiply([row[2] for row in samples], outputs)


@graph.step
def slacks(margins: Vector) -> Vector:
    """The least ξ ≥ 0 with y f(x) ≥ 1 − ξ, which is the hinge loss."""
    return [max(1 - margin, 0 * margin) for margin in margins]


@graph.step
def misclassified(slacks: Vector) -> frozenset[int]:
    return frozenset(number for number, slack in enumerate(slacks, 1) if slack > 1)


@graph.step
def regulariser(weights: Vector) -> Number:
    return dot(weights, weights) / 2


@graph.step
def objective(regulariser: Number, slacks: Vector, cost: Number) -> Number:
    return regulariser + cost * sum(slacks)


@graph.step
def rival_regulariser(rival: Vector) -> Number:
    """½‖w‖² of the rival. `rival` holds another classifier's two weights and the sum of its slacks."""
    return regulariser(rival[:2])


@graph.step
def break_even(regulariser: Number, slacks: Vector, rival_regulariser: Number, rival: Vector) -> Number:
    """The C at which the two objectives are equal."""
    if sum(slacks) == rival[2]:
        raise Refusal("the two classifiers have the same slack, so C cannot change which is better")
    return (rival_regulariser - regulariser) / (sum(slacks) - rival[2])
