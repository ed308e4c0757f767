"""Students' requests for a second look at a released mark, and the teacher's replies."""

from datetime import datetime, timedelta
from typing import NamedTuple

from examgen.errors import ExamgenError
from examgen.record import entries
from examgen.record.connection import Record
from examgen.record.entries import Entry
from examgen.results.decisions import Override, Stale, overriding, require_version, require_within
from examgen.results.dossier import Dossier
from examgen.results.ledger import Ledger, deciding, log_move
from examgen.results.online import STUDENT
from examgen.results.seating import Seat

LONGEST_MESSAGE = 2000
MOST_DAYS = 365


class Relook(NamedTuple):
    id: int
    part: str
    time: str
    text: str
    reply: str
    """Empty while it waits."""


def requests_of(dossier: Dossier) -> list[Relook]:
    replies = {entry.value["to"]: entry.value["text"] for entry in dossier.entries if entry.kind == "reply"}
    return [
        Relook(entry.id, entry.part, entry.time, entry.value["text"], replies.get(entry.id, ""))
        for entry in dossier.entries
        if entry.kind == "relook"
    ]


def relook_days(ledger: Ledger) -> int:
    return next((int(e.value) for e in reversed(ledger.of_class) if e.kind == "relook-days"), 0)


def set_relook_days(record: Record, days: int) -> None:
    """Let students ask for so many days from the release of their own marks."""
    require_days(days)
    with record.transaction():
        if days != relook_days(Ledger(record)):
            entries.append(record, [Entry("relook-days", value=days)])


def require_days(days: int) -> None:
    if not 0 <= days <= MOST_DAYS:
        raise ExamgenError(
            f"Students can be given 0 to {MOST_DAYS} days to ask for a second look, not {days}."
        )


def open_until(dossier: Dossier, now: datetime) -> datetime | None:
    """Give the end of the time for requests, if it is running."""
    release, days = dossier.last("marks"), dossier.last("relook-days")
    if not (release and days and days.value):
        return None
    end = datetime.fromisoformat(release.time) + timedelta(days=days.value)
    return end if now <= end else None


def ask(record: Record, seat: Seat, part: str, text: str, now: datetime) -> bool:
    """Store a student's request. Each part can be asked about once, in time. Returns whether it is stored."""
    with record.transaction():
        dossier = Ledger(record).dossier(seat)
        if asked := [request for request in requests_of(dossier) if request.part == part]:
            return asked[0].text == text
        if not open_until(dossier, now) or not any(mark.part == part for mark in dossier.result().marks):
            return False
        entries.append(record, [Entry("relook", *seat.place, part, {"text": text}, author=STUDENT)])
        return True


def _revised(dossier: Dossier, part: str, points: float, reason: str) -> Override:
    """Give new points, and keep the rubric's items, which are the student's feedback."""
    require_within(dossier.exam.parts[part], points)
    earlier = dossier.last("override", part)
    items = dossier.items_given(earlier, dossier.result().paper) if earlier else {}
    start = round(points - sum(item.points for item in items.values()), 6)
    return Override(dossier.seat.student.id, part, start, reason, dossier.seat.sitting, items=items)


def reply(record: Record, seat: Seat, request: int, text: str, points: float | None, version: str) -> None:
    """Answer a request, and with `points` other than today's change the mark, in one action."""
    if not 0 < len(text := text.strip()) <= LONGEST_MESSAGE:
        raise ExamgenError(f"Write a reply of up to {LONGEST_MESSAGE} characters. The student will see it.")
    with record.transaction():
        ledger = Ledger(record)
        dossier = ledger.dossier(seat)
        asked = next((one for one in requests_of(dossier) if one.id == request and not one.reply), None)
        if asked is None:
            raise Stale(f"{seat.student.id}'s request has been answered in the meantime. Nothing was stored.")
        require_version(dossier, asked.part, version)
        entries.append(record, [Entry("reply", *seat.place, asked.part, {"text": text, "to": request})])
        if points is not None and points != dossier.result().mark(asked.part).points:
            _, made = overriding(ledger, [_revised(dossier, asked.part, points, text)])
            with deciding(record, [seat], text):
                entries.append(record, made)
            if not any(entry.kind == "regrade" for entry in entries.of_action(record, record.action)):
                log_move(record, seat, dossier.result().score, Ledger(record).result(seat).score, text)
