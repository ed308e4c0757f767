from itertools import product

import numpy as np
import pytest
from sklearn.linear_model import Ridge
from sklearn.neighbors import KNeighborsRegressor
from sklearn.tree import DecisionTreeRegressor

from solvers.bias_variance import CHANGES
from tests.problems.marked import marks
from tests.problems.own_data import worked


def test_the_terms_add_up_to_the_error_over_every_outcome(solutions):
    for solution in solutions("bias-variance", 5, task="decomposition"):
        predictions, truths = np.array(solution["predictions"], float), np.array(solution["truths"], float)
        noise = float(solution["noise"]) ** 0.5 * np.array([-1, 1])
        misses = predictions[:, :, None] - truths[:, None, None] - noise
        assert solution["expected_error"] == pytest.approx((misses**2).mean())
        assert solution["variances"] == pytest.approx(predictions.var(1))


def test_the_ensembles_error_is_that_of_every_pair_of_models():
    steps = worked(
        "bias-variance", task="decomposition", predictions=[[1, 4, 9]], truths=[3], noise=0, members=2
    )
    pairs = product([1, 4, 9], repeat=2)
    assert steps["ensemble_error"] == pytest.approx(np.mean([(np.mean(pair) - 3) ** 2 for pair in pairs]))


def simulated(model, degree=1):
    """The squared bias, variance and training error over many training sets."""
    rng, x = np.random.default_rng(0), np.linspace(-1, 1, 40)
    X, truth = np.vander(x, degree + 1), np.sin(3 * x)
    ys = truth + rng.normal(0, 0.3, (20, len(x)))
    fits = np.array([model.fit(X, y).predict(X) for y in ys])
    return np.array([((fits.mean(0) - truth) ** 2).mean(), fits.var(0).mean(), ((fits - ys) ** 2).mean()])


@pytest.mark.parametrize(
    ("change", "opposite", "before", "after"),
    [
        ("higher-lambda", "lower-lambda", (Ridge(0.01), 5), (Ridge(10), 5)),
        ("higher-degree", "lower-degree", (Ridge(0), 1), (Ridge(1e-9), 5)),
        ("higher-k", "lower-k", (KNeighborsRegressor(3),), (KNeighborsRegressor(25),)),
        (
            "deeper-tree",
            "prune",
            (DecisionTreeRegressor(max_depth=1),),
            (DecisionTreeRegressor(max_depth=6),),
        ),
    ],
)
def test_effects_agree_with_simulation(change, opposite, before, after):
    signs = np.sign(simulated(*after) - simulated(*before))
    assert (CHANGES[change], CHANGES[opposite]) == (tuple(signs), tuple(-signs))


def test_each_diagnosis_and_its_remedy():
    given = {"target": 5, "remedies": ["more-data", "larger-model", "stronger-penalty"]}
    steps = worked("bias-variance", ends=[[20, 21], [6, 20], [15, 30], [6, 7]], **given)
    assert (steps["diagnoses"], steps["helpful"]) == (list("ABCD"), {"B"})
    assert worked("bias-variance", ends=[[6, 20]], **given)["helpful"] == {"A", "C"}
    with pytest.raises(ValueError, match="either high bias or high variance"):
        worked("bias-variance", ends=[[6, 7]], **given)


def test_the_overfitting_settings_lie_on_the_flexible_side(solutions):
    for solution in solutions("bias-variance", 12, task="validation-curve"):
        best, letters = int(np.argmin(solution["validation"])), "ABCDEFGH"
        flexible = letters[:best] if solution["knob"] in ("k", "lambda") else letters[best + 1 :]
        assert (solution["best"], solution["overfitting"]) == (letters[best], set(flexible))


@pytest.mark.parametrize(("typed", "share"), [("15, 2", 1), ("15%, 2%", 1), ("16%, 3%", 0)])
def test_percentage_points_may_carry_a_percent_sign(typed, share):
    given = {"target": 5, "ends": [[20, 22]], "remedies": ["more-data", "larger-model"]}
    assert marks("bias-variance", {}, given, gaps=typed) == {"gaps": share}
