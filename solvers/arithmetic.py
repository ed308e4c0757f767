"""Arithmetic that is exact wherever the result is rational, and bounded in cost."""

import math
import operator
from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache

from solvers.activations import exponential, tanh
from solvers.values import Number

MAX_BITS = 2048  # of a numerator or denominator
MAX_MAGNITUDE = 10**300
MAX_FACTORIAL = 160


@lru_cache(maxsize=4096)
def decimals_for(denominator: int, most: int) -> int | None:
    """Count the decimals that write a fraction with this denominator exactly, if no more than `most` do."""
    if pow(10, most, denominator):
        return None
    return next(decimals for decimals in range(most + 1) if 10**decimals % denominator == 0)


def _bits(number: Fraction) -> int:
    above, below = number.as_integer_ratio()
    return max(above.bit_length(), below.bit_length())


def bounded(number: Number) -> Number:
    bits = 0 if isinstance(number, float) else _bits(number)
    if 0 < bits < MAX_MAGNITUDE.bit_length():  # fractions are slow to compare
        return number
    if bits > MAX_BITS or not abs(number) <= MAX_MAGNITUDE:
        raise OverflowError("too large a number")
    return number


def _power(base: Number, exponent: Number) -> Number:
    if isinstance(base, float) or isinstance(exponent, float):
        return math.pow(base, exponent)
    degree = exponent.denominator
    if degree > 1:
        if base < 0 and degree % 2:
            return (-1) ** (exponent.numerator % 2) * _power(-base, exponent)
        if degree > 12:
            return math.pow(base, exponent)
        root = Fraction(*(round(math.pow(part, 1 / degree)) for part in (base.numerator, base.denominator)))
        if root**degree != base:
            return math.pow(base, exponent)
        base = root
    if abs(exponent.numerator) * max(_bits(base) - 1, 1) > MAX_BITS:
        raise OverflowError("too large a power")
    return Fraction(base) ** exponent.numerator


def _logarithm(base: Number, number: Number) -> Number:
    result = math.log(number, base)
    whole = round(result)
    exact = math.isclose(result, whole) and _power(base, Fraction(whole)) == number
    return Fraction(whole) if exact else result


def _factorial(number: Number) -> Number:
    if number > MAX_FACTORIAL:
        raise OverflowError("too large a factorial")
    return math.gamma(number + 1) if number % 1 else Fraction(math.factorial(int(number)))


CONSTANTS = {"e": math.e, "pi": math.pi}
OPERATIONS: dict[str, Callable[..., Number]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "^": _power,
    "negative": operator.neg,
    "sqrt": lambda number: _power(number, Fraction(1, 2)),
    "cbrt": lambda number: _power(number, Fraction(1, 3)),
    "exp": exponential,
    "ln": lambda number: _logarithm(math.e, number),
    "log2": lambda number: _logarithm(Fraction(2), number),
    "log10": lambda number: _logarithm(Fraction(10), number),
    "abs": abs,
    "tanh": tanh,
    "sigmoid": lambda number: 1 / (1 + exponential(-number)),
    "relu": lambda number: max(number, Fraction(0)),
    "sign": lambda number: Fraction((number > 0) - (number < 0)),
    "step": lambda number: Fraction(number > 0),
    "floor": lambda number: Fraction(math.floor(number)),
    "ceil": lambda number: Fraction(math.ceil(number)),
    "max": max,
    "min": min,
    "factorial": _factorial,
    "gamma": lambda number: _factorial(number - 1),
    "binomial": lambda n, k: _factorial(n) / _factorial(k) / _factorial(n - k),
    **{name: getattr(math, name) for name in ("sin", "cos", "tan", "sinh", "cosh", "erf")},
    **{f"arc{name}": getattr(math, f"a{name}") for name in ("sin", "cos", "tan")},
}


def apply(operation: str, *numbers: Number) -> Number:
    """Work one operation. Too large a result is an OverflowError; none is a ZeroDivisionError or ValueError."""
    return bounded(OPERATIONS[operation](*numbers))
