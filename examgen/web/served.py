"""The exams that are being served. Each keeps up with what commands change in its record meanwhile."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path
from threading import Event, Thread
from typing import NamedTuple, Self, TypeVar

from examgen.exam.exam import Exam
from examgen.exam.student import Student, id_key, is_same_person
from examgen.record import papers
from examgen.record.addresses import exam_numbers
from examgen.record.connection import Record
from examgen.record.integrity import require_same_keys
from examgen.record.links import people, tokens
from examgen.results import online
from examgen.results.dossier import Dossier
from examgen.results.ledger import Ledger
from examgen.results.online import Clock, Desk, Phase
from examgen.results.seating import spare_seat
from examgen.team.board import Board
from examgen.team.leases import Leases
from examgen.web.sittings import Sittings

FOLD_SECONDS = 1

Outcome = TypeVar("Outcome")


def now() -> datetime:
    return datetime.now(UTC)


class Standing(NamedTuple):
    """One holder's sitting, at one moment."""

    exam: Exam
    desk: Desk
    clock: Clock
    phase: Phase
    dossier: Dossier

    @property
    def deadline(self) -> datetime | None:
        return self.clock.deadline(self.exam.settings)


@dataclass(frozen=True)
class Roll:
    """An exam's people, links and desks, which only commands and the teacher's pages change."""

    exam: Exam
    people: dict[str, Student]
    """By holder. A spare paper is no one."""
    holders: dict[str, str]
    """By real id, and by its key."""
    tokens: dict[str, str | None]
    desks: dict[str, Desk]
    """By holder, at their latest sitting."""

    def standing(
        self, record: Record, holder: str, time: datetime, grace: timedelta = timedelta()
    ) -> Standing:
        return self.standing_by(Ledger(record).dossier(self.desks[holder].seat), holder, time, grace)

    def standing_by(self, dossier: Dossier, holder: str, time: datetime, grace: timedelta) -> Standing:
        desk = self.desks[holder]
        clock = online.clock(dossier, holder)
        phase = "released" if dossier.is_released else clock.phase(self.exam.settings, time, grace)
        return Standing(self.exam, desk, clock, phase, dossier)

    def holder_of(self, person: Student) -> str | None:
        """Find someone who joined this exam after the links were last shared."""
        holder = self.holders.get(person.id) or self.holders.get(id_key(person.id))
        return holder if holder and is_same_person(person, self.people[holder]) else None


class ServedExam:
    """One thread keeps the record open and does all the students' reads and writes, so they never contend."""

    def __init__(self, folder: Path, number: int) -> None:
        self.folder = folder
        self.number = number
        self._version: int | None = None
        self._edition: object = None
        self.board = Board()
        self.leases = Leases()
        self._sittings = Sittings()
        self._clerk = ThreadPoolExecutor(1)
        self._record = self._clerk.submit(Record, folder).result()
        self._closing = Event()
        self._folding = Thread(target=self._keep_file_whole, daemon=True)
        self._folding.start()

    def _keep_file_whole(self) -> None:
        """Empty the journal into record.sqlite every second, so that a plain copy of that file is a backup."""
        with Record(self.folder) as record:
            while not self._closing.wait(FOLD_SECONDS):
                record.fold_journal()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._closing.set()
        self._folding.join()
        self._clerk.submit(self._record.close).result()
        self._clerk.shutdown()

    def ask(self, job: Callable[[Record], Outcome]) -> Outcome:
        """Run a short job on the open record."""
        return self._clerk.submit(job, self._record).result()

    def roll(self) -> Roll:
        return self.ask(self._current_roll)

    def standing(
        self, record: Record, holder: str, time: datetime, grace: timedelta = timedelta()
    ) -> Standing:
        """Give a holder's sitting. Call it within a job, before its transaction has written anything."""
        roll = self._current_roll(record)
        dossier = self._sittings.dossier(record, roll.exam, roll.desks[holder])
        return roll.standing_by(dossier, holder, time, grace)

    def _current_roll(self, record: Record) -> Roll:
        version = record.outside_writes()
        if version != self._version:
            edition = record.fact("settings"), record.fact("printed"), record.fact("exam folder")
            if edition != self._edition:
                vars(record).pop("exam", None)
            own = people(record)
            holders = {id_key(person.id): holder for holder, person in own.items()}
            holders |= {person.id: holder for holder, person in own.items()}
            self._roll = Roll(record.exam, own, holders, tokens(record), _desks(record))
            self._version, self._edition = version, edition
        return self._roll


def _desks(record: Record) -> dict[str, Desk]:
    every_seat = Ledger(record).seats
    by_paper = {seat.paper: seat for seat in every_seat if seat.has_paper}
    latest = {seat.student.id: seat for seat in every_seat}
    for code, head in papers.issued(record).items():
        if head.owner is None:
            latest[code] = by_paper.get(code) or spare_seat(code)
    return {holder: Desk(holder, seat) for holder, seat in latest.items()}


class Course:
    def __init__(self, folders: Sequence[Path]) -> None:
        with ExitStack() as stack:
            with ExitStack() as reading:
                numbers = exam_numbers([reading.enter_context(Record(path)) for path in folders])
            self.exams = [
                stack.enter_context(ServedExam(*pair)) for pair in zip(folders, numbers, strict=True)
            ]
            for served in self.exams:
                served.ask(require_same_keys)
            self.language = self.exams[0].roll().exam.settings.language
            self._stack = stack.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._stack.close()

    def admit(self, token: str) -> tuple[Student, dict[int, tuple[ServedExam, str]]] | None:
        """Find whose link this is, and by number each of their exams with what it calls them."""
        rolls = [(served, served.roll()) for served in self.exams]
        named = [(roll, roll.tokens[token]) for _, roll in rolls if token in roll.tokens]
        if not named or not all(holder for _, holder in named):
            return None
        person = named[0][0].people.get(named[0][1] or "")
        exams = {}
        for served, roll in rolls:
            holder = roll.tokens.get(token) or (person and roll.holder_of(person))
            if holder and holder in roll.desks:
                exams[served.number] = served, holder
        return person or Student(""), exams
