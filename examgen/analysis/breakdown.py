"""Points by problem, section and learning outcome, and the measures that an exam office asks of each."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import NamedTuple

from examgen.exam.exam import Exam
from examgen.exam.problem import ExamPart
from examgen.results.result import Result

EXTREME_SHARE = 0.27
"""Of the class, at each end, for the discrimination index. This is Kelley's rule."""


class Tally(NamedTuple):
    earned: float = 0
    out_of: float = 0

    @property
    def share(self) -> float:
        return self.earned / self.out_of if self.out_of else 0


Tallies = dict[str, Tally]


class Breakdown:
    """Adds up a result's marks, before any late penalty. A dropped part is in no sum."""

    def __init__(self, exam: Exam) -> None:
        self.exam = exam
        self._problems = {str(problem.number): list(problem.parts) for problem in exam.problems}
        self._sections: dict[str, list[ExamPart]] = defaultdict(list)
        for section in exam.sections:
            self._sections[section.title] += [part for problem in section.problems for part in problem.parts]
        self.problems = list(self._problems)
        self.sections = list(self._sections) if any(self._sections) else []
        """By title. Problems before the first heading have none."""
        self.outcomes = sorted({tag for problem, _ in exam.questions.values() for tag in problem.outcomes})

    def by_problem(self, result: Result) -> Tallies:
        return _tallies(result, self._problems)

    def by_section(self, result: Result) -> Tallies:
        return _tallies(result, self._sections)

    def by_outcome(self, result: Result) -> Tallies:
        """Add up by outcome. A problem with several counts in full for each, wherever it is shuffled."""
        groups = defaultdict(list)
        for problem in self.exam.problems:
            for part in problem.parts:
                question = result.questions.get(part.id)
                for tag in (self.exam.questions[question][0] if question else problem).outcomes:
                    groups[tag].append(part)
        return _tallies(result, groups)


def _tallies(result: Result, groups: Mapping[str, Sequence[ExamPart]]) -> Tallies:
    points = {mark.part: None if mark.reason == "dropped" else mark.points for mark in result.marks}
    tallies = {}
    for group, parts in groups.items():
        earned, out_of, counts = 0.0, 0.0, False
        for part in parts:
            if (own := points.get(part.id, 0)) is not None:
                earned, out_of, counts = earned + own, out_of + part.points, True
        if counts:
            tallies[group] = Tally(earned, out_of)
    return tallies


class Measures(NamedTuple):
    out_of: float
    mean: float
    share: float
    """The mean share of the points, known as the difficulty index, and for an outcome as its attainment."""
    discrimination: float | None
    """That share among the best of the class, less that among the weakest."""
    passing: float
    """The share of the students who reach the pass mark here."""


def measures(tallies: Sequence[Tally], scores: Sequence[float], pass_mark: float) -> Measures:
    """Measure one problem, section or outcome.

    `scores` are the same students' totals, and `pass_mark` is in percent.
    """
    shares = [tally.share for tally in tallies]
    ranked = sorted(scores)
    count = max(1, round(EXTREME_SHARE * len(ranked)))
    # Everyone who ties at a group's edge is in it, so the roster's order changes nothing.
    weakest = [share for share, score in zip(shares, scores, strict=True) if score <= ranked[count - 1]]
    best = [share for share, score in zip(shares, scores, strict=True) if score >= ranked[-count]]
    return Measures(
        fmean(tally.out_of for tally in tallies),
        fmean(tally.earned for tally in tallies),
        fmean(shares),
        fmean(best) - fmean(weakest) if ranked[0] < ranked[-1] else None,
        fmean(reaches(share, pass_mark) for share in shares),
    )


def reaches(share: float, percent: float) -> bool:
    return round(100 * share, 6) >= percent
