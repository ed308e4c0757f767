"""Tries things out before a class gets them: previews a paper, solves given data, and verifies a type."""

import re
import secrets
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from examgen import problems
from examgen.answers import show
from examgen.authoring import Refusal
from examgen.authoring.export import plain
from examgen.errors import ExamgenError
from examgen.exam.exam import Exam, exam_of, new_exam
from examgen.exam.exam_file import read_case, read_settings, read_text
from examgen.exam.issuing import first_draws
from examgen.exam.outcomes import outcome_notes
from examgen.exam.paper import Paper
from examgen.exam.timing import Timing, timing
from examgen.marking.concept_verification import verify_concepts
from examgen.marking.verification import Sweep, Verification
from examgen.problems import CONCEPTS
from examgen.progress import Progress, silent
from examgen.validation import validated

MOST_FAULTS = 10

PREVIEW_CODE = "DRAFT"
PREVIEWED_CONCEPTS = 6
_PASSING_SEED = secrets.token_hex(16)
"""For an exam file without a seed, so that its numbers stay put while it is watched."""
_FILE_NAME = re.compile(r"""(?<=["'(])[^"'()\n]{1,200}\.\w{2,5}(?=["')])""")


@dataclass(frozen=True)
class Preview:
    pages: int
    """Of the paper, without its solution."""
    sheets: int
    paper: str
    """The size of the sheets."""
    timing: Timing
    sources: list[Path]
    """The files that it was made from."""
    notes: list[str]
    """On the questions of its banks that were left out or changed, and on problems without an outcome."""


def preview(source: Path | str, out: Path | str = "preview.pdf", *, engine: str = "typst") -> Preview:
    """Write one paper and its solution, from an exam file or a type's name or file. No student gets its numbers."""
    from examgen.output.printing import print_preview, teachers_files

    exam = _exam(source)
    paper = draft(exam)
    printed = print_preview(exam, paper, Path(out), engine)
    sources = [*_named_files(Path(source)), *teachers_files(exam)]
    notes = [sentence for bank in exam.settings.banks.values() for sentence in bank.skipped]
    notes += outcome_notes(exam)
    return Preview(
        printed.pages, printed.sheets, exam.settings.paper, timing(exam, paper.variants), sources, notes
    )


def estimate(source: Path | str) -> Timing:
    """Estimate the time of the paper that `preview` would write."""
    exam = _exam(source)
    return timing(exam, draft(exam).variants)


def draft(exam: Exam) -> Paper:
    return Paper(PREVIEW_CODE, 1, None, first_draws(exam, ("preview",)))


def _exam(source: Path | str) -> Exam:
    path = Path(source)
    if path.suffix != ".toml":
        options = {"count": PREVIEWED_CONCEPTS} if source == CONCEPTS else {}
        return exam_of(str(source), options, title=path.stem)
    settings = read_settings(path)
    return new_exam(settings.model_copy(update={"seed": settings.seed or _PASSING_SEED}), path)


def _named_files(source: Path) -> list[Path]:
    """List a file and those that it names, such as pictures, banks and types."""
    named = _FILE_NAME.findall(read_text(source)) if source.suffix == ".toml" else []
    return [source, *(source.parent / name for name in named)]


@dataclass(frozen=True)
class Solved:
    steps: dict[str, Any]
    answers: dict[str, str]
    """The steps that a paper would ask, as they would be typed."""


def solve(
    case: Path | str, out: Path | str | None = None, *, language: str = "en", engine: str = "typst"
) -> Solved:
    """Give every step for a case file, in JSON's types. `out` is a PDF for the worked solution."""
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
