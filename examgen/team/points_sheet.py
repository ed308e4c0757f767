"""Points from a spreadsheet that has a row per student and a column per question."""

import re
from collections.abc import Sequence
from string import ascii_lowercase

from examgen.errors import ExamgenError, suggestion
from examgen.exam.exam import Exam
from examgen.results.decisions import POINTS_SHEET, Override
from examgen.results.result import Result
from examgen.tables.headers import STUDENT, find_columns, fold, named_part
from examgen.tables.table import Table, best_column
from examgen.tables.writer import Cell
from solvers.values import Refusal, exact

USUAL_REASON = "Marked by the teacher."
_OUT_OF = re.compile(r"(/ ?[\d.]+|[(\[]/?[\d.]+[)\]])$")


def read_points(text: str) -> float | None:
    """Read a number as people type it. An empty text gives None."""
    try:
        return float(exact(fold(text).replace(",", ".").replace("−", "-"))) if text.strip() else None
    except Refusal as refusal:
        raise ExamgenError(f"{refusal}.") from None


def blank_rows(exam: Exam, results: Sequence[Result]) -> list[Sequence[Cell]]:
    """Give a sheet to fill in, with a column for each part that is marked by hand."""
    parts = [part for part in exam.parts.values() if part.kind.by_hand]
    if not parts:
        raise ExamgenError("No part of this exam is marked by hand. `working = 2` gives a problem one.")
    header = ["student", "name", "sitting", *(f"Q{part.id} ({part.points:g} points)" for part in parts)]
    sat = (result for result in results if result.marks)
    return [header, *([r.student.id, r.student.name, r.sitting, *[None] * len(parts)] for r in sat)]


def _named(title: str) -> str | None:
    return named_part(_OUT_OF.sub("", fold(title)))


def _is_header(cells: list[str]) -> bool:
    return bool(find_columns(cells, STUDENT)) and any(map(_named, cells))


def read_points_sheet(exam: Exam, tables: Sequence[Table]) -> list[Override]:
    """Make an override of each cell that is filled in."""
    found = [(table, header) for table in tables if (header := table.find_header(_is_header))]
    if not found:
        raise tables[0].lacks(
            "a column for the student and one for each question, or else with part and points"
        )
    overrides = []
    for table, header in found:
        who, sittings = best_column(table, header, STUDENT), best_column(table, header, ["sitting"])
        parts = _parts(exam, table, header.number, header.cells)
        seen: set[tuple[str, str, str]] = set()
        for row in table.below(header):
            for column, part in parts.items():
                place = f"{table.place(row.number)}, column {header.cells[column]!r}"
                try:
                    points, sitting = read_points(row.cells[column]), read_points(row.first(sittings))
                except ExamgenError as error:
                    raise ExamgenError(f"{place}: {error}") from None
                if points is None:
                    continue
                if (cell := (row.first(who), row.first(sittings), part)) in seen:
                    raise ExamgenError(
                        f"{place}: an earlier row has points for {row.first(who)} too. Keep one."
                    )
                seen.add(cell)
                made = Override(
                    row.first(who), part, points, USUAL_REASON, int(sitting) if sitting else None, place
                )
                overrides.append(made._replace(source=POINTS_SHEET))
    return overrides


def _parts(exam: Exam, table: Table, number: int, titles: Sequence[str]) -> dict[int, str]:
    """Find the part that each column names. A problem's bare number means its one part that is marked by hand."""
    parts: dict[int, str] = {}
    for column, title in enumerate(titles):
        if not (name := _named(title)):
            continue
        by_hand = [
            p.id for p in exam.parts.values() if p.kind.by_hand and p.id.rstrip(ascii_lowercase) == name
        ]
        if name not in exam.parts and len(by_hand) != 1:
            hint = (
                f" Give {' and '.join(by_hand)} a column each." if by_hand else suggestion(name, exam.parts)
            )
            raise ExamgenError(f"{table.place(number)}: the column {title!r} names no one part.{hint}")
        part = name if name in exam.parts else by_hand[0]
        if part in parts.values():
            raise ExamgenError(f"{table.place(number)}: two columns hold the points of {part}. Keep one.")
        parts[column] = part
    return parts
