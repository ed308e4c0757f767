"""Solves a teacher's own data, and checks a problem type before it is trusted with a class."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from examgen import problems
from examgen.answers import show
from examgen.authoring import Refusal
from examgen.authoring.export import plain
from examgen.errors import ExamgenError
from examgen.exam.exam import exam_of, new_exam
from examgen.exam.settings import read_case, read_settings
from examgen.marking.concept_verification import verify_concepts
from examgen.marking.verification import Sweep, Verification
from examgen.progress import Progress, silent
from examgen.validation import validated


@dataclass(frozen=True)
class Solved:
    steps: dict[str, Any]
    answers: dict[str, str]
    """The steps that a paper would ask, as they would be typed."""


def solve(
    case: Path | str, out: Path | str | None = None, *, language: str = "en", engine: str = "typst"
) -> Solved:
    """Every step for a case file, in JSON's types. `out` is a PDF for the worked solution."""
    path = Path(case)
    name, values = read_case(path)
    try:
        problem = problems.load(name, path.parent.resolve())
        given = validated(problem.given, values, "given")
        with problem.running():
            solution = problem.solve(given)
            steps = solution.steps()
            answers = {
                part.name: show(steps[part.name]) for part in problem.parts_of(solution) if not part.by_hand
            }
    except (Refusal, ExamgenError) as error:
        raise ExamgenError(
            f"{path}: {str(error).rstrip('.')}{'' if str(error).endswith('?') else '.'}"
        ) from error
    if out:
        from examgen.output.printing import print_case

        print_case(problem, given, Path(out), language, engine)
    return Solved(plain(steps), answers)


MOST_FAULTS = 10


def verify(
    type: str, seeds: int = 200, options: Mapping[str, Any] | None = None, *, progress: Progress = silent
) -> Verification:
    """Draw, word and mark `seeds` variants of a type, as for one class."""
    exam = exam_of(type, options, seed="verify")
    if type == problems.CONCEPTS:
        return verify_concepts(exam.settings, exam.folder, ("en", "zh"), seeds, progress)
    return _swept(Sweep(exam, ("en", "zh")), seeds, progress)


def verify_exam(
    exam_file: Path | str, seeds: int = 200, *, progress: Progress = silent
) -> list[Verification]:
    """Verify each problem of an exam file that has variants, with the file's own settings."""
    settings = read_settings(Path(exam_file))
    exam = new_exam(settings.model_copy(update={"seed": "verify"}), Path(exam_file))
    numbers = [problem.number for problem in exam.problems if not problem.pinned]
    has_concepts = any(problem.sittings for problem in exam.problems)
    if not (numbers or has_concepts):
        raise ExamgenError(f"{exam_file}: no problem in it has variants to verify. Try `examgen preview`.")
    results = [_swept(Sweep(exam, [settings.language], number), seeds, progress) for number in numbers]
    if has_concepts:
        results.append(verify_concepts(settings, exam.folder, [settings.language], seeds, progress))
    return sorted(results, key=lambda result: result.problem)


def _swept(sweep: Sweep, seeds: int, progress: Progress) -> Verification:
    for seed in range(seeds):
        sweep.add(seed)
        progress(f"Verifying {sweep.result.type}", seed + 1, seeds)
        if len(sweep.result.faults) >= MOST_FAULTS or sweep.result.is_exhausted:
            break
    return sweep.finish()
