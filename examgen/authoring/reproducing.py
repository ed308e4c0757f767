"""Keeps printed arithmetic true to its printed numbers.

A solution is worked exactly and rounded only in print, which can give 0.4208 + 0.4208 ≈ 0.8417.
Such a line gets guard digits, 0.42083 + 0.42083, so that its result is still the key.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice, product
from typing import NamedTuple

from examgen.authoring.latex_arithmetic import Side, equations, evaluate
from examgen.precision import WORKING, decimal_text
from solvers.values import Number

MOST_GUARD_DIGITS = 8
MOST_COMBINATIONS = 64
HALF_A_UNIT = 0.501  # a little over, since a result may lie exactly between two roundings
_MATH = re.compile(r"(\$\$?)(.*?)\1", re.DOTALL)


class _Claim(NamedTuple):
    """That one side of an equation comes to the result at its end."""

    side: Side
    result: list[float]
    tolerances: list[float]

    def holds_for(self, tokens: list[str]) -> bool:
        """Say whether these tokens come to the result. What is not plain arithmetic cannot be checked, and passes."""
        values = evaluate(tokens)
        if values is None or len(values) != len(self.result):
            return True
        return all(
            abs(a - b) <= most for a, b, most in zip(values, self.result, self.tolerances, strict=True)
        )


def _texts(side: Side) -> list[str]:
    return [token[0] for token in side]


def _decimals(numeral: str) -> int:
    return len(numeral.partition(".")[2])


def _false_claims(formula: str) -> Iterator[_Claim]:
    for *sides, last in equations(formula):
        if not sides or not (result := evaluate(_texts(last))):
            continue
        units = list(map(WORKING.unit, result))
        is_rounded = formula[: last[0].start()].rstrip().endswith(r"\approx")
        if is_rounded and _texts(last[:-1]) in ([], ["-"]):
            units = [max(units[0], 10.0 ** -_decimals(last[-1][0]))]  # an author may round it further
        for side in sides:
            claim = _Claim(side, result, [HALF_A_UNIT * unit for unit in units])
            if not claim.holds_for(_texts(side)):
                yield claim


def unreproduced(markdown: str) -> Iterator[str]:
    """Describe each piece of arithmetic that does not come to the result printed after it."""
    for _, formula in _MATH.findall(markdown):
        for side, result, _ in _false_claims(formula):
            found, printed = (
                ", ".join(f"{n:.8g}" for n in v or ()) for v in (evaluate(_texts(side)), result)
            )
            yield f"{formula[side[0].start() : side[-1].end()][:200]} comes to {found}, not the printed {printed}"


def _lengthened(texts: list[str], rounded: Mapping[str, Sequence[Number]]) -> Iterator[list[str]]:
    """Yield the tokens with ever more digits. Where two values were rounded alike, each is tried."""
    for extra in range(1, MOST_GUARD_DIGITS + 1):
        ways = [
            sorted({decimal_text(value, _decimals(text) + extra) for value in rounded.get(text, ())})
            or [text]
            for text in texts
        ]
        yield from map(list, islice(product(*ways), MOST_COMBINATIONS))


def with_guard_digits(markdown: str, rounded: Mapping[str, Sequence[Number]]) -> str:
    """Lengthen rounded numbers where a line needs it. `rounded` has the full values of each rounded numeral."""

    def mended(math: re.Match[str]) -> str:
        dollars, formula = math.groups()
        if not any(numeral in formula for numeral in rounded):
            return math[0]
        for claim in reversed(list(_false_claims(formula))):
            attempts = _lengthened(_texts(claim.side), rounded)
            texts = next(filter(claim.holds_for, attempts), _texts(claim.side))
            for token, text in reversed(list(zip(claim.side, texts, strict=True))):
                formula = formula[: token.start()] + text + formula[token.end() :]
        return f"{dollars}{formula}{dollars}"

    return _MATH.sub(mended, markdown) if rounded else markdown
