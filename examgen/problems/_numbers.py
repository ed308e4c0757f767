"""Givens that are made of numbers, and drawing them. A `Real` is bounded, so that no float overflows."""

from random import Random
from typing import Annotated

from pydantic import Field

from examgen.authoring import Data, Exact, Table
from examgen.authoring.givens import checked_by
from solvers.values import Matrix, Number, entries

LARGEST = 10**6


def _moderate(number: Number) -> Number:
    if abs(number.numerator) > LARGEST * number.denominator:
        raise ValueError(f"numbers must lie between -{LARGEST} and {LARGEST}")
    return number


def _positive(number: Number) -> Number:
    if number <= 0:
        raise ValueError("should be greater than 0")
    return number


def _rectangular(rows: Matrix) -> Matrix:
    if not rows[0] or any(len(row) != len(rows[0]) for row in rows):
        raise ValueError("all rows need the same number of entries, and at least one")
    return rows


def _numeric(table: Table) -> Table:
    for number in entries(table.numbers()):
        _moderate(number)
    return table


Pair = Annotated[list[Exact], Field(min_length=2, max_length=2)]
Triple = Annotated[list[Exact], Field(min_length=3, max_length=3)]
Real = Annotated[Exact, checked_by(_moderate)]
Rate = Annotated[Real, checked_by(_positive)]
Rows = Annotated[list[list[Real]], Field(min_length=1), checked_by(_rectangular)]
NumericData = Annotated[Data, checked_by(_numeric)]


def either_sign(rng: Random, least: int, most: int) -> int:
    """Draw a whole number whose size lies between these two."""
    return rng.choice((-1, 1)) * rng.randint(least, most)


def check_classified(data: Table, classes: tuple[int, int], most_features: int, query: Matrix) -> None:
    """A table of features with one of two classes in its last column, and rows to classify."""
    features = len(data.columns) - 1
    if not 1 <= features <= most_features:
        raise ValueError(f"the data need 1 to {most_features} features and a class")
    for number, row in enumerate(data.numbers(), 1):
        if row[-1] not in classes:
            raise ValueError(f"row {number}: the class must be {classes[0]} or {classes[1]}, not {row[-1]}")
    if any(len(row) != features for row in query):
        raise ValueError(f"each query row needs {features} number(s), one per feature")
