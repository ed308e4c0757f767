"""A class as its teacher and markers see it, kept up with the ledger by looking only at what is new."""

from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from pathlib import Path
from threading import Lock
from typing import Generic, TypeVar

from examgen.exam.exam import Exam
from examgen.record import entries
from examgen.record.connection import Record
from examgen.record.entries import EntryKind
from examgen.record.integrity import require_same_keys
from examgen.results.dossier import Dossier, Remembered
from examgen.results.ledger import Ledger
from examgen.results.rubrics import RUBRIC_KINDS
from examgen.results.seating import Seat
from examgen.team.views import Marked, Summary, Task, marked_of, summary_of
from examgen.workers import in_workers

Place = tuple[str, int]
"""A student, and which of their sittings."""
View = TypeVar("View")

_SEATS_A_BATCH = 150
_FOR_EVERYONE: tuple[EntryKind, ...] = ("ruling", "correction")


class _Views(Generic[View]):
    """One view of each seat, made again when it is next wanted after a change."""

    def __init__(self, make: Callable[[Dossier], View]) -> None:
        self.make = make
        self.known: dict[Place, View] = {}
        self.stale: set[Place] = set()


class Board:
    """The marks and tasks of a served exam. Threads may share it, and what it hands out never changes."""

    def __init__(self) -> None:
        self._news, self._marking = Lock(), Lock()
        self._version = 0
        self._basis = object()
        self.exam: Exam | None = None
        self.seats: dict[Place, Seat] = {}
        self.by_holder: dict[str, list[Seat]] = {}
        self.remembered: dict[Place, Remembered] = {}
        self._positions: dict[Place, int] = {}
        self._summaries = _Views(summary_of)
        self._marked = _Views(self._mark)
        self._tasks: dict[str, dict[Place, Task]] = {}

    def follow(self, record: Record, basis: object) -> None:
        """Note what has changed. `basis` is a new object whenever the roster or the seating may have."""
        with self._news:
            ledger = Ledger(record)
            news = entries.since(record, self._version, ledger.version) if self.exam else []
            changed: set[Place] = set()
            is_stranger = any(holder and holder not in self.by_holder for _, holder, _ in news)
            if basis is not self._basis or is_stranger:
                changed |= self._take_seats(ledger.seats)
            if record.exam is not self.exam:
                require_same_keys(record)
                if not self.exam or _rules(self.exam) != _rules(record.exam):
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
            self._version, self._basis, self.exam = max(self._version, ledger.version), basis, record.exam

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
        """Find the seats whose marks may rest on a question's rubric."""
        # Those who are being marked just now may have items that are not in `_tasks` yet.
        if self._marking.locked():
            return set(self.seats)
        tasks = self._tasks.get(question, {}).items()
        return {place for place, task in tasks if task.decision and "items" in task.decision.value}

    def ledger(self, record: Record) -> Ledger:
        """Give a ledger that need not work out the seats, nor mark again what has not changed."""
        return _KnowingLedger(record, self)

    def _renew(self, record: Record, views: _Views[View], stale: Collection[Place]) -> None:
        ledger = self.ledger(record)
        for place in stale:
            if seat := self.seats.get(place):
                views.known[place] = views.make(ledger.dossier(seat))
            else:
                views.known.pop(place, None)
                self.remembered.pop(place, None)

    def summaries(self, record: Record) -> list[Summary]:
        """List each seat's state, in the roster's order."""
        with self._news:
            self._renew(record, self._summaries, self._summaries.stale)
            self._summaries.stale = set()
            return [self._summaries.known[place] for place in self.seats]

    def _bring_marks_up(self, record: Record) -> None:
        """Mark the seats that have changed. That is slow, so it holds no lock that other pages need."""
        with self._news:
            stale, self._marked.stale = self._marked.stale, set()
        if not stale:
            return
        try:
            self._mark_in_workers(record, stale)
            self._renew(record, self._marked, stale)
            tasks = {question: dict(own) for question, own in self._tasks.items()}
            for place in stale:
                for own in tasks.values():
                    own.pop(place, None)
                if marked := self._marked.known.get(place):
                    for task in marked.tasks:
                        tasks.setdefault(task.question, {})[place] = task
            self._tasks = tasks
        except Exception:
            with self._news:
                self._marked.stale |= stale
            raise

    def marked(self, record: Record) -> list[Marked]:
        """List each seat's result and tasks, in the roster's order."""
        with self._marking:
            self._bring_marks_up(record)
            return [self._marked.known[place] for place in self.seats if place in self._marked.known]

    def tasks(self, record: Record) -> dict[str, dict[Place, Task]]:
        """List the tasks by question, in the exam's order."""
        with self._marking:
            self._bring_marks_up(record)
            return {id: self._tasks[id] for id in record.exam.questions if self._tasks.get(id)}

    def _mark(self, dossier: Dossier) -> Marked:
        marked = marked_of(dossier, self._positions.get(dossier.seat.place, 0))
        if not dossier.is_released and dossier.exam is self.exam:
            self.remembered[dossier.seat.place] = Remembered(dossier.marked_attempts, dossier.keys)
        return marked

    def _mark_in_workers(self, record: Record, places: Collection[Place]) -> None:
        """Mark a large class in other processes first, which is quicker and holds up no student's save."""
        remembered = self.remembered
        new = [seat for place, seat in self.seats.items() if place in places and place not in remembered]
        if len(new) > 2 * _SEATS_A_BATCH:
            batches = [new[at : at + _SEATS_A_BATCH] for at in range(0, len(new), _SEATS_A_BATCH)]
            for found in in_workers(_remember, record.folder.resolve(), batches, worthwhile=2):
                remembered |= found


class _KnowingLedger(Ledger):
    def __init__(self, record: Record, board: Board) -> None:
        super().__init__(record)
        self._board = board
        self.exam = board.exam or record.exam
        self.seats = list(board.seats.values())

    def seats_of(self, who: str, sitting: int | None = None) -> list[Seat]:
        own = self._board.by_holder.get(who, ())
        found = [seat for seat in own if seat.student.id == who and sitting in (None, seat.sitting)]
        return found or super().seats_of(who, sitting)

    def dossier(self, seat: Seat) -> Dossier:
        dossier = super().dossier(seat)
        dossier.remembered = self._board.remembered.get(seat.place, dossier.remembered)
        return dossier


def _rules(exam: Exam) -> object:
    """Gather all that automatic marks rest on, but for corrected keys, which a dossier follows by itself."""
    return exam.settings.model_dump(exclude={"corrections"}), exam.printed


def _remember(folder: Path, seats: Sequence[Seat]) -> dict[Place, Remembered]:
    with Record(folder) as record:
        dossiers = Ledger(record).marked_dossiers(seats)
        return {
            d.seat.place: Remembered(() if d.is_released else d.marked_attempts, d.keys) for d in dossiers
        }
