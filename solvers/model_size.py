"""The shapes, parameters and receptive fields of networks, and a softmax layer's loss."""

import math
from dataclasses import dataclass, replace
from itertools import pairwise

from solvers import convolution
from solvers.activations import exponential
from solvers.choices import letters_where
from solvers.convolution import Layer, positions
from solvers.graph import Graph
from solvers.values import Number, Refusal, Vector

GATES = {"simple": 1, "gru": 3, "lstm": 4}
"""The affine maps of [h; x] in one cell."""

graph = Graph(branches=True)


def dense(inputs: int, outputs: int) -> int:
    """Count a dense layer's parameters: for each output, a weight for each input and a bias."""
    return (inputs + 1) * outputs


# A convolutional network


@dataclass(frozen=True)
class Stage:
    """A convolution, or a pooling layer if it has no filters."""

    kernel: int
    stride: int = 1
    padding: int = 0
    filters: int = 0


@graph.step
def sides(side: int, stages: list[Stage]) -> list[int]:
    found = []
    for stage in stages:
        found.append(side := positions(side, stage.kernel, stage.stride, stage.padding))
        if side < 1:
            raise Refusal(f"the window of layer {len(found)} is larger than its padded input")
    return found


@graph.step
def depths(channels: int, stages: list[Stage]) -> tuple[int, ...]:
    """The channels of the input, and after each layer. Pooling keeps them."""
    found = [channels]
    for stage in stages:
        found.append(stage.filters or found[-1])
    return tuple(found)


@graph.step
def flattened(sides: list[int], depths: tuple[int, ...]) -> int:
    return sides[-1] ** 2 * depths[-1]


@graph.step
def cnn_parameters(stages: list[Stage], depths: tuple[int, ...], flattened: int, classes: int) -> list[int]:
    """The parameters of each convolution, then of the dense layer."""
    pairs = zip(stages, depths, strict=False)
    return [dense(s.kernel**2 * depth, s.filters) for s, depth in pairs if s.filters] + [
        dense(flattened, classes)
    ]


@graph.step
def cnn_total(cnn_parameters: list[int]) -> int:
    return sum(cnn_parameters)


@graph.step
def jumps(stages: list[Stage]) -> list[int]:
    """For each layer, how many pixels of the image lie between neighbouring entries of its input."""
    return [math.prod(stage.stride for stage in stages[:at]) for at in range(len(stages))]


@graph.step
def fields(stages: list[Stage], jumps: list[int]) -> list[int]:
    growth = [(stage.kernel - 1) * jump for stage, jump in zip(stages, jumps, strict=True)]
    return [1 + sum(growth[: at + 1]) for at in range(len(stages))]


@graph.step
def same_padding(new_kernel: int) -> int:
    return (new_kernel - 1) // 2


