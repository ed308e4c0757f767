"""Which columns of a class list hold the ids, the names and an LMS's grades."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from examgen.errors import ExamgenError
from examgen.exam.student import id_key
from examgen.tables import headers
from examgen.tables.headers import NAMES, find_columns, fold, header_key, listed
from examgen.tables.person_names import NameColumns, name_columns
from examgen.tables.table import Table, TableRow, best_column

MOODLE_PARTICIPANT = re.compile(rf"(?:{'|'.join(listed(NAMES['cells']['participant']))})[\s_]*(\d+)")
ID_HEADERS = (*headers.STUDENT_NUMBER, *headers.ID, *headers.LOGIN, *headers.EMAIL, "identifier")

_LMS_IDENTITY = ("sis user id", "org defined id", *headers.MOODLE_NUMBER, *headers.LOGIN, *headers.EMAIL)
_LIKE_AN_ID = re.compile(r"[A-Za-z]{0,4}[-/]?\d{4,}[-/]?[A-Za-z\d]{0,4}")
_DATE = re.compile(r"\d{4}([-/])\d\d?\1\d\d?")
_CANVAS_GRADE = re.compile(r"\(\d+\)$|(current|final|override) (score|points|grade|status)")
_OTHER_GRADE = re.compile(
    r"\((real|percentage|letter|feedback|实数|分数|百分比|字母|反馈)\)$|^last downloaded from|^最后.*下载"  # Moodle
    r"|\] ?\|\d+$"  # Blackboard
    r"| (points grade|weighted grade|scheme symbol|text grade|numerator|denominator)\b|^end-of-line"  # Brightspace
)


@dataclass(frozen=True)
class RosterColumns:
    ids: list[int]
    """To try in turn, since an LMS leaves some students without a number."""
    names: NameColumns
    kept: list[int]
    is_canvas: bool
    may_list_staff: bool


def roster_columns(table: Table, header: TableRow, rows: Sequence[TableRow]) -> RosterColumns:
    titles = header.cells
    is_canvas = bool(find_columns(titles, ["sis login id"]) and find_columns(titles, ["id"]))
    is_worksheet = bool(rows and MOODLE_PARTICIPANT.fullmatch(rows[0].cells[0]))
    grades = _grade_columns(titles, rows, is_canvas, is_worksheet)
    if chosen := table.chosen_column(titles, "id_column"):
        ids = chosen
    elif is_canvas:
        ids = find_columns(titles, ["sis user id", "sis login id", "id"])
    else:
        usual = _usual_ids(table, header, rows, is_worksheet)
        ids = _issued_ids(table, header, rows, usual) or _only_choice(table, header, rows, usual, grades)
    names = name_columns(table, titles, taken=ids)
    if is_canvas and not names.all and titles[0] != "ID":
        names = names._replace(whole=[0])  # Canvas translates this header, but not those of the ids

    dropped = grades | set(names.all)
    # An LMS's identity columns are kept, since its grades go back by them.
    if len(ids) == 1 and not (is_canvas or is_worksheet):
        dropped |= set(ids) - set(find_columns(titles, _LMS_IDENTITY))
    kept = [column for column, title in enumerate(titles) if title and column not in dropped]
    is_participants = "participants" in table.name or find_columns(titles, headers.GROUP) == [len(titles) - 1]
    is_moodle = {*names.first, *names.last} == {0, 1} and bool(find_columns(titles, headers.EMAIL))
    return RosterColumns(ids, names, kept, is_canvas, is_moodle and is_participants and not grades)


def _usual_ids(table: Table, header: TableRow, rows: Sequence[TableRow], is_worksheet: bool) -> list[int]:
    titles = header.cells
    names = name_columns(table, titles, taken=find_columns(titles, headers.NAME_OR_ID))
    from_lms = names.last and find_columns(
        titles, (*_LMS_IDENTITY[: -len(headers.EMAIL)], "电子邮件地址", "電子郵件信箱")
    )
    if is_worksheet or (from_lms and not find_columns(titles, headers.ID)):
        ids = find_columns(titles, headers.STUDENT_NUMBER + headers.LOGIN + headers.EMAIL)
        return [*ids, 0] if is_worksheet else ids
    # `student` heads ids in some files and names in others.
    unclear = find_columns(titles, headers.NAME_OR_ID)
    if names.all or any(re.search(r"\d", row.first(unclear)) for row in rows):
        return best_column(table, header, (*headers.STUDENT_NUMBER, "id", *headers.NAME_OR_ID, *ID_HEADERS))
    return best_column(table, header, ID_HEADERS + headers.NAME_OR_ID)


def _issued_ids(table: Table, header: TableRow, rows: Sequence[TableRow], usual: list[int]) -> list[int]:
    """The column by which the exam already knows these students, so that no one gets a second paper."""
    others = ([column] for column in find_columns(header.cells, (*ID_HEADERS, *headers.NAME_OR_ID)))
    issued = set(map(id_key, table.hints.enrolled))
    counts = [(sum(id_key(row.first(ids)) in issued for row in rows), ids) for ids in (usual, *others)]
    count, ids = max(counts, key=lambda pair: pair[0])
    return ids if count and (ids is usual or 2 * count >= min(len(rows), len(table.hints.enrolled))) else []


def _only_choice(
    table: Table, header: TableRow, rows: Sequence[TableRow], ids: list[int], grades: set[int]
) -> list[int]:
    """Refuse to choose between two student numbers, or an email over what looks like a student number."""
    titles = header.cells
    used = next((column for column in ids if any(row.cells[column] for row in rows)), None)
    if used is None:
        return ids
    students = [row for row in rows if row.cells[used]]
    numbers = find_columns(titles, headers.STUDENT_NUMBER)
    if used in numbers:
        candidates = find_columns(titles, headers.CANDIDATE_NUMBER)
        rivals = [column for column in numbers if column not in candidates and _tells_apart(students, column)]
    elif used in find_columns(titles, headers.LOGIN + headers.EMAIL):
        known = {*grades, *find_columns(titles, (*ID_HEADERS, *headers.OTHER_NUMBER, *headers.GROUP))}
        rivals = [c for c, title in enumerate(titles) if title and c not in known and _holds_ids(students, c)]
    else:
        rivals = []
    for rival in rivals:
        if any(row.cells[rival] != row.cells[used] for row in students):
            one, other = (f"{titles[c]!r} (such as {students[0].cells[c][:40]})" for c in (used, rival))
            raise ExamgenError(
                f"{table.place(header.number)}: the students' ids could be in {one} or in {other}. "
                f'Say which, as in --id-column "{titles[rival]}".'
            )
    return ids


def _tells_apart(rows: Sequence[TableRow], column: int) -> bool:
    cells = [row.cells[column] for row in rows if row.cells[column]]
    return len(set(cells)) == len(cells) > len(rows) / 2


def _holds_ids(rows: Sequence[TableRow], column: int) -> bool:
    cells = (row.cells[column] for row in rows if row.cells[column])
    return _tells_apart(rows, column) and all(_LIKE_AN_ID.fullmatch(c) and not _DATE.match(c) for c in cells)


def _grade_columns(
    titles: Sequence[str], rows: Sequence[TableRow], is_canvas: bool, is_worksheet: bool
) -> set[int]:
    if is_worksheet:
        return set(range(1, len(titles))) - set(find_columns(titles, (*headers.STUDENT, *headers.GROUP)))
    pattern = _CANVAS_GRADE if is_canvas else _OTHER_GRADE
    columns = {column for column, title in enumerate(titles) if pattern.search(fold(title))}
    # In any language, Moodle ends its grade export with the time of the download, after items such as "Quiz (Real)".
    if (
        len(titles) > 5
        and titles[-2].endswith(")")
        and all(re.fullmatch(r"\d{10}", r.cells[-1]) for r in rows)
    ):
        columns |= {len(titles) - 1, *(c for c, title in enumerate(titles) if re.search(r" \(.+\)$", title))}
    for row in rows[:2]:
        if header_key(row.cells[0]) == "pointspossible":
            columns |= {column for column, cell in enumerate(row.cells) if cell}
    return columns
