"""Simulated students: what each kind would type for one problem, by part id."""

from collections.abc import Callable
from fractions import Fraction
from random import Random
from typing import Any

from examgen.answers import show
from examgen.authoring.keys import NUMERIC, Key, Variant
from examgen.authoring.rounding import UNDEFINED, worked_with_rounding
from examgen.exam.exam import ExamPart, ExamProblem
from examgen.marking.soundness import EASY_VALUES
from examgen.precision import WORKING, Rounding
from solvers.graph import Solution
from solvers.polynomial import Polynomial
from solvers.values import each, entries, shape, shaped_like

Sheet = dict[str, str]


def typed_value(value: Any, key: Key, rounding: Rounding = WORKING) -> str:
    """A value as a student with a calculator writes it."""
    if key.kind not in NUMERIC or key.exact:
        return show(value)
    texts = each(lambda n: show(n) if type(n) is int or rounding.rounded(n) == n else rounding.text(n), value)
    return str(texts).replace("'", "")


class Simulator:
    def __init__(self, problem: ExamProblem, variant: Variant, rng: Random) -> None:
        self.problem = problem
        self.keys = variant.keys
        self.rng = rng
        self.parts = [part for part in problem.parts if part.kind != "manual"]
        self.solution = problem.type.solve_stored(variant.given)

    def exact(self) -> Sheet:
        return {part.id: show(self.keys[part.name].value) for part in self.parts}

    def rounding(self, share: float = 1) -> Sheet:
        """Rounds this share of the steps and goes on from the rounded values."""
        return self._write(
            worked_with_rounding(self.solution, self.keys, lambda _: self.rng.random() < share)
        )

    def slipping(self, part: ExamPart) -> Sheet | None:
        """Gets one entry of this part wrong and works on correctly; None if no slip leaves later steps defined."""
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
        return typed_value(self._slip(self.keys[part.name]), self.keys[part.name], part.precision.rounding)

    def mistaken(self, name: str) -> Sheet | None:
        """Makes a known mistake; None if it cannot be made here."""
        replaces, step = self.problem.type.mistakes[name]
        wrong = self.solution.call(step)
        return None if wrong is None else self._write_on(self.solution.changed(replaces, wrong), lambda _: "")

    def guessing(self, number: Callable[[], Any]) -> Sheet:
        return {part.id: show(self._guess(self.keys[part.name], number)) for part in self.parts}

    def inventing(self, number: int | None) -> Sheet:
        """Fills the first parts with one easy number, or the identity for None, and works on from them."""
        solution = self.solution
        asked = {part.name for part in self.parts}
        for part in self.parts:
            if asked.isdisjoint(solution.graph.ancestors[part.name]):
                value = self._guess(self.keys[part.name], lambda: Fraction(1 if number is None else number))
                if number is None and part.kind == "matrix":
                    value = [[Fraction(i == j) for j in range(part.shape[1])] for i in range(part.shape[0])]
                solution = solution.changed(part.name, value)
        return self._write_on(solution, lambda key: show(self._guess(key, lambda: Fraction(1))))

    def _write(self, solution: Solution) -> Sheet:
        return {part.id: self._text(solution, part) for part in self.parts}

    def _text(self, solution: Solution, part: ExamPart) -> str:
        return typed_value(solution[part.name], self.keys[part.name], part.precision.rounding)

    def _write_on(self, solution: Solution, when_stuck: Callable[[Key], str]) -> Sheet:
        sheet = {}
        for part in self.parts:
            try:
                sheet[part.id] = self._text(solution, part)
            except UNDEFINED:
                sheet[part.id] = when_stuck(self.keys[part.name])
        return sheet

    def _guess(self, key: Key, number: Callable[[], Any]) -> Any:
        if key.kind == "label":
            return self.rng.choice(key.choices)
        if key.kind == "set":
            members = [int(member) for member in key.choices] or [1, 2, 3]
            return frozenset(self.rng.sample(members, self.rng.randint(1, len(members))))
        if key.kind == "expression":
            return Polynomial(key.value.variables, {powers: number() for powers in key.value.terms})
        return each(lambda entry: int(number()) if type(entry) is int else number(), key.value)

    def _slip(self, key: Key) -> Any:
        if key.kind == "label":
            return self.rng.choice([choice for choice in key.choices if choice != key.value])
        if key.kind == "set":
            return key.value ^ {int(self.rng.choice(key.choices or ["1"]))}
        if key.kind == "expression":
            powers = self.rng.choice(list(key.value.terms))
            terms = {**key.value.terms, powers: self._slipped_number(key.value.terms[powers])}
            return Polynomial(key.value.variables, terms)
        flat = list(entries(key.value))
        index = self.rng.randrange(len(flat))
        others = [entry for entry in flat if entry != flat[index]]
        flat[index] = (
            self.rng.choice(others) if key.conclusion and others else self._slipped_number(flat[index])
        )
        return shaped_like(key.value, flat)

    def _slipped_number(self, number: Any) -> Any:
        while True:
            if number == int(number):
                slipped = number + self.rng.choice((-3, -2, -1, 1, 2, 3))
            else:
                slipped = Rounding(None, 3).rounded(
                    number * (1 + self.rng.choice((-1, 1)) * self.rng.uniform(0.1, 0.4))
                )
            if slipped not in EASY_VALUES:
                return slipped
