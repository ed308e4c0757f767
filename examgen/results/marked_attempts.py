"""From an attempt's answers to its automatic marks, and how released marks take a later decision."""

from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

from examgen.authoring.keys import Variant
from examgen.exam.exam import Exam
from examgen.exam.problem import ExamProblem
from examgen.marking.marker import mark_across
from examgen.marking.marks import Mark
from examgen.results.attempts import UNSURE, Cells


class FairCopy(NamedTuple):
    """An attempt's answers after the teacher's decisions, as the marker is to see them."""

    answers: Cells
    """After the teacher's corrections."""
    set_aside: list[str]
    """The parts that a decision has settled, so that no later part needs them."""


class MarkedAttempt(NamedTuple):
    """One attempt with its automatic marks."""

    paper: str
    handed_in: str
    """Empty unless the time is the student's own."""
    penalty: float
    """The share of the score that lateness costs, unless it is waived."""
    marks: list[Mark]
    cells: Cells
    """As they were handed in."""
    fair_copy: FairCopy

    def to_json(self) -> list[Any]:
        """Store texts only where they differ from those in the marks."""
        cells, answers = (
            {mark.part: texts.get(mark.part) for mark in self.marks if texts.get(mark.part) != mark.typed}
            for texts in (self.cells, self.fair_copy.answers)
        )
        return [*self[:3], [mark.to_json() for mark in self.marks], cells, answers, self.fair_copy.set_aside]

    @classmethod
    def from_json(cls, stored: list[Any]) -> "MarkedAttempt":
        paper, handed_in, penalty, rows, *differences, set_aside = stored
        marks = [Mark(*row) for row in rows]
        typed = {mark.part: mark.typed for mark in marks}
        cells, answers = (
            {part: text for part, text in (typed | changes).items() if text is not None}
            for changes in differences
        )
        return cls(paper, handed_in, penalty, marks, cells, FairCopy(answers, set_aside))


def without_doubt(text: str) -> str:
    """Take the sign of doubt off a text."""
    return text.removeprefix(UNSURE).strip() if text.startswith(UNSURE) else text


def marks_of(exam: Exam, papers: Sequence[tuple[Sequence[Variant], FairCopy]]) -> list[list[Mark]]:
    """Mark every part of these papers."""
    marks: list[list[Mark]] = [[] for _ in papers]
    for at, problem in enumerate(exam.problems):
        across = _problem_marks(exam, problem, [(variants[at], fair_copy) for variants, fair_copy in papers])
        for own, more in zip(marks, across, strict=True):
            own += more
    return marks


def _problem_marks(
    exam: Exam, problem: ExamProblem, papers: Sequence[tuple[Variant, FairCopy]]
) -> list[list[Mark]]:
    across = mark_across(exam, problem, [(variant, *fair_copy) for variant, fair_copy in papers])
    return [[_unsure(mark) if mark.typed.startswith(UNSURE) else mark for mark in marks] for marks in across]


def _unsure(mark: Mark) -> Mark:
    reason = mark.reason if mark.reason == "by-hand" else "unsure"
    return Mark(mark.part, without_doubt(mark.typed), "unreadable", reason=reason, review=True)


def amended(
    exam: Exam,
    variants: Sequence[Variant],
    marked: MarkedAttempt,
    fair_copy: FairCopy,
    rekeyed: Collection[str],
) -> MarkedAttempt:
    """Change only those released marks that a new reading or key changes, whatever else today's rules would."""
    marks = {mark.part: mark for mark in marked.marks}
    for problem, variant in zip(exam.problems, variants, strict=True):
        ids = [part.id for part in problem.parts]
        named = {
            id for id in ids if id in rekeyed or fair_copy.answers.get(id) != marked.fair_copy.answers.get(id)
        }
        if named or any((id in fair_copy.set_aside) != (id in marked.fair_copy.set_aside) for id in ids):
            before, after = _problem_marks(exam, problem, [(variant, marked.fair_copy), (variant, fair_copy)])
            marks |= {
                new.part: new
                for old, new in zip(before, after, strict=True)
                if new != old or new.part in named
            }
    return marked._replace(marks=list(marks.values()), fair_copy=fair_copy)
