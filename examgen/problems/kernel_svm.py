"""Work with a kernel and its feature map; with slacks, the hinge loss and C; or derive a soft margin's dual."""

import math
from fractions import Fraction
from random import Random
from typing import Any

from examgen.authoring import Part, ProblemType, labels
from examgen.figures import Line, Plot, Points, Zone, numbered
from examgen.problems._kernel_svm import KernelGiven, KernelOptions, dual_sample, kernel_sample, slack_sample
from examgen.problems._signs import points_by_class
from solvers import kernel_svm as solver
from solvers.formulas.formula import Formula
from solvers.kernel_svm_dual import VARIABLES, lagrangian_of
from solvers.linear_algebra import dot
from solvers.values import Matrix, Number, Vector, each

problem = ProblemType(KernelGiven, KernelOptions, solver.graph)


@problem.sampler
def sample(rng: Random, options: KernelOptions) -> KernelGiven:
    samplers = {"kernel": kernel_sample, "slack": slack_sample, "dual": dual_sample}
    return samplers[options.task](rng, options)


@problem.requires
def class_is_clear(score: Number, kernel_values: Vector) -> bool:
    return abs(score) > 0.1 and all(value > 0.005 and value != 1 for value in kernel_values)


@problem.requires
def every_kind_of_sample_occurs(margins: Vector, samples: Matrix) -> bool:
    is_mixed = len({row[2] for row in samples}) == 2 and all(abs(margin) > 0.15 for margin in margins)
    return is_mixed and any(0 < margin < 1 for margin in margins) and any(margin > 1 for margin in margins)


@problem.requires
def some_cost_makes_the_rival_better(
    break_even: Number, rival_regulariser: Number, regulariser: Number
) -> bool:
    return bool(rival_regulariser > regulariser and 0.2 < break_even < 20)


@problem.requires
def pair_differs_in_both_features(pair_weights: Vector, pair_dual: Number) -> bool:
    return all(abs(value) not in (0, 1) for value in (*pair_weights, pair_dual))


@problem.parts
def parts(
    task: str, kernel: Vector, support: Matrix, samples: Matrix, rival: Vector, power: int
) -> list[Part]:
    if task == "kernel":
        return [
            *([Part("far_away", weight=3, by_hand=True, optional=True)] if len(kernel) == 1 else []),
            *([Part("feature_map", weight=3, variables=["x1", "x2"])] if len(kernel) == 2 else []),
            Part("kernel_values", weight=3, columns=labels("K(x^{(#)}, x)", len(support))),
            Part("score", weight=2),
            Part("label", weight=0.5, choices=["+1", "-1"]),
        ]
    if task == "slack":
        return [
            Part("margins", weight=3, columns=labels("i = #", len(samples))),
            Part("slacks", weight=1.5, columns=labels(r"\xi_#", len(samples))),
            Part("misclassified", weight=0.5, choices=numbered(len(samples))),
            Part("objective", weight=2),
            *([Part("break_even", weight=2)] if rival else []),
        ]
    every = [variable for variable in VARIABLES if power == 1 or variable != "mu_i"]
    return [
        *([Part("free_slack", weight=4, by_hand=True, optional=True)] if power == 2 else []),
        Part("lagrangian", weight=4, variables=every),
        Part("best_weights", weight=0.5, variables=every),
        Part("balance", weight=0.25, variables=every),
        Part("slack_rule", weight=0.5, variables=every),
        Part("dual", weight=1.5, variables=every),
        Part("at_multiplier" if power == 1 else "tight_margin", weight=1.5),
        Part("pair_weights", weight=2, columns=labels("w_#", 2)),
        Part("pair_dual", weight=2.75),
        Part("pair_primal", weight=2.75),
    ]


@problem.mistake("feature_map")
def no_square_roots(expansion: Vector) -> Any:
    return solver.feature_map([value**2 for value in expansion])


@problem.mistake("expansion")
def cross_terms_not_doubled(polynomial: Vector) -> Vector:
    a, c = polynomial
    return [a * a, a * a, a * a, a * c, a * c, c * c]


@problem.mistake("kernel_values")
def not_squared(closeness: Vector, kernel: Vector) -> Vector:
    if len(kernel) == 2:
        return [kernel[0] * product + kernel[1] for product in closeness]
    return solver.kernel_values(list(map(math.sqrt, closeness)), kernel)


@problem.mistake("signed_multipliers")
def classes_ignored(support: Matrix) -> Vector:
    return [row[3] for row in support]


@problem.mistake("score")
def bias_forgotten(votes: Vector) -> Number:
    return sum(votes)


@problem.mistake("margins")
def outputs_for_margins(outputs: Vector) -> Vector:
    return outputs


@problem.mistake("slacks")
def negative_slacks(margins: Vector) -> Vector:
    return [1 - margin for margin in margins]


@problem.mistake("misclassified")
def every_slack_counted(slacks: Vector) -> frozenset[int]:
    return frozenset(number for number, slack in enumerate(slacks, 1) if slack > 0)


@problem.mistake("objective")
def half_forgotten(regulariser: Number, slacks: Vector, cost: Number) -> Number:
    return solver.objective(2 * regulariser, slacks, cost)


@problem.mistake("lagrangian")
def multiplier_sign(primal: Vector, power: int) -> Formula:
    return lagrangian_of(primal, power, sign="+")


@problem.mistake("lagrangian")
def slack_unconstrained(primal: Vector, power: int) -> Formula | None:
    return lagrangian_of(primal, power, keeps_slack_positive=False) if power == 1 else None


@problem.mistake("dual_terms")
def regulariser_left_out(dual_terms: list[Any]) -> list[Any]:
    return [dual_terms[0], 2 * dual_terms[1]]


@problem.mistake("pair_slacks")
def slacks_left_out(pair_slacks: Vector) -> Vector:
    return [Fraction(0) for _ in pair_slacks]


@problem.figure
def regions(support: Matrix, query: Vector, kernel: Vector, bias: Number) -> Plot:
    rows, constants = each(float, support), each(float, kernel)

    def output(across: float, up: float) -> float:
        values = solver.kernel_values(solver.closeness(rows, [across, up], constants), constants)
        return float(dot(solver.signed_multipliers(rows), values) + bias)

    points = points_by_class([row[:3] for row in support])
    layers: list[Zone | Points] = [
        Zone(output, "f(x) > 0"),
        *points,
        Points([query], "star", legend="new point"),
    ]
    reach = 1 + max(abs(entry) for row in (*support, query) for entry in row[:2])
    return Plot(layers, "x₁", "x₂", (-reach, reach), (-reach, reach), equal_aspect=True)


@problem.figure
def street(samples: Matrix, weights: Vector, bias: Number) -> Plot:
    layers: list[Line | Points] = [
        Line(weights[0], weights[1], bias, legend="f(x) = 0"),
        Line(weights[0], weights[1], bias - 1, "dashed", "f(x) = +1"),
        Line(weights[0], weights[1], bias + 1, "dotted", "f(x) = −1"),
        *points_by_class(samples),
    ]
    return Plot(layers, "x₁", "x₂", equal_aspect=True)
