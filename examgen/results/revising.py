"""Takes a changed exam file into a record."""

from pathlib import Path

from examgen.errors import ExamgenError
from examgen.exam.exam import Exam
from examgen.exam.settings import read_settings
from examgen.problems import FIXED
from examgen.record.connection import Record
from examgen.record.entries import flag_results
from examgen.record.integrity import require_same_keys, require_same_questions
from examgen.record.papers import replace_variants
from examgen.results.ledger import Ledger


def take_exam_file(record: Record, exam_file: Path, *, printed: bool) -> list[str]:
    """Returns notes for the teacher."""
    notes = try_exam_file(record, exam_file)
    store_revision(record, record.exam, printed=printed)
    return notes


def try_exam_file(record: Record, exam_file: Path, *, regrading: bool = False) -> list[str]:
    """Make it `record.exam`, without storing it. Points, tolerance, wording and looks may change, but no key."""
    settings = read_settings(exam_file, record.settings.time_zone)
    settings = settings.model_copy(update={"seed": settings.seed or record.settings.seed})
    require_same_questions(record, settings, str(exam_file))
    exam = record.revised(settings, exam_file.parent, str(exam_file))
    if Ledger(record).released and not regrading:
        issued = record.revised(record.settings, exam_file.parent, str(record.path))
        if _weighing(exam) != _weighing(issued):
            raise ExamgenError(
                f"{exam_file} changes the points, their rounding or the rule for resits, "
                "but marks are released. To move them, run "
                f'`examgen release {record.folder} --exam {exam_file} --regrade "the reason"`.'
            )
    record.exam = exam
    return require_same_keys(record)


def store_revision(record: Record, exam: Exam, *, printed: bool) -> None:
    """A fixed question's key and solution stand in every paper's variant, so those follow."""
    with record.transaction():
        for problem, before in zip(exam.problems, record.settings.problem, strict=True):
            revised = exam.settings.problem[problem.number - 1].model_extra != before.model_extra
            if problem.pinned and before.type == FIXED and revised:
                replace_variants(record, problem.number, problem.pinned)
        if exam.settings != record.settings:
            flag_results(record)
        record.store_exam(exam, printed=printed)


def _weighing(exam: Exam) -> object:
    """What would move a released score, frozen though its marks are."""
    settings = exam.settings
    return (
        [part.points for part in exam.parts.values()],
        settings.resit,
        settings.resit_cap,
        settings.round_totals,
    )
