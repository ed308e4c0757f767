"""Marks a student's sitting: picks the answers that count, marks them, and applies the teacher's decisions."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from typing import Any, Literal, NamedTuple

from examgen.authoring.keys import Variant
from examgen.exam.exam import ExamPart
from examgen.exam.student import Student
from examgen.marking.marker import mark_problem
from examgen.marking.marks import Mark
from examgen.record import decisions
from examgen.record.connection import Record
from examgen.record.papers import is_from_bank, variants
from examgen.record.submissions import TEACHER, Seat, answered_since, answers_of
from examgen.results.frozen import Script, frozen

Status = Literal["marked", "blank", "absent", "excused"]
"""A blank row in a sheet scores 0, but it may stand for an absentee, so it is kept apart until the teacher says."""


class Flag(NamedTuple):
    """Evidence for the teacher, never a penalty."""

    kind: Literal["copy", "other-paper", "same-paper"]
    classmate: str
    """For "other-paper", the code of a paper that no one is known to have sat."""
    parts: tuple[str, ...] = ()


@dataclass
class Result:
    student: Student
    sitting: int
    paper: str
    status: Status
    out_of: float
    marks: list[Mark] = field(default_factory=list)
    """In the order of the exam's parts; none for someone absent or excused."""
    handed_in: str = ""
    flags: list[Flag] = field(default_factory=list)
    penalty: float = 0
    """The share of the points that lateness costs."""
    cap: float | None = None

    @property
    def score(self) -> float | None:
        if not self.marks:
            return None
        score = round(sum(mark.points for mark in self.marks) * (1 - self.penalty), 4)
        return score if self.cap is None else min(score, self.cap)

    def to_json(self) -> dict[str, Any]:
        parts = [
            {"id": m.part, "typed": m.typed, "verdict": m.verdict, "points": m.points}
            | ({"reason": m.reason, "detail": m.detail, "review": m.review} if m.reason else {})
            for m in self.marks
        ]
        head = {"student": self.student.id, "paper": self.paper, "status": self.status, "score": self.score}
        return head | {
            "out_of": self.out_of,
            "sitting": self.sitting,
            "late_penalty": self.penalty,
            "flags": [flag._asdict() for flag in self.flags],
            "parts": parts,
        }


