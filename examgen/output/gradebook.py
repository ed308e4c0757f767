"""The gradebook."""

from collections.abc import Callable, Sequence

from examgen.analysis.breakdown import Breakdown, Tallies
from examgen.exam.exam import Exam
from examgen.results.result import Result, counted
from examgen.scores import rounded_score
from examgen.tables.writer import Cell


def gradebook_tables(exam: Exam, sittings: Sequence[Result]) -> dict[str, list[Sequence[Cell]]]:
    """Give each file's rows: one per student, for the sitting that counts, and after a resit one per sitting."""
    results = counted(exam, sittings)
    every_sitting = mark_rows(exam, sittings) if len(results) < len(sittings) else []
    return {"gradebook.csv": mark_rows(exam, results), "sittings.csv": every_sitting}


def mark_rows(exam: Exam, results: Sequence[Result]) -> list[Sequence[Cell]]:
    """Give a header and a row for each result. Whoever did not sit has empty cells, not zeros."""
    header = ["student", "name", "sitting", "paper", "status", "score", "out_of", *exam.parts]
    breakdown = Breakdown(exam)
    problems = [str(problem.number) for problem in exam.problems if len(problem.parts) > 1]
    sums = [
        *(f"problem: {number}" for number in problems),
        *(f"section: {title}" for title in breakdown.sections),
    ]
    rows: list[Sequence[Cell]] = [[*header, "late_penalty", "cap", "to_review", "flags", *sums]]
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
                *_subtotals(result, problems, breakdown.by_problem),
                *_subtotals(result, breakdown.sections, breakdown.by_section),
            ]
        )
    return rows


def _subtotals(result: Result, groups: Sequence[str], tallies_of: Callable[[Result], Tallies]) -> list[Cell]:
    tallies = tallies_of(result) if groups and result.marks else {}
    return [rounded_score(tallies[group].earned) if group in tallies else None for group in groups]
