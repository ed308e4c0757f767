"""What an exam knows that helps to read its class's tables, and the options that it remembers for them."""

from contextlib import suppress
from dataclasses import replace
from datetime import UTC, date, datetime, time
from pathlib import Path
from typing import Literal, TypeAlias

from examgen.errors import ExamgenError
from examgen.record import papers
from examgen.record.candidates import unmasked
from examgen.record.connection import Record
from examgen.tables.headers import is_known_header
from examgen.tables.hints import Hints

Role: TypeAlias = Literal["roster", "sheet"]
"""Each has its own memory, since a form's `ID` is not the roster's."""


def with_exam(hints: Hints, record: Record, role: Role) -> Hints:
    """Add the exam's facts and the remembered options to those that the teacher gave now."""
    # `grade --exam` has revised the exam without storing it yet; a roster is read before the types are loaded.
    settings = record.exam.settings if role == "sheet" else record.settings
    dates = list(settings.times)
    if isinstance(settings.date, date):
        dates.append(datetime.combine(settings.date, time(12), UTC))
    earlier = record.fact(f"{role} options", {})
    # A header of the institution's own, once explained for the roster, means the same in a sheet.
    own = record.fact("roster options", {}).get("id_column", "")
    return replace(
        hints,
        earlier={"id_column": own, **earlier} if own and not is_known_header(own) else earlier,
        enrolled={unmasked(student).id for student in papers.students(record).values()},
        zone=settings.zone,
        exam_dates=tuple(dates),
        due=settings.late.due if settings.late else None,
    )


def roster_hints(hints: Hints, folder: Path, *, afresh: bool) -> Hints:
    """Do as `with_exam` does, for a folder that may hold no exam yet. Starting afresh keeps only the options."""
    with suppress(ExamgenError), Record(folder) as record:
        known = with_exam(hints, record, "roster")
        return replace(known, enrolled=()) if afresh else known
    return hints


def remember(hints: Hints, record: Record, role: Role) -> None:
    if hints.to_remember:
        record.set_fact(f"{role} options", hints.to_remember)
