"""Work with a kernel and its feature map; with slacks, the hinge loss and C; or derive a soft margin's dual."""

import math
from fractions import Fraction
from random import Random
from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from examgen.authoring import Exact, Given, Options, Part, ProblemType, Refusal, decimal, labels
from examgen.figures import Line, Plot, Points, Zone, numbered
from examgen.problems._numbers import Pair, Triple
from examgen.problems._signs import points_by_class
from solvers import kernel_svm as solver
from solvers.formulas.formula import Formula
from solvers.kernel_svm_dual import VARIABLES, lagrangian_of
from solvers.linear_algebra import dot
from solvers.values import Matrix, Number, Vector, each
from solvers.vectors import subtract

MOST_SAMPLES = 30
Task = Literal["kernel", "slack", "dual"]
SupportVector = Annotated[list[Exact], Field(min_length=4, max_length=4)]


class KernelOptions(Options):
    task: Task = Field("kernel", description="A kernel classifier, slacks and C, or the Lagrangian and dual.")
    kernel: Literal["polynomial", "gaussian"] = Field(
        "polynomial", description="For `kernel`. `gaussian` offers a proof, `far_away`, marked by hand."
    )
    penalty: Literal["hinge", "squared"] | None = Field(
        None,
        description="For `dual`: what a slack costs. `squared` offers a proof, `free_slack`, marked by hand.",
    )


class KernelGiven(Given):
    task: Task = "kernel"
    bias: Exact | None = None

    kernel: Annotated[list[Exact], Field(min_length=1, max_length=2)] | None = None
    """a and c of (a xᵀz + c)², or γ of exp(−γ‖x − z‖²)."""
    support: Annotated[list[SupportVector], Field(min_length=1, max_length=MOST_SAMPLES)] | None = None
    """Rows of x₁, x₂, y and α."""
    query: Pair | None = None

    samples: Annotated[list[Triple], Field(min_length=1, max_length=MOST_SAMPLES)] | None = None
    """Rows of x₁, x₂ and y."""
    weights: Pair | None = None
    cost: Exact | None = None
    rival: Triple | None = None
    """Another classifier's weights, and the sum of its slacks."""

    primal: Triple | None = None
    """a, C and m."""
    power: Literal[1, 2] | None = None
    multiplier: Exact | None = None
    pair: Annotated[list[Pair], Field(min_length=2, max_length=2)] | None = None
    """A sample of the class +1 and one of −1, at which to evaluate the dual."""
    pair_multiplier: Exact | None = None

    @model_validator(mode="after")
    def _fits_its_task(self) -> Self:
        needed = {
            "kernel": ["bias", "kernel", "support", "query"],
            "slack": ["bias", "samples", "weights", "cost", *(["rival"] if self.rival else [])],
            "dual": ["primal", "power", "multiplier", "pair", "pair_multiplier"],
        }
        self.require_only(self.task, *needed[self.task])
        if any(abs(row[2]) != 1 for row in self.support or self.samples or []):
            raise ValueError("each class, in the third column, must be 1 or -1")
        positive = [*(self.kernel or []), *(self.primal or []), self.cost, self.multiplier]
        if any(value is not None and value <= 0 for value in positive):
            raise ValueError("the constants of the kernel and of the objective, and α, must be positive")
        if self.power == 1 and self.primal and (self.multiplier or 0) >= self.primal[1]:
            raise ValueError("under the hinge loss, the multiplier must be below C")
        if self.weights and not any(self.weights):
            raise ValueError("the weights cannot both be 0")
        return self


problem = ProblemType(KernelGiven, KernelOptions, solver.graph)

SUPPORT_VECTORS = {"easy": 3, "standard": 4, "hard": 6}
SAMPLES = {"easy": 4, "standard": 6, "hard": 8}
GRID = [[across, up] for across in range(-3, 4) for up in range(-3, 4) if across or up]


