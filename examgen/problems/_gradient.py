"""The options, givens and samplers of the three tasks of `gradient`."""

from fractions import Fraction
from random import Random
from typing import Annotated, ClassVar, Literal

from pydantic import Field

from examgen.authoring import Exact, Given, Refusal, decimal
from examgen.authoring.givens import check
from examgen.problems._numbers import Pair, either_sign
from examgen.problems._tasks import TaskOptions
from solvers.gradient_least_squares import LETTERS

MOST_SAMPLES = 12

Task = Literal["step", "unit", "least-squares"]
Loss = Literal["quadratic", "exponential", "logistic"]
Update = Literal["newton", "momentum"]
Activation = Literal["sigmoid", "tanh", "softplus", "swish"]
Objective = Literal["ordinary", "ridge", "weighted", "weighted-ridge", "weighted-prior"]


class GradientOptions(TaskOptions):
    OWNERS: ClassVar = {"loss": "step", "update": "step", "activation": "unit", "objective": "least-squares"}

    task: Task = Field("step", description="A loss of two weights, one unit's chain rule, or matrix form.")
    loss: Loss | None = Field(None, description="For `step`: what is added to a quadratic.")
    update: Update | None = Field(None, description="For `step`: the method.")
    activation: Activation | None = Field(None, description="For `unit`.")
    objective: Objective | None = Field(
        None,
        description="For `least-squares`, which offers the parts `matrix_form` and `one_step`, a proof marked by hand.",
    )


class GradientGiven(Given):
    task: Task = "step"
    loss: Loss = "quadratic"
    update: Update = "newton"
    scale: Exact = Fraction(1)
    """The factor of the sample's loss."""
    decay: Exact = Fraction(0)
    """The λ of a penalty."""

    quadratic: Annotated[list[Pair], Field(min_length=2, max_length=2)] | None = None
    linear_term: Pair | None = None
    features: Pair = [Fraction(1), Fraction(1)]
    start: Pair | None = None
    velocity: Pair | None = None
    momentum: Exact | None = None
    rate: Exact | None = None

    activation: Activation | None = None
    gain: Exact | None = None
    sample: Pair | None = None
    """x and y."""
    unit: Pair | None = None
    """w and b."""

    objective: Objective | None = None
    factors: Pair | None = None
    """Of the squared errors, and of the penalty."""
    design: Annotated[list[Pair], Field(min_length=1, max_length=MOST_SAMPLES)] | None = None
    targets: list[Exact] | None = None
    importance: list[Exact] = []
    guess: Pair = [Fraction(0), Fraction(0)]

    @check
    def _fits_its_task(self) -> None:
        moving = ["velocity", "momentum", "rate"] if self.update == "momentum" else []
        needed = {
            "step": ["quadratic", "linear_term", "start", *moving],
            "unit": ["activation", "gain", "sample", "unit"],
            "least-squares": ["objective", "factors", "design", "targets"],
        }
        self.require_only(self.task, *needed[self.task])
        if self.quadratic and self.quadratic[0][1] != self.quadratic[1][0]:
            raise ValueError("quadratic must be a symmetric matrix")
        positive = [
            self.scale,
            *(self.factors or []),
            *self.importance,
            1 if self.gain is None else self.gain,
        ]
        if min(positive) <= 0 or self.decay < 0:
            raise ValueError("scale, gain, factors and importance must be positive, and decay not negative")
        if not any(self.features):
            raise ValueError("the features cannot both be 0")
        if self.design and self.objective:
            weighted = len(self.design) if "R" in LETTERS[self.objective] else 0
            if len(self.targets or []) != len(self.design) or len(self.importance) != weighted:
                raise ValueError(
                    f"this objective needs {len(self.design)} targets and {weighted} importances"
                )


STEPS: dict[str, tuple[Loss, Update]] = {
    "easy": ("quadratic", "momentum"),
    "standard": ("exponential", "newton"),
    "hard": ("logistic", "newton"),
}
ACTIVATIONS: dict[str, Activation] = {"easy": "sigmoid", "standard": "softplus", "hard": "swish"}
OBJECTIVES: dict[str, Objective] = {"easy": "ridge", "standard": "weighted-ridge", "hard": "weighted-prior"}


def step_sample(rng: Random, options: GradientOptions) -> GradientGiven:
    loss, update = STEPS[options.difficulty]
    loss, update = options.loss or loss, options.update or update
    first, second = 2 * rng.randint(1, 4), 2 * rng.randint(1, 4)
    # Just short of the limit of convexity or just past it, so that only the determinant tells.
    limit = (first * second) ** 0.5
    sizes = [size for size in range(1, 11) if 0.2 < abs(size - limit) < 2.2]
    is_convex = rng.random() < 0.5
    shared = rng.choice((-1, 1)) * rng.choice([size for size in sizes if (size < limit) == is_convex])
    start = [either_sign(rng, 1, 4), either_sign(rng, 1, 4)]
    features = [either_sign(rng, 1, 3), either_sign(rng, 1, 4)]
    if loss != "quadratic" and abs(features[0] * start[0] + features[1] * start[1]) != 1:
        raise Refusal("the sample's loss matters at the start")
    moving = {
        "velocity": [Fraction(either_sign(rng, 2, 9), 10) for _ in start],
        "momentum": decimal(rng, 0.5, 0.9),
        "rate": Fraction(rng.choice((1, 2)), 10),
    }
    return GradientGiven(
        loss=loss,
        update=update,
        quadratic=[[first, shared], [shared, second]],
        linear_term=[either_sign(rng, 1, 9), either_sign(rng, 1, 9)],
        start=start,
        **({} if loss == "quadratic" else {"features": features, "scale": rng.randint(2, 6)}),
        **(moving if update == "momentum" else {}),
    )


def unit_sample(rng: Random, options: GradientOptions) -> GradientGiven:
    gain, x = Fraction(rng.choice((3, 4, 5, 6, 8, 10, 12)), 2), either_sign(rng, 2, 4)
    weight, bias = Fraction(either_sign(rng, 2, 9), 10), Fraction(either_sign(rng, 1, 15), 10)
    if not 0.3 < abs(gain * (weight * x + bias)) < 2:
        raise Refusal("the unit is not saturated")
    return GradientGiven(
        task="unit",
        activation=options.activation or ACTIVATIONS[options.difficulty],
        gain=gain,
        sample=[x, decimal(rng, 0.1, 0.9)],
        unit=[weight, bias],
        scale=rng.randint(1, 4),
        decay=0 if options.difficulty == "easy" else decimal(rng, 0.1, 0.9),
    )


def least_squares_sample(rng: Random, options: GradientOptions) -> GradientGiven:
    objective = options.objective or OBJECTIVES[options.difficulty]
    letters, count = LETTERS[objective], 4 if options.difficulty == "hard" else 3
    return GradientGiven(
        task="least-squares",
        objective=objective,
        factors=[Fraction(half, 2) for half in rng.sample(range(1, 19), 2)],
        design=[[rng.randint(1, 3), x] for x in sorted(rng.sample(range(-3, 6), count))],
        targets=[rng.randint(-3, 6) for _ in range(count)],
        importance=rng.sample((1, 1, 2, 3, 4), count) if "R" in letters else [],
        decay=rng.randint(2, 4) if "lambda" in letters else 0,
        guess=[either_sign(rng, 1, 3), either_sign(rng, 1, 3)] if "m" in letters else [0, 0],
    )
