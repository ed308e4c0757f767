"""Reading a class list: typed by hand, or as Canvas and Moodle export it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from examgen.errors import ExamgenError
from examgen.exam.student import Student
from examgen.tables import headers
from examgen.tables.headers import find_columns, fold, header_key
from examgen.tables.reader import Row, Table, best_column, read_tables

MOODLE_PARTICIPANT = re.compile(r"(?:Participante?|Teilnehmer/in|参与者|參與者|参加者)[\s_]*(\d+)")

_ID = (*headers.STUDENT_NUMBER, "id", "user id", *headers.LOGIN, *headers.EMAIL, "identifier")
_LMS_IDENTITY = ("sis user id", "id number", "id号", *headers.LOGIN, *headers.EMAIL)
_NAME_OR_ID = ("student", "学生")
_ROUNDED_ID = re.compile(r"\d([.,]\d+)?e\+\d+|\d[.,]\d+e\d+", re.IGNORECASE)
_CHINESE = re.compile(r"[\u3400-\u9fff]+")
_CANVAS_GRADE = re.compile(r"\(\d+\)$|(current|final|override) (score|points|grade|status)")
_MOODLE_GRADE = re.compile(
    r"\((real|percentage|letter|feedback|实数|分数|百分比|字母|反馈)\)$|^last downloaded from|^最后.*下载"
)
_LONGEST_ID = 200
MOST_ROWS = 100_000


def read_roster(path: Path) -> list[Student]:
    """The students of every sheet that has an id column, in the file's order."""
    tables = read_tables(path)
    if sum(len(table.rows) for table in tables) > MOST_ROWS:
        raise ExamgenError(f"{path.name} has more than {MOST_ROWS:,} rows, the limit for a roster.")
    found = [(table, header) for table in tables if (header := _find_header(table))]
    if not found:
        raise tables[0].lacks("a column of student ids, headed 'id' or '学号'")
    seen: dict[str, tuple[Student, str]] = {}
    for table, header in found:
        for student, place in _students(table, header):
            _check_id(student, place)
            first, first_place = seen.setdefault(fold(student.id), (student, place))
            if first is not student:
                spelling = "" if first.id == student.id else f" as {first.id!r} (letter case does not count)"
                raise ExamgenError(
                    f"{place}: the id {student.id!r} is also in {first_place}{spelling}. "
                    "Each student needs an id of their own."
                )
    if not seen:
        raise ExamgenError(f"{path.name} has a header but no students.")
    return [student for student, _ in seen.values()]


def column_of(student: Student, synonyms: Iterable[str]) -> str:
    """The student's first filled roster cell under one of these headers."""
    return Row(0, list(student.columns.values())).first(find_columns(list(student.columns), synonyms))


def identities(student: Student) -> list[str]:
    """All that a student may be called in an answer file: the id, then numbers, logins and emails."""
    cells = list(student.columns.values())
    columns = find_columns(list(student.columns), headers.STUDENT_NUMBER + headers.LOGIN + headers.EMAIL)
    return list(dict.fromkeys(filter(None, [student.id, *(cells[column] for column in columns)])))


def with_columns_from(students: Sequence[Student], export: Sequence[Student]) -> list[Student]:
    """Those of the students whom a later LMS export has, by id, login or email, with its columns added."""
    known = {fold(identity): other for other in export for identity in identities(other)}
    merged = []
    for student in students:
        other = next((known[key] for key in map(fold, identities(student)) if key in known), None)
        # A participant number holds for one assignment only, so an earlier one must not survive.
        own = {key: cell for key, cell in student.columns.items() if not MOODLE_PARTICIPANT.fullmatch(cell)}
        if other:
            merged.append(replace(student, columns=own | other.columns))
    return merged


def _find_header(table: Table) -> Row | None:
    """A title such as "Email | the teacher's address" also names an id column, so prefer one with names."""
    names = headers.NAME + headers.LAST_NAME + _NAME_OR_ID
    return table.find_header(lambda row: find_columns(row, _ID) and find_columns(row, names)) or (
        table.find_header(lambda row: find_columns(row, _ID + _NAME_OR_ID))
    )


