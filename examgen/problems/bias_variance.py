"""Diagnose learning and validation curves, judge what a change does, or split an error into bias and variance."""

from fractions import Fraction
from itertools import accumulate
from random import Random
from typing import Any, Literal

from markupsafe import Markup
from pydantic import Field

from examgen.authoring import Given, Options, Part, ProblemType, decimal, exact, labels
from examgen.authoring.contract import DIFFICULTIES
from examgen.authoring.givens import check
from examgen.authoring.kinds import Leeway
from examgen.figures import numbered
from examgen.problems._error_curves import FIGURES
from examgen.problems._numbers import Real, Rows
from solvers import bias_variance as solver
from solvers.bias_variance import CHANGES, DIAGNOSES, INTERPRETATIONS, REMEDIES
from solvers.choices import letter_of, letters_where
from solvers.values import Kept, Matrix, Number, Vector, each
from solvers.vectors import mean

Task = Literal["learning-curves", "validation-curve", "effects", "decomposition"]
NEEDS = {
    "learning-curves": ("ends", "target", "remedies"),
    "validation-curve": ("knob", "settings", "training", "validation", "training_stroke"),
    "effects": ("changes",),
    "decomposition": ("predictions", "truths", "noise", "members"),
}
JUDGEMENTS = ("less_variance", "less_bias", "more_training_error")


class BiasVarianceOptions(Options):
    task: Task = Field(
        "learning-curves",
        description="Diagnose error against data, or against λ, depth, k or degree; "
        "judge the effect of changes; or decompose a squared error.",
    )


class BiasVarianceGiven(Given):
    task: Task = "learning-curves"
    ends: list[tuple[Real, Real]] | None = Field(None, min_length=1, max_length=6)
    """Each model's training and validation error on all the data, in percent."""
    target: Real | None = None
    remedies: list[str] | None = Field(None, min_length=2, max_length=12)
    knob: Literal["degree", "depth", "k", "lambda"] | None = None
    settings: list[Real] | None = Field(None, min_length=3, max_length=10)
    training: list[Real] | None = None
    validation: list[Real] | None = None
    training_stroke: Literal["solid", "dashed"] | None = None
    changes: list[list[str]] | None = Field(None, min_length=3, max_length=3)
    predictions: Rows | None = Field(None, max_length=10)
    truths: list[Real] | None = None
    noise: Real | None = None
    members: int | None = Field(None, ge=2)

    @check
    def _fits_its_task(self) -> None:
        self.require_only(self.task, *NEEDS[self.task])
        if not set(self.remedies or ()) <= REMEDIES.keys():
            raise ValueError(f"the remedies must be among {', '.join(REMEDIES)}")
        if not all(names and set(names) <= CHANGES.keys() for names in self.changes or ()):
            raise ValueError(f"the changes must be among {', '.join(CHANGES)}")
        if len(self.truths or ()) != len(self.predictions or ()):
            raise ValueError("give one truth for each row of predictions")
        if self.noise and self.noise < 0:
            raise ValueError("the noise is a variance, so it cannot be negative")
        if self.knob and self.settings:
            training, validation = self.training or [], self.validation or []
            if not len(self.settings) == len(training) == len(validation):
                raise ValueError("give one training and one validation error for each setting")
            falls = solver.FLEXIBLE_END[self.knob] == "right"
            if self.settings != sorted(self.settings) or training != sorted(set(training), reverse=falls):
                raise ValueError(
                    "the settings must rise, and the training error fall as the model grows flexible"
                )


problem = ProblemType(BiasVarianceGiven, BiasVarianceOptions, solver.graph)
for figure in FIGURES:
    problem.figure(figure)

SETTINGS = {
    "degree": "1 2 3 4 5 6 7 8 9",
    "depth": "1 2 4 6 8 10 12 16 20",
    "k": "3 5 9 15 25 41 61 91 151",
    "lambda": "0.01 0.03 0.1 0.3 1 3 10 30 100",
}


def _learning_curves(rng: Random, level: int) -> dict[str, Any]:
    def gap(is_large: bool) -> Fraction:
        return decimal(rng, 9, 18) if is_large else decimal(rng, 1.1, 2.4)

    target, ends = rng.randint(4, 12), []
    for trouble in [rng.choice(DIAGNOSES[:2]), *rng.choices(DIAGNOSES, k=(1, 3, 5)[level])]:
        training = target + gap(trouble in ("bias", "both"))
        ends.append((training, training + gap(trouble in ("variance", "both"))))
    return {"ends": ends, "target": target, "remedies": rng.sample(list(REMEDIES), 6 + level)}


def _validation_curve(rng: Random, level: int) -> dict[str, Any]:
    """Draw errors from the most flexible setting to the stiffest, with room for labels between the curves."""
    knob = rng.choice(list(SETTINGS))
    count = 7 + level
    best = rng.randint(1, count - 2)
    training = list(accumulate((rng.randint(2, 5) for _ in range(count - 1)), initial=rng.randint(2, 6)))
    validation = [error + 7 for error in training]
    for at in reversed(range(best)):
        validation[at] = validation[at + 1] + rng.randint(2, 6)
    way = -1 if solver.FLEXIBLE_END[knob] == "right" else 1
    return {
        "knob": knob,
        "settings": list(map(exact, SETTINGS[knob].split()[:count])),
        "training": training[::way],
        "validation": validation[::way],
        "training_stroke": rng.choice(("solid", "dashed")),
    }


def _effects(rng: Random, level: int) -> dict[str, Any]:
    return {"changes": [rng.sample(list(CHANGES), 5 + level) for _ in JUDGEMENTS]}


