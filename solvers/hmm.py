"""The forward and Viterbi algorithms for a hidden Markov model.

Each time has steps of its own (`alpha2`, `delta2`, …), so that a slip at one time is followed through to the
next. Those past the last observation are None.
"""

from collections.abc import Callable
from typing import Any

from solvers.graph import Graph, Step
from solvers.values import Matrix, Number, Refusal, Vector
from solvers.vectors import multiply

LONGEST = 9
TIMES = range(1, LONGEST + 1)

graph = Graph()


def arrivals(previous: Vector, transition: Matrix) -> Matrix:
    """Row i holds the ways into state i: the value of each state j, times a_ji."""
    states = range(len(previous))
    return [[previous[j] * transition[j][i] for j in states] for i in states]


def best(values: Vector) -> int:
    """Number the state with the largest value, from 1. A tie goes to the lower number."""
    return values.index(max(values)) + 1


@graph.step
def emitted(emission: Matrix, outputs: list[str], observations: list[str]) -> list[tuple[Number, ...]]:
    """b_i(o_t) for each time t."""
    return [tuple(row[outputs.index(seen)] for row in emission) for seen in observations]


@graph.step
def alpha1(initial: Vector, emitted: Matrix) -> Vector:
    """α₁, which is δ₁ as well."""
    return multiply(initial, emitted[0])


def _add_time(time: int) -> None:
    """Add the forward and Viterbi steps of one time after the first."""

    def add(name: str, needs: tuple[str, ...], function: Callable[..., Any]) -> None:
        def while_observed(emitted: Matrix, *values: Any) -> Any:
            return function(*values) if time <= len(emitted) else None

        graph.steps[name] = Step(name, ("emitted", *needs), while_observed)

    for letter, combine in (("alpha", sum), ("delta", max)):
        name, previous = f"{letter}{time}", f"{letter}{time - 1}" if time > 2 else "alpha1"
        add(f"{name}_arrivals", (previous, "transition"), arrivals)
        add(f"{name}_combined", (f"{name}_arrivals",), _by_row(combine))
        add(
            name,
            (f"{name}_combined", "emitted"),
            lambda combined, emitted: multiply(combined, emitted[time - 1]),
        )


def _by_row(combine: Callable[..., Number]) -> Callable[[Matrix], Vector]:
    return lambda rows: list(map(combine, rows))


def _gather(name: str, needs: list[str]) -> None:
    """A step that holds the values of these, as far as there are observations."""
    graph.steps[name] = Step(name, tuple(needs), lambda *values: tuple(filter(None, values)))


for _time in TIMES[1:]:
    _add_time(_time)
_gather("alphas", [f"alpha{time}" for time in TIMES])
_gather("deltas", ["alpha1", *(f"delta{time}" for time in TIMES[1:])])
_gather("routes", [f"delta{time}_arrivals" for time in TIMES[1:]])


@graph.step
def likelihood(alphas: tuple[Vector, ...]) -> Number:
    total = sum(alphas[-1])
    if total == 0:
        raise Refusal("the observations are impossible under this model, so no path is the most probable")
    return total


@graph.step
def pointers(routes: tuple[Matrix, ...]) -> tuple[list[int], ...]:
    """ψ_t(i) for t = 2, 3, …"""
    return tuple(list(map(best, ways)) for ways in routes)


@graph.step
def path(deltas: tuple[Vector, ...], pointers: tuple[list[int], ...]) -> list[int]:
    states = [best(deltas[-1])]
    for back in reversed(pointers):
        states.insert(0, back[states[0] - 1])
    return states
