"""A problem type: a step graph, a sampler, the parts that it asks and the mistakes that it knows."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from copy import copy
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from random import Random
from string import ascii_uppercase
from typing import Any, Literal, NamedTuple, Self, get_args

from markupsafe import Markup

from examgen.authoring.givens import STORED, Given
from examgen.authoring.kinds import NO_LEEWAY, Kind, Leeway
from examgen.authoring.routes import KEPT, Route
from examgen.errors import ExamgenError, blame, suggestion
from examgen.figures import numbered
from examgen.sections import template_files
from examgen.validation import Strict
from examgen.wording import Wording
from solvers.graph import Function, Graph, Solution, Step
from solvers.values import Refusal

Difficulty = Literal["easy", "standard", "hard"]
DIFFICULTIES = get_args(Difficulty)


class Options(Strict):
    """What a teacher sets. Only the sampler and the requirements see it: all else follows from the givens."""

    difficulty: Difficulty = "standard"

    @classmethod
    def choices(cls, name: str) -> list[Any]:
        """The values that an option is limited to, or none."""
        annotation = cls.model_fields[name].annotation
        if annotation is bool:
            return [False, True]
        flat = [value for argument in get_args(annotation) for value in get_args(argument) or [argument]]
        return [False, True] if bool in flat else [value for value in flat if isinstance(value, str | int)]

    @classmethod
    def tasks(cls) -> list[str]:
        """List the different questions that the type can ask, if it has an option `task`."""
        return cls.choices("task") if "task" in cls.model_fields else []

    def with_story(self, seed: str) -> Self:
        """Settle a `story` left open, once for a whole exam, so that neighbours work on like numbers."""
        if getattr(self, "story", "") is not None:
            return self
        return self.model_copy(update={"story": Random(seed).choice(self.choices("story"))})

    def offering(self, shapes: Mapping[str, tuple[int, ...]]) -> Self:
        """The options that draw these parts: all those of an issued problem, or those that an exam file names.

        Override this when a default changes, so that both keep working. A part not yet issued has the shape ().
        """
        return self


_BUILT_IN_TYPES = Path(__file__).parents[1] / "problems"


@dataclass(frozen=True)
class Part:
    """A step that is asked. Its value settles its kind, unless `kind` does."""

    name: str
    weight: float = 1
    rows: Sequence[str] = ()
    columns: Sequence[str] = ()
    """Captions of a matrix's rows, and of a matrix's or vector's columns: text, or math from `labels`."""
    choices: Sequence[str] = ()
    """A label's possible values, or a set's possible members."""
    exact: bool = False
    """To be given without rounding, as later steps are sensitive to it."""
    conclusion: bool = False
    """Easy to guess, so it scores only with sound working. Labels and sets always are."""
    standalone: bool = False
    """A choice that is read off a figure or judged, and so rests on no working."""
    by_hand: bool = False
    """Marked by a person; it needs no step."""
    optional: bool = False
    """Asked only where the exam file names it, in `parts` or `part.NAME`."""
    texts: Sequence[str] = ()
    """Choices to print after the letters A, B, …: text, or Markdown as Markup. The step gives letters."""
    items: Sequence[str] = ()
    """Things to print after the numbers 1, 2, …, each to be matched with one of `texts`."""
    variables: Sequence[str] = ()
    """Those that a formula may use, such as "x" or "p: probability". With them, the part is a formula."""
    kind: Kind | None = None
    leeway: Leeway = NO_LEEWAY
    ask: str | None = None
    solve: str | None = None
    """Markdown, in place of the template's sections `# ask NAME` and `# solve NAME`."""

    def __post_init__(self) -> None:
        if self.texts:
            object.__setattr__(self, "choices", tuple(ascii_uppercase[: len(self.texts)]))
        if self.items and not self.rows:
            object.__setattr__(self, "rows", numbered(len(self.items)))


def labels(pattern: str, count: int, start: int = 1) -> list[str]:
    r"""Numbered math captions: `labels(r"\theta_#", 2, start=0)`."""
    return [_label(pattern, index) for index in range(start, start + count)]


@lru_cache(maxsize=1024)
def _label(pattern: str, index: int) -> Markup:
    return Markup(f"${pattern.replace('#', f'{{{index}}}')}$")


class Mistake(NamedTuple):
    """A known wrong way to work the step or given that it `replaces`."""

    replaces: str
    step: Step


