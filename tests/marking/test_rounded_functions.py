"""Students who write down each exponential, logarithm and root with the digits asked for, and go on from it.

They work from the givens alone, and answer only the numerical parts.
"""

import math

import pytest

from examgen.authoring.drawing import stream
from examgen.exam.exam import exam_of
from examgen.marking.marker import mark_problem
from tests.marking.students.calculator import Calculator, adjugate, columns, det, dot, numbers, typed
from tests.marking.students.networks import sigmoid

VARIANTS = 3
k = Calculator(4, 4)


def newton_step(given, route):
    quadratic, linear, x, w, scale = (
        numbers(given[name]) for name in ("quadratic", "linear_term", "features", "start", "scale")
    )
    if given["loss"] == "exponential":
        pull = bend = k(math.exp(-dot(x, w)))
    else:
        pull = sigmoid(-dot(x, w), k, route)
        bend = k(pull * (1 - pull))
    slope = [dot(quadratic[i], w) + linear[i] - scale * pull * x[i] for i in (0, 1)]
    hessian = [[quadratic[i][j] + scale * bend * x[i] * x[j] for j in (0, 1)] for i in (0, 1)]
    move = [k(k.dot(row, slope) / k(det(hessian))) for row in adjugate(hessian)]
    return {"slope": slope, "curvature": hessian, "newton_point": [w[0] - move[0], w[1] - move[1]]}


def one_unit(given, route):
    (x, y), (w, b), gain, scale, decay = (
        numbers(given[name]) for name in ("sample", "unit", "gain", "scale", "decay")
    )
    z = w * x + b
    gate, tanh = sigmoid(gain * z, k, route), k(math.tanh(gain * z))
    spread = k(gate * (1 - gate))
    output, slope = k(
        {
            "sigmoid": [gate, gain * spread],
            "tanh": [tanh, gain * (1 - k(tanh**2))],
            "softplus": [math.log(1 + k(math.exp(gain * z))), gain * gate],
            "swish": [z * gate, gate + gain * z * spread],
        }[given["activation"]]
    )
    gradient = k(2 * scale * (output - y) * slope) * x + 2 * decay * w
    return {"output": output, "local_slope": slope, "weight_gradient": k(gradient)}


def pareto(given, route):
    data, least, (shape, rate), (count, total) = (
        numbers(given[name]) for name in ("data", "known", "prior", "summary")
    )
    floor = k(math.log(least))
    excess = sum(k(math.log(x / least)) if route == "usual" else k(math.log(x)) - floor for x in data)
    return {
        "mle_value": k(len(data) / excess),
        "map_value": k((count + shape - 1) / (total - count * floor + rate)),
    }


def density(x, mean, variance, route):
    height, width = k(math.exp(-k((x - mean) ** 2 / (2 * variance)))), k(math.sqrt(2 * math.pi * variance))
    return k(height / width if route == "usual" else height * k(1 / width))


def em_round(given, route):
    data, components = numbers(given["data"]), numbers(given["components"])
    densities = [[density(x, mean, variance, route) for _, mean, variance in components] for x in data]
    joints = [[k(row[at] * components[at][0]) for at in (0, 1)] for row in densities]
    first = [k(row[0] / sum(row)) for row in joints]
    shares = [first, [1 - share for share in first]]
    means = [k(k.dot(row, data) / sum(row)) for row in shares]
    squares = [[k((x - mean) ** 2) for x in data] for mean in means]
    return {
        "densities": densities,
        "responsibilities": first,
        "log_likelihood": sum(k(math.log(sum(row))) for row in joints),
        "new_weights": [k(sum(row) / len(data)) for row in shares],
        "new_means": means,
        "new_variances": [k(k.dot(shares[at], squares[at]) / sum(shares[at])) for at in (0, 1)],
    }


