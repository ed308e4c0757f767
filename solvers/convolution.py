"""A convolutional layer as deep learning defines it: the kernel slides without being flipped."""

from dataclasses import dataclass
from fractions import Fraction

from solvers.activations import relu
from solvers.graph import Graph
from solvers.values import Matrix, Number, Vector, each, entries
from solvers.vectors import multiply

graph = Graph()


@dataclass(frozen=True)
class Layer:
    """A layer known by its sizes alone. Each filter is square, spans all channels, and has one bias."""

    height: int
    width: int
    channels: int
    filters: int
    kernel: int
    stride: int = 1
    padding: int = 0


def positions(length: int, window: int, stride: int, padding: int = 0) -> int:
    """How many times a window fits along one side."""
    return (length + 2 * padding - window) // stride + 1


def windows(matrix: Matrix, height: int, width: int, stride: int) -> list[list[Vector]]:
    """For each position, the entries under the window in reading order."""
    return [
        [
            [entry for row in matrix[top : top + height] for entry in row[left : left + width]]
            for left in range(0, len(matrix[0]) - width + 1, stride)
        ]
        for top in range(0, len(matrix) - height + 1, stride)
    ]


@graph.step
def padded(image: Matrix, padding: int) -> Matrix:
    side = [Fraction(0)] * padding
    border = [[Fraction(0)] * (len(image[0]) + 2 * padding)] * padding
    return [*border, *([*side, *row, *side] for row in image), *border]


@graph.step
def patches(padded: Matrix, kernel: Matrix, stride: int) -> list[list[Vector]]:
    return windows(padded, len(kernel), len(kernel[0]), stride)


@graph.step
def terms(patches: list[list[Vector]], kernel: Matrix) -> list[list[Vector]]:
    weights = entries(kernel)
    return [[multiply(patch, weights) for patch in row] for row in patches]


@graph.step
def feature_map(terms: list[list[Vector]], bias: Number) -> Matrix:
    return [[sum(products) + bias for products in row] for row in terms]


@graph.step
def activated(feature_map: Matrix, activation: str) -> Matrix:
    return list(each(relu, feature_map)) if activation == "relu" else feature_map


@graph.step
def pools(activated: Matrix, pooling: str, pool_size: int, pool_stride: int) -> list[list[Vector]]:
    return [] if pooling == "none" else windows(activated, pool_size, pool_size, pool_stride)


@graph.step
def pooled(pools: list[list[Vector]], pooling: str) -> Matrix:
    return [[max(pool) if pooling == "max" else sum(pool) / len(pool) for pool in row] for row in pools]


@graph.step
def output_size(layer: Layer | None) -> list[int]:
    if layer is None:
        return []
    return [
        positions(side, layer.kernel, layer.stride, layer.padding) for side in (layer.height, layer.width)
    ]


@graph.step
def parameter_count(layer: Layer | None) -> int | None:
    return None if layer is None else (layer.kernel**2 * layer.channels + 1) * layer.filters
