"""Distances between points, and weights on them."""

import math
from fractions import Fraction

from tests.marking.students.calculator import columns, numbers, student


def differences(left, right):
    return [a - b for a, b in zip(left, right, strict=True)]


@student("k-means")
def k_means(given, k, route):
    def squared(left, right):
        return k.dot(differences(left, right), differences(left, right))

    points, centroids, found = numbers(given["data"]["rows"]), numbers(given["centroids"]), {}
    for turn in "12":
        distances = [[squared(point, centroid) for centroid in centroids] for point in points]
        nearest = [row.index(min(row)) for row in distances]
        clusters = [
            [p for p, j in zip(points, nearest, strict=True) if j == i] for i in range(len(centroids))
        ]
        centroids = [k([sum(column) / len(column) for column in columns(cluster)]) for cluster in clusters]
        found |= {
            "distances" + turn: distances,
            "assignment" + turn: [j + 1 for j in nearest],
            "centroids" + turn: centroids,
            "cost" + turn: sum(squared(p, centroids[j]) for p, j in zip(points, nearest, strict=True)),
        }
    return found


@student("knn")
def knn(given, k, route):
    rows = given["data"]["rows"]
    gaps = [differences(numbers(row[:-1]), numbers(given["query"])) for row in rows]
    if given["metric"] == "manhattan":
        distances = [sum(map(abs, gap)) for gap in gaps]
    else:
        distances = k([math.hypot(*gap) for gap in gaps])
    nearest = sorted(range(len(rows)), key=distances.__getitem__)[: given["k"]]
    votes, classes = [rows[i][-1] for i in nearest], sorted({row[-1] for row in rows})
    totals = [
        sum(k(1 / k(distances[i] ** given["power"])) for i in nearest if rows[i][-1] == name)
        for name in classes
    ]
    return {
        "distances": distances,
        "neighbours": {i + 1 for i in nearest},
        "plain_label": max(votes, key=votes.count),
        "class_weights": totals,
        "weighted_label": classes[totals.index(max(totals))],
    }


@student("adaboost", "by the sum", "closed forms", "two logarithms")
def adaboost(given, k, route):
    def vote(stump, x):
        return stump["above"] * (1 if x[stump["feature"] - 1] > Fraction(stump["threshold"]) else -1)

    rows = numbers(given["data"]["rows"])
    weights = numbers(given["weights"]) or k([Fraction(1, len(rows))] * len(rows))
    found = {"score": 0}
    for turn in (1, 2):
        misses = [[vote(stump, row) != row[-1] for row in rows] for stump in given["stumps"]]
        errors = [k.dot(missed, weights) for missed in misses]
        error, best = min(errors), errors.index(min(errors))
        if route == "two logarithms":
            alpha = k((k(math.log(1 - error)) - k(math.log(error))) / 2)
        else:
            alpha = k(k(math.log(k((1 - error) / error))) / 2)
        pairs = list(zip(weights, misses[best], strict=True))
        if route == "closed forms":
            total = 2 * k(math.sqrt(k(error * (1 - error))))
            weights = [k(w / 2 / (error if missed else 1 - error)) for w, missed in pairs]
        else:
            raw = [k(w * k(math.exp(alpha if missed else -alpha))) for w, missed in pairs]
            total = sum(raw)
            weights = k([w / total for w in raw])
        found |= {f"errors{turn}": errors, f"alpha{turn}": alpha, f"weights{turn + 1}": weights}
        found.setdefault("normaliser", total)
        found["score"] += alpha * vote(given["stumps"][best], numbers(given["query"]))
    return {**found, "label": "+1" if found["score"] >= 0 else "-1"}
