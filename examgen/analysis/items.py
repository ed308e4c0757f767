"""What the marks say about the exam itself."""

import statistics
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from examgen.authoring.keys import Variant
from examgen.exam.exam import Exam
from examgen.exam.problem import ExamPart
from examgen.exam.revision import own_keys
from examgen.marking.marker import read_answer
from examgen.marking.marks import Mark
from examgen.results.result import Result


class QuestionStatistics(NamedTuple):
    part: ExamPart
    """With its id in the exam file, wherever each paper holds it."""
    facility: float | None
    """The mean share of its points: the lower, the more difficult."""
    discrimination: float | None
    """Its correlation with the rest of the exam."""
    verdicts: Counter[str]


class Analysis(NamedTuple):
    scores: list[float]
    items: list[QuestionStatistics]
    reliability: float | None
    """Cronbach's alpha over problems. A problem's parts depend on each other, which would inflate it."""
    mistakes: Counter[tuple[int, str]]
    """Students, by problem number and known mistake."""


def analyse(exam: Exam, results: Sequence[Result]) -> Analysis:
    """Work out each question's statistics and the exam's reliability, from those who were marked."""
    marked = [result for result in results if result.status == "marked"]
    scores = [sum([mark.points for mark in result.marks]) for result in marked]
    scored: dict[str, list[tuple[Mark, float]]] = defaultdict(list)
    totals: dict[int, list[float]] = {problem.number: [0.0] * len(marked) for problem in exam.problems}
    numbers = {part.id: problem.number for problem in exam.problems for part in problem.parts}
    mistakes: Counter[tuple[int, str]] = Counter()
    for at, (result, score) in enumerate(zip(marked, scores, strict=True)):
        for mark in result.marks:
            question = result.question(mark.part)
            scored[question].append((mark, score))
            # A question drawn from a pool is on few papers, so it counts where it stands.
            totals[numbers.get(question, numbers[mark.part])][at] += mark.points
        mistakes.update(
            {(numbers[mark.part], mark.detail) for mark in result.marks if mark.reason == "mistake"}
        )
    items = [
        _item(replace(part, id=id), scored[id]) for id, (_, part) in exam.questions.items() if scored[id]
    ]
    spreads = list(map(_variance, totals.values())) if marked else []
    count = len(spreads)
    reliability = (
        count / (count - 1) * (1 - sum(spreads) / _variance(scores))
        if count > 1 and _varies(scores)
        else None
    )
    return Analysis([result.score or 0 for result in marked], items, reliability, mistakes)


def _item(part: ExamPart, scored: Sequence[tuple[Mark, float]]) -> QuestionStatistics:
    """Measure one question. `scored` pairs each mark with its paper's score."""
    points = [mark.points for mark, _ in scored]
    rest = [score - mark.points for mark, score in scored]
    facility = statistics.fmean(points) / part.points if part.points else None
    return QuestionStatistics(
        part, facility, _correlation(points, rest), Counter([mark.verdict for mark, _ in scored])
    )


def choices_made(
    exam: Exam, results: Sequence[Result], variants_of: Callable[[str], Sequence[Variant]]
) -> dict[str, Counter[str]]:
    """Count who ticked each choice of the teacher's own questions, by the exam file's ids and letters."""
    counts: dict[str, Counter[str]] = {
        id: Counter()
        for id, (problem, part) in exam.questions.items()
        if (key := own_keys(problem).get(part.name)) and key.texts and not part.shape
    }
    if not counts:
        return counts
    places = {part.id: (problem, part) for problem in exam.problems for part in problem.parts}
    for result in results:
        if result.status != "marked":
            continue
        variants = variants_of(result.paper)
        for mark in result.marks:
            if (question := result.question(mark.part)) in counts:
                problem, part = places[mark.part]
                variant = variants[problem.number - 1]
                key = variant.keys[part.name]
                orders = dict(
                    zip(variant.keys, variant.given.get("orders", ()) if problem.forms else (), strict=False)
                )
                filed = [key.choices[place] for place in orders.get(part.name, range(len(key.choices)))]
                ticked = read_answer(exam, problem, part, key, mark.typed).value or ""
                counts[question].update(filed[key.choices.index(letter)] for letter in ticked)
    return counts


def _variance(values: Sequence[float]) -> float:
    mean = statistics.fmean(values)
    return statistics.fmean((value - mean) ** 2 for value in values)


def _varies(values: Sequence[float]) -> bool:
    return max(values) - min(values) > 1e-6


def _correlation(first: Sequence[float], second: Sequence[float]) -> float | None:
    return statistics.correlation(first, second) if _varies(first) and _varies(second) else None