class Grader:
    def __init__(self, record: Record) -> None:
        self.record = record
        self.exam = record.exam
        self.decided = decisions.standing(record)
        self.rulings = {d.part: d for d in self.decided.values() if d.kind == "ruling"}
        dropped = {part for part, ruling in self.rulings.items() if ruling.value == "dropped"}
        self.out_of = round(
            sum(part.points for part in self.exam.parts.values() if part.id not in dropped), 6
        )

    def grade(self, seat: Seat, issued: Sequence[Variant] | None = None) -> Result:
        """Released marks if there are any. `issued` are the paper's variants, if the caller has them at hand."""
        return self.decided_on(seat, frozen(self.record, seat) or self.automatic(seat, issued))

    def automatic(self, seat: Seat, issued: Sequence[Variant] | None = None) -> Script:
        """By today's rules, before the teacher's decisions."""
        if not seat.submissions:
            return Script(seat.paper, "", [])
        if any(is_from_bank(submission.paper) for submission in seat.submissions):
            return self._script(self._counting(self._separated(seat)))
        return self._script(seat, issued)

    def _separated(self, seat: Seat) -> list[Seat]:
        """Each attempt in an LMS has its own variants, so it stands apart from all else that was handed in."""
        printed = replace(seat, submissions=[])
        attempts: list[Seat] = []
        for submission in sorted(seat.submissions, key=lambda submission: submission.id):
            if submission.paper and is_from_bank(submission.paper):
                attempts.append(replace(seat, paper=submission.paper, submissions=[submission]))
            elif submission.source == TEACHER and attempts:
                # The teacher corrected the one that counted at the time.
                self._counting([printed, *attempts]).submissions.append(submission)
            else:
                printed.submissions.append(submission)
                printed.submissions.sort(key=lambda earlier: earlier.time)
        return [printed, *attempts]

    def _counting(self, attempts: Sequence[Seat]) -> Seat:
        """By the exam's rule. An empty attempt never takes the place of real answers."""
        rule = self.exam.settings.submission
        filled = [
            (submission.source != TEACHER, submission.time, submission.id, attempt)
            for attempt in attempts
            for submission in attempt.submissions
            if any(answers_of(self.record, submission).values())
        ]
        own = [entry for entry in filled if entry[0]] or filled
        in_order = [entry[3] for entry in sorted(own, key=lambda entry: entry[1:3])] or [attempts[-1]]
        if rule == "best":
            return max(in_order, key=lambda attempt: self._worth(attempt, self._script(attempt)))
        return in_order[-1 if rule == "latest" else 0]

    def _script(self, seat: Seat, issued: Sequence[Variant] | None = None) -> Script:
        issued = issued or variants(self.record, seat.paper)
        scripts = [
            Script(seat.paper, time, self._marks(issued, answers), self._penalty(seat, time))
            for answers, time in self._attempts(seat)
        ]
        return max(scripts, key=lambda script: self._worth(seat, script))

    def _worth(self, seat: Seat, script: Script) -> float:
        return sum(mark.points for mark in script.marks) * (1 - self._charged(seat, script))

    def _charged(self, seat: Seat, script: Script) -> float:
        """The late penalty, unless it has been waived."""
        return 0 if ("waiver", seat.student.id, seat.sitting, "") in self.decided else script.penalty

    def decided_on(self, seat: Seat, script: Script) -> Result:
        """Takes over the script's marks."""
        result = Result(
            seat.student, seat.sitting, script.paper, "absent", self.out_of, handed_in=script.handed_in
        )
        attendance = self.decided.get(("attendance", seat.student.id, seat.sitting, ""))
        if attendance and attendance.value != "present":
            result.status = attendance.value
        elif attendance or script.marks:
            result.marks = script.marks or [Mark(part, "", "blank") for part in self.exam.parts]
            written = attendance or any(mark.typed for mark in result.marks)
            for mark, part in (
                zip(result.marks, self.exam.parts.values(), strict=True) if self.decided else ()
            ):
                self._apply_decisions(seat, part, mark)
            result.penalty = self._charged(seat, script)
            overridden = any(mark.reason == "override" for mark in result.marks)
            result.status = "marked" if written or overridden else "blank"
        return result

    def _attempts(self, seat: Seat) -> list[tuple[dict[str, str], str]]:
        """The answers that may count, with their time. A hand-in that lacks a part leaves it to the others."""
        handed_in = [(submission, answers_of(self.record, submission)) for submission in seat.submissions]
        # An empty row never takes the place of real answers.
        filled = [(s, answers) for s, answers in handed_in if s.source == TEACHER or any(answers.values())]
        if not filled:
            return [(dict.fromkeys(self.exam.parts, ""), "")]
        rule = self.exam.settings.submission
        own = [
            (submission, answers) for submission, answers in filled if submission.source != TEACHER
        ] or filled
        attempts = []
        for submission, answers in {"latest": own[-1:], "first": own[:1], "best": own}[rule]:
            merged: dict[str, str] = {}
            for _, others in reversed(own) if rule == "first" else own:
                merged |= others
            merged |= answers
            for other, corrections in filled:
                if other.source == TEACHER:
                    amendable = rule == "latest" and not is_from_bank(submission.paper)
                    later = amendable and other.time < submission.time
                    superseded = answered_since(self.record, submission, other.time) if later else ()
                    merged |= {part: text for part, text in corrections.items() if part not in superseded}
            # A sheet without times, such as a correction, leaves the work as late as it was.
            stamps = [other.time for other, _ in own if other.stamped and other.time <= submission.time]
            attempts.append((merged, max(stamps, default="")))
        return attempts

    def _marks(self, issued: Sequence[Variant], answers: Mapping[str, str]) -> list[Mark]:
        pairs = zip(self.exam.problems, issued, strict=True)
        return [
            mark for problem, variant in pairs for mark in mark_problem(self.exam, problem, variant, answers)
        ]

    def _penalty(self, seat: Seat, handed_in: str) -> float:
        late = self.exam.settings.late
        if not late or not handed_in or seat.sitting > 1:
            return 0
        days = math.ceil((datetime.fromisoformat(handed_in) - late.due) / timedelta(days=1))
        return round(min(max(days, 0) * late.penalty, 1), 6)

    def _apply_decisions(self, seat: Seat, part: ExamPart, mark: Mark) -> None:
        if ruling := self.rulings.get(part.id):
            mark.points = part.points if ruling.value == "credited" else 0
            mark.reason, mark.detail, mark.review = ruling.value, ruling.reason, False
        elif override := self.decided.get(("override", seat.student.id, seat.sitting, part.id)):
            points, out_of = override.value["points"], override.value["out_of"]
            mark.points = points if out_of == part.points else round(points * part.points / (out_of or 1), 6)
            mark.verdict = "right" if mark.points == part.points else "partial" if mark.points else "wrong"
            mark.reason, mark.detail = "override", override.reason
            mark.review = override.value["typed"] != mark.typed
