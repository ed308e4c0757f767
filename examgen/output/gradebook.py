"""The gradebook."""

from collections.abc import Sequence

from examgen.exam.exam import Exam
from examgen.results.result import Result, counted
from examgen.scores import rounded_score
from examgen.tables.writer import Cell


def gradebook_tables(exam: Exam, sittings: Sequence[Result]) -> dict[str, list[Sequence[Cell]]]:
    """Give each file's rows: one per student, for the sitting that counts, and after a resit one per sitting."""
    results = counted(exam, sittings)
    tables = dict.fromkeys(("gradebook.xlsx", "gradebook.csv"), mark_rows(exam, results))
    return tables | {"sittings.csv": mark_rows(exam, sittings) if len(results) < len(sittings) else []}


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
        points: list[Cell] = [
            None if mark.reason == "dropped" else rounded_score(mark.points) for mark in result.marks
        ]
        pending = " ".join(mark.part for mark in result.pending)
        flags = "; ".join(" ".join((flag.kind, flag.classmate, *flag.parts)) for flag in result.flags)
        remarks: list[Cell] = [result.penalty or None, result.cap, pending or None, flags or None]
        rows.append(
            [
                *who,
                result.score and rounded_score(result.score),
                result.out_of,
                *(points or [None] * len(exam.parts)),
                *remarks,
            ]
        )
    return rows
