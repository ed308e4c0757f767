"""Evaluate a scoring classifier: confusion matrix, precision, recall, F1, ROC curve and AUC."""

from fractions import Fraction
from itertools import pairwise
from random import Random
from typing import Literal

from examgen.authoring import Data, Exact, Given, Options, Part, ProblemType, Table, labels
from examgen.authoring.givens import check
from examgen.figures import Curve, Line, Plot, Points, Region
from examgen.problems._shares import shares
from solvers import classifier_metrics as metrics
from solvers.classifier_metrics import Level, confusion_of, graph
from solvers.linear_algebra import transpose
from solvers.values import Kept, Matrix, Number, Vector


class MetricsOptions(Options):
    story: Literal["screening", "fraud", "welds"] | None = None


class MetricsGiven(Given):
    data: Data
    """Columns: score, positives, negatives. Or, with a row per sample: score, label."""
    threshold: Exact = Fraction(1, 2)
    positive: str = "1"
    """The positive label, where there is a row per sample."""
    story: str = ""

    @check
    def _has_a_known_layout(self) -> None:
        if len(self.data.columns) not in (2, 3):
            raise ValueError("the columns must be score and label, or score, positives and negatives")
        found = {row[-1] for row in self.data.rows}
        if len(self.data.columns) == 2 and (len(found) != 2 or self.positive not in found):
            raise ValueError(f"the data need two labels, of which `positive` ({self.positive!r}) is one")


problem = ProblemType(MetricsGiven, MetricsOptions, graph)

STORIES = {
    "screening": ["Score", "Ill", "Healthy"],
    "fraud": ["Score", "Fraudulent", "Genuine"],
    "welds": ["Score", "Cracked", "Sound"],
}
LEVELS = {"easy": 3, "standard": 4, "hard": 6}


@problem.sampler
def sample(rng: Random, options: MetricsOptions) -> MetricsGiven:
    """Draw counts by score, not single samples, since a short list has too few different confusion matrices."""
    count = LEVELS[options.difficulty]
    band = 18 // count
    scores = [Fraction(1 + band * index + rng.randrange(band), 20) for index in reversed(range(count))]
    positives = shares(rng, count, rng.randint(7 * count, 14 * count), least=2)
    negatives = shares(rng, count, rng.randint(9 * count, 16 * count), least=2)
    # A useful classifier: the higher the score, the larger the share of positives.
    pairs = sorted(zip(positives, negatives, strict=True), key=lambda pair: pair[1] / pair[0])
    rows = [[f"{float(score):.2f}", *map(str, pair)] for score, pair in zip(scores, pairs, strict=True)]
    return MetricsGiven(
        data=Table(STORIES[options.story or ""], rows),
        threshold=rng.choice(scores[1:-1]),
        story=options.story or "",
    )


@problem.requires
def precision_and_recall_differ(precision: Number, recall: Number) -> bool:
    return bool(abs(precision - recall) > 0.05 and min(precision, recall) > 0.4)


@problem.requires
def classifier_beats_chance(auc: Number) -> bool:
    return bool(auc > 0.65)


@problem.parts
def parts(cuts: Vector) -> list[Part]:
    return [
        Part(
            "confusion",
            weight=1.5,
            rows=["actually positive", "actually negative"],
            columns=["predicted positive", "predicted negative"],
        ),
        Part("precision"),
        Part("recall"),
        Part("f1"),
        Part("roc", weight=3, rows=labels("t_#", len(cuts)), columns=["FPR", "TPR"]),
        Part("auc", weight=2.5),
    ]


@problem.route("f1")
def from_the_counts(confusion: Matrix) -> Number:
    (hits, misses), (false_alarms, _) = confusion
    return Fraction(2 * hits) / (2 * hits + misses + false_alarms) if hits else None


@problem.route("f1")
def by_reciprocals(precision: Number, recall: Number, kept: Kept) -> Number:
    return 2 / (kept(1 / precision) + kept(1 / recall)) if precision else None


@problem.mistake("confusion")
def strict_threshold(levels: list[Level], threshold: Number) -> list[list[int]]:
    return confusion_of(levels, sum(level.score > threshold for level in levels))


@problem.mistake("confusion")
def transposed(confusion: Matrix) -> Matrix:
    return transpose(confusion)


@problem.mistake("precision")
def recall_for_precision(confusion: Matrix) -> Number:
    return metrics.recall(confusion)


@problem.mistake("f1")
def arithmetic_mean(precision: Number, recall: Number) -> Number:
    return (precision + recall) / 2


@problem.mistake("roc")
def axes_swapped(roc: Matrix) -> Matrix:
    return [point[::-1] for point in roc]


@problem.mistake("strips")
def rectangles(corners: list[tuple[Number, ...]]) -> Vector:
    return [(right - left) * high for (left, _), (right, high) in pairwise(corners)]


@problem.figure
def curve(corners: list[tuple[Number, ...]]) -> Plot:
    return Plot(
        [
            Region([*corners, (1, 0)], "AUC"),
            Line(1, -1, 0, "dotted", "chance"),
            Curve(corners, legend="ROC curve"),
            Points(corners),
        ],
        "false positive rate",
        "true positive rate",
        (0, 1),
        (0, 1),
        equal_aspect=True,
    )
