"""Read plots of two classes: which model or k drew a boundary, separability, a positive region, or an SVM."""

import math
from random import Random
from string import ascii_uppercase
from typing import Annotated, Any, Literal

from markupsafe import Markup
from pydantic import Field

from examgen.authoring import Given, Options, Part, ProblemType, Refusal, formula, labels
from examgen.authoring.contract import DIFFICULTIES
from examgen.authoring.givens import check
from examgen.authoring.kinds.selections import SELECTION
from examgen.figures import numbered
from examgen.problems import _boundary_data as data
from examgen.problems._boundary_data import Coordinate, Plotted
from examgen.problems._boundary_figures import FIGURES
from solvers import decision_boundary as solver
from solvers.choices import letter_of
from solvers.plane_classifiers import MODELS, Sample, Samples, of_class
from solvers.separation import Street, least_depth
from solvers.values import Number, Vector

Task = Literal["models", "neighbours", "separability", "region", "svm"]
NEEDS = {
    "models": ("samples", "models", "candidates"),
    "neighbours": ("samples", "models", "candidates", "query"),
    "separability": ("sets", "for_tree"),
    "region": ("weights", "regions", "probes"),
    "svm": ("points",),
}


class BoundaryOptions(Options):
    task: Task = Field(
        "models",
        description="Match boundaries to models, or to values of k; judge what separates data sets; "
        "find the region that weights label positive; or find the points that hold an SVM.",
    )


Small = Annotated[int, Field(ge=-100, le=100)]


class BoundaryGiven(Given):
    task: Task = "models"
    samples: Plotted | None = None
    models: list[str] | None = Field(None, min_length=1, max_length=6)
    """The one behind each plot."""
    candidates: list[str] | None = Field(None, min_length=2, max_length=8)
    query: tuple[Coordinate, Coordinate] | None = None
    sets: list[Plotted] | None = Field(None, min_length=2, max_length=8)
    for_tree: int | None = Field(None, ge=1)
    """The number of the set whose shallowest tree is asked."""
    weights: tuple[Small, Small, Small] | None = None
    regions: list[tuple[Small, Small, Small]] | None = Field(None, min_length=2, max_length=6)
    probes: list[tuple[Small, Small]] | None = Field(None, min_length=1, max_length=8)
    points: Plotted | None = None

    @check
    def _fits_its_task(self) -> None:
        self.require_only(self.task, *NEEDS[self.task])
        if not set(self.models or ()) <= set(self.candidates or ()) <= MODELS.keys():
            raise ValueError(f"the models must be candidates, and those must be among {', '.join(MODELS)}")
        if self.query and len(self.samples or ()) < solver.VOTES[-1]:
            raise ValueError(f"a query needs at least {solver.VOTES[-1]} samples")
        if self.sets and self.for_tree and self.for_tree > len(self.sets):
            raise ValueError(f"for_tree is {self.for_tree}, but there are only {len(self.sets)} sets")
        if self.regions and (self.weights not in self.regions or not all(a * b for a, b, _ in self.regions)):
            raise ValueError("the regions must include the weights, and no w₁ or w₂ may be 0")


problem = ProblemType(BoundaryGiven, BoundaryOptions, solver.graph)
for figure in FIGURES:
    problem.figure(figure)

USUAL_MODELS = ["1-NN", "5-NN", "stump", "tree", "logistic", "quadratic"]
PATTERNS = ["threshold", "line", "ring", "chequer", "stripe"]
FEW, MANY = 3, 9
VARIABLES = ["x1", "x2"]


def _has_telling_rates(tallies: list[int]) -> bool:
    """Say whether precision and recall differ, and neither is 0 or 1."""
    return all(tallies) and tallies[1] != tallies[2]


def _models(rng: Random, level: int) -> dict[str, Any]:
    models = rng.sample(USUAL_MODELS, (3, 4, 4)[level])
    samples = data.noisy_classes(rng, (14, 16, 22)[level], models)
    models.sort(key=lambda model: not _has_telling_rates(solver.tallies(samples, [model])))
    models[1:] = rng.sample(models[1:], len(models) - 1)
    return {"samples": samples, "models": models, "candidates": rng.sample(USUAL_MODELS, len(USUAL_MODELS))}


