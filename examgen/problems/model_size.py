"""Find the shapes, parameters and receptive fields of a CNN, an MLP or an RNN; or work a softmax and its loss."""

import math
from dataclasses import astuple, replace
from itertools import pairwise
from random import Random
from typing import Annotated, Any, ClassVar, Literal, get_args

from pydantic import Field

from examgen.authoring import Exact, Given, Part, ProblemType, decimal, formula, labels
from examgen.authoring.contract import DIFFICULTIES
from examgen.authoring.givens import check
from examgen.figures import Edge, Network, Node, numbered
from examgen.problems._tasks import TaskOptions
from solvers import model_size as solver
from solvers.model_size import Recurrent, Stage
from solvers.values import Kept, Number, Vector

Task = Literal["cnn", "mlp", "rnn", "softmax", "classifiers"]
Cell = Literal["simple", "gru", "lstm"]
Classifier = Literal["softmax", "bernoulli", "categorical", "gaussian", "shared", "separate"]
Tweak = Literal[
    "longer-stride",
    "more-padding",
    "larger-kernel",
    "smaller-kernel",
    "fewer-filters",
    "more-filters",
    "smaller-image",
    "one-channel",
]
LARGEST = 10**6
LARGEST_LOGIT = 20
Size = Annotated[int, Field(ge=1, le=LARGEST)]
NEEDS = {
    "cnn": ("side", "channels", "stages", "classes", "new_kernel", "tweaks"),
    "mlp": ("widths", "batch"),
    "rnn": ("recurrent", "cell"),
    "softmax": ("logits", "target", "features"),
    "classifiers": ("kinds", "features", "classes", "values"),
}
VARIABLES = ["d: positive", "K: positive"]


class SizeOptions(TaskOptions):
    OWNERS: ClassVar = {"cell": "rnn"}

    task: Task = Field(
        "cnn",
        description="The kind of model. `classifiers` counts those of softmax regression, naive Bayes and Gaussians.",
    )
    cell: Cell | None = Field(
        None, description="Of an RNN: simple when easy, an LSTM as standard, a GRU when hard."
    )


class SizeGiven(Given):
    task: Task = "cnn"
    side: Size | None = None
    channels: Size | None = None
    stages: list[Stage] | None = Field(None, min_length=1, max_length=10)
    classes: Size | None = None
    new_kernel: Size | None = None
    tweaks: list[Tweak] | None = Field(None, min_length=2, max_length=8)
    widths: list[Size] | None = Field(None, min_length=3, max_length=10)
    batch: Size | None = None
    recurrent: Recurrent | None = None
    cell: Cell | None = None
    logits: list[Exact] | None = Field(None, min_length=2, max_length=10)
    target: Size | None = None
    features: Size | None = None
    kinds: list[Classifier] | None = Field(None, min_length=1, max_length=6)
    values: Size | None = None

    @check
    def _fits_its_task(self) -> None:
        self.require_only(self.task, *NEEDS[self.task])
        sizes = [n for s in self.stages or () for n in (s.kernel, s.stride, s.padding + 1, s.filters + 1)]
        if not all(
            1 <= size <= LARGEST for size in (*sizes, *(astuple(self.recurrent) if self.recurrent else ()))
        ):
            raise ValueError(f"sizes must lie between 1 and {LARGEST}; only padding and filters may be 0")
        if self.stages and not self.stages[0].filters:
            raise ValueError("the first layer must be a convolution, with filters")
        if self.new_kernel and self.new_kernel % 2 == 0:
            raise ValueError("new_kernel must be odd, or no equal padding keeps the size")
        if self.logits and max(map(abs, self.logits)) > LARGEST_LOGIT:
            raise ValueError(f"the logits must lie within ±{LARGEST_LOGIT}")
        if self.logits and self.target and self.target > len(self.logits):
            raise ValueError(f"the target is class {self.target}, but there are {len(self.logits)} logits")


problem = ProblemType(SizeGiven, SizeOptions, solver.graph)


