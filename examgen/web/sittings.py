"""Keeps the sittings that are under way in memory, so that a save costs no more after two hours than at the start."""

from collections.abc import Iterable
from datetime import datetime

from examgen.exam.exam import Exam
from examgen.exam.settings import Settings
from examgen.record import entries
from examgen.record.connection import Record
from examgen.record.entries import Entry
from examgen.results.attempts import rivals_after
from examgen.results.dossier import Dossier
from examgen.results.ledger import Ledger
from examgen.results.online import Desk


class Sittings:
    """One thread's dossiers. Ask before a transaction writes, so that nothing is kept which may be rolled back."""

    def __init__(self) -> None:
        self._dossiers: dict[str, Dossier] = {}
        self._version = 0

    def dossier(self, record: Record, exam: Exam, desk: Desk) -> Dossier:
        self._catch_up(record)
        kept = self._dossiers.get(desk.holder)
        if kept is None or kept.exam is not exam or kept.seat != desk.seat:
            whole = Ledger(record, self._version).dossier(desk.seat)
            kept = Dossier(exam, desk.seat, _folded(whole.entries, exam.settings), whole.variants)
            self._dossiers[desk.holder] = kept
        return kept

    def _catch_up(self, record: Record) -> None:
        if not self._dossiers:
            self._version = entries.version(record)
        for entry in entries.newer_than(record, self._version):
            self._version = entry.id
            kept = self._dossiers.get(entry.holder)
            if kept and entry.kind == "save" and not entry.undoes and entry.sitting == kept.seat.sitting:
                self._dossiers[entry.holder] = after_saving(kept, entry)
            else:
                self._dossiers = {
                    holder: one
                    for holder, one in self._dossiers.items()
                    if entry.holder not in ("", holder, one.seat.student.id, one.seat.paper)
                }


def after_saving(dossier: Dossier, save: Entry) -> Dossier:
    folded = _folded([*dossier.entries, save], dossier.exam.settings)
    return Dossier(dossier.exam, dossier.seat, folded, dossier.variants)


def _folded(found: Iterable[Entry], settings: Settings) -> list[Entry]:
    """Make one of each run of saves that are equally late. It gives the same answers, boxes and time."""
    folded: list[Entry] = []
    for entry in found:
        if folded and _go_together(folded[-1], entry, settings):
            earlier = folded.pop().value
            by_part = {
                name: earlier.get(name, {}) | entry.value.get(name, {}) for name in ("answers", "boxes")
            }
            by_part["rivals"] = rivals_after(earlier.get("rivals", {}), entry)
            entry = entry._replace(value=earlier | entry.value | by_part)
        folded.append(entry)
    return folded


def _go_together(earlier: Entry, later: Entry, settings: Settings) -> bool:
    if not (earlier.kind == later.kind == "save" and earlier.holder == later.holder):
        return False
    return len({settings.days_late(datetime.fromisoformat(save.time)) for save in (earlier, later)}) == 1
