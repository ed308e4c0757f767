"""A student's own working: the problem solved onward from the values that they wrote."""

import math
from fractions import Fraction
from functools import cache
from types import NoneType
from typing import Any

from examgen.authoring.contract import Mistake, ProblemType
from examgen.authoring.keys import Variant
from examgen.authoring.rounding import UNDEFINED
from examgen.exam.problem import ExamPart, ExamProblem
from examgen.marking.target import Target
from examgen.precision import WORKING, Rounding
from solvers.formulas.limits import TooMuchWork
from solvers.graph import Solution
from solvers.polynomial import Polynomial
from solvers.values import Number, entries, shaped_like

MOST_BITS = 4096


class Working:
    def __init__(self, problem: ExamProblem, variant: Variant) -> None:
        self.problem = problem
        self.variant = variant
        self.unworked: set[str] = set()
        """The parts that a formula of the student's was too hard to be followed through to."""
        self._all_right = True
        self._right: Solution | None = None
        self._own: Solution | None = None
        self._news: list[tuple[ExamPart, Any, Any]] = []
        """What was written since `_own` was last brought up to date, with what was computed there."""
        self._asked: dict[str, Rounding] = {}
        """How the paper asks for each written value to be rounded."""
        self._as_working: dict[str, Rounding] = {}

    def write(self, part: ExamPart, value: Any, computed: Any, is_right: bool) -> None:
        """Take an answer into the working, which ends the targets given so far."""
        self._all_right &= is_right
        self._asked[part.name], self._as_working[part.name] = part.precision.rounding, WORKING
        self._news.append((part, value, computed))

    def key(self, part: ExamPart) -> Target:
        """Give the key, as a target."""
        key = self.variant.keys[part.name]
        return Target(self.problem.type, self.variant.keys, part, self._key_solution, key.value, self._kept)

    def own(self, key: Target, after_error: bool) -> Target | None:
        """Give what the written values lead to in this key's part, if they lead anywhere."""
        if target := self._target(key.part, self._own_solution):
            target.after_error = after_error
            target.twin = key if target.solution is key.solution else None
        return target

    def mistaken(
        self, part: ExamPart, from_key: bool = False, redone: bool = False
    ) -> list[tuple[str, Target]]:
        """Give what each known mistake would lead to from the written values, or the key's, with its name.

        If they are `redone`, the earlier parts are worked again with the mistake.
        """
        found, written = [], frozenset(self._asked)
        for name, (replaces, step) in _mistakes_in(self.problem.type, part.name, written):
            start = self._key_solution if from_key else self._own_solution
            if redone and written.isdisjoint(start.graph.descendants[replaces]):
                continue
            try:
                wrong = start.call(step)
            except UNDEFINED:
                continue
            if wrong is not None:
                solution = start.changed(replaces, wrong, keep=() if redone else written)
                if target := self._target(part, solution, replaces):
                    found.append((name, target))
        return found

    def _target(self, part: ExamPart, solution: Solution, replaced: str = "") -> Target | None:
        keys = self.variant.keys
        try:
            value = keys[part.name].kind.comparable(solution[part.name], keys[part.name])
            if value is None or not _is_manageable(value):
                return None
        except TooMuchWork:
            self.unworked.add(part.name)
            return None
        except UNDEFINED:
            return None
        return Target(self.problem.type, keys, part, solution, value, self._kept, True, replaced)

    @property
    def _kept(self) -> dict[str, Rounding]:
        """Say how far each written value may be from the one that the student went on with."""
        # If all are right, going on with more digits leads to the key, which is tried anyway.
        return self._as_working if self._all_right else self._asked

    @property
    def _key_solution(self) -> Solution:
        """The right solution. It is made late, since a right answer needs no solver, and starts from the keys."""
        if self._right is None:
            self._right = self.problem.type.solve_stored(self.variant.given)
            keys, steps = self.variant.keys, self._right.graph.steps
            self._right.take(
                {name: key.value for name, key in keys.items() if key.kind.numeric and name in steps}
            )
        return self._right

    @property
    def _own_solution(self) -> Solution:
        """It is the right solution itself for as long as the answers are the keys exactly."""
        solution = self._key_solution if self._own is None else self._own
        # Each is written after those that it rests on, so none undoes another.
        for part, value, computed in self._news:
            if solution.get(part.name) != value:
                taken = _as_worked_on(value, computed) if part.kind.numeric else value
                solution = solution.changed(part.name, taken)
        self._own, self._news = solution, []
        return solution


@cache
def _mistakes_in(problem_type: ProblemType, name: str, answered: frozenset[str]) -> list[tuple[str, Mistake]]:
    """List the mistakes that can show in a step. One further back than an answered part would have shown there."""
    within_reach = problem_type.graph.reach(name, answered)
    return [
        (own, mistake) for own, mistake in problem_type.mistakes.items() if mistake.replaces in within_reach
    ]


def _as_worked_on(value: Any, computed: Any) -> Any:
    """Let empty cells take the computed value, and counts stay whole."""
    flat, model = entries(value), entries(computed)
    if NoneType in map(type, flat) or int in map(type, model):
        return shaped_like(value, [_taken(*pair) for pair in zip(flat, model, strict=True)])
    return value


def _taken(written: Number, computed: Number) -> Number:
    if written is None:
        return computed
    return int(written) if type(computed) is int and written == int(written) else written


def _is_manageable(value: Any) -> bool:
    """Say whether a value can be compared and printed. Absurd earlier answers lead to some that cannot."""
    for number in value.terms.values() if isinstance(value, Polynomial) else entries(value):
        if type(number) is complex:  # the root of a negative number
            return False
        if type(number) is Fraction:
            above, below = number.as_integer_ratio()
            if below.bit_length() > MOST_BITS or not math.isfinite(above / below):  # or it overflows
                return False
        elif type(number) in (int, float) and not math.isfinite(number):
            return False
    return True
