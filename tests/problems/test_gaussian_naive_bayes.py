import numpy as np
import pytest
from scipy.stats import norm
from sklearn.naive_bayes import GaussianNB

from tests.problems.own_data import table, worked

ROWS = [["-1.5", "a", "x"], ["2", "b", "x"], ["4", "a", "y"], ["7", "a", "y"], ["5", "b", "y"]]


@pytest.mark.parametrize("ddof", [0, 1])
def test_agrees_with_scipy(solutions, ddof):
    for solution in solutions("gaussian-naive-bayes", ddof=ddof):
        rows, query = np.array(solution["data"].rows), np.array(solution["query"].rows[0])
        expected = []
        for name in ("Yes", "No"):
            own = rows[rows[:, -1] == name]
            numbers = own[:, 2:4].astype(float)
            densities = norm.pdf(query[2:].astype(float), numbers.mean(0), numbers.std(0, ddof=ddof))
            expected.append(
                len(own) / len(rows) * (own[:, :2] == query[:2]).mean(0).prod() * densities.prod()
            )
        assert solution["scores"] == pytest.approx(expected)
        assert solution["label"] == ("Yes", "No")[np.argmax(expected)]


def test_log_scores_agree_with_scikit_learn():
    numbers = np.random.default_rng(0).integers(-40, 40, (15, 3))
    classes = [0, 1, 2] * 5
    data = table(*([*row, label] for row, label in zip(numbers.tolist(), classes, strict=True)))
    steps = worked("gaussian-naive-bayes", data=data, query=table([3, -7, 11]), ddof=0, log_scores=True)
    model = GaussianNB(var_smoothing=0).fit(numbers, classes)
    assert steps["scores"] == pytest.approx(model.predict_joint_log_proba([[3, -7, 11]])[0])
    assert steps["posteriors"] == pytest.approx(model.predict_proba([[3, -7, 11]])[0])


def test_likelihoods_keep_the_order_of_the_columns():
    steps = worked("gaussian-naive-bayes", data=table(*ROWS))
    assert steps["likelihoods"][0] == pytest.approx([norm.pdf(-1.5, 0.25, 6.125**0.5), 0.5])


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"data": table(*ROWS[1:])}, "one value in the class 'x'"),
        ({"data": table(["1,5", "a", "x"], *ROWS)}, "'c0' is continuous, but '1,5' is not a number"),
        ({"continuous": []}, "no attribute is continuous"),
        ({"continuous": ["c2"]}, "continuous names 'c2'"),
        ({"query": table(["1e99", "a"])}, "all scores are zero"),
    ],
)
def test_refusals(given, message):
    with pytest.raises(ValueError, match=message):
        worked("gaussian-naive-bayes", **{"data": table(*ROWS), **given})
