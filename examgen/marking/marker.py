"""Marks one problem: against the key, against the student's own earlier answers, and against known mistakes."""

from collections.abc import Container, Mapping, Sequence
from functools import cache
from typing import Any

from examgen.answers import Reading, links_agree
from examgen.authoring import ProblemType
from examgen.authoring.keys import Key, Variant
from examgen.authoring.kinds import Conventions
from examgen.exam.exam import Exam, ExamPart, ExamProblem
from examgen.marking.marks import Mark
from examgen.marking.soundness import Soundness, is_close, is_coarse, judge
from examgen.marking.working import Working, near_misses
from examgen.precision import WORKING


def mark_problem(
    exam: Exam,
    problem: ExamProblem,
    variant: Variant,
    answers: Mapping[str, str],
    set_aside: Container[str] = (),
) -> list[Mark]:
    """`answers` holds typed text by part id. A part that it lacks is missing, which is not blank.

    `set_aside` names the parts that the teacher dropped or credited. No later part needs those.
    """
    marker = _Marker(exam, problem, variant)
    marks: dict[str, Mark] = {}
    for index, ancestors in _plan(problem.type, tuple(part.name for part in problem.parts)):
        part = problem.parts[index]
        marks[part.id] = marker.mark(part, answers.get(part.id), [problem.parts[i] for i in ancestors])
        if part.id in set_aside:
            marker.excuse(part)
    return [marks[part.id] for part in problem.parts]


def read_answer(exam: Exam, problem: ExamProblem, part: ExamPart, key: Key, typed: str) -> Reading:
    """How the marker reads a text. It uses the key's kind, choices and variables, never its value."""
    term = problem.type.wording(exam.settings.language, exam.templates).term if key.kind.picked else str
    return key.kind.read(typed, key, Conventions(term, exam.settings.decimal_mark, part.precision.evaluated))


@cache
def _plan(kind: ProblemType, names: tuple[str, ...]) -> list[tuple[int, list[int]]]:
    """Each part after those that it rests on, with their positions."""
    above = [kind.graph.ancestors.get(name, frozenset()) for name in names]
    order = sorted(range(len(names)), key=lambda index: len(above[index]))
    return [(index, [other for other in order if names[other] in above[index]]) for index in order]


