"""Derive a gradient and a Hessian as formulas, and use them: convexity, one step, or a least-squares minimiser."""

import math
from random import Random
from typing import Any

import sympy

from examgen.authoring import TRUE_OR_FALSE, Part, ProblemType, labels
from examgen.figures import Arrow, Curve, Plot, Points
from examgen.problems import _gradient as tasks
from examgen.problems._gradient import GradientGiven, GradientOptions
from solvers import gradient as step
from solvers import gradient_least_squares as least_squares
from solvers import gradient_unit  # noqa: F401  (it adds its steps to the graph)
from solvers.calculus import Expression, value_at, value_by_hand
from solvers.formulas.symbolic import from_sympy
from solvers.linear_algebra import adjugate_of, apply, determinant
from solvers.values import Kept, Matrix, Number, Vector, each, entries
from solvers.vectors import descend

problem = ProblemType(GradientGiven, GradientOptions, step.graph)

SAMPLERS = {"step": tasks.step_sample, "unit": tasks.unit_sample, "least-squares": tasks.least_squares_sample}
COLUMNS = labels("w_#", 2)


@problem.sampler
def sample(rng: Random, options: GradientOptions) -> GradientGiven:
    return SAMPLERS[options.task](rng, options)


@problem.requires
def every_weight_has_a_slope(slope: Vector) -> bool:
    return all(abs(entry) > 1.1 for entry in slope)


@problem.requires
def newton_step_is_well_conditioned(curvature_det: Number, newton_point: Vector) -> bool:
    return abs(curvature_det) >= 3 and all(0.1 < abs(entry) < 10 for entry in newton_point)


@problem.requires
def weight_has_a_slope(weight_gradient: Number, output_slope: Number) -> bool:
    return bool(min(abs(weight_gradient), abs(output_slope)) > 0.2)


@problem.requires
def fit_is_clear_of_zero(fitted: Expression) -> bool:
    return all(abs(entry) > 0.1 for entry in fitted)


def _step_parts(loss: str, update: str) -> list[Part]:
    is_curved = loss != "quadratic"
    newton = [Part("curvature", weight=1.5)] if is_curved else []
    newton.append(Part("newton_point", weight=2.5, columns=COLUMNS))
    momentum = [
        Part("new_velocity", weight=2, columns=labels("v_#", 2)),
        Part("momentum_point", columns=COLUMNS),
    ]
    return [
        Part("start_loss", weight=1.5),
        Part("gradient", weight=3, variables=step.WEIGHTS),
        Part("hessian", weight=1.5 if is_curved else 1, variables=step.WEIGHTS if is_curved else ()),
        Part("convex", weight=0.5, choices=TRUE_OR_FALSE),
        Part("slope", weight=1.5, columns=labels(r"\partial L / \partial w_#", 2)),
        *(newton if update == "newton" else momentum),
    ]


def _unit_parts() -> list[Part]:
    return [
        Part("activation_slope", weight=2, variables=["z"]),
        Part("slope_limits", weight=0.5, conclusion=True, optional=True),
        Part("cost_slope", variables=["a"]),
        Part("weight_slope", weight=2.5, variables=["w"]),
        Part("output"),
        Part("local_slope"),
        Part("weight_gradient", weight=1.5),
    ]


def _least_squares_parts(objective: str) -> list[Part]:
    variables = [
        least_squares.DECLARED[letter] for letter in ("X", "y", "w", *least_squares.LETTERS[objective])
    ]
    return [
        Part("matrix_form", variables=variables, optional=True),
        Part("matrix_gradient", weight=3.5, variables=variables),
        Part("matrix_hessian", weight=0.75, variables=variables),
        Part("minimiser", variables=variables),
        Part("one_step", weight=4, by_hand=True, optional=True),
        Part("system", weight=2.5),
        Part("fitted", weight=2.5, columns=COLUMNS),
    ]


@problem.parts
def parts(task: str, loss: str, update: str, objective: str) -> list[Part]:
    if task == "step":
        return _step_parts(loss, update)
    return _unit_parts() if task == "unit" else _least_squares_parts(objective)


@problem.route("slope")
def gradient_by_hand(gradient: Expression, start: Vector, kept: Kept) -> Any:
    return value_by_hand(gradient, dict(zip(step.WEIGHTS, start, strict=True)), kept)


@problem.route("sample_loss")
def loss_by_hand(outer: list[Expression], start_margin: Number, kept: Kept) -> Any:
    return value_by_hand(sympy.S(outer[0]), {"z": start_margin}, kept)


@problem.route("curvature")
def hessian_by_hand(hessian: Expression, start: Vector, kept: Kept) -> Any:
    return gradient_by_hand(hessian, start, kept)


@problem.route("output")
def activation_by_hand(function: Expression, net_input: Number, kept: Kept) -> Any:
    return value_by_hand(function, {"z": net_input}, kept)


