"""The estimated minutes of an exam's problems and parts."""

from collections.abc import Sequence
from dataclasses import dataclass

from examgen.authoring.keys import Variant
from examgen.authoring.workload import part_minutes
from examgen.exam.exam import Exam
from examgen.exam.parts import WORKING_PART
from examgen.exam.problem import ExamProblem
from examgen.problems import CONCEPTS, FIXED
from solvers.graph import Solution

# Where no graph shows the work, its points are the only measure of it.
MINUTES_PER_WRITTEN_POINT = 1.5
MINUTES_PER_SHORT_POINT = 0.7
MINUTES_TO_CHOOSE = 0.5
MINUTES_PER_CLAIM = 0.5


@dataclass(frozen=True)
class ProblemTime:
    number: int
    type: str
    points: float
    minutes: float
    estimated: bool
    """By examgen, and not by the teacher."""


@dataclass(frozen=True)
class Timing:
    duration: int | None
    problems: list[ProblemTime]

    @property
    def minutes(self) -> float:
        return round(sum(problem.minutes for problem in self.problems), 2)


def minutes_by_part(exam: Exam, problem: ExamProblem, solution: Solution) -> dict[str, float]:
    """Estimate each part by its name. A teacher's own `minutes` are shared in the same proportions."""
    entry = exam.settings.problem[problem.number - 1]
    parts = [part for part in problem.parts if part.name != WORKING_PART]
    with problem.type.running():
        minutes = part_minutes(solution, [part.name for part in parts])
        judged = {p.name: p.items or p.choices for p in problem.type.parts_of(solution) if p.standalone}
    for part in parts:
        minutes[part.name] += MINUTES_TO_CHOOSE * len(judged.get(part.name, ()))
        if part.kind.by_hand:
            minutes[part.name] += MINUTES_PER_WRITTEN_POINT * part.points
        elif problem.sittings:
            minutes[part.name] += MINUTES_PER_CLAIM * (len(solution["choices"]) or 1)
        elif problem.type.name == FIXED:
            minutes[part.name] += (
                MINUTES_TO_CHOOSE if part.kind.picked else MINUTES_PER_SHORT_POINT * part.points
            )
    scale = entry.minutes / sum(minutes.values()) if entry.minutes else 1
    return {name: share * scale for name, share in minutes.items()}


def problem_minutes(exam: Exam, problem: ExamProblem, variant: Variant) -> float:
    return sum(minutes_by_part(exam, problem.on(variant), problem.type.solve_stored(variant.given)).values())


def timing(exam: Exam, variants: Sequence[Variant]) -> Timing:
    """Estimate one paper. Other students' differ by a few percent."""
    times = []
    for problem, variant in zip(exam.problems, variants, strict=True):
        own = exam.settings.problem[problem.number - 1].minutes
        minutes = own or max(1, round(problem_minutes(exam, problem, variant)))
        name = CONCEPTS if problem.sittings else problem.type.name
        times.append(ProblemTime(problem.number, name, problem.points, minutes, not own))
    return Timing(exam.settings.duration, times)
