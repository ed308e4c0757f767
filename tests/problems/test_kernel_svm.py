from fractions import Fraction

import numpy as np
import pytest
from scipy.optimize import minimize
from sklearn.metrics import hinge_loss
from sklearn.metrics.pairwise import polynomial_kernel, rbf_kernel

from solvers.formulas.evaluation import value_at
from tests.problems.differences import evaluated, floats
from tests.problems.marked import marks
from tests.problems.own_data import worked

SQUARED = {
    "task": "dual",
    "primal": [0.5, 3, 1],
    "power": 2,
    "multiplier": 1.2,
    "pair": [[2, 1], [0, -1]],
    "pair_multiplier": 2,
}
POINTS, CLASSES = np.array([[1.0, 2], [2, 0], [-1, 1], [1.5, 1]]), np.array([1, 1, -1, -1])


@pytest.mark.parametrize("kernel", ["polynomial", "gaussian"])
def test_kernels_agree_with_scikit_learn(solutions, kernel):
    for solution in solutions("kernel-svm", 5, kernel=kernel):
        support, query, constants, bias = floats(solution, "support", "query", "kernel", "bias")
        if kernel == "gaussian":
            values = rbf_kernel(support[:, :2], [query], constants[0])[:, 0]
        else:
            values = polynomial_kernel(support[:, :2], [query], 2, *constants)[:, 0]
            mapped = [evaluated(solution["feature_map"], x1=x1, x2=x2) for x1, x2 in (query, *support[:, :2])]
            assert mapped[1:] @ mapped[0] == pytest.approx(values)
        score = support[:, 2] * support[:, 3] @ values + bias
        assert floats(solution, "kernel_values")[0] == pytest.approx(values)
        assert (float(solution["score"]), int(solution["label"])) == (pytest.approx(score), np.sign(score))


def test_slacks_agree_with_scikit_learn(solutions):
    for solution in solutions("kernel-svm", 5, task="slack"):
        samples, w, b, cost, rival, even = floats(
            solution, "samples", "weights", "bias", "cost", "rival", "break_even"
        )
        outputs, classes = samples[:, :2] @ w + b, samples[:, 2]
        hinge = hinge_loss(classes, outputs) * len(samples)
        assert float(solution["objective"]) == pytest.approx(w @ w / 2 + cost * hinge)
        assert solution["misclassified"] == set(np.flatnonzero(np.sign(outputs) != classes) + 1)
        assert w @ w / 2 + even * hinge == pytest.approx(rival[:2] @ rival[:2] / 2 + even * rival[2])


class Sample:
    """The four points, as the values of a formula's variables."""

    def __init__(self, alphas):
        self.values = {"alpha": alphas, "y": CLASSES, "x": POINTS[:, :, None]}

    def value(self, name, indices):
        exact = np.vectorize(Fraction, otypes=[object])
        return exact(np.array(self.values[name][indices[0] - 1] if indices else len(POINTS), float)).tolist()


@pytest.mark.parametrize(("power", "primal"), [(1, [1.5, 2, 1]), (2, [0.5, 3, 1]), (2, [2, 5, 3])])
def test_the_dual_reaches_the_minimum_of_the_primal(power, primal):
    steps, (a, cost, margin) = worked("kernel-svm", **SQUARED | {"power": power, "primal": primal}), primal
    feasible = {
        "type": "ineq",
        "fun": lambda v: [*(CLASSES * (POINTS @ v[:2] + v[2]) - margin + v[3:]), *v[3:]],
    }
    least = minimize(
        lambda v: a * v[:2] @ v[:2] + cost * sum(v[3:] ** power), np.ones(7), constraints=feasible, tol=1e-9
    )
    most = minimize(
        lambda alphas: -float(value_at(steps["dual"].tree, Sample(alphas))),
        np.zeros(4),
        bounds=[(0, cost if power == 1 else None)] * 4,
        constraints={"type": "eq", "fun": lambda alphas: alphas @ CLASSES},
        tol=1e-8,
    )
    assert -most.fun == pytest.approx(least.fun, rel=1e-4)
    weights = np.array(value_at(steps["best_weights"].tree, Sample(most.x)), float).ravel()
    assert weights == pytest.approx(least.x[:2], abs=5e-3)


@pytest.mark.parametrize("penalty", ["hinge", "squared"])
def test_the_primal_of_the_pair_has_its_cheapest_slacks(solutions, penalty):
    for solution in solutions("kernel-svm", 2, task="dual", penalty=penalty, difficulty="hard"):
        pair, weights, (a, cost, margin) = floats(solution, "pair", "pair_weights", "primal")
        cheapest = minimize(
            lambda slacks, power=solution["power"]: sum(slacks**power),
            np.full(2, 100),
            bounds=[(max(needed, 0), None) for needed in margin - pair @ weights * [1, -1]],
        )
        assert solution["pair_primal"] == pytest.approx(a * weights @ weights + cost * cheapest.fun)
        assert solution["pair_primal"] >= solution["pair_dual"]


def test_the_textbook_dual_scores_as_students_type_it():
    typed = {
        "lagrangian": "(1/2) w^T w + 3 sum_i ξ_i^2 + sum_i α_i (1 - ξ_i - y_i (w·x_i + b))",
        "best_weights": "Σ α_i y_i x_i",
        "balance": "-sum_i alpha_i y_i",
        "slack_rule": "alpha_i/6",
        "dual": "sum_i α_i - (1/2) sum_i sum_j α_i α_j y_i y_j x_i^T x_j - (1/12) sum_i α_i^2",
        "tight_margin": "0.8",
        "pair_weights": "4, 4",
        "pair_dual": "-38/3",
    }
    assert set(marks("kernel-svm", {"task": "dual"}, SQUARED, **typed).values()) == {1}
    typed |= {
        "lagrangian": "||w||^2 + 3 sum_i xi_i^2 - sum_i α_i (y_i (w^T x_i + b) - 1 + xi_i)",
        "best_weights": "0.5 Σ α_i y_i x_i",
        "dual": "sum_i (α_i - α_i^2/12) - (1/4) ||sum_i α_i y_i x_i||^2",
        "pair_weights": "2, 2",
        "pair_dual": "-14/3",
    }
    assert list(marks("kernel-svm", {"task": "dual"}, SQUARED, **typed).values()) == [0] + [1] * 7


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        (SQUARED | {"power": 1, "multiplier": 3}, "below C"),
        ({"kernel": [1, 1], "support": [[1, 1, 0, 1]], "query": [0, 0], "bias": 1}, "1 or -1"),
        ({"kernel": [1, 1], "support": [[1, 1, 1, 1]], "query": [0, 0], "bias": -1}, "on the boundary"),
    ],
)
def test_refusals(given, cause):
    with pytest.raises(ValueError, match=cause):
        worked("kernel-svm", **given)
