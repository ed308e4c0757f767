"""Points by problem, section and learning outcome, and the measures that an exam office asks of each."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from statistics import fmean
from typing import NamedTuple

from examgen.exam.exam import Exam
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
        self._problem = {part.id: str(problem.number) for problem in exam.problems for part in problem.parts}
        self._section = {
            part.id: section.title
            for section in exam.sections
            for problem in section.problems
            for part in problem.parts
        }
        self.problems = list(dict.fromkeys(self._problem.values()))
        self.sections = list(dict.fromkeys(self._section.values())) if any(self._section.values()) else []
        """By title. Problems before the first heading have none."""
        self.outcomes = sorted({tag for problem, _ in exam.questions.values() for tag in problem.outcomes})

    def by_problem(self, result: Result) -> Tallies:
        return self._tallies(result, lambda part: [self._problem[part]])

    def by_section(self, result: Result) -> Tallies:
        return self._tallies(result, lambda part: [self._section[part]])

    def by_outcome(self, result: Result) -> Tallies:
        """Add up by outcome. A problem with several counts in full for each, wherever it is shuffled."""
        tags = {part.id: problem.outcomes for problem in self.exam.problems for part in problem.parts}
        for part, question in result.questions.items():
            tags[part] = self.exam.questions[question][0].outcomes
        return self._tallies(result, tags.__getitem__)

    def _tallies(self, result: Result, groups_of: Callable[[str], Iterable[str]]) -> Tallies:
        earned: dict[str, float] = defaultdict(float)
        out_of: dict[str, float] = defaultdict(float)
        marks = {mark.part: mark for mark in result.marks}
        for part in self.exam.parts.values():
            mark = marks.get(part.id)
            if mark and mark.reason == "dropped":
                continue
            for group in groups_of(part.id):
                earned[group] += mark.points if mark else 0
                out_of[group] += part.points
        return {group: Tally(earned[group], out_of[group]) for group in out_of}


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
