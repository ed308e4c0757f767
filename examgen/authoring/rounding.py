"""What rounding in the working does to later steps."""

import math
from collections.abc import Callable, Collection, Mapping
from fractions import Fraction
from functools import lru_cache
from typing import Any

from examgen.authoring.keys import Key
from examgen.precision import WORKING, Rounding
from solvers.graph import Graph, Solution
from solvers.values import as_float, each, entries, floats_of, shaped_like

UNDEFINED = (ArithmeticError, ValueError, LookupError, TypeError, StopIteration)
"""What a step may raise on values that no correct solution has."""
FEW_FRACTIONS = 3
_NUMBERS = frozenset({int, float, Fraction})


def numbers_in(value: Any) -> list[Any]:
    """The entries of a number, vector or matrix; nothing for a trace or a label."""
    flat = entries(value)
    return flat if _NUMBERS.issuperset(map(type, flat)) else []


def _needs_rounding(entry: Any, kept: Rounding = WORKING) -> bool:
    if type(entry) is float:
        return not entry.is_integer()
    below = entry.denominator
    if not 10 ** (kept.places or 0) % below:
        return False
    decimals = kept.decimals(entry)
    return decimals < 0 or bool(10**decimals % below)


def _is_rounded(entry: Any, inexact: bool, kept: Rounding) -> bool:
    if type(entry) is int or not (inexact or _needs_rounding(entry, kept)) or not entry:
        return False
    # A coarse band would reach the slips of whole-number arithmetic.
    return kept == WORKING or bool(entry != int(entry))


class Sensitivity:
    """How far the named numeric steps move when the steps before them are rounded.

    `written` are steps whose values a student wrote down, perhaps more coarsely than they went on with them.
    `replaced` is a step whose value does not come from the graph.
    """

    def __init__(
        self,
        solution: Solution,
        keys: Mapping[str, Key],
        names: Collection[str],
        written: Collection[str] = (),
        replaced: str = "",
    ) -> None:
        self._solution = solution
        names = tuple(name for name in names if keys[name].kind.numeric)
        self._centres = {name: floats_of(solution[name]) for name in names}
        # Half a unit never changes a decision, so nothing is worked anew on its account.
        decisions = frozenset([name for name, key in keys.items() if key.kind.picked])
        # Nor does it move what the student wrote, from which they went on.
        barriers = decisions.union([replaced] if replaced else [])
        self._settled = barriers.union(written)
        moved_by = _moved_by(solution.graph, names, barriers, frozenset(written), replaced)
        self._targets = {s: targets for s, targets in moved_by.items() if not (s in keys and keys[s].exact)}
        self._moves: dict[tuple[str, int], tuple[float, float, list[list[float]]]] = {}
        """By source and entry: its value, its nudge, and how that moves each target. It serves every rounding."""

    def bands(self, kept: Rounding, written: Mapping[str, Rounding]) -> dict[str, list[float]]:
        """Sum each step's moves when each rounded input moves by half a unit.

        The working is rounded as `kept` says, but for the written steps, which have a rounding each.
        """
        totals = {name: [0.0] * len(centre) for name, centre in self._centres.items()}
        rounded: set[str] = set()
        for source, targets in self._targets.items():
            # After a rounded input even a short value comes out long, and is rounded in its turn.
            inexact = source in written or not rounded.isdisjoint(self._solution.graph.ancestors[source])
            flat = numbers_in(self._solution[source])
            if not (indices := [at for at, entry in enumerate(flat) if _is_rounded(entry, inexact, kept)]):
                continue
            rounded.add(source)
            if any((source, at) not in self._moves for at in indices):
                self._nudge(source, flat, indices)
            rounding = written.get(source, kept)
            for at in indices:
                number, nudge, moved = self._moves[source, at]
                scale = rounding.largest_error(number) / nudge
                for name, moves in zip(targets, moved, strict=True):
                    totals[name] = [t + scale * move for t, move in zip(totals[name], moves, strict=True)]
        return totals

    def _nudge(self, source: str, flat: list[Any], indices: list[int]) -> None:
        targets, model = self._targets[source], self._solution[source]
        worked = self._solution.varying(source, targets, self._settled)
        start, centres = flat.copy(), self._centres
        if sum(type(flat[at]) is Fraction for at in indices) > FEW_FRACTIONS:
            # Floats are quicker. With their own centre, what does not move still moves by exactly 0.
            for at in indices:
                start[at] = as_float(flat[at])
            unmoved = worked(shaped_like(model, start))
            centres = {name: floats_of(unmoved[name]) for name in targets}
        for at in indices:
            if (source, at) not in self._moves:
                moved, number = start.copy(), as_float(start[at])
                # A small nudge, scaled up, keeps a probability between 0 and 1.
                nudge = WORKING.unit(number) / 2
                moved[at] = number - math.copysign(nudge, number)
                nudged = worked(shaped_like(model, moved))
                self._moves[source, at] = number, nudge, [_distances(nudged[n], centres[n]) for n in targets]


def _distances(value: Any, centre: list[float]) -> list[float]:
    return [abs(after - before) for after, before in zip(floats_of(value), centre, strict=True)]


@lru_cache(maxsize=4096)
def _moved_by(
    graph: Graph, names: tuple[str, ...], barriers: frozenset[str], written: frozenset[str], replaced: str
) -> dict[str, tuple[str, ...]]:
    """For each step whose rounding matters, in the order of working, list the named steps that it moves."""
    moving = {name: _sources(graph, name, barriers, written) for name in names if name != replaced}
    return {
        source: targets
        for source in graph.leading_to(names)
        if (targets := tuple(name for name in moving if source in moving[name] and name != source))
    }


def _sources(graph: Graph, name: str, barriers: frozenset[str], written: Collection[str]) -> frozenset[str]:
    """Find the steps whose rounding moves this one: back to the barriers, and to what was written."""
    between = graph.reach(name, barriers.union(written))
    needs = {need for step in between & graph.steps.keys() for need in graph.steps[step].needs}
    return between | (needs - barriers).intersection(written)


def worked_with_rounding(
    solution: Solution, keys: Mapping[str, Key], rounds: Callable[[str], bool] = lambda _: True
) -> Solution:
    """The solution of a student who rounds each step for which `rounds` holds, and goes on from there."""
    for name in solution.graph.leading_to([name for name, key in keys.items() if not key.kind.by_hand]):
        value = solution[name]
        if (
            not (name in keys and keys[name].exact)
            and any(map(_needs_rounding, numbers_in(value)))
            and rounds(name)
        ):
            solution = solution.changed(name, each(_round, value))
    return solution


def _round(entry: Any) -> Any:
    return entry if type(entry) is int else WORKING.rounded(entry)
