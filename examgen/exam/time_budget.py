"""Chooses difficulties, parts and points, so that an exam of given types fits its time."""

from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

from examgen.authoring.keys import Variant
from examgen.errors import ExamgenError
from examgen.exam.exam import Exam
from examgen.exam.settings import Settings
from examgen.exam.timing import minutes_by_part, timing
from examgen.validation import validated

TOTAL_POINTS = 100
FILLED = 0.97
"""The share of the time that is planned, since papers differ a little."""
# What a choice counts against, in minutes left unused:
_DIFFICULTY_COSTS = {"standard": 0, "easy": 2, "hard": 2}
_DROPPED_PART_COST = 3


class Choice(NamedTuple):
    difficulty: str
    parts: list[str] | None
    """The first few, or None for all."""
    minutes: int
    cost: int


def fitted_problems(
    types: Sequence[str], minutes: int, seed: str, draw: Callable[[Exam], Sequence[Variant]]
) -> list[dict[str, Any]]:
    """Give the exam file's entry for each type. `draw` gives the paper on which the time is estimated."""
    offers: list[list[Choice]] = [[] for _ in types]
    for difficulty in _DIFFICULTY_COSTS:
        exam = _exam(seed, [{"type": type, "difficulty": difficulty} for type in types])
        for offered, problem, variant in zip(offers, exam.problems, draw(exam), strict=True):
            by_part = minutes_by_part(exam, problem, problem.type.solve_stored(variant.given))
            offered += _choices(difficulty, by_part)
    planned = int(FILLED * minutes)
    while chosen := _best(offers, planned):
        # A problem with fewer parts may draw other numbers, so the paper is estimated again.
        exam = _exam(seed, entries := _entries(types, chosen))
        if timing(exam, draw(exam)).minutes <= minutes:
            return entries
        planned = sum(choice.minutes for choice in chosen) - 1
    least = max(sum(min(choice.minutes for choice in offered) for offered in offers), minutes + 1)
    raise ExamgenError(
        f"These {len(types)} problems take an estimated {least} minutes even at their shortest. "
        "Name fewer types, or allow more minutes."
    )


def _exam(seed: str, entries: Sequence[dict[str, Any]]) -> Exam:
    return Exam(validated(Settings, {"seed": seed, "problem": entries}, "the types"), source="the types")


def _entries(types: Sequence[str], chosen: Sequence[Choice]) -> list[dict[str, Any]]:
    points = _points([choice.minutes for choice in chosen])
    return [
        {"type": type, "points": share, "difficulty": choice.difficulty}
        | ({"parts": choice.parts} if choice.parts else {})
        for type, choice, share in zip(types, chosen, points, strict=True)
    ]


def _choices(difficulty: str, by_part: dict[str, float]) -> Iterator[Choice]:
    """Offer the problem with ever more of its parts. They go from the end, so none loses those that it rests on."""
    names = list(by_part)
    for kept, minutes in enumerate(accumulate(by_part.values()), 1):
        dropped = len(names) - kept
        if kept >= min(2, len(names)):
            cost = _DIFFICULTY_COSTS[difficulty] + _DROPPED_PART_COST * dropped + dropped**2
            yield Choice(difficulty, names[:kept] if dropped else None, max(1, round(minutes)), cost)


def _best(offers: Sequence[Sequence[Choice]], minutes: int) -> list[Choice]:
    """Take one choice of each offer, within the time. Gives nothing if that cannot be done."""
    by_total: dict[int, tuple[int, list[Choice]]] = {0: (0, [])}
    for offered in offers:
        earlier, by_total = by_total, {}
        for used, (cost, chosen) in earlier.items():
            for choice in offered:
                total = used + choice.minutes
                if total <= minutes and (total not in by_total or cost + choice.cost < by_total[total][0]):
                    by_total[total] = cost + choice.cost, [*chosen, choice]
    return min(by_total.items(), key=lambda item: item[1][0] - item[0])[1][1] if by_total else []


def _points(minutes: Sequence[int]) -> list[int]:
    """Share the points in whole numbers by time, with at least one for each problem."""
    shared = TOTAL_POINTS - len(minutes)
    marks = [round(shared * so_far / sum(minutes)) for so_far in accumulate(minutes, initial=0)]
    return [1 + after - before for before, after in pairwise(marks)]
