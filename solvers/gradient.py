"""The gradient and Hessian of a loss of two weights, its convexity, and a step of Newton's method or momentum.

The loss is L(w) = ½ wᵀAw + bᵀw + c φ(xᵀw): a quadratic, and the exponential or logistic loss of one sample.
"""

from fractions import Fraction
from functools import cache
from typing import Any

import sympy

from solvers.calculus import Expression, derivative, value_at
from solvers.formulas.symbolic import symbols
from solvers.graph import Graph
from solvers.linear_algebra import adjugate_of, determinant, dot
from solvers.values import Matrix, Number, Refusal, Vector
from solvers.vectors import add, descend, multiply, net_total

WEIGHTS = ["w1", "w2"]
w1, w2, z = symbols([*WEIGHTS, "z"])
SAMPLE_LOSSES = {
    "quadratic": sympy.S.Zero,
    "exponential": sympy.exp(-z),
    "logistic": sympy.log(1 + sympy.exp(-z)),
}
FAR = 60  # a margin z at which φ″ has vanished
FLOAT_NOISE = 1e-9

graph = Graph(branches=True)


@cache
def outer_slope(loss: str) -> Expression:
    """φ′(z), simplified while it is still a function of one variable."""
    return sympy.simplify(SAMPLE_LOSSES[loss].diff(z))


@graph.step
def quadratic_part(quadratic: Matrix, linear_term: Vector) -> Expression:
    (first, shared), (_, second) = quadratic
    return first / 2 * w1**2 + shared * w1 * w2 + second / 2 * w2**2 + dot(linear_term, [w1, w2])


@graph.step
def margin(features: Vector) -> Expression:
    return dot(features, [w1, w2])


@graph.step
def outer(loss: str, scale: Number) -> list[Expression]:
    """c φ(z) and its first two derivatives."""
    slope = outer_slope(loss)
    return [scale * part for part in (SAMPLE_LOSSES[loss], slope, derivative(slope, z))]


@graph.step
def gradient(
    quadratic_part: Expression, loss: str, scale: Number, features: Vector, margin: Expression
) -> Expression:
    """∇L. By the chain rule, the sample adds c φ′(z) x."""
    pull = scale * outer_slope(loss).xreplace({z: margin})
    pairs = zip((w1, w2), features, strict=True)
    return sympy.Matrix([derivative(quadratic_part, weight) + pull * feature for weight, feature in pairs])


@graph.step
def hessian(gradient: Expression) -> Expression:
    return sympy.Matrix([[derivative(entry, weight) for weight in (w1, w2)] for entry in gradient])


@graph.step
def start_margin(features: Vector, start: Vector) -> Number:
    return dot(features, start)


@graph.step
def start_terms(quadratic: Matrix, linear_term: Vector, start: Vector) -> Vector:
    """The five terms of the quadratic at the start, in the order in which the loss is printed."""
    (first, shared), (_, second) = quadratic
    across, up = start
    linear = multiply(linear_term, start)
    return [first / 2 * across**2, shared * across * up, linear[0], second / 2 * up**2, linear[1]]


@graph.plain_step
def sample_loss(outer: list[Any], start_margin: Number) -> Number:
    return value_at(outer[0], {"z": start_margin})


@graph.step
def start_loss(start_terms: Vector, sample_loss: Number) -> Number:
    return sum(start_terms) + sample_loss


@graph.plain_step
def start_outer(outer: list[Any], start_margin: Number) -> Vector:
    """c φ′(z) and c φ″(z) at the start."""
    return [value_at(formula, {"z": start_margin}) for formula in outer[1:]]


@graph.plain_step
def slope(gradient: Any, start: Vector) -> Vector:
    return list(value_at(gradient, dict(zip(WEIGHTS, start, strict=True))))


@graph.plain_step
def curvature(hessian: Any, start: Vector) -> Matrix:
    return list(value_at(hessian, dict(zip(WEIGHTS, start, strict=True))))


@graph.plain_step
def convex(hessian: Any, features: Vector) -> bool:
    """Whether the Hessian is positive semidefinite everywhere.

    The sample adds c φ″(z) xxᵀ ⪰ 0 to A, and that vanishes as z grows. So the Hessian is least far out.
    """
    far = [Fraction(FAR) * feature / dot(features, features) for feature in features]
    least = curvature(hessian, far)
    return bool(min(least[0][0], least[1][1], determinant(least)) >= -FLOAT_NOISE)


@graph.step
def curvature_det(curvature: Matrix, update: str) -> Number:
    if update != "newton":
        return None
    if abs(value := determinant(curvature)) < FLOAT_NOISE:
        raise Refusal("the Hessian is singular at the start, so there is no Newton step")
    return value


@graph.step
def adjugate_slope(curvature: Matrix, slope: Vector) -> Vector:
    return [net_total(multiply(row, slope)) for row in adjugate_of(curvature)]


@graph.step
def newton_step(adjugate_slope: Vector, curvature_det: Number) -> Vector:
    """H⁻¹ ∇L."""
    return [entry / curvature_det for entry in adjugate_slope]


@graph.step
def newton_point(start: Vector, newton_step: Vector) -> Vector:
    return [net_total([weight, -step]) for weight, step in zip(start, newton_step, strict=True)]


@graph.step
def new_velocity(velocity: Vector, momentum: Number, rate: Number, slope: Vector) -> Vector:
    return descend([momentum * entry for entry in velocity], slope, rate)


@graph.step
def momentum_point(start: Vector, new_velocity: Vector) -> Vector:
    return add(start, new_velocity)
