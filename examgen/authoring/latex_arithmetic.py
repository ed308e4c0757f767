"""Works out LaTeX arithmetic from its printed numbers, as a reader with a calculator would."""

import math
import re
from collections.abc import Callable, Iterator
from operator import add, sub

from solvers.linear_algebra import product
from solvers.values import Matrix, Number, each, entries, shape, shaped_like

_TOKEN = re.compile(
    r"""
      (?P<skipped> \s+ | \\\\\s*&(?:\s*\\quad)? | \\[ ,;!] | \{\} | \\(?:left|right)(?![a-z|]) )
    | \d+(?:,\d+)+ | \d+(?:\.\d+)? | \\(?:begin|end)\{\w+\} | \\(?:left|right)\| | \\log_2 | \\[a-zA-Z]+ | \\?.
    """,
    re.VERBOSE,
)
_BRACKETS = {"(": ")", "[": "]", "{": "}", r"\left|": r"\right|", r"\lfloor": r"\rfloor"}
_MATRICES = ("bmatrix", "vmatrix", "pmatrix", "array")
_OPENING = {*_BRACKETS, r"\{", *(rf"\begin{{{name}}}" for name in _MATRICES)}
_CLOSING = {*_BRACKETS.values(), r"\}", *(rf"\end{{{name}}}" for name in _MATRICES)}
_BETWEEN_EQUATIONS = {
    *(r"\\", ",", ";", ":", "<", ">", r"\le", r"\ge", r"\quad", r"\qquad", r"\Rightarrow", r"\leftarrow"),
    *(rf"\{edge}{{{name}}}" for edge in ("begin", "end") for name in ("aligned", "gathered", "cases")),
}
_AFTER_TERM = {"", "+", "-", ",", "&", r"\\", *_CLOSING}
_FUNCTIONS: dict[str, Callable[[Number], float]] = {
    r"\sqrt": math.sqrt,
    r"\ln": math.log,
    r"\log_2": math.log2,
    r"\exp": math.exp,
    r"\tanh": math.tanh,
    r"\sigma": lambda z: 1 / (1 + math.exp(-z)),
    r"\max": lambda values: max(entries(values)),
    r"\min": lambda values: min(entries(values)),
}
_CONSTANTS = {"e": math.e, r"\pi": math.pi}

Side = list[re.Match[str]]
"""The tokens of one side of an equation."""


def equations(formula: str) -> Iterator[list[Side]]:
    r"""Yield each chain of sides joined by `=` or `\approx`. A line that starts with `&` continues the last."""
    sides: list[Side] = [[]]
    depth = 0
    for token in _TOKEN.finditer(formula):
        text = token[0]
        if token.lastgroup or (text == "&" and not depth):
            continue
        depth += (text in _OPENING) - (text in _CLOSING)
        if not depth and text in ("=", r"\approx"):
            sides.append([])
        elif not depth and text in _BETWEEN_EQUATIONS:
            yield sides
            sides = [[]]
        else:
            sides[-1].append(token)
    yield sides


def evaluate(tokens: list[str]) -> list[float] | None:
    """The entries of a number, vector or matrix. None if the tokens hold anything but plain arithmetic."""
    calculator = _Calculator(tokens)
    try:
        value = calculator.sum()
        calculator.expect("")
        return list(map(float, entries(value)))
    except (ValueError, TypeError, ArithmeticError, RecursionError):
        return None


class _Calculator:
    """Works out tokens by recursive descent.

    Values are floats, or matrices as lists of rows. It raises ValueError or TypeError at anything else.
    """

    def __init__(self, tokens: list[str]) -> None:
        self.waiting = ["", *reversed(tokens)]

    def accept(self, *texts: str) -> str:
        return self.waiting.pop() if self.waiting[-1] in texts else ""

    def expect(self, text: str) -> None:
        if self.waiting.pop() != text:
            raise ValueError(text)

    def sum(self) -> Number:
        value = _multiply(-1.0, self.term()) if self.accept("+", "-") == "-" else self.term()
        while sign := self.accept("+", "-"):
            other = self.term()
            if shape(value) != shape(other):
                raise ValueError("shapes differ")
            value = shaped_like(value, list(map(add if sign == "+" else sub, entries(value), entries(other))))
        return value

    def term(self) -> Number:
        value = self.power()
        while self.waiting[-1] not in _AFTER_TERM:
            divides = self.accept(r"\times", r"\cdot", r"\div", "/") in (r"\div", "/")
            value = _multiply(value, 1 / self.power() if divides else self.power())
        return value

    def power(self) -> Number:
        base = self.atom()
        return math.pow(base, self.atom()) if self.accept("^") else base

    def atom(self) -> Number:
        token = self.waiting.pop()
        if token[:1].isdigit():
            return float(token)
        if token in _CONSTANTS:
            return _CONSTANTS[token]
        if token in _FUNCTIONS:
            return _FUNCTIONS[token](self.atom())
        if token in (r"\frac", r"\dfrac", r"\tfrac"):
            return self.atom() / self.atom()
        if token == r"\begin{bmatrix}":
            return self.matrix()
        if token not in _BRACKETS:
            raise ValueError(token)
        items = self.row(",")
        self.expect(_BRACKETS[token])
        value: Number = items[0] if len(items) == 1 else [items]
        if token == r"\left|":
            return abs(value)
        return math.floor(value) if token == r"\lfloor" else value

    def row(self, separator: str) -> list[Number]:
        items = [self.sum()]
        while self.accept(separator):
            items.append(self.sum())
        return items

    def matrix(self) -> Matrix:
        rows = [self.row("&")]
        while self.accept(r"\\"):
            rows.append(self.row("&"))
        self.expect(r"\end{bmatrix}")
        return rows


def _multiply(left: Number, right: Number) -> Number:
    if not isinstance(left, list):
        return each(lambda entry: left * entry, right)
    if not isinstance(right, list):
        return _multiply(right, left)
    if len(left[0]) != len(right):
        raise ValueError("shapes do not fit")
    return product(left, right)
