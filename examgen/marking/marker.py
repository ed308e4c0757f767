"""Marks one problem, in stages: reading, diagnosis, soundness and points."""

from collections.abc import Container, Mapping, Sequence
from functools import cache, lru_cache, partial
from typing import Any

from examgen.answers import Reading, links_agree
from examgen.authoring import ProblemType
from examgen.authoring.keys import Key, Variant
from examgen.authoring.kinds import Conventions
from examgen.exam.exam import Exam
from examgen.exam.parts import WORKING_PART
from examgen.exam.problem import ExamPart, ExamProblem
from examgen.exam.settings import Settings
from examgen.marking.diagnosis import Finding, Fit, Inquiry, Soundness, diagnose
from examgen.marking.imprecision import Digits
from examgen.marking.marks import Mark
from examgen.marking.points import marks_of
from examgen.marking.soundness import judge, settle_doubts
from examgen.marking.target import either
from examgen.marking.working import Working
from solvers.values import entries


def mark_problem(
    exam: Exam,
    problem: ExamProblem,
    variant: Variant,
    answers: Mapping[str, str],
    set_aside: Container[str] = (),
    practice: bool = False,
) -> list[Mark]:
    """Mark each part. `answers` holds typed text by part id; a part that it lacks is missing, not blank.

    `set_aside` names the parts that the teacher dropped or credited. No later part needs those.
    In `practice` nothing is gained by cheating, so everything follows through.
    """
    return mark_across(exam, problem, [(variant, answers, set_aside)], practice)[0]


def mark_across(
    exam: Exam,
    problem: ExamProblem,
    papers: Sequence[tuple[Variant, Mapping[str, str], Container[str]]],
    practice: bool = False,
) -> list[list[Mark]]:
    """Do as `mark_problem` does for several papers, each with its answers and the parts set aside.

    Each stage of each part is taken across them all, as code that the processor has just run is quicker.
    """
    markers = [
        _Marker(exam, problem.on(variant), variant, answers, aside) for variant, answers, aside in papers
    ]
    unsettled = [marker for marker in markers if not marker.is_all_right]
    for turn in range(len(problem.parts)):
        asking = {marker: inquiry for marker in unsettled if (inquiry := marker.begin_part(turn))}
        diagnose(list(asking.values()))
        for marker in asking:
            marker.end_part(turn)
    return [marker.marks(exam.settings, practice) for marker in markers]


class _Marker:
    """One paper's problem on its way through the stages."""

    def __init__(
        self,
        exam: Exam,
        problem: ExamProblem,
        variant: Variant,
        answers: Mapping[str, str],
        set_aside: Container[str],
    ) -> None:
        self.parts, self.keys, self.answers, self.set_aside = problem.parts, variant.keys, answers, set_aside
        self.looks = [_first_look(exam, problem, part, variant, answers.get(part.id)) for part in self.parts]
        self.is_all_right = all(right and all(right) for _, _, right in self.looks)
        if not self.is_all_right:
            self.working = Working(problem, variant)
            self.plan = _plan(problem.type, tuple([part.name for part in self.parts]))
            self.findings: dict[int, Finding] = {}

    def begin_part(self, turn: int) -> Inquiry | None:
        """Settle a part, or else give the inquiry into its value, which `end_part` is to follow."""
        (index, above), findings = self.plan[turn], self.findings
        part, (reading, value, right) = self.parts[index], self.looks[index]
        finding = findings[index] = Finding(
            part, self.answers.get(part.id) or "", [findings[at] for at in above]
        )
        finding.set_aside = part.id in self.set_aside
        if not reading:
            _leave_to_a_person(finding, self.answers)
            return None
        key = finding.key = self.keys[part.name]
        if not (right and all(right)):
            if (value := _value_unless_settled(finding, reading)) is None:
                return None
            right = right or key.matches(value, key.value, key.band, part.precision)
        finding.value = value
        if not all(right):
            finding.links = reading.earlier
            return Inquiry(finding, right, self.working)
        finding.expected, finding.fits, finding.accepted = key.value, [Fit.RIGHT] * len(right), right
        self._take_in(finding, reading, is_right=True)
        return None

    def end_part(self, turn: int) -> None:
        index = self.plan[turn][0]
        finding, reading = self.findings[index], self.looks[index][0]
        assert reading
        finding.soundness = judge(finding)
        if finding.links and finding.key.kind.numeric and not finding.part.precision.evaluated:
            _credit_fuller_links(finding)
        self._take_in(finding, reading, is_right=False)

    def _take_in(self, finding: Finding, reading: Reading, is_right: bool) -> None:
        """Take a value into the working, and settle its part if the way that it was written does."""
        part = finding.part
        self.working.write(part, finding.value, finding.expected, is_right)
        if reading.status == "unevaluated":  # it was compared all the same, as later parts build on it
            finding.mark = Mark(part.id, finding.typed, "wrong", reason="unevaluated")
        elif reading.earlier and not links_agree(reading, partial(_is_accepted_link, finding)):
            finding.mark = _in_doubt(finding, "chain")
        elif part.name in self.working.unworked and Fit.WRONG in finding.fits:
            finding.mark = _in_doubt(finding, "unworked")

    def marks(self, settings: Settings, practice: bool) -> list[Mark]:
        if self.is_all_right:
            return [Mark(part.id, self.answers[part.id], "right", part.points) for part in self.parts]
        in_order = [self.findings[index] for index in range(len(self.parts))]
        settle_doubts(in_order, practice)
        return marks_of(in_order, settings, practice)


