"""Values of a Markov decision process over a few steps, and the updates of Q-learning and SARSA.

States and the two actions are numbered from 1. A table of action values has a row for each state.
"""

from collections.abc import Sequence
from fractions import Fraction

from solvers.graph import Graph
from solvers.linear_algebra import dot
from solvers.values import Matrix, Number, Refusal, Vector

Episode = Sequence[tuple[int, int, Number]]
"""Each move's state, action and reward. No state comes twice, so no update uses another of its episode."""

graph = Graph(branches=True)


def preferring_first(table: Matrix) -> frozenset[int]:
    """Give the states in which the first action has the larger value."""
    if any(first == second for first, second in table):
        raise Refusal("the two actions tie in a state")
    return frozenset(state for state, (first, second) in enumerate(table, 1) if first > second)


# Planning with a known model


@graph.step
def horizon1(rewards: Matrix, policy: Sequence[int]) -> Vector:
    return [row[action - 1] for row, action in zip(rewards, policy, strict=True)]


@graph.step
def policy_chances(transitions: list[Matrix], policy: Sequence[int]) -> Matrix:
    return horizon1(transitions, policy)


@graph.step
def horizon2(horizon1: Vector, policy_chances: Matrix, discount: Number) -> Vector:
    return horizon3(horizon1, policy_chances, discount, horizon1)


@graph.step
def horizon3(horizon1: Vector, policy_chances: Matrix, discount: Number, horizon2: Vector) -> Vector:
    pairs = zip(horizon1, policy_chances, strict=True)
    return [reward + discount * dot(chances, horizon2) for reward, chances in pairs]


@graph.step
def best_rewards(rewards: Matrix) -> Vector:
    return list(map(max, rewards))


@graph.step
def action_values(
    rewards: Matrix, transitions: list[Matrix], discount: Number, best_rewards: Vector
) -> Matrix:
    return [
        [reward + discount * dot(chances, best_rewards) for reward, chances in zip(*state, strict=True)]
        for state in zip(rewards, transitions, strict=True)
    ]


@graph.step
def best_values(action_values: Matrix) -> Vector:
    return list(map(max, action_values))


@graph.step
def best_first(action_values: Matrix) -> frozenset[int]:
    return preferring_first(action_values)


# Learning from experience


def _ahead(episode: Episode, table: Matrix, task: str) -> Vector:
    """Give the value of what follows each move. After the last, nothing does."""
    rows = ((table[state - 1], action) for state, action, _ in episode[1:])
    return [*(row[action - 1] if task == "sarsa" else max(row) for row, action in rows), Fraction(0)]


def _targets(episode: Episode, ahead: Vector, discount: Number) -> Vector:
    return [reward + discount * value for (*_, reward), value in zip(episode, ahead, strict=True)]


def _updated(episode: Episode, table: Matrix, targets: Vector, rate: Number) -> Vector:
    olds = (table[state - 1][action - 1] for state, action, _ in episode)
    return [old + rate * (target - old) for old, target in zip(olds, targets, strict=True)]


def _written_in(episode: Episode, table: Matrix, values: Vector) -> Matrix:
    changed = [list(row) for row in table]
    for (state, action, _), value in zip(episode, values, strict=True):
        changed[state - 1][action - 1] = value
    return changed


@graph.step
def ahead1(episode1: Episode, initial: Matrix, task: str) -> Vector:
    return _ahead(episode1, initial, task)


@graph.step
def targets1(episode1: Episode, ahead1: Vector, discount: Number) -> Vector:
    return _targets(episode1, ahead1, discount)


@graph.step
def updated1(episode1: Episode, initial: Matrix, targets1: Vector, rate: Number) -> Vector:
    return _updated(episode1, initial, targets1, rate)


@graph.step
def midway(episode1: Episode, initial: Matrix, updated1: Vector) -> Matrix:
    return _written_in(episode1, initial, updated1)


@graph.step
def ahead2(episode2: Episode, midway: Matrix, task: str) -> Vector:
    return _ahead(episode2, midway, task)


@graph.step
def targets2(episode2: Episode, ahead2: Vector, discount: Number) -> Vector:
    return _targets(episode2, ahead2, discount)


@graph.step
def updated2(episode2: Episode, midway: Matrix, targets2: Vector, rate: Number) -> Vector:
    return _updated(episode2, midway, targets2, rate)


@graph.step
def learned(episode2: Episode, midway: Matrix, updated2: Vector) -> Matrix:
    return _written_in(episode2, midway, updated2)


@graph.step
def greedy_first(learned: Matrix) -> frozenset[int]:
    return preferring_first(learned)
