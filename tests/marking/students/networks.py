"""Neurons and layers."""

import math
from fractions import Fraction

from tests.marking.students.calculator import columns, dot, numbers, student


def sigmoid(z, k, route):
    if route == "positive exponent":
        return k(k(math.exp(z)) / (1 + k(math.exp(z))))
    return k(1 / (1 + k(math.exp(-z))))


def cross_entropy(targets, outputs, k):
    return -sum(k(math.log(h if y else 1 - h)) for y, h in zip(targets, outputs, strict=True))


@student("logistic-regression", "usual", "positive exponent")
def logistic(given, k, route):
    *features, y = columns(numbers(given["data"]["rows"]))
    design = [[1] * len(y), *features]
    theta, found = numbers(given["theta0"]) or [0] * len(design), {}
    divisor = len(y) if given["reduction"] == "mean" else 1
    for step, suffix in enumerate(["", "2"][: given["steps"]], 1):
        h = [sigmoid(k.dot(theta, row), k, route) for row in columns(design)]
        gradient = [k(k.dot([a - b for a, b in zip(h, y, strict=True)], x) / divisor) for x in design]
        theta = [t - k(Fraction(given["learning_rate"]) * g) for t, g in zip(theta, gradient, strict=True)]
        found |= {f"h{suffix}": h, f"gradient{suffix}": gradient, f"theta{step}": theta}
    (query,) = numbers(given["query"])
    probability = sigmoid(k.dot(numbers(given["trained"]), [1, *query]), k, route)
    loss = k(cross_entropy(y, found["h"], k) / divisor)
    return {**found, "loss": loss, "probability": [probability], "decision": int(probability >= 0.5)}


@student("backprop", "usual", "positive exponent", "chain rule")
def backprop(given, k, route):
    x, target, rate = (numbers(given[name]) for name in ("input", "target", "learning_rate"))
    (first, second), biases = numbers(given["weights"]), numbers(given["biases"])
    activate, slope = {
        "sigmoid": (lambda z: sigmoid(z, k, route), lambda a: k(a * (1 - a))),
        "tanh": (lambda z: k(math.tanh(z)), lambda a: 1 - k(a * a)),
        "relu": (lambda z: max(z, 0), lambda a: int(a > 0)),
    }[given["activation"]]
    hidden = [activate(k.dot(row, x) + b) for row, b in zip(first, biases[0], strict=True)]
    output = [sigmoid(k.dot(row, hidden) + b, k, route) for row, b in zip(second, biases[1], strict=True)]
    errors = [o - t for o, t in zip(output, target, strict=True)]
    if given["loss_function"] == "squared":
        loss = k(k.dot(errors, errors) / 2)
        if route == "chain rule":
            delta = [k(k(e * o) * (1 - o)) for e, o in zip(errors, output, strict=True)]
        else:
            delta = [k(e * k(o * (1 - o))) for e, o in zip(errors, output, strict=True)]
    else:
        loss, delta = cross_entropy(target, output, k), errors
    back = [k(k.dot(column, delta) * slope(a)) for column, a in zip(columns(second), hidden, strict=True)]

    def gradients(deltas, inputs):
        return [k([d * a for a in inputs]) for d in deltas]

    def updated(weights, slopes):
        return [
            [w - k(rate * g) for w, g in zip(*rows, strict=True)]
            for rows in zip(weights, slopes, strict=True)
        ]

    return {
        "hidden_out": hidden,
        "output": output,
        "loss": loss,
        "output_delta": delta,
        "output_gradients": gradients(delta, hidden),
        "new_output_weights": updated(second, gradients(delta, hidden)),
        "hidden_delta": back,
        "new_hidden_weights": updated(first, gradients(back, x)),
    }


@student("attention", "usual", "less the maximum")
def attention(given, k, route):
    queries, keys, values = (numbers(given[name]) for name in "QKV")
    scores = [[dot(query, key) for key in keys] for query in queries]
    scaled = [k([score / k(math.sqrt(len(keys[0]))) for score in row]) for row in scores]
    weights = []
    for i, row in enumerate(scaled):
        seen = row[: len(keys) - len(queries) + i + 1] if given["causal"] else row
        powers = k([math.exp(score - (max(seen) if route == "less the maximum" else 0)) for score in seen])
        weights.append(k([power / sum(powers) for power in powers]) + [0] * (len(row) - len(seen)))
    output = [[k.dot(row, column) for column in columns(values)] for row in weights]
    return {"scores": scores, "scaled_scores": scaled, "weights": weights, "output": output}


@student("convolution")
def convolution(given, k, route):
    def slide(grid, size, stride, combine):
        tops, lefts = (range(0, length - size + 1, stride) for length in (len(grid), len(grid[0])))
        inside = [(i, j) for i in range(size) for j in range(size)]
        return [[combine([grid[top + i][left + j] for i, j in inside]) for left in lefts] for top in tops]

    margin, kernel, layer = [0] * given["padding"], numbers(given["kernel"]), given["layer"]
    image = [margin + row + margin for row in numbers(given["image"])]
    border = [[0] * len(image[0])] * given["padding"]
    weights, bias = [w for row in kernel for w in row], Fraction(given["bias"])
    features = slide(border + image + border, len(kernel), given["stride"], lambda x: dot(x, weights) + bias)
    active = [
        [max(entry, 0) if given["activation"] == "relu" else entry for entry in row] for row in features
    ]
    pool = max if given["pooling"] == "max" else lambda x: Fraction(sum(x), len(x))
    sides = [layer[side] + 2 * layer["padding"] - layer["kernel"] for side in ("height", "width")]
    return {
        "feature_map": features,
        "pooled": slide(active, given["pool_size"], given["pool_stride"], pool),
        "output_size": [side // layer["stride"] + 1 for side in sides],
        "parameter_count": layer["filters"] * (1 + layer["channels"] * layer["kernel"] ** 2),
    }


@student("perceptron")
def perceptron(given, k, route):
    samples = [([*x, 1], y) for *x, y in numbers(given["data"]["rows"])]
    w, found = numbers([*given["weights"], given["bias"]]), {}
    for done in range(100):
        margins = found[f"margins{done}"] = [y * dot(w, x) for x, y in samples]
        if min(margins) > 0:
            break
        x, y = next(sample for sample, margin in zip(samples, margins, strict=True) if margin <= 0)
        w = [a + Fraction(given["learning_rate"]) * y * b for a, b in zip(w, x, strict=True)]
        found[f"parameters{done + 1}"] = w
    return {**found, "parameters": w, "label": "+1" if dot(w, [*numbers(given["query"]), 1]) >= 0 else "-1"}
