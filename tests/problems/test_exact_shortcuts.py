"""The integer shortcuts give what plain fractions and SymPy give."""

from fractions import Fraction
from operator import mul
from random import Random

import pytest
import sympy

from solvers.linear_algebra import adjugate_of, determinant, dot
from solvers.row_reduction import solutions_of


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
