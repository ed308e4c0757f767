"""A class as its teacher and markers see it, kept up with the ledger by looking only at what is new."""

from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterator, Sequence
from datetime import datetime
from string import ascii_lowercase
from threading import Lock
from typing import Generic, NamedTuple, TypeVar

from examgen.exam.exam import WORKING_PART, Exam
from examgen.marking.marks import Mark
from examgen.record import entries
from examgen.record.connection import Record
from examgen.record.entries import Entry, EntryKind
from examgen.record.integrity import require_same_keys
from examgen.results import online
from examgen.results.dossier import Dossier, Remembered
from examgen.results.ledger import Ledger
from examgen.results.online import Clock
from examgen.results.result import Result, Uncounted
from examgen.results.rubrics import RUBRIC_KINDS
from examgen.results.scanned import Doubt, doubts_of, pages_of
from examgen.results.seating import Seat
from examgen.results.words import unlisted_word
from examgen.team.relooks import Request, requests_of

Place = tuple[str, int]
"""A student, and which of their sittings."""
View = TypeVar("View")

_FOR_EVERYONE: tuple[EntryKind, ...] = ("ruling", "correction")


class Summary(NamedTuple):
    """What is known of a sitting without marking it."""

    seat: Seat
    clock: Clock
    answered: int
    """Parts, in the browser."""
    attendance: str
    is_released: bool
    uncounted: list[Uncounted]
    requests: list[Request]


class Task(NamedTuple):
    """One student's part that awaits a person, or that a person has marked."""

    seat: Seat
    position: int
    """Of the seat in the roster."""
    question: str
    mark: Mark
    version: str
    decision: Entry | None
    alike: Hashable
    """Equal for the answers that one decision settles."""
    held_until: datetime | None
    """When the student's time ends, if they have not handed in."""
    is_released: bool

    def is_held(self, now: datetime) -> bool:
        return self.held_until is not None and now <= self.held_until

    def waits(self, now: datetime) -> bool:
        return self.mark.review and not self.is_held(now)


class Marked(NamedTuple):
    result: Result
    tasks: list[Task]
    doubts: list[Doubt]


class _Views(Generic[View]):
    """One view of each seat, made again when it is next wanted after a change."""

    def __init__(self, make: Callable[[Dossier], View]) -> None:
        self.make = make
        self.known: dict[Place, View] = {}
        self.stale: set[Place] = set()


