"""A shortcut past the grammar for the plain numbers, vectors, matrices and polynomials that most answers are."""

import re
from fractions import Fraction
from functools import lru_cache
from typing import Any

from examgen.answers.reading import MAX_ENTRIES, Grammar
from solvers.polynomial import Polynomial
from solvers.values import from_numeral

LONGEST_POLYNOMIAL = 300  # characters
MOST_FACTORS = 2

_WHOLE = r"(?:0|[1-9][0-9]{0,29})"
NUMBER = rf"-?(?:{_WHOLE}/[1-9][0-9]{{0,29}}|(?:{_WHOLE}?\.[0-9]{{1,30}}|{_WHOLE})(?:[eE][-+]?[0-9]{{1,2}})?)"

is_plain_number = re.compile(NUMBER).fullmatch
_is_set = re.compile(r"\{(?:0|[1-9][0-9]{0,5})(?:, ?(?:0|[1-9][0-9]{0,5}))*\}").fullmatch
_SIGN = re.compile(r" ?([-+]) ?")
_TERM = re.compile(r"([1-9][0-9]{0,8}(?:/[1-9][0-9]{0,8})?|0)(?:\*(.+))?|(.+)")


def read_plain(typed: str, kind: Grammar) -> Any:
    """The value, or None if the grammar has to decide."""
    try:
        return _plain(typed, kind)
    except ValueError:
        return None


@lru_cache(maxsize=65536)
def _number(text: str) -> Fraction:
    """Raises ValueError, so that only plain numbers, which are short, are remembered."""
    if not is_plain_number(text := text.removeprefix(" ")):
        raise ValueError
    return from_numeral(text)


def _plain(typed: str, kind: Grammar) -> Any:
    if kind == "number":
        return _number(typed)
    if typed.count(",") >= MAX_ENTRIES:
        return None
    if kind == "vector" and typed[:1] + typed[-1:] in ("[]", "()"):
        return list(map(_number, typed[1:-1].split(",")))
    if kind == "matrix" and typed[:2] + typed[-2:] == "[[]]":
        rows = [list(map(_number, row.split(","))) for row in typed[2:-2].replace("], [", "],[").split("],[")]
        return rows if len(set(map(len, rows))) == 1 else None
    if kind == "set" and _is_set(typed):
        return frozenset(map(int, typed[1:-1].split(",")))
    return None


def read_plain_polynomial(typed: str, variables: tuple[str, ...]) -> Polynomial | None:
    """Read a sum of terms such as `-3/4*x*y` or `x^2`, or give None if the grammar has to decide."""
    if len(typed) > LONGEST_POLYNOMIAL:
        return None
    _, *pieces = _SIGN.split(typed if typed.startswith("-") else f"+{typed}")
    terms = {}
    for sign, term in zip(pieces[::2], pieces[1::2], strict=True):
        if not (match := _TERM.fullmatch(term)):
            return None
        powers = _powers_in(match[2] or match[3] or "", variables)
        if powers is None or powers in terms:
            return None
        terms[powers] = from_numeral(sign.strip("+") + (match[1] or "1"))
    return Polynomial(variables, terms)


@lru_cache(maxsize=1024)
def _powers_in(monomial: str, variables: tuple[str, ...]) -> tuple[int, ...] | None:
    factors = monomial.split("*") if monomial else []
    if len(factors) > MOST_FACTORS or any(factor.removesuffix("^2") not in variables for factor in factors):
        return None
    return tuple(factors.count(name) + 2 * factors.count(f"{name}^2") for name in variables)