@problem.route("output")
def input_times_gate(activation: str, gain: Number, net_input: Number, kept: Kept) -> Number | None:
    return net_input * kept(1 / (1 + kept(math.exp(-gain * net_input)))) if activation == "swish" else None


@problem.route("local_slope")
def activation_slope_by_hand(activation_slope: Expression, net_input: Number, kept: Kept) -> Any:
    return activation_by_hand(activation_slope, net_input, kept)


@problem.route("newton_step")
def by_the_inverse(curvature: Matrix, curvature_det: Number, slope: Vector, kept: Kept) -> Vector:
    return apply(each(lambda entry: kept(entry / curvature_det), adjugate_of(curvature)), slope)


@problem.route("newton_step")
def by_elimination(curvature: Matrix, slope: Vector, kept: Kept) -> Vector:
    (first, shared), (below, second) = curvature
    factor = kept(below / first)
    down = kept(kept(slope[1] - factor * slope[0]) / kept(second - factor * shared))
    return [(slope[0] - shared * down) / first, down]


@problem.route("weight_gradient")
def from_the_formula(weight_slope: Expression, unit: Vector, kept: Kept) -> Any:
    return value_by_hand(weight_slope, {"w": unit[0]}, kept)


@problem.route("fitted")
def from_the_system(system: Expression, constants: Expression, kept: Kept) -> Vector:
    rows = each(float, system.tolist())
    inverse = each(lambda entry: kept(entry / determinant(rows)), adjugate_of(rows))
    return apply(inverse, entries(each(float, constants.tolist())))


@problem.mistake("gradient")
def no_inner_derivative(
    quadratic_part: Expression, loss: str, scale: Number, margin: Expression
) -> Expression:
    return None if loss == "quadratic" else step.gradient(quadratic_part, loss, scale, [1, 1], margin)


@problem.mistake("gradient")
def sign_of_the_exponent(
    quadratic_part: Expression, loss: str, scale: Number, features: Vector, margin: Expression
) -> Expression:
    return None if loss == "quadratic" else step.gradient(quadratic_part, loss, -scale, features, margin)


@problem.mistake("hessian")
def no_mixed_derivatives(hessian: Expression) -> Expression:
    return sympy.diag(*sympy.Matrix(hessian).diagonal())


@problem.mistake("newton_point")
def newton_uphill(start: Vector, newton_step: Vector) -> Vector:
    return descend(start, newton_step, -1)


@problem.mistake("newton_step")
def hessian_not_inverted(curvature: Matrix, slope: Vector, update: str) -> Vector | None:
    return apply(curvature, slope) if update == "newton" else None


@problem.mistake("new_velocity")
def velocity_uphill(velocity: Vector, momentum: Number, rate: Number, slope: Vector) -> Vector:
    return step.new_velocity(velocity, momentum, -rate, slope)


@problem.mistake("new_velocity")
def velocity_not_decayed(velocity: Vector, rate: Number, slope: Vector) -> Vector:
    return descend(velocity, slope, rate)


@problem.mistake("activation_slope")
def gain_forgotten(activation: str, activation_slope: Expression, gain: Number) -> Expression:
    return None if activation == "swish" else activation_slope / gain


@problem.mistake("inner_slope")
def input_forgotten(sample: Vector) -> int:
    return 1


@problem.mistake("penalty_slope")
def penalty_forgotten(decay: Number, unit: Vector) -> Expression:
    return 0 if decay else None


@problem.mistake("matrix_gradient")
def no_factor_of_two(matrix_gradient: Expression) -> Expression:
    return matrix_gradient / 2


@problem.mistake("minimiser")
def minimiser_negated(minimiser: Expression) -> Expression:
    return -minimiser


@problem.figure
def move(start: Vector, slope: Vector, newton_step: Vector, newton_point: Vector) -> Plot:
    """Newton's step beside a step of the same length down the gradient."""
    reach = (
        sum(entry**2 for entry in newton_step) / sum(entry**2 for entry in slope) if any(slope) else 0
    ) ** 0.5
    downhill = descend(start, slope, reach)
    layers: list[Arrow | Curve | Points] = [
        Curve([start, downhill], "dashed", "steepest descent"),
        Arrow(start, newton_point, legend="Newton's step"),
        Points([start], legend="start"),
    ]
    return Plot(layers, "w₁", "w₂", equal_aspect=True)


@problem.figure
def activation_curves(function: Expression, activation_slope: Expression, gain: Number) -> Plot:
    inputs = [at / 8 / float(gain) for at in range(-32, 33)]
    height, slope = from_sympy(function), from_sympy(activation_slope)
    return Plot(
        [
            Curve([(at, value_at(height, {"z": at})) for at in inputs], legend="f(z)"),
            Curve([(at, value_at(slope, {"z": at})) for at in inputs], "dashed", "f′(z)"),
        ],
        "z",
    )
