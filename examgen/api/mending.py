"""Mends mistakes: the history, undoing and backups."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from examgen.errors import ExamgenError
from examgen.record import entries
from examgen.record.connection import Record
from examgen.results import history as histories
from examgen.results.corrections import restore_keys
from examgen.results.history import Action
from examgen.results.ledger import Ledger, deciding
from examgen.results.revising import require_todays_rules
from examgen.results.seating import Seat

Moves = dict[str, tuple[float | None, float | None]]
"""By student: the score before and after."""


def history(folder: Path | str, student: str = "") -> list[Action]:
    """List what has been done, oldest first: all that concerns a student, or all but what students did themselves."""
    with Record(folder) as record:
        if student:
            ledger = Ledger(record)
            return histories.of_student(ledger, ledger.seats_of(student))
        return histories.of_exam(record)


def undo(folder: Path | str, action: int, *, student: str = "", reason: str = "") -> Moves:
    """Take back an action of the history, or one student's share of it. That can be undone in turn."""
    with Record(folder) as record:
        ledger = Ledger(record)
        seats = _concerned(ledger, action, student)
        before = scores_of(record, seats)
        take_back(ledger, action, student, reason)
        return moves_between(before, scores_of(record, seats))


def take_back(ledger: Ledger, action: int, student: str = "", reason: str = "") -> None:
    """Undo, without marking anyone to tell how their scores move."""
    record = ledger.record
    with deciding(record, _concerned(ledger, action, student), reason or "An earlier decision was undone."):
        undoing = histories.undoing(Ledger(record), action, student, reason)
        entries.append(record, undoing)
        if any(entry.kind == "marks" for entry in undoing):
            require_todays_rules(record)
        restore_keys(record, {entry.part for entry in undoing if entry.kind == "correction"})


def _concerned(ledger: Ledger, action: int, student: str) -> list[Seat]:
    if student:
        return ledger.seats_of(student)
    holders = {entry.holder for entry in entries.of_action(ledger.record, action)}
    return [seat for seat in ledger.seats if holders & {"", seat.student.id, seat.paper}]


def scores_of(record: Record, seats: Iterable[Seat] | None = None) -> dict[tuple[str, int], float | None]:
    ledger = Ledger(record)
    places = {seat.place for seat in (ledger.seats if seats is None else seats)}
    return {seat.place: ledger.result(seat).score for seat in ledger.seats if seat.place in places}


def moves_between(
    before: Mapping[tuple[str, int], float | None], after: Mapping[tuple[str, int], float | None]
) -> Moves:
    return {place[0]: (old, after.get(place)) for place, old in before.items() if after.get(place) != old}


def backup(folder: Path | str, out: Path | str) -> None:
    """Copy the record as it stands, even while it is served. To restore it, name the copy record.sqlite."""
    if Path(out).exists():
        raise ExamgenError(f"{out} exists, and may be an earlier backup. Name another file.")
    with Record(folder) as record:
        record.back_up(Path(out))
    Path(out).chmod(0o600)
