"""Pass one example forward through a small network, pass its error back, and update the weights."""

import math
from fractions import Fraction
from itertools import pairwise
from random import Random
from typing import Literal

from pydantic import Field

from examgen.authoring import Given, Options, Part, ProblemType, Refusal, labels
from examgen.authoring.givens import check
from examgen.figures import Edge, Network, Node, number_label, subscripted
from examgen.precision import WORKING
from examgen.problems._numbers import Rate, Real, Rows
from solvers.activations import LOWEST_NET
from solvers.backprop import affine, graph
from solvers.linear_algebra import apply, transpose
from solvers.values import Matrix, Number, Vector, entries
from solvers.vectors import multiply

MOST_LAYERS = 4
MOST_UNITS = 8
MOST_LABELLED_EDGES = 6  # between two layers; with more, the labels would hide each other
SMALLEST_UPDATE = 0.002  # twenty times the tolerance, so that the old weights earn nothing

Activation = Literal["sigmoid", "relu", "tanh"]
Loss = Literal["squared", "cross-entropy"]


class BackpropOptions(Options):
    activation: Activation = Field("sigmoid", description="Of the hidden units; outputs are always sigmoid.")
    loss: Loss = Field("squared", description="Half the squared error, or binary cross-entropy.")


class BackpropGiven(Given):
    input: list[Real] = Field(min_length=1, max_length=MOST_UNITS)
    target: list[Real]
    weights: list[Rows] = Field(min_length=2, max_length=MOST_LAYERS)
    biases: list[list[Real]]
    learning_rate: Rate = Fraction(1, 2)
    update_biases: bool = True
    activation: Activation = "sigmoid"
    loss_function: Loss = "squared"

    @check
    def _layers_fit(self) -> None:
        if len(self.biases) != len(self.weights):
            raise ValueError(f"biases need {len(self.weights)} lists, one per layer of weights")
        width = len(self.input)
        for layer, (matrix, bias) in enumerate(zip(self.weights, self.biases, strict=True), 1):
            if len(matrix[0]) != width:
                raise ValueError(f"layer {layer}: each row of weights needs {width} numbers, one per input")
            width = len(matrix)
            if width > MOST_UNITS:
                raise ValueError(f"layer {layer}: at most {MOST_UNITS} units are allowed")
            if len(bias) != width:
                raise ValueError(f"layer {layer} needs {width} biases, one per row of weights")
        if len(self.target) != width:
            raise ValueError(f"the target needs {width} number(s), one per output")
        if self.loss_function == "cross-entropy" and not all(0 <= entry <= 1 for entry in self.target):
            raise ValueError("with cross-entropy, targets must lie between 0 and 1")


problem = ProblemType(BackpropGiven, BackpropOptions, graph)

WIDTHS = {"easy": (2, 2, 1), "standard": (2, 2, 2), "hard": (3, 3, 2)}
WEIGHTS = [Fraction(sign * tenths, 10) for tenths in range(2, 10) for sign in (1, -1)]
BIASES = [Fraction(sign * tenths, 10) for tenths in range(1, 6) for sign in (1, -1)]
INPUTS = [Fraction(tenths, 10) for tenths in range(4, 16) if tenths != 10]
RATES = [Fraction(tenths, 10) for tenths in (4, 5, 6, 8)]


@problem.sampler
def sample(rng: Random, options: BackpropOptions) -> BackpropGiven:
    inputs, hidden, outputs = WIDTHS[options.difficulty]
    is_relu = options.activation == "relu"
    hidden = 3 if is_relu else hidden  # one unit is switched off, and two are left to work on
    x = rng.sample(INPUTS, inputs)
    weights = [[rng.sample(WEIGHTS, m) for _ in range(n)] for m, n in pairwise((inputs, hidden, outputs))]
    biases = [rng.sample(BIASES, count) for count in (hidden, outputs)]
    nets = affine(weights[0], biases[0], x)
    if min(map(abs, nets)) < 0.11:
        raise Refusal("no hidden unit is near zero")
    if is_relu:
        off = rng.randrange(hidden)
        for unit, net in enumerate(nets):
            if (net < 0) != (unit == off):
                weights[0][unit] = [-weight for weight in weights[0][unit]]
                biases[0][unit] *= -1
    target = rng.sample([Fraction(0), Fraction(1)], outputs)
    if outputs == 2:
        # The two errors have opposite signs, so opposite weights keep them from cancelling on the way back.
        weights[1][1] = [-abs(b) if a > 0 else abs(b) for a, b in zip(*weights[1], strict=True)]
    return BackpropGiven(
        input=x,
        target=target,
        weights=weights,
        biases=biases,
        learning_rate=rng.choice(RATES),
        activation=options.activation,
        loss_function=options.loss,
    )


