import numpy as np
import pytest
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform

from tests.problems.own_data import worked


def clusters_of(tree):
    clusters = [(number + 1,) for number in range(len(tree) + 1)]
    for left, right, *_ in tree.astype(int):
        clusters.append(tuple(sorted(clusters[left] + clusters[right])))
    return clusters[len(tree) + 1 :]


@pytest.mark.parametrize(
    "options", [{"difficulty": "hard"}, {"linkage": "average"}, {"linkage": "single", "data": "line"}]
)
def test_agrees_with_scipy(solutions, options):
    for solution in solutions("hierarchical-clustering", 6, **options):
        distances = squareform(np.array(solution["distances"], float))
        main, *others = (linkage(distances, name) for name in (solution["linkage"], *solution["others"]))
        assert solution["heights"] == pytest.approx(main[:, 2])
        assert np.array(solution["other_heights"], float) == pytest.approx(np.array(others)[:, 1:, 2])
        for tree, letter in zip(
            (main, *others), (solution["dendrogram"], *solution["other_dendrograms"]), strict=True
        ):
            assert solution["shapes"]["ABCD".index(letter)] == clusters_of(tree)
        flat = fcluster(main, float(solution["cut"]), "distance")
        assert solution["companions"] == set(np.flatnonzero(flat == flat[solution["member"] - 1]) + 1)


def test_a_tie_goes_to_the_lowest_numbers():
    steps = worked("hierarchical-clustering", positions=[0, 2, 4, 9], cut=2)
    assert (steps["has_ties"], steps["heights"], steps["companions"]) == (True, [2, 4, 9], {1, 2})


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"positions": [1, 2]}, "at least 3 points"),
        ({"matrix": [[0, 1, 2], [1, 0, 3], [2, 4, 0]]}, "between points 2 and 3"),
        ({"matrix": [[0, 1, 2], [1, 0], [2, 4, 0]]}, "must be square"),
        ({"positions": [1, 2, 5], "member": 4}, "only 3 points"),
        ({"positions": [1, 2, 5], "shapes": [[[1, 2], [1, 2, 3]], [[1, 2, 3]]]}, "needs 2 merges"),
    ],
)
def test_refusals(given, cause):
    with pytest.raises(ValueError, match=cause):
        worked("hierarchical-clustering", cut=1, **given)
