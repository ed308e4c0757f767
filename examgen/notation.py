"""Values as a person writes them, in LaTeX math. These are the filters and functions of every template."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from fractions import Fraction
from functools import lru_cache
from typing import Any

from markupsafe import Markup

from examgen.precision import WORKING, decimal_text
from solvers.arithmetic import decimals_for
from solvers.formulas.formula import Formula
from solvers.formulas.writing import PRODUCT, as_latex, name_as_latex
from solvers.polynomial import Polynomial
from solvers.values import Number, entries, from_numeral, is_number, shape

LONGEST_DECIMAL = 6
LARGEST_DENOMINATOR = 10**6
_BEFORE_RESULT = ("=", r"\approx", "| $")  # a relation, or a table's cell
_END_OF_RESULT = re.compile(r"\s*(?:\$|\\\\|,\s*\\q?quad|\\end\{aligned)")
_ROUNDED: ContextVar[dict[str, list[Number]] | None] = ContextVar("rounded", default=None)

Style = Callable[[Any], str]


def _exact_decimals(value: Number) -> int | None:
    """How many decimals write the value exactly, if a few do."""
    if type(value) is float:
        short = round(value, WORKING.figures)
        if abs(value - short) > 1e-12 * abs(value):
            return None
        value = from_numeral(str(short))
    return decimals_for(value.denominator, LONGEST_DECIMAL)


def _is_readable_fraction(value: Number) -> bool:
    return type(value) is not float and value.denominator < LARGEST_DENOMINATOR


def _decimal(value: Number) -> str:
    decimals = _exact_decimals(value)
    if decimals == 0:
        return str(round(value))
    if decimals is not None:
        return decimal_text(value, decimals)
    size, power = abs(value), ""
    if float(size) < 1e-4:
        numeral, exponent = f"{float(value):.{WORKING.figures - 1}e}".split("e")
        size, power = size * 10 ** -int(exponent), rf" \times 10^{{{int(exponent)}}}"
    else:
        numeral = WORKING.text(value)
    if (rounded := _ROUNDED.get()) is not None:
        rounded.setdefault(numeral.removeprefix("-"), []).append(size)
    return numeral + power


@contextmanager
def noting_roundings() -> Iterator[dict[str, list[Number]]]:
    """Collect each numeral that is rounded in this block, without its sign, and the values that it stands for."""
    rounded: dict[str, list[Number]] = {}
    token = _ROUNDED.set(rounded)
    try:
        yield rounded
    finally:
        _ROUNDED.reset(token)


def _fraction(value: Number) -> str:
    if not _is_readable_fraction(value):
        return _decimal(value)
    if value.denominator == 1:
        return str(value.numerator)
    sign = "-" if value < 0 else ""
    return rf"{sign}\frac{{{abs(value.numerator)}}}{{{value.denominator}}}"


def _natural_style(value: Any) -> Style:
    """Decimals where they are exact, else fractions; one style for all of a vector or matrix."""
    numbers = value.terms.values() if isinstance(value, Polynomial) else entries(value)
    return _decimal if all(_exact_decimals(n) is not None for n in numbers if is_number(n)) else _fraction


def _write(value: Any, style: Style | None = None) -> str:
    if type(value) is int or isinstance(value, Markup):
        return str(value)
    if type(value) is Fraction and value.denominator == 1:
        return str(value.numerator)
    if type(value) in (Fraction, float):
        return (style or (_fraction if _exact_decimals(value) is None else _decimal))(value)
    if isinstance(value, Formula):
        return value.latex()
    style = style or _natural_style(value)
    if isinstance(value, list):
        rows = (" & ".join(_write(entry, style) for entry in entries(row)) for row in value)
        return r"\begin{bmatrix}" + r" \\ ".join(rows) + r"\end{bmatrix}"
    if isinstance(value, frozenset | set):
        return r"\{" + ", ".join(map(str, sorted(value))) + r"\}" if value else r"\emptyset"
    if isinstance(value, Polynomial):
        monomials = (_monomial(value.variables, powers) for powers in value.terms)
        return _combination(value.terms.values(), monomials, style)
    return style(value)


def _monomial(variables: Sequence[str], powers: Sequence[int]) -> str:
    pairs = zip(map(symbol, variables), powers, strict=True)
    return " ".join(name if power == 1 else f"{name}^{{{power}}}" for name, power in pairs if power)


def _combination(coefficients: Iterable[Number], symbols: Iterable[str], style: Style) -> str:
    terms = []
    for coefficient, name in zip(coefficients, symbols, strict=True):
        if coefficient:
            sign = "-" if coefficient < 0 else ""
            size = "" if name and abs(coefficient) == 1 else style(abs(coefficient))
            terms.append(f"{sign}{size} {name}".strip())
    return _sum(terms)


def _sum(terms: Iterable[str]) -> str:
    return "".join(term if term[0] == "-" else f"+{term}" for term in terms).removeprefix("+") or "0"


def _bracketed(text: str) -> Markup:
    return Markup(rf"\left({text}\right)" if "frac" in text else f"({text})")


def tex(value: Any) -> Markup:
    """A number, vector (as a column), matrix, set or formula, as `<< value >>` prints it."""
    return Markup(_write(value))


def frac(value: Any) -> Markup:
    """Write a value with fractions, even where a decimal would be exact."""
    return Markup(_write(value, _fraction))


def dec(value: Any) -> Markup:
    """Write a value with decimals, rounded to the working precision where they do not end."""
    return Markup(_write(value, _decimal))


def par(value: Any) -> Markup:
    """Write a value to follow an operator: in brackets if it is negative, or a formula of several terms."""
    if isinstance(value, Formula):
        return Markup(as_latex(value.tree, needed=PRODUCT))
    text = _write(value)
    return _bracketed(text) if text[0] == "-" else Markup(text)


def squared(value: Any) -> Markup:
    text = _write(value)
    if re.fullmatch(r"[\d.]+", text):
        return Markup(f"{text}^2")
    return Markup(f"{_bracketed(text)}^2")


def signed(value: Any) -> Markup:
    """`+3` or `-3`: the next term of a sum."""
    text = _write(value)
    return Markup(text if text[0] == "-" else f"+{text}")


def point(values: Iterable[Any]) -> Markup:
    """A vector on one line: `(1, -2)`."""
    items = list(values)
    style = _natural_style(items)
    text = r",\ ".join(_write(item, style) for item in items)
    return _bracketed(text)


def equals(value: Any) -> Markup:
    r"""The end of a line of working: `= 0.5`, `\approx 0.9403` or `= \frac{9}{14} \approx 0.6429`."""
    if _natural_style(value) is _decimal:
        return Markup(f"= {_write(value, _decimal)}")
    exactly = f"= {frac(value)} " if all(map(_is_readable_fraction, entries(value))) else ""
    return Markup(rf"{exactly}\approx {dec(value)}")


def plus(terms: Iterable[Any]) -> Markup:
    """`3 - 2 + 5`."""
    return Markup(_sum(map(_write, terms)))


def times(factors: Iterable[Any]) -> Markup:
    r"""`3 \times (-2)`."""
    return Markup(r" \times ".join(map(par, factors)))


def products(*vectors: Iterable[Any]) -> Markup:
    r"""A dot product written out: `3 \times (-2) + 1 \times 4`."""
    return Markup(" + ".join(map(times, zip(*vectors, strict=True))))


def at(formula: Formula, values: Mapping[str, Number]) -> Markup:
    """A formula with these numbers written in the places of its variables."""
    return Markup(as_latex(formula.tree, lambda name: _write(values[name])))


def linear(coefficients: Iterable[Number], symbols: Iterable[str]) -> Markup:
    """`2 - x + 3 y`, with no `1x`, `0x` or `+ -3`. The symbol "" marks the constant."""
    numbers = list(coefficients)
    return Markup(_combination(numbers, symbols, _natural_style(numbers)))


@lru_cache(maxsize=256)
def symbol(name: str) -> Markup:
    r"""A variable's name as math: `alpha1` gives `\alpha_{1}`."""
    return Markup(name_as_latex(name))


