"""Merges exams into a course's gradebook."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from examgen.errors import ExamgenError
from examgen.exam.student import Student
from examgen.record.candidates import unmasked
from examgen.record.connection import Record
from examgen.record.links import is_same_person
from examgen.results.classroom import mark_class
from examgen.results.counting import counted
from examgen.results.grader import Result
from examgen.tables.writer import Cell, write_table


class Component(NamedTuple):
    """Exams that share a weight equally, such as all the homework."""

    folders: Sequence[Path | str]
    weight: float = 1


class Standing(NamedTuple):
    student: Student
    total: float | None
    """In percent; None for someone who sat nothing."""
    results: dict[Path, Result]
    dropped: list[Path]


def combine(components: Sequence[Component], out: Path | str, *, drop_lowest: int = 0) -> list[Standing]:
    """An absence counts as 0. An excused exam is left out, and the others take up its weight.

    The `drop_lowest` worst of each component are left out too, as long as one remains.
    """
    groups = [([Path(folder) for folder in folders], weight) for folders, weight in components]
    folders = [folder for group, _ in groups for folder in group]
    if len({folder.resolve() for folder in folders}) < len(folders):
        raise ExamgenError("An exam's folder is named twice.")
    if not all(0 < weight < 1e6 for _, weight in groups):
        raise ExamgenError("Every weight must be a positive number.")
    people: dict[str, tuple[Student, dict[Path, Result]]] = {}
    for folder in folders:
        with Record(folder) as record:
            for result in counted(record.exam, mark_class(record)):
                student = unmasked(result.student)
                known, results = people.setdefault(student.id, (student, {}))
                if not is_same_person(known, student):
                    raise ExamgenError(
                        f"The id {student.id!r} is {student.name} in {folder}, but {known.name} before."
                    )
                results[folder] = result
    standings = [_standing(student, results, groups, drop_lowest) for student, results in people.values()]
    names = {
        f: f.name if sum(f.name == other.name for other in folders) == 1 and f.name else str(f)
        for f in folders
    }
    rows: list[Sequence[Cell]] = [
        ["student", "name", *(f"{name} (%)" for name in names.values()), "total (%)", "dropped", "to_review"]
    ]
    for student, total, results, dropped in standings:
        pending = [
            names[f]
            for f, r in results.items()
            if r.status == "marked" and any(mark.review for mark in r.marks)
        ]
        cells = [_cell(results.get(folder)) for folder in folders]
        rows.append(
            [
                student.id,
                student.name,
                *cells,
                total,
                "; ".join(names[f] for f in dropped),
                "; ".join(pending),
            ]
        )
    write_table(Path(out), rows)
    return standings


def _percent(result: Result | None) -> float:
    return 100 * (result.score or 0) / result.out_of if result and result.out_of else 0


def _cell(result: Result | None) -> Cell:
    if result is None:
        return "not enrolled"
    return round(_percent(result), 2) if result.status == "marked" else result.status


def _standing(
    student: Student, results: dict[Path, Result], groups: Sequence[tuple[list[Path], float]], drop: int
) -> Standing:
    earned = weights = 0.0
    dropped: list[Path] = []
    for folders, weight in groups:
        due = [folder for folder in folders if folder not in results or results[folder].status != "excused"]
        due.sort(key=lambda folder: _percent(results.get(folder)))
        if due:
            cut = min(drop, len(due) - 1)
            dropped += due[:cut]
            earned += weight * sum(_percent(results.get(folder)) for folder in due[cut:]) / len(due[cut:])
            weights += weight
    sat = any(result.status == "marked" for result in results.values())
    return Standing(student, round(earned / weights, 2) if sat else None, results, dropped)
