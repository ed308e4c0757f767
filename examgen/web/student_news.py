"""What a student's page is told, when it is made and with every save: the boxes, the time, and any lateness."""

import zlib
from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Any

from flask import request, url_for

from examgen.record.connection import timestamp
from examgen.results import online
from examgen.scores import score_text
from examgen.web.saving import SavedPaper
from examgen.web.served import Standing, now
from examgen.web.words import t

_AS_PAPER = ("student.home", "student.save_form")
_WORDS = {
    "saved": "saved",
    "saving": "saving",
    "offline": "offline",
    "disconnected": "no connection",
    "unreachable": "failure unreachable",
    "link": "failure link",
    "storage": "failure storage",
    "onward": "failure onward",
    "full": "box full",
    "conflict": "conflict",
    "ended": "conflict ended",
    "keep": "keep this",
    "both": "keep both",
}


def remaining(standing: Standing) -> float | None:
    """Give the seconds that are left, or that would be if the student started now."""
    deadline = standing.deadline
    return round((deadline - now()).total_seconds(), 1) if deadline else None


def lateness(standing: Standing) -> str:
    """Say what lateness costs already, and what a change would cost now."""
    dossier = standing.dossier
    if standing.phase == "released" or not standing.exam.settings.late or dossier.last("waiver"):
        return ""
    so_far = online.penalty_so_far(dossier)
    if standing.phase in ("ready", "open") and (today := dossier.penalty_at(timestamp(now()))) > so_far:
        if not dossier.has_written:
            return t("late if begun", score_text(100 * today)).unescape()
        return t("late if changed", score_text(100 * today), score_text(100 * so_far)).unescape()
    return t("is late", score_text(100 * so_far)).unescape() if so_far else ""


def news(standing: Standing) -> dict[str, Any]:
    deadline = standing.deadline
    return {
        "paper": standing.desk.seat.paper,
        "phase": standing.phase,
        "remaining": remaining(standing),
        "deadline": deadline and deadline.isoformat(),
        "turn": _next_turn(standing),
        "lateness": lateness(standing),
    }


def _next_turn(standing: Standing) -> float | None:
    """Count the seconds until the clock alone changes what the page says."""
    settings, time = standing.exam.settings, now()
    turns: list[datetime | None] = [
        settings.online.opens,
        standing.deadline and standing.deadline + online.GRACE,
    ]
    if settings.late:
        turns.append(settings.late.due + timedelta(days=settings.days_late(time)))
    return min(((turn - time).total_seconds() for turn in turns if turn and turn > time), default=None)


def page_state(
    number: int, standing: Standing, saved: SavedPaper, phases: Sequence[str], *, reload_on_news: bool
) -> dict[str, Any]:
    """Give all that static/sitting.js starts from. The page stays as long as the phase is one of `phases`."""
    holder, seat = standing.desk
    # Not the token, so that a renewed link finds what the old one left unsent.
    owner = zlib.crc32(f"{holder}/{seat.sitting}/{seat.paper}".encode())
    return {
        **news(standing),
        **saved.news(None, ()),
        "url": url_for("student.save", number=number),
        "address": url_for("student.paper", number=number) if request.endpoint in _AS_PAPER else None,
        "prefix": f"examgen/unsent/{number}/{owner:08x}",
        "phases": phases,
        "reloadOnNews": reload_on_news,
        "words": {name: t(section).unescape() for name, section in _WORDS.items()},
    }