def symbols(name: str, count: int, start: int = 1) -> list[Markup]:
    """`x_1`, `x_2`, …"""
    return [symbol(f"{name}{index}") for index in range(start, start + count)]


def shows_result(working: str, value: Any) -> bool:
    """Whether the working already gives this value as a result: whole, row by row, or entry by entry."""
    if isinstance(value, str):
        return f"**{value}**" in working
    writable = isinstance(value, frozenset | Polynomial | Formula) or all(map(is_number, entries(value)))
    return writable and _is_shown(working, value)


def _is_shown(working: str, value: Any) -> bool:
    if _is_result(working, tex(value)) or _is_result(working, dec(value)):
        return True
    if len(shape(value)) == 1 and any(_is_result(working, point(v)) for v in (value, map(dec, value))):
        return True
    return isinstance(value, list) and all(_is_shown(working, item) for item in value)


def _is_result(working: str, form: str) -> bool:
    start = working.find(form)
    while start >= 0:
        is_whole = _END_OF_RESULT.match(working, start + len(form))
        if is_whole and working[:start].rstrip().endswith(_BEFORE_RESULT):
            return True
        start = working.find(form, start + 1)
    return False


FILTERS = {
    f.__name__: f for f in (tex, frac, dec, par, squared, signed, point, equals, plus, times, symbol, at)
}
FUNCTIONS = {"products": products, "linear": linear, "symbols": symbols, "zip": zip}
