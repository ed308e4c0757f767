"""The exams that are being served. Each keeps up with what commands change in its record meanwhile."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import NamedTuple, Self, TypeVar

from examgen.exam import online, papers
from examgen.exam.exam import Exam
from examgen.exam.integrity import require_same_keys
from examgen.exam.online import Clock, Desk, Phase
from examgen.exam.online_links import holders, is_same_person, tokens
from examgen.exam.record import Record
from examgen.exam.student import Student
from examgen.exam.submissions import Seat, seats
from examgen.marking.frozen import is_released
from examgen.marking.grader import Result

Outcome = TypeVar("Outcome")


def now() -> datetime:
    return datetime.now(UTC)


class Standing(NamedTuple):
    """One holder's sitting, at one moment."""

    exam: Exam
    desk: Desk
    clock: Clock
    phase: Phase

    @property
    def deadline(self) -> datetime | None:
        return self.clock.deadline(self.exam.settings)


@dataclass(frozen=True)
class Roll:
    """What only commands and the teacher's pages change."""

    exam: Exam
    holders: dict[str, Student]
    tokens: dict[str, str | None]
    desks: dict[str, Desk]
    """By holder, at their latest sitting."""

    def standing(
        self, record: Record, holder: str, time: datetime, grace: timedelta = timedelta()
    ) -> Standing:
        desk = self.desks[holder]
        clock = online.clock(record, desk)
        phase = "released" if is_released(record, desk.seat) else clock.phase(self.exam.settings, time, grace)
        return Standing(self.exam, desk, clock, phase)


class ServedExam:
    """One thread keeps the record open and does all the students' reads and writes, so they never contend."""

    def __init__(self, folder: Path, number: int) -> None:
        self.folder = folder
        self.number = number
        self._version: int | None = None
        self._edition: object = None
        self.marked: dict[tuple[str, int], tuple[object, Result]] = {}
        """By student and sitting: a result, after all that it rests on."""
        self.last_saves: dict[str, tuple[str, int]] = {}
        """By holder: the page that saved last, and its count of saves."""
        self._clerk = ThreadPoolExecutor(1)
        self._record = self._clerk.submit(Record, folder).result()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._clerk.submit(self._record.db.close).result()
        self._clerk.shutdown()

    def ask(self, job: Callable[[Record], Outcome]) -> Outcome:
        """Run a short job on the open record."""
        return self._clerk.submit(job, self._record).result()

    def roll(self) -> Roll:
        return self.ask(self._current_roll)

    def standing(
        self, record: Record, holder: str, time: datetime, grace: timedelta = timedelta()
    ) -> Standing:
        """For use within a job."""
        return self._current_roll(record).standing(record, holder, time, grace)

    def _current_roll(self, record: Record) -> Roll:
        (version,) = record.db.execute(
            "PRAGMA data_version"
        ).fetchone()  # moves when another connection writes
        if version != self._version:
            edition = record.fact("settings"), record.fact("printed"), record.fact("exam folder")
            if edition != self._edition:
                vars(record).pop("exam", None)
            own = holders(record)
            self._roll = Roll(record.exam, own, tokens(record), _desks(record, own))
            self._version, self._edition = version, edition
        return self._roll


def _desks(record: Record, own: dict[str, Student]) -> dict[str, Desk]:
    every_seat = seats(record)
    by_paper = {seat.paper: seat for seat in every_seat}
    latest = {seat.student.id: seat for seat in every_seat}
    for code, head in papers.issued(record).items():
        if head.owner is None:
            latest[code] = by_paper.get(code) or Seat(Student(code), head.sitting, code)
    return {holder: Desk(holder, latest[holder]) for holder in own if holder in latest}


class Course:
    def __init__(self, folders: Sequence[Path]) -> None:
        with ExitStack() as stack:
            self.exams = [stack.enter_context(ServedExam(path, at)) for at, path in enumerate(folders, 1)]
            for served in self.exams:
                served.ask(require_same_keys)
            self.language = self.exams[0].roll().exam.settings.language
            self._stack = stack.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._stack.close()

    def admit(self, token: str) -> tuple[Student, dict[int, ServedExam]] | None:
        """Whose link this is, and their exams by number."""
        rolls = [(served, served.roll()) for served in self.exams]
        named = [roll.holders.get(roll.tokens[token] or "") for _, roll in rolls if token in roll.tokens]
        if not named or None in named:
            return None
        student = named[0]
        assert student
        return student, {
            served.number: served
            for served, roll in rolls
            if student.id in roll.desks and is_same_person(student, roll.holders[student.id])
        }
