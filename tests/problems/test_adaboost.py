import numpy as np
import pytest
from scipy.optimize import minimize_scalar

from tests.problems.own_data import table, worked

# Li Hang, Statistical Learning Methods, example 8.1
TEN_POINTS = table(*zip(range(10), [1, 1, 1, -1, -1, -1, 1, 1, 1, -1], strict=True))


@pytest.mark.parametrize("difficulty", ["standard", "hard"])
def test_each_round_minimises_the_exponential_loss(solutions, difficulty):
    def loss(alpha, weights, margins):
        return weights @ np.exp(-alpha * margins)

    for solution in solutions("adaboost", difficulty=difficulty):
        rows, weights = np.array(solution["data"].rows, float), np.array(solution["weights"], float)
        points = np.vstack([rows[:, :-1], np.array(solution["query"], float)])
        votes = np.array(
            [s.above * np.sign(points[:, s.feature - 1] - float(s.threshold)) for s in solution["stumps"]]
        )
        margins, score = votes[:, :-1] * rows[:, -1], 0
        for step in "12":
            assert np.array(solution[f"weights{step}"], float) == pytest.approx(weights, abs=1e-5)
            errors = (margins < 0) @ weights
            assert np.array(solution[f"errors{step}"], float) == pytest.approx(errors, abs=1e-5)
            fits = [minimize_scalar(loss, bounds=(0, 5), args=(weights, margin)) for margin in margins]
            best = np.argmin([fit.fun for fit in fits])
            assert solution[f"alpha{step}"] == pytest.approx(fits[best].x, abs=1e-4)
            weights = weights * np.exp(-fits[best].x * margins[best]) / fits[best].fun
            score += fits[best].x * votes[best, -1]
        assert solution["score"] == pytest.approx(score, abs=1e-4)
        assert int(solution["label"]) == np.sign(score)


def test_textbook_example_with_equal_weights_and_no_list_of_stumps():
    steps = worked("adaboost", data=TEN_POINTS, query=[4])
    chosen = [steps["candidates"][steps[name] - 1].threshold for name in ("choice1", "choice2")]
    assert chosen == [2.5, 8.5]
    assert [steps["alpha1"], steps["alpha2"]] == pytest.approx([0.4236, 0.6496], abs=1e-4)
    assert steps["label"] == "+1"
    assert worked("adaboost", data=TEN_POINTS)["label"] is None


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"data": table([0, 1], [1, -1])}, "coefficient is infinite"),
        ({"data": table([0, 0, 1], [0, 1, -1], [1, 0, -1], [1, 1, 1])}, "better than chance"),
        ({"data": table([0, 1], [1, 0])}, "must be \\+1 or -1"),
        ({"data": table([0, 1], [1, 1])}, "no stump separates"),
        ({"weights": [1] * 10}, "add up to 1"),
        ({"stumps": [{"feature": 2, "threshold": 1, "above": 1}]}, "from 1 to 1"),
    ],
)
def test_refusals(given, cause):
    with pytest.raises(ValueError, match=cause):
        worked("adaboost", **{"data": TEN_POINTS, **given})


def test_normaliser_has_its_closed_form(solutions):
    for solution in solutions("adaboost"):
        error = float(min(solution["errors1"]))
        assert solution["normaliser"] == pytest.approx(2 * np.sqrt(error * (1 - error)))
