import numpy as np
import pytest
from pydantic import ValidationError

from examgen import problems
from examgen.authoring import Refusal
from examgen.authoring.narration import Narration

INVERSE = problems.load("matrix-inverse")
METHODS = INVERSE.options.choices("method")
NEEDS_SWAPS = [[0, 0, 2, 1], [0, 0, 0, 3], [4, "1/2", 0, 1], [1, 1, 1, 0]]


def solved(**given):
    return INVERSE.solve(INVERSE.given.model_validate(given)).steps()


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("size", [2, 3])
def test_agrees_with_numpy(solutions, method, size):
    for solution in solutions("matrix-inverse", method=method, size=size):
        matrix, b = np.array(solution["matrix"], float), np.array(solution["b"], float)
        assert float(solution["det"]) == pytest.approx(np.linalg.det(matrix))
        assert np.array(solution["inverse"], float) == pytest.approx(np.linalg.inv(matrix))
        assert np.array(solution["x"], float) == pytest.approx(np.linalg.solve(matrix, b))


@pytest.mark.parametrize("method", METHODS)
def test_a_matrix_that_needs_row_swaps_is_inverted_and_explained(method):
    steps = solved(matrix=NEEDS_SWAPS, method=method)
    assert (
        np.array(steps["inverse"]) @ np.array(INVERSE.given(matrix=NEEDS_SWAPS).matrix) == np.eye(4)
    ).all()
    for language in ("en", "zh"):
        narration = Narration(INVERSE, INVERSE.wording(language), {"matrix": NEEDS_SWAPS, "method": method})
        working = "".join(map(narration.working, narration.parts))
        assert (r"\leftrightarrow" in working) == (method != "adjugate")


def test_sweeps_are_the_columns_that_the_paper_names():
    steps = solved(matrix=[[2, 4, 6], [1, 3, 5], [3, 7, 12]], method="row-reduction")
    assert np.array(steps["first_sweep"], float).tolist() == [[2, 3, 0.5], [1, 2, -0.5], [1, 3, -1.5]]
    assert np.array(steps["second_sweep"], float).tolist() == [[-1, 1.5, -2], [2, -0.5, 1], [1, -1, -1]]


@pytest.mark.parametrize("method", METHODS)
def test_a_singular_matrix_is_refused(method):
    with pytest.raises(Refusal, match="singular"):
        solved(matrix=[[1, 2], [2, 4]], method=method)


@pytest.mark.parametrize(
    ("given", "message"),
    [({"matrix": [[1, 2, 3], [4, 5, 6]]}, "square"), ({"matrix": [[1, 2], [3, 4]], "b": [1]}, "2 entries")],
)
def test_malformed_givens_are_refused(given, message):
    with pytest.raises(ValidationError, match=message):
        solved(**given)
