"""Groups the problems that share one pack of questions: a pool's, or those of a section that trade places."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise
from typing import Any

from examgen.authoring.keys import Variant
from examgen.errors import ExamgenError
from examgen.exam.concept_banks import SITTINGS, bank_name
from examgen.exam.pools import POOL, Bank
from examgen.exam.problem import ExamProblem, Section
from examgen.exam.settings import PartSettings, ProblemSettings, Settings
from examgen.problems import CONCEPTS, FIXED
from examgen.validation import validated

Build = Callable[[int, ProblemSettings, str], ExamProblem]
"""Makes the problem at a number from its settings and its id in the exam file."""

POINTS_IN_A_POOL = 1
_NEIGHBOUR = re.compile(
    r"(?i)\b(?:previous|preceding|last|above|next) (?:\w+ )?(?:question|problem)s?\b|\b(?:question|problem) above\b"
    r"|[上前下]一?[道小]?题|(?:question|problem|第) ?(\d+)(?: ?题|\b)"
)


def pools(settings: Settings, build: Build) -> Iterator[ExamProblem]:
    """Make the problems of every pool."""
    numbers: dict[str, list[int]] = defaultdict(list)
    for number, entry in enumerate(settings.problem, 1):
        if entry.type == POOL:
            numbers[str((entry.model_extra or {}).get("from"))].append(number)
    for source, own in numbers.items():
        try:
            yield from _pool(settings, settings.banks.get(source, Bank(questions=[])), own, build)
        except ExamgenError as error:
            raise ExamgenError(f"problem {own[0]}: {source}: {error}") from error


def concept_questions(settings: Settings, build: Build) -> Iterator[ExamProblem]:
    """Make the problem at each number that asks concepts. No two numbers share a bank."""
    for number, entry in enumerate(settings.problem, 1):
        if entry.type != CONCEPTS:
            continue
        shared = ProblemSettings(**entry.model_dump(exclude=set(entry.model_extra or ())))
        pack: list[ExamProblem] = []
        sittings = []
        for sitting in SITTINGS:
            tables = enumerate(settings.banks[bank_name(number, sitting)].questions, len(pack) + 1)
            try:
                questions = [build(number, _entry(shared, table), f"{number}.{at}") for at, table in tables]
            except ExamgenError as error:
                raise ExamgenError(f"problem {number}: {error}") from error
            sittings.append(tuple(question.origin for question in questions))
            pack += questions
        yield from _sharing([replace(pack[0], sittings=tuple(sittings))], pack)


def _pool(settings: Settings, bank: Bank, numbers: list[int], build: Build) -> Iterator[ExamProblem]:
    if len(bank.questions) < len(numbers):
        skipped = "".join(f" {sentence}" for sentence in bank.skipped[:5])
        raise ExamgenError(
            f"it has {len(bank.questions)} questions, too few to draw {len(numbers)}.{skipped}"
        )

    def question(number: int, index: int) -> ExamProblem:
        try:
            entry = _entry(settings.problem[number - 1], bank.questions[index])
            return build(number, entry, f"{numbers[0]}.{index + 1}")
        except ExamgenError as error:
            raise ExamgenError(f"question {index + 1}: {error}") from error

    questions = [question(numbers[0], index) for index in range(len(bank.questions))]
    for index, other in enumerate(questions, 1):
        if other.points != questions[0].points:
            raise ExamgenError(
                f"question {index} is worth {other.points:g} and question 1 {questions[0].points:g}, but a pool's "
                "questions are of equal points. Set `points` on the pool: each question is then worth that."
            )
    alike: dict[object, list[int]] = defaultdict(list)
    for index, other in enumerate(questions):
        alike[_build_of(other)].append(index)
    remaining = iter(numbers)
    for indices, count in zip(alike.values(), _allot(len(numbers), list(alike.values())), strict=True):
        placed = [question(next(remaining), index) for index in indices[:count]]
        yield from _sharing(placed, [questions[index] for index in indices])


def _entry(pool: ProblemSettings, question: dict[str, Any]) -> ProblemSettings:
    """Write a bank's question as a fixed problem. What the pool sets holds for each."""
    values = question | pool.model_dump(exclude_defaults=True, exclude={"from"}) | {"type": FIXED}
    if question.get("shuffle") is False:
        values["shuffle"] = False
    if pool.points and "answer" not in question and (parts := _parts_with_points(question)):
        values["question"] = _scaled(parts, pool.points)
    return validated(ProblemSettings, with_default_points(values), FIXED)


