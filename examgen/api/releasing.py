"""Makes marks final."""

from dataclasses import dataclass, field
from importlib.metadata import version
from pathlib import Path

from examgen.api.progress import Progress, silent
from examgen.api.revising import take_exam_file
from examgen.errors import ExamgenError
from examgen.exam.decisions import Decision, decide
from examgen.exam.integrity import require_same_keys
from examgen.exam.record import Record
from examgen.exam.submissions import Seat, seats
from examgen.marking.frozen import Script, freeze, is_released
from examgen.marking.grader import Grader


@dataclass
class Released:
    frozen: int = 0
    awaiting_review: int = 0
    moved: dict[str, tuple[float | None, float | None]] = field(default_factory=dict)
    """By student: the released score before and after a regrade."""


def release(
    folder: Path | str,
    *,
    regrade_for: str = "",
    exam_file: Path | str | None = None,
    progress: Progress = silent,
) -> Released:
    """Freeze the marks not yet released, and show them to their students.

    `regrade_for` is a reason to mark released sittings again, by today's rules or by those of `exam_file`.
    """
    outcome = Released()
    with Record(folder) as record, record.transaction():
        every_seat = seats(record)
        if exam_file and not regrade_for and is_released(record):
            raise ExamgenError(
                "Marks have been released, so new rules need a reason: give it with --regrade."
            )
        grader = Grader(record)
        before = {id(s): grader.grade(s).score for s in every_seat if regrade_for and is_released(record, s)}
        if exam_file:
            take_exam_file(record, Path(exam_file), printed=False, regrading=True)
            grader = Grader(record)
        require_same_keys(record)
        for done, seat in enumerate(every_seat, 1):
            if id(seat) in before:
                after = refreeze(grader, seat, grader.automatic(seat), before[id(seat)], regrade_for)
                if after != before[id(seat)]:
                    outcome.moved[seat.student.id] = before[id(seat)], after
            elif not is_released(record, seat):
                script = grader.automatic(seat)
                freeze(record, seat, script)
                outcome.frozen += 1
                outcome.awaiting_review += sum(mark.review for mark in grader.decided_on(seat, script).marks)
            progress("Releasing", done, len(every_seat))
        if outcome.frozen or regrade_for:
            rules = record.exam.settings.model_dump(mode="json", exclude={"seed"})
            value = {"version": version("examgen"), "settings": rules, "marks": outcome.frozen}
            decide(record, Decision("release", value, regrade_for))
    return outcome


def refreeze(grader: Grader, seat: Seat, script: Script, before: float | None, reason: str) -> float | None:
    """Replace a sitting's released marks, logging any change of its score. Returns the new score."""
    freeze(grader.record, seat, script)
    after = grader.grade(seat).score
    if after != before:
        change = {"from": before, "to": after}
        decide(grader.record, Decision("regrade", change, reason, seat.student.id, seat.sitting))
    return after