def _students(table: Table, header: Row) -> Iterator[tuple[Student, str]]:
    titles = header.cells
    rows = list(table.below(header))
    is_canvas = bool(find_columns(titles, ["sis login id"]) and find_columns(titles, ["id"]))
    is_worksheet = bool(rows and MOODLE_PARTICIPANT.fullmatch(rows[0].cells[0]))
    name = best_column(table, header, headers.NAME)
    first, last = find_columns(titles, headers.FIRST_NAME), find_columns(titles, headers.LAST_NAME)
    if is_canvas:
        ids = find_columns(titles, ["sis user id", "sis login id", "id"])
    elif is_worksheet or (last and _has_moodle_identity(titles)):
        # Moodle leaves `ID number` empty for some students or for all.
        ids = find_columns(titles, headers.STUDENT_NUMBER + headers.LOGIN + headers.EMAIL)
        ids += [0] if is_worksheet else []
    else:
        # `student` heads ids in some files and names in others.
        unclear = find_columns(titles, _NAME_OR_ID)
        holds_ids = name or last or any(re.search(r"\d", row.first(unclear)) for row in rows)
        order = (*headers.STUDENT_NUMBER, "id", *_NAME_OR_ID, *_ID) if holds_ids else _ID + _NAME_OR_ID
        ids = best_column(table, header, order)
    name = name or [column for column in find_columns(titles, _NAME_OR_ID) if column not in ids]

    dropped = _grade_columns(titles, rows, is_canvas, is_worksheet) | {*name, *first, *last}
    if not is_canvas:
        dropped |= set(ids) - set(find_columns(titles, _LMS_IDENTITY)) - ({0} if is_worksheet else set())
    kept = [column for column, title in enumerate(titles) if title and column not in dropped]
    for row in rows:
        student = Student(
            row.first(ids),
            " ".join((row.first(name) or full_name(row.first(first), row.first(last))).split()),
            {titles[column]: row.cells[column] for column in kept},
        )
        if not (is_canvas and _is_canvas_furniture(student)):
            yield student, table.place(row.number)


def _has_moodle_identity(titles: Sequence[str]) -> bool:
    return bool(find_columns(titles, ["id number", "id号", "电子邮件地址"])) and not find_columns(
        titles, ["id"]
    )


def full_name(first: str, last: str) -> str:
    return last + first if _CHINESE.fullmatch(last + first) else f"{first} {last}".strip()


def _grade_columns(
    titles: Sequence[str], rows: Sequence[Row], is_canvas: bool, is_worksheet: bool
) -> set[int]:
    if is_worksheet:
        identity = find_columns(titles, (*headers.STUDENT, "group", "小组"))
        return set(range(1, len(titles))) - set(identity)
    pattern = _CANVAS_GRADE if is_canvas else _MOODLE_GRADE
    columns = {column for column, title in enumerate(titles) if pattern.search(fold(title))}
    for row in rows[:2]:
        if header_key(row.cells[0]) == "pointspossible":
            columns |= {column for column, cell in enumerate(row.cells) if cell}
    return columns


def _is_canvas_furniture(student: Student) -> bool:
    """The posting-policy row, the Points Possible row and the Student View account."""
    if not student.id:
        return header_key(student.name) in ("", "pointspossible")
    return student.name in ("Student, Test", "Test Student") and not column_of(student, ["sis user id"])


def _check_id(student: Student, place: str) -> None:
    if not student.id:
        who = repr(student.name) if student.name else "this row"
        raise ExamgenError(f"{place}: {who} has no id. Fill it in, or delete the row.")
    if _ROUNDED_ID.fullmatch(student.id):
        raise ExamgenError(
            f"{place}: a spreadsheet has rounded the id to {student.id}, and its digits are lost. "
            "Use the file as it was downloaded, or format the column as text and enter the ids again."
        )
    if len(student.id) > _LONGEST_ID or not student.id.isprintable():
        raise ExamgenError(
            f"{place}: the id {student.id[:40]!r} holds a line break or an invisible character, "
            f"or is longer than {_LONGEST_ID} characters."
        )
