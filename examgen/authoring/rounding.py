"""What rounding in the working does to later steps."""

import math
from collections.abc import Callable, Collection, Mapping
from fractions import Fraction
from functools import lru_cache
from typing import Any

from examgen.authoring.keys import Key
from examgen.precision import WORKING, Rounding
from solvers.graph import Graph, Solution
from solvers.values import as_float, each, entries, shaped_like

UNDEFINED = (ArithmeticError, ValueError, LookupError, TypeError, StopIteration)
"""What a step may raise on values that no correct solution has."""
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
    if type(entry) is int or not entry or not (inexact or _needs_rounding(entry, kept)):
        return False
    # A coarse band would reach the slips of whole-number arithmetic.
    return kept == WORKING or bool(entry != int(entry))


def bands(
    solution: Solution,
    keys: Mapping[str, Key],
    names: Collection[str],
    written: Mapping[str, Rounding] | None = None,
    kept: Rounding = WORKING,
    replaced: str = "",
) -> dict[str, list[float]]:
    """For each named numeric step, the sum of its moves when each rounded input moves by half a unit.

    `written` are steps whose values a student wrote down, perhaps more coarsely than they went on with them.
    `kept` is how the working is rounded. `replaced` is a step whose value does not come from the graph.
    """
    graph, written = solution.graph, written or {}
    names = tuple(name for name in names if keys[name].kind.numeric)
    centres = {name: list(map(as_float, entries(solution[name]))) for name in names}
    totals = {name: [0.0] * len(centres[name]) for name in names}
    rounded: set[str] = set()
    # Half a unit never changes a decision, so nothing is worked anew on its account.
    decisions = frozenset(name for name, key in keys.items() if key.kind.picked)
    # Nor does it move what the student wrote, from which they went on.
    barriers = decisions.union([replaced] if replaced else [])
    settled = barriers.union(written)
    for source, targets in _moved_by(graph, names, barriers, frozenset(written), replaced).items():
        if source in keys and keys[source].exact:
            continue
        # After a rounded input even a short value comes out long, and is rounded in its turn.
        inexact = source in written or not rounded.isdisjoint(graph.ancestors[source])
        flat = numbers_in(solution[source])
        if not (indices := [at for at, entry in enumerate(flat) if _is_rounded(entry, inexact, kept)]):
            continue
        rounded.add(source)
        worked = solution.varying(source, targets, settled)
        for index in indices:
            moved, number = flat.copy(), as_float(flat[index])
            # A small nudge, scaled up, keeps a probability between 0 and 1.
            nudge = WORKING.unit(number) / 2
            scale = written.get(source, kept).largest_error(number) / nudge
            moved[index] = number - math.copysign(nudge, number)
            nudged = worked(shaped_like(solution[source], moved))
            for name in targets:
                moves = zip(totals[name], map(as_float, entries(nudged[name])), centres[name], strict=True)
                totals[name] = [total + scale * abs(after - before) for total, after, before in moves]
    return totals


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
