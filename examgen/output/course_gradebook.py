"""Merges exams into a course's gradebook."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from examgen.errors import ExamgenError
from examgen.exam.student import Student, distinct_keys, id_key, is_same_person
from examgen.record.candidates import unmasked
from examgen.record.connection import Record
from examgen.results.classroom import mark_class
from examgen.results.ledger import Ledger
from examgen.results.result import Result, counted
from examgen.tables.writer import Cell, write_table


class Component(NamedTuple):
    """Exams that share a weight equally, such as all the homework."""

    folders: Sequence[Path | str]
    weight: float = 1


class CourseTotal(NamedTuple):
    student: Student
    total: float | None
    """In percent; None for someone who sat nothing."""
    results: dict[Path, Result]
    dropped: list[Path]


def combine(
    components: Sequence[Component], out: Path | str, *, drop_lowest: int = 0, same: Collection[str] = ()
) -> list[CourseTotal]:
    """An absence counts as 0. An excused exam is left out, and the others take up its weight.

    The `drop_lowest` worst of each component are left out too, as long as one remains.
    `same` are the ids of students who go by different names in different exams.
    """
    groups = [([Path(folder) for folder in folders], weight) for folders, weight in components]
    folders = [folder for group, _ in groups for folder in group]
    if len({folder.resolve() for folder in folders}) < len(folders):
        raise ExamgenError("An exam's folder is named twice.")
    if not all(0 < weight < 1e6 for _, weight in groups):
        raise ExamgenError("Every weight must be a positive number.")
    people = _people(folders, set(map(id_key, same)))
    totals = [_total(student, results, groups, drop_lowest) for student, results in people.values()]
    names = {
        f: f.name if sum(f.name == other.name for other in folders) == 1 and f.name else str(f)
        for f in folders
    }
    rows: list[Sequence[Cell]] = [
        ["student", "name", *(f"{name} (%)" for name in names.values()), "total (%)", "dropped", "to_review"]
    ]
    for student, total, results, dropped in totals:
        pending = [names[f] for f, r in results.items() if r.pending]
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
    return totals


def _people(folders: Sequence[Path], renamed: set[str]) -> dict[str, tuple[Student, dict[Path, Result]]]:
    people: dict[str, tuple[Student, dict[Path, Result]]] = {}
    for folder in folders:
        with Record(folder) as record:
            results = counted(record.exam, mark_class(Ledger(record)))
        students = [unmasked(result.student) for result in results]
        keys = distinct_keys(students)
        for student, result in zip(students, results, strict=True):
            known, own = people.setdefault(keys[student.id], (student, {}))
            if not is_same_person(known, student) and id_key(student.id) not in renamed:
                raise ExamgenError(
                    f"The id {student.id!r} is {student.name} in {folder}, but {known.name} before. "
                    f"If that is one student under two names, add --same {student.id}."
                )
            people[keys[student.id]] = replace(known, name=student.name or known.name), own | {folder: result}
    return people


def _percent(result: Result | None) -> float:
    return 100 * (result.score or 0) / result.out_of if result and result.out_of else 0


def _cell(result: Result | None) -> Cell:
    if result is None:
        return "not enrolled"
    return round(_percent(result), 2) if result.status == "marked" else result.status


def _total(
    student: Student, results: dict[Path, Result], groups: Sequence[tuple[list[Path], float]], drop: int
) -> CourseTotal:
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
    return CourseTotal(student, round(earned / weights, 2) if sat else None, results, dropped)
