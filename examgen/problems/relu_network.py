"""Find the function that a drawn ReLU network computes: its linear pieces, or the one linear unit that it equals."""

from collections.abc import Sequence
from fractions import Fraction
from random import Random
from typing import Annotated, Any, Literal

from pydantic import Field

from examgen.authoring import Given, Options, Part, ProblemType, Refusal, labels
from examgen.authoring.contract import DIFFICULTIES
from examgen.authoring.givens import check
from examgen.figures import Curve, Edge, Network, Node, Plot, Points, number_label, numbered, subscripted
from examgen.problems._numbers import Real, Rows, either_sign
from solvers import relu_network as solver
from solvers.linear_algebra import dot, product
from solvers.values import Matrix, Number, Vector, entries

MOST_UNITS = 6
MOST_EDGES = 6  # between two layers; with more, their labels would hide each other
Task = Literal["pieces", "collapse"]
Unit = Annotated[list[Real], Field(min_length=3, max_length=3)]


class ReluOptions(Options):
    task: Task = Field(
        "pieces",
        description="The kinks and slopes of a network of one input, or the linear unit that "
        "a deeper one equals on positive inputs.",
    )


class ReluGiven(Given):
    task: Task = "pieces"
    units: list[Unit] | None = Field(None, min_length=1, max_length=MOST_UNITS)
    """Each hidden unit's weight, bias and outgoing weight."""
    offset: Real | None = None
    """The bias of the output."""

    first: Rows | None = None
    second: Rows | None = None
    """The weights of the two hidden layers, with a row for each unit."""
    last: list[Real] | None = None
    probe: list[Real] | None = None

    @check
    def _fits_its_task(self) -> None:
        if self.task == "pieces":
            self.require_only(self.task, "units", "offset")
            if not all(weight for weight, _, _ in self.units or ()):
                raise ValueError("a unit whose weight is 0 has no kink")
        else:
            self.require_only(self.task, "first", "second", "last", "probe")
            _check_layers(self.first or [], self.second or [], self.last or [], self.probe or [])


def _check_layers(first: Matrix, second: Matrix, last: Vector, probe: Vector) -> None:
    if (len(first[0]), len(second[0]), len(last)) != (len(probe), len(first), len(second)):
        raise ValueError("each row of first, of second and last needs a weight for each value before it")
    if max(len(entries(first)), len(entries(second))) > MOST_EDGES:
        raise ValueError(f"a layer can be drawn with at most {MOST_EDGES} weights")
    if not all(map(solver.has_one_sign, first + product(second, solver.passed(first)))):
        raise ValueError("a unit is on for some positive inputs and off for others, so no linear unit fits")


problem = ProblemType(ReluGiven, ReluOptions, solver.graph)

WIDTHS = ((2, 2, 2), (2, 3, 2), (3, 2, 3))
"""For each difficulty: the inputs, and the units of each hidden layer."""


def _pieces(rng: Random, level: int) -> dict[str, Any]:
    count = 2 + level
    weights = [
        sign * rng.randint(2, 5) for sign in rng.sample([-1, 1, *rng.choices((-1, 1), k=level)], count)
    ]
    kinks = rng.sample([Fraction(half, 2) for half in range(-10, 11) if abs(half) > 2], count)
    pairs = zip(weights, kinks, strict=True)
    return {
        "units": [[w, -w * kink, either_sign(rng, 2, 6)] for w, kink in pairs],
        "offset": either_sign(rng, 2, 9),
    }


def _collapse(rng: Random, level: int) -> dict[str, Any]:
    """Draw a network with units that are always off: one in a layer of three, and none when easy."""
    inputs, *widths = WIDTHS[level]
    off = [rng.randrange(width) if width > 2 else None for width in widths]
    first = [
        [(-1 if unit == off[0] else 1) * rng.randint(1, 6) for _ in range(inputs)]
        for unit in range(widths[0])
    ]
    second: Matrix = []
    for _ in range(100):
        row = [either_sign(rng, 1, 5) for _ in first]
        sign = -1 if len(second) == off[1] else 1
        if all(sign * entry > 1 for entry in product([row], solver.passed(first))[0]) and row not in second:
            second.append(row)
        if len(second) == widths[1]:
            probe = rng.sample([-rng.randint(1, 5), *rng.sample(range(1, 6), inputs - 1)], inputs)
            last = [either_sign(rng, 2, 5) for _ in second]
            return {"first": first, "second": second, "last": last, "probe": probe}
    raise Refusal("each unit of the second layer keeps its sign")


