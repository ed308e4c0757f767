"""Marks as the pages show them."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from flask import Response, abort
from markupsafe import Markup

from examgen.authoring.keys import Variant
from examgen.exam.problem import ExamPart
from examgen.marking.marks import Mark
from examgen.pages.graded.explanation import Explained, explain
from examgen.pages.graded.marked_pages import MarkedPage, annotated, marked_pages, telling_crops
from examgen.pages.page_text import page_text
from examgen.pages.problem_blocks import question_blocks
from examgen.results.ledger import Ledger
from examgen.results.result import Result, counted
from examgen.results.seating import Seat
from examgen.typeset.markdown import parse
from examgen.typeset.model import Heading, Image
from examgen.web.fields import as_written
from examgen.web.words import html, line_html

CROP_WIDTH = 150


class MarkedPart(NamedTuple):
    part: ExamPart
    mark: Mark
    reading: str
    key: str
    why: Markup
    crop: Markup

    @property
    def written(self) -> str:
        return as_written(self.part, self.mark.typed)


class MarkedProblem(NamedTuple):
    title: Markup
    rows: list[MarkedPart]


class MarkedScript(NamedTuple):
    result: Result
    variants: Sequence[Variant]
    problems: list[MarkedProblem]
    """None for someone absent or excused."""


def row(item: Explained, crops: Mapping[str, bytes] = {}) -> MarkedPart:
    crop = [Image(crops[item.part.id], CROP_WIDTH)] if item.part.id in crops else []
    return MarkedPart(item.part, item.mark, item.reading, item.key, html(parse(item.why)), html(crop))


def marked_script(ledger: Ledger, seat: Seat, language: str) -> MarkedScript:
    exam, result = ledger.exam, ledger.result(seat)
    variants, crops = ledger.variants(result.paper), telling_crops(ledger, ledger.dossier(seat), result)
    if not result.marks:
        return MarkedScript(result, variants, [])
    rows = (row(item, crops) for item in explain(exam, variants, result.marks, language))
    problems = []
    for problem, variant in zip(exam.problems, variants, strict=True):
        words = page_text(language, exam.templates)
        heading = question_blocks(exam.narrate(problem, variant, language), words, problem.number)[0]
        assert isinstance(heading, Heading)
        problems.append(MarkedProblem(line_html(heading.text), [next(rows) for _ in problem.parts]))
    return MarkedScript(result, variants, problems)


def shown_sitting(ledger: Ledger, latest: Seat) -> tuple[Seat, Result | None]:
    """Give the last released sitting that the student sat and, after a resit, the result that counts."""
    if latest.sitting == 1:
        return latest, None
    own = [seat for seat in ledger.seats_of(latest.student.id) if seat.place in ledger.released]
    results = list(map(ledger.result, own))
    sat = [seat for seat, result in zip(own, results, strict=True) if result.status == "marked"]
    return (sat[-1], counted(ledger.exam, results)[0]) if sat else (latest, None)


def page_with(pages: Sequence[MarkedPage], digest: str) -> MarkedPage:
    return next((marked for marked in pages if marked.page.digest == digest), None) or abort(404)


def marked_page_response(ledger: Ledger, seat: Seat, digest: str) -> Response:
    """Send one of a student's pages as they get it back."""
    dossier = ledger.dossier(seat)
    own = marked_pages(ledger.record, dossier, dossier.result())
    marked = page_with(own, digest)
    return Response(annotated(ledger.record, dossier, marked) or abort(404), mimetype="image/jpeg")
