import numpy as np
import pytest
from sklearn.linear_model import Perceptron

from tests.problems.own_data import worked


def solved(rows, **changes):
    data = {"columns": [*"abc"[: len(rows[0]) - 1], "y"], "rows": rows}
    return worked("perceptron", data=data, **changes)


@pytest.mark.parametrize(
    ("difficulty", "rate", "rounds"), [("easy", "one", 2), ("standard", "half", 3), ("hard", "one", 4)]
)
def test_agrees_with_scikit_learn(solutions, difficulty, rate, rounds):
    for solution in solutions("perceptron", 5, difficulty=difficulty, rate=rate):
        rows = np.array(solution["data"].rows, float)
        x, y = rows[:, :-1], rows[:, -1]
        model = Perceptron(eta0=float(solution["learning_rate"])).partial_fit(x, y, classes=[-1, 1])
        model.coef_[:], model.intercept_[:] = solution["weights"], solution["bias"]
        path = []
        while len(wrong := np.flatnonzero(y * model.decision_function(x) <= 0)):
            model.partial_fit(x[wrong[:1]], y[wrong[:1]])
            path.append([*model.coef_[0], *model.intercept_])
        assert len(path) == rounds
        assert [solution[name] for name in ("parameters1", "parameters2", "parameters")] == [
            *path[:2],
            path[-1],
        ]
        assert int(solution["label"]) == model.predict(np.array([solution["query"]], float))[0]


def test_example_2_1_of_li_hang():
    steps = solved([[3, 3, 1], [4, 3, 1], [1, 1, -1]])
    assert [update.row for update in steps["updates"]] == [1, 3, 3, 3, 1, 3, 3]
    assert steps["parameters"] == [1, 1, -3]


@pytest.mark.parametrize(
    ("rows", "changes", "message"),
    [
        ([[0, 0, -1], [0, 1, 1], [1, 0, 1], [1, 1, -1]], {}, "cycle, so the data are not linearly separable"),
        ([[1000, -1], [1001, 1]], {}, "after 1000 updates"),
        ([[5, -1], [6, 1]], {}, "the limit is 60"),
        ([[1, 0]], {}, "the class must be -1 or 1"),
        ([[1, 1]] * 31, {}, "at most 30 rows"),
        ([[1, 1]], {"weights": [1, 2]}, "weights need 1"),
    ],
)
def test_refusals(rows, changes, message):
    with pytest.raises(ValueError, match=message):
        solved(rows, **changes)
