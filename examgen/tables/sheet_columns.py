"""Which columns of an answer sheet say who answered, and which hold the answers."""

import re
from collections.abc import Collection, Container, Sequence
from dataclasses import dataclass

from examgen.errors import ExamgenError, naming
from examgen.tables import headers
from examgen.tables.hand_in_times import columns_of_times
from examgen.tables.headers import find_columns, fold, is_footer, named_part
from examgen.tables.person_names import NameColumns, name_columns
from examgen.tables.table import Table, TableRow, best_column, column_counts

_MARKS = "score|points|feedback|commentaires|得分|分数|点数|反馈"
_MARKING = re.compile(rf"^({_MARKS}) ?- |\[({_MARKS})\]$")
# Forms repeat a title in its score and feedback columns, beside a word in the owner's language.
_REPEATED_TITLE = (re.compile(r"[^\[\]]{1,25}? - (.+)"), re.compile(r"(.+) \[[^\[\]\d]{1,25}\]"))
_ASKS_STUDENT = re.compile(
    r"\bstudent[ '’s_-]*(id|number|no|nummer)\b|\bmatr[ií][ck]|\byour id\b|\[id\]|学号|學號|考号"
    r"|numéro (d.)?étudiant|número de (estudiante|alumno|aluno)|(nr|numer) (albumu|indeksu)"
)
_ASKS_PAPER = re.compile(r"\bpaper[ '’s_-]*code\b|\[paper\]|试卷(编号|代码|号)")
_ASKS_NAME = re.compile(r"\byour (full )?name\b|姓名")
_FORM_COLUMNS = (*headers.FORM_START, "completion time", "提交答卷时间")
_RESEMBLES_PART = re.compile(r"(q|question |problem )?\d+ ?[(.]?[a-z]\b|q\d|第\d+题|.*\[q\d")


@dataclass(frozen=True)
class IdentityColumns:
    """For each field, the columns to try in turn."""

    student: list[int]
    paper: list[int]
    time: list[int]
    names: NameColumns

    def student_of(self, row: TableRow) -> str:
        for column in self.student:
            if row.cells[column] not in ("", "anonymous"):
                return row.cells[column]
        return ""

    def name_of(self, row: TableRow) -> str:
        return self.names.of(row)

    def is_answers(self, row: TableRow, parts: Collection[int]) -> bool:
        """Whether the row names someone, or holds answers and is not a line of totals."""
        if self.student_of(row) or row.first(self.paper):
            return True
        label = "" if 0 in parts or 0 in self.names.all else row.cells[0]
        return bool(row.first(parts)) and not is_footer(label)

    def summarise(self, table: Table, titles: Sequence[str], rows: Sequence[TableRow], answers: str) -> None:
        """Say what was read. `answers` tells how they are laid out."""
        students = {self.student_of(row) or row.first(self.paper): row for row in rows}
        students.pop("", None)
        sources = [
            next(column for column in self.student + self.paper if row.cells[column] == student)
            for student, row in students.items()
        ]
        ids = [f"ids from {column_counts(titles, sources)}"] if sources else []
        times = [
            f"times from {titles[column][:40]!r}" for column in self.time if table.hints.dates != "ignore"
        ]
        table.summarise(len(students) or min(len(rows), 1), [*ids, *times, answers], map(self.name_of, rows))


def without_marking(titles: Sequence[str]) -> list[str]:
    """The titles, with a form's score and feedback columns made untitled."""
    folded = [fold(title) for title in titles]
    present = set(folded)

    def is_marking(title: str) -> bool:
        repeats = (match[1] for pattern in _REPEATED_TITLE if (match := pattern.fullmatch(title)))
        return bool(_MARKING.search(title)) or any(repeat in present for repeat in repeats)

    return ["" if is_marking(plain) else title for title, plain in zip(titles, folded, strict=True)]


def student_columns(table: Table, titles: Sequence[str]) -> list[int]:
    """The id that was asked for, then logins and emails. A form's own counter is never an id."""
    # Microsoft Forms starts with ID, two times and Email in any language, and numbers a clashing title.
    starts_like_form = find_columns(titles[:4], ["id", *headers.EMAIL]) == [0, 3]
    is_form = find_columns(titles, _FORM_COLUMNS) or (
        starts_like_form and any("[q" in fold(t) for t in titles)
    )
    own = ("id2",) if is_form else ("id", "user id")
    asked = (
        table.chosen_column(titles, "id_column")
        or find_columns(titles, (*headers.STUDENT_NUMBER, *headers.NAME_OR_ID))
        or _asking(titles, _ASKS_STUDENT)
        or find_columns(titles, own)
    )
    return asked[:1] + find_columns(titles, (*headers.LOGIN, *headers.EMAIL, "email2"))


def paper_columns(titles: Sequence[str]) -> list[int]:
    return (find_columns(titles, headers.PAPER) or _asking(titles, _ASKS_PAPER))[:1]


def identity_columns(table: Table, header: TableRow) -> IdentityColumns:
    titles = without_marking(header.cells)
    student = student_columns(table, titles)
    rows = list(table.below(header))
    if student:
        student[:1] = best_column(table, header, [titles[student[0]]]) or student[:1]
    if (
        not table.chosen_column(titles, "id_column")
        and len(numbers := find_columns(titles, headers.STUDENT_NUMBER)) > 1
    ):
        student[0] = max(numbers, key=lambda c: sum(row.cells[c] in table.hints.enrolled for row in rows))
    names = name_columns(table, titles, taken=student)
    if not table.hints.name_column:
        names = names._replace(
            whole=names.whole + find_columns(titles, ["name2"]) + _asking(titles, _ASKS_NAME)
        )
    return IdentityColumns(student, paper_columns(titles), _time_column(titles, rows), names)


def _time_column(titles: Sequence[str], rows: Sequence[TableRow]) -> list[int]:
    """Find the column of hand-in times.

    In any language, Google's forms begin with the time, and Microsoft's with a counter, the start and the end.
    """
    if named := find_columns(titles, headers.TIME):
        return (columns_of_times(rows, named) or named)[:1]
    leading = [column for column, title in enumerate(titles[:3]) if not named_part(title)]
    found = columns_of_times(rows, leading)
    return found[-1:] if found in ([0], [1, 2]) else []


def part_columns(
    table: Table, header: TableRow, part_ids: Container[str], notes: list[str]
) -> dict[str, int]:
    columns: dict[str, int] = {}
    ignored = []
    for column, title in enumerate(without_marking(header.cells)):
        part = named_part(title)
        if part is None or part not in part_ids:
            if part or _RESEMBLES_PART.match(fold(title)):
                ignored.append(repr(title))
        elif columns.setdefault(part, column) != column:
            earlier = columns[part]
            raise ExamgenError(
                f"{table.place(header.number)}: columns {earlier + 1} ({header.cells[earlier]!r}) "
                f"and {column + 1} ({title!r}) are both part {part}. Keep one of them."
            )
    notes += naming(f"{table.name}: columns that name no part of this exam were ignored", ignored)
    return columns


def _asking(titles: Sequence[str], question: re.Pattern[str]) -> list[int]:
    return [
        column
        for column, title in enumerate(titles)
        if question.search(fold(title)) and not named_part(title)
    ]
