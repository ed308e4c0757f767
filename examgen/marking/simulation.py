"""Simulated students: what each would type for one problem, by part id."""

import math
from collections.abc import Callable, Iterator
from fractions import Fraction
from random import Random
from typing import Any

from examgen.authoring.keys import Key, Variant
from examgen.authoring.kinds import Boxes
from examgen.authoring.rounding import UNDEFINED, worked_with_rounding
from examgen.authoring.routes import Detour
from examgen.exam.problem import ExamPart, ExamProblem
from examgen.marking.soundness import EASY_VALUES
from examgen.precision import WORKING, Rounding
from solvers.graph import Solution
from solvers.values import entries, shape, shaped_like

Answers = dict[str, str]

ESTIMATE_ERROR = 0.3


class Simulator:
    """Answers one variant as students of several sorts would."""

    def __init__(self, problem: ExamProblem, variant: Variant, rng: Random) -> None:
        self.problem = problem
        self.keys = variant.keys
        self.rng = rng
        self.parts = [part for part in problem.parts if not part.kind.by_hand]
        self.solution = problem.type.solve_stored(variant.given)

    def exact(self) -> Answers:
        return {part.id: self.keys[part.name].text for part in self.parts}

    def rounding(self, share: float = 1) -> Answers:
        """Round this share of the steps, and go on from the rounded values."""
        return self._write(
            worked_with_rounding(self.solution, self.keys, lambda _: self.rng.random() < share)
        )

    def slipping(self, part: ExamPart) -> Answers | None:
        """Get one entry of this part wrong and work on correctly. Give None if every slip leaves a step undefined."""
        key = self.keys[part.name]
        for _ in range(8):
            slipped = self.solution.changed(part.name, self._slip(key))
            try:
                later = self.solution.graph.descendants[part.name] | {part.name}
                worked = worked_with_rounding(slipped, self.keys, lambda name: name in later)  # noqa: B023
                if all(shape(worked[p.name]) == p.shape for p in self.parts):
                    return self._write(worked)
            except UNDEFINED:
                continue
        return None

    def slipped_text(self, part: ExamPart) -> str:
        """A wrong answer to one part, from which nothing follows."""
        key = self.keys[part.name]
        return key.kind.written(key, self._slip(key), part.precision.rounding)

    def mistaken(self, name: str) -> Answers | None:
        """Make a known mistake, or give None if it cannot be made here."""
        replaces, step = self.problem.type.mistakes[name]
        wrong = self.solution.call(step)
        return None if wrong is None else self._write_on(self.solution.changed(replaces, wrong), lambda _: "")

    def guessing(self, number: Callable[[], Any]) -> Answers:
        return {part.id: self._guess(self.keys[part.name], number) for part in self.parts}

    def estimating(self) -> Answers:
        """Write two-digit values of about the right size, and guess the conclusions."""
        answers = self.guessing(lambda: Fraction(self.rng.randint(-99, 99), 10))
        for part in self.parts:
            key = self.keys[part.name]
            if key.kind.numeric and not key.conclusion:
                largest = max(map(abs, entries(key.value))) or 1
                estimates = [self._estimate(entry or largest / 2) for entry in entries(key.value)]
                answers[part.id] = key.kind.typed(key, shaped_like(key.value, estimates))
        return answers

    def inventing(self, number: int | None) -> Answers:
        """Fill the first parts with one easy number, or the identity for None, and work on from them."""
        invented = self._first_of(self.parts)
        if sum(math.prod(part.shape) for part in invented) == 1:
            # One wrong number before correct work is a slip, so whoever would skip the work goes further.
            invented += self._first_of([part for part in self.parts if part not in invented])
        solution = self.solution
        for part in invented:
            key = self.keys[part.name]
            value = key.kind.guess(key, self.rng, lambda: Fraction(1 if number is None else number))
            if number is None and part.kind.boxes is Boxes.GRID:
                value = [[Fraction(i == j) for j in range(part.shape[1])] for i in range(part.shape[0])]
            solution = solution.changed(part.name, value)
        return self._write_on(solution, lambda key: self._guess(key, lambda: Fraction(1)))

    def by_routes(self) -> Iterator[tuple[str, Answers]]:
        """Take each of the type's other routes, rounding as the paper asks, and work on from there."""
        for route in self.problem.type.routes:
            if route.replaces in self.solution.graph.leading_to([part.name for part in self.parts]):
                later = self.solution.graph.descendants[route.replaces]
                for value in Detour(route, self.solution, route.replaces).rounded(WORKING):
                    solution = self.solution.changed(route.replaces, value)
                    yield (
                        route.step.name,
                        self._write(worked_with_rounding(solution, self.keys, later.__contains__)),
                    )

    def _first_of(self, parts: list[ExamPart]) -> list[ExamPart]:
        names = {part.name for part in parts}
        return [part for part in parts if names.isdisjoint(self.solution.graph.ancestors[part.name])]

    def _estimate(self, number: Any) -> Any:
        return Rounding(None, 2).rounded(number * (1 + self.rng.uniform(-ESTIMATE_ERROR, ESTIMATE_ERROR)))

    def _write(self, solution: Solution) -> Answers:
        return {part.id: self._text(solution, part) for part in self.parts}

    def _text(self, solution: Solution, part: ExamPart) -> str:
        key = self.keys[part.name]
        return key.kind.written(key, solution[part.name], part.precision.rounding)

    def _write_on(self, solution: Solution, when_stuck: Callable[[Key], str]) -> Answers:
        answers = {}
        for part in self.parts:
            try:
                answers[part.id] = self._text(solution, part)
            except UNDEFINED:
                answers[part.id] = when_stuck(self.keys[part.name])
        return answers

    def _guess(self, key: Key, number: Callable[[], Any]) -> str:
        return key.kind.typed(key, key.kind.guess(key, self.rng, number))

    def _slip(self, key: Key) -> Any:
        return key.kind.slip(key, self.rng, self._slipped_number)

    def _slipped_number(self, number: Any) -> Any:
        while True:
            if number == int(number):
                slipped = number + self.rng.choice((-3, -2, -1, 1, 2, 3))
            else:
                slipped = WORKING.rounded(
                    number * (1 + self.rng.choice((-1, 1)) * self.rng.uniform(0.15, 0.4))
                )
            if slipped not in EASY_VALUES:
                return slipped
