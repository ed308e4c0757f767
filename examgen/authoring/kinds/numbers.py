"""Numbers, vectors and matrices, which are marked entry by entry."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Sequence
from fractions import Fraction
from random import Random
from typing import TYPE_CHECKING, Any, Literal

from markupsafe import Markup

from examgen import notation
from examgen.answers import Reading, from_grid, is_date_serial, read, show, to_grid
from examgen.answers.cleaning import clean
from examgen.authoring.kinds.kind import Boxes, Conventions, Kind, Term
from examgen.precision import Precision, Rounding
from solvers.values import Number, each, entries, from_numeral, is_number, same_shape, shape, shaped_like

if TYPE_CHECKING:
    from examgen.authoring.keys import Key

ECHOED_FIGURES = 7
LONGEST_FRACTION = 13  # characters


class Numbers(Kind):
    numeric = True
    grammar: Literal["number", "vector", "matrix"]
    dimensions: int

    def holds(self, value: Any) -> bool:
        return len(shape(value)) == self.dimensions and all(map(is_number, entries(value)))

    def store(self, value: Any) -> Any:
        return each(lambda entry: entry if type(entry) in (int, float) else str(entry), value)

    def load(self, stored: Any) -> Any:
        if type(stored) is not list:
            return from_numeral(stored) if type(stored) is str else stored
        if stored and type(stored[0]) is list:
            return list(map(self.load, stored))
        return [from_numeral(entry) if type(entry) is str else entry for entry in stored]

    def read(self, typed: str, key: Key, conventions: Conventions) -> Reading:
        return read(
            typed, self.grammar, decimal_mark=conventions.decimal_mark, evaluated=conventions.evaluated
        )

    def doubt(self, key: Key, value: Any, typed: str) -> str:
        """Catch 15% for a key of 15, where the question may count in percent."""
        has_percent = "%" in (typed if typed.isascii() else clean(typed))
        if not has_percent or value == key.value or value in key.leeway.accepted:
            return ""
        return "percent" if value == each(lambda entry: entry / Fraction(100), key.value) else ""

    def matches(
        self, key: Key, value: Any, target: Any, band: list[float], precision: Precision
    ) -> list[bool]:
        if not self.dimensions:
            return [precision.accepts(value, target, band[0], key.exact)]
        rows = zip(entries(value), entries(target), band, strict=True)
        return [a is b or precision.accepts(a, b, slack, key.exact) for a, b, slack in rows]

    def written(self, key: Key, value: Any, rounding: Rounding) -> str:
        if key.exact:
            return show(value)
        return _listed(lambda n: show(n) if rounding.rounded(n) == n else _decimal(n, rounding), value)

    def echo(self, key: Key, value: Any, term: Term) -> str:
        return _listed(_echoed, value)

    def stated(self, key: Key, rounding: Rounding, term: Term) -> str:
        exactly, in_decimals = _forms_stated(key, rounding)
        forms = [show(key.value)] if exactly else []
        if in_decimals:
            forms.append(_listed(lambda entry: _decimal(entry, rounding), key.value))
        return " ≈ ".join(forms)

    def stated_markdown(self, key: Key, rounding: Rounding, term: Term) -> Markup:
        value = key.value[0] if shape(key.value) == (1,) else key.value
        write = notation.point if len(shape(value)) == 1 else notation.tex
        exactly, in_decimals = _forms_stated(key, rounding)
        forms = [write(value)] if exactly else []
        if in_decimals:
            forms.append(write(each(lambda entry: Markup(_decimal(entry, rounding)), value)))
        return Markup("$" + r" \approx ".join(dict.fromkeys(forms)) + "$")

    def from_boxes(self, texts: Sequence[str], size: tuple[int, ...]) -> str:
        if not any(text.strip() for text in texts):
            return ""
        across = size[-1] if size else 1
        return from_grid([list(texts[at : at + across]) for at in range(0, len(texts), across)], self.grammar)

    def to_boxes(self, typed: str, size: tuple[int, ...]) -> list[str] | None:
        cells = to_grid(typed, self.grammar, *(1, 1, *size)[-2:])
        return None if cells is None else entries(cells)

    def gap_numbers(self, key: Key, value: Any) -> list[Number]:
        return entries(value)

    def guess(self, key: Key, rng: Random, number: Callable[[], Number]) -> Any:
        return each(lambda entry: int(number()) if type(entry) is int else number(), key.value)

    def slip(self, key: Key, rng: Random, slipped: Callable[[Number], Number]) -> Any:
        flat = list(entries(key.value))
        index = rng.randrange(len(flat))
        others = [entry for entry in flat if entry != flat[index]]
        flat[index] = rng.choice(others) if key.conclusion and others else slipped(flat[index])
        return shaped_like(key.value, flat)


class Scalar(Numbers):
    boxes = Boxes.NUMBER
    grammar = "number"
    dimensions = 0

    def doubt(self, key: Key, value: Any, typed: str) -> str:
        return "date" if is_date_serial(value, key.value) else super().doubt(key, value, typed)


class Vector(Numbers):
    boxes = Boxes.ROW
    grammar = "vector"
    dimensions = 1

    def doubt(self, key: Key, value: Any, typed: str) -> str:
        """Catch the right entries in a form of their own, such as 20x24 for a size."""
        if same_shape(value, key.value):
            return super().doubt(key, value, typed)
        return "rows" if re.findall(r"-?[\d.]+", typed) == list(map(show, key.value)) else ""


class Matrix(Numbers):
    boxes = Boxes.GRID
    grammar = "matrix"
    dimensions = 2


def _forms_stated(key: Key, rounding: Rounding) -> tuple[bool, bool]:
    """Decide whether a key is stated exactly, and whether in decimals: the one rule for every page.

    It is in decimals as the paper asks, after the fractions if those are short. An exact part has only those.
    """
    numbers = entries(key.value)
    if float in map(type, numbers) or all(rounding.rounded(entry) == entry for entry in numbers):
        return False, True
    return key.exact or all(len(show(entry)) <= LONGEST_FRACTION for entry in numbers), not key.exact


def _listed(write: Callable[[Any], str], value: Any) -> str:
    return str(each(write, value)).replace("'", "")


def _decimal(entry: Number, rounding: Rounding) -> str:
    if type(entry) is int:
        return str(entry)
    text = rounding.text(entry)
    is_whole_value = math.isclose(rounding.rounded(entry), entry, rel_tol=1e-12)
    return text.rstrip("0").rstrip(".") if "." in text and is_whole_value else text


def _echoed(entry: Any) -> str:
    """Keep a decimal as one. Give a fraction with its value, which shows a misplaced bracket."""
    if entry is None:
        return "□"
    exactly, decimal = show(entry), f"{float(entry):.{ECHOED_FIGURES}g}"
    if isinstance(entry, float):
        return decimal
    if "/" not in exactly:
        return exactly
    return decimal if entry == from_numeral(decimal) else f"{exactly} ≈ {decimal}"


NUMBER, VECTOR, MATRIX = Scalar("number"), Vector("vector"), Matrix("matrix")