def _neighbours(rng: Random, level: int) -> dict[str, Any]:
    count = (15, 17, 19)[level]
    candidates = [f"{k}-NN" for k in (1, FEW, MANY, count)]
    samples = data.noisy_classes(rng, count, [])
    if not data.telling_sample(samples, FEW, MANY):
        raise Refusal("a sample tells the two middle values of k apart")
    votes = [MODELS[f"{k}-NN"](samples) for k in solver.VOTES]
    queries = [
        spot
        for spot in data.SPOTS
        if min(math.dist(spot, sample[:2]) for sample in samples) > 1
        and votes[0](*spot) < 0 < max(vote(*spot) for vote in votes)
        and not solver.tie_matters(samples, spot)
    ]
    if not queries:
        raise Refusal("k changes the vote somewhere")
    models = rng.sample(candidates, (2, 3, 4)[level])
    return {"samples": samples, "models": models, "candidates": candidates, "query": rng.choice(queries)}


def _separability(rng: Random, level: int) -> dict[str, Any]:
    names = PATTERNS[:3] + rng.choices(PATTERNS, k=3)
    rng.shuffle(names)
    sets = [data.patterned(rng, (6, 8, 10)[level], name) for name in names]
    deep = [number for number, samples in enumerate(sets, 1) if least_depth(samples) in (2, 3)]
    if not deep:
        raise Refusal("a set needs a tree of two or three levels")
    return {"sets": sets, "for_tree": rng.choice(deep)}


def _region(rng: Random, level: int) -> dict[str, Any]:
    """Draw weights, regions and probes. Either side of either of two lines is as likely to be the key."""
    p, q = (size * rng.choice((1, -1)) for size in rng.sample(range(1, 5), 2))
    factor = rng.randint(1, level + 2)
    lines = [(p, q), rng.choice([(-p, -q), (q, p), (-p, q), (p, -q)])]
    regions = [(s * v, s * u, -s * u * v) for u, v in lines for s in (factor, -factor)]
    weights = regions[rng.randrange(2)]
    spots = [(x, y) for x in range(-6, 7) for y in range(-6, 7) if x and y]
    near = [spot for spot in spots if 0 < abs(solver.scores(weights, [spot])[0]) <= 4]
    if not near:
        raise Refusal("a point lies near the boundary")
    first = rng.choice(near)
    far = [spot for spot in spots if spot != first and abs(solver.scores(weights, [spot])[0]) > 1]
    return {
        "weights": weights,
        "regions": rng.sample(regions, 4),
        "probes": [first, *rng.sample(far, level + 2)],
    }


def _svm(rng: Random, level: int) -> dict[str, Any]:
    return {"points": data.around_street(rng, (7, 9, 12)[level], (3, 4, 5)[level])}


SAMPLERS = dict(zip(NEEDS, (_models, _neighbours, _separability, _region, _svm), strict=True))


@problem.sampler
def sample(rng: Random, options: BoundaryOptions) -> BoundaryGiven:
    level = DIFFICULTIES.index(options.difficulty)
    return BoundaryGiven(task=options.task, **SAMPLERS[options.task](rng, level))


@problem.requires
def the_first_plot_makes_both_kinds_of_error(task: str, tallies: list[int]) -> bool:
    return task != "models" or _has_telling_rates(tallies)


@problem.requires
def each_plot_shows_its_kind(samples: Samples, models: list[str], candidates: list[str]) -> bool:
    return all(data.shows_its_kind(samples, model, candidates) for model in models)


@problem.requires
def a_removal_moves_the_boundary_plainly_or_not_at_all(street: Street, without: dict[int, Street]) -> bool:
    moved = [new for new in without.values() if new != street]
    return bool(moved) and all(new.width > 1.08 * street.width for new in moved)


@problem.step
def telling(samples: Samples, candidates: list[str]) -> Sample | None:
    return data.telling_sample(samples, FEW, MANY) if {f"{FEW}-NN", f"{MANY}-NN"} <= set(candidates) else None


@problem.step
def posterior(weights: solver.Line) -> Any:
    w1, w2, b = weights
    return formula(f"1/(1 + exp({-w1}*x1 {-w2:+}*x2 {-b:+}))", VARIABLES)


