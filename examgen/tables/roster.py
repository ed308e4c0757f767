"""Reading a class list: typed by hand, or as an LMS or a registrar exports it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from examgen.errors import ExamgenError
from examgen.exam.student import Student, id_key
from examgen.tables import headers
from examgen.tables.headers import find_columns, fold, header_key, is_footer
from examgen.tables.hints import NO_HINTS, Hints
from examgen.tables.reader import read_tables
from examgen.tables.roster_columns import ID_HEADERS, MOODLE_PARTICIPANT, RosterColumns, roster_columns
from examgen.tables.table import Table, TableRow, column_counts

_ROUNDED_ID = re.compile(r"\d([.,]\d+)?e\+\d+|\d[.,]\d+e\d+", re.IGNORECASE)
_PROSE = re.compile(r"[\s:：\u3400-\u9fff]")
_NOT_A_NAME = re.compile(r"^\W*$|[:：]|^\d{1,4}\b|^\d+年|__")
_LONGEST_ID = 200
_MOST_NAMED = 5
MOST_ROWS = 100_000


@dataclass
class Roster:
    students: list[Student] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    """What was read and what was passed over, for the teacher to check."""
    titles: list[str] = field(default_factory=list)


def read_roster(path: Path, hints: Hints = NO_HINTS) -> Roster:
    """Read the students of every tab that has an id column, in the file's order."""
    tables = read_tables(path, hints)
    if sum(len(table.rows) for table in tables) > MOST_ROWS:
        raise ExamgenError(f"{path.name} has more than {MOST_ROWS:,} rows, the limit for a roster.")
    found = [(table, header) for table in tables if (header := _find_header(table))]
    if not found:
        error = tables[0].lacks("a column of student ids, headed 'id' or '学号'")
        raise ExamgenError(f"{error} Add such a header, or name the column with --id-column.")
    roster = Roster()
    seen: dict[str, tuple[Student, str]] = {}
    for table, header in found:
        for student, place in _students(*_one_under_another(table, _with_second_row(table, header)), roster):
            _check_id(student, place)
            # A record of format 1 may hold both 7 and 007.
            key = f" {student.id}" if student.id in hints.enrolled else id_key(student.id)
            first, first_place = seen.setdefault(key, (student, place))
            if first is not student:
                other = f" as {first.id!r} (letter case and leading zeros do not count)"
                spelling = "" if first.id == student.id else other
                raise ExamgenError(
                    f"{place}: the id {student.id!r} is also in {first_place}{spelling}. "
                    "Each student needs an id of their own."
                )
    if not seen:
        raise ExamgenError(f"{path.name} has a header but no students.")
    roster.students = [student for student, _ in seen.values()]
    return roster


def column_of(student: Student, synonyms: Iterable[str]) -> str:
    """The student's first filled roster cell under one of these headers."""
    return TableRow(0, list(student.columns.values())).first(find_columns(list(student.columns), synonyms))


def identities(student: Student) -> list[str]:
    """All that a student may be called in an answer file: the id, then numbers, logins and emails."""
    cells = list(student.columns.values())
    columns = find_columns(list(student.columns), headers.STUDENT_NUMBER + headers.LOGIN + headers.EMAIL)
    return list(dict.fromkeys(filter(None, [student.id, *(cells[column] for column in columns)])))


def with_columns_from(students: Sequence[Student], export: Sequence[Student]) -> list[Student]:
    """Those of the students whom a later LMS export has, by id, login or email, with its columns added."""
    known = {id_key(identity): other for other in export for identity in identities(other)}
    merged = []
    for student in students:
        other = next((known[key] for key in map(id_key, identities(student)) if key in known), None)
        # A participant number holds for one assignment only, so an earlier one must not survive.
        own = {key: cell for key, cell in student.columns.items() if not MOODLE_PARTICIPANT.fullmatch(cell)}
        if other:
            merged.append(replace(student, columns=own | other.columns))
    return merged


def _find_header(table: Table) -> TableRow | None:
    """Find the header row.

    A title such as "Email | the teacher's address" also names an id column, so prefer one with names.
    """
    chosen = table.find_header(lambda row: table.chosen_column(row, "id_column"))
    if chosen or table.hints.id_column:
        return chosen
    names = headers.NAME + headers.LAST_NAME + headers.NAME_OR_ID
    return table.find_header(lambda row: find_columns(row, ID_HEADERS) and find_columns(row, names)) or (
        table.find_header(lambda row: find_columns(row, ID_HEADERS + headers.NAME_OR_ID))
    )


