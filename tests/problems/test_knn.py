import numpy as np
import pytest
from sklearn.neighbors import KNeighborsClassifier

from tests.problems.own_data import table, worked

LINE = table([0, "a"], [2, "b"], [4, "c"], [9, "c"])


@pytest.mark.parametrize("metric", ["euclidean", "manhattan"])
@pytest.mark.parametrize(("weighting", "power"), [("inverse", 1), ("inverse-square", 2)])
def test_agrees_with_scikit_learn(solutions, metric, weighting, power):
    for solution in solutions("knn", metric=metric, weighting=weighting):
        rows, query = np.array(solution["data"].rows), np.array([solution["query"]], float)
        plain, weighted = (
            KNeighborsClassifier(solution["k"], metric=metric, weights=weights).fit(
                rows[:, :-1].astype(float), rows[:, -1]
            )
            for weights in ("uniform", lambda distances: distances**-power)
        )
        (distances,), (order,) = plain.kneighbors(query, len(rows))
        assert np.array(solution["distances"], float)[order] == pytest.approx(distances)
        assert solution["neighbours"] == set(order[: solution["k"]] + 1)
        assert solution["plain_label"] == plain.predict(query)[0]
        assert solution["weighted_label"] == weighted.predict(query)[0]
        totals = weighted.predict_proba(query)[0] * (distances[: solution["k"]] ** -power).sum()
        assert np.array(solution["class_weights"], float) == pytest.approx(totals)


def test_weighting_sometimes_overturns_the_vote(solutions):
    assert {s["plain_label"] == s["weighted_label"] for s in solutions("knn", 20)} == {True, False}


def test_ties_go_to_the_earlier_row_and_the_nearest_class():
    assert worked("knn", data=LINE, query=[1], k=1)["neighbours"] == {1}
    steps = worked("knn", data=LINE, query=["1.5"], k=2)
    assert (steps["votes"], steps["plain_label"]) == ([1, 1, 0], "b")


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"query": [2]}, "coincides with row 2"),
        ({"k": 5}, "only 4 rows"),
        ({"query": [1, 1]}, "the query needs 1"),
        ({"data": table([0, "a"], [2, "a"], [3, "a"])}, "different classes"),
        ({"data": table([0, "a"], ["tall", "b"], [3, "a"])}, "'tall' is not a number"),
    ],
)
def test_refusals(given, cause):
    with pytest.raises(ValueError, match=cause):
        worked("knn", **{"data": LINE, "query": [1], **given})


def test_classes_are_trimmed_and_must_be_spelt_alike():
    assert worked("knn", data=table([0, "a"], [2, "a "], [4, "b"]), query=[1])["classes"] == ["a", "b"]
    with pytest.raises(ValueError, match="spell them alike"):
        worked("knn", data=table([0, "Yes"], [2, "yes"], [4, "No"]), query=[1])
