"""A sitting's result, and which of a student's sittings counts."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple

from examgen.exam.exam import Exam
from examgen.exam.paper import digest
from examgen.exam.student import Student
from examgen.marking.marks import Mark

Status = Literal["marked", "blank", "absent", "excused"]
"""A blank row in a sheet scores 0, but it may stand for an absentee, so it is kept apart until the teacher says."""

Uncounted = Literal["away", "after-release", "since-release", "other-attempts", "lapsed", "unclaimed"]
"""Why something that is stored for a sitting does not count."""


class Flag(NamedTuple):
    """Evidence for the teacher, never a penalty."""

    kind: Literal["copy", "other-paper", "same-paper"]
    classmate: str
    """For "other-paper", the code of a paper that no one is known to have sat."""
    parts: tuple[str, ...] = ()


@dataclass
class Result:
    """One sitting's marks after all decisions, and its score."""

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
    step: float | None = None
    """What the score is rounded to."""
    released: bool = False
    uncounted: list[Uncounted] = field(default_factory=list)
    overrides: dict[str, int] = field(default_factory=dict)
    """By part: the id of the entry in force."""
    questions: dict[str, str] = field(default_factory=dict)
    """By part, where papers differ: the exam file's id of the question that this paper holds there."""
    handed_back: list[int] = field(default_factory=list)
    """The ids of the entries that brought its pages, the comments on them, and requests with their replies."""

    def question(self, part: str) -> str:
        return self.questions.get(part, part)

    @property
    def score(self) -> float | None:
        if not self.marks:
            return None
        score = round(sum([mark.points for mark in self.marks]) * (1 - self.penalty), 4)
        if self.step:
            score = min(math.floor(score / self.step + 0.5) * self.step, self.out_of)
        return score if self.cap is None else min(score, self.cap)

    @property
    def pending(self) -> list[Mark]:
        """The marks that await a person. An untouched row may be an absentee's, so it has none."""
        return [mark for mark in self.marks if mark.review] if self.status == "marked" else []

    def mark(self, part: str) -> Mark:
        return next((mark for mark in self.marks if mark.part == part), Mark(part, "", "blank"))

    def version(self, part: str) -> str:
        """Name what a person sees of a part, so that a decision made on an older sight of it can be refused."""
        return f"v{digest((self.paper, self.mark(part).typed, self.overrides.get(part))):014x}"[:9]

    def to_json(self) -> dict[str, Any]:
        parts = [
            {"id": m.part, "typed": m.typed, "verdict": m.verdict, "points": m.points}
            | ({"reason": m.reason, "detail": m.detail, "review": m.review} if m.reason or m.review else {})
            | ({"question": self.questions[m.part]} if m.part in self.questions else {})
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


def counted(exam: Exam, results: Sequence[Result]) -> list[Result]:
    """Pick one result per student, by the exam's rule for resits. A missed sitting never displaces a mark."""
    sittings: dict[str, list[Result]] = defaultdict(list)
    for result in results:
        sittings[result.student.id].append(result)
    return [_counting(exam, own) for own in sittings.values()]


def _counting(exam: Exam, sittings: Sequence[Result]) -> Result:
    # After an excused absence the next sitting is still the student's first, so it is not capped.
    due = [result for result in sittings if result.status != "excused"]
    due[1:] = [replace(result, cap=exam.settings.resit_cap) for result in due[1:]]
    sat = [result for result in due if result.status == "marked"]
    if not sat:
        return (due or sittings)[0]
    return sat[-1] if exam.settings.resit == "latest" else max(sat, key=lambda result: result.score or 0)
