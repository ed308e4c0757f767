"""Evaluate a policy and take a step of value iteration, or update action values by Q-learning or SARSA."""

from fractions import Fraction
from random import Random
from typing import Annotated, Any, Literal

from pydantic import Field

from examgen.authoring import Exact, Given, Options, Part, ProblemType, decimal, labels
from examgen.authoring.contract import DIFFICULTIES
from examgen.authoring.givens import check
from examgen.figures import numbered
from examgen.problems._numbers import Real
from solvers import reinforcement_learning as solver
from solvers.reinforcement_learning import Episode
from solvers.values import Matrix, Number, Vector, entries

MOST_STATES = 8
ACTIONS = (1, 2)
Task = Literal["planning", "q-learning", "sarsa"]
Action = Literal[1, 2]
ByAction = Annotated[
    list[Annotated[list[Real], Field(min_length=2, max_length=2)]],
    Field(min_length=2, max_length=MOST_STATES),
]
Moves = Annotated[list[tuple[int, Action, Real]], Field(min_length=1)]


class LearningOptions(Options):
    task: Task = Field(
        "planning", description="Values from a known model, or updates from an agent's experience."
    )


class LearningGiven(Given):
    task: Task = "planning"
    discount: Exact

    rewards: ByAction | None = None
    transitions: list[list[list[Exact]]] | None = None
    """For each state and action, the probability of each next state."""
    policy: tuple[Action, ...] | None = None

    initial: ByAction | None = None
    rate: Exact | None = None
    episode1: Moves | None = None
    episode2: Moves | None = None
    """Each move's state, action and reward. The last move ends the episode."""

    @check
    def _fits_its_task(self) -> None:
        if self.task == "planning":
            self.require_only(self.task, "rewards", "transitions", "policy")
            _check_model(len(self.rewards or ()), self.transitions or [], self.policy or ())
        else:
            self.require_only(self.task, "initial", "rate", "episode1", "episode2")
            for episode in self.episode1, self.episode2:
                _check_episode(len(self.initial or ()), episode or [])
        if not all(0 < share <= 1 for share in (self.discount, self.rate) if share is not None):
            raise ValueError("the discount and the rate must be above 0 and at most 1")


def _check_model(states: int, transitions: list[Matrix], policy: tuple[int, ...]) -> None:
    if len(policy) != states or list(map(len, transitions)) != [len(ACTIONS)] * states:
        raise ValueError(f"each of the {states} states needs an action in policy and two rows in transitions")
    if any(len(row) != states or sum(row) != 1 or min(row) < 0 for rows in transitions for row in rows):
        raise ValueError(f"each row of transitions needs {states} probabilities that add up to 1")


def _check_episode(states: int, episode: Episode) -> None:
    visited = {state for state, _, _ in episode}
    if len(visited) < len(episode) or not visited <= set(range(1, states + 1)):
        raise ValueError(f"an episode may visit each of the states 1 to {states} at most once")


problem = ProblemType(LearningGiven, LearningOptions, solver.graph)

REWARDS = [reward for reward in range(-6, 13) if abs(reward) > 1]


def _chances(rng: Random, states: int) -> Vector:
    """Share the probability between two next states."""
    share = decimal(rng, 0.1, 0.9)
    return rng.sample([share, 1 - share, *[Fraction(0)] * (states - 2)], states)


def _model(rng: Random, level: int) -> dict[str, Any]:
    states = 2 + level
    return {
        "rewards": [rng.sample(REWARDS, len(ACTIONS)) for _ in range(states)],
        "transitions": [[_chances(rng, states) for _ in ACTIONS] for _ in range(states)],
        "policy": rng.sample([*ACTIONS, *rng.choices(ACTIONS, k=states - 2)], states),
    }


def _experience(rng: Random, level: int) -> dict[str, Any]:
    """Draw two episodes that make the same choices in other orders, so that the second builds on the first."""
    choices = list(enumerate(rng.choices(ACTIONS, k=3 + level), 1))
    first, second = (
        [(*choice, rng.choice(REWARDS)) for choice in rng.sample(choices, len(choices))] for _ in range(2)
    )
    return {
        "initial": [rng.sample(range(2, 13), len(ACTIONS)) for _ in choices],
        "rate": Fraction(rng.choice((2, 3, 4, 6, 7)), 10),
        "episode1": first,
        "episode2": second,
    }


@problem.sampler
def sample(rng: Random, options: LearningOptions) -> LearningGiven:
    draw = _model if options.task == "planning" else _experience
    values = draw(rng, DIFFICULTIES.index(options.difficulty))
    return LearningGiven(task=options.task, discount=decimal(rng, 0.5, 0.9), **values)


def _is_clear(table: Matrix) -> bool:
    """Say whether no value is near 0 or its rival, and each action wins somewhere."""
    gaps = [first - second for first, second in table]
    return bool(min(map(abs, [*gaps, *entries(table)])) > 0.2 and min(gaps) < 0 < max(gaps))


@problem.requires
def best_actions_are_clear(action_values: Matrix) -> bool:
    return _is_clear(action_values)


@problem.requires
def greedy_actions_are_clear(learned: Matrix) -> bool:
    return _is_clear(learned)


@problem.requires
def learning_changes_a_choice(initial: Matrix, learned: Matrix) -> bool:
    return solver.preferring_first(initial) != solver.preferring_first(learned)


@problem.requires
def values_move_with_the_horizon(horizon1: Vector, horizon2: Vector, horizon3: Vector) -> bool:
    values = zip(horizon1, horizon2, horizon3, strict=True)
    return all(
        min(abs(two - one), abs(three - two), abs(two), abs(three)) > 0.2 for one, two, three in values
    )


@problem.parts
def parts(task: str, rewards: Matrix, initial: Matrix, episode1: Episode, episode2: Episode) -> list[Part]:
    if task != "planning":
        return [
            Part("targets1", 2, columns=numbered(len(episode1))),
            Part("updated1", 2, columns=numbered(len(episode1))),
            Part("targets2", 2, columns=numbered(len(episode2))),
            Part("updated2", 3, columns=numbered(len(episode2))),
            Part("greedy_first", choices=numbered(len(initial))),
        ]
    states = labels("s_#", len(rewards))
    return [
        Part("horizon1", 0.5, columns=states),
        Part("horizon2", 2, columns=states),
        Part("horizon3", 2, columns=states),
        Part("action_values", 4, rows=states, columns=labels("a_#", len(ACTIONS))),
        Part("best_values", columns=states),
        Part("best_first", 0.5, choices=numbered(len(rewards))),
    ]


@problem.mistake("discount")
def not_discounted(discount: Number) -> Number:
    return Fraction(1)


@problem.mistake("horizon3")
def added_to_the_last_values(policy_chances: Matrix, discount: Number, horizon2: Vector) -> Vector:
    return solver.horizon3(horizon2, policy_chances, discount, horizon2)


@problem.mistake("best_rewards")
def policy_followed(horizon1: Vector) -> Vector:
    return horizon1


@problem.mistake("rate")
def old_value_dropped(rate: Number) -> Number:
    return Fraction(1)


@problem.mistake("rate")
def shares_swapped(rate: Number) -> Number:
    return 1 - rate


@problem.mistake("midway")
def first_episode_forgotten(initial: Matrix) -> Matrix:
    return initial


@problem.mistake("task")
def other_method(task: str) -> str | None:
    return {"q-learning": "sarsa", "sarsa": "q-learning"}.get(task)