@problem.sampler
def sample(rng: Random, options: ReluOptions) -> ReluGiven:
    draw = _pieces if options.task == "pieces" else _collapse
    return ReluGiven(task=options.task, **draw(rng, DIFFICULTIES.index(options.difficulty)))


@problem.requires
def few_pieces_are_flat(slopes: Vector, heights: Vector) -> bool:
    return slopes.count(0) <= 1 and len(set(heights)) > 1 and all(abs(height) > 1 for height in heights)


@problem.requires
def the_probe_leaves_the_linear_piece(
    equivalent: Vector, probe: Vector, output: Number, first_inputs: Vector
) -> bool:
    is_clear = all(abs(value) > 1 for value in (*equivalent, *first_inputs, output))
    return is_clear and sum(value < 0 for value in first_inputs) == 1 and output != dot(equivalent, probe)


@problem.parts
def parts(task: str, units: Matrix, first: Matrix, second: Matrix) -> list[Part]:
    if task == "pieces":
        return [
            Part("kinks", 2, columns=labels("h_#", len(units))),
            Part("rising", 0.5, choices=numbered(len(units)), standalone=True),
            Part("slopes", 4, columns=numbered(len(units) + 1)),
            Part("heights", 3.5, columns=numbered(len(units))),
            Part("sketch", 4, by_hand=True, optional=True),
        ]
    inputs = labels("x_#", len(first[0]))
    return [
        Part("second_sums", 3.5, rows=labels("g_#", len(second)), columns=inputs),
        Part("equivalent", 3, columns=labels("c_#", len(inputs))),
        Part("first_values", columns=labels("h_#", len(first))),
        Part("output", 2.5),
    ]


@problem.mistake("kinks")
def sign_of_the_bias(kinks: Vector) -> Vector:
    return [-kink for kink in kinks]


@problem.mistake("unit_slopes")
def outgoing_weights_only(units: Matrix) -> Vector:
    return [outgoing for *_, outgoing in units]


@problem.mistake("offset")
def offset_left_out(offset: Number) -> Number:
    return Fraction(0)


@problem.mistake("first_passed")
def first_layer_all_on(first: Matrix, first_passed: Matrix) -> Matrix | None:
    return None if first == first_passed else first


@problem.mistake("second_passed")
def second_layer_all_on(second_sums: Matrix, second_passed: Matrix) -> Matrix | None:
    return None if second_sums == second_passed else second_sums


@problem.mistake("first_values")
def relu_left_out(first_inputs: Vector) -> Vector:
    return first_inputs


@problem.mistake("output")
def linear_unit_used(equivalent: Vector, probe: Vector) -> Number:
    return dot(equivalent, probe)


def _nodes(letter: str, count: int) -> list[Node]:
    return [Node(subscripted(letter, number)) for number in range(1, count + 1)]


def _network(layers: Sequence[Sequence[Node]], weights: Sequence[Matrix]) -> Network:
    edges = [
        Edge(source.label, target.label, number_label(weight))
        for sources, targets, matrix in zip(layers, layers[1:], weights, strict=False)
        for target, row in zip(targets, matrix, strict=True)
        for source, weight in zip(sources, row, strict=True)
    ]
    return Network(layers, edges, ["input", *["ReLU"] * (len(layers) - 2), "linear"])


@problem.figure
def shallow(units: Matrix, offset: Number) -> Network:
    hidden = [
        Node(subscripted("h", at), f"b = {number_label(bias)}") for at, (_, bias, _) in enumerate(units, 1)
    ]
    weights = [[row[:1] for row in units], [[outgoing for *_, outgoing in units]]]
    return _network([[Node("x")], hidden, [Node("y", f"b = {number_label(offset)}")]], weights)


@problem.figure
def deep(first: Matrix, second: Matrix, last: Vector) -> Network:
    layers = [_nodes("x", len(first[0])), _nodes("h", len(first)), _nodes("g", len(second)), [Node("y")]]
    return _network(layers, [first, second, [last]])


@problem.figure
def function(kinks: Vector, heights: Vector, slopes: Vector) -> Plot:
    corners = list(zip(sorted(kinks), heights, strict=True))
    left, right = (min(kinks) - 2, heights[0] - 2 * slopes[0]), (max(kinks) + 2, heights[-1] + 2 * slopes[-1])
    layers: list[Curve | Points] = [Curve([left, *corners, right]), Points(corners, legend="kink")]
    return Plot(layers, "x", "y")
