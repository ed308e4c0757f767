"""The gradebook."""

from collections.abc import Sequence
from pathlib import Path

from examgen.exam.exam import Exam
from examgen.exchange.table_writer import Cell, write_table
from examgen.marking.grader import Result


def write_gradebook(folder: Path, exam: Exam, results: Sequence[Result]) -> list[Path]:
    """One row per student and sitting. Whoever did not sit has empty cells, not zeros."""
    header = [
        "student",
        "name",
        "sitting",
        "paper",
        "status",
        "score",
        "out_of",
        *exam.parts,
        "to_review",
        "flags",
    ]
    rows: list[Sequence[Cell]] = [header]
    for result in results:
        points: list[Cell] = [None if mark.reason == "dropped" else mark.points for mark in result.marks]
        flags = "; ".join(" ".join((flag.kind, flag.classmate, *flag.parts)) for flag in result.flags)
        who: list[Cell] = [
            result.student.id,
            result.student.name,
            result.sitting,
            result.paper,
            result.status,
        ]
        pending = " ".join(mark.part for mark in result.marks if mark.review)
        rows.append(
            [*who, result.score, result.out_of, *(points or [None] * len(exam.parts)), pending, flags]
        )
    paths = [folder / "gradebook.xlsx", folder / "gradebook.csv"]
    for path in paths:
        write_table(path, rows)
    return paths