def _cnn(rng: Random, level: int, options: SizeOptions) -> dict[str, Any]:
    filters = iter(sorted(rng.sample((6, 8, 10, 12, 16, 20, 24, 32, 40, 48, 64), 3)))
    stages: list[Stage] = []
    for layer in ("cp", "cpc", "cpcpc")[level]:  # convolutions and poolings
        if layer == "p":
            stages.append(Stage(rng.choice((2, 3)), 2))
        else:
            kernel = rng.choice((3, 5) if stages else (3, 5, 7, 9))
            stride = 1 if stages or not level else rng.randint(1, 3)
            stages.append(Stage(kernel, stride, rng.randint(0, kernel // 2), next(filters)))
    return {
        "side": rng.randrange(48, 132, 4) * (2 if level == 2 else 1),
        "channels": rng.choice((3, 4)),
        "stages": stages,
        "classes": rng.randint(3, 12),
        "new_kernel": rng.randrange(5, 17, 2),
        "tweaks": rng.sample(get_args(Tweak), 6),
    }


def _mlp(rng: Random, level: int, options: SizeOptions) -> dict[str, Any]:
    hidden = sorted(rng.sample(range(12, 100, 2), level + 1), reverse=True)
    return {
        "widths": [rng.randrange(100, 800, 4), *hidden, rng.randint(3, 11)],
        "batch": rng.choice((8, 16, 20, 32, 50, 64)),
    }


def _rnn(rng: Random, level: int, options: SizeOptions) -> dict[str, Any]:
    embedding, hidden = rng.sample(range(20, 132, 4), 2)
    return {
        "recurrent": Recurrent(
            rng.randrange(1000, 9000, 250), embedding, hidden, rng.randint(3, 15), rng.randint(12, 60)
        ),
        "cell": options.cell or ("simple", "lstm", "gru")[level],
    }


def _softmax(rng: Random, level: int, options: SizeOptions) -> dict[str, Any]:
    logits = [decimal(rng, -0.9, 1.9) for _ in range(3 + level)]
    return {"logits": logits, "target": rng.randint(1, len(logits)), "features": rng.randint(20, 300)}


def _classifiers(rng: Random, level: int, options: SizeOptions) -> dict[str, Any]:
    kinds = get_args(Classifier)[: (3, 4, 6)[level]]
    return {
        "kinds": kinds,
        "features": rng.randint(11, 99),
        "classes": rng.randint(2, 12),
        "values": rng.randint(4, 9),
    }


SAMPLERS = dict(zip(NEEDS, (_cnn, _mlp, _rnn, _softmax, _classifiers), strict=True))


@problem.sampler
def sample(rng: Random, options: SizeOptions) -> SizeGiven:
    level = DIFFICULTIES.index(options.difficulty)
    return SizeGiven(task=options.task, **SAMPLERS[options.task](rng, level, options))


@problem.requires
def the_fields_lie_within_the_image(fields: list[int], side: int, sides: list[int]) -> bool:
    return fields[-1] < side and sides[-1] > 2


@problem.requires
def a_larger_kernel_shrinks_the_output(outcomes: list[tuple[int, ...]], tweaks: list[str]) -> bool:
    """Else rounding down would make the answer go against the rule that is taught."""
    return "larger-kernel" not in tweaks or outcomes[1 + tweaks.index("larger-kernel")][1] < outcomes[0][1]


@problem.requires
def the_logits_differ(logits: Vector, probabilities: Vector) -> bool:
    return len(set(logits)) == len(logits) and min(probabilities) > 0.05


@problem.step
def softmax_formula(kinds: list[str]) -> Any:
    return formula("K*(d + 1)", VARIABLES)


@problem.step
def bernoulli_formula(kinds: list[str]) -> Any:
    return formula("K*d + K - 1", VARIABLES)


@problem.parts
def parts(task: str, stages: Any, tweaks: Any, widths: Any, logits: Any, kinds: Any) -> list[Part]:
    shape = ["rows", "columns"]
    if task == "cnn":
        layers = labels("L_#", len(stages) + 1)
        learning = [name for name, stage in zip(layers, stages, strict=False) if stage.filters] + layers[-1:]
        return [
            Part("sides", 2, columns=layers[:-1]),
            Part("flattened", 0.5),
            Part("cnn_parameters", 2.5, columns=learning),
            Part("cnn_total", 0.5),
            Part("fields", 2, columns=layers[:-1]),
            Part("same_padding", 0.5),
            Part("fewer_parameters", texts=tweaks, standalone=True),
            Part("smaller_output", texts=tweaks, standalone=True),
        ]
    if task == "mlp":
        return [
            Part("mlp_parameters", 4, columns=labels("L_#", len(widths) - 1)),
            Part("mlp_total"),
            Part("weight_shape", 1.5, columns=shape),
            Part("multiplications", 2),
            Part("normalised_total", 1.5),
        ]
    if task == "rnn":
        return [
            Part("gate_shape", 2.5, columns=shape),
            Part("rnn_parameters", 3.5, columns=["embedding", "cell", "output"]),
            Part("rnn_total", 1.5),
            Part("cell_multiplications", 2.5),
        ]
    if task == "softmax":
        return [
            Part("probabilities", 4, columns=labels("p_#", len(logits))),
            Part("loss", 2),
            Part("gradient", 2, columns=labels("z_#", len(logits))),
            Part("softmax_parameters", 2),
        ]
    return [
        Part("counts", 6, columns=numbered(len(kinds), "({})")),
        Part("softmax_formula", 2, variables=VARIABLES, optional=True),
        Part("bernoulli_formula", 2, variables=VARIABLES, optional=True),
    ]


@problem.route("probabilities")
def largest_logit_subtracted(logits: Vector, kept: Kept) -> Vector:
    shifted = [kept(math.exp(logit - max(logits))) for logit in logits]
    return [value / sum(shifted) for value in shifted]


@problem.route("loss")
def log_sum_exp(logits: Vector, normaliser: Number, target: int, kept: Kept) -> Number:
    return kept(math.log(normaliser)) - logits[target - 1]


@problem.mistake("sides")
def padded_on_one_side(side: int, stages: list[Stage], sides: list[int]) -> list[int] | None:
    found = []
    for stage in stages:
        found.append(side := (side + stage.padding - stage.kernel) // stage.stride + 1)
    return None if found == sides else found


@problem.mistake("cnn_parameters")
def filter_biases_left_out(cnn_parameters: list[int], stages: list[Stage], classes: int) -> list[int]:
    biases = [stage.filters for stage in stages if stage.filters] + [classes]
    return [count - bias for count, bias in zip(cnn_parameters, biases, strict=True)]


@problem.mistake("cnn_parameters")
def channels_left_out(stages: list[Stage], flattened: int, classes: int) -> list[int]:
    return solver.cnn_parameters(stages, (1,) * len(stages), flattened, classes)


@problem.mistake("jumps")
def strides_left_out(stages: list[Stage], jumps: list[int]) -> list[int] | None:
    return solver.jumps([replace(stage, stride=1) for stage in stages]) if max(jumps) > 1 else None


@problem.mistake("mlp_parameters")
def biases_left_out(widths: list[int]) -> list[int]:
    return [inputs * outputs for inputs, outputs in pairwise(widths)]


@problem.mistake("weight_shape")
def transposed(weight_shape: list[int]) -> list[int]:
    return weight_shape[::-1]


@problem.mistake("rnn_parameters")
def a_copy_for_each_step(rnn_parameters: list[int], recurrent: Recurrent) -> list[int]:
    embedding, cell, output = rnn_parameters
    return [embedding, cell * recurrent.length, output]


@problem.mistake("gates")
def one_gate(gates: int) -> int | None:
    return 1 if gates > 1 else None


@problem.mistake("loss")
def common_logarithm(loss: Number) -> Number:
    return loss / math.log(10)


@problem.mistake("gradient")
def gradient_reversed(gradient: Vector) -> Vector:
    return [-entry for entry in gradient]


@problem.mistake("counts")
def prior_left_out(counts: list[int], kinds: list[str], classes: int) -> list[int]:
    return [
        count if kind == "softmax" else count - (classes - 1)
        for count, kind in zip(counts, kinds, strict=True)
    ]


@problem.figure
def layer_widths(widths: list[int]) -> Network:
    nodes = [Node(str(width), key=str(at)) for at, width in enumerate(widths)]
    return Network([[node] for node in nodes], [Edge(a.key, b.key) for a, b in pairwise(nodes)])
