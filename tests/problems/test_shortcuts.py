"""The shortcuts give what the long ways give."""

from fractions import Fraction
from itertools import product
from operator import mul
from random import Random

import pytest
import sympy

from examgen import problems
from examgen.authoring.drawing import draw
from examgen.authoring.rounding import numbers_in
from solvers.linear_algebra import adjugate_of, determinant, dot
from solvers.row_reduction import solutions_of
from solvers.values import each


def numbers(rng, count):
    """Small enough that some matrices are singular, with ints among the fractions."""
    return [
        rng.choice((rng.randint(-1, 1), Fraction(rng.randint(-2, 2), rng.randint(1, 6))))
        for _ in range(count)
    ]


def test_a_dot_product_has_the_value_and_the_type_of_the_plain_sum():
    rng = Random(1)
    for _ in range(500):
        size = rng.randrange(5)
        left, right = numbers(rng, size), numbers(rng, size)
        if size and rng.random() < 0.3:
            left[0] = rng.random()
        found, plain = dot(left, right), sum(map(mul, left, right))
        assert (found, type(found)) == (plain, type(plain))


@pytest.mark.parametrize("size", [1, 2, 3, 4])
def test_small_systems_agree_with_sympy(size):
    rng = Random(size)
    for _ in range(25):
        matrix, right = [numbers(rng, size) for _ in range(size)], numbers(rng, size)
        theirs = sympy.Matrix(matrix)
        assert determinant(matrix) == theirs.det()
        assert sympy.Matrix(adjugate_of(matrix)) == theirs.adjugate()
        point, directions = solutions_of(matrix, right)
        assert len(directions) == size - theirs.rank()
        assert (point is not None) == (theirs.row_join(sympy.Matrix(right)).rank() == theirs.rank())
        if point:
            assert theirs * sympy.Matrix(point) == sympy.Matrix(right)
            assert {*map(type, point)} == {Fraction}


@pytest.mark.parametrize("name", ["gaussian-naive-bayes", "backprop", "tree-pruning", "hmm"])
def test_varying_a_step_gives_what_changing_it_gives(name):
    problem = problems.load(name)
    variant = draw(problem, problem.options().with_story(""), Random(0))
    solution, parts = problem.solve_stored(variant.given), tuple(variant.keys)
    sources = [step for step in problem.graph.leading_to(parts) if numbers_in(solution[step])]
    moved_any = False
    for source, kept in product(sources, [frozenset(), *(frozenset({part}) for part in parts)]):
        varied = solution.varying(source, parts, kept)
        for factor in (0.999, 1.001):
            value = each(lambda entry: entry if type(entry) is int else entry * factor, solution[source])  # noqa: B023
            found, changed = varied(value), solution.changed(source, value, kept)
            assert [found[part] for part in parts] == [changed[part] for part in parts]
            moved_any |= any(found[part] != solution[part] for part in parts if part != source)
    assert moved_any
