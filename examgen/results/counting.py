"""Which of a student's sittings counts."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from examgen.exam.exam import Exam
from examgen.results.grader import Result


def counted(exam: Exam, results: Sequence[Result]) -> list[Result]:
    """One result per student, by the exam's rule for resits. A sitting that was missed never displaces a mark."""
    sittings: dict[str, list[Result]] = defaultdict(list)
    for result in results:
        sittings[result.student.id].append(result)
    return [_counting(exam, own) for own in sittings.values()]


def _counting(exam: Exam, sittings: Sequence[Result]) -> Result:
    # After an excused absence the next sitting is still the first attempt, so it is not capped.
    attempts = [result for result in sittings if result.status != "excused"]
    attempts[1:] = [replace(result, cap=exam.settings.resit_cap) for result in attempts[1:]]
    sat = [result for result in attempts if result.status == "marked"]
    if not sat:
        return sittings[0]
    return sat[-1] if exam.settings.resit == "latest" else max(sat, key=lambda result: result.score or 0)
