import numpy as np
import pytest
from scipy.cluster.vq import kmeans2
from scipy.spatial.distance import cdist

from tests.problems.own_data import table, worked


@pytest.mark.parametrize("clusters", [2, 3])
def test_agrees_with_scipy(solutions, clusters):
    for solution in solutions("k-means", clusters=clusters):
        points, means = np.array(solution["data"].rows, float), np.array(solution["centroids"], float)
        for step in "12":
            distances = cdist(points, means, "sqeuclidean")
            means, assignment = kmeans2(points, means, iter=1, minit="matrix")
            assert np.array(solution[f"distances{step}"], float) == pytest.approx(distances)
            assert solution[f"assignment{step}"] == list(assignment + 1)
            assert np.array(solution[f"centroids{step}"], float) == pytest.approx(means)
            assert float(solution[f"cost{step}"]) == pytest.approx(((points - means[assignment]) ** 2).sum())
        assert solution["cost2"] < solution["cost1"]


def test_one_feature_and_a_tie():
    steps = worked("k-means", data=table([-2], [0], [2], [7]), centroids=[[-2], [2]])
    assert steps["assignment1"] == [1, 1, 2, 2]
    assert steps["centroids2"] == [[-1], [4.5]]


@pytest.mark.parametrize(
    ("centroids", "cause"),
    [([[0, 0], [90, 90]], "cluster 2 is left empty"), ([[0], [1]], "each centroid needs 2")],
)
def test_refusals(centroids, cause):
    with pytest.raises(ValueError, match=cause):
        worked("k-means", data=table([0, 0], [1, 1], [2, 0]), centroids=centroids)
