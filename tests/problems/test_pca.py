import numpy as np
import pytest
from sklearn.decomposition import PCA

from tests.problems.own_data import table, worked


@pytest.mark.parametrize(("story", "divisor"), [("shells", "n-1"), ("cars", "n")])
def test_agrees_with_scikit_learn(solutions, story, divisor):
    for solution in solutions("pca", story=story, divisor=divisor, difficulty="hard"):
        points = np.array(solution["data"].rows, float)
        model, covariance = PCA().fit(points), np.cov(points.T, bias=divisor == "n")
        signs = np.sign(model.components_[:, :1])
        expected = {
            "mean": model.mean_,
            "covariance": covariance,
            "eigenvalues": np.linalg.eigvalsh(covariance)[::-1],
            "eigenvectors": model.components_ * signs,
            "explained": model.explained_variance_ratio_[0],
            "projection": model.transform(np.array(solution["query"], float))[:, 0] * signs[0],
        }
        for name, value in expected.items():
            assert np.array(solution[name], float) == pytest.approx(value), name


def test_more_features_agree_with_scikit_learn():
    points = np.random.default_rng(1).integers(-9, 10, (8, 4))
    steps, model = worked("pca", data=table(*points.tolist())), PCA().fit(points)
    signs = np.sign(model.components_[:, :1])
    assert np.array(steps["eigenvalues"], float) == pytest.approx(model.explained_variance_)
    assert np.array(steps["eigenvectors"], float) == pytest.approx(model.components_ * signs)
    assert np.array(steps["projection"], float) == pytest.approx(model.transform(points)[:, 0] * signs[0])


def test_uncorrelated_features_give_the_axes():
    steps = worked("pca", data=table([1, 0], [-1, 0], [0, 3], [0, -3]))
    assert steps["eigenvectors"] == [[0, 1], [1, 0]]
    assert steps["projection"] == [0, 0, 3, -3]


def test_points_on_a_line_need_one_component():
    steps = worked("pca", data=table([0, 0], [3, -4], [6, -8]))
    assert (steps["eigenvalues"], steps["explained"], steps["projection"]) == ([25, 0], 1, [-5, 0, 5])


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (table([1, 0], [-1, 0], [0, 1], [0, -1]), "not unique"),
        (table([1, 2], [1, 2]), "not unique"),
        (table([1] * 7, [4] * 7), "2 to 6 columns"),
    ],
)
def test_refusals(data, cause):
    with pytest.raises(ValueError, match=cause):
        worked("pca", data=data)
