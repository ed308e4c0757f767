"""The chain rule through one unit: z = wx + b, a = f(z), and L = c (a − y)² + λw²."""

from fractions import Fraction
from functools import cache
from typing import Any

import sympy

from solvers.calculus import Expression, derivative, value_at
from solvers.formulas.symbolic import symbols
from solvers.gradient import FAR, graph, z
from solvers.values import Number, Vector

a, w, k = symbols(["a", "w", "k"])
ACTIVATIONS = {
    "sigmoid": 1 / (1 + sympy.exp(-k * z)),
    "tanh": sympy.tanh(k * z),
    "softplus": sympy.log(1 + sympy.exp(k * z)),
    "swish": z / (1 + sympy.exp(-k * z)),
}


@cache
def _slope_of(activation: str) -> Expression:
    return ACTIVATIONS[activation].diff(z)


@graph.step
def function(activation: str, gain: Number) -> Expression:
    return ACTIVATIONS[activation].xreplace({k: sympy.Rational(gain)})


@graph.step
def activation_slope(activation: str, gain: Number) -> Expression:
    return _slope_of(activation).xreplace({k: sympy.Rational(gain)})


@graph.plain_step
def slope_limits(activation_slope: Any, gain: Number) -> Vector:
    """f′ as z → −∞ and as z → +∞. Each activation nears its limits exponentially."""
    ends = (value_at(activation_slope, {"z": side * FAR / gain}) for side in (-1, 1))
    return [Fraction(round(end * 10**6), 10**6) for end in ends]


@graph.step
def cost(scale: Number, sample: Vector) -> Expression:
    return scale * (a - sample[1]) ** 2


@graph.step
def cost_slope(cost: Expression) -> Expression:
    return derivative(cost, a)


@graph.step
def inner(sample: Vector, unit: Vector) -> Expression:
    return sample[0] * w + unit[1]


@graph.step
def penalty_slope(decay: Number) -> Expression:
    return derivative(decay * w**2, w)


@graph.step
def inner_slope(sample: Vector) -> Number:
    return sample[0]


@graph.step
def weight_slope(
    cost_slope: Expression,
    activation_slope: Expression,
    function: Expression,
    inner: Expression,
    inner_slope: Number,
    penalty_slope: Expression,
) -> Expression:
    """∂L/∂a · f′(z) · ∂z/∂w, and the penalty's own derivative."""
    through_unit = sympy.Mul(inner_slope, cost_slope.xreplace({a: function}), activation_slope)
    return through_unit.xreplace({z: inner}) + penalty_slope


@graph.step
def net_input(sample: Vector, unit: Vector) -> Number:
    return unit[0] * sample[0] + unit[1]


@graph.plain_step
def output(function: Any, net_input: Number) -> Number:
    return value_at(function, {"z": net_input})


@graph.plain_step
def local_slope(activation_slope: Any, net_input: Number) -> Number:
    return value_at(activation_slope, {"z": net_input})


@graph.plain_step
def output_slope(cost_slope: Any, output: Number) -> Number:
    return value_at(cost_slope, {"a": output})


@graph.plain_step
def weight_gradient(
    output_slope: Number, local_slope: Number, inner_slope: Number, penalty_slope: Any, unit: Vector
) -> Number:
    return output_slope * local_slope * inner_slope + value_at(penalty_slope, {"w": unit[0]})
