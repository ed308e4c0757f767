"""One variant in words: its question, prompts, worked solution and feedback, as Markdown."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

from examgen.authoring.contract import Part, ProblemType
from examgen.errors import ExamgenError, suggestion
from examgen.figures import Figure
from examgen.wording import Filled, Wording


class Narration:
    def __init__(self, problem: ProblemType, wording: Wording, given: Mapping[str, Any]) -> None:
        self.problem = problem
        self.wording = wording
        self.solution = problem.solve_stored(given)
        with problem.running():
            self.parts: dict[str, Part] = {part.name: part for part in problem.parts_of(self.solution)}

    @cached_property
    def _solved(self) -> Filled:
        with self.problem.running():
            self.solution.steps()
        return self.wording.fill(self.solution)

    @cached_property
    def _unsolved(self) -> Filled:
        """Sees no part and nothing that rests on one, so a question cannot print its own answer."""
        graph = self.problem.graph
        hidden = set(self.parts).union(*(graph.descendants.get(name, ()) for name in self.parts))
        names = {*self.problem.given.model_fields, *graph.steps} - hidden
        with self.problem.running():
            return self.wording.fill({name: self.solution[name] for name in names})

    def title(self) -> str:
        return self._unsolved("title")

    def question(self) -> str:
        return self._unsolved("question")

    def prompt(self, part: str) -> str:
        return self._unsolved(f"ask {part}")

    def working(self, part: str) -> str:
        """How one part is worked. In the order of `parts`, these are the whole solution, and its hints."""
        return self._solved(f"solve {part}")

    def feedback(self, mistake: str) -> str:
        return self._solved(f"mistake {mistake}")

    def figure(self, name: str) -> Figure | None:
        """Translate its text with `wording.term`."""
        if name not in self.problem.figures:
            hint = suggestion(name, self.problem.figures)
            raise ExamgenError(f"{self.wording.files[0]}: the type has no figure {name!r}.{hint}")
        with self.problem.running():
            figure: Figure | None = self.solution.call(self.problem.figures[name])
        return figure
