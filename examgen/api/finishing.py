"""Makes marks final, and keeps the record safe."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path

from examgen.errors import ExamgenError
from examgen.output.folder import held
from examgen.output.result_files import write_tables
from examgen.progress import Progress, silent
from examgen.record import entries
from examgen.record.connection import Record
from examgen.record.entries import Entry
from examgen.record.integrity import require_same_keys
from examgen.results.classroom import mark_class
from examgen.results.ledger import Ledger, log_move
from examgen.results.online import still_sitting
from examgen.results.revising import store_revision, try_exam_file
from examgen.results.seating import Seat
from examgen.results.unsettled import unsettled_notes
from examgen.team.relooks import require_days, set_relook_days


@dataclass
class Released:
    frozen: int = 0
    awaiting_review: int = 0
    moved: dict[str, tuple[float | None, float | None]] = field(default_factory=dict)
    """By student: the released score before and after a regrade."""
    notes: list[str] = field(default_factory=list)


def release(
    folder: Path | str,
    *,
    regrade_for: str = "",
    only: Collection[str] = (),
    exam_file: Path | str | None = None,
    cut_off: bool = False,
    relook_days: int | None = None,
    confirm: Callable[[int], object] = lambda pending: None,
    progress: Progress = silent,
) -> Released:
    """Freeze the marks not yet released, and show them to their students.

    `regrade_for` is a reason to mark released sittings again, by today's rules or by those of `exam_file`.
    `only` names the students to release, if not all. `cut_off` ends the exam for those who still have time online.
    For `relook_days` from their release, students can ask online for a second look at a part.
    If parts await review, `confirm` is first called with their number, and may raise to stop the release.
    """
    require_days(relook_days or 0)
    with Record(folder) as record, held(record.folder):
        earlier = Ledger(record)
        if exam_file and earlier.released and (only or not regrade_for):
            raise ExamgenError(
                "Marks have been released, so new rules apply to all and need a reason: give it with --regrade."
            )
        if not cut_off and not only and (count := still_sitting(earlier, datetime.now(UTC))):
            raise ExamgenError(
                f"{count} students still have time online. Wait, or end their exam with --cut-off."
            )
        if exam_file:
            try_exam_file(record, Path(exam_file), regrading=True)
        require_same_keys(record)
        # Marking is slow, and students' saves wait for a transaction, so it is done ahead of it.
        ledger, ahead, pending = Ledger(record), {}, 0
        due = _due(ledger, only, bool(regrade_for))
        for done, seat in enumerate(due, 1):
            entry = ahead[seat.place] = ledger.dossier(seat).releasing()
            pending += len(ledger.dossier(seat).after([entry]).result().pending)
            progress("Releasing", done, len(due))
        if pending:
            confirm(pending)
        outcome = Released(awaiting_review=pending)
        with record.transaction():
            if exam_file:
                store_revision(record, record.exam, printed=False)
            changed = {
                holder for holder, id in entries.newest_by_holder(record).items() if id > ledger.version
            }
            ledger = Ledger(record)
            for seat in _due(ledger, only, bool(regrade_for)) if changed else due:
                is_stale = changed & {"", seat.student.id, seat.paper} or seat.place not in ahead
                entries.append(record, [ledger.dossier(seat).releasing() if is_stale else ahead[seat.place]])
                _note_release(outcome, earlier, seat, regrade_for)
            if outcome.frozen or regrade_for:
                rules = record.exam.settings.model_dump(mode="json", exclude={"seed"})
                value = {"version": version("examgen"), "settings": rules, "marks": outcome.frozen}
                entries.append(record, [Entry("release", value=value, reason=regrade_for)])
        if relook_days is not None:
            set_relook_days(record, relook_days)
        ledger = Ledger(record)
        results = mark_class(ledger)
        outcome.notes = unsettled_notes(ledger, results)
        if (record.folder / entries.RESULTS).exists():
            write_tables(ledger, results)
    return outcome


def _due(ledger: Ledger, only: Collection[str], regrading: bool) -> list[Seat]:
    seats = [seat for student in only for seat in ledger.seats_of(student)] if only else ledger.seats
    return [
        s
        for s in seats
        if regrading or s.place not in ledger.released or ledger.dossier(s).came_after_release
    ]


def _note_release(outcome: Released, earlier: Ledger, seat: Seat, reason: str) -> None:
    is_again = seat.place in earlier.released
    outcome.frozen += not (is_again and reason)
    if is_again:
        before, after = earlier.result(seat).score, Ledger(earlier.record).result(seat).score
        log_move(earlier.record, seat, before, after, reason or "The answers came after the release.")
        if after != before:
            outcome.moved[seat.student.id] = before, after


def backup(folder: Path | str, out: Path | str) -> None:
    """Copy the record as it stands, even while it is served. To restore it, name the copy record.sqlite."""
    if Path(out).exists():
        raise ExamgenError(f"{out} exists, and may be an earlier backup. Name another file.")
    with Record(folder) as record:
        record.back_up(Path(out))
    Path(out).chmod(0o600)
