"""An exam file resolved into numbered problems and parts, each with its points and precision."""

import json
import secrets
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from itertools import pairwise
from pathlib import Path
from random import Random
from string import ascii_lowercase, digits
from typing import Any

from examgen import problems
from examgen.authoring import Options, ProblemType, Refusal
from examgen.authoring.drawing import Standard, draw, examine, issue, standard_of
from examgen.authoring.forms import Form
from examgen.authoring.keys import Key, Variant
from examgen.authoring.kinds import KINDS, Kind
from examgen.authoring.narration import Narration
from examgen.errors import ExamgenError
from examgen.exam.concept_banks import with_concept_banks
from examgen.exam.own_questions import extra_parts, fixed_question
from examgen.exam.own_text import require_printable_exam
from examgen.exam.parts import WORKING_PART as WORKING_PART
from examgen.exam.parts import chosen_slots, points_of, precision_of, rubric_for
from examgen.exam.peers import concept_questions, pools, trading_places
from examgen.exam.pools import DRAWN, spelt_out
from examgen.exam.settings import LATER_NAMES, PartSettings, ProblemSettings, RubricSettings, Settings
from examgen.precision import Precision, Rounding
from examgen.problems.fixed import FixedGiven
from examgen.sections import BUILT_IN
from examgen.typeset import pictures
from examgen.validation import validated
from examgen.wording import Wording

RECENT_NARRATIONS = 600  # a small class's solutions ask again for those of its papers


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
            return Variant(variant.given, {**variant.keys, **self.extra_keys})
        return held.arranged(variant.given["orders"]) if "orders" in variant.given else held.pinned


@dataclass(frozen=True)
class Section:
    """A run of problems under one heading. Those before the first heading have the number 0 and no title."""

    number: int
    title: str
    problems: tuple[ExamProblem, ...]

    @property
    def points(self) -> float:
        return round(sum(problem.points for problem in self.problems), 6)


@lru_cache(maxsize=RECENT_NARRATIONS)
def _narration(problem: ProblemType, wording: Wording, given: str, formulas: bool) -> Narration:
    return Narration(problem, wording, json.loads(given), formulas)


