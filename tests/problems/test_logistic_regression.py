import numpy as np
import pytest
from scipy.optimize import approx_fprime, minimize
from scipy.special import expit
from sklearn.metrics import log_loss

from examgen import problems
from examgen.authoring.narration import Narration
from examgen.precision import WORKING
from solvers.logistic_regression import long_run
from tests.problems.own_data import worked

KIND = problems.load("logistic-regression")
ROWS = [[1, 2, 0], [2, 1, 1], [3, 3, 0], [2, 2, 1], [1, 1, 0], [3, 1, 0], [2, 3, 1]]


def given(rows=ROWS, **changes):
    return {"data": {"columns": [*"abcdef"[: len(rows[0]) - 1], "y"], "rows": rows}, **changes}


def solved(**changes):
    return worked("logistic-regression", **given(**changes))


@pytest.mark.parametrize("reduction", ["sum", "mean"])
@pytest.mark.parametrize("start", ["zero", "given"])
def test_steps_follow_the_numerical_gradient(solutions, reduction, start):
    for solution in solutions("logistic-regression", 4, reduction=reduction, start=start, steps=2):
        x, y = np.array(solution["data"].rows, float).T

        def loss(theta, x=x, y=y):
            return log_loss(y, expit(theta[0] + theta[1] * x), normalize=reduction == "mean")

        theta = np.array(solution["theta0"], float)
        assert solution["loss"] == pytest.approx(loss(theta))
        for name in ("theta1", "theta2"):
            theta = theta - float(solution["learning_rate"]) * approx_fprime(theta, loss)
            assert np.array(solution[name], float) == pytest.approx(theta, abs=1e-6)
        intercept, slope = map(float, solution["trained"])
        probability = expit(intercept + slope * float(solution["query"][0][0]))
        assert solution["probability"] == pytest.approx([probability])
        assert solution["decision"] == str(round(probability))


def test_a_long_run_nears_the_optimum_that_scipy_finds():
    rows = np.array(ROWS, float)

    def loss(theta):
        return log_loss(rows[:, -1], expit(theta[0] + rows[:, :-1] @ theta[1:]))

    optimum = minimize(loss, np.zeros(rows.shape[1]), tol=1e-10).x
    theta = solved(steps=5000, reduction="mean", learning_rate="0.4")["theta"]
    assert theta == pytest.approx(optimum, abs=1e-4)


@pytest.mark.parametrize("language", ["en", "zh"])
def test_a_long_run_is_made_once_and_stated_in_the_question(language):
    long_run.cache_clear()
    for _ in range(3):
        narration = Narration(KIND, KIND.wording(language), given(steps=50, query=[[2, 2]]))
        assert all(map(narration.working, narration.parts))
    assert long_run.cache_info().misses == 1
    assert f"{narration.solution['theta'][0]:.6f}".rstrip("0") in narration.prompt("probability")


def test_saturated_rows_have_a_finite_loss():
    assert solved(rows=[[900, 0], [800, 1]], theta0=[0, 1])["loss"] == pytest.approx(900)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"rows": [[1, 2]]}, "row 1: the class must be 0 or 1"),
        ({"rows": [["tall", 1]]}, "'tall' is not a number"),
        ({"rows": [["1e50", 1]]}, "must lie between"),
        ({"theta0": [0, 0]}, "theta0 needs 3 numbers"),
        ({"query": [[1]]}, "each query row needs 2"),
        ({"learning_rate": 0}, "greater than 0"),
        ({"steps": 10**6 + 1}, "less than or equal to 1000000"),
        ({"steps": 10**6, "rows": ROWS * 2}, "at most 714285 steps"),
    ],
)
def test_refusals(changes, message):
    with pytest.raises(ValueError, match=message):
        solved(**changes)


def test_sigmoid_may_be_worked_from_a_rounded_exponential(solutions):
    for solution in solutions("logistic-regression", 60):
        for z, h in zip(
            solution["z"] + solution["stated_z"], solution["h"] + solution["probability"], strict=True
        ):
            power = WORKING.rounded(np.exp(float(z)))
            assert abs(WORKING.rounded(power / (1 + power)) - h) <= WORKING.unit(h)
