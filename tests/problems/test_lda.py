import numpy as np
import pytest
from scipy.linalg import eigh
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from tests.marking.cases import marks_for
from tests.problems.differences import floats
from tests.problems.own_data import worked


@pytest.mark.parametrize("difficulty", ["easy", "hard"])
def test_agrees_with_scikit_learn(solutions, difficulty):
    for solution in solutions("lda", difficulty=difficulty):
        classes, query, within, between, direction = floats(
            solution, "classes", "query", "within", "between", "direction"
        )
        count = classes.shape[1]
        model = LinearDiscriminantAnalysis("lsqr").fit(np.vstack(classes), np.repeat(["ω₁", "ω₂"], count))
        assert within == pytest.approx(model.covariance_ * 2 * count)
        assert direction == pytest.approx(-model.coef_[0] / np.linalg.norm(model.coef_))
        assert float(solution["criterion"]) == pytest.approx(eigh(between, within)[0][-1])
        assert float(solution["projection"]) == pytest.approx(direction @ query)
        assert solution["label"] == model.predict([query])[0]


def test_round_classes_of_different_sizes_are_projected_on_the_line_between_their_means():
    square = [[-1, 0], [1, 0], [0, -1], [0, 1]]
    steps = worked("lda", classes=[[[3, 4]], square], query=[5, 0])
    assert (floats(steps, "direction")[0].tolist(), steps["projection"], steps["label"]) == (
        [0.6, 0.8],
        3,
        "ω₁",
    )


def test_projections_that_cancel_are_exactly_zero():
    classes = [[[1, 5], [4, 9], [5, 10], [6, 8]], [[7, 5], [8, 5], [8, 7], [9, 7]]]
    assert worked("lda", classes=classes, query=[7, 9])["midpoint"] == 0


@pytest.mark.parametrize(
    ("second", "cause"), [([[4, 5], [6, 7]], "singular"), ([[0, 2], [2, 0]], "same mean")]
)
def test_refusals(second, cause):
    with pytest.raises(ValueError, match=cause):
        worked("lda", classes=[[[0, 0], [2, 2]], second], query=[0, 1])


@pytest.mark.parametrize(("typed", "points"), [("omega1", 2), ("omega_1", 2), ("w1", 2), ("w2", 0)])
def test_a_class_can_be_typed_without_greek(typed, points):
    given = {"classes": [[[3, 4]], [[-1, 0], [1, 0], [0, -1], [0, 1]]], "query": [5, 0]}
    mark = marks_for("lda", given, {"label": typed})["label"]
    assert (mark.points, mark.review) == (points, False)