class Exam:
    """`folder` anchors the file's relative paths. `standards`, `printed` and `shown` come from the record."""

    def __init__(
        self,
        settings: Settings,
        folder: Path = Path(),
        standards: Sequence[Standard] = (),
        printed: Mapping[str, Sequence[Rounding]] | None = None,
        source: str = "the exam",
        shown: Mapping[str, bytes] | None = None,
    ) -> None:
        pictures.keep(shown or {})
        self.settings = settings
        self.folder = folder.resolve()
        self.printed = printed or {}
        self.source = source
        self.templates = self.folder / settings.templates if settings.templates else None
        self._check_languages()
        made: dict[int, ExamProblem] = {}
        for number, entry in enumerate(settings.problem, 1):
            try:
                if entry.type not in DRAWN:
                    standard = standards[number - 1] if standards else None
                    made[number] = self._problem(number, entry, str(number), standard)
            except (ExamgenError, Refusal) as error:
                raise ExamgenError(f"{source}, problem {number}: {error}") from error
        try:
            self.settings = with_concept_banks(settings, self.templates)
            for drawn in pools, concept_questions:
                made |= {problem.number: problem for problem in drawn(self.settings, self._problem)}
        except ExamgenError as error:
            raise ExamgenError(f"{source}, {error}") from error
        self.problems = [made[number] for number in sorted(made)]
        for problem in list(trading_places(self.sections)) if settings.shuffle else ():
            self.problems[problem.number - 1] = problem

    def __reduce__(self) -> tuple[Any, ...]:
        """Worker processes load the types for themselves."""
        standards = [problem.standard for problem in self.problems]
        return Exam, (self.settings, self.folder, standards, self.printed, self.source, self.pictures)

    @cached_property
    def pictures(self) -> dict[str, bytes]:
        """Those that its text shows, by name."""
        return pictures.named_in(self.settings.model_dump_json())

    @cached_property
    def parts(self) -> dict[str, ExamPart]:
        return {part.id: part for problem in self.problems for part in problem.parts}

    @cached_property
    def questions(self) -> dict[str, tuple[ExamProblem, ExamPart]]:
        """Every part that some paper may hold, by `question_id`, as the exam file has it."""
        found: dict[str, tuple[ExamProblem, ExamPart]] = {}
        for problem in self.problems:
            is_drawn = self.settings.problem[problem.number - 1].type in DRAWN
            for held in problem.pool.values() if is_drawn else [problem]:
                found |= {held.origin + part.id.lstrip(digits): (held, part) for part in held.parts}
        return found

    @property
    def sections(self) -> list[Section]:
        """Every problem is in exactly one. An exam without headings is one untitled section."""
        titles = [entry.section.strip() for entry in self.settings.problem]
        starts = [at for at, title in enumerate(titles) if title or at == 0]
        return [
            Section(number, titles[start], tuple(self.problems[start:end]))
            for number, (start, end) in enumerate(pairwise([*starts, len(titles)]), 1 if titles[0] else 0)
        ]

    @property
    def points(self) -> float:
        return round(sum(problem.points for problem in self.problems), 6)

    def narrate(self, problem: ExamProblem, variant: Variant, language: str | None = None) -> Narration:
        wording = problem.type.wording(language or self.settings.language, self.templates)
        return _narration(problem.type, wording, json.dumps(variant.given), self.settings.formulas)

    def _check_languages(self) -> None:
        if self.templates and not self.templates.is_dir():
            raise ExamgenError(f"{self.source}: the templates folder {self.templates} is missing.")
        for language in filter(None, (self.settings.language, self.settings.solution_language)):
            if not any(
                any(folder.glob(f"*/*/{language}.md")) for folder in (BUILT_IN, self.templates) if folder
            ):
                raise ExamgenError(
                    f"{self.source}: there is no wording in the language {language!r}. "
                    'Use "en" or "zh", or add it in a `templates` folder.'
                )

    def _problem(
        self, number: int, entry: ProblemSettings, origin: str, standard: Standard | None = None
    ) -> ExamProblem:
        kind, entry = _type_of(entry, self.folder)
        for name in kind.options.model_fields.keys() & (ProblemSettings.model_fields.keys() - LATER_NAMES):
            raise ExamgenError(f"{kind.source}: no option can be called {name!r}, which every problem has.")
        seed, corrections = f"{self.settings.seed}/{origin}", self.settings.corrections.get(origin, {})
        is_fixed = entry.type == problems.FIXED
        shuffles = is_fixed and bool((entry.model_extra or {}).get("shuffle", self.settings.shuffle))
        kind, entry, values, given, extra_keys = (
            fixed_question(entry, seed, corrections)
            if is_fixed
            else extra_parts(kind, entry, seed, corrections)
        )
        options = validated(kind.options, values | entry.own_options, kind.name, ProblemSettings.model_fields)
        options = options.with_story(f"{self.settings.seed}/{number}")
        named = dict.fromkeys([*(entry.parts or ()), *entry.part], ())
        options = options.offering({slot.name: slot.shape for slot in standard.slots} if standard else named)
        pinned = None
        if given is not None:
            data = validated(kind.given, given, kind.name, ProblemSettings.model_fields)
            with kind.running():
                candidate = examine(kind, data, kind.solve(data))
                pinned = issue(candidate)
            # An issued exam keeps its weights, whatever the type's are today.
            if not standard or [s[:3] for s in standard.slots] != [s[:3] for s in candidate.standard.slots]:
                standard = candidate.standard
        standard = standard or standard_of(kind, options)
        slots = chosen_slots(standard.slots, entry)
        parts = []
        for letter, slot, points in zip(ascii_lowercase, slots, points_of(slots, entry), strict=False):
            part_id = f"{number}{letter if len(slots) > 1 or not is_fixed else ''}"
            levels = (entry.part.get(slot.name, PartSettings()), entry, self.settings)
            precision = precision_of(
                levels, self.printed.get(part_id, ()), is_fixed or slot.name in extra_keys
            )
            rubric = rubric_for(slot, points, slots, entry)
            parts.append(
                ExamPart(part_id, slot.name, KINDS[slot.kind], slot.shape, points, precision, rubric)
            )
        tags = [entry.outcome] if isinstance(entry.outcome, str) else entry.outcome
        outcomes = tuple(dict.fromkeys(tag.strip() for tag in tags if tag.strip()))
        return ExamProblem(
            number,
            kind,
            options,
            standard,
            tuple(parts),
            pinned,
            outcomes,
            origin=origin,
            shuffles=shuffles,
            extra_keys=extra_keys,
        )


def _type_of(entry: ProblemSettings, folder: Path) -> tuple[ProblemType, ProblemSettings]:
    """Find or compile a problem's type. The entry comes back without the settings that went into it."""
    if entry.type != problems.CALCULATED:
        return problems.load(entry.type, folder), entry
    from examgen.authoring.calculation import Calculation
    from examgen.problems.calculated import compiled

    stated = {name: value for name, value in (entry.model_extra or {}).items() if name != "question"}
    calculation = validated(Calculation, stated, entry.type, ProblemSettings.model_fields)
    return compiled(calculation), ProblemSettings(**entry.model_dump(exclude=set(stated), exclude_unset=True))


def exam_of(type: str, options: Mapping[str, Any] | None = None, **settings: Any) -> Exam:
    """An exam of one table."""
    if type not in (*DRAWN, problems.CALCULATED):
        problems.load(type, Path())  # an unknown type has no place in a file to be named by
    values = {"problem": spelt_out([{**(options or {}), "type": type}], "the options"), **settings}
    return Exam(validated(Settings, values, type), Path(), source="the options")


def new_exam(settings: Settings, exam_file: Path) -> Exam:
    require_printable_exam(settings.model_dump(), str(exam_file))
    seeded = settings.model_copy(update={"seed": settings.seed or secrets.token_hex(16)})
    return Exam(seeded, exam_file.parent, source=str(exam_file))
