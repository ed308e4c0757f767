"""Exports the marks that count, and the feedback on them."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from examgen.errors import ExamgenError, naming
from examgen.exam.problem import ExamProblem
from examgen.exam.student import Student
from examgen.lms.grades import (
    EXCUSED,
    Columns,
    Grades,
    Score,
    as_percent,
    write_grades,
    write_moodle_feedback_zip,
)
from examgen.output.result_files import feedback_path, write_feedback
from examgen.progress import Progress
from examgen.record import papers
from examgen.record.candidates import unmasked
from examgen.record.connection import Record
from examgen.record.hints import with_exam
from examgen.results.classroom import mark_class
from examgen.results.ledger import Ledger
from examgen.results.result import Result, counted
from examgen.results.unsettled import unsettled_notes
from examgen.tables.hints import NO_HINTS
from examgen.tables.roster import Roster, read_roster, with_columns_from

Counting = tuple[Student, Result]
"""A student as the LMS knows them, and the result that counts."""


def export_grades(
    record: Record,
    to: str,
    out: Path,
    per_problem: bool,
    percent: bool,
    roster: Path | None,
    jobs: int | None,
    progress: Progress,
) -> list[str]:
    """Write the grades for a learning system. Returns notes for the teacher."""
    exam, ledger = record.exam, Ledger(record)
    rows, notes, titles = _rows(ledger, mark_class(ledger, jobs, partial(progress, "Marking")), roster)
    marked = next(result for _, result in rows if result.status == "marked")
    dropped = {mark.part for mark in marked.marks if mark.reason == "dropped"}
    groups = [[problem] for problem in exam.problems] if per_problem else [exam.problems]
    columns: Columns = [
        (
            f"{exam.settings.title} Q{group[0].number}" if per_problem else exam.settings.title,
            sum(part.points for problem in group for part in problem.parts if part.id not in dropped),
        )
        for group in groups
    ]
    grades: Grades = [(student, [_score(result, group) for group in groups]) for student, result in rows]
    if percent:
        columns, grades = as_percent(columns, grades)
    advice = write_grades(to, out, columns, grades, titles)
    excused = "marked EX" if to == "canvas-grades" else "left empty"
    return [f"Grades of {len(rows)} students.", *_without_marks(rows, "left empty", excused), *notes, *advice]


def export_feedback(
    record: Record, out: Path, roster: Path | None, engine: str, jobs: int | None, progress: Progress
) -> list[str]:
    """Write Moodle's ZIP of feedback, after any that is missing or stale. Returns notes for the teacher."""
    ledger = Ledger(record)
    sittings = mark_class(ledger, jobs, partial(progress, "Marking"))
    rows, notes, _ = _rows(ledger, sittings, roster)
    write_feedback(ledger, sittings, engine, jobs, progress)
    files = [(student, feedback_path(record.folder, r)) for student, r in rows if r.status == "marked"]
    write_moodle_feedback_zip(out, files)
    return [f"Feedback for {len(files)} students.", *_without_marks(rows, "left out", "left out"), *notes]


def _rows(
    ledger: Ledger, sittings: Sequence[Result], roster: Path | None
) -> tuple[list[Counting], list[str], list[str]]:
    """Give the rows, notes for the teacher, and the headers of `roster`."""
    record = ledger.record
    enrolled = papers.students(record)
    results = counted(record.exam, sittings)
    named = {unmasked(result.student).id: result for result in results if result.student.id in enrolled}
    students = [unmasked(result.student) for result in named.values()]
    class_list = Roster()
    if roster:
        class_list = read_roster(roster, with_exam(NO_HINTS, record, "roster"))
        students = with_columns_from(students, class_list.students)
        if not students:
            raise ExamgenError(f"{roster.name} has none of this exam's students, by id, login or email.")
    rows = [(student, named[student.id]) for student in students]
    marked = [(student, result) for student, result in rows if result.status == "marked"]
    if not marked:
        raise ExamgenError(
            f"No student has a mark yet. Take their answers in: examgen grade {record.folder} FILE"
        )
    pending = [result.student.id for _, result in marked if result.pending]
    notes = [
        *naming(
            f"Left out, since {roster and roster.name} lacks them",
            sorted(named.keys() - {s.id for s in students}),
        ),
        *naming(f"Not final, since answers await review (`examgen review {record.folder}`)", pending),
        *unsettled_notes(ledger, sittings),
    ]
    return rows, notes, class_list.titles


def _score(result: Result, problems: Sequence[ExamProblem]) -> Score:
    """Give the points for some problems. A penalty or a cap is shared out, so that they add up to the score."""
    if result.status != "marked":
        return EXCUSED if result.status == "excused" else None
    parts = {part.id for problem in problems for part in problem.parts}
    earned = sum(mark.points for mark in result.marks if mark.part in parts)
    if not earned:
        return earned
    return earned * (result.score or 0) / sum(mark.points for mark in result.marks)


def _without_marks(rows: Sequence[Counting], absent: str, excused: str) -> Iterator[str]:
    for status, text in (
        ("absent", f"Absent, {absent}"),
        ("blank", f"Blank rows, {absent} (for a 0, mark them present with `examgen attendance`)"),
        ("excused", f"Excused, {excused}"),
    ):
        yield from naming(text, [student.id for student, result in rows if result.status == status])
