import numpy as np
import pytest
from scipy import stats
from sklearn.mixture import GaussianMixture

from tests.problems.differences import floats
from tests.problems.own_data import worked


@pytest.mark.filterwarnings("ignore:Best performing initialization")
def test_one_round_agrees_with_scikit_learn(solutions):
    for solution in solutions("gaussian-mixture", 5, difficulty="hard"):
        data, components = floats(solution, "data", "components")
        weights, means, variances = components.T
        start = {"weights_init": weights, "means_init": means[:, None], "precisions_init": 1 / variances}
        model = GaussianMixture(
            2, covariance_type="spherical", max_iter=1, reg_covar=0, init_params="random", **start
        )
        model.fit(data[:, None])
        assert solution["new_weights"] == pytest.approx(model.weights_)
        assert solution["new_means"] == pytest.approx(model.means_[:, 0])
        assert solution["new_variances"] == pytest.approx(model.covariances_)
        assert solution["log_likelihood"] == pytest.approx(model.lower_bound_ * len(data))


def test_each_cloud_is_far_likelier_under_its_own_covariance(solutions):
    for solution in solutions("gaussian-mixture", 5, task="covariance", difficulty="hard"):
        candidates, clouds = floats(solution, "candidates", "clouds")
        models = [stats.multivariate_normal(cov=[[a, b], [b, c]]) for a, b, c in candidates]
        for cloud, letter in zip(clouds, solution["matched"], strict=True):
            fits = np.array([model.logpdf(cloud).sum() for model in models])
            assert "ABCDE"[fits.argmax()] == letter
            assert np.diff(np.sort(fits))[-1] > 15


@pytest.mark.parametrize(
    ("components", "cause"),
    [([[0.5, 0, 1], [0.4, 2, 1]], "add up to 1"), ([[0.5, 900, 1], [0.5, 990, 1]], "far from both")],
)
def test_refusals(components, cause):
    with pytest.raises(ValueError, match=cause):
        worked("gaussian-mixture", data=[0, 1, 3], components=components)
