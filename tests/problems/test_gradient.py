import numpy as np
import pytest
from sklearn.linear_model import Ridge

from tests.problems.differences import evaluated, floats, slopes
from tests.problems.marked import marks
from tests.problems.own_data import worked

SAMPLE_LOSSES = {
    "quadratic": lambda z: 0,
    "exponential": lambda z: np.exp(-z),
    "logistic": lambda z: np.logaddexp(0, -z),
}
ACTIVATIONS = {
    "sigmoid": lambda z, k: 1 / (1 + np.exp(-k * z)),
    "tanh": lambda z, k: np.tanh(k * z),
    "softplus": lambda z, k: np.logaddexp(0, k * z),
    "swish": lambda z, k: z / (1 + np.exp(-k * z)),
}
BOWL = {"quadratic": [[4, 1], [1, 2]], "linear_term": [-3, 5], "start": [1, 2]}
RIDGE = {
    "task": "least-squares",
    "objective": "ridge",
    "factors": [1, 1],
    "design": [[1, 0], [1, 1], [1, 2]],
    "targets": [1, 2, 5],
    "decay": 2,
}


def loss_of(solution):
    quadratic, linear, scale, features = floats(solution, "quadratic", "linear_term", "scale", "features")
    return lambda w: (
        w @ quadratic @ w / 2 + linear @ w + scale * SAMPLE_LOSSES[solution["loss"]](features @ w)
    )


@pytest.mark.parametrize("difficulty", ["easy", "standard", "hard"])
def test_derivatives_and_steps_agree_with_differences(solutions, difficulty):
    for solution in solutions("gradient", 6, difficulty=difficulty):
        loss, (start,) = loss_of(solution), floats(solution, "start")

        def hessian(point, loss=loss):
            return slopes(lambda at: slopes(loss, at), point)

        assert evaluated(solution["gradient"], w1=0.3, w2=-0.2) == pytest.approx(
            slopes(loss, [0.3, -0.2]), abs=1e-4
        )
        assert evaluated(solution["hessian"], w1=0.3, w2=-0.2) == pytest.approx(
            hessian([0.3, -0.2]), abs=1e-3
        )
        assert solution["start_loss"] == pytest.approx(loss(start))
        if solution["update"] == "newton":
            expected = start - np.linalg.solve(hessian(start), slopes(loss, start))
            assert solution["newton_point"] == pytest.approx(expected, abs=1e-3)
        else:
            velocity, momentum, rate, moved = floats(
                solution, "velocity", "momentum", "rate", "momentum_point"
            )
            assert moved == pytest.approx(start + momentum * velocity - rate * slopes(loss, start))
        points = [start + far * np.array(solution["features"], float) for far in range(8)]
        assert solution["convex"] == all(np.linalg.eigvalsh(hessian(point))[0] > 0 for point in points)


@pytest.mark.parametrize("activation", ACTIVATIONS)
def test_the_chain_rule_agrees_with_differences(solutions, activation):
    for solution in solutions("gradient", 3, task="unit", activation=activation):
        (x, y), (w, b), gain, scale, decay = floats(solution, "sample", "unit", "gain", "scale", "decay")

        def unit(z, gain=gain):
            return ACTIVATIONS[activation](z[0], gain)

        def loss(weight, x=x, y=y, b=b, scale=scale, decay=decay):
            return scale * (unit(weight * x + b) - y) ** 2 + decay * weight[0] ** 2

        assert evaluated(solution["activation_slope"], z=0.2) == pytest.approx(
            slopes(unit, [0.2])[0], rel=1e-4
        )
        assert evaluated(solution["weight_slope"], w=0.1) == pytest.approx(slopes(loss, [0.1])[0], rel=1e-4)
        assert solution["weight_gradient"] == pytest.approx(slopes(loss, [w])[0], rel=1e-4)
        assert solution["slope_limits"] == pytest.approx([slopes(unit, [z])[0] for z in (-30, 30)], abs=1e-6)


@pytest.mark.parametrize("objective", ["ordinary", "ridge", "weighted", "weighted-ridge", "weighted-prior"])
def test_the_minimiser_agrees_with_scikit_learn(solutions, objective):
    for solution in solutions("gradient", 2, task="least-squares", objective=objective):
        design, targets, guess, (fit, penalty), decay = floats(
            solution, "design", "targets", "guess", "factors", "decay"
        )
        importance = np.array(solution["importance"] or [1] * len(design), float)
        model = Ridge(penalty * decay / fit, fit_intercept=False).fit(
            design, targets - design @ guess, importance
        )
        assert floats(solution, "fitted")[0] == pytest.approx(model.coef_ + guess)
        hessian = 2 * fit * design.T @ np.diag(importance) @ design + 2 * penalty * decay * np.eye(2)
        assert floats(solution, "system")[0] == pytest.approx(hessian)


def test_a_wrong_gradient_is_followed_through_to_the_step():
    given = BOWL | {"loss": "exponential", "features": [1, -1], "scale": 2}
    typed = {
        "gradient": "[4w1 + w2 - 3 + 2e^(w2 - w1), w1 + 2w2 + 5 - 2e^(w2 - w1)]",
        "hessian": "[[4 - 2e^(w2-w1), 1 + 2e^(w2-w1)], [1 + 2e^(w2-w1), 2 - 2e^(w2-w1)]]",
        "slope": "8.4366, 4.5634",
    }
    assert marks("gradient", {}, given, **typed) == {
        "gradient": "sign_of_the_exponent",
        "hessian": 1,
        "slope": 1,
    }


def test_matrix_formulas_score_in_any_form_and_are_followed_through():
    options = {"task": "least-squares", "objective": "ridge"}
    right = {"matrix_gradient": "2X^T(Xw - y) + 2 lambda w", "minimiser": "X'(XX' + λI)^-1 y"}
    assert set(marks("gradient", options, RIDGE, **right).values()) == {1}
    slipped = {
        "matrix_gradient": "2X^T(Xw - y) + lambda w",
        "matrix_hessian": "2X^T X + lambda I",
        "minimiser": "(X^T X + (lambda/2) I)^-1 X^T y",
        "system": "[[8, 6], [6, 12]]",
        "fitted": "0.8, 1.6",
    }
    assert list(marks("gradient", options, RIDGE, **slipped).values()) == [0, 1, 1, 1, 1]


def test_a_newton_step_that_cancels_is_exactly_zero():
    given = {"quadratic": [[4, -4], [-4, 2]], "linear_term": [1, -5], "start": [-3, -2]}
    steps = worked("gradient", **given, loss="exponential", scale=3, features=[1, -1])
    assert steps["newton_step"][1] == 0


def test_a_flat_direction_is_still_convex():
    flat = BOWL | {"quadratic": [[1, 1], [1, 1]], "loss": "logistic", "features": [1, -1]}
    assert worked("gradient", **flat)["convex"] is True


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        (BOWL | {"quadratic": [[1, 1], [1, 1]]}, "singular"),
        (BOWL | {"quadratic": [[1, 2], [3, 1]]}, "symmetric"),
        (BOWL | {"update": "momentum"}, "needs velocity"),
        (RIDGE | {"design": [[1, 1]] * 3, "decay": 0}, "not unique"),
        (RIDGE | {"targets": [1]}, "3 targets"),
    ],
)
def test_refusals(given, cause):
    with pytest.raises(ValueError, match=cause):
        worked("gradient", **given)
