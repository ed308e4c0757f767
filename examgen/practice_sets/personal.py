"""A practice set for each student, on the parts of an exam that they missed."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from string import ascii_lowercase

from examgen import problems
from examgen.authoring.keys import Variant
from examgen.errors import ExamgenError
from examgen.exam.concept_banks import with_other_claims
from examgen.exam.exam import Exam
from examgen.exam.issuing import Taken, digests, draw_distinct
from examgen.exam.problem import ExamProblem
from examgen.exam.student import Student
from examgen.files import file_stem
from examgen.output.folder import held
from examgen.practice_sets.booklet import write_booklet
from examgen.practice_sets.sets import PRACTICE
from examgen.progress import Progress, silent
from examgen.record import own_files, papers
from examgen.record.connection import Record
from examgen.record.integrity import require_same_keys
from examgen.results.ledger import Ledger
from examgen.results.result import Result
from examgen.workers import in_workers

Drawn = list[tuple[ExamProblem, Variant]]
_Order = tuple[Student, Path, list[tuple[int, list[str], Variant]]]
"""One set in a form that a worker can receive: each problem by its number and the names of its parts."""


@dataclass
class PersonalPractice:
    folder: Path
    sets: dict[str, Drawn] = field(default_factory=dict)
    """By student. Someone who missed nothing, or has no marks, has none."""


def personal_practice(
    folder: Path | str,
    out: Path | str | None = None,
    *,
    pdf: bool = True,
    engine: str = "typst",
    jobs: int | None = None,
    progress: Progress = silent,
) -> PersonalPractice:
    """Write `<id>.pdf` for each student into `out`, by default the folder `practice` of the exam."""
    with Record(folder) as record, held(record.folder):
        require_same_keys(record)
        ledger = Ledger(record)
        latest = {seat.student.id: seat for seat in ledger.seats if ledger.dossier(seat).attempts}
        results = list(map(ledger.result, latest.values()))
        if not any(result.status == "marked" for result in results):
            raise ExamgenError(f"{record.folder} has no answers yet. Run `examgen grade` first.")
        exam, unchanged = _with_fresh_data(record.exam)
        written = PersonalPractice(Path(out) if out else record.folder / PRACTICE)
        orders: list[_Order] = []
        for result, drawn in _draw_sets(record, exam, unchanged, results, progress):
            written.sets[result.student.id] = drawn
            wanted = [(p.number, [part.name for part in p.parts], variant) for p, variant in drawn]
            orders.append((result.student, written.folder / f"{file_stem(result.student.id)}.pdf", wanted))
        with own_files.rewriting(record, [path for _, path, _ in orders] if pdf and not out else []):
            finished = in_workers(_write, (exam, engine), orders if pdf else [], jobs, batch_size=4)
            for done, _ in enumerate(finished, 1):
                progress("Writing practice sets", done, len(orders))
    return written


def _with_fresh_data(exam: Exam) -> tuple[Exam, set[int]]:
    """Free the exam of its claims and the teacher's own data, so that practice draws others.

    Also give the numbers of the concept questions for which there are no other claims.
    """
    entries = [
        entry.model_copy(update={"given": None, "parts": None, "part": {}, "points": None, "working": 0})
        if entry.given is not None
        else entry
        for entry in exam.settings.problem
    ]
    standards = [None if problem.pinned else problem.standard for problem in exam.problems]
    settings, unchanged = with_other_claims(exam.settings, exam.templates)
    settings = settings.model_copy(update={"problem": entries})
    return Exam(settings, exam.folder, standards, source=exam.source), unchanged  # type: ignore[arg-type]


def _draw_sets(
    record: Record, exam: Exam, left_out: set[int], results: list[Result], progress: Progress
) -> Iterator[tuple[Result, Drawn]]:
    """Draw each student's set. Its data is then taken for later papers, but stays free for practice."""
    practised = set(record.fact("practised", []))
    for done, result in enumerate(results, 1):
        taken = Taken(lambda digest: digest not in practised and papers.is_taken(record, digest))
        recipient = (PRACTICE, result.student.id, result.sitting)
        drawn = []
        for sat, problem in zip(record.exam.problems, exam.problems, strict=True):
            if sat.number not in left_out and (missed := _missed(sat, result)):
                variant = draw_distinct(exam, problem, recipient, taken)
                practised.add(digests(problem, variant)[0])
                drawn.append((_narrowed(problem, missed), variant))
        progress("Drawing practice sets", done, len(results))
        if drawn:
            yield result, drawn
    with record.transaction():
        record.set_fact("practised", sorted(practised))
        papers.note_taken(record, practised)


def _missed(problem: ExamProblem, result: Result) -> list[str]:
    """Name the parts that lost points. One that awaits review, or was dropped, was not missed."""
    marks = {mark.part: mark for mark in result.marks if not mark.review and mark.reason != "dropped"}
    return [
        part.name
        for part in problem.parts
        if (problem.type.name != problems.FIXED or problem.sittings)
        and not part.kind.by_hand
        and part.id in marks
        and marks[part.id].points < part.points
    ]


def _narrowed(problem: ExamProblem, missed: list[str]) -> ExamProblem:
    """Keep only the missed parts and those that they rest on, lettered afresh."""
    needed = set(missed).union(*(problem.type.graph.ancestors.get(name, ()) for name in missed))
    kept = [part for part in problem.parts if part.name in needed] or problem.parts
    lettered = zip(ascii_lowercase, kept, strict=False)
    return replace(problem, parts=tuple(replace(part, id=f"{problem.number}{at}") for at, part in lettered))


def _write(shared: tuple[Exam, str], order: _Order) -> None:
    exam, engine = shared
    student, path, wanted = order
    drawn = [(_narrowed(exam.problems[number - 1], names), variant) for number, names, variant in wanted]
    line = " · ".join(filter(None, [exam.settings.title, student.name, student.id]))
    write_booklet(exam, drawn, [line], path, engine)
