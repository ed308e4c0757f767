"""Reading students' answers from a table, in whichever layout it arrives."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cache
from pathlib import Path

from examgen.errors import ExamgenError
from examgen.exam.student import id_key
from examgen.tables import headers
from examgen.tables.hand_in_times import hand_in_times
from examgen.tables.headers import find_columns, part_id
from examgen.tables.hints import NO_HINTS, Hints
from examgen.tables.moodle_responses import MoodleAttempt, read_attempts
from examgen.tables.reader import read_tables
from examgen.tables.sheet_columns import (
    identity_columns,
    paper_columns,
    part_columns,
    student_columns,
    without_marking,
)
from examgen.tables.table import Table, TableRow, best_column

_LEFT_BLANK = {"(空)", "(跳过)", "（空）", "（跳过）"}
_LABELS = headers.STUDENT + headers.PAPER + headers.NAME
_LABELLED_ROWS = 200
_GRADEBOOK = ("status", "score", "out_of")
_REVIEW = ("typed", "key", "out_of", "points")
_BY_QUESTION = ["student", "name", "sitting"]
_WITH_POINTS = re.compile(r"Q\w+ \([\d.]+ points\)")


@dataclass(frozen=True)
class SheetRow:
    """One submission."""

    student: str
    """As the file has it: an id, a login or an email, or empty."""
    paper: str
    answers: dict[str, str]
    """Only the parts for which the file has a column or a row."""
    place: str
    time: datetime | None = None
    name: str = ""
    left_out: frozenset[str] = frozenset()
    """With a row per answer: the parts that only other students have a row for."""
    tab: str = ""


@dataclass(frozen=True)
class Sheet:
    """All that a file of answers holds."""

    submissions: list[SheetRow] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    attempts: list[MoodleAttempt] = field(default_factory=list)
    summaries: list[str] = field(default_factory=list)


def read_sheet(
    path: Path, part_ids: Sequence[str], optional: Sequence[str] = (), hints: Hints = NO_HINTS
) -> Sheet:
    """Every submission in the file, repeats included, from every tab that holds answers.

    `optional` are further parts, whose absence is not worth a note.
    """
    tables = read_tables(path, hints)
    sheet = Sheet()
    skipped = []
    for table in tables:
        if (attempts := read_attempts(table, sheet.notes)) is not None:
            sheet.attempts.extend(attempts)
        elif (submissions := _submissions(table, path.stem, {*part_ids, *optional}, sheet.notes)) is not None:
            sheet.submissions.extend(replace(row, tab=table.name) for row in submissions)
        else:
            skipped.append(f"{table.name} was ignored: it has no header row with parts of this exam.")
    if len(skipped) == len(tables):
        examples = ", ".join(part_ids[:3])
        error = tables[0].lacks(f"'student' and the exam's parts ({examples}), or with 'part' and 'answer'")
        raise ExamgenError(f"{error} If the ids stand under another header, name it with --id-column.")
    sheet.notes.extend(skipped)
    sheet.summaries.extend(summary for table in tables for summary in table.summaries)
    present = {part for submission in sheet.submissions for part in submission.answers}
    if present and (missing := [part for part in part_ids if part not in present]):
        sheet.notes.append(f"{path.name} has no column or row for {', '.join(missing)}.")
    if not sheet.submissions and not sheet.attempts:
        sheet.notes.append(f"{path.name} has a header but no answers.")
    return sheet


def _submissions(table: Table, file_stem: str, parts: set[str], notes: list[str]) -> list[SheetRow] | None:
    def count_parts(titles: list[str]) -> int:
        return sum(part_id(title, parts) is not None for title in titles)

    def names_students_and_parts(titles: list[str]) -> bool:
        titles = without_marking(titles)
        return bool(count_parts(titles) and (student_columns(table, titles) or paper_columns(titles)))

    def labels_parts(titles: list[str]) -> bool:
        return not titles[0].isdigit() and part_id(titles[0], parts) is not None

    wide = table.find_header(names_students_and_parts)
    long = table.find_header(
        lambda row: find_columns(row, headers.PART) and find_columns(row, headers.ANSWER)
    )
    for found in filter(None, (wide, long)):
        _refuse_points(table, found.cells)
    # Below a full header, the words "part" and "answer" are only something that a student typed.
    if long and not (wide and wide.number < long.number and sum(map(bool, wide.cells)) > 2):
        return _row_per_answer(table, long, file_stem, parts, notes)
    if sum(labels_parts(row.cells) for row in table.rows[:_LABELLED_ROWS]) > 1 and all(
        not any(row.cells[2:]) for row in table.rows
    ):
        return _row_per_answer(table, TableRow(0, ["part", "answer"]), file_stem, parts, notes)
    if wide:
        return _row_per_student(table, wide, parts, notes)
    # A student's own file may be just a row of parts over a row of answers.
    header = table.find_header(lambda row: 2 * count_parts(row) > sum(map(bool, row)))
    if header and table.rows[-2:-1] == [header] and all(map(headers.is_known_header, _words(header))):
        student, paper, name = _labelled_identity(table.rows[:-2], file_stem)
        rows = _row_per_student(table, header, parts, notes)
        return [replace(row, student=student, paper=paper, name=row.name or name) for row in rows]
    # A sheet of students and papers alone says who sat which.
    header = table.find_header(lambda row: student_columns(table, row) and paper_columns(row))
    return _row_per_student(table, header, parts, notes) if header else None


def _refuse_points(table: Table, titles: list[str]) -> None:
    """Stop at the sheets of marks that examgen writes, since they too name students and parts."""

    def has(names: Sequence[str]) -> bool:
        return all(find_columns(titles, [name]) for name in names)

    if has(_GRADEBOOK):
        raise ExamgenError(
            f"{table.name} is a gradebook: its cells are points, not answers. Nothing was stored."
        )
    questions = list(filter(None, titles[3:]))
    by_question = titles[:3] == _BY_QUESTION and questions and all(map(_WITH_POINTS.fullmatch, questions))
    if has(_REVIEW) or by_question:
        raise ExamgenError(
            f"{table.name} is a sheet of points from `examgen review`, not of answers. Nothing was stored. "
            "Give it to `examgen override DIR --from FILE`."
        )


def _words(header: TableRow) -> list[str]:
    return [cell for cell in header.cells if cell and not cell.isdigit()]


def _answer(cell: str) -> str:
    return "" if cell in _LEFT_BLANK else cell


def _row_per_student(table: Table, header: TableRow, parts: set[str], notes: list[str]) -> list[SheetRow]:
    who = identity_columns(table, header)
    columns = part_columns(table, header, parts, notes)
    rows = [TableRow(number, list(map(_answer, cells))) for number, cells in table.below(header)]
    rows = [row for row in rows if who.is_answers(row, columns.values())]
    count = "1 part" if len(columns) == 1 else f"{len(columns)} parts"
    who.summarise(table, header.cells, rows, f"answers to {count}")
    rivals = [id_key(who.student_of(row)) or row.first(who.paper) for row in rows]
    submissions = []
    for row, time in zip(rows, hand_in_times(table, rows, who.time, rivals, notes), strict=True):
        student, paper = who.student_of(row), row.first(who.paper)
        answers = {part: row.cells[column] for part, column in columns.items()}
        submissions.append(SheetRow(student, paper, answers, table.place(row.number), time, who.name_of(row)))
    return submissions


def _row_per_answer(
    table: Table, header: TableRow, file_stem: str, parts: set[str], notes: list[str]
) -> list[SheetRow]:
    """Read a table with one answer in each row.

    A repeated answer starts a further submission: the student's sheet as it stood after the change.
    """
    who = identity_columns(table, header)
    part_column = best_column(table, header, headers.PART)
    answer_column = best_column(table, header, headers.ANSWER)
    rows = list(table.below(header))
    part_of, folded = cache(lambda label: part_id(label, parts)), cache(id_key)
    named = {(who.student_of(row), row.first(who.paper)) for row in rows} - {("", "")}
    labelled = [row for row in table.rows[:_LABELLED_ROWS] if row != header]
    owner = (*min(named), "") if named else _labelled_identity(labelled, file_stem)
    who.summarise(table, header.cells, rows, "an answer in each row")
    rivals = [(folded(who.student_of(row)), part_of(row.first(part_column))) for row in rows]
    timed = list(zip(hand_in_times(table, rows, who.time, rivals, notes), rows, strict=True))
    if all(time for time, _ in timed):
        timed.sort(key=lambda pair: pair[0] or datetime.min)

    drafts: dict[tuple[str, str], list[_Draft]] = {}
    unknown: dict[str, int] = {}
    for time, row in timed:
        label, answer = row.first(part_column), _answer(row.first(answer_column))
        if (part := part_of(label)) is None:
            if answer and label not in unknown and (named or not find_columns([label], _LABELS)):
                unknown[label] = row.number
            continue
        student, paper = who.student_of(row), row.first(who.paper)
        if not student and not paper:
            if len(named) > 1:
                raise ExamgenError(f"{table.place(row.number)}: this answer has no student. Fill in the id.")
            student, paper = owner[:2]
        history = drafts.setdefault((folded(student), "") if student else ("", paper), [])
        if not history or (paper and history[-1].paper not in ("", paper)):
            history.append(_Draft(student, paper, who.name_of(row) or owner[2], row.number, {}))
        elif part in history[-1].own_parts:
            last = history[-1]
            history.append(replace(last, row=row.number, answers=dict(last.answers), own_parts=set()))
        history[-1].add(part, answer, paper, time)
    notes += [
        f"{table.place(number)}: {label!r} is not a part of this exam, so its rows were ignored."
        for label, number in unknown.items()
    ]
    listed = frozenset(part for history in drafts.values() for draft in history for part in draft.answers)
    return [
        SheetRow(
            d.student, d.paper, d.answers, table.place(d.row), d.time, d.name, listed.difference(d.answers)
        )
        for history in drafts.values()
        for d in history
    ]


@dataclass
class _Draft:
    student: str
    paper: str
    name: str
    row: int
    answers: dict[str, str]
    own_parts: set[str] = field(default_factory=set)
    time: datetime | None = None

    def add(self, part: str, answer: str, paper: str, time: datetime | None) -> None:
        self.answers[part] = answer
        self.own_parts.add(part)
        self.paper = paper or self.paper
        self.time = time


def _labelled_identity(rows: Sequence[TableRow], file_stem: str) -> tuple[str, str, str]:
    """The id, paper and name in a student's own file, from cells such as `ID | s1` or `学号：s1`."""
    labels, values = [], []
    for row in rows:
        for cell, following in zip(row.cells[:10], [*row.cells[1:], ""], strict=False):
            label, *value = re.split("[:：]", cell, maxsplit=1)
            labels.append(label)
            values.append("".join(value).strip() or following)
    found = TableRow(0, ["" if find_columns([value], _LABELS) else value for value in values])
    student, paper, name = (
        found.first(find_columns(labels, synonyms))
        for synonyms in (headers.STUDENT, headers.PAPER, headers.NAME)
    )
    return student or file_stem, paper, name
