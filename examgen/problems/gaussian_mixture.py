"""Work one E step and one M step of a Gaussian mixture, or match plots of its components to their covariances."""

import math
import statistics
from fractions import Fraction
from itertools import combinations
from random import Random
from string import ascii_uppercase
from typing import Annotated, Literal

from pydantic import Field

from examgen.authoring import Exact, Given, Options, Part, ProblemType, decimal, labels
from examgen.authoring.givens import check
from examgen.figures import Curve, Panels, Plot, Points, numbered
from examgen.problems._numbers import Triple
from solvers import gaussian_mixture as solver
from solvers.linear_algebra import dot, transpose
from solvers.values import Kept, Matrix, Number, Vector

MOST_POINTS = 30
Task = Literal["em", "covariance"]
Cloud = Annotated[
    list[Annotated[list[float], Field(min_length=2, max_length=2)]], Field(min_length=3, max_length=200)
]


class MixtureOptions(Options):
    task: Task = Field("em", description="A round of EM, or matching plots to covariance matrices.")


class MixtureGiven(Given):
    task: Task = "em"
    data: Annotated[list[Exact], Field(min_length=2, max_length=MOST_POINTS)] | None = None
    components: Annotated[list[Triple], Field(min_length=2, max_length=2)] | None = None
    """Rows of weight, mean and variance."""
    asks_likelihood: bool = False
    candidates: Annotated[list[Triple], Field(min_length=2, max_length=8)] | None = None
    """Rows of Σ₁₁, Σ₁₂ and Σ₂₂."""
    clouds: Annotated[list[Cloud], Field(min_length=1, max_length=6)] | None = None

    @check
    def _fits_its_task(self) -> None:
        self.require_only(
            self.task, *(("data", "components") if self.task == "em" else ("candidates", "clouds"))
        )
        if self.components:
            weights, _, variances = transpose(self.components)
            if sum(weights) != 1 or min(weights + variances) <= 0:
                raise ValueError("the weights and variances must be positive, and the weights add up to 1")
        if any(first <= 0 or shared**2 >= first * second for first, shared, second in self.candidates or []):
            raise ValueError("each candidate must be positive definite")
        if any(len(set(axis)) == 1 for cloud in self.clouds or [] for axis in transpose(cloud)):
            raise ValueError("each cloud must spread along both axes")


problem = ProblemType(MixtureGiven, MixtureOptions, solver.graph)

POINTS = {"easy": 3, "standard": 4, "hard": 5}
CLOUDS = {"easy": 2, "standard": 3, "hard": 4}
CLOUD_SIZE = 60
SHAPES = [
    ((7, 9), (1, 1), 0.2),
    ((1, 1), (7, 9), 0.2),
    *[((4, 7), (4, 7), sign * 0.9) for sign in (1, -1)],
    ((4, 7), (4, 7), 0.12),
]
"""Wide, tall, rising, falling and round: the ranges of the two variances, and the correlation."""
REACH = 8
CLEAR_GAP = 0.6


def _em_sample(rng: Random, difficulty: str) -> MixtureGiven:
    """Draw points near 0, where the shortcut for a variance loses no digits."""
    low, gap, weight = rng.randint(-4, 1), rng.randint(2, 4), decimal(rng, 0.2, 0.8)
    variances = [rng.randint(2, 6)] * 2 if difficulty == "easy" else rng.sample(range(2, 7), 2)
    return MixtureGiven(
        data=sorted(rng.sample(range(low - 2, low + gap + 3), POINTS[difficulty])),
        components=[[weight, low, variances[0]], [1 - weight, low + gap, variances[1]]],
        asks_likelihood=difficulty == "hard",
    )


def _standardised(values: list[float]) -> list[float]:
    mean, deviation = statistics.fmean(values), statistics.pstdev(values)
    return [(value - mean) / deviation for value in values]


def _cloud(rng: Random, candidate: Vector) -> Matrix:
    """Draw a cloud with exactly this covariance, by first making its noise exactly white."""
    noise = [[rng.gauss(0, 1), rng.gauss(0, 1)] for _ in range(3 * CLOUD_SIZE)]
    first, second = map(_standardised, transpose([at for at in noise if math.hypot(*at) < 2.2][:CLOUD_SIZE]))
    leak = dot(first, second) / CLOUD_SIZE
    second = _standardised([value - leak * other for value, other in zip(second, first, strict=True)])
    wide = math.sqrt(candidate[0])
    lean = candidate[1] / wide
    tall = math.sqrt(candidate[2] - lean**2)
    return [[round(wide * u, 2), round(lean * u + tall * v, 2)] for u, v in zip(first, second, strict=True)]


def _covariance_sample(rng: Random, difficulty: str) -> MixtureGiven:
    candidates = []
    for across, up, correlation in rng.sample(SHAPES, CLOUDS[difficulty] + 1):
        first, second = rng.randint(*across), rng.randint(*up)
        shared = Fraction(round(10 * correlation * rng.uniform(0.92, 1.02) * math.sqrt(first * second)), 10)
        candidates.append(
            [
                Fraction(first),
                shared * (1 if abs(correlation) > 0.5 else rng.choice((-1, 1))),
                Fraction(second),
            ]
        )
    clouds = [_cloud(rng, candidate) for candidate in rng.sample(candidates, CLOUDS[difficulty])]
    return MixtureGiven(task="covariance", candidates=candidates, clouds=clouds)


