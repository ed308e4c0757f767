"""Which of a student's sittings counts."""

from collections.abc import Sequence

from examgen.exam.exam import Exam
from examgen.marking.grader import Result


def counted(exam: Exam, results: Sequence[Result]) -> list[Result]:
    """One result per student: that of the latest sitting that they sat."""
    chosen: dict[str, Result] = {}
    for result in results:
        if result.student.id not in chosen or result.status == "marked":
            chosen[result.student.id] = result
    return list(chosen.values())
