import numpy as np
import pytest
from scipy import stats
from sklearn.dummy import DummyRegressor
from sklearn.feature_selection import SequentialFeatureSelector
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import GridSearchCV, KFold, LeaveOneOut, cross_val_predict, cross_val_score
from sklearn.neighbors import KNeighborsClassifier

from examgen.exam.exam import exam_of
from examgen.marking.verification import Sweep
from solvers.cross_validation import T_QUANTILES
from tests.problems.own_data import worked


@pytest.mark.parametrize("difficulty", ["easy", "standard"])
def test_fold_errors_agree_with_scikit_learn(solutions, difficulty):
    for solution in solutions("cross-validation", 4, difficulty=difficulty):
        rows = np.array(solution["pairs"], float)
        X, y, folds = rows[:, :1], rows[:, 1], KFold(solution["folds"])
        models = {"constant": DummyRegressor(), "line": LinearRegression(fit_intercept=False)}
        errors = {
            n: -cross_val_score(m, X, y, cv=folds, scoring="neg_mean_squared_error")
            for n, m in models.items()
        }
        for name in models:
            assert solution[f"{name}_errors"] == pytest.approx(errors[name])
        assert solution["chosen"] == min(errors, key=lambda name: errors[name].mean())
        assert solution["refitted"] == pytest.approx(models[solution["chosen"]].fit(X, y).predict([[1]])[0])


def test_leaving_one_out_agrees_with_scikit_learn(solutions):
    for solution in solutions("cross-validation", 4, task="leave-one-out"):
        rows = np.array(solution["points"])
        for k in (1, 3):
            predicted = cross_val_predict(KNeighborsClassifier(k), rows[:, :2], rows[:, 2], cv=LeaveOneOut())
            assert solution[f"missed{k}"] == set(np.flatnonzero(predicted != rows[:, 2]) + 1)


def test_the_counts_are_the_fits_that_scikit_learn_makes():
    fits = []

    class Counting(DummyRegressor):
        def fit(self, X, y):
            fits.append(len(y))
            return super().fit(X, y)

    def counted(run):
        fits.clear()
        run()
        return len(fits)

    X, y = np.random.default_rng(0).normal(size=(12, 5)), np.arange(12.0)
    given = {"size": 12, "grid": [2, 3], "inner": 3, "outer": 2, "selection": [5, 2]}
    steps = worked("cross-validation", task="fits", budget=38, **given)
    search = GridSearchCV(Counting(), {"constant": [0, 1], "quantile": [0.1, 0.2, 0.3]}, cv=3)
    assert (counted(lambda: search.fit(X, y)), fits[0]) == (steps["search_fits"], steps["training_size"])
    assert counted(lambda: cross_val_score(search, X, y, cv=2)) == steps["nested_fits"] == 38
    selector = SequentialFeatureSelector(Counting(), n_features_to_select=2, cv=3)
    assert counted(lambda: Counting().fit(selector.fit_transform(X, y), y)) == steps["forward_fits"]
    assert steps["most_folds"] == 3
    assert worked("cross-validation", task="fits", budget=37, **given)["most_folds"] == 2


def test_the_interval_agrees_with_scipy(solutions):
    for folds, quantile in T_QUANTILES.items():
        assert float(quantile) == round(stats.t.ppf(0.975, folds - 1), 3)
    for solution in solutions("cross-validation", 5, task="choice"):
        errors = np.array(solution["errors"], float)
        best = errors[errors.mean(1).argmin()]
        assert solution["interval"] == pytest.approx(
            stats.t.interval(0.95, 4, best.mean(), stats.sem(best)), abs=2e-3
        )
        within = np.flatnonzero(errors.mean(1) <= best.mean() + stats.sem(best))
        assert solution["simplest"] == "ABCDE"[within[-1]]


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"pairs": [[1, 2], [2, 3], [3, 5]], "folds": 2}, "share equally"),
        ({"pairs": [[0, 2], [2, 3]], "folds": 2}, "fixes no slope"),
        (
            {"task": "leave-one-out", "points": [[0, 0, 1], [1, 0, 1], [2, 0, -1], [5, 0, -1]]},
            "point 2 depends on a tie",
        ),
        ({"task": "choice", "penalties": [2, 1], "errors": [[1, 2], [3, 4]]}, "must rise"),
    ],
)
def test_refusals(given, cause):
    with pytest.raises(ValueError, match=cause):
        worked("cross-validation", **given)


def test_rounding_each_prediction_from_the_exact_slope_loses_nothing():
    sweep = Sweep(exam_of("cross-validation", seed="verify"), ["en"])
    for seed in (160, 856):
        sweep.add(seed)
    assert sweep.result.faults == []
