"""What the marks say about the exam itself."""

import statistics
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from examgen.exam.exam import Exam, ExamPart
from examgen.results.result import Result


class Item(NamedTuple):
    part: ExamPart
    facility: float | None
    """The mean share of its points: the lower, the more difficult."""
    discrimination: float | None
    """Its correlation with the rest of the exam."""
    verdicts: Counter[str]


class Analysis(NamedTuple):
    scores: list[float]
    items: list[Item]
    reliability: float | None
    """Cronbach's alpha over problems. A problem's parts depend on each other, which would inflate it."""
    mistakes: Counter[tuple[int, str]]
    """Students, by problem number and known mistake."""


def analyse(exam: Exam, results: Sequence[Result]) -> Analysis:
    marked = [result for result in results if result.status == "marked"]
    scores = [sum(mark.points for mark in result.marks) for result in marked]
    columns = iter(zip(*(result.marks for result in marked), strict=True))
    items, spreads = [], []
    mistakes: Counter[tuple[int, str]] = Counter()
    for problem in exam.problems if marked else ():
        marks = [next(columns) for _ in problem.parts]
        for part, column in zip(problem.parts, marks, strict=True):
            points = [mark.points for mark in column]
            rest = [score - own for score, own in zip(scores, points, strict=True)]
            facility = statistics.fmean(points) / part.points if part.points else None
            items.append(
                Item(part, facility, _correlation(points, rest), Counter(mark.verdict for mark in column))
            )
        by_student = list(zip(*marks, strict=True))
        spreads.append(_variance([sum(mark.points for mark in own) for own in by_student]))
        for own in by_student:
            mistakes.update({(problem.number, mark.detail) for mark in own if mark.reason == "mistake"})
    count = len(spreads)
    reliability = (
        count / (count - 1) * (1 - sum(spreads) / _variance(scores))
        if count > 1 and _varies(scores)
        else None
    )
    return Analysis([result.score or 0 for result in marked], items, reliability, mistakes)


def _variance(values: Sequence[float]) -> float:
    mean = statistics.fmean(values)
    return statistics.fmean((value - mean) ** 2 for value in values)


def _varies(values: Sequence[float]) -> bool:
    return max(values) - min(values) > 1e-6


def _correlation(first: Sequence[float], second: Sequence[float]) -> float | None:
    return statistics.correlation(first, second) if _varies(first) and _varies(second) else None
