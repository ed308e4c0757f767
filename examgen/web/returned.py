"""What a student gets back with their released marks: their own pages, and a way to ask for a second look."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from typing import NamedTuple

from flask import Blueprint, abort, g, redirect, request, url_for
from flask.typing import ResponseReturnValue

from examgen.pages.graded.marked_pages import MarkedPage, marked_pages
from examgen.record.connection import Record
from examgen.results.ledger import Ledger
from examgen.results.seating import Seat
from examgen.team import relooks
from examgen.web.marks import marked_page_response, shown_sitting
from examgen.web.served import now
from examgen.web.words import render, speak_as, t

pages = Blueprint("returned", __name__)


class Returned(NamedTuple):
    pages: list[MarkedPage]
    requests: dict[str, relooks.Relook]
    """By part."""
    open_until: datetime | None


def returned_to(ledger: Ledger, seat: Seat) -> Returned:
    dossier = ledger.dossier(seat)
    result = dossier.result()
    return Returned(
        marked_pages(ledger.record, dossier, result) if result.marks else [],
        {asked.part: asked for asked in relooks.requests_of(dossier)},
        relooks.open_until(dossier, now()) if result.marks else None,
    )


@contextmanager
def _released(number: int) -> Iterator[tuple[Ledger, Seat]]:
    """Open the sitting that the visitor's page of results shows, if there is such a page."""
    served, holder = g.exams.get(number) or abort(404)
    roll = served.roll()
    speak_as(roll.exam)
    with Record(served.folder) as record:
        record.exam = roll.exam
        ledger, latest = Ledger(record), roll.desks[holder].seat
        if not ledger.dossier(latest).is_released:
            abort(404)
        yield ledger, shown_sitting(ledger, latest)[0]


@pages.get("/<int:number>/marked-page")
def page(number: int) -> ResponseReturnValue:
    with _released(number) as (ledger, seat):
        return marked_page_response(ledger, seat, request.args["digest"])


@pages.post("/<int:number>/second-look")
def ask(number: int) -> ResponseReturnValue:
    part, text = request.form["part"], " ".join(request.form["text"].split())
    if not 0 < len(text) <= relooks.LONGEST_MESSAGE:
        abort(400)
    with _released(number) as (ledger, seat):
        if not relooks.ask(ledger.record, seat, part, text, now()):
            return render("notice", heading=t("error"), message=t("request refused"), back=True), 409
    return redirect(url_for("student.paper", number=number, _anchor=part), 303)
