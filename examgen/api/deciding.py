"""The teacher's last word: overrides, corrected readings, rulings on a part, and attendance."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Literal, NamedTuple

from examgen.api.releasing import refreeze
from examgen.errors import ExamgenError, suggestion
from examgen.exam.student import Student
from examgen.record import papers, submissions
from examgen.record.connection import Record
from examgen.record.decisions import Decision, decide
from examgen.record.integrity import require_same_keys
from examgen.record.submissions import Seat
from examgen.results.frozen import is_released
from examgen.results.grader import Grader, Result
from examgen.results.intake import Intake, Stray
from examgen.tables.headers import PART, STUDENT, find_part
from solvers.values import Refusal, exact


class Override(NamedTuple):
    student: str
    part: str
    points: float | None
    """None withdraws an earlier override."""
    reason: str
    sitting: int | None = None
    """The latest that the student sat, unless named."""
    place: str = ""
    """Where it was read from, for messages."""


def override(folder: Path | str, overrides: Iterable[Override]) -> list[Result]:
    """Set marks, all or none. Returns the new results of the students concerned."""
    with Record(folder) as record, record.transaction():
        require_same_keys(record)
        every_seat = submissions.seats(record)
        grader, intake = Grader(record), Intake(record)
        before: dict[tuple[str, int], tuple[Seat, Result]] = {}
        for entry in overrides:
            try:
                student = entry.student
                with suppress(Stray):  # a spreadsheet may have dropped its leading zeros
                    student = intake.identify(student)
                seat = seat_of(every_seat, student, entry.sitting)
                part = find_part(record.exam.parts, entry.part)
                if entry.points is not None and not 0 <= entry.points <= part.points:
                    raise ExamgenError(
                        f"part {part.id} carries 0 to {part.points:g} points, not {entry.points:g}."
                    )
                require_reason(entry.reason)
                if (place := (seat.student.id, seat.sitting)) not in before:
                    before[place] = seat, grader.grade(seat)
                result = before[place][1]
                if not result.marks:
                    raise ExamgenError(
                        f"{entry.student} is {result.status}. See `examgen attendance --help`."
                    )
            except ExamgenError as error:
                raise ExamgenError(f"{entry.place}: {error}" if entry.place else str(error)) from None
            typed = next(mark.typed for mark in result.marks if mark.part == part.id)
            value = (
                None
                if entry.points is None
                else {"points": entry.points, "out_of": part.points, "typed": typed}
            )
            earlier = grader.decided.get(("override", *place, part.id))
            if not earlier or (earlier.value, earlier.reason) != (value, entry.reason):
                decide(record, Decision("override", value, entry.reason, *place, part.id))
        grader = Grader(record)
        return [grader.grade(seat) for seat, _ in before.values()]


def read_overrides(path: Path) -> list[Override]:
    """A sheet with the columns student, part, points and reason. Rows without points are passed over."""
    from examgen.tables.reader import read_columns

    required = {"student": STUDENT, "part": PART, "points": ("points", "mark", "score", "得分", "分数")}
    optional = {"reason": ("reason", "comment", "理由", "原因", "备注"), "sitting": ("sitting",)}
    overrides = []
    for number, row in read_columns(path, required, optional):
        place = f"{path.name}, row {number}"
        if row["points"]:
            try:
                points = float(exact(row["points"].replace(",", ".")))
                sitting = int(exact(row["sitting"])) if row.get("sitting") else None
            except Refusal as refusal:
                raise ExamgenError(f"{place}: {refusal}.") from None
            reason = row.get("reason") or "Marked by the teacher."
            overrides.append(Override(row["student"], row["part"], points, reason, sitting, place))
    return overrides


def enter_answers(
    folder: Path | str, student: str, answers: dict[str, str], sitting: int | None = None
) -> Result:
    """Type in, or correct, what a student wrote. It is then marked as any answer is."""
    with Record(folder) as record, record.transaction():
        require_same_keys(record)
        every_seat = submissions.seats(record)
        spare = papers.issued(record).get(student)
        if spare and spare.owner is None and all(seat.paper != student for seat in every_seat):
            every_seat.append(Seat(Student(student), 1, student))
        seat = seat_of(every_seat, student, sitting)
        unclaimed = seat.student.id == seat.paper
        submissions.submit(
            record,
            {find_part(record.exam.parts, part).id: typed for part, typed in answers.items()},
            student=None if unclaimed else seat.student.id,
            sitting=seat.sitting,
            paper=seat.paper if unclaimed else None,
            source=submissions.TEACHER,
        )
        grader, seat = Grader(record), seat_of(submissions.seats(record), student, seat.sitting)
        if is_released(record, seat):
            before = grader.grade(seat).score
            refreeze(grader, seat, grader.automatic(seat), before, "The teacher corrected what was entered.")
        return grader.grade(seat)


def rule(folder: Path | str, part: str, ruling: Literal["dropped", "credited"] | None, reason: str) -> None:
    """Drop a part from the exam, give everyone its points, or with None mark it as usual again."""
    require_reason(reason)
    with Record(folder) as record:
        decide(record, Decision("ruling", ruling, reason, part=find_part(record.exam.parts, part).id))


def set_attendance(
    folder: Path | str,
    students: Iterable[str],
    status: Literal["absent", "excused", "present"],
    reason: str = "",
    sitting: int | None = None,
) -> None:
    """Someone present who handed in nothing scores 0; the absent and the excused have no score.

    It is said of each student's latest sitting, unless another is named.
    """
    with Record(folder) as record, record.transaction():
        every_seat = submissions.seats(record)
        for student in [students] if isinstance(students, str) else students:
            seat = _seats_of(every_seat, student, sitting)[-1]
            decide(record, Decision("attendance", status, reason, seat.student.id, seat.sitting))


def waive_lateness(folder: Path | str, student: str, reason: str, *, undo: bool = False) -> None:
    require_reason(reason)
    with Record(folder) as record:
        seat = seat_of(submissions.seats(record), student, 1)
        decide(record, Decision("waiver", None if undo else True, reason, seat.student.id, seat.sitting))


def seat_of(seats: list[Seat], student: str, sitting: int | None = None) -> Seat:
    """By default the latest sitting that the student sat, and not a resit that is still to come."""
    own = _seats_of(seats, student, sitting)
    return ([seat for seat in own if seat.submissions] or own)[-1]


def _seats_of(seats: list[Seat], student: str, sitting: int | None) -> list[Seat]:
    own = [seat for seat in seats if seat.student.id == student and sitting in (None, seat.sitting)]
    if not own:
        hint = suggestion(student, {seat.student.id for seat in seats} - {student})
        raise ExamgenError(
            f"no student {student!r} has a paper{f' in sitting {sitting}' if sitting else ''}.{hint}"
        )
    return own


def require_reason(reason: str) -> None:
    if not reason.strip():
        raise ExamgenError("give a reason: it is logged, and shown in the student's feedback.")
