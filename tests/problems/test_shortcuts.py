"""The shortcuts give what the long ways give."""

from fractions import Fraction
from itertools import product
from operator import mul
from random import Random

import pytest
import sympy

from examgen import problems
from examgen.authoring.drawing import draw
from examgen.authoring.rounding import Sensitivity, numbers_in
from examgen.precision import WORKING, Rounding
from solvers.graph import Graph, Solution
from solvers.linear_algebra import adjugate_of, determinant, dot
from solvers.row_reduction import solutions_of
from solvers.values import each, same_shape, shape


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


def test_same_shape_agrees_with_shape():
    values = [1, None, [], [1], [1, 2], [[]], [[1]], [[1, 2]], [[1], [2]], [[[1]]], [[], []], (1, 2)]
    for first, second in product(values, values):
        assert same_shape(first, second) == (shape(first) == shape(second))


def test_changed_copies_share_what_the_change_cannot_move_and_keep_a_step_that_was_never_worked():
    graph, worked = Graph(), []

    @graph.step
    def double(x):
        worked.append(x)
        return 2 * x

    @graph.step
    def total(double, y):
        return double + y

    solution = Solution(graph, {"x": 1, "y": 10})
    assert solution.changed("x", 5, keep=["double"])["total"] == 12
    assert [solution.changed("y", y)["total"] for y in (20, 30)] == [22, 32]
    assert worked == [1]
    assert solution.changed("x", 5).changed("y", 0)["total"] == 10
    assert solution["total"] == 12


@pytest.mark.parametrize("name", ["gaussian-naive-bayes", "backprop", "svm"])
def test_a_band_does_not_depend_on_the_roundings_asked_before(name):
    problem = problems.load(name)
    variant = draw(problem, problem.options().with_story(""), Random(0))
    solution, roundings = problem.solve_stored(variant.given), [Rounding(2, 0), WORKING, Rounding(None, 2)]
    shared = Sensitivity(solution, variant.keys, variant.keys)
    for rounding in roundings:
        alone = Sensitivity(solution, variant.keys, variant.keys).bands(rounding, {})
        assert any(map(any, alone.values()))
        assert shared.bands(rounding, {}) == {part: pytest.approx(band) for part, band in alone.items()}


@pytest.mark.parametrize("name", sorted(set(problems.built_in()) - {"fixed", "calculated"}))
def test_stored_givens_are_read_as_if_they_were_checked(name):
    problem = problems.load(name)
    given = draw(problem, problem.options().with_story(""), Random(0)).given
    assert problem.solve_stored(given) == vars(problem.given.model_validate(given))
