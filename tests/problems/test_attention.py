import numpy as np
import pytest
from scipy.special import softmax

from examgen.precision import WORKING
from tests.problems.own_data import worked

SMALL = {"Q": [[1, 0], [0, 1]], "K": [[1, 2], [0, 1]], "V": [[3], [5]]}


def solved(**changes):
    return worked("attention", **SMALL | changes)


@pytest.mark.parametrize("causal", [False, True])
@pytest.mark.parametrize("difficulty", ["easy", "standard", "hard"])
def test_agrees_with_scipy(solutions, difficulty, causal):
    for solution in solutions("attention", 5, difficulty=difficulty, causal=causal):
        Q, K, V = (np.array(solution[name], float) for name in "QKV")
        scaled = Q @ K.T / np.sqrt(K.shape[1])
        assert np.array(solution["scaled_scores"], float) == pytest.approx(scaled)
        if causal:
            scaled[np.triu_indices(len(Q), 2, len(K))] = -np.inf
        weights = softmax(scaled, axis=1)
        assert np.array(solution["weights"], float) == pytest.approx(weights)
        assert np.array(solution["output"], float) == pytest.approx(weights @ V)


def test_a_masked_first_token_sees_only_itself():
    assert solved(causal=True)["output"][0] == [3]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"Q": [[1]]}, "same number of columns"),
        ({"V": [[1]]}, "same number of rows"),
        ({"Q": [[1, 0]] * 3, "causal": True}, "at least as many keys"),
        ({"Q": [[1, 0]] * 9}, "at most 8 rows"),
        ({"Q": [[5000, 0]]}, "outside ±25"),
    ],
)
def test_refusals(changes, message):
    with pytest.raises(ValueError, match=message):
        solved(**changes)


@pytest.mark.parametrize("difficulty", ["easy", "standard"])
def test_last_weight_may_be_taken_as_one_minus_the_others(solutions, difficulty):
    for solution in solutions("attention", 20, difficulty=difficulty):
        for *others, last in solution["weights"]:
            assert abs(1 - sum(map(WORKING.rounded, others)) - last) <= WORKING.unit(last)
