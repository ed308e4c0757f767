"""Marks as the pages show them."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from markupsafe import Markup

from examgen.authoring.keys import Variant
from examgen.exam.exam import ExamPart
from examgen.marking.marks import Mark
from examgen.pages.explanation import Explained, explain
from examgen.pages.page_text import page_text
from examgen.pages.problem_blocks import question_blocks
from examgen.record import papers
from examgen.record.connection import Record
from examgen.record.integrity import require_same_keys
from examgen.record.submissions import Seat, crops_of, seats
from examgen.results.counting import counted
from examgen.results.frozen import is_released
from examgen.results.grader import Grader, Result
from examgen.typeset.markdown import parse
from examgen.typeset.model import Heading, Image
from examgen.web.served import ServedExam
from examgen.web.words import html, line_html

CROP_WIDTH = 150


class Row(NamedTuple):
    part: ExamPart
    mark: Mark
    reading: str
    key: str
    why: Markup
    crop: Markup


class MarkedProblem(NamedTuple):
    title: Markup
    rows: list[Row]


class MarkedScript(NamedTuple):
    result: Result
    variants: Sequence[Variant]
    problems: list[MarkedProblem]
    """None for someone absent or excused."""


def row(item: Explained, crops: Mapping[str, bytes] = {}) -> Row:
    crop = [Image(crops[item.part.id], CROP_WIDTH)] if item.part.id in crops else []
    return Row(item.part, item.mark, item.reading, item.key, html(parse(item.why)), html(crop))


def marked_script(record: Record, seat: Seat, language: str) -> MarkedScript:
    exam, result = record.exam, Grader(record).grade(seat)
    variants, crops = papers.variants(record, result.paper), crops_of(record, seat)
    rows = (row(item, crops) for item in explain(exam, variants, result.marks, language))
    problems = []
    for problem, variant in zip(exam.problems, variants, strict=True) if result.marks else ():
        words = page_text(language, exam.templates)
        heading = question_blocks(exam.narrate(problem, variant, language), words, problem.number)[0]
        assert isinstance(heading, Heading)
        problems.append(MarkedProblem(line_html(heading.text), [next(rows) for _ in problem.parts]))
    return MarkedScript(result, variants, problems)


def shown_sitting(record: Record, latest: Seat) -> tuple[Seat, Result | None]:
    """The last released sitting that the student sat and, after a resit, the result that counts."""
    if latest.sitting == 1:
        return latest, None
    grader = Grader(record)
    own = [
        seat for seat in seats(record) if seat.student.id == latest.student.id and is_released(record, seat)
    ]
    results = [grader.grade(seat) for seat in own]
    sat = [seat for seat, result in zip(own, results, strict=True) if result.status == "marked"]
    return (sat[-1], counted(record.exam, results)[0]) if sat else (latest, None)


def class_results(served: ServedExam, record: Record) -> list[tuple[Seat, Result]]:
    """Marks again only the sittings in which something has changed since the last call."""
    require_same_keys(record)
    exam, grader = served.roll().exam, Grader(record)
    decisions = defaultdict(list)
    for decision in grader.decided.values():
        decisions[decision.student].append(decision)
    results = []
    for seat in seats(record):
        place = seat.student.id, seat.sitting
        basis = exam, seat, decisions[""], decisions[seat.student.id], is_released(record, seat)
        known = served.marked.get(place)
        if not known or known[0] != basis:
            known = served.marked[place] = basis, grader.grade(seat)
        results.append((seat, known[1]))
    return results
