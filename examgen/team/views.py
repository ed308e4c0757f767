"""One sitting as the teacher's pages need it: its state, and what in it is for a person to mark."""

from collections.abc import Hashable
from datetime import datetime
from string import ascii_lowercase
from typing import NamedTuple

from examgen.exam.exam import Exam
from examgen.exam.parts import WORKING_PART
from examgen.marking.marks import Mark
from examgen.record.entries import Entry
from examgen.results import online
from examgen.results.dossier import Dossier
from examgen.results.online import Clock
from examgen.results.result import Result, Uncounted
from examgen.results.scanned import DoubtfulBox, doubts_of, pages_of
from examgen.results.seating import Seat
from examgen.results.words import unlisted_word
from examgen.team.relooks import Relook, requests_of


class Summary(NamedTuple):
    """What is known of a sitting without marking it."""

    seat: Seat
    clock: Clock
    answered: int
    """Parts, in the browser."""
    attendance: str
    is_released: bool
    uncounted: list[Uncounted]
    requests: list[Relook]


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
    doubts: list[DoubtfulBox]


def problem_number(part: str) -> int:
    return int(part.rstrip(ascii_lowercase))


def summary_of(dossier: Dossier) -> Summary:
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


def marked_of(dossier: Dossier, position: int) -> Marked:
    result, seat = dossier.result(), dossier.seat
    doubts = doubts_of(dossier)
    if result.status != "marked":
        return Marked(result, [], doubts)
    # A box in doubt may hold up the other automatic marks of its problem, which checking it will settle.
    unchecked, is_typed = {problem_number(doubt.part) for doubt in doubts}, not pages_of(dossier)
    clock = online.clock(dossier, seat.student.id)
    is_at_work = clock.started and not clock.finished and not result.released
    tasks = [
        Task(
            seat,
            position,
            result.question(mark.part),
            mark,
            result.version(mark.part),
            dossier.last("override", mark.part) if mark.reason == "override" else None,
            _alike(dossier.exam, result, mark, is_typed) or (*seat.place, mark.part),
            clock.deadline(dossier.exam.settings) if is_at_work else None,
            result.released,
        )
        for mark in result.marks
        if mark.reason in ("override", "by-hand")
        or (mark.review and problem_number(mark.part) not in unchecked)
    ]
    return Marked(result, tasks, doubts)
