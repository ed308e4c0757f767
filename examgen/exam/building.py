"""Makes the problem at one number from its table in the exam file."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from string import ascii_lowercase

from examgen import problems
from examgen.authoring import Options, ProblemType
from examgen.authoring.drawing import Standard, examine, issue, standard_of
from examgen.authoring.keys import Variant
from examgen.authoring.kinds import KINDS
from examgen.errors import ExamgenError
from examgen.exam.parts import chosen_slots, points_of, precision_of, rubric_for
from examgen.exam.problem import ExamPart, ExamProblem
from examgen.exam.settings import LATER_NAMES, PartSettings, ProblemSettings, Settings
from examgen.exam.written.own_questions import Own, extra_parts, fixed_question
from examgen.precision import Rounding
from examgen.validation import validated


@dataclass(frozen=True)
class Builder:
    """Makes one exam's problems. `printed` holds the roundings that issued papers asked for, by part id."""

    settings: Settings
    folder: Path
    printed: Mapping[str, Sequence[Rounding]]

    def problem(
        self, number: int, entry: ProblemSettings, origin: str, standard: Standard | None = None
    ) -> ExamProblem:
        """Make one problem. `origin` is its id in the exam file, and `standard` is the record's, once issued."""
        own = self._with_own_parts(entry, origin)
        options = self._options(number, own, standard)
        pinned = None
        if own.given is not None:
            pinned, standard = _pinned(own, standard)
        standard = standard or standard_of(own.type, options)
        is_fixed = entry.type == problems.FIXED
        tags = [entry.outcome] if isinstance(entry.outcome, str) else entry.outcome
        return ExamProblem(
            number,
            own.type,
            options,
            standard,
            tuple(self._parts(number, own, standard)),
            pinned,
            outcomes=tuple(dict.fromkeys(tag.strip() for tag in tags if tag.strip())),
            origin=origin,
            shuffles=is_fixed and bool((entry.model_extra or {}).get("shuffle", self.settings.shuffle)),
            extra_keys=own.keys,
        )

    def _with_own_parts(self, entry: ProblemSettings, origin: str) -> Own:
        loaded, entry = _type_of(entry, self.folder)
        for name in loaded.options.model_fields.keys() & (ProblemSettings.model_fields.keys() - LATER_NAMES):
            raise ExamgenError(f"{loaded.source}: no option can be called {name!r}, which every problem has.")
        seed, corrections = f"{self.settings.seed}/{origin}", self.settings.corrections.get(origin, {})
        if entry.type == problems.FIXED:
            return fixed_question(entry, seed, corrections)
        return extra_parts(loaded, entry, seed, corrections)

    def _options(self, number: int, own: Own, standard: Standard | None) -> Options:
        values = own.options | own.entry.own_options
        options = validated(own.type.options, values, own.type.name, ProblemSettings.model_fields)
        options = options.with_story(f"{self.settings.seed}/{number}")
        if standard:
            return options.offering({slot.name: slot.shape for slot in standard.slots})
        return options.offering(dict.fromkeys([*(own.entry.parts or ()), *own.entry.part], ()))

    def _parts(self, number: int, own: Own, standard: Standard) -> Iterator[ExamPart]:
        entry, is_fixed = own.entry, own.entry.type == problems.FIXED
        slots = chosen_slots(standard.slots, entry)
        for letter, slot, points in zip(ascii_lowercase, slots, points_of(slots, entry), strict=False):
            part_id = str(number) if is_fixed and len(slots) == 1 else f"{number}{letter}"
            levels = (entry.part.get(slot.name, PartSettings()), entry, self.settings)
            precision = precision_of(levels, self.printed.get(part_id, ()), is_fixed or slot.name in own.keys)
            rubric = rubric_for(slot, points, slots, entry)
            yield ExamPart(part_id, slot.name, KINDS[slot.kind], slot.shape, points, precision, rubric)


def _pinned(own: Own, issued: Standard | None) -> tuple[Variant, Standard]:
    """Solve the teacher's own data. An issued exam keeps its weights, whatever the type's are today."""
    given = validated(own.type.given, own.given, own.type.name, ProblemSettings.model_fields)
    with own.type.running():
        candidate = examine(own.type, given, own.type.solve(given))
        variant = issue(candidate)
    return variant, issued if issued and issued.has_parts_of(candidate.standard) else candidate.standard


def _type_of(entry: ProblemSettings, folder: Path) -> tuple[ProblemType, ProblemSettings]:
    """Find or compile a problem's type. The entry comes back without the settings that went into it."""
    if entry.type != problems.CALCULATED:
        return problems.load(entry.type, folder), entry
    from examgen.authoring.calculation import Calculation
    from examgen.problems.calculated import compiled

    stated = {name: value for name, value in (entry.model_extra or {}).items() if name != "question"}
    calculation = validated(Calculation, stated, entry.type, ProblemSettings.model_fields)
    return compiled(calculation), ProblemSettings(**entry.model_dump(exclude=set(stated), exclude_unset=True))