def _with_second_row(table: Table, header: TableRow) -> TableRow:
    """Join a header with the row below, if that heads the names.

    Under a merged title such as "Student details", the names' own header stands one row down.
    """
    second = next(table.below(header), header)
    names = find_columns(second.cells, headers.NAME + headers.FIRST_NAME + headers.LAST_NAME)
    if not names or second.first(find_columns(header.cells, headers.STUDENT) or [0]):
        return header
    return TableRow(
        second.number, [lower or upper for upper, lower in zip(header.cells, second.cells, strict=True)]
    )


def _one_under_another(table: Table, header: TableRow) -> tuple[Table, TableRow, list[TableRow]]:
    """Stack the blocks of a list that is laid out for print, where they stand side by side."""
    rows = list(table.below(header))
    titles = header.cells
    width = next((at for at in range(2, len(titles)) if titles[at] and titles[at] == titles[0]), len(titles))
    starts = range(0, len(titles), width)
    if any(title not in ("", titles[at % width]) for at, title in enumerate(titles)):
        return table, header, rows
    blocks = (
        TableRow(n, (cells[at : at + width] + [""] * width)[:width]) for at in starts for n, cells in rows
    )
    return table, TableRow(header.number, titles[:width]), [row for row in blocks if any(row.cells)]


def _students(
    table: Table, header: TableRow, rows: list[TableRow], roster: Roster
) -> Iterator[tuple[Student, str]]:
    """Yield each student and their place, then add to the roster's notes."""
    titles = header.cells
    if find_columns(titles, ["org defined id", "end-of-line indicator"]) or _ends_with_hash(rows):
        # Brightspace puts # before ids, to keep their zeros in a spreadsheet.
        issued = table.hints.enrolled
        rows = [TableRow(n, [c if c in issued else c.removeprefix("#") for c in cells]) for n, cells in rows]
    columns = roster_columns(table, header, rows)
    ids = [id for row in rows if (id := row.first(columns.ids)) and not is_footer(id)]
    ids_are_prose = 2 * sum(bool(_PROSE.search(id)) for id in ids) > len(ids)
    taken, skipped = [], []
    for row in rows:
        student = Student(
            row.first(columns.ids), columns.names.of(row), {titles[c]: row.cells[c] for c in columns.kept}
        )
        if columns.is_canvas and _is_canvas_furniture(student):
            continue
        if _is_furniture(student, ids_are_prose):
            skipped.append(row)
        else:
            taken.append(row)
            yield student, table.place(row.number)
    roster.titles += titles
    roster.notes += _notes(table, titles, columns, taken, skipped)


def _ends_with_hash(rows: Sequence[TableRow]) -> bool:
    return all(row.cells[-1] == "#" for row in rows)


def _is_furniture(student: Student, ids_are_prose: bool) -> bool:
    """Say whether a row is a second header, a count, a line to sign or a title. An id beside a name is none."""
    if find_columns([student.id], ID_HEADERS) and (not student.name or headers.is_known_header(student.name)):
        return True
    if student.id.endswith("_previewuser") or header_key(student.name) == "pointspossible":
        return True
    is_prose = bool(_PROSE.search(student.id)) and not ids_are_prose
    if _NOT_A_NAME.search(student.name):
        return is_prose or is_footer(student.id) or not (student.id or "@" in "".join(identities(student)))
    if student.id:
        return is_prose and is_footer(student.id)
    # Page and Count are also names.
    return is_footer(student.name) and not re.fullmatch(r"[a-z ,.'-]+", fold(student.name))


def _notes(
    table: Table,
    titles: Sequence[str],
    columns: RosterColumns,
    taken: Sequence[TableRow],
    skipped: Sequence[TableRow],
) -> Iterator[str]:
    ids = column_counts(titles, (next(c for c in columns.ids if row.cells[c]) for row in taken))
    named = " and ".join(repr(titles[column]) for column in columns.names.whole or columns.names.all)
    names = f"names from {named}" if named else "no names (--name-column names their column)"
    if taken:
        table.summarise(len(taken), [f"ids from {ids}", names], map(columns.names.of, taken))
        yield from table.summaries
    if skipped:
        shown = (
            f"{number} ({next(filter(None, cells), '')[:30]})" for number, cells in skipped[:_MOST_NAMED]
        )
        more = f" and {len(skipped) - _MOST_NAMED} more" if len(skipped) > _MOST_NAMED else ""
        yield f"Passed over, as no student: row {', '.join(shown)}{more}."
    if columns.may_list_staff:
        yield (
            "Moodle's participants list includes teachers, and each gets a paper. To leave them out, "
            "filter it by the role Student before downloading, or use Grades > Export."
        )


def _is_canvas_furniture(student: Student) -> bool:
    """The posting-policy row, the Points Possible row and the Student View account."""
    if not student.id:
        return True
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
