"""One step of backpropagation. Weights are indexed [layer][to][from], outputs are sigmoid, and δ = ∂E/∂net.

The output layer and the last hidden layer have steps of their own; any earlier layers are worked in one go.
"""

from collections.abc import Callable
from fractions import Fraction
from typing import NamedTuple

from solvers.activations import cross_entropy, relu, sigmoid, tanh
from solvers.graph import Graph
from solvers.linear_algebra import apply, transpose
from solvers.values import Matrix, Number, Vector
from solvers.vectors import add, descend, multiply, subtract

graph = Graph()


class Activation(NamedTuple):
    function: Callable[[Number], Number]
    slope: Callable[[Number], Number]
    """The derivative, in terms of the unit's output."""


ACTIVATIONS = {
    "sigmoid": Activation(sigmoid, lambda out: out * (1 - out)),
    "tanh": Activation(tanh, lambda out: 1 - out * out),
    "relu": Activation(relu, lambda out: Fraction(int(out > 0))),
}


def affine(weights: Matrix, biases: Vector, inputs: Vector) -> Vector:
    return add(apply(weights, inputs), biases)


def outer(deltas: Vector, inputs: Vector) -> Matrix:
    return [[delta * entry for entry in inputs] for delta in deltas]


def updated(weights: Matrix, gradients: Matrix, rate: Number) -> Matrix:
    return [descend(row, slopes, rate) for row, slopes in zip(weights, gradients, strict=True)]


def hidden_pass(weights: list[Matrix], biases: Matrix, first: Vector, activation: str) -> Matrix:
    """The input, then each of these hidden layers' outputs."""
    outs = [first]
    for matrix, bias in zip(weights, biases, strict=True):
        outs.append(hidden_out(affine(matrix, bias, outs[-1]), activation))
    return outs


@graph.step
def early_out(weights: list[Matrix], biases: Matrix, input: Vector, activation: str) -> Matrix:
    return hidden_pass(weights[:-2], biases[:-2], input, activation)


@graph.step
def hidden_net(weights: list[Matrix], biases: Matrix, early_out: Matrix) -> Vector:
    return affine(weights[-2], biases[-2], early_out[-1])


@graph.step
def hidden_out(hidden_net: Vector, activation: str) -> Vector:
    return list(map(ACTIVATIONS[activation].function, hidden_net))


@graph.step
def output_net(weights: list[Matrix], biases: Matrix, hidden_out: Vector) -> Vector:
    return affine(weights[-1], biases[-1], hidden_out)


@graph.step
def output(output_net: Vector) -> Vector:
    return list(map(sigmoid, output_net))


@graph.step
def errors(output: Vector, target: Vector) -> Vector:
    return subtract(output, target)


@graph.step
def losses(errors: Vector, target: Vector, output: Vector, output_net: Vector, loss_function: str) -> Vector:
    if loss_function == "squared":
        return [error * error / 2 for error in errors]
    return list(map(cross_entropy, target, output, output_net))


@graph.step
def loss(losses: Vector) -> Number:
    return sum(losses)


@graph.step
def output_slopes(output: Vector) -> Vector:
    return hidden_slopes(output, "sigmoid")


@graph.step
def output_delta(errors: Vector, output_slopes: Vector, loss_function: str) -> Vector:
    """δ of the output units. With cross-entropy, the sigmoid's derivative cancels."""
    return multiply(errors, output_slopes) if loss_function == "squared" else errors


@graph.step
def output_gradients(output_delta: Vector, hidden_out: Vector) -> Matrix:
    return outer(output_delta, hidden_out)


@graph.step
def new_output_weights(weights: list[Matrix], output_gradients: Matrix, learning_rate: Number) -> Matrix:
    return updated(weights[-1], output_gradients, learning_rate)


@graph.step
def passed_back(weights: list[Matrix], output_delta: Vector) -> Vector:
    """∂E/∂out of the hidden units, through the old weights."""
    return apply(transpose(weights[-1]), output_delta)


@graph.step
def hidden_slopes(hidden_out: Vector, activation: str) -> Vector:
    return list(map(ACTIVATIONS[activation].slope, hidden_out))


@graph.step
def hidden_delta(passed_back: Vector, hidden_slopes: Vector) -> Vector:
    return multiply(passed_back, hidden_slopes)


@graph.step
def hidden_gradients(hidden_delta: Vector, early_out: Matrix) -> Matrix:
    return outer(hidden_delta, early_out[-1])


@graph.step
def new_hidden_weights(weights: list[Matrix], hidden_gradients: Matrix, learning_rate: Number) -> Matrix:
    return updated(weights[-2], hidden_gradients, learning_rate)


@graph.step
def layer_inputs(early_out: Matrix, hidden_out: Vector) -> Matrix:
    """What each layer takes in. The steps below also hold one entry per layer."""
    return [*early_out, hidden_out]


@graph.step
def net(weights: list[Matrix], biases: Matrix, layer_inputs: Matrix) -> Matrix:
    return list(map(affine, weights, biases, layer_inputs))


@graph.step
def out(layer_inputs: Matrix, output: Vector) -> Matrix:
    return [*layer_inputs[1:], output]


@graph.step
def delta(
    weights: list[Matrix], early_out: Matrix, hidden_delta: Vector, output_delta: Vector, activation: str
) -> Matrix:
    deltas = [hidden_delta, output_delta]
    for layer in range(len(early_out) - 1, 0, -1):
        back = apply(transpose(weights[layer]), deltas[0])
        deltas.insert(0, multiply(back, hidden_slopes(early_out[layer], activation)))
    return deltas


@graph.step
def weight_gradients(delta: Matrix, layer_inputs: Matrix) -> list[Matrix]:
    return list(map(outer, delta, layer_inputs))


@graph.step
def new_weights(weights: list[Matrix], weight_gradients: list[Matrix], learning_rate: Number) -> list[Matrix]:
    return [updated(*pair, learning_rate) for pair in zip(weights, weight_gradients, strict=True)]


@graph.step
def new_biases(biases: Matrix, delta: Matrix, learning_rate: Number, update_biases: bool) -> Matrix:
    return updated(biases, delta, learning_rate) if update_biases else biases


@graph.step
def new_loss(
    new_weights: list[Matrix],
    new_biases: Matrix,
    input: Vector,
    target: Vector,
    activation: str,
    loss_function: str,
) -> Number:
    hidden = hidden_pass(new_weights[:-1], new_biases[:-1], input, activation)[-1]
    nets = output_net(new_weights, new_biases, hidden)
    outputs = output(nets)
    return loss(losses(errors(outputs, target), target, outputs, nets, loss_function))
