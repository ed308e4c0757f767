"""Find the probability of a sequence under a hidden Markov model, and its most probable state path."""

from fractions import Fraction
from itertools import product
from random import Random
from typing import Literal, NamedTuple

from pydantic import Field

from examgen.authoring import Exact, Given, Options, Part, ProblemType, Refusal, labels
from examgen.authoring.givens import check
from examgen.figures import Edge, Network, Node
from examgen.precision import WORKING
from examgen.problems._shares import shares
from solvers.hmm import LONGEST, best, graph
from solvers.linear_algebra import transpose
from solvers.values import Matrix, Vector
from solvers.vectors import multiply

MOST_STATES = 8
MOST_OUTPUTS = 10


class HmmOptions(Options):
    story: Literal["weather", "machine", "boxes"] | None = None


class HmmGiven(Given):
    states: list[str] = Field(min_length=2, max_length=MOST_STATES)
    outputs: list[str] = Field(min_length=2, max_length=MOST_OUTPUTS)
    initial: list[Exact]
    transition: list[list[Exact]]
    """transition[from][to]"""
    emission: list[list[Exact]]
    """emission[state][output]"""
    observations: list[str] = Field(min_length=2, max_length=LONGEST)
    story: str = ""

    @check
    def _is_a_model(self) -> None:
        states, outputs = len(self.states), len(self.outputs)
        if len(set(self.states)) < states or len(set(self.outputs)) < outputs:
            raise ValueError("two states or two outputs have the same name")
        if len(self.transition) != states or len(self.emission) != states:
            raise ValueError(f"transition and emission each need {states} rows, one per state")
        distributions = [
            ("initial", self.initial, states),
            *((f"transition row {i}", row, states) for i, row in enumerate(self.transition, 1)),
            *((f"emission row {i}", row, outputs) for i, row in enumerate(self.emission, 1)),
        ]
        for place, row, size in distributions:
            if len(row) != size or min(row) < 0 or sum(row) != 1:
                raise ValueError(f"{place} must be {size} probabilities that add up to 1")
        for seen in self.observations:
            if seen not in self.outputs:
                raise ValueError(f"the observation {seen!r} is not one of the outputs")


problem = ProblemType(HmmGiven, HmmOptions, graph)


class Story(NamedTuple):
    """Each state favours the output at its own position."""

    states: list[str]
    outputs: list[str]


STORIES = {
    "weather": Story(["Sunny", "Rainy", "Cloudy"], ["Cycle", "Bus", "Walk"]),
    "machine": Story(["Idle", "Cutting", "Polishing"], ["Quiet", "Rattle", "Hum"]),
    "boxes": Story(["Box A", "Box B", "Box C"], ["Red", "White", "Blue"]),
}
STATES_AND_TIMES = {"easy": (2, 2), "standard": (2, 3), "hard": (3, 3)}
CLEAR_MARGIN = 0.03


def _tenths(rng: Random, count: int, favoured: int) -> Vector:
    """A distribution whose largest probability is at the favoured position."""
    row = shares(rng, count, 10)
    row.insert(favoured, row.pop(row.index(max(row))))
    return [Fraction(share, 10) for share in row]


@problem.sampler
def sample(rng: Random, options: HmmOptions) -> HmmGiven:
    story = STORIES[options.story or ""]
    count, times = STATES_AND_TIMES[options.difficulty]
    observations = rng.choices(story.outputs, k=times)
    if len(set(observations)) == 1:
        raise Refusal("the observations vary")
    return HmmGiven(
        states=story.states[:count],
        outputs=story.outputs,
        initial=_tenths(rng, count, rng.randrange(count)),
        transition=[_tenths(rng, count, state) for state in range(count)],
        emission=[_tenths(rng, len(story.outputs), state) for state in range(count)],
        observations=observations,
        story=options.story or "",
    )


@problem.requires
def transitions_have_a_direction(transition: Matrix) -> bool:
    return transition != transpose(transition)


@problem.requires
def maxima_are_clear(deltas: tuple[Vector, ...], routes: tuple[Matrix, ...]) -> bool:
    contests = map(sorted, [deltas[-1], *(row for ways in routes for row in ways)])
    return all(values[-2] < (1 - CLEAR_MARGIN) * values[-1] for values in contests)


@problem.requires
def longer_path_changes_state(path: list[int]) -> bool:
    """Otherwise most would stay in one state, and tracing back would teach nothing."""
    return len(path) == 2 or len(set(path)) > 1


@problem.parts
def parts(states: list[str], observations: list[str]) -> list[Part]:
    times = range(1, len(observations) + 1)

    def column(letter: str, time: int, weight: float) -> Part:
        return Part(f"{letter}{time}", weight, columns=labels(rf"\{letter}_{time}(#)", len(states)))

    return [
        *(column("alpha", time, 1 if time == 1 else 2) for time in times),
        Part("likelihood"),
        *(column("delta", time, 1.5) for time in times[1:]),
        Part("path", columns=labels("i_#^*", len(times)), conclusion=True),
    ]


@problem.mistake("alpha1")
def no_first_emission(initial: Vector) -> Vector:
    return initial


@problem.mistake("transition")
def transposed(transition: Matrix) -> Matrix:
    return transpose(transition)


@problem.mistake("alpha2")
def no_emission(alpha2_combined: Vector) -> Vector:
    return alpha2_combined


@problem.mistake("delta2")
def sum_for_max(alpha2_combined: Vector, emitted: Matrix) -> Vector:
    return multiply(alpha2_combined, emitted[1])


@problem.mistake("path")
def no_backtracking(deltas: tuple[Vector, ...], path: list[int]) -> list[int] | None:
    greedy = list(map(best, deltas))
    return None if greedy == path else greedy


@problem.figure
def trellis(
    states: list[str],
    observations: list[str],
    deltas: tuple[Vector, ...],
    pointers: tuple[list[int], ...],
    path: list[int],
) -> Network:
    """Only the best way into each state is drawn."""
    numbers = range(1, len(states) + 1)

    def emphasis(time: int, state: int) -> Literal["highlight", "plain"]:
        return "highlight" if path[time] == state else "plain"

    layers = [
        [Node(str(i), WORKING.text(delta[i - 1]), emphasis(time, i), f"{time} {i}") for i in numbers]
        for time, delta in enumerate(deltas)
    ]
    edges = [
        Edge(f"{time - 1} {back[i - 1]}", f"{time} {i}", emphasis=emphasis(time, i))
        for (time, back), i in product(enumerate(pointers, 1), numbers)
    ]
    return Network(layers, edges, observations)
