"""The gradebook."""

from collections.abc import Sequence
from pathlib import Path

from examgen.exam.exam import Exam
from examgen.results.counting import counted
from examgen.results.grader import Result
from examgen.tables.writer import Cell, write_table


def write_gradebook(folder: Path, exam: Exam, sittings: Sequence[Result]) -> list[Path]:
    """A row per student, for the sitting that counts; after a resit, also a file with every sitting."""
    results = counted(exam, sittings)
    tables = dict.fromkeys(("gradebook.xlsx", "gradebook.csv"), mark_rows(exam, results))
    if len(results) < len(sittings):
        tables["sittings.csv"] = mark_rows(exam, sittings)
    else:
        (folder / "sittings.csv").unlink(missing_ok=True)
    for name, rows in tables.items():
        write_table(folder / name, rows)
    return [folder / name for name in tables]


def mark_rows(exam: Exam, results: Sequence[Result]) -> list[Sequence[Cell]]:
    """Whoever did not sit has empty cells, not zeros."""
    header = ["student", "name", "sitting", "paper", "status", "score", "out_of", *exam.parts]
    rows: list[Sequence[Cell]] = [[*header, "late_penalty", "cap", "to_review", "flags"]]
    for result in results:
        who: list[Cell] = [
            result.student.id,
            result.student.name,
            result.sitting,
            result.paper,
            result.status,
        ]
        points: list[Cell] = [None if mark.reason == "dropped" else mark.points for mark in result.marks]
        pending = " ".join(mark.part for mark in result.marks if mark.review and result.status == "marked")
        flags = "; ".join(" ".join((flag.kind, flag.classmate, *flag.parts)) for flag in result.flags)
        remarks: list[Cell] = [result.penalty or None, result.cap, pending or None, flags or None]
        rows.append([*who, result.score, result.out_of, *(points or [None] * len(exam.parts)), *remarks])
    return rows
