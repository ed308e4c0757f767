"""Products and ratios of probabilities."""

import math
from fractions import Fraction
from functools import reduce
from itertools import pairwise

from tests.marking.students.calculator import columns, numbers, student


def classified(given, k, route, density=None):
    rows, smoothing = given["data"]["rows"], Fraction(given["smoothing"])
    groups = [[row for row in rows if row[-1] == name] for name in given["classes"]]
    extra = smoothing * given["smooth_prior"]
    priors = k([(len(group) + extra) / (len(rows) + extra * len(groups)) for group in groups])

    def likelihood(group, j, value):
        if given["data"]["columns"][j] in given.get("continuous", ()):
            return density([Fraction(row[j]) for row in group], Fraction(value))
        matches, values = sum(row[j] == value for row in group), len({row[j] for row in rows})
        return k((matches + smoothing) / (len(group) + smoothing * values))

    likelihoods = [
        [likelihood(group, *pair) for pair in enumerate(given["query"]["rows"][0])] for group in groups
    ]
    factors = [[prior, *row] for prior, row in zip(priors, likelihoods, strict=True)]
    if given["log_scores"]:
        scores = [sum(k(math.log(factor)) for factor in row) for row in factors]
        joint = k([math.exp(score) for score in scores])
    elif route == "factor by factor":
        scores = joint = [reduce(lambda a, b: k(a * b), reversed(row)) for row in factors]
    else:
        scores = joint = k([math.prod(row) for row in factors])
    return {
        "priors": priors,
        "likelihoods": likelihoods,
        "scores": scores,
        "posteriors": k([p / sum(joint) for p in joint]) if any(joint) else "",
        "label": given["classes"][scores.index(max(scores))],
    }


student("naive-bayes", "in one go", "factor by factor")(classified)


@student("gaussian-naive-bayes", "by the deviation", "by the variance", "factor by factor")
def gaussian(given, k, route):
    means, variances = [], []

    def density(values, x):
        mean = k(sum(values) / len(values))
        variance = k(sum(k((value - mean) ** 2) for value in values) / (len(values) - given["ddof"]))
        means.append(mean)
        variances.append(variance)
        if route == "by the variance":
            decay = k(math.exp(-k(k((x - mean) ** 2) / (2 * variance))))
            return k(decay / k(math.sqrt(k(2 * k(math.pi) * variance))))
        sigma = k(math.sqrt(variance))
        return k(k(k(1 / math.sqrt(2 * math.pi)) / sigma) * k(math.exp(-k(k((x - mean) / sigma) ** 2 / 2))))

    found = classified(given, k, route, density)
    half = len(means) // 2
    return {**found, "means": [means[:half], means[half:]], "variances": [variances[:half], variances[half:]]}


@student("hmm", "sum first", "path by path")
def hmm(given, k, route):
    into = columns(numbers(given["transition"]))
    emitted = [
        columns(numbers(given["emission"]))[given["outputs"].index(seen)] for seen in given["observations"]
    ]
    alpha = delta = k([p * b for p, b in zip(numbers(given["initial"]), emitted[0], strict=True)])
    found, pointers = {"alpha1": alpha}, []
    for time, chances in enumerate(emitted[1:], 2):
        states = list(zip(into, chances, strict=True))
        if route == "sum first":
            alpha = [k(k.dot(alpha, ways) * b) for ways, b in states]
        else:
            alpha = [k.dot(alpha, [a * b for a in ways]) for ways, b in states]
        arrivals = [[d * a for d, a in zip(delta, ways, strict=True)] for ways in into]
        pointers.append([row.index(max(row)) for row in arrivals])
        delta = [k(k(max(row)) * b) for row, b in zip(arrivals, chances, strict=True)]
        found |= {f"alpha{time}": alpha, f"delta{time}": delta}
    path = [delta.index(max(delta))]
    for back in reversed(pointers):
        path.insert(0, back[path[0]])
    return {**found, "likelihood": k(sum(alpha)), "path": [state + 1 for state in path]}


@student("classifier-metrics", "from the ratios", "by reciprocals", "from the counts")
def metrics(given, k, route):
    rows = sorted(numbers(given["data"]["rows"]), reverse=True)
    _, positives, negatives = map(sum, columns(rows))

    def counts(threshold):
        return [sum(row[j] for row in rows if row[0] >= threshold) for j in (1, 2)]

    hits, alarms = counts(Fraction(given["threshold"]))
    precision, recall = k(hits / (hits + alarms)), k(hits / positives)
    roc = [k([fp / negatives, tp / positives]) for tp, fp in (counts(row[0]) for row in rows[:-1])]
    f1 = k(2 * k(precision * recall) / (precision + recall))
    auc = sum(k((x2 - x1) * k((y1 + y2) / 2)) for (x1, y1), (x2, y2) in pairwise([[0, 0], *roc, [1, 1]]))
    if route == "by reciprocals":
        f1 = k(2 / (k(1 / precision) + k(1 / recall)))
    elif route == "from the counts":
        f1 = k(2 * hits / (hits + alarms + positives))
        auc = k(sum(bad * (counts(score)[0] - good / 2) for score, good, bad in rows) / positives / negatives)
    confusion = [[hits, positives - hits], [alarms, negatives - alarms]]
    return {
        "confusion": confusion,
        "precision": precision,
        "recall": recall,
        "f1": f1,
        "roc": roc,
        "auc": auc,
    }