def _kernel_sample(rng: Random, options: KernelOptions) -> KernelGiven:
    count, is_polynomial = SUPPORT_VECTORS[options.difficulty], options.kernel == "polynomial"
    query, *points = rng.sample([at for at in GRID if is_polynomial or max(map(abs, at)) < 3], count + 1)
    side = rng.choice((-1, 1))
    classes = [side * (-1) ** index for index in range(count)]
    alphas = [decimal(rng, 0.2, 0.9) for _ in range(count - 1)]
    alphas.append(-classes[-1] * dot(alphas, classes))  # the dual's constraint Σ αy = 0
    if alphas[-1] <= 0:
        raise Refusal("every multiplier is positive")
    return KernelGiven(
        kernel=[rng.randint(1, 5), rng.randint(1, 6)] if is_polynomial else [decimal(rng, 0.1, 0.3)],
        support=[[*point, y, alpha] for point, y, alpha in zip(points, classes, alphas, strict=True)],
        query=query,
        bias=rng.choice((-1, 1)) * (rng.randint(2, 9) if is_polynomial else decimal(rng, 0.1, 0.3)),
    )


def _slack_sample(rng: Random, options: KernelOptions) -> KernelGiven:
    count = SAMPLES[options.difficulty]
    weights = [rng.choice((-1, 1)) * decimal(rng, 0.2, 0.8) for _ in range(2)]
    bias = rng.choice((-1, 1)) * decimal(rng, 0.1, 0.6)
    points = rng.sample(GRID, count)
    flipped = rng.sample(range(count), rng.randint(1, count // 3))
    samples = [
        [*point, (1 if dot(weights, point) + bias > 0 else -1) * (-1 if index in flipped else 1)]
        for index, point in enumerate(points)
    ]
    # A real rival: steeper, and turned a little.
    other = [2 * weight + decimal(rng, -0.3, 0.3) for weight in weights]
    outputs = solver.outputs(samples, other, 2 * bias + decimal(rng, -0.9, 0.9))
    rival = [*other, sum(solver.slacks(solver.margins(samples, outputs)))]
    return KernelGiven(
        task="slack", samples=samples, weights=weights, bias=bias, cost=rng.randint(2, 9), rival=rival
    )


def _dual_sample(rng: Random, options: KernelOptions) -> KernelGiven:
    penalty = options.penalty or ("hinge" if options.difficulty == "easy" else "squared")
    cost, pair = rng.randint(2, 20), rng.sample(GRID, 2)
    gap = subtract(*pair)
    if not all(gap) or dot(gap, pair[0]) * dot(gap, pair[1]) < 0:
        raise Refusal("the two samples differ in both features, and one needs a slack")
    return KernelGiven(
        task="dual",
        primal=[
            Fraction(rng.randint(1, 8), 2),
            cost,
            rng.randint(2, 5) if options.difficulty == "hard" else 1,
        ],
        power=1 if penalty == "hinge" else 2,
        multiplier=decimal(rng, 0.1, cost - 0.1),
        pair=pair,
        pair_multiplier=rng.randint(2, min(cost, 9)),
    )


@problem.sampler
def sample(rng: Random, options: KernelOptions) -> KernelGiven:
    samplers = {"kernel": _kernel_sample, "slack": _slack_sample, "dual": _dual_sample}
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
            *([Part("feature_map", weight=3, variables=["x1", "x2"])] if len(kernel) == 2 else []),
            Part("kernel_values", weight=3, columns=labels("K(x^{(#)}, x)", len(support))),
            Part("score", weight=2),
            Part("label", weight=0.5, choices=["+1", "-1"]),
            *([Part("far_away", weight=2, by_hand=True, optional=True)] if len(kernel) == 1 else []),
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
        Part("lagrangian", weight=3, variables=every),
        Part("best_weights", weight=0.5, variables=every),
        Part("balance", weight=0.25, variables=every),
        Part("slack_rule", weight=0.5, variables=every),
        Part("dual", weight=1.5, variables=every),
        Part("at_multiplier" if power == 1 else "tight_margin", weight=1.5),
        Part("pair_weights", weight=2.5, columns=labels("w_#", 2)),
        Part("pair_dual", weight=3),
        Part("pair_primal", weight=3),
        *([Part("free_slack", weight=2, by_hand=True, optional=True)] if power == 2 else []),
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
