"""Cluster points bottom-up under single, complete and average linkage; pick the dendrogram, and cut it."""

import math
from collections.abc import Sequence
from fractions import Fraction
from itertools import combinations
from random import Random
from string import ascii_uppercase
from typing import Literal, get_args

from pydantic import Field

from examgen.authoring import Given, Options, Part, ProblemType, Refusal, labels
from examgen.authoring.givens import check
from examgen.figures import Line, Panels, Plot, numbered
from examgen.problems._dendrograms import by_rank, drawn
from examgen.problems._numbers import Real
from solvers import hierarchical_clustering as solver
from solvers.hierarchical_clustering import Merge, Shape
from solvers.values import Kept, Matrix, Number, Vector

Linkage = Literal["single", "complete", "average"]
MOST_POINTS = 12


class HierarchyOptions(Options):
    linkage: Linkage = Field("complete", description="The linkage that is worked first, and cut.")
    compare: bool | None = Field(None, description="Also ask for the other two linkages; yes unless easy.")
    data: Literal["matrix", "line"] = Field(
        "matrix", description="A table of distances, or points on a line."
    )


class HierarchyGiven(Given):
    positions: list[Real] = Field([], max_length=MOST_POINTS)
    matrix: list[list[Real]] = Field([], max_length=MOST_POINTS)
    linkage: Linkage = "complete"
    others: list[Linkage] = Field([], max_length=2)
    cut: Real
    member: int = Field(1, ge=1)
    """The point whose cluster at the cut is asked."""
    shapes: list[list[tuple[int, ...]]] | None = Field(None, min_length=2, max_length=6)
    """The dendrograms to choose from, each as the clusters that its merges make."""

    @check
    def _is_a_set_of_distances(self) -> None:
        count = len(self.positions or self.matrix)
        if count < 3 or (self.positions and self.matrix):
            raise ValueError("give either the positions or the matrix of distances, of at least 3 points")
        if any(len(row) != count or row[at] or min(row) < 0 for at, row in enumerate(self.matrix)):
            raise ValueError("the matrix must be square, with 0 on its diagonal and nothing negative")
        for i, j in combinations(range(len(self.matrix)), 2):
            if self.matrix[i][j] != self.matrix[j][i]:
                raise ValueError(f"the matrix gives two distances between points {i + 1} and {j + 1}")
        if self.member > count:
            raise ValueError(f"member is {self.member}, but there are only {count} points")
        if len({self.linkage, *self.others}) <= len(self.others):
            raise ValueError("a linkage is named twice")
        if self.shapes:
            distances = solver.distances(self.positions, self.matrix)
            if any(
                self.shapes.count(solver.shape_of(distances, name)) != 1
                for name in (self.linkage, *self.others)
            ):
                raise ValueError("the shapes must hold each linkage's dendrogram once")
            for shape in self.shapes:
                by_rank(shape, count)


problem = ProblemType(HierarchyGiven, HierarchyOptions, solver.graph)

POINTS = {"easy": 5, "standard": 5, "hard": 7}
SHAPES = 4


def _distances(rng: Random, count: int) -> Matrix:
    """Draw points in the plane, and give their rounded distances."""
    points = [(rng.uniform(0, 80), rng.uniform(0, 60)) for _ in range(count)]
    return [[Fraction(round(math.dist(a, b))) for b in points] for a in points]


def _rival_shapes(rng: Random, distances: Matrix) -> list[Shape]:
    """The three linkages' dendrograms, and those of blurred distances. All begin with the same merge."""
    shapes = [solver.shape_of(distances, name) for name in get_args(Linkage)]
    if set(shapes[0]) == set(shapes[1]):
        raise Refusal("single and complete linkage give different clusters")
    for _ in range(30):
        distinct = list({tuple(shape): shape for shape in shapes if shape[0] == shapes[0][0]}.values())
        if len(distinct) == SHAPES:
            return list(rng.sample(distinct, SHAPES))
        blurred = [[float(distance) * rng.uniform(0.6, 1.4) for distance in row] for row in distances]
        shapes.append(solver.shape_of(blurred, rng.choice(get_args(Linkage))))
    raise Refusal("there are enough dendrograms to choose from")


