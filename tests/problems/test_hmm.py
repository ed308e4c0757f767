from fractions import Fraction
from itertools import pairwise, product
from math import prod

import pytest

from tests.problems.own_data import worked

# Li Hang, Statistical Learning Methods, examples 10.2 and 10.3
BOXES = {
    "states": ["first", "second", "third"],
    "outputs": ["red", "white"],
    "initial": [0.2, 0.4, 0.4],
    "transition": [[0.5, 0.2, 0.3], [0.3, 0.5, 0.2], [0.2, 0.3, 0.5]],
    "emission": [[0.5, 0.5], [0.4, 0.6], [0.7, 0.3]],
    "observations": ["red", "white", "red"],
}


def assert_agrees_with_every_path(steps, model):
    states, seen = range(len(model["states"])), list(map(model["outputs"].index, model["observations"]))
    for time in range(2, len(seen) + 1):
        joint = {
            path: Fraction(str(model["initial"][path[0]]))
            * prod(Fraction(str(model["transition"][i][j])) for i, j in pairwise(path))
            * prod(Fraction(str(model["emission"][i][o])) for i, o in zip(path, seen, strict=False))
            for path in product(states, repeat=time)
        }
        endings = [[value for path, value in joint.items() if path[-1] == state] for state in states]
        assert steps[f"alpha{time}"] == list(map(sum, endings))
        assert steps[f"delta{time}"] == list(map(max, endings))
    assert steps["likelihood"] == sum(joint.values())
    best = [[state + 1 for state in path] for path, value in joint.items() if value == max(joint.values())]
    assert best == [steps["path"]]


@pytest.mark.parametrize("difficulty", ["easy", "standard", "hard"])
def test_agrees_with_brute_force(solutions, difficulty):
    for solution in solutions("hmm", difficulty=difficulty):
        assert_agrees_with_every_path(solution, solution)


def test_textbook_example():
    steps = worked("hmm", **BOXES)
    assert (steps["likelihood"], steps["path"]) == (Fraction("0.130218"), [3, 3, 3])


def test_the_longest_sequence():
    model = BOXES | {"observations": ["red", "red", "white", "white", "white", "white"]}
    assert_agrees_with_every_path(worked("hmm", **model), model)


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"emission": [[1, 0]] * 3}, "impossible under this model"),
        ({"initial": [0.5, 0.5, 0.5]}, "initial must be 3 probabilities"),
        ({"emission": [[1, 0], [2, -1], [1, 0]]}, "emission row 2"),
        ({"transition": [[1, 0, 0]]}, "need 3 rows"),
        ({"observations": ["red", "blue"]}, "'blue' is not one of the outputs"),
        ({"observations": ["red"] * 10}, "at most 9"),
    ],
)
def test_refusals(given, cause):
    with pytest.raises(ValueError, match=cause):
        worked("hmm", **BOXES | given)
