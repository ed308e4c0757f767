"""The function that a small ReLU network computes: its linear pieces, or its one piece on positive inputs."""

from fractions import Fraction

from solvers.activations import relu
from solvers.graph import Graph
from solvers.linear_algebra import apply, dot, product
from solvers.values import Matrix, Number, Refusal, Vector

graph = Graph(branches=True)


# One input, and units with the rows (w, b, v): y = Σ v ReLU(wx + b) + c


@graph.step
def kinks(units: Matrix) -> Vector:
    return [-bias / weight for weight, bias, _ in units]


@graph.step
def rising(units: Matrix) -> frozenset[int]:
    """The units that are positive to the right of their kinks."""
    return frozenset(number for number, (weight, _, _) in enumerate(units, 1) if weight > 0)


@graph.step
def active(kinks: Vector, rising: frozenset[int]) -> list[tuple[int, ...]]:
    """The units that are positive on each piece, from left to right."""
    if len(set(kinks)) < len(kinks):
        raise Refusal("two units have the same kink")
    return [
        tuple(number for number, kink in enumerate(kinks, 1) if (kink <= left) == (number in rising))
        for left in (min(kinks) - 1, *sorted(kinks))
    ]


@graph.step
def unit_slopes(units: Matrix) -> Vector:
    return [weight * outgoing for weight, _, outgoing in units]


@graph.step
def slopes(active: list[tuple[int, ...]], unit_slopes: Vector) -> Vector:
    return [sum((unit_slopes[number - 1] for number in piece), Fraction(0)) for piece in active]


@graph.step
def kink_activations(kinks: Vector, units: Matrix) -> Matrix:
    return [[relu(weight * kink + bias) for weight, bias, _ in units] for kink in sorted(kinks)]


@graph.step
def heights(kink_activations: Matrix, units: Matrix, offset: Number) -> Vector:
    return [height + offset for height in apply(kink_activations, [outgoing for *_, outgoing in units])]


# Two hidden layers without biases, each a matrix with a row for each of its units


def passed(coefficients: Matrix) -> Matrix:
    """Apply ReLU to sums of positive inputs, each of whose coefficients have one sign."""
    return [row if sum(row) > 0 else [Fraction(0)] * len(row) for row in coefficients]


def has_one_sign(coefficients: Vector) -> bool:
    return bool(min(coefficients) >= 0 or max(coefficients) <= 0)


@graph.step
def first_passed(first: Matrix) -> Matrix:
    return passed(first)


@graph.step
def second_sums(second: Matrix, first_passed: Matrix) -> Matrix:
    return product(second, first_passed)


@graph.step
def second_passed(second_sums: Matrix) -> Matrix:
    return passed(second_sums)


@graph.step
def equivalent(last: Vector, second_passed: Matrix) -> Vector:
    return product([last], second_passed)[0]


@graph.step
def first_inputs(first: Matrix, probe: Vector) -> Vector:
    return apply(first, probe)


@graph.step
def first_values(first_inputs: Vector) -> Vector:
    return list(map(relu, first_inputs))


@graph.step
def second_inputs(second: Matrix, first_values: Vector) -> Vector:
    return apply(second, first_values)


@graph.step
def second_values(second_inputs: Vector) -> Vector:
    return list(map(relu, second_inputs))


@graph.step
def output(last: Vector, second_values: Vector) -> Number:
    return dot(last, second_values)