class Board:
    """Threads may share it. What it hands out is never changed afterwards."""

    def __init__(self) -> None:
        self._news, self._marking = Lock(), Lock()
        self._version = 0
        self._basis = object()
        self._exam: Exam | None = None
        self.seats: dict[Place, Seat] = {}
        self.by_holder: dict[str, list[Seat]] = {}
        self.remembered: dict[Place, Remembered] = {}
        self._positions: dict[Place, int] = {}
        self._summaries = _Views(_summary)
        self._marked = _Views(self._mark)
        self._tasks: dict[str, dict[Place, Task]] = {}

    def follow(self, record: Record, basis: object) -> None:
        """Note what has changed. `basis` is a new object whenever the roster or the seating may have."""
        with self._news:
            ledger = Ledger(record)
            news = entries.since(record, self._version, ledger.version) if self._exam else []
            changed: set[Place] = set()
            is_stranger = any(holder and holder not in self.by_holder for _, holder, _ in news)
            if basis is not self._basis or is_stranger:
                changed |= self._take_seats(ledger.seats)
            if record.exam is not self._exam:
                require_same_keys(record)
                if not self._exam or _rules(self._exam) != _rules(record.exam):
                    self.remembered = {}
                changed |= self.seats.keys()
            for kind, holder, part in news:
                changed.update(seat.place for seat in self.by_holder.get(holder, ()))
                if kind in _FOR_EVERYONE:
                    changed |= self.seats.keys()
                elif kind in RUBRIC_KINDS:
                    changed |= self._with_items(part)
            self._summaries.stale |= changed
            self._marked.stale |= changed
            self._version, self._basis, self._exam = max(self._version, ledger.version), basis, record.exam

    def _take_seats(self, seats: Sequence[Seat]) -> set[Place]:
        before, before_positions = self.seats, self._positions
        by_holder = defaultdict(list)
        for seat in seats:
            for holder in {seat.student.id, seat.paper}:
                by_holder[holder].append(seat)
        self.seats, self.by_holder = {seat.place: seat for seat in seats}, dict(by_holder)
        self._positions = {place: at for at, place in enumerate(self.seats)}
        return {
            place
            for place in before.keys() | self.seats.keys()
            if (before.get(place), before_positions.get(place))
            != (self.seats.get(place), self._positions.get(place))
        }

    def _with_items(self, question: str) -> set[Place]:
        # Those who are being marked just now may have items that are not in `_tasks` yet.
        if self._marking.locked():
            return set(self.seats)
        tasks = self._tasks.get(question, {}).items()
        return {place for place, task in tasks if task.decision and "items" in task.decision.value}

    def ledger(self, record: Record) -> Ledger:
        """Give a ledger that need not work out the seats, nor mark again what has not changed."""
        return _KnowingLedger(record, self)

    def _renew(self, record: Record, views: _Views[View], stale: Collection[Place]) -> Iterator[Place]:
        ledger = self.ledger(record)
        for place in stale:
            if seat := self.seats.get(place):
                views.known[place] = views.make(ledger.dossier(seat))
            else:
                views.known.pop(place, None)
                self.remembered.pop(place, None)
            yield place

    def summaries(self, record: Record) -> list[Summary]:
        """In the roster's order."""
        with self._news:
            for _ in self._renew(record, self._summaries, self._summaries.stale):
                pass
            self._summaries.stale = set()
            return [self._summaries.known[place] for place in self.seats]

    def _bring_marks_up(self, record: Record) -> None:
        """Marking is slow, so pages that need no marks must not wait for it."""
        with self._news:
            stale, self._marked.stale = self._marked.stale, set()
        if not stale:
            return
        try:
            tasks = {question: dict(own) for question, own in self._tasks.items()}
            for place in self._renew(record, self._marked, stale):
                for own in tasks.values():
                    own.pop(place, None)
                for task in self._marked.known[place].tasks if place in self._marked.known else ():
                    tasks.setdefault(task.question, {})[place] = task
            self._tasks = tasks
        except Exception:
            with self._news:
                self._marked.stale |= stale
            raise

    def marked(self, record: Record) -> list[Marked]:
        """In the roster's order."""
        with self._marking:
            self._bring_marks_up(record)
            return [self._marked.known[place] for place in self.seats if place in self._marked.known]

    def tasks(self, record: Record) -> dict[str, dict[Place, Task]]:
        """By question, in the exam's order."""
        with self._marking:
            self._bring_marks_up(record)
            return {id: self._tasks[id] for id in record.exam.questions if self._tasks.get(id)}

    def _mark(self, dossier: Dossier) -> Marked:
        result, seat = dossier.result(), dossier.seat
        if not dossier.is_released:
            self.remembered[seat.place] = Remembered(dossier.scripts, dossier.keys)
        doubts = doubts_of(dossier)
        # A box in doubt may hold up the other automatic marks of its problem, which checking it will settle.
        unchecked, is_typed = {problem_number(doubt.part) for doubt in doubts}, not pages_of(dossier)
        clock = online.clock(dossier, seat.student.id)
        is_at_work = clock.started and not clock.finished and not result.released
        tasks = [
            Task(
                seat,
                self._positions.get(seat.place, 0),
                result.question(mark.part),
                mark,
                result.version(mark.part),
                dossier.last("override", mark.part) if mark.reason == "override" else None,
                _alike(dossier.exam, result, mark, is_typed) or (*seat.place, mark.part),
                clock.deadline(dossier.exam.settings) if is_at_work else None,
                result.released,
            )
            for mark in (result.marks if result.status == "marked" else ())
            if mark.reason in ("override", "by-hand")
            or (mark.review and problem_number(mark.part) not in unchecked)
        ]
        return Marked(result, tasks, doubts)


class _KnowingLedger(Ledger):
    def __init__(self, record: Record, board: Board) -> None:
        super().__init__(record)
        self._board = board
        self.seats = list(board.seats.values())

    def seats_of(self, who: str, sitting: int | None = None) -> list[Seat]:
        own = self._board.by_holder.get(who, ())
        found = [seat for seat in own if seat.student.id == who and sitting in (None, seat.sitting)]
        return found or super().seats_of(who, sitting)

    def dossier(self, seat: Seat) -> Dossier:
        dossier = super().dossier(seat)
        dossier.remembered = self._board.remembered.get(seat.place, dossier.remembered)
        return dossier


def problem_number(part: str) -> int:
    return int(part.rstrip(ascii_lowercase))


def _rules(exam: Exam) -> object:
    """All that automatic marks rest on, but for corrected keys, which a dossier follows by itself."""
    return exam.settings.model_dump(exclude={"corrections"}), exam.printed


def _summary(dossier: Dossier) -> Summary:
    holder, attendance = dossier.seat.student.id, dossier.last("attendance")
    return Summary(
        dossier.seat,
        online.clock(dossier, holder),
        sum(map(bool, online.saved_answers(dossier, holder).values())),
        attendance.value if attendance else "",
        dossier.is_released,
        dossier.uncounted(),
        requests_of(dossier),
    )


def _alike(exam: Exam, result: Result, mark: Mark, is_typed: bool) -> Hashable:
    """Name a typed answer that means the same on every paper, and needs no other part or page to be judged."""
    if word := unlisted_word(result, mark):
        return word
    question = result.question(mark.part)
    problem, part = exam.questions[question]
    stands_alone = part.name != WORKING_PART if part.kind.by_hand else len(problem.parts) == 1
    is_common = problem.pinned and stands_alone and not (problem.shuffles and part.kind.picked)
    if is_common and is_typed and mark.typed.strip() and mark.reason in ("by-hand", "doubt"):
        return question, " ".join(mark.typed.split()), mark.points
    return None