def with_default_points(question: dict[str, Any]) -> dict[str, Any]:
    """Make a bank's question worth a point, unless it or its parts say otherwise."""
    return question if _parts_with_points(question) else {"points": POINTS_IN_A_POOL, **question}


def _parts_with_points(question: dict[str, Any]) -> list[dict[str, Any]]:
    """Give the parts under a stem, if each has points of its own."""
    parts = question.get("question")
    if isinstance(parts, list) and all(isinstance(part, dict) and "points" in part for part in parts):
        return parts
    return []


def _scaled(parts: list[dict[str, Any]], points: float) -> list[dict[str, Any]]:
    """Keep the parts' proportions, and make them add up to these points."""
    own = [validated(PartSettings, {"points": part["points"]}, FIXED).points or 0 for part in parts]
    reached = [round(points * total / (sum(own) or 1), 2) for total in accumulate(own, initial=0)]
    return [
        part | {"points": round(end - start, 2)}
        for part, (start, end) in zip(parts, pairwise(reached), strict=True)
    ]


def _build_of(problem: ExamProblem) -> object:
    """Give what must be the same at one number on every paper."""
    return tuple((part.name, part.points, part.kind.by_hand) for part in problem.parts)


def _allot(draw: int, groups: Sequence[Sequence[int]]) -> list[int]:
    """Share the draw among questions of different builds, in proportion, so that every paper has the same mix."""
    if draw < len(groups):
        raise ExamgenError(
            f"questions {groups[0][0] + 1} and {groups[1][0] + 1} differ in their parts, or in whether a person marks "
            f"them, so one cannot stand in for the other. Draw at least {len(groups)}, or split the bank."
        )
    counts = [1] * len(groups)
    for _ in range(draw - len(groups)):
        counts[min(range(len(groups)), key=lambda at: counts[at] / len(groups[at]))] += 1
    return counts


def trading_places(sections: Sequence[Section]) -> Iterator[ExamProblem]:
    """Give anew each fixed question that can trade places with others of its section."""
    mentions = {
        problem.number: _NEIGHBOUR.findall(
            " ".join([problem.pinned.given["text"], *(f.text for f in problem.forms)])
        )
        for section in sections
        for problem in section.problems
        if problem.pinned and problem.forms
    }
    named = {int(number) for found in mentions.values() for number in found if number}
    for section in sections:
        if any(mentions.get(problem.number) for problem in section.problems):
            continue  # one question builds on another
        alike: dict[object, list[ExamProblem]] = defaultdict(list)
        for problem in section.problems:
            is_written = any(part.kind.by_hand for part in problem.parts)
            if problem.shuffles and not (problem.pool or is_written or problem.number in named):
                alike[_build_of(problem)].append(problem)
        for group in alike.values():
            yield from _sharing(group, group) if len(group) > 1 else ()


def _sharing(placed: Sequence[ExamProblem], pack: Sequence[ExamProblem]) -> Iterator[ExamProblem]:
    def named(problem: ExamProblem) -> ExamProblem:
        assert problem.pinned
        given = problem.pinned.given | {"origin": problem.origin}
        return replace(problem, pinned=Variant(given, problem.pinned.keys))

    pool = {question.origin: named(question) for question in pack}
    peers = tuple(problem.number for problem in placed)
    return (replace(named(problem), pool=pool, peers=peers) for problem in placed)
