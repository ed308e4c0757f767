"""A sitting in the browser: its clock, and the answers that it has saved."""

from collections.abc import Iterable, Mapping
from datetime import datetime, timedelta
from typing import Literal, NamedTuple

from examgen.exam.settings import Settings
from examgen.record import submissions
from examgen.record.candidates import unmasked
from examgen.record.connection import Record, timestamp
from examgen.record.submissions import Seat, Submission

WEB = "web"
GRACE = timedelta(seconds=10)
"""A save that was sent at the last moment still has to cross the network."""

Phase = Literal["waiting", "ready", "open", "handed-in", "closed", "released"]


class Clock(NamedTuple):
    started: datetime | None = None
    finished: datetime | None = None
    extra: int = 0

    def closes(self, settings: Settings) -> datetime | None:
        return settings.online.closes and settings.online.closes + timedelta(minutes=self.extra)

    def deadline(self, settings: Settings) -> datetime | None:
        ends = [self.closes(settings)]
        if settings.duration and self.started:
            ends.append(self.started + timedelta(minutes=settings.duration + self.extra))
        return min(filter(None, ends), default=None)

    def phase(self, settings: Settings, now: datetime, grace: timedelta = timedelta()) -> Phase:
        if self.finished:
            return "handed-in"
        if (deadline := self.deadline(settings)) and now > deadline + grace:
            return "closed"
        if settings.online.opens and now < settings.online.opens:
            return "waiting"
        return "open" if self.started else "ready"


class Desk(NamedTuple):
    """Where a link leads. `holder` is the student's id, or the code of a spare paper."""

    holder: str
    seat: Seat

    @property
    def sender(self) -> tuple[str | None, str | None]:
        """The student and the paper that its submission names."""
        return (None, self.holder) if self.holder == self.seat.paper else (self.holder, None)

    def owns(self, submission: Submission) -> bool:
        return submission.source == WEB and (submission.student, submission.paper) == self.sender


def clock(record: Record, desk: Desk) -> Clock:
    row = record.db.execute(
        "SELECT started, finished, extra, reopened FROM clocks WHERE holder = ? AND sitting = ?",
        (desk.holder, desk.seat.sitting),
    ).fetchone()
    started, finished, extra, reopened = row or (None, None, None, None)
    if not finished and not reopened:
        finished = _handed_in_otherwise(record, desk)
    if extra is None:
        extra = record.exam.settings.online.extra_time.get(unmasked(desk.seat.student).id, 0)
    return Clock(
        datetime.fromisoformat(started) if started else None,
        datetime.fromisoformat(finished) if finished else None,
        extra,
    )


def _handed_in_otherwise(record: Record, desk: Desk) -> str | None:
    """Once a paper's answers have been scanned, typed in or read from a sheet, the link must not replace them."""
    for submission in reversed(desk.seat.submissions):
        is_correction = submission.source == submissions.TEACHER and saved_answers(record, desk)
        if not (desk.owns(submission) or is_correction) and any(
            submissions.answers_of(record, submission).values()
        ):
            return submission.time
    return None


def set_clock(record: Record, desk: Desk, **changes: datetime | int | None) -> None:
    """Set any of `started`, `finished`, `extra` and `reopened`."""
    assert changes.keys() <= {*Clock._fields, "reopened"}
    updates = ", ".join(f"{name} = excluded.{name}" for name in changes)
    values = [timestamp(value) if isinstance(value, datetime) else value for value in changes.values()]
    record.db.execute(
        f"INSERT INTO clocks (holder, sitting, {', '.join(changes)}) VALUES (?, ?{', ?' * len(changes)}) "
        f"ON CONFLICT (holder, sitting) DO UPDATE SET {updates}",
        (desk.holder, desk.seat.sitting, *values),
    )


def saved_answers(record: Record, desk: Desk) -> dict[str, str]:
    query = (
        "SELECT part, typed FROM submissions JOIN answers ON submission = submissions.id "
        "WHERE {} AND sitting = ? AND source = ? ORDER BY answers.id"
    )
    # The plus keeps SQLite off an index in which nearly every row is NULL.
    whose = "student = ? AND +paper IS NULL" if desk.sender[0] else "paper = ? AND +student IS NULL"
    return dict(record.db.execute(query.format(whose), (desk.holder, desk.seat.sitting, WEB)))


def save(record: Record, desk: Desk, answers: Mapping[str, str]) -> None:
    """Store what has changed. The first save stores every part, as one that was left out is blank, not missing."""
    with record.transaction():
        saved = saved_answers(record, desk)
        wanted = dict.fromkeys(record.exam.parts, "") | saved | dict(answers)
        if changed := {part: typed for part, typed in wanted.items() if saved.get(part) != typed}:
            student, paper = desk.sender
            submissions.amend(
                record, changed, student=student, sitting=desk.seat.sitting, paper=paper, source=WEB
            )


def still_sitting(record: Record, seats: Iterable[Seat], now: datetime) -> int:
    """How many are at work online, or hold a link and have been promised time that has not run out."""
    settings = record.exam.settings
    linked = {holder for (holder,) in record.db.execute("SELECT holder FROM links")}
    latest = {seat.student.id: seat for seat in seats if seat.student.id in linked}
    clocks = (clock(record, Desk(holder, seat)) for holder, seat in latest.items())
    return sum(
        (phase := own.phase(settings, now)) in ("open", "waiting")
        or (phase == "ready" and bool(own.deadline(settings)))
        for own in clocks
    )
