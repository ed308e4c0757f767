from itertools import product

import numpy as np
import pytest

from tests.problems.differences import floats
from tests.problems.marked import marks
from tests.problems.own_data import worked

MODEL = {
    "discount": "0.5",
    "rewards": [[2, 4], [8, 0]],
    "transitions": [[[1, 0], [0, 1]], [[1, 0], [0, 1]]],
    "policy": [1, 2],
}
EXPERIENCE = {
    "task": "q-learning",
    "discount": "0.5",
    "rate": "0.2",
    "initial": [[2, 4], [6, 10], [8, 3], [5, 7]],
    "episode1": [[1, 1, 3], [2, 1, 5], [3, 2, 4], [4, 1, 9]],
    "episode2": [[2, 1, 2], [1, 1, 6], [4, 1, 3], [3, 2, 7]],
}


def expected_return(solution, start, plan):
    """Sum over every path. `plan` has the action for each step and state."""
    rewards, transitions, discount = floats(solution, "rewards", "transitions", "discount")
    total = 0
    for later in product(range(len(rewards)), repeat=len(plan)):
        path = [start, *later]
        moves = [
            (state, actions[state], then) for state, actions, then in zip(path, plan, later, strict=False)
        ]
        chance = np.prod([transitions[move] for move in moves])
        total += chance * sum(discount**time * rewards[move[:2]] for time, move in enumerate(moves))
    return total


def test_values_agree_with_a_sum_over_all_paths_and_plans(solutions):
    for solution in solutions("reinforcement-learning", 4):
        policy = [action - 1 for action in solution["policy"]]
        for horizon in (1, 2, 3):
            summed = [expected_return(solution, start, [policy] * horizon) for start in range(3)]
            assert solution[f"horizon{horizon}"] == pytest.approx(summed)
        lasts = list(product((0, 1), repeat=3))
        best = np.array(
            [
                [
                    max(expected_return(solution, start, [[first] * 3, last]) for last in lasts)
                    for first in (0, 1)
                ]
                for start in range(3)
            ]
        )
        assert floats(solution, "action_values")[0] == pytest.approx(best)
        assert solution["best_values"] == pytest.approx(best.max(1).tolist())
        assert solution["best_first"] == set(np.flatnonzero(best.argmax(1) == 0) + 1)


@pytest.mark.parametrize("task", ["q-learning", "sarsa"])
def test_updates_agree_with_an_agent_that_learns_move_by_move(solutions, task):
    for solution in solutions("reinforcement-learning", task=task):
        initial, rate, discount = floats(solution, "initial", "rate", "discount")
        table = np.pad(initial, [(1, 0), (1, 0)])  # the terminal state is number 0
        for number in (1, 2):
            moves, targets, values = solution[f"episode{number}"], [], []
            for (state, action, reward), (then, next_action, _) in zip(
                moves, [*moves[1:], (0, 1, 0)], strict=True
            ):
                ahead = table[then, next_action] if task == "sarsa" else table[then, 1:].max()
                targets.append(float(reward) + discount * ahead)
                table[state, action] = (1 - rate) * table[state, action] + rate * targets[-1]
                values.append(table[state, action])
            assert solution[f"targets{number}"] + solution[f"updated{number}"] == pytest.approx(
                targets + values
            )
        assert solution["greedy_first"] == set(np.flatnonzero(table[:, 1] > table[:, 2]))


def test_own_data_with_certain_moves_is_solved():
    steps = worked("reinforcement-learning", **MODEL)
    assert (steps["horizon3"], steps["action_values"]) == ([3.5, 0], [[4, 8], [10, 4]])


def test_the_targets_of_sarsa_are_named_on_a_q_learning_paper():
    found = marks("reinforcement-learning", {"task": "q-learning"}, EXPERIENCE, targets1="6, 6.5, 6.5, 9")
    assert found == {"targets1": "other_method"}


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        (MODEL | {"policy": [1]}, "each of the 2 states"),
        (MODEL | {"transitions": [[[1, 1], [0, 1]]] * 2}, "add up to 1"),
        (MODEL | {"discount": 2}, "at most 1"),
        (EXPERIENCE | {"episode1": [[1, 1, 3], [1, 2, 3]]}, "at most once"),
        (EXPERIENCE | {"episode2": [[5, 1, 3]]}, "states 1 to 4"),
    ],
)
def test_refusals(given, cause):
    with pytest.raises(ValueError, match=cause):
        worked("reinforcement-learning", **given)
