"""Finds where a new row contradicts another source, and makes it a further attempt if both are to count."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence

from examgen.intake.edits import difference
from examgen.record.entries import SCAN, WEB, Entry
from examgen.record.papers import is_from_bank
from examgen.results.attempts import WHOLE, Cells, agree, filled, slot_of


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


def unlike_sources(rows: Sequence[Entry], in_force: Mapping[str, Sequence[Entry]]) -> dict[str, list[str]]:
    """Find the sources whose answers a file's timed rows mostly change, as another exam's would, with those cells.

    A paper's code shows that a file is this exam's, and so does a row that another file has too.
    """
    compared: Counter[str] = Counter()
    changed = defaultdict(list)
    for row in rows:
        if row.paper:
            return {}
        given: dict[str, Cells] = defaultdict(dict)
        for other in in_force.get(row.holder, ()) if row.value["time"] else ():
            if other.source != row.source and other.sitting == row.sitting and not is_from_bank(other.paper):
                if other.value.get("time") == row.value["time"]:
                    return {}
                # A source that has no times is set against each row by itself.
                if other.source in (WEB, SCAN) or other.value.get("time"):
                    given[other.source] |= other.answers
        for source, cells in given.items():
            for part in filter(cells.get, filled(row.answers)):
                compared[source] += 1
                if not agree(row.answers[part], cells[part]):
                    changed[source].append(f"{row.holder} {difference(part, cells[part], row.answers[part])}")
    return {source: cells for source, cells in changed.items() if 2 * len(cells) > compared[source]}


def as_further_attempt(row: Entry, others: Sequence[Entry]) -> Entry:
    """Put a row after the others of its time. One without a time comes after them all, and is as late."""
    slots = [(other.time, 0) if other.source == WEB else slot_of(other)[:2] for other in others]
    time = row.value["time"] or max(slots)[0]
    turn = 1 + max((turn for its_time, turn in slots if its_time == time), default=-1)
    return row._replace(value=row.value | {"attempt": [time, turn]})
