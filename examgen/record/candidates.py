"""Anonymous marking. The record knows a candidate by number, and keeps who they are among their columns."""

from collections.abc import Sequence

from examgen.authoring.drawing import stream
from examgen.errors import ExamgenError
from examgen.exam.student import OWN_COLUMN, Student
from examgen.record import papers
from examgen.record.connection import Record

REAL_ID, REAL_NAME = f"{OWN_COLUMN}id", f"{OWN_COLUMN}name"
NUMBER_HEADERS = {"candidate", "candidate number", "candidate no", "exam number", "考号", "准考证号"}


def masked(record: Record, roster: Sequence[Student]) -> list[Student]:
    """Turn the roster into candidates, in order of number. Numbers come from the roster if it has them."""
    numbers = {unmasked(candidate).id: candidate.id for candidate in papers.students(record).values()}
    used = set(numbers.values())
    seed = record.settings.seed
    for student in sorted(roster, key=lambda student: student.id):
        if student.id in numbers:
            continue
        headers = (header for header in student.columns if header.casefold().strip(". ") in NUMBER_HEADERS)
        number = next((student.columns[header] for header in headers), "")
        if number in used:
            raise ExamgenError(
                f"The roster gives {student.id} the candidate number {number}, which is taken."
            )
        rng = stream(seed, "candidate", student.id)
        while not number or number in used:
            number = str(rng.randrange(100_000, 1_000_000))
        numbers[student.id] = number
        used.add(number)
    candidates = (Student(numbers[s.id], "", s.columns | {REAL_ID: s.id, REAL_NAME: s.name}) for s in roster)
    return sorted(candidates, key=lambda candidate: candidate.id)


def unmasked(student: Student) -> Student:
    """Give the student behind a candidate number, and anyone else as they are."""
    columns = dict(student.columns)
    return Student(columns.pop(REAL_ID, student.id), columns.pop(REAL_NAME, student.name), columns)
