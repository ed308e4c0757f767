"""Run two rounds of AdaBoost with decision stumps: errors, coefficients, new weights and the final vote."""

import math
from fractions import Fraction
from random import Random
from typing import Literal, NamedTuple

from pydantic import Field

from examgen.authoring import Data, Exact, Given, Options, Part, ProblemType, Table, labels
from examgen.authoring.givens import check
from examgen.figures import Line, Plot, Points, Stroke
from examgen.problems._shares import shares
from examgen.problems._signs import points_by_class
from solvers.adaboost import MOST_STUMPS, Stump, graph
from solvers.values import Kept, Matrix, Number, Vector

MOST_SAMPLES = 40
MOST_FEATURES = 8


class AdaBoostOptions(Options):
    story: Literal["spam", "loans", "seedlings"] | None = None


class StumpGiven(Given):
    feature: int = Field(1, ge=1)
    threshold: Exact
    above: Literal[1, -1]


class AdaBoostGiven(Given):
    data: Data
    weights: list[Exact] = []
    """Of the samples in the first round; equal unless given."""
    stumps: list[StumpGiven] = Field([], max_length=MOST_STUMPS)
    query: list[Exact] = []
    story: str = ""

    @check
    def _all_fits_data(self) -> None:
        count, features = len(self.data.rows), len(self.data.columns) - 1
        if not 1 <= features <= MOST_FEATURES or count > MOST_SAMPLES:
            raise ValueError(
                f"the data need 1 to {MOST_FEATURES} features and a label, in at most {MOST_SAMPLES} rows"
            )
        if self.weights and (len(self.weights) != count or min(self.weights) <= 0 or sum(self.weights) != 1):
            raise ValueError(f"the weights must be {count} positive numbers that add up to 1")
        if any(stump.feature > features for stump in self.stumps):
            raise ValueError(f"a stump's feature must be from 1 to {features}")
        if self.query and len(self.query) != features:
            raise ValueError(f"the query needs {features} number(s), one per feature")


problem = ProblemType(AdaBoostGiven, AdaBoostOptions, graph)


class Feature(NamedTuple):
    name: str
    values: range
    trend: Literal[1, -1]
    """The label that large values suggest."""


STORIES = {
    "spam": [Feature("Links", range(13), 1), Feature("Words in capitals", range(1, 21), 1)],
    "loans": [Feature("Years in job", range(1, 16), 1), Feature("Debt (€1000)", range(2, 31), -1)],
    "seedlings": [Feature("Height (cm)", range(5, 26), 1), Feature("Dry days", range(1, 15), -1)],
}
SAMPLES_AND_STUMPS = {"easy": (5, 3), "standard": (6, 4), "hard": (8, 5)}
CLEAR_MARGIN = 0.015


