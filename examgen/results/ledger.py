"""The one way from the record to marks, for the commands, the API and the web."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property, lru_cache, partial

from examgen.errors import ExamgenError, suggestion
from examgen.record import entries, papers
from examgen.record.connection import Record
from examgen.record.entries import Entry, EntryKind, in_force
from examgen.results.dossier import Dossier, mark_together
from examgen.results.identity import Directory, Stray
from examgen.results.result import Result
from examgen.results.rubrics import RUBRIC_KINDS
from examgen.results.seating import Seat, seats_of, spare_seat

MARKED_TOGETHER = 50
# Said of a spare's code, these do not pass to the student who turns out to have sat it.
_NOT_INHERITED: tuple[EntryKind, ...] = ("marks", "amendment", "regrade", "attendance")


class Ledger:
    """The entries up to one version. It does not see later ones, so make a new one after writing."""

    def __init__(self, record: Record, version: int | None = None) -> None:
        self.record = record
        self.exam = record.exam
        self.version = entries.version(record) if version is None else version
        self.variants = lru_cache(MARKED_TOGETHER)(partial(papers.variants, record))

    @cached_property
    def seats(self) -> list[Seat]:
        record = self.record
        claims, answered = entries.claims(record), entries.codes_answered(record)
        return seats_of(papers.students(record), papers.issued(record), claims, answered)

    @cached_property
    def _by_student(self) -> dict[str, list[Seat]]:
        found = defaultdict(list)
        for seat in self.seats:
            found[seat.student.id].append(seat)
        return dict(found)

    @cached_property
    def directory(self) -> Directory:
        return Directory(papers.students(self.record).values())

    def seats_of(self, who: str, sitting: int | None = None) -> list[Seat]:
        """List the sittings of the student whom an id, a login or an address means, or the one of a paper's code."""
        own = self._by_student.get(who) or self._sitters(who.strip().upper())
        if not own:
            with suppress(Stray):
                own = self._by_student.get(self.directory.identify(who), [])
        if found := [seat for seat in own if sitting in (None, seat.sitting)]:
            return found
        hint = "" if own else suggestion(who, self._by_student)
        raise ExamgenError(f"no student {who!r} has a paper{f' in sitting {sitting}' if own else ''}.{hint}")

    def _sitters(self, code: str) -> list[Seat]:
        sitters = [seat for seat in self.seats if seat.paper == code and seat.has_paper]
        return sitters or ([spare_seat(code)] if code in papers.issued(self.record) else [])

    def seat(self, who: str, sitting: int | None = None) -> Seat:
        """Find the latest sitting that a student sat, and not a resit that is still to come, unless one is named."""
        own = self.seats_of(who, sitting)
        return ([seat for seat in own if len(own) > 1 and self.dossier(seat).has_written] or own)[-1]

    def history(self, seat: Seat) -> list[Entry]:
        """List a seat's own entries, oldest first, whether they are in force or not."""
        found = entries.of_sitting(self.record, *seat.place)
        if seat.has_paper and not seat.is_unclaimed:
            found += [e for e in entries.of_holder(self.record, seat.paper) if e.kind not in _NOT_INHERITED]
        return sorted((entry for entry in found if entry.id <= self.version), key=lambda entry: entry.id)

    @cached_property
    def of_class(self) -> list[Entry]:
        return in_force([entry for entry in entries.of_class(self.record) if entry.id <= self.version])

    @property
    def rubric_entries(self) -> list[Entry]:
        return [entry for entry in self.of_class if entry.kind in RUBRIC_KINDS]

    def dossier(self, seat: Seat) -> Dossier:
        return Dossier(self.exam, seat, [*self.of_class, *in_force(self.history(seat))], self.variants)

    def marked_dossiers(self, seats: Sequence[Seat], regrading: bool = False) -> Iterator[Dossier]:
        """Give many dossiers, with today's marks worked out for those not released, or for all if `regrading`."""
        for start in range(0, len(seats), MARKED_TOGETHER):
            dossiers = list(map(self.dossier, seats[start : start + MARKED_TOGETHER]))
            mark_together(self.exam, [d for d in dossiers if regrading or not d.is_released])
            yield from dossiers

    def result(self, seat: Seat) -> Result:
        return self.dossier(seat).result()

    def crops(self, seat: Seat) -> dict[str, bytes]:
        """Give the latest image of each part's handwriting."""
        scans = [entry for entry in in_force(self.history(seat)) if entry.kind == "scan"]
        return {part: crop for scan in scans for part, crop in entries.crops_of(self.record, scan).items()}

    @cached_property
    def released(self) -> set[tuple[str, int]]:
        """The students and sittings whose marks are released. A late student or a resit needs its own release."""
        frozen = entries.headings(self.record, ["marks"], f"id <= {self.version:d}")
        return {(entry.holder, entry.sitting) for entry in frozen}

    @cached_property
    def resits_to_come(self) -> set[int]:
        """The resits that are issued, but that no one has begun or been said to have missed."""
        to_come = {seat.sitting for seat in self.seats} - {1}
        for dossier in (self.dossier(seat) for seat in self.seats if seat.sitting in to_come):
            if dossier.has_written or dossier.last("start") or dossier.last("attendance"):
                to_come.remove(dossier.seat.sitting)
        return to_come

    @property
    def strays(self) -> list[Entry]:
        return in_force(entries.of_kinds(self.record, ["stray"]))


@contextmanager
def deciding(record: Record, seats: Iterable[Seat] | None, reason: str) -> Iterator[None]:
    """Make the block one action, and carry its decisions into the released marks of these seats, or of all."""
    with record.transaction():
        before = Ledger(record)
        yield
        after = Ledger(record)
        # The block may itself bring a release back, which has then missed the decisions since.
        concerned = after.seats if seats is None else seats
        released = [seat for seat in concerned if seat.place in after.released]
        is_reweighed = bool(released) and before.rubric_entries != after.rubric_entries
        for seat in released:
            if amendment := after.dossier(seat).amending():
                entries.append(record, [amendment])
            if amendment or is_reweighed:
                log_move(record, seat, before.result(seat).score, Ledger(record).result(seat).score, reason)


def log_move(record: Record, seat: Seat, before: float | None, after: float | None, reason: str) -> None:
    """Log that a released score has moved, if it has."""
    if after != before:
        entries.append(
            record, [Entry("regrade", *seat.place, value={"from": before, "to": after}, reason=reason)]
        )