def _tanh_survives_rounding(net: Number) -> bool:
    rounded, value = WORKING.rounded, math.tanh(net)
    power = rounded(math.exp(2 * net))
    return abs(rounded(rounded(power - 1) / rounded(power + 1)) - value) < WORKING.unit(value)


@problem.requires
def rounded_exponentials_give_the_hidden_outputs(hidden_net: Vector, activation: str) -> bool:
    """Some students work the activation from its definition."""
    if activation == "tanh":
        return all(map(_tanh_survives_rounding, hidden_net))
    return activation == "relu" or min(hidden_net) >= LOWEST_NET


@problem.requires
def no_output_is_trivial(output_net: Vector) -> bool:
    return all(0.05 < abs(net) < 2 for net in output_net)


@problem.requires
def every_update_shows(output_gradients: Matrix, hidden_gradients: Matrix, learning_rate: Number) -> bool:
    gradients = entries(output_gradients + hidden_gradients)
    return all(abs(gradient) * learning_rate >= SMALLEST_UPDATE for gradient in gradients if gradient)


@problem.requires
def no_new_weight_is_near_zero(new_output_weights: Matrix, new_hidden_weights: Matrix) -> bool:
    return all(abs(weight) >= 0.1 for weight in entries(new_output_weights + new_hidden_weights))


@problem.parts
def parts(weights: list[Matrix]) -> list[Part]:
    depth = len(weights)
    before = labels("x_#" if depth == 2 else f"a^{{({depth - 2})}}_#", len(weights[-2][0]))
    hidden = labels("h_#" if depth == 2 else f"a^{{({depth - 1})}}_#", len(weights[-2]))
    outputs = labels("o_#", len(weights[-1]))
    return [
        Part("hidden_out", 1.5, columns=hidden),
        Part("output", 1.5, columns=outputs),
        Part("loss"),
        Part("output_delta", columns=labels(rf"\delta^{{({depth})}}_#", len(outputs))),
        Part("output_gradients", rows=outputs, columns=hidden),
        Part("new_output_weights", rows=outputs, columns=hidden),
        Part("hidden_delta", 1.5, columns=labels(rf"\delta^{{({depth - 1})}}_#", len(hidden))),
        Part("new_hidden_weights", 1.5, rows=hidden, columns=before),
    ]


@problem.mistake("hidden_net")
def no_hidden_bias(weights: list[Matrix], early_out: Matrix) -> Vector:
    return apply(weights[-2], early_out[-1])


@problem.mistake("output_net")
def no_output_bias(weights: list[Matrix], hidden_out: Vector) -> Vector:
    return apply(weights[-1], hidden_out)


@problem.mistake("loss")
def no_half(loss: Number, loss_function: str) -> Number | None:
    return 2 * loss if loss_function == "squared" else None


@problem.mistake("output_delta")
def other_loss(errors: Vector, output_slopes: Vector, loss_function: str) -> Vector:
    return errors if loss_function == "squared" else multiply(errors, output_slopes)


@problem.mistake("output_delta")
def delta_sign(output_delta: Vector) -> Vector:
    return [-entry for entry in output_delta]


@problem.mistake("passed_back")
def new_weights_used(new_output_weights: Matrix, output_delta: Vector) -> Vector:
    return apply(transpose(new_output_weights), output_delta)


@problem.mistake("hidden_delta")
def no_derivative(passed_back: Vector) -> Vector:
    return passed_back


@problem.mistake("learning_rate")
def ascent(learning_rate: Number) -> Number:
    return -learning_rate


@problem.figure
def network(input: Vector, weights: list[Matrix], biases: Matrix) -> Network:
    """Shows givens alone, as it stands in the question."""
    letters = ["x", *(["h"] if len(weights) == 2 else ["a"] * (len(weights) - 1)), "o"]
    notes = [
        list(map(number_label, input)),
        *([f"b = {number_label(bias)}" for bias in layer] for layer in biases),
    ]
    layers = [
        [Node(subscripted(letter, unit + 1), note, key=f"{layer}.{unit}") for unit, note in enumerate(texts)]
        for layer, (letter, texts) in enumerate(zip(letters, notes, strict=True))
    ]
    labelled = all(len(entries(matrix)) <= MOST_LABELLED_EDGES for matrix in weights)
    edges = [
        Edge(f"{layer}.{source}", f"{layer + 1}.{unit}", number_label(weight) if labelled else "")
        for layer, matrix in enumerate(weights)
        for unit, row in enumerate(matrix)
        for source, weight in enumerate(row)
    ]
    return Network(layers, edges, ["input", *["hidden"] * (len(weights) - 1), "output"])
