"""Slide a kernel over an image and pool the result; size a larger layer and count its parameters."""

from dataclasses import asdict, replace
from fractions import Fraction
from itertools import product
from random import Random
from typing import Literal

from pydantic import Field

from examgen.authoring import Given, Options, Part, ProblemType
from examgen.authoring.givens import check
from examgen.figures import Grid, Row
from examgen.problems._numbers import Real, Rows
from solvers.convolution import Layer, graph, output_size, pooled, positions
from solvers.values import Matrix, Number, Vector, entries

LONGEST_SIDE = 12
LARGEST_KERNEL = 5
LARGEST_LAYER = 10**5


class ConvolutionOptions(Options):
    stride: Literal[1, 2] = Field(1, description="The stride of the convolution that is worked in full.")
    padding: Literal[0, 1] | None = Field(None, description="Its border of zeros; one when hard, else none.")
    pooling: Literal["max", "average"] = Field("max", description="What each 2 × 2 window is reduced to.")


class ConvolutionGiven(Given):
    image: Rows
    kernel: Rows
    bias: Real = Fraction(0)
    stride: int = Field(1, ge=1, le=LONGEST_SIDE)
    padding: int = Field(0, ge=0)
    activation: Literal["relu", "none"] = "none"
    pooling: Literal["max", "average", "none"] = "none"
    pool_size: int = Field(2, ge=1, le=4)
    pool_stride: int = Field(2, ge=1, le=LONGEST_SIDE)
    layer: Layer | None = None

    @check
    def _windows_fit(self) -> None:
        for side, window in ((len(self.image), len(self.kernel)), (len(self.image[0]), len(self.kernel[0]))):
            if side + 2 * self.padding > LONGEST_SIDE:
                raise ValueError(f"the padded image may be at most {LONGEST_SIDE} × {LONGEST_SIDE}")
            if window > LARGEST_KERNEL:
                raise ValueError(f"the kernel may be at most {LARGEST_KERNEL} × {LARGEST_KERNEL}")
            fits = positions(side, window, self.stride, self.padding)
            if fits < 1:
                raise ValueError("the kernel is larger than the padded image")
            if self.pooling != "none" and fits < self.pool_size:
                raise ValueError("the pooling window is larger than the feature map")

    @check
    def _layer_is_possible(self) -> None:
        if self.layer:
            for name, size in asdict(self.layer).items():
                least = 0 if name == "padding" else 1
                if not least <= size <= LARGEST_LAYER:
                    raise ValueError(f"layer {name} must lie between {least} and {LARGEST_LAYER}")
            if min(output_size(self.layer)) < 1:
                raise ValueError("the layer's kernel is larger than its padded input")


problem = ProblemType(ConvolutionGiven, ConvolutionOptions, graph)

KERNEL_AND_MAP = {"easy": (2, 3), "standard": (3, 3), "hard": (3, 4)}
WEIGHTS = {2: [-3, -2, -1, 1, 2, 3], 3: [-2, -1, -1, -1, 0, 0, 1, 1, 1, 2]}


def _layer(rng: Random, difficulty: str) -> Layer:
    height, width = rng.sample(range(24, 129, 4), 2)
    kernel = rng.choice((3, 5, 7))
    return Layer(
        height,
        width,
        channels=rng.choice((3, 4, 6, 8, 12, 16)),
        filters=rng.choice((6, 8, 10, 12, 16, 20, 24, 32, 48, 64)),
        kernel=kernel,
        stride=1 if difficulty == "easy" else rng.choice((2, 3)),
        padding=rng.randint(1, kernel // 2),
    )


@problem.sampler
def sample(rng: Random, options: ConvolutionOptions) -> ConvolutionGiven:
    size, outputs = KERNEL_AND_MAP[options.difficulty]
    padding = int(options.difficulty == "hard") if options.padding is None else options.padding
    side = (outputs - 1) * options.stride + size - 2 * padding
    weights = rng.sample(WEIGHTS[size], size * size)
    return ConvolutionGiven(
        image=[rng.choices(range(10), k=side) for _ in range(side)],
        kernel=[weights[row * size : (row + 1) * size] for row in range(size)],
        bias=rng.choice((-3, -2, -1, 1, 2, 3)),
        stride=options.stride,
        padding=padding,
        activation="relu",
        pooling=options.pooling,
        pool_stride=outputs - 2,  # which leaves 2 × 2
        layer=_layer(rng, options.difficulty),
    )


@problem.requires
def relu_has_work_to_do(feature_map: Matrix) -> bool:
    return bool(min(entries(feature_map)) < 0)


@problem.requires
def the_pooled_values_vary(pooled: Matrix) -> bool:
    return len(set(entries(pooled))) >= 3 and min(entries(pooled)) > 1


@problem.parts
def parts(pooling: str, layer: Layer | None) -> list[Part]:
    asked = [Part("feature_map", 6, exact=True)]
    if pooling != "none":
        asked += [Part("pooled", 1.5, exact=True)]
    if layer:
        asked += [Part("output_size", 1.5, columns=("height", "width")), Part("parameter_count")]
    return asked


@problem.mistake("kernel")
def flipped(kernel: Matrix) -> Matrix:
    return [row[::-1] for row in reversed(kernel)]


@problem.mistake("bias")
def no_bias(bias: Number) -> Number | None:
    return Fraction(0) if bias else None


@problem.mistake("activated")
def no_relu(feature_map: Matrix, pooling: str) -> Matrix | None:
    """A positive maximum is the same either way."""
    return feature_map if pooling == "average" else None


@problem.mistake("pooled")
def other_pooling(pools: list[list[Vector]], pooling: str) -> Matrix:
    return pooled(pools, "average" if pooling == "max" else "max")


@problem.mistake("output_size")
def first_position_lost(output_size: list[int]) -> list[int]:
    return [side - 1 for side in output_size]


@problem.mistake("output_size")
def padding_left_out(layer: Layer) -> list[int] | None:
    wrong = output_size(replace(layer, padding=0))
    # Where it loses just one position, it cannot be told from the mistake above.
    return None if wrong in (output_size(layer), first_position_lost(output_size(layer))) else wrong


@problem.mistake("parameter_count")
def biases_not_counted(parameter_count: int, layer: Layer) -> int:
    return parameter_count - layer.filters


@problem.mistake("parameter_count")
def channels_not_counted(layer: Layer) -> int:
    return (layer.kernel**2 + 1) * layer.filters


@problem.figure
def first_window(padded: Matrix, kernel: Matrix, feature_map: Matrix) -> Row:
    window = list(product(range(len(kernel)), range(len(kernel[0]))))
    grids = [Grid(padded, highlight=window), Grid(kernel), Grid(feature_map, highlight=[(0, 0)])]
    return Row(grids, ["input", "kernel", "feature map"])
