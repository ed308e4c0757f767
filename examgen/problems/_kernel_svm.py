"""The options, givens and samplers of the three tasks of `kernel-svm`."""

from fractions import Fraction
from random import Random
from typing import Annotated, ClassVar, Literal

from pydantic import Field

from examgen.authoring import Exact, Given, Refusal, decimal
from examgen.authoring.givens import check
from examgen.problems._numbers import Pair, Triple
from examgen.problems._tasks import TaskOptions
from solvers import kernel_svm as solver
from solvers.linear_algebra import dot
from solvers.vectors import subtract

MOST_SAMPLES = 30
Task = Literal["kernel", "slack", "dual"]
SupportVector = Annotated[list[Exact], Field(min_length=4, max_length=4)]


class KernelOptions(TaskOptions):
    OWNERS: ClassVar = {"kernel": "kernel", "penalty": "dual"}

    task: Task = Field("kernel", description="A kernel classifier, slacks and C, or the Lagrangian and dual.")
    kernel: Literal["polynomial", "gaussian"] | None = Field(
        None,
        description="For `kernel`; polynomial unless set. `gaussian` offers a proof, `far_away`, marked by hand.",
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

    @check
    def _fits_its_task(self) -> None:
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


SUPPORT_VECTORS = {"easy": 3, "standard": 4, "hard": 6}
SAMPLES = {"easy": 4, "standard": 6, "hard": 8}
GRID = [[across, up] for across in range(-3, 4) for up in range(-3, 4) if across or up]


def kernel_sample(rng: Random, options: KernelOptions) -> KernelGiven:
    count, is_polynomial = SUPPORT_VECTORS[options.difficulty], options.kernel != "gaussian"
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


def slack_sample(rng: Random, options: KernelOptions) -> KernelGiven:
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


def dual_sample(rng: Random, options: KernelOptions) -> KernelGiven:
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
