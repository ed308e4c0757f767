"""Releases the marks, and exports to learning systems, forms and Word."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import partial
from importlib.metadata import version
from pathlib import Path

from examgen.errors import ExamgenError, suggestion
from examgen.lms.banks import USUAL_VARIANTS, export_bank
from examgen.lms.form_titles import write_form_titles
from examgen.output.folder import held
from examgen.output.grade_files import export_feedback, export_grades
from examgen.output.result_files import write_tables
from examgen.progress import Progress, silent
from examgen.record import entries
from examgen.record.connection import Record
from examgen.record.entries import Entry
from examgen.record.integrity import require_same_keys
from examgen.results.classroom import mark_class, mark_for_release
from examgen.results.ledger import Ledger, log_move
from examgen.results.moves import move_notes, moved_scores
from examgen.results.online import still_sitting
from examgen.results.revising import store_revision, try_exam_file
from examgen.results.seating import Seat
from examgen.results.unsettled import unsettled_notes
from examgen.team.relooks import require_days, set_relook_days

_GRADES = (".csv", ("per_problem", "percent", "roster"))
_FORMATS = {
    "moodle": (".xml", ("variants", "fresh")),
    "qti": (".zip", ("variants", "fresh", "ask")),
    "moodle-grades": _GRADES,
    "canvas-grades": _GRADES,
    "blackboard-grades": _GRADES,
    "brightspace-grades": _GRADES,
    "moodle-feedback": (".zip", ("roster",)),
    "form-titles": (".txt", ()),
    "docx": ("", ("reference_doc", "student")),
}
"""Each file's suffix (none for a folder), and the options that apply to it."""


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
                "Marks have been released, so new rules apply to all and need a reason: "
                + ("leave out --only." if regrade_for else "give it with --regrade.")
            )
        if not cut_off and not only and (count := still_sitting(earlier, datetime.now(UTC))):
            raise ExamgenError(
                f"{count} students still have time online. Wait, or end their exam with --cut-off."
            )
        if exam_file:
            try_exam_file(record, Path(exam_file), regrading=True)
        require_same_keys(record)
        # Marking is slow, and students' saves wait for a transaction, so it is done ahead of it.
        ledger = Ledger(record)
        due = _due(ledger, only, bool(regrade_for))
        marked = mark_for_release(ledger, due, partial(progress, "Releasing"))
        ahead, pending = {entry.place: entry for entry, _ in marked}, sum(count for _, count in marked)
        if pending:
            confirm(pending)
        outcome = Released(awaiting_review=pending)
        with record.transaction():
            changed = {
                holder for holder, id in entries.newest_by_holder(record).items() if id > ledger.version
            }
            if exam_file:
                store_revision(record, record.exam, printed=False, regrading=bool(regrade_for))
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
        outcome.notes = unsettled_notes(ledger, results) + [
            f"Sitting {sitting} stays open, since no one has sat it yet."
            for sitting in sorted(ledger.resits_to_come - {sitting for _, sitting in ledger.released})
        ]
        unsaid = {id: move for id, move in moved_scores(record, results).items() if id not in outcome.moved}
        outcome.notes += move_notes("Scores that moved since the last `grade`", unsaid)
        if (record.folder / entries.RESULTS).exists():
            write_tables(ledger, results)
    return outcome


def _due(ledger: Ledger, only: Collection[str], regrading: bool) -> list[Seat]:
    """List the seats to freeze. A release would close a resit that is still to come."""
    seats = (
        [seat for student in only for seat in _named(ledger, student, regrading)] if only else ledger.seats
    )
    return [
        s
        for s in seats
        if (
            regrading or ledger.dossier(s).came_after_release
            if s.place in ledger.released
            else s.sitting not in ledger.resits_to_come
        )
    ]


def _named(ledger: Ledger, student: str, regrading: bool) -> list[Seat]:
    """List a student's seats. Marking their released paper again must not end a resit that they are writing."""
    own = ledger.seats_of(student)
    return [seat for seat in own if regrading and seat.place in ledger.released] or own


def _note_release(outcome: Released, earlier: Ledger, seat: Seat, reason: str) -> None:
    is_again = seat.place in earlier.released
    if not (is_again and reason):
        outcome.frozen += 1
    if is_again:
        before, after = earlier.result(seat).score, Ledger(earlier.record).result(seat).score
        log_move(earlier.record, seat, before, after, reason or "The answers came after the release.")
        if after != before:
            outcome.moved[seat.student.id] = before, after


@dataclass
class Exported:
    path: Path
    notes: list[str]


def export(
    folder: Path | str,
    to: str,
    out: Path | str,
    *,
    variants: int | None = None,
    fresh: bool = False,
    ask: Sequence[str] = (),
    per_problem: bool = False,
    percent: bool = False,
    roster: Path | str | None = None,
    reference_doc: Path | str | None = None,
    student: Sequence[str] = (),
    engine: str = "typst",
    jobs: int | None = None,
    progress: Progress = silent,
) -> Exported:
    """Write questions, grades or feedback for a learning system, a form or Word.

    `to` is moodle, qti, moodle-feedback, form-titles, docx, or a system's grades, such as blackboard-grades.

    A bank has `variants` of each problem: those exported before, unless `fresh`. `ask` names the parts that
    Canvas is to ask. `roster` is a class list from the LMS, if the exam was not generated from one.
    For docx, `out` is a folder, `reference_doc` the department's template, and `student` whose papers to write.
    """
    if to not in _FORMATS:
        raise ExamgenError(f"Cannot export to {to!r}.{suggestion(to, _FORMATS)} Use {', '.join(_FORMATS)}.")
    out, roster = Path(out), Path(roster) if roster else None
    suffix, applicable = _FORMATS[to]
    given = {"variants": variants, "fresh": fresh, "ask": ask, "per_problem": per_problem, "roster": roster}
    given |= {"percent": percent, "reference_doc": reference_doc, "student": student}
    for option, value in given.items():
        if value and option not in applicable:
            raise ExamgenError(f"--{option.replace('_', '-')} does not apply to --to {to}.")
    if suffix and out.suffix.lower() != suffix:
        raise ExamgenError(f"Cannot write {out}: the name of a {to} file must end in {suffix}.")
    if roster and out.exists() and out.samefile(roster):
        raise ExamgenError(f"{out} is the roster. Name another file to write.")
    with Record(folder) as record, held(record.folder):
        if to in ("moodle", "qti"):
            count = USUAL_VARIANTS if variants is None else variants
            notes = export_bank(
                record, to, out, count, fresh, [ask] if isinstance(ask, str) else ask, progress
            )
        elif to == "docx":
            from examgen.output.word_files import export_word

            students = [student] if isinstance(student, str) else student
            notes = export_word(
                record, out, students, Path(reference_doc) if reference_doc else None, jobs, progress
            )
        elif to == "form-titles":
            write_form_titles(out, record.exam)
            notes = ["Make each line the title of a short-answer question, and keep its tag."]
        elif to == "moodle-feedback":
            notes = export_feedback(record, out, roster, engine, jobs, progress)
        else:
            notes = export_grades(record, to, out, per_problem, percent, roster, jobs, progress)
    return Exported(out, notes)