def tweaked(layer: Layer, tweak: str) -> Layer:
    return {
        "longer-stride": replace(layer, stride=layer.stride + 1),
        "more-padding": replace(layer, padding=layer.padding + 2),
        "larger-kernel": replace(layer, kernel=layer.kernel + 2),
        "smaller-kernel": replace(layer, kernel=max(1, layer.kernel - 2)),
        "fewer-filters": replace(layer, filters=layer.filters // 2),
        "more-filters": replace(layer, filters=layer.filters * 2),
        "smaller-image": replace(layer, height=layer.height // 2, width=layer.width // 2),
        "one-channel": replace(layer, channels=1),
    }[tweak]


@graph.step
def outcomes(side: int, channels: int, stages: list[Stage], tweaks: list[str]) -> list[tuple[int, ...]]:
    """The first layer's parameters, output side and output channels: as it is, then after each tweak."""
    first = stages[0]
    layer = Layer(side, side, channels, first.filters, first.kernel, first.stride, first.padding)
    return [
        (dense(each.kernel**2 * each.channels, each.filters), convolution.output_size(each)[0], each.filters)
        for each in (layer, *(tweaked(layer, tweak) for tweak in tweaks))
    ]


@graph.step
def fewer_parameters(side: int, channels: int, stages: list[Stage], tweaks: list[str]) -> frozenset[str]:
    before, *after = (count for count, *_ in outcomes(side, channels, stages, tweaks))
    return letters_where(count < before for count in after)


@graph.step
def smaller_output(side: int, channels: int, stages: list[Stage], tweaks: list[str]) -> frozenset[str]:
    before, *after = (length**2 * depth for _, length, depth in outcomes(side, channels, stages, tweaks))
    return letters_where(count < before for count in after)


# A multilayer perceptron


@graph.step
def mlp_parameters(widths: list[int]) -> list[int]:
    return [dense(inputs, outputs) for inputs, outputs in pairwise(widths)]


@graph.step
def mlp_total(mlp_parameters: list[int]) -> int:
    return sum(mlp_parameters)


@graph.step
def weight_shape(widths: list[int]) -> list[int]:
    return [widths[2], widths[1]]


@graph.step
def multiplications(widths: list[int], batch: int) -> int:
    return batch * sum(inputs * outputs for inputs, outputs in pairwise(widths))


@graph.step
def normalised_total(mlp_total: int, widths: list[int]) -> int:
    """The total with batch normalisation, which learns a scale and a shift for each hidden unit."""
    return mlp_total + 2 * sum(widths[1:-1])


# A recurrent network


@dataclass(frozen=True)
class Recurrent:
    vocabulary: int
    embedding: int
    hidden: int
    outputs: int
    length: int


@graph.step
def gates(cell: str) -> int:
    return GATES[cell]


@graph.step
def gate_shape(recurrent: Recurrent) -> list[int]:
    return [recurrent.hidden, recurrent.hidden + recurrent.embedding]


@graph.step
def rnn_parameters(recurrent: Recurrent, gates: int, gate_shape: list[int]) -> list[int]:
    """The parameters of the embedding, the cell and the output layer. All time steps share them."""
    rows, columns = gate_shape
    cell = gates * dense(columns, rows)
    return [recurrent.vocabulary * recurrent.embedding, cell, dense(recurrent.hidden, recurrent.outputs)]


@graph.step
def rnn_total(rnn_parameters: list[int]) -> int:
    return sum(rnn_parameters)


@graph.step
def cell_multiplications(recurrent: Recurrent, gates: int, gate_shape: list[int]) -> int:
    return recurrent.length * gates * math.prod(gate_shape)


# Softmax and cross-entropy


@graph.step
def exponentials(logits: Vector) -> Vector:
    return list(map(exponential, logits))


@graph.step
def normaliser(exponentials: Vector) -> Number:
    return sum(exponentials)


@graph.step
def probabilities(exponentials: Vector, normaliser: Number) -> Vector:
    return [value / normaliser for value in exponentials]


@graph.step
def loss(probabilities: Vector, target: int) -> Number:
    return -math.log(probabilities[target - 1])


@graph.step
def gradient(probabilities: Vector, target: int) -> Vector:
    return [p - 1 if number == target else p for number, p in enumerate(probabilities, 1)]


@graph.step
def softmax_parameters(features: int, logits: Vector) -> int:
    return dense(features, len(logits))


# Classical classifiers


@graph.step
def blocks(kinds: list[str], features: int, classes: int, values: int) -> tuple[tuple[int, ...], ...]:
    """Each model's free parameters: weights and biases; or the prior, then what describes the classes."""
    d, K = features, classes
    prior, covariance = K - 1, d * (d + 1) // 2
    known = {
        "softmax": (K * d, K),
        "bernoulli": (prior, K * d),
        "categorical": (prior, K * d * (values - 1)),
        "gaussian": (prior, K * d, K * d),
        "shared": (prior, K * d, covariance),
        "separate": (prior, K * d, K * covariance),
    }
    return tuple(known[kind] for kind in kinds)


@graph.step
def counts(blocks: tuple[tuple[int, ...], ...]) -> list[int]:
    return list(map(sum, blocks))
