"""Polynomials, which are marked exactly and whole."""

from __future__ import annotations

from collections.abc import Callable
from itertools import product
from random import Random
from typing import TYPE_CHECKING, Any

from examgen import notation
from examgen.answers import Reading, read
from examgen.answers.plain import read_plain_polynomial
from examgen.authoring.kinds.kind import Conventions, Kind
from solvers.polynomial import Polynomial
from solvers.values import Number, from_numeral

if TYPE_CHECKING:
    from examgen.authoring.keys import Key

LOWEST_DEGREE_ASKED = 2


class Expression(Kind):
    def holds(self, value: Any) -> bool:
        return isinstance(value, Polynomial)

    def store(self, value: Any) -> Any:
        return [value.variables, [[powers, str(factor)] for powers, factor in value.terms.items()]]

    def load(self, stored: Any) -> Any:
        variables, terms = stored
        return Polynomial(tuple(variables), {tuple(powers): from_numeral(factor) for powers, factor in terms})

    def read(self, typed: str, key: Key, conventions: Conventions) -> Reading:
        plain = read_plain_polynomial(typed, key.value.variables)
        # One term may be a date, or stand for "no answer". Any other form is to be echoed as it was typed.
        if plain and len(plain.terms) > 1 and str(plain).replace(" ", "") == typed.replace(" ", ""):
            return Reading("read", plain)
        return read(typed, "expression", variables=key.value.variables, decimal_mark=conventions.decimal_mark)

    def comparable(self, value: Any, key: Key) -> Any:
        return value.polynomial() if hasattr(value, "polynomial") else super().comparable(value, key)

    def coefficients(self, value: Any, expected: Any) -> list[tuple[Number, Number]]:
        every = value.terms.keys() | expected.terms.keys()
        return [(value.coefficient(*powers), expected.coefficient(*powers)) for powers in every]

    def echo_math(self, key: Key, value: Any) -> str:
        return str(notation.tex(value))

    def terms(self, key: Key) -> list[Polynomial]:
        return [Polynomial(key.value.variables, {powers: 1}) for powers in _monomials(key.value)]

    def gap_numbers(self, key: Key, value: Any) -> list[Number]:
        return [value.coefficient(*powers) for powers in _monomials(key.value)]

    def guess(self, key: Key, rng: Random, number: Callable[[], Number]) -> Any:
        return Polynomial(key.value.variables, {powers: number() for powers in key.value.terms})

    def slip(self, key: Key, rng: Random, slipped: Callable[[Number], Number]) -> Any:
        powers = rng.choice(list(key.value.terms))
        return Polynomial(key.value.variables, {**key.value.terms, powers: slipped(key.value.terms[powers])})


def _monomials(polynomial: Polynomial) -> list[tuple[int, ...]]:
    """List all up to its degree, so that an LMS's gaps do not show which terms it has."""
    degree = max([LOWEST_DEGREE_ASKED, *map(sum, polynomial.terms)])
    every = product(range(degree + 1), repeat=len(polynomial.variables))
    return sorted((powers for powers in every if sum(powers) <= degree), key=lambda p: (sum(p), p))[::-1]


EXPRESSION = Expression("expression")
