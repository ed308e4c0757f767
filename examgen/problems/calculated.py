"""Compiles a calculated question into a problem type, so that it is drawn, solved and marked as any other is."""

import hashlib
import math
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from random import Random
from typing import Any

from pydantic import create_model

from examgen.authoring import Exact, Given, Options, Part, ProblemType, Refusal
from examgen.authoring.calculation import Calculation, Condition
from examgen.problems import CALCULATED
from examgen.problems._calculated_wording import CalculatedWording
from examgen.wording import Wording
from solvers.formulas.formula import Formula
from solvers.formulas.substitution import calculated, substituted
from solvers.formulas.tree import Node
from solvers.graph import Step


class Calculated(ProblemType):
    def __init__(self, calculation: Calculation) -> None:
        # The fingerprint keeps two questions that draw like names from using up each other's variants.
        fingerprint = hashlib.sha256(repr((calculation.text, calculation.steps)).encode()).hexdigest()[:8]
        fields: dict[str, Any] = dict.fromkeys(calculation.draw, (Exact, ...))
        super().__init__(create_model("Drawn", __base__=Given, **fields, fingerprint=(str, fingerprint)))
        self.calculation = calculation
        self.name, self.source = CALCULATED, Path(__file__)
        self.combinations = math.prod(len(choices.multiples) for choices in calculation.choices.values())
        self.sample = self._sample
        formulas = calculation.resting_on(calculation.letter_names)
        self.graph.steps = {name: self._step(name, name in formulas) for name in calculation.steps}
        parts = [
            Part(name, variables=calculation.variables if name in formulas else ())
            for name in calculation.ask
        ]
        self.asks = Step("parts", (), lambda: parts)
        self.requirements = [
            *(_requirement(condition) for condition in calculation.conditions),
            Step("every step has a value", tuple(calculation.steps), lambda *_: True, takes_plain=True),
        ]

    def _sample(self, rng: Random, options: Options) -> Given:
        choices = self.calculation.choices.items()
        return self.given(**{name: rng.choice(multiples) * unit for name, (multiples, unit) in choices})

    def _step(self, name: str, is_formula: bool) -> Step:
        tree, needs = self.calculation.trees[name], self.calculation.needs[name]

        def work(*needed: Any) -> Any:
            values = dict(zip(needs, needed, strict=True))
            try:
                if is_formula:
                    return Formula(substituted(tree, values), self.calculation.letters)
                return calculated(tree, values)
            except OverflowError:
                raise Refusal(f"steps.{name} is too large to work out") from None
            except (ZeroDivisionError, ValueError):
                raise Refusal(f"steps.{name} has no value, as when dividing by zero") from None

        return Step(name, needs, work, takes_plain=True)

    def wording(self, language: str, own: Path | None = None) -> Wording:
        usual = super().wording(language, own)
        if not isinstance(usual, CalculatedWording):
            self._wordings[language, own] = CalculatedWording(usual, self.calculation, self.graph)
        return self._wordings[language, own]


def _requirement(condition: Condition) -> Step:
    needs = tuple(sorted(set().union(*map(Node.free_names, condition.sides))))

    def is_met(*needed: Any) -> bool:
        values: Mapping[str, Any] = dict(zip(needs, needed, strict=True))
        try:
            sides = [calculated(side, values) for side in condition.sides]
        except (ArithmeticError, ValueError):
            return False
        return all(holds(sides[at], sides[at + 1]) for at, holds in enumerate(condition.relations))

    return Step(f"require {condition.text}", needs, is_met)


@lru_cache(maxsize=256)
def _compiled(stated: str) -> Calculated:
    return Calculated(Calculation.model_validate_json(stated))


def compiled(calculation: Calculation) -> Calculated:
    """One type for one question, however often its exam is loaded."""
    return _compiled(calculation.model_dump_json())
