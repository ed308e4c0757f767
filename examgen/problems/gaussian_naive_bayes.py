"""Classify a sample with discrete and continuous attributes, fitting a normal density within each class."""

from fractions import Fraction
from random import Random
from typing import Literal

from pydantic import Field

from examgen.authoring import Part, ProblemType, Table
from examgen.authoring.givens import check
from examgen.problems._bayes import BayesGiven, BayesOptions, add_shared_rules, counted_column
from examgen.problems._samples import require_among
from examgen.problems._stories import CLASSES, STORIES, Measurement, uneven_labels
from solvers import gaussian_naive_bayes as solver
from solvers.values import Matrix, entries

SIZES = {"easy": (8, 1, 1), "standard": (10, 2, 2), "hard": (13, 3, 2)}  # rows, discrete, continuous
EXPONENTS = (0.01, 4)  # the sample is neither at a mean nor far out in a tail


class GaussianOptions(BayesOptions):
    ddof: Literal[0, 1] = Field(1, description="Variances divide by n − ddof.")
    smoothing: bool = Field(False, description="Laplace smoothing of the priors and the discrete attributes.")


class GaussianGiven(BayesGiven):
    continuous: list[str] | None = None
    ddof: int = Field(1, ge=0, le=1)

    @check
    def _continuous_are_attributes(self) -> None:
        require_among("continuous", self.continuous or [], self.data.columns[:-1])


problem = ProblemType(GaussianGiven, GaussianOptions, solver.graph)


def _measured_column(rng: Random, measurement: Measurement, labels: list[str]) -> list[str]:
    """Draw one measurement of each sample.

    Each class's mean has no more decimals than the data, which keeps the squares short.
    """
    units = [measurement.draw(rng, label) for label in labels]
    for name in CLASSES:
        rows = [row for row, label in enumerate(labels) if label == name]
        for row in rows[: sum(units[row] for row in rows) % len(rows)]:
            units[row] -= 1
    return [measurement.text(value) for value in units]


@problem.sampler
def sample(rng: Random, options: GaussianOptions) -> GaussianGiven:
    story = STORIES[options.story or ""]
    count, discrete, continuous = SIZES[options.difficulty]
    categories, measurements = story.categories[:discrete], story.measurements[:continuous]
    labels = uneven_labels(rng, count, max(3, count // 3))
    query = [rng.choice(category.values) for category in categories]
    columns = [counted_column(rng, c, labels, value) for c, value in zip(categories, query, strict=True)]
    columns += [_measured_column(rng, measurement, labels) for measurement in measurements]
    query += [m.text(round(rng.uniform(*m.typical))) for m in measurements]
    names = [*(c.name for c in categories), *(m.name for m in measurements)]
    return GaussianGiven(
        data=Table([*names, story.target], [list(row) for row in zip(*columns, labels, strict=True)]),
        query=Table(names, [query]),
        classes=CLASSES,
        continuous=names[discrete:],
        ddof=options.ddof,
        smoothing=Fraction(int(options.smoothing)),
        smooth_prior=options.smoothing,
        log_scores=options.log_scores,
        story=options.story or "",
    )


@problem.requires
def the_sample_is_plausible_in_both_classes(exponents: Matrix) -> bool:
    return all(EXPONENTS[0] < exponent < EXPONENTS[1] for exponent in entries(exponents))


@problem.parts
def parts(class_names: list[str], gaussian: list[str], data: Table) -> list[Part]:
    return [
        Part("priors", weight=0.5, columns=class_names),
        Part("means", rows=class_names, columns=gaussian),
        Part("variances", weight=2.5, rows=class_names, columns=gaussian),
        Part("likelihoods", weight=4, rows=class_names, columns=data.columns[:-1]),
        Part("scores", weight=1.5, columns=class_names),
        Part("label", weight=0.5, choices=class_names),
    ]


add_shared_rules(problem)


@problem.mistake("variances")
def other_divisor(squared_deviations: Matrix, class_sizes: list[int], ddof: int) -> Matrix:
    return solver.variances(squared_deviations, class_sizes, 1 - ddof)


@problem.mistake("variances")
def deviation_for_variance(sigmas: Matrix) -> Matrix:
    return sigmas


@problem.mistake("sigmas")
def variance_for_deviation(variances: Matrix) -> Matrix:
    return variances


@problem.mistake("exponents")
def exponent_not_halved(exponents: Matrix) -> Matrix:
    return [[2 * exponent for exponent in row] for row in exponents]
