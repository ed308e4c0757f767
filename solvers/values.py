"""The values that steps pass to each other."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import Any, TypeAlias

# Steps run on exact givens, on floats and on students' answers, so their arithmetic takes any of the three.
Number: TypeAlias = Any
Vector: TypeAlias = list[Number]
Matrix: TypeAlias = list[list[Number]]
Kept: TypeAlias = Callable[[Number], Number]
"""Rounds a number as a student does who writes it down."""


class Refusal(ValueError):
    """The givens have no solution of the kind asked for. The message says why."""


# Bounded, because reading 1e999999999 would work out the power.
_NUMERAL = re.compile(
    r"\s*[+-]?(\d{1,30}/0{0,9}[1-9]\d{0,29}|(\d{1,30}\.?\d{0,30}|\.\d{1,30})([eE][+-]?\d\d?)?)\s*"
)


@lru_cache(maxsize=32768)
def exact(text: str) -> Fraction:
    """The number that an integer, a decimal or a fraction spells."""
    if not _NUMERAL.fullmatch(text):
        raise Refusal(f"{text[:40]!r} is not a number")
    return from_numeral(text)


@lru_cache(maxsize=65536)
def from_numeral(text: str) -> Fraction:
    """Read a numeral that examgen wrote, which needs no bound."""
    whole, _, decimals = text.partition(".")
    if decimals.isdecimal():  # twice as quick as the general reader
        return Fraction(int(whole + decimals), 10 ** len(decimals))
    above, _, below = text.partition("/")
    return Fraction(int(above), int(below)) if below.isdecimal() else Fraction(text)


def as_float(number: Number) -> float:
    """Do as `float` does, in a third of the time for a fraction."""
    if type(number) is not Fraction:
        return float(number)
    above, below = number.as_integer_ratio()
    return above / below


def gap_between(first: Number, second: Number) -> float:
    """Give `abs(float(first - second))`, without the cost of making a fraction."""
    if type(second) is float:
        return abs(as_float(first) - second)
    if type(first) is float:
        return abs(first - as_float(second))
    (a, b), (c, d) = first.as_integer_ratio(), second.as_integer_ratio()
    gap: float = abs(a * d - c * b) / (b * d)
    return gap


@dataclass(frozen=True)
class Table:
    """Data as typed. The last column is the target, where there is one."""

    columns: list[str]
    rows: list[list[str]]

    def column(self, name: str) -> list[str]:
        index = self.columns.index(name)
        return [row[index] for row in self.rows]

    def numbers(self) -> Matrix:
        try:
            return [[exact(cell) for cell in row] for row in self.rows]
        except Refusal as refusal:
            cells = (
                (n, *pair)
                for n, row in enumerate(self.rows, 1)
                for pair in zip(self.columns, row, strict=True)
            )
            number, column = next((n, column) for n, column, cell in cells if not _NUMERAL.fullmatch(cell))
            raise Refusal(f"row {number}, column {column}: {refusal}") from None


def is_number(value: object) -> bool:
    return type(value) in (Fraction, float) or (hasattr(value, "denominator") and type(value) is not bool)


def entries(value: Any) -> list[Any]:
    """A vector's or matrix's entries in reading order. Anything else is its own single entry."""
    if type(value) is not list:
        return [value]
    if value and type(value[0]) is list:
        flat = []
        for row in value:
            flat += row if type(row) is list and row and type(row[0]) is not list else entries(row)
        return flat
    return value


def floats_of(value: Any) -> list[float]:
    return [entry if type(entry) is float else as_float(entry) for entry in entries(value)]


def shape(value: Any) -> tuple[int, ...]:
    if type(value) is not list:
        return ()
    return (len(value), *shape(value[0])) if value and type(value[0]) is list else (len(value),)


def same_shape(first: Any, second: Any) -> bool:
    """Say `shape(first) == shape(second)`, in a third of the time."""
    while type(first) is list and type(second) is list:
        if len(first) != len(second) or not first:
            return len(first) == len(second)
        first, second = first[0], second[0]
    return type(first) is not list and type(second) is not list


def each(function: Callable[[Any], Any], value: Any) -> Any:
    """Apply a function to every entry, keeping the shape."""
    if type(value) is not list:
        return function(value)
    return [each(function, item) if type(item) is list else function(item) for item in value]


def shaped_like(model: Any, flat: list[Any]) -> Any:
    """The inverse of `entries`."""
    if type(model) is list and model and type(model[0]) is not list and len(model) == len(flat):
        return list(flat)
    return _filled(model, iter(flat))


def _filled(model: Any, remaining: Iterator[Any]) -> Any:
    if type(model) is not list:
        return next(remaining)
    return [_filled(item, remaining) if type(item) is list else next(remaining) for item in model]
