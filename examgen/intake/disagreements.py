"""Finds where a new row contradicts another source, and makes it a further attempt if both are to count."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from examgen.intake.edits import difference
from examgen.record.entries import SCAN, WEB, Entry
from examgen.results.attempts import WHOLE, Cells, agree, slot_of


def disagreements(row: Entry, written: Cells, others: Sequence[Entry]) -> Iterator[tuple[str, str]]:
    """List each source that contradicts the cells newly written in a row, with each such cell."""
    attempts: dict[str, dict[object, Cells]] = defaultdict(lambda: defaultdict(dict))
    for other in others:
        if _may_be_one_attempt(row, other):
            attempts[other.source][slot_of(other)] |= other.answers
    for source, given in attempts.items():
        clashes = [
            [
                difference(part, cells[part], text)
                for part, text in written.items()
                if not agree(text, cells.get(part, ""))
            ]
            for cells in given.values()
        ]
        # A row that agrees with any of a source's attempts is a copy of that one.
        yield from ((source, clash) for clash in min(clashes, key=len))


def _may_be_one_attempt(row: Entry, other: Entry) -> bool:
    if other.source in (row.source, SCAN):  # what a scan reads differently goes to review, beside its picture
        return False
    (time, _, bank), (other_time, _, other_bank) = slot_of(row), slot_of(other)
    if bank != other_bank or row.value.get(WHOLE) != other.value.get(WHOLE):
        return False
    # Something without a time may be a copy of anything that has one.
    if other.source == WEB:
        return not time
    return slot_of(row) == slot_of(other) or bool(time) != bool(other_time)


def as_further_attempt(row: Entry, others: Sequence[Entry]) -> Entry:
    """Put a row after the others of its time. One without a time comes after them all, and is as late."""
    slots = [(other.time, 0) if other.source == WEB else slot_of(other)[:2] for other in others]
    time = row.value["time"] or max(slots)[0]
    turn = 1 + max((turn for its_time, turn in slots if its_time == time), default=-1)
    return row._replace(value=row.value | {"attempt": [time, turn]})