def read_answer(exam: Exam, problem: ExamProblem, part: ExamPart, key: Key, typed: str) -> Reading:
    """Read a text as the marker does. It uses the key's kind, choices and variables, never its value."""
    term = problem.type.wording(exam.settings.language, exam.templates).term if key.kind.picked else str
    return key.kind.read(typed, key, _conventions(term, exam.settings.decimal_mark, part.precision.evaluated))


_conventions = lru_cache(maxsize=256)(Conventions)


@cache
def _plan(problem_type: ProblemType, names: tuple[str, ...]) -> list[tuple[int, list[int]]]:
    """Put each part after those that it rests on, with their positions."""
    above = [problem_type.graph.ancestors.get(name, frozenset()) for name in names]
    order = sorted(range(len(names)), key=lambda index: len(above[index]))
    return [(index, [other for other in order if names[other] in above[index]]) for index in order]


def _first_look(
    exam: Exam, problem: ExamProblem, part: ExamPart, variant: Variant, typed: str | None
) -> tuple[Reading | None, Any, list[bool]]:
    """Read an answer. If it is a plain one, give also its value, and which entries match the key."""
    if typed is None or part.kind.by_hand:
        return None, None, []
    key = variant.keys[part.name]
    reading = read_answer(exam, problem, part, key, typed)
    if (
        reading.status != "read"
        or reading.earlier
        or (value := key.kind.comparable(reading.value, key)) is None
    ):
        return reading, None, []
    return reading, value, key.matches(value, key.value, key.band, part.precision)


def _leave_to_a_person(finding: Finding, answers: Mapping[str, str]) -> None:
    part = finding.part
    # The working is for the other parts, and may be on paper even if its own box is empty.
    is_empty = answers.get(part.id) is not None and not finding.typed.strip() and part.name != WORKING_PART
    if not part.kind.by_hand:
        _settle(finding, Soundness.BLANK, Mark(part.id, "", "unreadable", reason="missing", review=True))
    elif is_empty:
        _settle(finding, Soundness.BLANK, Mark(part.id, finding.typed, "blank"))
    else:
        mark = Mark(part.id, finding.typed, "unreadable", reason="by-hand", review=True)
        _settle(finding, Soundness.UNKNOWN, mark)


def _value_unless_settled(finding: Finding, reading: Reading) -> Any:
    """Give the value to compare, or else settle the part by how its text was read."""
    part, key, typed = finding.part, finding.key, finding.typed
    if reading.status == "blank":
        return _settle(finding, Soundness.BLANK, Mark(part.id, typed, "blank"))
    if reading.status == "unreadable":
        return _settle(finding, Soundness.UNKNOWN, _in_doubt(finding, reading.doubt))
    if doubt := key.kind.doubt(key, reading.value, typed):
        return _settle(finding, Soundness.UNKNOWN, _in_doubt(finding, doubt))
    value = key.kind.comparable(reading.value, key)
    if value is None:
        mark = Mark(part.id, typed, "wrong", reason="shape" if key.kind.numeric else "")
        _settle(finding, Soundness.UNSOUND, mark)
    return value


def _credit_fuller_links(finding: Finding) -> None:
    """Charge nothing for the rounding in 11/15 = 0.73, since 11/15 alone would have scored in full."""
    key = finding.key
    for link in finding.links:
        if (value := key.kind.comparable(link, key)) is None:
            continue
        for target, rounded, full in (
            (key.value, Fit.ROUNDED, Fit.RIGHT),
            (finding.expected, Fit.FOLLOWS_ROUNDED, Fit.FOLLOWS),
        ):
            if rounded in finding.fits:
                found = zip(
                    finding.fits, key.matches(value, target, key.band, finding.part.precision), strict=True
                )
                finding.fits = [full if fit is rounded and is_full else fit for fit, is_full in found]


def _settle(finding: Finding, soundness: Soundness, mark: Mark) -> None:
    finding.soundness, finding.mark = soundness, mark


def _in_doubt(finding: Finding, doubt: str) -> Mark:
    return Mark(finding.part.id, finding.typed, "unreadable", reason="doubt", detail=doubt, review=True)


def _is_accepted_link(finding: Finding, link: Any) -> bool:
    """Say whether one side of a chain, such as 2/3 = 0.67, is the key or the accepted answer, or it rounded."""
    key = finding.key
    value = key.kind.comparable(link, key)
    if value is None:
        return False
    for target in (key.value, finding.expected, finding.value) if all(finding.accepted) else (key.value,):
        found = key.matches(value, target, key.band, finding.part.precision)
        if key.kind.numeric and None not in entries(target):
            found = either(found, Digits(entries(value)).rounded_from(entries(target)))
        if all(found):
            return True
    return False
