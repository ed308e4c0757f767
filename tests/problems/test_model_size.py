import numpy as np
import pytest
from scipy.optimize import approx_fprime
from scipy.special import log_softmax, softmax
from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import BernoulliNB, GaussianNB
from sklearn.neural_network import MLPClassifier

from tests.problems.own_data import worked

POOL = {"kernel": 2, "stride": 2}
LENET = {
    "side": 32,
    "channels": 1,
    "stages": [{"kernel": 5, "filters": 6}, POOL, {"kernel": 5, "filters": 16}, POOL],
    "classes": 120,
    "new_kernel": 5,
    "tweaks": ["longer-stride", "fewer-filters", "smaller-kernel"],
}


def test_sides_and_fields_agree_with_tracing_the_pixels(solutions):
    for solution in solutions("model-size", difficulty="hard"):
        seen = [{pixel} for pixel in range(solution["side"])]
        for stage, side, field in zip(solution["stages"], solution["sides"], solution["fields"], strict=True):
            row = [set()] * stage.padding + seen + [set()] * stage.padding
            starts = range(0, len(row) - stage.kernel + 1, stage.stride)
            seen = [set().union(*row[start : start + stage.kernel]) for start in starts]
            assert (len(seen), len(seen[len(seen) // 2])) == (side, field)


def test_the_first_layers_of_lenet():
    steps = worked("model-size", **LENET)
    assert (steps["sides"], steps["cnn_parameters"]) == ([28, 14, 10, 5], [156, 2416, 48120])
    assert (steps["fewer_parameters"], steps["smaller_output"]) == ({"B", "C"}, {"A", "B"})


def test_an_mlp_agrees_with_scikit_learn(solutions):
    for solution in solutions("model-size", 3, task="mlp"):
        inputs, *hidden, outputs = solution["widths"]
        y = np.arange(outputs)
        model = MLPClassifier(hidden).partial_fit(np.eye(outputs, inputs), y, classes=y)
        sizes = [w.size + b.size for w, b in zip(model.coefs_, model.intercepts_, strict=True)]
        assert (solution["mlp_parameters"], tuple(solution["weight_shape"])) == (
            sizes,
            model.coefs_[1].T.shape,
        )


@pytest.mark.parametrize(("cell", "count"), [("simple", 24704), ("gru", 74112), ("lstm", 98816)])
def test_cells_of_128_units_on_64_inputs(cell, count):
    sizes = {"vocabulary": 1000, "embedding": 64, "hidden": 128, "outputs": 10, "length": 7}
    assert worked("model-size", task="rnn", cell=cell, recurrent=sizes)["rnn_parameters"] == [
        64000,
        count,
        1290,
    ]


def test_softmax_agrees_with_scipy(solutions):
    for solution in solutions("model-size", 5, task="softmax"):
        z, at = np.array(solution["logits"], float), solution["target"] - 1
        assert solution["probabilities"] == pytest.approx(softmax(z))
        assert solution["loss"] == pytest.approx(-log_softmax(z)[at])
        assert solution["gradient"] == pytest.approx(-approx_fprime(z, log_softmax)[at], abs=1e-6)


def test_classifiers_agree_with_what_scikit_learn_stores():
    X, y = np.random.default_rng(0).normal(size=(60, 5)), np.arange(60) % 3
    linear, binary, naive = (model().fit(X, y) for model in (LogisticRegression, BernoulliNB, GaussianNB))
    full = QuadraticDiscriminantAnalysis(store_covariance=True).fit(X, y)
    kinds = ["softmax", "bernoulli", "gaussian", "separate"]
    assert worked("model-size", task="classifiers", kinds=kinds, features=5, classes=3, values=4)[
        "counts"
    ] == [
        linear.coef_.size + linear.intercept_.size,
        2 + binary.feature_log_prob_.size,
        2 + naive.theta_.size + naive.var_.size,
        2 + full.means_.size + np.count_nonzero(np.triu(full.covariance_)),
    ]


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"side": 8}, "window of layer 3"),
        ({"new_kernel": 4}, "must be odd"),
        ({"stages": [POOL]}, "must be a convolution"),
        ({"stages": [{"kernel": 3, "stride": 0, "filters": 2}]}, "sizes must lie"),
    ],
)
def test_refusals(given, cause):
    with pytest.raises(ValueError, match=cause):
        worked("model-size", **LENET | given)
