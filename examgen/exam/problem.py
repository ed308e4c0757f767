"""One numbered problem of an exam, its parts, and the section that it stands in."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from random import Random
from string import digits

from examgen import problems
from examgen.authoring import Options, ProblemType
from examgen.authoring.drawing import Standard, draw, examine, issue
from examgen.authoring.forms import Form
from examgen.authoring.keys import Key, Variant
from examgen.authoring.kinds import Kind
from examgen.exam.settings import RubricSettings
from examgen.precision import Precision
from examgen.problems.fixed import FixedGiven


@dataclass(frozen=True)
class ExamPart:
    id: str
    name: str
    kind: Kind
    shape: tuple[int, ...]
    points: float
    precision: Precision
    rubric: tuple[RubricSettings, ...] = field(default=(), compare=False)
    """As the exam file has it."""

    @property
    def letter(self) -> str:
        """Empty for a problem's only part."""
        return self.id.lstrip("0123456789")


@dataclass(frozen=True)
class ExamProblem:
    number: int
    type: ProblemType
    options: Options
    standard: Standard
    parts: tuple[ExamPart, ...]
    pinned: Variant | None
    """What everyone gets, if the teacher gave the data."""
    outcomes: tuple[str, ...] = ()
    pool: Mapping[str, "ExamProblem"] = field(default_factory=dict, repr=False, compare=False)
    """The fixed questions that can stand at this number, by id, if papers differ in that."""
    peers: tuple[int, ...] = ()
    """The numbers that are dealt from the same `pool`, with this one."""
    sittings: tuple[tuple[str, ...], ...] = ()
    """Of a concept question: the ids in its `pool` that each sitting is dealt from."""
    origin: str = ""
    """The id in the exam file of the question that stands here unless it is shuffled."""
    shuffles: bool = False
    extra_keys: Mapping[str, Key] = field(default_factory=dict)
    """Of the parts that the teacher added to a generated problem."""

    @property
    def points(self) -> float:
        return round(sum(part.points for part in self.parts), 6)

    def draw(self, rng: Random) -> Variant:
        return self.pinned or draw(self.type, self.options, rng, self.standard)

    def on(self, variant: Variant) -> "ExamProblem":
        """Give the problem as one paper has it. Ids and points are the same on all; kinds may differ."""
        held = self.pool.get(variant.given.get("origin", ""))
        if held is None:
            return self
        parts = (
            replace(own, id=here.id, points=here.points)
            for here, own in zip(self.parts, held.parts, strict=True)
        )
        return replace(self, parts=tuple(parts), outcomes=held.outcomes)

    def question_id(self, part: ExamPart, variant: Variant) -> str:
        """Name a paper's part as the exam file numbers it: `3b`, or `6.12` for the 12th question of a pool."""
        origin: str = variant.given.get("origin", "") if self.pool else ""
        return origin + part.id.lstrip(digits) if origin else part.id

    @cached_property
    def _written(self) -> FixedGiven | None:
        is_fixed = self.type.name == problems.FIXED
        return FixedGiven.model_validate(self.pinned.given) if self.pinned and is_fixed else None

    @property
    def forms(self) -> list[Form]:
        """A fixed question's parts, as the exam file has them."""
        return self._written.forms if self._written else []

    @property
    def bank_variants(self) -> list[Variant]:
        """All that an LMS may ask at this number, if the teacher gave the data. No other number has any of them."""
        share = [self]
        if self.sittings:
            share = [self.pool[id] for id in self.sittings[0]]
        elif self.pool:
            share = list(self.pool.values())[self.peers.index(self.number) :: len(self.peers)]
        return [question.pinned for question in share if question.pinned]

    def arranged(self, orders: Sequence[Sequence[int]]) -> Variant:
        """Give a fixed question with each part's choices in this order."""
        assert self._written
        given = self._written.shuffled(orders)
        return issue(examine(self.type, given, self.type.solve(given)))

    def revised(self, variant: Variant) -> Variant:
        """Give an issued variant today's wording and keys of the teacher's own parts, in its own order."""
        held = self.pool.get(variant.given.get("origin", ""), self)
        if not (held.forms and held.pinned):
            today = Variant(variant.given, {**variant.keys, **self.extra_keys})
        else:
            today = held.arranged(variant.given["orders"]) if "orders" in variant.given else held.pinned
        keys = {name: key.after(variant.keys.get(name, key)) for name, key in today.keys.items()}
        return Variant(today.given, keys)


@dataclass(frozen=True)
class Section:
    """A run of problems under one heading. Those before the first heading have the number 0 and no title."""

    number: int
    title: str
    problems: tuple[ExamProblem, ...]

    @property
    def points(self) -> float:
        return round(sum(problem.points for problem in self.problems), 6)
