import numpy as np
import pytest
from sklearn.linear_model import LinearRegression, Ridge


@pytest.mark.parametrize("features", [1, 2])
def test_agrees_with_scikit_learn(solutions, features):
    for solution in solutions("linear-regression", features=features):
        rows = np.array(solution["data"].rows, float)
        model = LinearRegression().fit(rows[:, :-1], rows[:, -1])
        assert np.array(solution["theta"], float) == pytest.approx([model.intercept_, *model.coef_])
        predicted = model.predict(np.array(solution["query"], float))
        assert np.array(solution["prediction"], float) == pytest.approx(predicted)


@pytest.mark.parametrize("ridge", ["slopes", "all"])
@pytest.mark.parametrize(("basis", "powers"), [("linear", [1]), ("square", [2]), ("quadratic", [1, 2])])
def test_ridge_on_basis_functions_agrees_with_scikit_learn(solutions, ridge, basis, powers):
    columns = [0, *powers] if ridge == "all" else powers
    for solution in solutions("linear-regression", ridge=ridge, basis=basis):
        rows = np.array(solution["data"].rows, float)
        model = Ridge(float(solution["penalty"]), fit_intercept=ridge == "slopes", solver="svd")
        model.fit(rows[:, :1] ** columns, rows[:, 1])
        expected = model.coef_ if ridge == "all" else [model.intercept_, *model.coef_]
        assert np.array(solution["theta"], float) == pytest.approx(expected)
        predicted = model.predict(np.array(solution["query"], float) ** columns)
        assert np.array(solution["prediction"], float) == pytest.approx(predicted)