@problem.parts
def parts(
    task: str,
    models: Any,
    candidates: Any,
    rates: Any,
    least_k: Any,
    sets: Any,
    regions: Any,
    probes: Any,
    points: Any,
) -> list[Part]:
    if task == "separability":
        plots = list(ascii_uppercase[: len(sets)])
        judged = [
            Part(name, 3, choices=plots, kind=SELECTION, standalone=True)
            for name in ("by_line", "by_circle", "by_stump")
        ]
        return [*judged, Part("depth")]
    if task == "region":
        return [
            Part("intercepts", 2, columns=labels("x_#", 2)),
            Part("region", 2, choices=list(ascii_uppercase[: len(regions)]), standalone=True),
            Part("scores", 3, columns=labels("P_#", len(probes))),
            Part("probability", 1.5),
            Part("distance", 1.5),
            Part("posterior", variables=VARIABLES, optional=True),
            Part("sketch", 2, by_hand=True, optional=True),
        ]
    if task == "svm":
        numbers = numbered(len(points))
        return [
            Part("on_margin", 2, choices=numbers, standalone=True),
            Part("movers", 3, choices=numbers, standalone=True),
            Part("canonical", 3, columns=[*labels("w_#", 2), Markup("$b$")]),
            Part("width", 2),
        ]
    plots = numbered(len(models), "({})")
    if task == "models":
        return [
            Part("drawn_by", 4, texts=candidates, items=plots, standalone=True),
            Part("errors", 4, columns=plots),
            *([Part("rates", 2, columns=["precision", "recall"])] if rates else []),
        ]
    return [
        Part("drawn_by", 2.5, texts=candidates, items=plots, standalone=True),
        Part("squares", 2),
        Part("positive_for", 2, texts=[Markup(f"$k = {k}$") for k in solver.VOTES], standalone=True),
        *([Part("least_k", 0.5)] if least_k else []),
        Part("weighted_sum", 3),
    ]


@problem.mistake("drawn_by")
def k_reversed(models: list[str], candidates: list[str]) -> list[str] | None:
    ks = sorted((name for name in candidates if name.endswith("-NN")), key=lambda name: int(name[:-3]))
    mirrored = [ks[-1 - ks.index(model)] if model in ks else model for model in models]
    return None if mirrored == models else solver.drawn_by(mirrored, candidates)


@problem.mistake("errors")
def counted_the_right_ones(errors: list[int], samples: Samples) -> list[int]:
    return [len(samples) - count for count in errors]


@problem.mistake("errors")
def false_positives_only(wrong_samples: list[list[Sample]], errors: list[int]) -> list[int] | None:
    counts = [len(of_class(wrong, -1)) for wrong in wrong_samples]
    return None if counts == errors else counts


@problem.mistake("rates")
def rates_swapped(rates: Vector) -> Vector:
    return rates[::-1]


@problem.mistake("squares")
def manhattan(ranked: list[Sample], query: tuple[int, int]) -> list[int]:
    return sorted(abs(x - query[0]) + abs(y - query[1]) for x, y, _ in ranked)


@problem.mistake("by_line")
def upright_lines_only(sets: list[Samples]) -> frozenset[str] | None:
    return None if solver.by_stump(sets) == solver.by_line(sets) else solver.by_stump(sets)


@problem.mistake("by_stump")
def slanted_split(sets: list[Samples]) -> frozenset[str] | None:
    return None if solver.by_stump(sets) == solver.by_line(sets) else solver.by_line(sets)


@problem.mistake("intercepts")
def sign_of_b_lost(intercepts: Vector) -> Vector:
    return [-at for at in intercepts]


@problem.mistake("region")
def other_side(weights: solver.Line, regions: list[solver.Line]) -> str | None:
    opposite = tuple(-weight for weight in weights)
    return letter_of(opposite, regions) if opposite in regions else None


@problem.mistake("probability")
def negative_class(probability: Number) -> Number:
    return 1 - probability


@problem.mistake("movers")
def all_on_margin(points: Samples, street: Street, without: dict[int, Street]) -> frozenset[int] | None:
    return solver.on_margin(points, street) if street in without.values() else None


@problem.mistake("width")
def half_width(width: Number) -> Number:
    return width / 2
