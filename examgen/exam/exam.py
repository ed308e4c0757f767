"""An exam: its settings, resolved into numbered problems and sections."""

import json
import secrets
from collections.abc import Mapping, Sequence
from functools import cached_property, lru_cache
from itertools import pairwise
from pathlib import Path
from string import digits
from typing import Any

from examgen import problems
from examgen.authoring import ProblemType, Refusal
from examgen.authoring.drawing import Standard
from examgen.authoring.keys import Variant
from examgen.authoring.narration import Narration
from examgen.errors import ExamgenError
from examgen.exam.building import Builder
from examgen.exam.concept_banks import with_concept_banks
from examgen.exam.peers import concept_questions, pools, trading_places
from examgen.exam.pools import DRAWN, spelt_out
from examgen.exam.problem import ExamPart, ExamProblem, Section
from examgen.exam.settings import Settings
from examgen.exam.written.own_text import require_printable_exam
from examgen.precision import Rounding
from examgen.sections import BUILT_IN
from examgen.typeset import pictures
from examgen.validation import validated
from examgen.wording import Wording

RECENT_NARRATIONS = 600  # a small class's solutions ask again for those of its papers


@lru_cache(maxsize=RECENT_NARRATIONS)
def _narration(problem: ProblemType, wording: Wording, given: str, formulas: bool) -> Narration:
    return Narration(problem, wording, json.loads(given), formulas)


class Exam:
    """An exam's problems, parts and wording.

    `folder` anchors the file's relative paths. `standards`, `printed` and `shown` come from the record.
    """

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
        build = Builder(settings, self.folder, self.printed).problem
        made: dict[int, ExamProblem] = {}
        for number, entry in enumerate(settings.problem, 1):
            try:
                if entry.type not in DRAWN:
                    standard = standards[number - 1] if standards else None
                    made[number] = build(number, entry, str(number), standard)
            except (ExamgenError, Refusal) as error:
                raise ExamgenError(f"{source}, problem {number}: {error}") from error
        try:
            self.settings = with_concept_banks(settings, self.templates)
            for drawn in pools, concept_questions:
                made |= {problem.number: problem for problem in drawn(self.settings, build)}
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
