"""The curves of the bias-variance problem."""

from examgen.figures import Curve, Layer, Line, Panels, Plot, Points, Stroke, numbered
from solvers.values import Matrix, Number, Vector

STEPS = 24


def _settling(start: Number, end: Number) -> list[tuple[float, float]]:
    """An error that nears its last value as 1/n does, as the share of the data goes from 10% to 100%."""
    shares = (10 + 90 * step / STEPS for step in range(STEPS + 1))
    return [(share, float(end + (start - end) * (120 / (share + 20) - 1) / 3)) for share in shares]


def learning_curves(ends: Matrix, target: Number) -> Panels:
    top = max(validation for _, validation in ends) + 14
    plots = []
    for training, validation in ends:
        layers: list[Layer] = [
            Line(0, 1, -target, "dotted"),
            Curve(_settling(training / 3, training), "dashed"),
            Curve(_settling(validation + 12, validation), "bold"),
        ]
        plots.append(Plot(layers, x_range=(0, 100), y_range=(0, top), small=True))
    return Panels(plots, numbered(len(plots), "({})"))


def validation_curve(
    knob: str, settings: Vector, training: Vector, validation: Vector, training_stroke: Stroke
) -> Plot:
    other: Stroke = "dashed" if training_stroke == "solid" else "solid"
    layers: list[Layer] = []
    for errors, stroke in ((training, training_stroke), (validation, other)):
        points = list(enumerate(errors, 1))
        layers += [Curve(points, stroke), Points(points, labels=[f"{float(error):g}" for error in errors])]
    return Plot(
        layers,
        "λ" if knob == "lambda" else knob,
        "error (%)",
        (0.5, len(settings) + 0.7),
        (0, max(validation) + 6),
        x_names=[f"{float(setting):g}" for setting in settings],
    )


def trade_off() -> Plot:
    xs = [1 + step / STEPS for step in range(STEPS + 1)]
    bias, variance = ([(x, 0.2 + 6 * abs(x - end) ** 3) for x in xs] for end in (2, 1))
    total = [(x, low + high + 1) for (x, low), (_, high) in zip(bias, variance, strict=True)]
    layers = [
        Curve(bias, "dashed", "bias²"),
        Curve(variance, "dotted", "variance"),
        Curve(total, "bold", "test error"),
    ]
    return Plot(layers, "flexibility", y_range=(0, 8), x_names=["low", "high"])


FIGURES = (learning_curves, validation_curve, trade_off)
