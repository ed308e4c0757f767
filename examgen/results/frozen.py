"""Marks that have been released, and so no longer follow the rules or the code."""

import json
from typing import NamedTuple

from examgen.marking.marks import Mark
from examgen.record.connection import Record, to_json
from examgen.record.submissions import Seat, has_written


class Script(NamedTuple):
    """A sitting's automatic marks; none if nothing was handed in."""

    paper: str
    handed_in: str
    """Empty unless the time is the student's own."""
    marks: list[Mark]
    penalty: float = 0


def freeze(record: Record, seat: Seat, script: Script) -> None:
    marks = to_json([mark.to_json() for mark in script.marks])
    values = (seat.student.id, seat.sitting, script.paper, script.handed_in, script.penalty, marks)
    record.db.execute("REPLACE INTO released VALUES (?, ?, ?, ?, ?, ?)", values)


def frozen(record: Record, seat: Seat) -> Script | None:
    query = "SELECT paper, handed_in, marks, penalty FROM released WHERE student = ? AND sitting = ?"
    row = record.db.execute(query, (seat.student.id, seat.sitting)).fetchone()
    return Script(row[0], row[1], [Mark(*mark) for mark in json.loads(row[2])], row[3]) if row else None


def came_after_release(record: Record, seat: Seat) -> bool:
    """Whether a sitting was released with nothing written, and has answers now."""
    script = frozen(record, seat)
    return bool(script and not any(mark.typed for mark in script.marks) and has_written(record, seat))


def is_released(record: Record, seat: Seat | None = None) -> bool:
    """For this seat, or for anyone. A late student's or a resit's marks need a release of their own."""
    if seat is None:
        return bool(record.db.execute("SELECT 1 FROM released").fetchone())
    query = "SELECT 1 FROM released WHERE student = ? AND sitting = ?"
    return bool(record.db.execute(query, (seat.student.id, seat.sitting)).fetchone())
