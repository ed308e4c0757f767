"""Grades and feedback in the files that Canvas and Moodle import."""

import re
import zipfile
from collections.abc import Sequence
from pathlib import Path
from typing import SupportsFloat, TypeAlias

from examgen.errors import ExamgenError
from examgen.exam.student import Student
from examgen.files import whole_file
from examgen.tables import headers
from examgen.tables.roster import column_of
from examgen.tables.roster_columns import MOODLE_PARTICIPANT
from examgen.tables.writer import Cell, write_csv

Score: TypeAlias = SupportsFloat | str | None
"""Points, None for an absentee, or `EXCUSED`."""
Columns: TypeAlias = Sequence[tuple[str, SupportsFloat]]
"""Each column's title and the points that it is out of."""
Grades: TypeAlias = Sequence[tuple[Student, Sequence[Score]]]

EXCUSED = "excused"

_CANVAS_TOTAL = re.compile(r"(Current|Final|Override) (Score|Points|Grade|Status)")
_CANVAS_ASSIGNMENT_ID = re.compile(r"\((\d+)\)$")


def write_canvas_grades(path: Path, columns: Columns, rows: Grades) -> None:
    identity = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section"]
    # Canvas needs this column to find students of another account in a consortium.
    if any(column_of(student, ["root account"]) for student, _ in rows):
        identity.insert(-1, "Root Account")
    table: list[list[Cell]] = [
        [*_distinct([*identity, *(_canvas_title(title) for title, _ in columns)])],
        ["Points Possible", *[None] * (len(identity) - 1), *_points([out_of for _, out_of in columns], "")],
    ]
    for student, scores in rows:
        cells = _canvas_identity(student)
        table.append([*(cells[title] for title in identity), *_points(scores, excused="EX")])
    write_csv(path, table)


def write_moodle_grades(path: Path, columns: Columns, rows: Grades) -> None:
    """Moodle's import has no mark for an excused student, so their cells are empty."""
    people = [_moodle_identity(student) for student, _ in rows]
    # One unknown student aborts the import, so offer only columns that every student has.
    identity = [
        title for title in ("ID number", "Email address", "Username") if all(p[title] for p in people)
    ]
    if not identity:
        raise ExamgenError(
            "Moodle needs an ID number, an email address or a username for every student, and the roster "
            "has none of them for all. Use the course's grade export (Grades > Export) as the roster."
        )
    table: list[list[Cell]] = [[*_distinct([*identity, "Full name", *(title for title, _ in columns)])]]
    for person, (student, scores) in zip(people, rows, strict=True):
        table.append([*(person[title] for title in identity), student.name, *_points(scores, excused="")])
    write_csv(path, table)


def write_moodle_feedback_zip(path: Path, files: Sequence[tuple[Student, Path]]) -> None:
    """The ZIP for an assignment's "Upload multiple feedback files in a zip"."""
    participants = [_participant(student) for student, _ in files]
    for student, file in files:
        if not file.is_file():
            raise ExamgenError(f"There is no feedback for {student.id}: {file} is missing.")
    with whole_file(path) as scratch, zipfile.ZipFile(scratch, "w", strict_timestamps=False) as archive:
        for participant, (student, file) in zip(participants, files, strict=True):
            # Moodle splits the name at underscores, and skips one that starts with a dot or a tilde.
            name = re.sub(r"[\W_]+", " ", student.name or student.id)[:50].strip() or "Student"
            archive.write(file, f"{name}_{participant}_assignfeedback_file_feedback{file.suffix}")


def _participant(student: Student) -> str:
    for cell in student.columns.values():
        if match := MOODLE_PARTICIPANT.fullmatch(cell):
            return match[1]
    raise ExamgenError(
        f"Moodle matches feedback files by an identifier such as 'Participant 123', and the roster has none "
        f"for {student.id}. In the assignment's settings, tick the feedback types 'Feedback files' and "
        "'Offline grading worksheet'. Then choose 'Download grading worksheet' on its submissions page, "
        "and use that file as the roster."
    )


def _canvas_identity(student: Student) -> dict[str, str]:
    # `ID` is Canvas's own number. Any other roster's ID there would give the grade to a stranger.
    from_canvas = "SIS Login ID" in student.columns
    login = column_of(student, headers.LOGIN + headers.EMAIL)
    return {
        "Student": student.name or student.id,
        "ID": student.columns.get("ID", "") if from_canvas else "",
        "SIS User ID": column_of(student, ["sis user id"]) or ("" if from_canvas else student.id),
        "SIS Login ID": login or ("" if from_canvas else student.id),
        "Root Account": column_of(student, ["root account"]),
        "Section": column_of(student, ["section"]),
    }


def _moodle_identity(student: Student) -> dict[str, str]:
    email, login = column_of(student, headers.EMAIL), column_of(student, headers.LOGIN)
    id_is_a_number = student.id not in (email, login) and not MOODLE_PARTICIPANT.fullmatch(student.id)
    own = {"Email address" if "@" in student.id else "ID number": student.id} if id_is_a_number else {}
    return {
        "ID number": column_of(student, headers.MOODLE_NUMBER) or own.get("ID number", ""),
        "Email address": email or own.get("Email address", ""),
        "Username": login,
    }


def _canvas_title(title: str) -> str:
    """Canvas skips a column such as "Final Score", and takes a closing "(2027)" for an assignment's id."""
    title = _CANVAS_TOTAL.sub(r"\1-\2", " ".join(title.split()))
    return _CANVAS_ASSIGNMENT_ID.sub(r"[\1]", title)


def _distinct(titles: Sequence[str]) -> list[str]:
    """Canvas finds a column by its title, so a repeated title would get the first one's cells."""
    distinct: list[str] = []
    for title in titles:
        count = 1
        while (candidate := title if count == 1 else f"{title} #{count}") in distinct:
            count += 1
        distinct.append(candidate)
    return distinct


def _points(scores: Sequence[Score], excused: str) -> list[Cell]:
    return [
        excused if score == EXCUSED else None if score is None else round(float(score), 4) for score in scores
    ]
