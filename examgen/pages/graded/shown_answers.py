"""A student's answer, typeset as they wrote it, with its wrong entries boxed."""

import re
from collections.abc import Collection
from fractions import Fraction
from typing import Any

from examgen import notation
from examgen.authoring.keys import Key
from examgen.authoring.kinds.kind import Term
from examgen.typeset.fonts import printable
from examgen.typeset.model import Math, Text
from solvers.values import Number, entries, shape

LONGEST_SHOWN = 300
SHOWN_FIGURES = 7
LONGEST_NUMERAL = 16
LONGEST_TYPESET = 100
_NUMERAL = re.compile(r"-?\d+(?:\.\d+|/[1-9]\d*)?")
_LAYOUT = re.compile(r"[\s\[\](){},;]")


def shown(typed: str, longest: int = LONGEST_SHOWN) -> str:
    """Cut a student's text to a length that fits a table."""
    return typed if len(typed) <= longest else typed[:longest] + "…"


def as_written_and_read(key: Key, typed: str, value: Any, wrong: Collection[int], term: Term) -> list[Text]:
    """Give the answer alone if it was read just as it stands, or else the text and then its reading."""
    text: Text = [printable(shown(typed))]
    if value is None:
        return [text]
    if not key.kind.numeric:
        polynomial = key.kind.comparable(value, key) if key.kind.terms(key) else None
        if polynomial is not None and len(str(polynomial)) <= LONGEST_TYPESET:
            return [text, [Math(str(notation.tex(polynomial)))]]
        echo = key.kind.echo(key, value, term)
        is_same = _LAYOUT.sub("", echo).casefold() == _LAYOUT.sub("", typed).casefold()
        if is_same:
            return [text]
        math = (
            key.kind.echo_math(key, value) if key.kind.variables(key) and len(echo) <= LONGEST_TYPESET else ""
        )
        return [text, [Math(math) if math else printable(shown(echo))]]
    if len(entries(value)) > 2 * max(len(key.band), 4):
        return [text]
    numerals = _NUMERAL.findall(typed)
    if not _LAYOUT.sub("", _NUMERAL.sub("", typed)) and _are_the_entries(numerals, entries(value)):
        return [_typeset(shape(value), list(map(_numeral_tex, numerals)), wrong)]
    return [text, _typeset(shape(value), list(map(_entry_tex, entries(value))), wrong)]


def _are_the_entries(numerals: list[str], read: list[Number]) -> bool:
    if len(numerals) != len(read) or any(len(numeral) > LONGEST_NUMERAL for numeral in numerals):
        return False
    return all(Fraction(numeral) == entry for numeral, entry in zip(numerals, read, strict=True))


def _numeral_tex(numeral: str) -> str:
    return re.sub(r"(\d+)/(\d+)", r"\\frac{\1}{\2}", numeral)


def _entry_tex(entry: Number) -> str:
    if entry is None:
        return r"\ldots"
    is_fraction = type(entry) is not float and 10**SHOWN_FIGURES % entry.denominator
    if is_fraction and len(str(entry)) <= LONGEST_NUMERAL:
        return _numeral_tex(str(entry))
    return re.sub(r"e\+?(-?)0*(\d+)", r" \\times 10^{\1\2}", f"{float(entry):.{SHOWN_FIGURES}g}")


def _typeset(size: tuple[int, ...], cells: list[str], wrong: Collection[int]) -> Text:
    if len(cells) > 1:
        cells = [rf"\boxed{{{cell}}}" if index in wrong else cell for index, cell in enumerate(cells)]
    if len(size) == 2:
        rows = (" & ".join(cells[at : at + size[1]]) for at in range(0, len(cells), size[1]))
        return [Math(r"\begin{bmatrix}" + r" \\ ".join(rows) + r"\end{bmatrix}")]
    return [Math(cells[0] if len(cells) == 1 else "(" + r",\; ".join(cells) + ")")]