@problem.sampler
def sample(rng: Random, options: HierarchyOptions) -> HierarchyGiven:
    count = POINTS[options.difficulty]
    positions = sorted(map(Fraction, rng.sample(range(1, 140), count))) if options.data == "line" else []
    matrix = [] if positions else _distances(rng, count)
    distances = solver.distances(positions, matrix)
    merges = [each.merge for each in solver.agglomerate(distances, options.linkage)]
    at = rng.randint(1, count - 3)
    low, high = merges[at].height, merges[at + 1].height
    if high - low < 4 or merges[0].height < 4:
        raise Refusal("the merges lie well apart")
    compare = options.difficulty != "easy" if options.compare is None else options.compare
    return HierarchyGiven(
        positions=positions,
        matrix=matrix,
        linkage=options.linkage,
        others=[name for name in get_args(Linkage) if compare and name != options.linkage],
        cut=round((low + high) / 2),
        member=rng.choice(merges[at].cluster),
        shapes=_rival_shapes(rng, distances),
    )


@problem.requires
def no_merge_is_tied(has_ties: bool) -> bool:
    return not has_ties


@problem.parts
def parts(distances: Matrix, others: list[str], shapes: list[Shape] | None) -> list[Part]:
    count, letters = len(distances), list(ascii_uppercase[: len(shapes or ())])
    asked = [Part("first_row", 1.5), Part("heights", 2.5, columns=labels("h_#", count - 1))]
    if shapes:
        asked.append(Part("dendrogram", choices=letters, standalone=True))
    asked.append(Part("companions", choices=numbered(count)))
    if others:
        asked.append(Part("other_heights", 3, rows=others, columns=labels("h_#", count - 2, start=2)))
    if others and shapes:
        asked.append(Part("other_dendrograms", items=others, texts=letters, standalone=True))
    return [*asked, Part("sketch", 2, by_hand=True, optional=True)]


def _heights(distances: Matrix, linkage: str, kept: Kept = lambda number: number) -> Vector:
    return [each.merge.height for each in solver.agglomerate(distances, linkage, kept=kept)]


@problem.route("heights")
def each_update_rounded(distances: Matrix, linkage: str, kept: Kept) -> Vector | None:
    return _heights(distances, linkage, kept) if linkage == "average" else None


@problem.route("other_heights")
def each_other_update_rounded(distances: Matrix, others: list[str], kept: Kept) -> Matrix | None:
    return [_heights(distances, name, kept)[1:] for name in others] if "average" in others else None


@problem.mistake("first_row")
def other_linkage(distances: Matrix, linkage: str) -> Vector:
    return solver.first_row(distances, "complete" if linkage == "single" else "single")


@problem.mistake("heights")
def halves_weighed_alike(distances: Matrix, linkage: str) -> Vector | None:
    return _heights(distances, "unweighted") if linkage == "average" else None


@problem.mistake("other_heights")
def sizes_ignored(distances: Matrix, others: list[str]) -> Matrix | None:
    wrong = [_heights(distances, "unweighted" if name == "average" else name)[1:] for name in others]
    return wrong if "average" in others else None


@problem.mistake("companions")
def cut_one_merge_late(merges: Sequence[Merge], cut: Number, member: int) -> frozenset[int] | None:
    late = solver.companions(merges, next((m.height for m in merges if m.height > cut), cut), member)
    return None if late == solver.companions(merges, cut, member) else late


@problem.figure
def candidates(shapes: list[Shape], distances: Matrix) -> Panels:
    return Panels([drawn(by_rank(shape, len(distances)), small=True) for shape in shapes], ascii_uppercase)


@problem.figure
def cut_dendrogram(merges: Sequence[Merge], cut: Number) -> Plot:
    return drawn(merges, small=False, more=[Line(0, 1, -cut, "dashed")])


@problem.figure
def compared(other_merges: Sequence[Sequence[Merge]], others: list[str]) -> Panels:
    return Panels([drawn(merges, small=True) for merges in other_merges], others)
