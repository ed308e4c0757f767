"""Bounds on what an author's step may spend on a student's formula, since SymPy has none of its own."""

import math
import sys
import time
from collections.abc import Callable
from importlib import import_module
from typing import Any

from solvers.formulas.tree import REPEATED, Node
from solvers.values import Refusal

MOST_NODES = 400
MOST_LINES = 12_000_000  # counted, so that a slow or busy machine gives the same marks
MOST_SECONDS = 8  # of CPU, for the few lines that each take long, as on huge integers
LARGEST_DEGREE = 2000
LARGEST_NUMBER = 10**20
LARGEST_RATE = 10**5  # to SymPy, exp(k*x) is a polynomial of degree k in exp(x)
_TYPICAL_VALUE = 20
_GROWING = ("^", "exp", "factorial", "gamma", "binomial", "sinh", "cosh", *REPEATED)


class TooMuchWork(Refusal):
    """A student's formula is beyond what later steps can be worked from."""


class _Spent(BaseException):
    """No `except Exception` in a library can swallow it."""


def require_tame(tree: Node) -> None:
    """Refuse what could make one enormous integer, which no count of lines can interrupt."""
    parts = list(tree.walk())
    if len(parts) > MOST_NODES or _height(tree) > 3 or _degree(tree) > LARGEST_DEGREE:
        raise TooMuchWork("the formula is too large to work on")
    if any(
        max(p.value.numerator, p.value.denominator) > LARGEST_NUMBER for p in parts if p.operation == "number"
    ):
        raise TooMuchWork("the formula has too long a number to work on")
    if any(_rate(part) > LARGEST_RATE for part in parts if part.operation in ("exp", "sigmoid", "tanh")):
        raise TooMuchWork("the formula grows too fast to work on")


def _rate(tree: Node) -> int:
    """The largest numerator or denominator that its numbers can make together."""
    if tree.operation == "number":
        return int(max(tree.value.numerator, tree.value.denominator))
    rates = [_rate(operand) for operand in tree.operands]
    return math.prod(rates) if tree.operation in ("*", "/") else max(rates, default=1)


def _height(tree: Node) -> int:
    """Of its tallest tower of exponents."""
    heights = [_height(operand) for operand in tree.operands]
    if tree.operation in _GROWING and tree.operands[-1].operation != "number":
        heights[-1] += 1
    return max(heights, default=0)


def _degree(tree: Node) -> float:
    """Roughly, to what power it raises its variables and numbers."""
    degrees = [_degree(operand) for operand in tree.operands]
    if tree.operation in _GROWING and tree.operation not in ("exp", "sinh", "cosh"):
        return max(degrees) * max(_size(tree.operands[-1]), 1)
    return sum(degrees) if tree.operation in ("*", "/") else max(degrees, default=1)


def _size(tree: Node) -> float:
    """Roughly, how large it is when its variables are of a typical size."""
    if not tree.operands:
        return float(max(tree.value, 1 / (tree.value or 1))) if tree.operation == "number" else _TYPICAL_VALUE
    sizes = [min(max(_size(operand), 1), LARGEST_DEGREE) for operand in tree.operands]
    if tree.operation in _GROWING:
        return float(max(sizes[0], 3) ** min(sizes[-1], _TYPICAL_VALUE))
    return sizes[0] * sizes[-1] if tree.operation in ("*", "/", "dot") else sum(sizes)


def within_budget(function: Callable[[], Any]) -> Any:
    """Call a function that works on a student's formula. Raises TooMuchWork."""
    import_module("sympy")  # which must neither count nor be cut short
    remaining, deadline = MOST_LINES, time.thread_time() + MOST_SECONDS

    def count(*_: object) -> Any:
        nonlocal remaining
        remaining -= 1
        if remaining < 0 or (not remaining % 256 and time.thread_time() > deadline):
            raise _Spent
        return count

    outer = sys.gettrace()
    sys.settrace(count)
    try:
        return function()
    except _Spent:
        raise TooMuchWork("the formula takes too long to work on") from None
    except Refusal:
        raise
    except Exception as error:  # SymPy has many of its own, for formulas that it cannot handle
        raise TooMuchWork("the formula cannot be worked on") from error
    finally:
        sys.settrace(outer)
