"""A sitting in the browser: its clock, and the answers that it has saved."""

from collections.abc import Mapping
from datetime import datetime, timedelta
from typing import Literal, NamedTuple

from examgen.errors import ExamgenError
from examgen.exam.settings import Settings
from examgen.record.candidates import unmasked
from examgen.record.connection import timestamp
from examgen.record.entries import ANSWERS, WEB, Entry, EntryKind
from examgen.record.links import tokens
from examgen.results.attempts import Cells
from examgen.results.dossier import Dossier
from examgen.results.ledger import Ledger
from examgen.results.marked_attempts import without_doubt
from examgen.results.seating import Seat

STUDENT = "student"
"""The author of all that is done through a student's link."""
GRACE = timedelta(seconds=10)
"""A save that was sent at the last moment still has to cross the network."""

Phase = Literal["waiting", "ready", "open", "handed-in", "closed", "released"]


class OutOfTime(ExamgenError):
    """A paper cannot be reopened with no time left on it."""


class Clock(NamedTuple):
    started: datetime | None = None
    finished: datetime | None = None
    extra: int = 0
    until: datetime | None = None
    """The end of any time that was granted once the student's own had run out."""

    def closes(self, settings: Settings) -> datetime | None:
        return settings.online.closes and settings.online.closes + timedelta(minutes=self.extra)

    def deadline(self, settings: Settings) -> datetime | None:
        ends = [self.closes(settings)]
        if settings.duration and self.started:
            ends.append(self.started + timedelta(minutes=settings.duration + self.extra))
        end = min(filter(None, ends), default=None)
        return max(end, self.until) if end and self.until else end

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

    def entry(self, kind: EntryKind, value: object = True, time: datetime | None = None) -> Entry:
        return Entry(kind, self.holder, self.seat.sitting, value=value, time=timestamp(time))


def clock(dossier: Dossier, holder: str) -> Clock:
    """Work out when a holder started and finished, and what extra time they have."""
    own = {entry.kind: entry for entry in dossier.entries if entry.holder == holder}
    started, ended, reopened = own.get("start"), own.get("hand-in"), own.get("reopen")
    if reopened:
        started, ended = started or reopened, ended if ended and ended.id > reopened.id else None
    else:
        ended = ended or _handed_in_otherwise(dossier, holder)
    usual = dossier.exam.settings.online.extra_time.get(unmasked(dossier.seat.student).id, 0)
    return Clock(
        datetime.fromisoformat(started.time) if started else None,
        datetime.fromisoformat(ended.time) if ended else None,
        own["extra"].value if "extra" in own else usual,
        datetime.fromisoformat(own["until"].value) if "until" in own else None,
    )


def granted(dossier: Dossier, desk: Desk, extra: int | None, *, reopen: bool, now: datetime) -> list[Entry]:
    """Make the entries that set a student's extra minutes, or reopen their paper.

    Minutes that are added after the student's time has run out count from now.
    """
    settings, before = dossier.exam.settings, clock(dossier, desk.holder)
    decided = [desk.entry("reopen", time=now)] if reopen else []
    if extra is not None and extra != before.extra:
        decided.append(desk.entry("extra", extra, now))
        end = before.deadline(settings)
        if end and (before.until or (end < now and extra > before.extra)):
            until = (max(end, now) if extra > before.extra else end) + timedelta(minutes=extra - before.extra)
            decided.append(desk.entry("until", timestamp(until), now))
    end = clock(dossier.after(decided), desk.holder).deadline(settings)
    if reopen and end and end <= now:
        raise OutOfTime("This student's time has run out. Give them more minutes, to reopen the paper.")
    return decided


def _handed_in_otherwise(dossier: Dossier, holder: str) -> Entry | None:
    """Find answers that were scanned, typed in or read from a sheet, which the link must not replace."""
    for entry in dossier.entries[::-1]:
        is_own = entry.kind == "save" and entry.holder == holder
        if entry.kind in ANSWERS and not is_own and any(entry.value["answers"].values()):
            return entry
    return None


def saves(dossier: Dossier, holder: str) -> list[Entry]:
    return [entry for entry in dossier.entries if entry.kind == "save" and entry.holder == holder]


def saved_answers(dossier: Dossier, holder: str) -> Cells:
    return {part: text for save in saves(dossier, holder) for part, text in save.value["answers"].items()}


def shown_answers(dossier: Dossier, holder: str) -> Cells:
    """Give what the student's boxes hold: their own saves, over any answers that came another way."""
    saved = saved_answers(dossier, holder)
    if not _handed_in_otherwise(dossier, holder):
        return saved
    printed = [attempt for attempt in dossier.candidates if attempt.paper == dossier.seat.paper]
    others = dossier.fair_copy(printed[-1].cells, printed[-1].paper).answers if printed else {}
    return {part: saved.get(part) or without_doubt(others.get(part, "")) for part in saved | others}


def saving(
    dossier: Dossier, desk: Desk, answers: Mapping[str, str], more: Mapping[str, object] = {}
) -> Entry:
    """Make the entry for changed answers. The first names every part: one left out is blank, not missing."""
    saved = saved_answers(dossier, desk.holder)
    blank = {part: "" for part in dossier.exam.parts if part not in saved}
    return desk.entry("save", {"answers": {**blank, **answers}, **more})._replace(source=WEB, author=STUDENT)


def penalty_so_far(dossier: Dossier) -> float:
    """Give the share of the score that the student's latest answers lose by lateness."""
    return dossier.penalty_at(dossier.candidates[-1].time) if dossier.candidates else 0


def still_sitting(ledger: Ledger, now: datetime) -> int:
    """Count those not yet released who are at work online, or hold a link and have time that has not run out."""
    settings, linked = ledger.exam.settings, set(tokens(ledger.record).values())
    latest = {
        s.student.id: s for s in ledger.seats if s.student.id in linked and s.place not in ledger.released
    }
    clocks = (
        clock(ledger.dossier(seat), holder)
        for holder, seat in latest.items()
        if seat.sitting not in ledger.resits_to_come
    )
    return sum(
        (phase := own.phase(settings, now)) in ("open", "waiting")
        or (phase == "ready" and bool(own.deadline(settings)))
        for own in clocks
    )
