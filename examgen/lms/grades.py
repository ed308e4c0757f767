"""Grades and feedback in the files that Canvas, Moodle, Blackboard and Brightspace import."""

import re
import zipfile
from collections.abc import Sequence
from pathlib import Path
from typing import SupportsFloat, TypeAlias

from examgen.errors import ExamgenError
from examgen.exam.student import Student
from examgen.files import whole_file
from examgen.scores import rounded_score
from examgen.tables import headers
from examgen.tables.headers import find_columns, header_key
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
_BLACKBOARD_COLUMN = re.compile(r"(.*?) ?(?:\[[^\[\]]*\])? ?\|\d+")
_BRIGHTSPACE_COLUMN = re.compile(r"(.*) Points Grade(?: <.*>)?")
_NOT_IN_BRIGHTSPACE = re.compile(r'[\s/"“”*<>+=|,%]+')
USUAL_MOODLE_MAXIMUM = 100


def write_grades(
    to: str, path: Path, columns: Columns, rows: Grades, existing: Sequence[str] = ()
) -> list[str]:
    """Write the file for one system, and say how to import it. `existing` are the headers of its gradebook."""
    items = ", ".join(f"{title!r} out of {float(out_of):g}" for title, out_of in columns)
    match to:
        case "canvas-grades":
            write_canvas_grades(path, columns, rows)
            return []
        case "blackboard-grades":
            return write_blackboard_grades(path, columns, rows, existing)
        case "brightspace-grades":
            write_brightspace_grades(path, columns, rows, existing)
            return [f"Let the import create any item that is new, as Numeric: {items}."]
    write_moodle_grades(path, columns, rows)
    notes = [
        f"In Moodle, add the grade items first ({items}), and map the columns to them. "
        f"An item that the import creates is out of {USUAL_MOODLE_MAXIMUM}, which fits only --percent."
    ]
    if any(float(out_of) > USUAL_MOODLE_MAXIMUM for _, out_of in columns):
        notes.append(f"Moodle may refuse a score over {USUAL_MOODLE_MAXIMUM}. If so, export with --percent.")
    return notes


def as_percent(columns: Columns, rows: Grades) -> tuple[Columns, Grades]:
    def scaled(score: Score, out_of: SupportsFloat) -> Score:
        return score if score is None or isinstance(score, str) else 100 * float(score) / (float(out_of) or 1)

    totals = [out_of for _, out_of in columns]
    return [(title, 100) for title, _ in columns], [
        (who, list(map(scaled, row, totals))) for who, row in rows
    ]


def write_blackboard_grades(path: Path, columns: Columns, rows: Grades, existing: Sequence[str]) -> list[str]:
    """Write Blackboard's file. It finds a student by username, and a column by the number in its header."""
    known = _by_title(_BLACKBOARD_COLUMN, existing)
    titles = _distinct([" ".join(title.replace("|", " ").split()) for title, _ in columns])
    # The header is in the language of the course, which its own download shows.
    login = next((existing[column] for column in find_columns(existing, headers.LOGIN)), "Username")
    table: list[list[Cell]] = [[login, *(known.get(header_key(title), title) for title in titles)]]
    for student, scores in rows:
        if not (username := column_of(student, headers.LOGIN)):
            raise ExamgenError(
                f"Blackboard finds students by username, and the roster has none for {student.id}. "
                "Download the course's gradebook, and give that file with --roster."
            )
        table.append([username, *_points(scores, excused="")])
    write_csv(path, table, quoted=True)
    pairs = zip(titles, columns, strict=True)
    new = ", ".join(
        f"{title!r} out of {float(c[1]):g}" for title, c in pairs if header_key(title) not in known
    )
    advice = (
        f"Blackboard will add a text column worth 0 points: make it a score afterwards ({new}). "
        "To fill an existing column of that name, give a download of the gradebook with --roster."
    )
    return [advice] if new else []


def write_brightspace_grades(path: Path, columns: Columns, rows: Grades, existing: Sequence[str]) -> None:
    """Write Brightspace's file: the identity, each item with "Points Grade", and # at each line's end."""
    people = [_brightspace_identity(student) for student, _ in rows]
    identity = [title for title in ("OrgDefinedId", "Username") if any(person[title] for person in people)]
    known = _by_title(_BRIGHTSPACE_COLUMN, existing)
    names = _distinct([_NOT_IN_BRIGHTSPACE.sub(" ", title).strip() for title, _ in columns])
    titles = (known.get(header_key(name), f"{name} Points Grade") for name in names)
    table: list[list[Cell]] = [[*identity, *titles, "End-of-Line Indicator"]]
    for person, (_, scores) in zip(people, rows, strict=True):
        table.append([*(person[title] for title in identity), *_points(scores, excused=""), "#"])
    write_csv(path, table, for_excel=False)


def _brightspace_identity(student: Student) -> dict[str, str]:
    number, login = column_of(student, ["org defined id"]), column_of(student, headers.LOGIN)
    return {"OrgDefinedId": number or ("" if login else student.id), "Username": login}


def _by_title(pattern: re.Pattern[str], existing: Sequence[str]) -> dict[str, str]:
    return {header_key(match[1]): header for header in existing if (match := pattern.fullmatch(header))}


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
    """Write Moodle's file. It has no mark for an excused student, so their cells are empty."""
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
    """Write the ZIP for an assignment's "Upload multiple feedback files in a zip"."""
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
        "ID number": column_of(student, (*headers.MOODLE_NUMBER, "学号", "學號")) or own.get("ID number", ""),
        "Email address": email or own.get("Email address", ""),
        "Username": login,
    }


def _canvas_title(title: str) -> str:
    """Make a title safe.

    Canvas skips a column such as "Final Score", and takes a closing "(2027)" for an assignment's id.
    """
    title = _CANVAS_TOTAL.sub(r"\1-\2", " ".join(title.split()))
    return _CANVAS_ASSIGNMENT_ID.sub(r"[\1]", title)


def _distinct(titles: Sequence[str]) -> list[str]:
    """Number the repeated titles. Canvas finds a column by its title, and would give them the first one's cells."""
    distinct: list[str] = []
    for title in titles:
        count = 1
        while (candidate := title if count == 1 else f"{title} #{count}") in distinct:
            count += 1
        distinct.append(candidate)
    return distinct


def _points(scores: Sequence[Score], excused: str) -> list[Cell]:
    return [
        excused if score == EXCUSED else None if score is None else rounded_score(float(score))
        for score in scores
    ]