@problem.sampler
def sample(rng: Random, options: AdaBoostOptions) -> AdaBoostGiven:
    """Draw samples, stumps and starting weights.

    Given starting weights make the errors and coefficients a student's own: equal ones allow only a few.
    """
    features = STORIES[options.story or ""]
    count, stump_count = SAMPLES_AND_STUMPS[options.difficulty]
    sign = rng.choice((1, -1))
    targets = rng.sample([sign * (-1) ** row for row in range(count)], count)
    columns, stumps, query = [], [], []
    for index, feature in enumerate(features):
        values = sorted(rng.sample(feature.values, count))
        leanings = [feature.trend * target + rng.gauss(0, 2) for target in targets]
        columns.append([values[sorted(leanings).index(leaning)] for leaning in leanings])
        for cut in sorted(rng.sample(range(1, count), (stump_count + 1 - index) // 2)):
            middle = Fraction(values[cut - 1] + values[cut], 2)
            threshold = middle if middle.denominator == 2 else middle + Fraction(rng.choice((1, -1)), 2)
            stumps.append(StumpGiven(feature=index + 1, threshold=threshold, above=feature.trend))
        query.append(rng.choice([value for value in feature.values if value not in values]))
    rows = [[str(a), str(b), f"{target:+}"] for a, b, target in zip(*columns, targets, strict=True)]
    return AdaBoostGiven(
        data=Table([*(feature.name for feature in features), "Label"], rows),
        weights=[Fraction(share, 100) for share in shares(rng, count, 100, least=48 // count)],
        stumps=stumps,
        query=query,
        story=options.story or "",
    )


def _has_clear_best(errors: Vector) -> bool:
    least, next_least = sorted(errors)[:2]
    return bool(0.05 < least < 0.42 and next_least - least > CLEAR_MARGIN)


@problem.requires
def stumps_err_differently(missed: list[tuple[int, ...]]) -> bool:
    return all(missed) and len(set(missed)) == len(missed)


@problem.requires
def best_stumps_are_clear(errors1: Vector, errors2: Vector) -> bool:
    return _has_clear_best(errors1) and _has_clear_best(errors2)


@problem.requires
def coefficients_decide_the_vote(votes: list[int], score: Number) -> bool:
    return votes[0] != votes[1] and abs(score) > 0.05


@problem.parts
def parts(data: Table, candidates: list[Stump], query: Vector) -> list[Part]:
    stumps = labels("h_#", len(candidates))
    return [
        Part("errors1", weight=2.5, columns=stumps),
        Part("alpha1"),
        Part("normaliser", weight=1.5),
        Part("weights2", weight=1.5, columns=labels("w_{2,#}", len(data.rows))),
        Part("errors2", weight=1.5, columns=stumps),
        Part("alpha2"),
        *([Part("score", weight=0.5), Part("label", weight=0.5, choices=["+1", "-1"])] if query else []),
    ]


@problem.route("normaliser")
def from_the_error(errors1: Vector, choice1: int, kept: Kept) -> float:
    error = errors1[choice1 - 1]
    return 2 * float(kept(math.sqrt(kept(error * (1 - error)))))


@problem.route("weights2")
def half_to_each_side(
    weights1: Vector, errors1: Vector, choice1: int, missed: list[tuple[int, ...]]
) -> Vector:
    """Share half of the weight among the samples that the stump gets wrong, and half among the rest."""
    error, wrong = errors1[choice1 - 1], missed[choice1 - 1]
    return [w / 2 / (error if row in wrong else 1 - error) for row, w in enumerate(weights1, 1)]


@problem.mistake("alpha1")
def no_half(odds1: Number) -> float:
    return math.log(odds1)


@problem.mistake("alpha1")
def common_logarithm(odds1: Number) -> float:
    return math.log10(odds1) / 2


@problem.mistake("weights2")
def not_normalised(unnormalised: Vector) -> Vector:
    return unnormalised


@problem.mistake("factors")
def exponent_sign(factors: Vector) -> Vector:
    return factors[::-1]


@problem.mistake("errors2")
def old_weights(errors1: Vector) -> Vector:
    return errors1


@problem.mistake("score")
def unsigned_votes(alpha1: Number, alpha2: Number, votes: list[int] | None) -> Number:
    return alpha1 + alpha2 if votes and min(votes) < 0 else None


@problem.figure
def chosen(
    data: Table, samples: Matrix, candidates: list[Stump], choice1: int, choice2: int, query: Vector
) -> Plot | None:
    if len(data.columns) != 3:
        return None

    def boundary(choice: int, stroke: Stroke, legend: str) -> Line:
        stump = candidates[choice - 1]
        return Line(int(stump.feature == 1), int(stump.feature == 2), -stump.threshold, stroke, legend)

    layers: list[Line | Points] = [boundary(choice1, "solid", "G₁"), boundary(choice2, "dashed", "G₂")]
    layers += points_by_class(samples)
    if query:
        layers.append(Points([query], "star", legend="query"))
    return Plot(layers, data.columns[0], data.columns[1])
