"""Polynomials in named variables, with exact coefficients."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from solvers.integers import ZERO, as_integers
from solvers.linear_algebra import dot
from solvers.values import Number


@dataclass(frozen=True)
class Polynomial:
    """A polynomial. `terms` maps the exponents of `variables` to a coefficient; zero terms are dropped."""

    variables: tuple[str, ...]
    terms: dict[tuple[int, ...], Number]

    def __post_init__(self) -> None:
        ordered = sorted(self.terms, key=lambda powers: (sum(powers), powers), reverse=True)
        object.__setattr__(self, "terms", {p: self.terms[p] for p in ordered if self.terms[p]})

    def coefficient(self, *powers: int) -> Number:
        return self.terms.get(powers, ZERO)

    def __call__(self, point: Sequence[Number]) -> Number:
        point = as_integers(list(point))
        monomials = [math.prod(map(pow, point, powers)) for powers in self.terms]
        return dot([ZERO, *self.terms.values()], [0, *monomials])  # the zero keeps a whole value a fraction

    def __str__(self) -> str:
        """As it would be typed: `-1/2*x^2 + 4*x`."""
        text = ""
        for powers, coefficient in self.terms.items():
            factors = [v if p == 1 else f"{v}^{p}" for v, p in zip(self.variables, powers, strict=True) if p]
            if abs(coefficient) != 1 or not factors:
                factors.insert(0, str(abs(coefficient)))
            sign = (" - " if text else "-") if coefficient < 0 else (" + " if text else "")
            text += sign + "*".join(factors)
        return text or "0"
