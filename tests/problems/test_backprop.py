import numpy as np
import pytest
from scipy.optimize import approx_fprime
from scipy.special import expit

from tests.problems.own_data import worked

FUNCTIONS = {"sigmoid": expit, "tanh": np.tanh, "relu": lambda z: np.maximum(z, 0)}
DEEP = {
    "input": [1, -0.5],
    "target": [0.25],
    "weights": [[[0.3, -0.2], [0.5, 0.4], [-0.6, 0.1]], [[0.7, -0.4, 0.2], [0.1, 0.9, 0.3]], [[0.8, -0.5]]],
    "biases": [[0.1, 0.2, 0], [0, 0.3], [-0.1]],
}


def solved(**changes):
    return worked("backprop", **DEEP | changes)


def flat(weights, biases):
    return np.concatenate([np.array(part, float).ravel() for part in (*weights, *biases)])


def assert_follows_the_numerical_gradient(solution):
    shapes = [np.shape(part) for part in (*solution["weights"], *solution["biases"])]
    depth, target = len(solution["weights"]), np.array(solution["target"], float)

    def loss(numbers):
        pieces = np.split(numbers, np.cumsum([np.prod(shape) for shape in shapes])[:-1])
        out = np.array(solution["input"], float)
        for layer in range(depth):
            net = pieces[layer].reshape(shapes[layer]) @ out + pieces[depth + layer]
            out = expit(net) if layer == depth - 1 else FUNCTIONS[solution["activation"]](net)
        if solution["loss_function"] == "squared":
            return np.sum((out - target) ** 2) / 2
        return -np.sum(target * np.log(out) + (1 - target) * np.log(1 - out))

    old = flat(solution["weights"], solution["biases"])
    new = old - float(solution["learning_rate"]) * approx_fprime(old, loss)
    assert solution["loss"] == pytest.approx(loss(old))
    assert flat(solution["new_weights"], solution["new_biases"]) == pytest.approx(new, abs=1e-6)
    assert solution["new_loss"] == pytest.approx(loss(new), abs=1e-6)
    assert solution["new_weights"][-2:] == [solution["new_hidden_weights"], solution["new_output_weights"]]


@pytest.mark.parametrize("loss", ["squared", "cross-entropy"])
@pytest.mark.parametrize("activation", FUNCTIONS)
def test_agrees_with_numerical_derivatives(solutions, activation, loss):
    deep = DEEP | {"activation": activation, "loss_function": loss, "learning_rate": 0.25}
    assert_follows_the_numerical_gradient(deep | solved(**deep))
    for solution in solutions("backprop", 4, activation=activation, loss=loss):
        assert_follows_the_numerical_gradient(solution)


def test_every_student_has_one_relu_switched_off(solutions):
    for solution in solutions("backprop", activation="relu"):
        assert solution["hidden_out"].count(0) == 1


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"input": [1]}, "layer 1: each row of weights needs 1 numbers"),
        ({"target": [0, 1]}, "the target needs 1"),
        ({"biases": [[0, 0, 0], [0], [0]]}, "layer 2 needs 2 biases"),
        ({"biases": []}, "biases need 3 lists"),
        ({"weights": [[[1, 2], [3]], [[1, 2]]]}, "same number of entries"),
        ({"target": [2], "loss_function": "cross-entropy"}, "between 0 and 1"),
    ],
)
def test_refusals(changes, message):
    with pytest.raises(ValueError, match=message):
        solved(**changes)
