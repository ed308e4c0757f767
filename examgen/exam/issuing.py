"""Draws variants for a class, so that no two students have the same."""

from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import count

from examgen.authoring.drawing import stream
from examgen.authoring.keys import Variant
from examgen.errors import ExamgenError
from examgen.exam.exam import Exam
from examgen.exam.paper import digest
from examgen.exam.problem import ExamProblem
from examgen.exam.shuffling import Recipient as Recipient
from examgen.exam.shuffling import dealt

MOST_REDRAWS = 200
REDRAWS_PER_COMBINATION = 15  # the last one left is then missed about once in three million times
MOST_COMBINATIONS = 2000
REDRAWS_FOR_NEW_ANSWERS = 20


class OutOfVariants(ExamgenError):
    """Every variant of a problem has been given out."""


def digests(problem: ExamProblem, variant: Variant) -> tuple[int, int]:
    """Give the digests of a variant's data and of its answers."""
    answers = [variant.keys[part.name].to_json()[1] for part in problem.parts if not part.kind.by_hand]
    return digest((problem.type.name, variant.given)), digest((problem.number, answers))


@dataclass
class Taken:
    """What has been given out. `earlier` asks the record, so that adding one student need not load a class."""

    earlier: Callable[[int], bool] = lambda _: False
    data: set[int] = field(default_factory=set)
    answers: set[int] = field(default_factory=set)
    short_of_answers: set[int] = field(default_factory=set)

    def __contains__(self, item: int) -> bool:
        return item in self.data or item in self.answers or self.earlier(item)

    def add(self, data: int, answers: int) -> None:
        self.data.add(data)
        self.answers.add(answers)


def draw_variant(exam: Exam, problem: ExamProblem, recipient: Recipient, number: int = 0) -> Variant:
    if problem.pinned:
        return dealt(exam, problem, recipient)
    try:
        return problem.draw(stream(exam.settings.seed, recipient, problem.number, problem.type.name, number))
    except ExamgenError as error:
        raise ExamgenError(f"{exam.source}, problem {problem.number}: {error}") from error


def first_draws(exam: Exam, recipient: Recipient) -> list[Variant]:
    """The costly part of drawing a paper. It depends on no one else's, so workers can do it."""
    return [draw_variant(exam, problem, recipient) for problem in exam.problems]


def draw_distinct(
    exam: Exam, problem: ExamProblem, recipient: Recipient, taken: Taken, first: Variant | None = None
) -> Variant:
    """Draw data that no one else has, and answers too while the type has enough of them."""
    if problem.pinned:
        return first or dealt(exam, problem, recipient)
    seen: set[int] = set()
    for number in count():
        # Where the number of variants is not known, those seen so far stand for it.
        combinations = min(problem.type.combinations or len(seen), MOST_COMBINATIONS)
        if number >= max(REDRAWS_PER_COMBINATION * combinations, MOST_REDRAWS):
            break
        variant = first if first and not number else draw_variant(exam, problem, recipient, number)
        data, answers = digests(problem, variant)
        if data in taken:
            seen.add(data)
            continue
        if answers in taken and problem.number not in taken.short_of_answers:
            if number < REDRAWS_FOR_NEW_ANSWERS:
                continue
            taken.short_of_answers.add(problem.number)
        taken.add(data, answers)
        return variant
    source, remedy = problem.type.name, "Choose other options, or another type."
    if problem.type.combinations:
        source, remedy = "its `draw`", "Widen a range, or give it more decimals."
    variants = "variants" if len(seen) > 1 else "variant"
    raise OutOfVariants(
        f"{exam.source}, problem {problem.number}: {source} gives only {len(seen)} different "
        f"{variants}, too few for this many papers. {remedy}"
    )