def two_normals(given, route):
    prior, losses, x, normals = (numbers(given[name]) for name in ("prior", "losses", "observed", "normals"))
    (mean1, deviation1), (mean2, deviation2) = normals
    first = k(prior * density(x, mean1, deviation1**2, route))
    second = k((1 - prior) * density(x, mean2, deviation2**2, route))
    posteriors = k([first / (first + second), second / (first + second)])
    thresholds = k([(1 - prior) / prior, losses[0] * (1 - prior) / (losses[1] * prior)])
    a = k((1 / deviation2**2 - 1 / deviation1**2) / 2)
    b = k(mean1 / deviation1**2 - mean2 / deviation2**2)
    c = k(((mean2 / deviation2) ** 2 - (mean1 / deviation1) ** 2) / 2) + k(math.log(deviation2 / deviation1))

    def boundary(threshold):
        level = c - k(math.log(threshold))
        if not a:
            return [k(-level / b)]
        root = k(math.sqrt(k(b * b) - k(4 * a * level)))
        return sorted(k((-b + sign * root) / (2 * a)) for sign in (-1, 1))

    return {
        "posteriors": posteriors,
        "risks": [losses[0] * posteriors[1], losses[1] * posteriors[0]],
        "thresholds": thresholds,
        "error_boundary": boundary(thresholds[0]),
        "risk_boundary": boundary(thresholds[1]),
    }


def fisher(given, route):
    classes = numbers(given["classes"])
    means = [[sum(column) / len(column) for column in columns(points)] for points in classes]
    centred = columns([[x - means[at][0], y - means[at][1]] for at in (0, 1) for x, y in classes[at]])
    within = [[dot(left, right) for right in centred] for left in centred]
    gap = [a - b for a, b in zip(*means, strict=True)]
    inverse = [[entry / det(within) for entry in row] for row in adjugate(within)]
    along = [k(dot(row if route == "usual" else k(row), gap)) for row in inverse]
    length = k(math.sqrt(k.dot(along, along)))
    w = [k(entry / length) for entry in along]
    return {
        "direction": w,
        "projected_means": [dot(w, mean) for mean in means],
        "criterion": k(k(dot(w, gap) ** 2) / k.dot(w, [dot(row, w) for row in within])),
        "projection": dot(w, numbers(given["query"])),
    }


def softmax(given, route):
    logits, target = numbers(given["logits"]), given["target"] - 1
    powers = [k(math.exp(logit)) for logit in logits]
    shares = [k(power / sum(powers)) for power in powers]
    gradient = [share - (at == target) for at, share in enumerate(shares)]
    return {"probabilities": shares, "loss": -k(math.log(shares[target])), "gradient": gradient}


def correlations(given, route):
    roots = [(k(math.sqrt(a)), b, k(math.sqrt(c))) for a, b, c in numbers(given["candidates"])]
    return {
        "correlations": [k(b / k(a * c)) for a, b, c in roots],
        "aspects": [k(a / c) for a, _, c in roots],
    }


def distance_and_odds(given, route):
    *w, b = numbers(given["weights"])
    scores = [dot(w, point) + b for point in numbers(given["probes"])]
    distance = k(abs(scores[-1]) / k(math.sqrt(dot(w, w))))
    return {"scores": scores, "probability": sigmoid(scores[0], k, route), "distance": distance}


SETTINGS = [
    *(("gradient", {"loss": loss}, newton_step) for loss in ("exponential", "logistic")),
    *(
        ("gradient", {"task": "unit", "activation": name}, one_unit)
        for name in ("sigmoid", "tanh", "softplus", "swish")
    ),
    ("maximum-likelihood", {"family": "pareto", "prior": True}, pareto),
    ("gaussian-mixture", {"difficulty": "hard"}, em_round),
    *(("bayes-decision", {"model": name}, two_normals) for name in ("equal-variances", "unequal-variances")),
    ("lda", {"difficulty": "hard"}, fisher),
    ("model-size", {"task": "softmax"}, softmax),
    ("gaussian-mixture", {"task": "covariance"}, correlations),
    ("decision-boundary", {"task": "region", "difficulty": "hard"}, distance_and_odds),
]


def parts_marked_down(name, options, student, count):
    exam = exam_of(name, options, seed="any")
    problem = exam.problems[0]
    for seed in range(count):
        variant = problem.draw(stream(seed))
        for route in ("usual", "positive exponent"):
            answers = student(variant.given, route)
            sheet = {part.id: typed(answers.get(part.name, "")) for part in problem.parts}
            for part, mark in zip(problem.parts, mark_problem(exam, problem, variant, sheet), strict=True):
                if part.name in answers and mark.points != pytest.approx(part.points):
                    yield seed, route, part.name, mark.verdict


@pytest.mark.parametrize(("name", "options", "student"), SETTINGS)
def test_every_part_gets_full_marks(name, options, student):
    assert list(parts_marked_down(name, options, student, VARIANTS)) == []
