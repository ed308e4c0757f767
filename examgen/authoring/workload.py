"""Estimates how long a solution takes by hand, from the operations in its step graph.

One formula serves every type. Its rates were fitted to model-estimated times: no student was timed.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import fields, is_dataclass
from functools import lru_cache
from typing import Any

from examgen.authoring.drawing import digits
from examgen.authoring.rounding import numbers_in
from solvers.formulas.formula import holds_formula
from solvers.graph import Solution
from solvers.values import Refusal, Table, entries, exact, is_number

# Minutes for each:
PART = 0.5  # reading what is asked, and writing the answer
OPERAND = 0.04  # number that a step takes in
DIGIT = 0.05  # digit of a step's results
TRACED = 0.25  # number in the trace of a method, such as a case tried or a round of a search
SYMBOL = 0.1  # letter, number or operation in a formula that is derived
CELL = 0.04  # cell of a table of data, which all the parts share


def part_minutes(solution: Solution, parts: Sequence[str]) -> dict[str, float]:
    """Give each part the time of the steps that it needs and that no earlier part has needed."""
    graph = solution.graph
    minutes = dict.fromkeys(parts, PART)
    done: set[str] = set()
    seen: set[int] = set()
    for part in (name for name in parts if name in graph.steps):
        for name in graph.ancestors:
            if name not in done and (name == part or name in graph.ancestors[part]):
                done.add(name)
                minutes[part] += _step_minutes(solution, name, seen) if name in graph.steps else 0
    tables = (
        solution[name] for name in sorted(done - graph.steps.keys()) if isinstance(solution[name], Table)
    )
    reading = CELL * sum(len(table.rows) * len(table.columns) for table in tables)
    return {part: own + reading / len(parts) for part, own in minutes.items()}


def _step_minutes(solution: Solution, name: str, seen: set[int]) -> float:
    value = solution[name]
    if holds_formula(value) and solution.graph.steps[name].needs:
        return SYMBOL * sum(len(list(entry.tree.walk())) for entry in entries(value) if holds_formula(entry))
    inputs = [solution[need] for need in solution.graph.steps[name].needs]
    results = _numbers([value], seen)
    new = set(results) - {0, 1}
    if not new or new.issubset(_numbers(inputs, set())):
        return 0  # it only copies, rearranges or decides
    if not (written := numbers_in(value)):
        return TRACED * len(results)
    return OPERAND * sum(len(numbers_in(operand)) for operand in inputs) + DIGIT * sum(map(digits, written))


def _numbers(values: Iterable[Any], seen: set[int]) -> list[float]:
    """List the numbers anywhere in the values, but for those in the containers that were `seen`."""
    found: list[float] = []
    for value in values:
        if isinstance(value, str):
            found += _spelled(value)
        elif is_number(value):
            found.append(float(value))  # hashing a fraction is slow
        elif id(value) not in seen:
            seen.add(id(value))
            found += _numbers(_contents(value), seen)
    return found


@lru_cache(maxsize=4096)
def _spelled(text: str) -> tuple[float, ...]:
    try:
        return (float(exact(text)),)
    except Refusal:
        return ()


def _contents(value: Any) -> Iterable[Any]:
    if isinstance(value, (list, tuple, set, frozenset)):
        return value
    if is_dataclass(value):
        return [getattr(value, field.name) for field in fields(value)]
    return value.values() if isinstance(value, Mapping) else ()
