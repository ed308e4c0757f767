"""What the two naive Bayes types share."""

import math
from fractions import Fraction
from random import Random

from pydantic import Field

from examgen.authoring import Exact, Given, Options, ProblemType
from examgen.authoring.givens import check
from examgen.problems._samples import Query, Samples, require_among, require_filled, require_fitting_query
from examgen.problems._stories import CLASSES, Category, StoryName
from solvers.values import Matrix, Vector, each

CLEAR_POSTERIOR = 0.56
MOST_SMOOTHING = 100


class BayesOptions(Options):
    story: StoryName | None = None
    log_scores: bool = Field(False, description="Ask for sums of logarithms in place of products.")


class BayesGiven(Given):
    data: Samples
    query: Query | None = None
    classes: list[str] = Field([])
    smoothing: Exact = Fraction(0)
    smooth_prior: bool = False
    log_scores: bool = False
    story: str = ""

    @check
    def _fits_data(self) -> None:
        require_filled(self.data, self.data.columns)
        require_among("classes", self.classes, {row[-1] for row in self.data.rows})
        if self.query:
            require_fitting_query(self.data, self.query)
        if not 0 <= self.smoothing <= MOST_SMOOTHING:
            raise ValueError(f"smoothing must be between 0 and {MOST_SMOOTHING}")


def counted_column(
    rng: Random, category: Category, labels: list[str], value: str, zeros: int = 0
) -> list[str]:
    """Cells with every value, in which `zeros` classes lack the queried one and none has only that."""
    while True:
        cells = [category.draw(rng, label) for label in labels]
        seen = [
            {cell for cell, label in zip(cells, labels, strict=True) if label == name} for name in CLASSES
        ]
        if (
            len(set(cells)) == len(category.values)
            and sum(value not in values for values in seen) == zeros
            and {value} not in seen
        ):
            return cells


def add_shared_rules(problem: ProblemType) -> None:
    @problem.requires
    def one_class_clearly_wins(posteriors: Vector) -> bool:
        return bool(max(posteriors) > CLEAR_POSTERIOR)

    @problem.mistake("scores")
    def no_prior(likelihoods: Matrix, logs: Matrix) -> Vector:
        return [sum(row[1:]) for row in logs] or [math.prod(row) for row in likelihoods]

    @problem.mistake("logs")
    def common_logarithm(logs: Matrix) -> Matrix | None:
        return each(lambda log: log / math.log(10), logs) or None
