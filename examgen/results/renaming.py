"""What a changed roster does to the names of those who already have papers."""

from collections.abc import Sequence

from examgen.errors import ExamgenError, listing, naming
from examgen.exam.student import Student, is_same_person
from examgen.record.candidates import unmasked
from examgen.results.ledger import Ledger


def renaming_notes(ledger: Ledger, roster: Sequence[Student]) -> list[str]:
    """List the names that change. Refuse names that change places, since answers stay with the id."""
    new = {student.id: student for student in roster}
    changed = [
        (seat, old, new[old.id])
        for seat in ledger.seats
        if (old := unmasked(seat.student)).id in new and not is_same_person(old, new[old.id])
    ]
    given_up = {old.name for _, old, _ in changed}
    moved = [(seat, now) for seat, _, now in changed if now.name in given_up]
    if any(ledger.dossier(seat).has_written for seat, _ in moved):
        raise ExamgenError(
            f"The roster gives a classmate's name to {listing(dict.fromkeys(now.id for _, now in moved))}. "
            "Answers and marks stay with the id, so no name was changed. Check that the roster's columns are in step. "
            "If students swapped papers, use `examgen assign`. If the earlier names were wrong, change one per run."
        )
    return naming("Renamed", dict.fromkeys(f"{old.id} {old.name} → {now.name}" for _, old, now in changed))
