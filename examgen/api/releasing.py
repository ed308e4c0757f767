"""Makes marks final."""

from dataclasses import dataclass, field
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path

from examgen.errors import ExamgenError
from examgen.output.folder import held
from examgen.progress import Progress, silent
from examgen.record.connection import Record
from examgen.record.decisions import Decision, decide
from examgen.record.integrity import require_same_keys
from examgen.record.online import still_sitting
from examgen.record.submissions import Seat, seats
from examgen.results.frozen import Script, came_after_release, freeze, is_released
from examgen.results.grader import Grader
from examgen.results.revising import store_revision, try_exam_file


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
    cut_off: bool = False,
    progress: Progress = silent,
) -> Released:
    """Freeze the marks not yet released, and show them to their students.

    `regrade_for` is a reason to mark released sittings again, by today's rules or by those of `exam_file`.
    `cut_off` ends the exam for those who still have time online.
    """
    outcome = Released()
    with Record(folder) as record, held(record.folder):
        if exam_file and not regrade_for and is_released(record):
            raise ExamgenError(
                "Marks have been released, so new rules need a reason: give it with --regrade."
            )
        if not cut_off and (count := at_work(record, datetime.now(UTC))):
            raise ExamgenError(
                f"{count} students still have time online. Wait, or end their exam with --cut-off."
            )
        earlier = Grader(record)
        if exam_file:
            try_exam_file(record, Path(exam_file), regrading=True)
        require_same_keys(record)

        def due() -> list[Seat]:
            return [
                s
                for s in seats(record)
                if regrade_for or not is_released(record, s) or came_after_release(record, s)
            ]

        # Marking is slow, and students' saves wait for a transaction, so it is done ahead of it.
        grader, waiting, marked = Grader(record), due(), {}
        for done, seat in enumerate(waiting, 1):
            marked[seat.student.id, seat.sitting] = seat, grader.automatic(seat)
            progress("Releasing", done, len(waiting))
        with record.transaction():
            if exam_file:
                store_revision(record, record.exam, printed=False)
            grader = Grader(record)
            for seat in due():
                as_marked, script = marked.get((seat.student.id, seat.sitting), (None, None))
                if script is None or as_marked != seat:
                    script = grader.automatic(seat)
                if is_released(record, seat):
                    before = earlier.grade(seat).score
                    reason = regrade_for or "The answers came after the release."
                    outcome.frozen += not regrade_for
                    if (after := refreeze(grader, seat, script, before, reason)) != before:
                        outcome.moved[seat.student.id] = before, after
                else:
                    freeze(record, seat, script)
                    outcome.frozen += 1
                    outcome.awaiting_review += sum(m.review for m in grader.decided_on(seat, script).marks)
            if outcome.frozen or regrade_for:
                rules = record.exam.settings.model_dump(mode="json", exclude={"seed"})
                value = {"version": version("examgen"), "settings": rules, "marks": outcome.frozen}
                decide(record, Decision("release", value, regrade_for))
    return outcome


def at_work(record: Record, now: datetime) -> int:
    """How many students a release would cut off."""
    return still_sitting(record, (seat for seat in seats(record) if not is_released(record, seat)), now)


def refreeze(grader: Grader, seat: Seat, script: Script, before: float | None, reason: str) -> float | None:
    """Replace a sitting's released marks, logging any change of its score. Returns the new score."""
    freeze(grader.record, seat, script)
    after = grader.grade(seat).score
    if after != before:
        change = {"from": before, "to": after}
        decide(grader.record, Decision("regrade", change, reason, seat.student.id, seat.sitting))
    return after
