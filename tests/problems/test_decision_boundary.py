from itertools import product

import numpy as np
import pytest
from scipy.optimize import linprog
from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import precision_score, recall_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC

from solvers.plane_classifiers import fitted
from tests.problems.own_data import worked
from tests.school import text_of

XOR = [[1, 1, 1], [8, 8, 1], [1, 8, -1], [8, 1, -1]]
HALVES = [[1, 1, 1], [2, 8, 1], [7, 8, -1], [8, 1, -1]]


def split(samples):
    return np.array(samples)[:, :2], np.array(samples)[:, 2]


def letters(truths):
    return {letter for letter, holds in zip("ABCDEF", truths, strict=False) if holds}


def separable(features, y):
    rows = -y[:, None] * np.c_[features, np.ones(len(y))]
    return linprog(np.zeros(rows.shape[1]), rows, -np.ones(len(y)), bounds=(None, None)).success


def tree_fits(X, y, depth):
    sides = (X[:, axis] < cut for axis in (0, 1) for cut in range(11))
    return len(set(y)) < 2 or (
        depth > 0 and any(all(tree_fits(X[s], y[s], depth - 1) for s in (side, ~side)) for side in sides)
    )


def test_errors_agree_with_scikit_learn(solutions):
    references = {
        "1-NN": KNeighborsClassifier(1),
        "5-NN": KNeighborsClassifier(5),
        "logistic": LogisticRegression(C=1e4, tol=1e-8),
        "quadratic": QuadraticDiscriminantAnalysis(),
    }
    for solution in solutions("decision-boundary", 5):
        X, y = split(solution["samples"])
        for at, model in enumerate(solution["models"]):
            drawn = [1 if fitted(model, solution["samples"])(*point) > 0 else -1 for point in X.tolist()]
            if model in references:
                assert references[model].fit(X, y).predict(X).tolist() == drawn
            assert solution["errors"][at] == sum(y != drawn)
            assert solution["candidates"]["ABCDEF".index(solution["drawn_by"][at])] == model
            if not at:
                assert solution["rates"] == pytest.approx([precision_score(y, drawn), recall_score(y, drawn)])


def test_votes_agree_with_scikit_learn(solutions):
    for solution in solutions("decision-boundary", 5, task="neighbours"):
        X, y = split(solution["samples"])
        models = {k: KNeighborsClassifier(k).fit(X, y) for k in (1, 3, 5, 7)}
        positive = {k: model.predict([solution["query"]])[0] > 0 for k, model in models.items()}
        assert solution["positive_for"] == letters(positive.values())
        assert solution["least_k"] == min(filter(positive.get, positive))
        (distances,), (rows,) = models[7].kneighbors([solution["query"]])
        assert solution["weighted_sum"] == pytest.approx(sum(y[rows] / distances**2))


def test_separability_agrees_with_linear_programming(solutions):
    for solution in solutions("decision-boundary", 4, task="separability"):
        sets = list(map(split, solution["sets"]))
        assert solution["by_line"] == letters(separable(X, y) for X, y in sets)
        assert solution["by_circle"] == letters(separable(((X - 5) ** 2).sum(1), y) for X, y in sets)
        assert solution["by_stump"] == letters(tree_fits(X, y, 1) for X, y in sets)
        X, y = sets[solution["for_tree"] - 1]
        assert tree_fits(X, y, solution["depth"]) and not tree_fits(X, y, solution["depth"] - 1)


def test_only_the_keyed_plot_shades_the_positive_side(solutions):
    grid = np.array([(x, y, 1) for x, y in product(range(-5, 6), repeat=2)])
    for solution in solutions("decision-boundary", 5, task="region"):
        w = np.array(solution["weights"])
        agree = (np.array_equal(grid @ other > 0, grid @ w > 0) for other in solution["regions"])
        assert letters(agree) == {solution["region"]}
        assert [w[axis] * at + w[2] for axis, at in enumerate(solution["intercepts"])] == [0, 0]


def test_removals_agree_with_retraining(solutions):
    def trained(points):
        model = SVC(kernel="linear", C=1e5, tol=1e-6).fit(*split(points))
        return [*model.coef_[0], *model.intercept_]

    for solution in solutions("decision-boundary", 6, task="svm", difficulty="hard"):
        points, key = solution["points"], pytest.approx(list(map(float, solution["canonical"])), abs=2e-3)
        assert trained(points) == key
        moved = {n + 1 for n in range(len(points)) if trained(points[:n] + points[n + 1 :]) != key}
        assert solution["movers"] == moved


def test_a_teachers_own_sets():
    steps = worked("decision-boundary", task="separability", sets=[XOR, HALVES], for_tree=1)
    assert (steps["by_line"], steps["by_stump"], steps["depth"]) == ({"B"}, {"B"}, 2)


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"task": "svm", "points": XOR}, "not linearly separable"),
        ({"task": "svm", "points": [*XOR, [1, 1, -1]]}, "same spot"),
        ({"task": "svm"}, "needs points"),
        ({"samples": XOR, "models": ["forest"], "candidates": ["forest", "tree"]}, "must be among"),
    ],
)
def test_refusals(given, cause):
    with pytest.raises(ValueError, match=cause):
        worked("decision-boundary", **given)


def test_the_paper_does_not_call_a_matching_of_plots_an_ordering(school):
    school.run("preview decision-boundary")
    text = " ".join(text_of("preview.pdf").split())
    assert "in each row" in text and "Tick the first" not in text