def _decomposition(rng: Random, level: int) -> dict[str, Any]:
    points, models = ((1, 5), (2, 5), (3, 5))[level]
    truths = rng.sample(range(12, 40), points)
    centres = [truth + rng.choice((-4, -3, -2, 2, 3, 4)) for truth in truths]
    return {
        "predictions": [[centre + rng.randint(-5, 5) for _ in range(models)] for centre in centres],
        "truths": truths,
        "noise": decimal(rng, 1.1, 4.9),
        "members": rng.choice((2, 4, 8, 10)),
    }


SAMPLERS = dict(zip(NEEDS, (_learning_curves, _validation_curve, _effects, _decomposition), strict=True))


@problem.sampler
def sample(rng: Random, options: BiasVarianceOptions) -> BiasVarianceGiven:
    level = DIFFICULTIES.index(options.difficulty)
    return BiasVarianceGiven(task=options.task, **SAMPLERS[options.task](rng, level))


@problem.requires
def several_remedies_help(helpful: frozenset[str]) -> bool:
    return len(helpful) >= 2


@problem.requires
def the_judgements_are_mixed(changes: list[list[str]]) -> bool:
    keys = (getattr(solver, name)(changes) for name in JUDGEMENTS)
    return all(2 <= len(key) <= len(changes[0]) - 2 for key in keys)


@problem.requires
def each_point_has_bias_and_variance(squared_biases: Vector, variances: Vector) -> bool:
    return bool(min(*squared_biases, *variances) > 1)


def _with_percent_sign(points: Number | Vector) -> Leeway:
    """Accept 15% for 15 percentage points, though it is read as 0.15."""
    return Leeway(accepted=(each(lambda entry: entry / Fraction(100), points),))


@problem.parts
def parts(
    task: str, ends: Any, remedies: Any, settings: Any, changes: Any, truths: Any, gaps: Any, widest_gap: Any
) -> list[Part]:
    if task == "learning-curves":
        plots = numbered(len(ends), "({})")
        return [
            Part("diagnoses", 3, texts=DIAGNOSES, items=plots, standalone=True),
            Part(
                "gaps", 3, columns=["avoidable bias", "generalisation gap"], leeway=_with_percent_sign(gaps)
            ),
            Part("helpful", 4, texts=remedies, standalone=True),
        ]
    if task == "validation-curve":
        values = [Markup(f"{float(setting):g}") for setting in settings]
        return [
            Part("reading", 2, texts=[" ".join(reading) for reading in INTERPRETATIONS], standalone=True),
            Part("best", 2, texts=values, standalone=True),
            Part("overfitting", 3.5, texts=values, standalone=True),
            Part("widest_gap", 2.5, leeway=_with_percent_sign(widest_gap)),
            Part("sketch", 3, by_hand=True, optional=True),
        ]
    if task == "effects":
        return [
            Part(name, texts=names, standalone=True) for name, names in zip(JUDGEMENTS, changes, strict=True)
        ]
    points = labels("x_#", len(truths))
    return [
        Part("means", 1.5, columns=points),
        Part("squared_biases", 2, columns=points),
        Part("variances", 3.5, columns=points),
        Part("expected_error", 1.5),
        Part("ensemble_error", 1.5),
    ]


@problem.route("variances")
def from_the_mean_square(predictions: Matrix, means: Vector, kept: Kept) -> Vector:
    pairs = zip(predictions, means, strict=True)
    return [kept(mean([value**2 for value in row])) - kept(average**2) for row, average in pairs]


@problem.mistake("diagnoses")
def bias_for_variance(diagnoses: list[str]) -> list[str]:
    return [{"A": "B", "B": "A"}.get(letter, letter) for letter in diagnoses]


@problem.mistake("gaps")
def gap_from_the_target(gaps: Vector) -> Vector:
    return [gaps[0], sum(gaps)]


@problem.mistake("helpful")
def cured_the_other_trouble(trouble: str, remedies: list[str]) -> frozenset[str]:
    return solver.helpful("variance" if trouble == "bias" else "bias", remedies)


@problem.mistake("helpful")
def data_against_bias(trouble: str, remedies: list[str], helpful: frozenset[str]) -> frozenset[str] | None:
    applies = trouble == "bias" and "more-data" in remedies
    return helpful | {letter_of("more-data", remedies)} if applies else None


@problem.mistake("best")
def chosen_on_training_error(training: Vector) -> str:
    return letter_of(min(training), training)


@problem.mistake("overfitting")
def underfitting(training: Vector, validation: Vector) -> frozenset[str]:
    return solver.overfitting([-error for error in training], validation)


@problem.mistake("less_variance")
def variance_reversed(changes: list[list[str]]) -> frozenset[str]:
    return letters_where(CHANGES[name].variance > 0 for name in changes[0])


@problem.mistake("less_bias")
def bias_reversed(changes: list[list[str]]) -> frozenset[str]:
    return letters_where(CHANGES[name].bias > 0 for name in changes[1])


@problem.mistake("squared_biases")
def bias_not_squared(means: Vector, truths: Vector) -> Vector:
    return [average - truth for average, truth in zip(means, truths, strict=True)]


@problem.mistake("squares")
def spread_about_the_truth(predictions: Matrix, truths: Vector) -> Matrix:
    return solver.squares(predictions, truths)


@problem.mistake("variances")
def divided_by_one_less(squares: Matrix) -> Vector | None:
    return [sum(row) / (len(row) - 1) for row in squares] if len(squares[0]) > 1 else None


@problem.mistake("expected_error")
def noise_left_out(expected_error: Number, noise: Number) -> Number:
    return expected_error - noise
