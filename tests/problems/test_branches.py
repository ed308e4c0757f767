"""A type that holds several tasks in one graph."""

from random import Random

import pytest

from examgen.authoring import Exact, Given, Options, Part, ProblemType
from examgen.authoring.drawing import draw
from solvers.graph import Graph


class Shape(Given):
    side: Exact | None = None
    radius: Exact | None = None


problem = ProblemType(Shape, graph=Graph(branches=True))
problem.sampler(lambda rng, options: Shape(side=rng.randint(4, 9)))
problem.parts(lambda: [Part("square")])
problem.requires(lambda radius: radius > 100)
problem.requires(lambda side: side % 2 == 1)


@problem.step
def square(side):
    return side * side


@problem.step
def diameter(radius):
    return 2 * radius


def test_what_belongs_to_another_task_is_skipped():
    assert problem.solve(Shape(side=3)).steps() == {"square": 9, "diameter": None}
    assert {draw(problem, Options(), Random(seed)).keys["square"].value for seed in range(20)} == {25, 49, 81}


def test_a_task_takes_just_its_own_givens():
    with pytest.raises(ValueError, match="'circle' has no use for side"):
        Shape(side=3).require_only("circle", "radius")
    with pytest.raises(ValueError, match="'square' needs side"):
        Shape().require_only("square", "side")
