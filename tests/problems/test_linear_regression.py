import numpy as np
import pytest
from sklearn.linear_model import LinearRegression


@pytest.mark.parametrize("features", [1, 2])
def test_agrees_with_scikit_learn(solutions, features):
    for solution in solutions("linear-regression", features=features):
        rows = np.array(solution["data"].rows, float)
        model = LinearRegression().fit(rows[:, :-1], rows[:, -1])
        assert np.array(solution["theta"], float) == pytest.approx([model.intercept_, *model.coef_])
        predicted = model.predict(np.array(solution["query"], float))
        assert np.array(solution["prediction"], float) == pytest.approx(predicted)
