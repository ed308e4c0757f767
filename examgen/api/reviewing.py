"""Lists what awaits the teacher."""

from pathlib import Path
from typing import NamedTuple

from examgen.documents.explanation import awaiting_review
from examgen.errors import ExamgenError
from examgen.exam.record import Record
from examgen.exchange.table_writer import write_table
from examgen.marking.classroom import mark_class
from examgen.text import restore


class Pending(NamedTuple):
    student: str
    sitting: int
    part: str
    typed: str
    key: str
    why: str
    out_of: float


def review(folder: Path | str, out: Path | str | None = None) -> list[Pending]:
    """`out` is a sheet of the same, with empty columns for points and reason."""
    if out and Path(out).exists():
        raise ExamgenError(f"{out} exists, and may hold your decisions. Name another file.")
    with Record(folder) as record:
        pending = [
            Pending(
                result.student.id,
                result.sitting,
                item.part.id,
                item.mark.typed,
                item.key,
                restore(item.why),
                item.part.points,
            )
            for result, item in awaiting_review(record, mark_class(record))
        ]
    if out:
        write_table(
            Path(out), [[*Pending._fields, "points", "reason"], *([*item, None, None] for item in pending)]
        )
    return pending
