"""Takes a changed exam file into a record."""

from pathlib import Path

from examgen.errors import ExamgenError
from examgen.exam.integrity import require_same_keys, require_same_questions
from examgen.exam.record import Record
from examgen.exam.settings import read_settings
from examgen.marking.frozen import is_released


def take_exam_file(record: Record, exam_file: Path, *, printed: bool, regrading: bool = False) -> list[str]:
    """Accept changes of points, tolerance and looks; refuse those that alter a question. Returns notes."""
    settings = read_settings(exam_file)
    settings = settings.model_copy(update={"seed": settings.seed or record.settings.seed})
    require_same_questions(record, settings, str(exam_file))
    exam = record.revised(settings, exam_file.parent, str(exam_file))
    if is_released(record) and not regrading:
        issued = record.revised(record.settings, exam_file.parent, str(record.path))
        if any(part.points != issued.parts[id].points for id, part in exam.parts.items()):
            raise ExamgenError(
                f"{exam_file} changes the points, but marks have been released. To move them, run "
                f'`examgen release {record.folder} --exam {exam_file} --regrade "the reason"`.'
            )
    with record.transaction():
        record.store_exam(exam, printed=printed)
        return require_same_keys(record)
