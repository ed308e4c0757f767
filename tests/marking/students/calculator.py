"""A student's calculator and pen."""

from decimal import ROUND_HALF_UP, Decimal
from fractions import Fraction

STUDENTS = {}


def student(problem_type, *routes):
    def register(function):
        STUDENTS[problem_type] = function, routes or ("usual",)
        return function

    return register


class Calculator:
    """Rounds a number, or a list of them, to so many decimals and at least so many significant figures."""

    def __init__(self, places, figures=0):
        self.places = places
        self.figures = figures

    def __call__(self, value):
        if isinstance(value, list):
            return [self(item) for item in value]
        if abs(value) < 1e-13:
            return Fraction(0)
        shown = Decimal(f"{float(value):.13g}")
        places = max(self.places, self.figures - 1 - shown.adjusted()) if self.figures else self.places
        return Fraction(shown.quantize(Decimal(10) ** -places, ROUND_HALF_UP))

    def dot(self, left, right):
        return sum(self(a * b) for a, b in zip(left, right, strict=True))

    def solve(self, matrix, right, jordan=True):
        """Eliminate, taking the largest pivot unless every row is reduced to a leading one."""
        rows = [[*map(Fraction, row), Fraction(value)] for row, value in zip(matrix, right, strict=True)]
        size = len(rows)
        for j in range(size):
            # What rounding leaves of a zero is no pivot.
            usable = [i for i in range(j, size) if abs(rows[i][j]) > 0.01]
            if not usable:
                raise ZeroDivisionError
            best = usable[0] if jordan else max(usable, key=lambda i: abs(rows[i][j]))
            rows[j], rows[best] = rows[best], rows[j]
            if jordan:
                rows[j] = self([a / rows[j][j] for a in rows[j]])
            for i in range(0 if jordan else j, size):
                if i != j:
                    factor = self(rows[i][j] / rows[j][j])
                    rows[i] = self([a - factor * b for a, b in zip(rows[i], rows[j], strict=True)])
                    rows[i][j] = 0
        found = [0] * size
        for i in reversed(range(size)):
            found[i] = self((rows[i][-1] - self.dot(rows[i][i + 1 : -1], found[i + 1 :])) / rows[i][i])
        return found


def numbers(value):
    return [numbers(item) for item in value] if isinstance(value, list) else Fraction(value)


def dot(left, right):
    return sum(a * b for a, b in zip(left, right, strict=True))


def columns(matrix):
    return [list(column) for column in zip(*matrix, strict=True)]


def without(matrix, i, j):
    return [row[:j] + row[j + 1 :] for at, row in enumerate(matrix) if at != i]


def det(matrix):
    if not matrix:
        return Fraction(1)
    return sum((-1) ** j * entry * det(without(matrix, 0, j)) for j, entry in enumerate(matrix[0]))


def adjugate(matrix):
    size = range(len(matrix))
    return [[(-1) ** (i + j) * det(without(matrix, j, i)) for j in size] for i in size]


def cramer(matrix, right):
    return [dot(row, right) / det(matrix) for row in adjugate(matrix)]


def typed(value):
    if isinstance(value, list):
        return f"[{', '.join(map(typed, value))}]"
    if isinstance(value, set):
        return f"{{{', '.join(map(str, sorted(value)))}}}"
    if isinstance(value, Fraction) and 10**20 % value.denominator == 0:
        return f"{Decimal(value.numerator) / value.denominator:f}"
    return str(value)