class ProblemType:
    """A way to make problems. The decorated functions name givens and steps as their parameters, as steps do."""

    def __init__(
        self, given: type[Given], options: type[Options] = Options, graph: Graph | None = None
    ) -> None:
        self.given = given
        self.options = options
        self.graph = graph or Graph()
        self.step = self.graph.step
        self.sample: Callable[[Random, Any], Given] | None = None
        self.asks: Step | None = None
        self.requirements: list[Step] = []
        self.mistakes: dict[str, Mistake] = {}
        self.routes: list[Route] = []
        self.figures: dict[str, Step] = {}
        self.includes: tuple[str, ...] = ()
        """Built-in types whose wording stands behind its own."""
        self.combinations = 0
        """How many sets of givens the teacher's own ranges allow. All of those count as equally hard."""
        self.name = ""
        self.source = Path()
        self._wordings: dict[tuple[str, Path | None], Wording] = {}

    def sampler(self, function: Function) -> Function:
        """Register the function `(rng, options)` that draws givens. It may raise Refusal to be called again."""
        self.sample = function
        return function

    def parts(self, function: Function) -> Function:
        """Register the function that gives the list of parts."""
        self.asks = Step.of(function)._replace(takes_none=True)
        return function

    def requires(self, function: Function) -> Function:
        """Register a condition on every drawn variant. It may also take `options`."""
        self.requirements.append(Step.of(function))
        return function

    def mistake(self, replaces: str) -> Callable[[Function], Function]:
        """Register a function that gives a wrong value for a step or a given, or None where it cannot."""

        def register(function: Function) -> Function:
            self.mistakes[function.__name__] = Mistake(replaces, Step.of(function))
            return function

        return register

    def route(self, replaces: str, unstable: bool = False) -> Callable[[Function], Function]:
        """Register a function that gives a step's value by another textbook route, or None. It may yield several.

        It passes each number that a student would round through its parameter `kept`.
        """

        def register(function: Function) -> Function:
            self.routes.append(Route(replaces, Step.of(function), unstable))
            return function

        return register

    def figure(self, function: Function) -> Function:
        """Register a function that gives the figure which a template shows as `![](name)`, or None."""
        self.figures[function.__name__] = Step.of(function)
        return function

    def with_steps(self, steps: Iterable[Step]) -> Self:
        """Copy the type, with these steps added."""
        extended = copy(self)
        extended.graph, extended._wordings = Graph(self.graph.branches), {}
        extended.graph.steps = self.graph.steps | {step.name: step for step in steps}
        return extended

    @cached_property
    def is_built_in(self) -> bool:
        return self.source.parent == _BUILT_IN_TYPES

    @property
    def files(self) -> list[Path]:
        """Where its code is: its own module first, then those of its steps."""
        steps = (Path(step.function.__code__.co_filename) for step in self.graph.steps.values())
        return list(dict.fromkeys([self.source, *steps]))

    def solve(self, given: Given) -> Solution:
        return Solution(self.graph, vars(given))

    def solve_stored(self, given: Mapping[str, Any]) -> Solution:
        """Solve from givens in JSON's types, as a variant holds them."""
        return self.solve(self.given.model_validate(given, context=STORED))

    def parts_of(self, solution: Solution) -> list[Part]:
        assert self.asks
        parts: list[Part] = solution.call(self.asks)
        return parts

    def wording(self, language: str, own: Path | None = None) -> Wording:
        """Load the type's templates.

        A type that is not built in keeps `<name>.md` or `<name>.<language>.md` beside its code.
        """
        if (language, own) not in self._wordings:
            beside = [self.source.with_suffix(suffix) for suffix in (f".{language}.md", ".md")]
            files = template_files(f"problems/{self.name}", language, own) if self.is_built_in else []
            files += [path for path in beside if path.exists()]
            if not files:
                raise ExamgenError(f"{self.source}: its template {beside[-1].name} is missing.")
            files += [f for name in self.includes for f in template_files(f"problems/{name}", language, own)]
            self._wordings[language, own] = Wording(files)
        return self._wordings[language, own]

    @contextmanager
    def running(self) -> Iterator[None]:
        """Report a fault in the type's code by its file and line."""
        try:
            yield
        except (Refusal, OSError):
            raise
        except Exception as error:
            raise blame(error, self.files) from error

    def check_names(self) -> None:
        """Refuse a type that lacks a sampler or parts, or that names something unknown."""
        if not self.sample or not self.asks:
            raise ExamgenError(
                f"{self.source}: a type needs a @problem.sampler and a @problem.parts function."
            )
        known = {*self.given.model_fields, *self.graph.steps}
        users = [*self.graph.steps.values(), self.asks, *self.figures.values()]
        uses = [(step, need) for step in users for need in step.needs]
        uses += [
            (step, need) for replaces, step in self.mistakes.values() for need in (*step.needs, replaces)
        ]
        uses += [
            (route.step, need)
            for route in self.routes
            for need in (*route.step.needs, route.replaces)
            if need != KEPT
        ]
        uses += [(step, need) for step in self.requirements for need in step.needs if need != "options"]
        for step, need in uses:
            if need not in known:
                code = step.function.__code__
                raise ExamgenError(
                    f"{code.co_filename}, line {code.co_firstlineno}: {step.name} names {need!r}, "
                    f"which is neither a given nor a step.{suggestion(need, known)}"
                )
