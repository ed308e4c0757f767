"""One variant in words: its question, prompts, hints, worked solution, rubric and feedback, as Markdown."""

import re
from collections.abc import Mapping
from functools import cache, cached_property
from string import digits
from typing import Any, NamedTuple

from markupsafe import Markup

from examgen.authoring.contract import Part, ProblemType
from examgen.authoring.reproducing import with_guard_digits
from examgen.errors import ExamgenError, suggestion
from examgen.figures import Figure
from examgen.notation import noting_roundings
from examgen.text import protect
from examgen.wording import Filled, Wording

_RUBRIC_ITEM = re.compile(r"- *(\d+) *% *[:：] *(\S.*)")


class RubricItem(NamedTuple):
    text: str
    """Markdown."""
    share: float
    """Of the points for the working. A rubric's shares add up to 1."""


class Narration:
    """The texts of one variant in one language.

    Without `formulas`, the question and the prompts are worded for a closed-book exam.
    """

    def __init__(
        self, problem: ProblemType, wording: Wording, given: Mapping[str, Any], formulas: bool = True
    ) -> None:
        self.problem = problem
        self.wording = wording
        self.given = given
        self.formulas = formulas
        self.solution = problem.solve_stored(given)
        with problem.running():
            self.parts: dict[str, Part] = {part.name: part for part in problem.parts_of(self.solution)}

    @property
    def with_formulas(self) -> "Narration":
        """The same variant as a solution words it, even where its paper is closed-book."""
        return self if self.formulas else self._open_book  # keeping itself would make a cycle, slow to free

    @cached_property
    def _open_book(self) -> "Narration":
        return Narration(self.problem, self.wording, self.given)

    @cached_property
    def _solved(self) -> Filled:
        with self.problem.running():
            self.solution.steps()
        return self.wording.fill({"formulas": True, **self.solution})

    @cached_property
    def _unsolved(self) -> Filled:
        """The wording, filled with no part and nothing that rests on one, so a question cannot print its answer."""
        graph = self.problem.graph
        hidden = set(self.parts).union(*(graph.descendants.get(name, ()) for name in self.parts))
        names = {*self.problem.given.model_fields, *graph.steps} - hidden
        with self.problem.running():
            values = {name: self.solution[name] for name in names}
        return cache(self.wording.fill({"formulas": self.formulas, **values}))

    def title(self) -> str:
        return self._unsolved("title")

    def question(self) -> str:
        return self._unsolved("question")

    def prompt(self, part: str) -> str:
        """What a part asks, followed by its numbered items and lettered choices."""
        listed = self.listed(part)
        return Markup(f"{self.ask(part)}\n\n{listed}") if listed else self.ask(part)

    def listed(self, part: str) -> str:
        entries = [*enumerate(self.items(part), 1), *self.choices(part).items()]
        return Markup("\n\n".join(f"**{mark}.** {text}" for mark, text in entries))

    def ask(self, part: str) -> str:
        own = self.parts[part].ask
        return self._unsolved(f"ask {part}") if own is None else Markup(own)

    def items(self, part: str) -> list[str]:
        """What is to be matched, if anything."""
        return [self._worded(f"item {part}", text) for text in self.parts[part].items]

    def choices(self, part: str) -> dict[str, str]:
        """The choices' texts by letter, in this paper's order. Empty unless they go by letter."""
        asked = self.parts[part]
        pairs = zip(asked.choices, asked.texts, strict=False)
        return {letter: self._worded(f"choice {part}", text) for letter, text in pairs}

    def _worded(self, section: str, text: str) -> str:
        if self.wording.has(section):
            return self._unsolved(section, text).strip()
        return text if isinstance(text, Markup) else Markup(protect(self.wording.term(text)))

    def hint(self, part: str) -> str:
        """A nudge towards one part, or "" if the type has none. Like a prompt, it cannot see any answer."""
        sections = (f"hint {name}" for name in (part, part.rstrip(digits).rstrip("_")))
        return next((self._unsolved(section) for section in sections if self.wording.has(section)), "")

    def working(self, part: str) -> str:
        """How one part is worked. In the order of `parts`, these are the whole solution."""
        if (own := self.parts[part].solve) is not None:
            return Markup(own)
        with noting_roundings() as rounded:
            working = self._solved(f"solve {part}")
        return Markup(with_guard_digits(str(working), rounded))

    def rubric(self) -> list[RubricItem]:
        """The type's starting rubric for marking the working by hand. It is empty if the type offers none."""
        if not self.wording.has("rubric"):
            return []
        lines = [line.strip() for line in self._unsolved("rubric").splitlines() if line.strip()]
        found = [match for line in lines if (match := _RUBRIC_ITEM.fullmatch(line))]
        if len(found) < len(lines) or sum(int(match[1]) for match in found) != 100:
            raise ExamgenError(
                f"{self.wording.files[0]}: each line under '# rubric' must read like '- 40%: Shows the sums', "
                "and the shares must add up to 100%."
            )
        return [RubricItem(match[2], int(match[1]) / 100) for match in found]

    def feedback(self, mistake: str) -> str:
        return self._solved(f"mistake {mistake}")

    def figure(self, name: str) -> Figure | None:
        """Make a figure by its name. The caller translates its text with `wording.term`."""
        if name not in self.problem.figures:
            hint = suggestion(name, self.problem.figures)
            raise ExamgenError(f"{self.wording.files[0]}: the type has no figure {name!r}.{hint}")
        with self.problem.running():
            figure: Figure | None = self.solution.call(self.problem.figures[name])
        return figure