@problem.sampler
def sample(rng: Random, options: MixtureOptions) -> MixtureGiven:
    return (_em_sample if options.task == "em" else _covariance_sample)(rng, options.difficulty)


@problem.requires
def both_components_share_every_point(responsibilities: Vector, densities: Matrix, new_means: Vector) -> bool:
    is_mixed = (
        min(responsibilities) < 0.4 and max(responsibilities) > 0.6 and min(map(min, densities)) > 0.002
    )
    return (
        is_mixed and all(0.03 < share < 0.97 for share in responsibilities) and min(map(abs, new_means)) > 0.3
    )


@problem.requires
def eye_can_tell(correlations: Vector, aspects: Vector, clouds: list[Matrix]) -> bool:
    pairs = combinations(zip(correlations, aspects, strict=True), 2)
    fits = all(abs(entry) < REACH for cloud in clouds for point in cloud for entry in point)
    return fits and 1 not in aspects and all(solver.unlikeness(*pair) > CLEAR_GAP for pair in pairs)


@problem.parts
def parts(data: Vector, asks_likelihood: bool, candidates: Matrix, clouds: list[Matrix]) -> list[Part]:
    if clouds:
        letters = list(ascii_uppercase[: len(candidates)])
        numbers = numbered(len(clouds))
        return [
            Part("correlations", weight=1.5, columns=letters),
            Part("aspects", columns=letters),
            Part("matched", weight=2, items=numbers, texts=letters),
        ]
    return [
        Part("densities", weight=2, rows=labels("x_#", len(data)), columns=labels("k = #", 2)),
        Part("responsibilities", weight=2, columns=labels(r"\gamma_#", len(data))),
        *([Part("log_likelihood")] if asks_likelihood else []),
        Part("new_weights", columns=labels(r"\pi_#", 2)),
        Part("new_means", weight=2, columns=labels(r"\mu_#", 2)),
        Part("new_variances", weight=2, columns=labels(r"\sigma^2_#", 2)),
    ]


@problem.route("densities")
def exponential_times_constant(data: Vector, components: Matrix, kept: Kept) -> Matrix:
    def density(x: Number, mean: Number, variance: Number) -> Number:
        height = kept(math.exp(-kept((x - mean) ** 2 / (2 * variance))))
        return height * kept(1 / kept(math.sqrt(2 * math.pi * variance)))

    return [[density(x, mean, variance) for _, mean, variance in components] for x in data]


@problem.route("new_variances")
def mean_square_less_squared_mean(
    shares: Matrix, data: Vector, counts: Vector, new_means: Vector, kept: Kept
) -> Vector:
    moments = [kept(dot(row, [x * x for x in data])) for row in shares]
    rows = zip(moments, counts, new_means, strict=True)
    return [kept(moment / kept(count)) - kept(kept(mean) ** 2) for moment, count, mean in rows]


@problem.mistake("densities")
def variance_taken_for_deviation(data: Vector, components: Matrix) -> Matrix:
    return solver.densities(data, [[weight, mean, variance**2] for weight, mean, variance in components])


@problem.mistake("joints")
def weights_ignored(densities: Matrix) -> Matrix:
    return densities


@problem.mistake("responsibilities")
def not_normalised(joints: Matrix) -> Vector:
    return [row[0] for row in joints]


@problem.mistake("new_means")
def divided_by_n(weighted_sums: Vector, data: Vector) -> Vector:
    return [total / len(data) for total in weighted_sums]


@problem.mistake("squares")
def old_means(data: Vector, components: Matrix) -> Matrix:
    return solver.squares(data, transpose(components)[1])


@problem.mistake("correlations")
def divided_by_variances(candidates: Matrix) -> Vector:
    return [shared / (first * second) for first, shared, second in candidates]


@problem.mistake("aspects")
def ratio_of_variances(aspects: Vector) -> Vector:
    return [aspect**2 for aspect in aspects]


@problem.figure
def mixtures(
    data: Vector, components: Matrix, new_weights: Vector, new_means: Vector, new_variances: Vector
) -> Plot:
    places = [min(data) - 4 + (max(data) - min(data) + 8) * at / 80 for at in range(81)]

    def curve(rows: Matrix) -> list[tuple[Number, Number]]:
        return list(zip(places, map(sum, solver.joints(solver.densities(places, rows), rows)), strict=True))

    after = transpose([new_weights, new_means, [variance or 1e-3 for variance in new_variances]])
    layers: list[Curve | Points] = [
        Curve(curve(components), "dashed", "before"),
        Curve(curve(after), legend="after"),
        Points([(x, 0) for x in data], legend="data"),
    ]
    return Plot(layers, "x", "density")


@problem.figure
def scatters(clouds: list[Matrix]) -> Panels:
    reach = max(REACH, *(abs(entry) for cloud in clouds for point in cloud for entry in point))
    frame = (-reach, reach)
    plots = [
        Plot([Points(cloud, "plus")], "x₁", "x₂", frame, frame, equal_aspect=True, small=True)
        for cloud in clouds
    ]
    return Panels(plots, numbered(len(clouds), "({})"))
