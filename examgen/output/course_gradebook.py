"""Merges exams into a course's gradebook."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from examgen.analysis.breakdown import Breakdown
from examgen.errors import ExamgenError
from examgen.exam.student import Student, distinct_keys, id_key, is_same_person
from examgen.record.candidates import unmasked
from examgen.record.connection import Record
from examgen.results.classroom import mark_class
from examgen.results.ledger import Ledger
from examgen.results.result import Result, counted
from examgen.scores import rounded_score
from examgen.tables.writer import Cell, write_table, write_workbook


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
    attainment: dict[str, float]
    """By outcome: the share that they earned of what its problems could add to the total."""


def combine(
    components: Sequence[Component], out: Path | str, *, drop_lowest: int = 0, same: Collection[str] = ()
) -> list[CourseTotal]:
    """Write a course's gradebook, with each student's weighted total.

    An absence counts as 0. An excused exam is left out, and the others take up its weight.

    The `drop_lowest` worst of each component are left out too, as long as one remains.
    `same` are the ids of students who go by different names in different exams.
    """
    groups = [([Path(folder) for folder in folders], weight) for folders, weight in components]
    folders = [folder for group, _ in groups for folder in group]
    if len({folder.resolve() for folder in folders}) < len(folders):
        raise ExamgenError("An exam's folder is named twice.")
    if not all(0 < weight < 1e6 for _, weight in groups):
        raise ExamgenError("Every weight must be a positive number.")
    breakdowns = {}
    for folder in folders:
        with Record(folder) as record:
            breakdowns[folder] = Breakdown(record.exam)
    people = _people(folders, set(map(id_key, same)))
    totals = [
        _total(student, results, groups, drop_lowest, breakdowns) for student, results in people.values()
    ]
    names = {
        f: f.name if sum(f.name == other.name for other in folders) == 1 and f.name else str(f)
        for f in folders
    }
    outcomes = class_attainment(totals)
    header = [
        "student",
        "name",
        *(f"{name} (%)" for name in names.values()),
        "total (%)",
        "dropped",
        "to_review",
    ]
    rows: list[Sequence[Cell]] = [[*header, *(f"{outcome} (%)" for outcome in outcomes)]]
    for student, total, results, dropped, attainment in totals:
        cells = [_cell(results.get(folder)) for folder in folders]
        pending = [folder for folder, result in results.items() if result.pending]
        lists = ["; ".join(names[folder] for folder in some) for some in (dropped, pending)]
        shares = [rounded_score(100 * attainment[tag]) if tag in attainment else None for tag in outcomes]
        rows.append([student.id, student.name, *cells, total, *lists, *shares])
    path = Path(out)
    if outcomes and path.suffix.lower() == ".xlsx":
        attained: list[Sequence[Cell]] = [(tag, rounded_score(share)) for tag, share in outcomes.items()]
        write_workbook(path, {"course": rows, "attainment": [("outcome", "attainment"), *attained]})
    else:
        write_table(path, rows)
    return totals


def class_attainment(totals: Sequence[CourseTotal]) -> dict[str, float]:
    tags = sorted({tag for total in totals for tag in total.attainment})
    return {tag: fmean(total.attainment[tag] for total in totals if tag in total.attainment) for tag in tags}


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
    return rounded_score(_percent(result)) if result.status == "marked" else result.status


def _total(
    student: Student,
    results: dict[Path, Result],
    groups: Sequence[tuple[list[Path], float]],
    drop: int,
    breakdowns: Mapping[Path, Breakdown],
) -> CourseTotal:
    weights: dict[Path, float] = {}
    dropped: list[Path] = []
    for folders, weight in groups:
        due = [folder for folder in folders if folder not in results or results[folder].status != "excused"]
        due.sort(key=lambda folder: _percent(results.get(folder)))
        cut = max(min(drop, len(due) - 1), 0)
        dropped += due[:cut]
        weights |= {folder: weight / len(due[cut:]) for folder in due[cut:]}
    if not any(result.status == "marked" for result in results.values()):
        return CourseTotal(student, None, results, dropped, {})
    weighted = sum(weight * _percent(results.get(folder)) for folder, weight in weights.items())
    total = weighted / sum(weights.values())
    earned: dict[str, float] = defaultdict(float)
    most: dict[str, float] = defaultdict(float)
    for folder, result in results.items():
        if folder not in weights or not result.out_of:
            continue
        for tag, tally in breakdowns[folder].by_outcome(result).items():
            earned[tag] += weights[folder] * tally.earned / result.out_of
            most[tag] += weights[folder] * tally.out_of / result.out_of
    attainment = {tag: earned[tag] / most[tag] for tag in most if most[tag]}
    return CourseTotal(student, rounded_score(total), results, dropped, attainment)
