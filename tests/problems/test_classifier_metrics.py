import numpy as np
import pytest
from sklearn import metrics

from tests.problems.own_data import table, worked

SAMPLES = table(["0.4", 0], ["0.9", 1], ["0.4", 1], ["0.7", 0], ["0.1", 0], ["0.6", 1])


def assert_agrees(steps, truth, scores, threshold):
    predicted = [int(score >= threshold) for score in scores]
    assert steps["confusion"] == metrics.confusion_matrix(truth, predicted, labels=[1, 0]).tolist()
    for name in ("precision", "recall", "f1"):
        assert float(steps[name]) == pytest.approx(getattr(metrics, f"{name}_score")(truth, predicted))
    curve = np.transpose(metrics.roc_curve(truth, scores, drop_intermediate=False)[:2])
    assert np.array(steps["roc"], float) == pytest.approx(curve[1:-1])
    assert float(steps["auc"]) == pytest.approx(metrics.roc_auc_score(truth, scores))


@pytest.mark.parametrize("difficulty", ["easy", "hard"])
def test_agrees_with_scikit_learn(solutions, difficulty):
    for solution in solutions("classifier-metrics", difficulty=difficulty):
        rows = np.array(solution["data"].rows, float)
        counts = rows[:, 1:].astype(int).ravel()
        truth, scores = np.repeat([1, 0] * len(rows), counts), np.repeat(rows[:, 0].repeat(2), counts)
        assert_agrees(solution, truth, scores, float(solution["threshold"]))


@pytest.mark.parametrize("threshold", ["0", "0.4", "0.5", "0.9"])
def test_a_row_per_sample_with_tied_scores(threshold):
    steps = worked("classifier-metrics", data=SAMPLES, threshold=threshold)
    scores, truth = np.array(SAMPLES["rows"], float).T
    assert_agrees(steps, truth, scores, float(threshold))


def test_no_true_positive():
    steps = worked("classifier-metrics", data=table([1, "no"], [0, "yes"]), positive="yes")
    assert (steps["f1"], steps["auc"]) == (0, 0)


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"threshold": 2}, "precision is undefined"),
        ({"positive": "yes"}, "two labels"),
        ({"data": table([1, 0, 2], [0, 0, 3])}, "both positive and negative"),
        ({"data": table([1, "1.5", 2], [0, 1, 3])}, "not a count"),
        ({"data": table([1, 1], [1, 0])}, "different scores"),
    ],
)
def test_refusals(given, cause):
    with pytest.raises(ValueError, match=cause):
        worked("classifier-metrics", **{"data": SAMPLES, **given})
