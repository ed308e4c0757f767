"""Estimates how long a solution takes by hand, from the operations in its step graph.

One formula serves every type. Its rates were fitted to model-estimated times: no student was timed.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import fields, is_dataclass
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
    results = list(_numbers(value, seen))
    new = set(map(float, results)) - {0, 1}  # floats, since hashing a fraction is slow
    if not new or new <= set(map(float, _numbers(inputs, set()))):
        return 0  # it only copies, rearranges or decides
    if not numbers_in(value):
        return TRACED * len(results)
    return OPERAND * sum(len(numbers_in(operand)) for operand in inputs) + DIGIT * sum(map(digits, results))


def _numbers(value: Any, seen: set[int]) -> Iterator[Any]:
    """Yield the numbers anywhere in a value, but for those in the containers that were `seen`."""
    if is_number(value):
        yield value
    elif isinstance(value, str):
        with suppress(Refusal):
            yield exact(value)
    elif id(value) not in seen:
        seen.add(id(value))
        for item in _contents(value):
            yield from _numbers(item, seen)


def _contents(value: Any) -> Iterable[Any]:
    if is_dataclass(value):
        return [getattr(value, field.name) for field in fields(value)]
    if isinstance(value, Mapping):
        return value.values()
    return value if isinstance(value, list | tuple | set | frozenset) else ()