class _Marker:
    """Takes a problem's parts in order, keeping the values that the student works with."""

    def __init__(self, exam: Exam, problem: ExamProblem, variant: Variant) -> None:
        self.exam = exam
        self.problem = problem
        self.variant = variant
        self.working = Working(problem, variant)
        self.mistakes: dict[str, str] = {}
        self.standing: dict[str, Soundness] = {}

    def mark(self, part: ExamPart, typed: str | None, ancestors: Sequence[ExamPart]) -> Mark:
        self.standing[part.name] = Soundness.UNKNOWN
        if part.kind.by_hand:
            return Mark(part.id, typed or "", "unreadable", reason="by-hand", review=True)
        if typed is None:
            self.standing[part.name] = Soundness.BLANK
            return Mark(part.id, "", "unreadable", reason="missing", review=True)
        key = self.variant.keys[part.name]
        reading = read_answer(self.exam, self.problem, part, key, typed)
        if reading.status == "blank":
            self.standing[part.name] = Soundness.BLANK
            return Mark(part.id, typed, "blank")
        if reading.status == "unreadable":
            return Mark(part.id, typed, "unreadable", reason="doubt", detail=reading.doubt, review=True)
        if doubt := key.kind.doubt(key, reading.value, typed):
            return Mark(part.id, typed, "unreadable", reason="doubt", detail=doubt, review=True)
        mark = self._compare(part, key, typed, key.kind.comparable(reading.value, key), ancestors)
        if reading.status == "unevaluated":  # compared all the same, as later parts build on it
            return Mark(part.id, typed, "wrong", reason="unevaluated")
        if reading.earlier and not self._links_agree(part, key, reading, mark):
            return Mark(part.id, typed, "unreadable", reason="doubt", detail="chain", review=True)
        if key.conclusion and mark.points and self.exam.settings.conclusions_need_working:
            self._require_working(mark, ancestors)
        return mark

    def excuse(self, part: ExamPart) -> None:
        if self.standing[part.name] == Soundness.BLANK:
            self.standing[part.name] = Soundness.RIGHT
        elif self.standing[part.name] >= Soundness.DOUBTFUL:
            self.standing[part.name] = Soundness.SLIPPED

    def _compare(
        self, part: ExamPart, key: Key, typed: str, value: Any, ancestors: Sequence[ExamPart]
    ) -> Mark:
        if value is None:
            self.standing[part.name] = Soundness.UNSOUND
            return Mark(part.id, typed, "wrong", reason="shape" if key.kind.numeric else "")
        right = key.matches(value, key.value, key.band, part.precision)
        if all(right):
            self.standing[part.name] = Soundness.RIGHT
            self.working.write(part, value, key.value)
            return Mark(part.id, typed, "right", part.points)

        answered = [above for above in ancestors if above.name in self.working.written]
        slipped = any(self.standing[above.name] != Soundness.RIGHT for above in answered)
        expected, accepted = key.value, right
        if slipped or (answered and self._may_be_rounding(key, value, right, answered)):
            expected, accepted = self.working.follow(part, value, right)

        mistake = "" if all(accepted) else self.working.known_mistake(part, value, expected)
        if mistake and any(self.mistakes.get(above.name) == mistake for above in ancestors):
            # Carried on from the part in which it has already cost marks.
            mistake, expected, accepted = "", value, [True] * len(right)

        mark = Mark(part.id, typed, "wrong")
        weakest = max(ancestors, key=lambda above: self.standing[above.name], default=None)
        if weakest and self.standing[weakest.name] >= Soundness.DOUBTFUL:
            earned = right
            if accepted != right:
                mark.reason, mark.detail = "unsound", weakest.id
                mark.review = self.standing[weakest.name] == Soundness.DOUBTFUL and all(accepted)
        else:
            earned = accepted
            if slipped and expected is not key.value:
                mark.expected = key.kind.typed(key, expected)
        share = self.exam.settings.follow_through if slipped else 1
        mark.points = round(part.points * (sum(right) + share * (sum(earned) - sum(right))) / len(right), 4)
        if any(earned):
            mark.verdict = "partial" if not all(earned) else "follow-through" if slipped else "right"
        elif credit := key.kind.partial_credit(key, value):
            mark.verdict, mark.points = "partial", round(part.points * credit, 4)

        standing = Soundness.SLIPPED
        if all(accepted):
            standing = Soundness.SLIPPED if slipped else Soundness.RIGHT
        elif mistake:
            mark.reason, mark.detail = "mistake", mistake
            self.mistakes[part.name] = mistake
        elif is_coarse(key, value, expected, accepted):
            mark.reason, mark.detail = "coarse", ""
        else:
            standing = judge(key, value, expected, accepted)
            if (
                not mark.reason
                and part.precision.is_usual
                and is_close(key, value, expected, accepted, part.precision)
            ):
                mark.reason, mark.review, standing = "close", True, Soundness.SLIPPED
        self.standing[part.name] = standing
        self.working.slipped_coarsely |= standing != Soundness.RIGHT and part.precision.printed != (WORKING,)
        self.working.write(part, value, expected)
        return mark

    def _may_be_rounding(self, key: Key, value: Any, right: list[bool], answered: Sequence[ExamPart]) -> bool:
        """Whether earlier answers, right as they are, could lead somewhere else than the key."""
        if not key.kind.numeric or not all(above.precision.is_usual for above in answered):
            return True
        return any(
            near and not good for near, good in zip(near_misses(key, value, key.value), right, strict=True)
        )

    def _require_working(self, mark: Mark, ancestors: Sequence[ExamPart]) -> None:
        standings = [self.standing[above.name] for above in ancestors]
        for above, standing in zip(ancestors, standings, strict=True):
            if standing == Soundness.BLANK or standing >= Soundness.DOUBTFUL:
                mark.verdict, mark.points, mark.reason, mark.detail = "wrong", 0, "unsupported", above.id
                # Mostly right working suggests an honest gap rather than a guess.
                mark.review = 2 * standings.count(Soundness.RIGHT) >= len(standings)
                return
        # With no working that could be read, it may be a guess.
        if set(standings) == {Soundness.UNKNOWN} and all(not above.kind.by_hand for above in ancestors):
            mark.review = True

    def _links_agree(self, part: ExamPart, key: Key, reading: Reading, mark: Mark) -> bool:
        target = self.working.written[part.name] if mark.verdict == "follow-through" else key.value

        def accepts(link: Any) -> bool:
            value = key.kind.comparable(link, key)
            return value is not None and all(key.matches(value, target, key.band, part.precision))

        return links_agree(reading, accepts)
