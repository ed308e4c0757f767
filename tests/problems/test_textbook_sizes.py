"""`solve` takes data as large as a textbook's worked example, and words it correctly."""

from random import Random

import pytest

from examgen import problems
from examgen.authoring.narration import Narration
from examgen.authoring.reproducing import unreproduced

RNG = Random(0)


def matrix(rows, columns, largest=3):
    return [[RNG.randint(-largest, largest) for _ in range(columns)] for _ in range(rows)]


def table(rows, labels=()):
    rows = [[*row, label] for row, label in zip(rows, labels, strict=True)] if labels else rows
    return {"columns": [f"c{j}" for j in range(len(rows[0]))], "rows": [list(map(str, row)) for row in rows]}


def distributions(rows, columns):
    shares = [f"{share}/{columns * (columns + 1) // 2}" for share in range(1, columns + 1)]
    return [RNG.sample(shares, columns) for _ in range(rows)]


SIDES = [1, -1] * 8
SEPARABLE = [[5 * side, *row] for side, row in zip(SIDES, matrix(16, 5), strict=True)]
CASES = {
    "adaboost": {"data": table(matrix(24, 6, 1), [1, -1] * 12)},
    "attention": {"Q": matrix(8, 4, 1), "K": matrix(8, 4, 1), "V": matrix(8, 4)},
    "backprop": {
        "input": [1, 0, 1, 0, 1, 1],
        "target": [1, 0],
        "weights": [matrix(8, 6, 1), matrix(2, 8, 1)],
        "biases": [[0] * 8, [0, 0]],
    },
    "convolution": {"image": matrix(10, 10), "kernel": matrix(3, 3), "padding": 1, "pooling": "max"},
    "hmm": {
        "states": list("ABCDEFG"),
        "outputs": list("vwxyz"),
        "initial": distributions(1, 7)[0],
        "transition": distributions(7, 7),
        "emission": distributions(7, 5),
        "observations": list("vwxyzzyxw"),
    },
    "k-means": {"data": table(rows := matrix(40, 6)), "centroids": rows[:3]},
    "knn": {"data": table(matrix(50, 8), ["a", "b"] * 25), "query": ["0.5"] * 8},
    "linear-regression": {
        "data": table(matrix(10, 2, 9)),
        "powers": [1, 2, 3],
        "penalty": "0.5",
        "query": [[-2]],
    },
    "logistic-regression": {"data": table([[3, 2, 1, 3, 0, 4.19]], [1]), "query": [[3, 2, 1, 3, 0, 4.19]]},
    "matrix-inverse": {"matrix": matrix(5, 5)},
    "pca": {"data": table(matrix(30, 4, 9))},
    "perceptron": {"data": table(SEPARABLE, SIDES)},
    "svm": {"points": SEPARABLE[:8], "labels": SIDES[:8]},
}


@pytest.mark.parametrize("name", CASES)
def test_it_is_solved(name):
    problem = problems.load(name)
    narration = Narration(problem, problem.wording("en"), CASES[name])
    assert narration.question()
    assert list(unreproduced("\n".join(map(narration.working, narration.parts)))) == []
