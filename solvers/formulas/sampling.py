"""The points at which formulas are compared. They depend on the variables alone, so a mark never varies."""

import hashlib
from fractions import Fraction
from functools import lru_cache
from typing import Any, TypeAlias

from solvers.formulas.matrices import transposed
from solvers.formulas.variables import Size, Variable

# Each point in turn draws its unbounded variables from one of these. A likelihood needs the first;
# a hinge or an absolute value shows only in the others.
SPANS = ((0, 1), (-2, 2), (0, 4), (-1, 1), (-8, 8), (0, 1), (-3, 3), (0, 20), (-4, 0), (-150, 150), (0, 1500))
NEAR = 8
_STEPS = 1_000_003  # a prime, so that no sample is a round number


Coordinate: TypeAlias = tuple[object, ...]
"""One number of a point: its variable's name, then any indices, row and column."""


class Point:
    """A value for every variable, member and index, made when it is first asked for."""

    def __init__(self, variables: tuple[Variable, ...], serial: int, share: Fraction = Fraction(0)) -> None:
        self.serial = serial
        self.share = share
        self.declared = variables
        self.reals: dict[Coordinate, tuple[str, Fraction]] = {}
        """The domain and value of each real number that has been asked for."""
        self.span = SPANS[serial % len(SPANS)]
        self.variables = {(variable.name, bool(variable.indices)): variable for variable in variables}
        self.sizes = {size for variable in variables for size in variable.sizes}
        self._values: dict[tuple[str, tuple[int, ...]], Any] = {}

    @property
    def is_positive(self) -> bool:
        """Whether every variable without a stated domain is positive here."""
        return self.span[0] >= 0

    @property
    def is_near(self) -> bool:
        return self.span[1] <= NEAR

    def value(self, name: str, indices: tuple[int, ...] = ()) -> Any:
        """A Fraction, or the rows of a matrix. A vector is a column."""
        if (name, indices) not in self._values:
            self._values[name, indices] = self._drawn(name, indices)
        return self._values[name, indices]

    def fix(self, name: str, value: Any) -> None:
        self._values[name, ()] = value

    def moved(self, share: Fraction) -> "Point":
        """So much of the way along a line to another point. Whole numbers stay as they are."""
        return Point(self.declared, self.serial, share)

    def having(self, values: dict[Coordinate, Fraction]) -> "Point":
        """With other values for some of its `reals`."""
        point = self.moved(self.share)
        point.reals = self.reals | {at: (self.reals[at][0], value) for at, value in values.items()}
        return point

    def size(self, size: Size) -> int:
        return size if isinstance(size, int) else int(self.value(size))

    def _drawn(self, name: str, indices: tuple[int, ...]) -> Any:
        variable = self.variables.get((name, bool(indices)))
        if variable is None:  # an index that no sum binds, or the length of a family that has no stated one
            return Fraction(self._whole(1, 2, name) if name else self._whole(3, 5, name))
        if name in self.sizes and not indices:
            return Fraction(self._whole(2, 4, name))
        if not variable.shape:
            return self._scalar(variable.domain, name, indices)
        height, width = (*map(self.size, variable.shape), 1)[:2]
        # By columns: an equation in Ax can be solved for the first column of A, but not for its first row.
        rows = transposed(
            [
                [self._scalar(variable.domain, name, indices, i, j) for i in range(height)]
                for j in range(width)
            ]
        )
        if variable.structure == "symmetric":
            return [[rows[max(i, j)][min(i, j)] for j in range(width)] for i in range(height)]
        if variable.structure == "definite":
            return [[sum(a * b for a, b in zip(one, other, strict=True)) for other in rows] for one in rows]
        return list(rows)

    def _scalar(self, domain: str, *identity: object) -> Fraction:
        if domain.startswith("1..") and domain[-1].isalpha():
            return Fraction(self._whole(1, self.size(domain[-1]), *identity))
        match domain:
            case "binary":
                return Fraction(self._whole(0, 1, *identity))
            case "sign":
                return Fraction(2 * self._whole(0, 1, *identity) - 1)
            case "count":
                return Fraction(self._whole(1, 7, *identity))
            case "integer":
                return Fraction(self._whole(0 if self.is_positive else -6, 7, *identity))
        if identity not in self.reals:
            self.reals[identity] = domain, self._real(domain, identity)
        return self.reals[identity][1]

    def _real(self, domain: str, identity: tuple[object, ...]) -> Fraction:
        start = self._within(self.span, domain, identity)
        if not self.share:
            return start
        # The line ends in each span in turn, whichever it starts in.
        span = SPANS[(self.serial + 1 + self.serial // len(SPANS)) % len(SPANS)]
        return start + self.share * (self._within(span, domain, (*identity, "end")) - start)

    def _within(self, span: tuple[int, int], domain: str, identity: tuple[object, ...]) -> Fraction:
        low, high = map(Fraction, domain.split("..") if ".." in domain else span)
        match domain:
            case "probability":
                low, high = Fraction(0), Fraction(1)
            case "positive":
                low, high = Fraction(0), max(-low, high)
            case "negative":
                low, high = -max(-low, high), Fraction(0)
        return low + (high - low) * Fraction(self._whole(1, _STEPS - 1, *identity), _STEPS)

    def _whole(self, low: int, high: int, *identity: object) -> int:
        digest = hashlib.blake2b(repr((self.serial, identity)).encode(), digest_size=8).digest()
        return low + int.from_bytes(digest) % (high - low + 1)


@lru_cache(maxsize=2048)
def point_of(variables: tuple[Variable, ...], serial: int) -> Point:
    return Point(variables, serial)
