"""Students' requests for a second look, and the period in which they can be made."""

from flask import Blueprint, abort, flash, g, redirect, request, url_for
from flask.typing import ResponseReturnValue

from examgen.pages.graded.explanation import explain
from examgen.team import relooks
from examgen.team.points_sheet import read_points
from examgen.web.marks import row
from examgen.web.teacher.access import record_of, served_exam, writing
from examgen.web.teacher.student import named_seat
from examgen.web.words import render, t

MOST_SHOWN = 30

pages = Blueprint("relooks", __name__)


@pages.app_template_global()
def open_requests() -> int:
    summaries = g.served.board.summaries(record_of(g.served))
    return sum(not asked.reply for summary in summaries for asked in summary.requests)


@pages.get("/<int:number>/requests")
def requests(number: int) -> ResponseReturnValue:
    served = served_exam(number)
    ledger = served.board.ledger(record_of(served))
    summaries = served.board.summaries(ledger.record)
    everything = sorted((asked, summary.seat) for summary in summaries for asked in summary.requests)
    waiting = []
    for asked, seat in [pair for pair in everything if not pair[0].reply][:MOST_SHOWN]:
        result = ledger.result(seat)
        explained = explain(g.exam, ledger.variants(result.paper), result.marks)
        rows = [row(item, ledger.crops(seat)) for item in explained if item.part.id == asked.part]
        waiting.append((asked, seat, rows, result.version(asked.part)))
    answered = [pair for pair in reversed(everything) if pair[0].reply][:MOST_SHOWN]
    return render("teacher/requests", waiting=waiting, answered=answered, days=relooks.relook_days(ledger))


@pages.post("/<int:number>/requests")
def reply(number: int) -> ResponseReturnValue:
    served, form = served_exam(number), request.form
    seat = named_seat(served.board.ledger(record_of(served)))
    answer = form.get("request", 0, int), form["text"], read_points(form.get("points", "")), form["version"]
    _, action = writing(served, lambda ledger: relooks.reply(ledger.record, seat, *answer))
    flash(t("replied", seat.student.id).unescape(), action)
    return redirect(url_for(".requests", number=number), 303)


@pages.post("/<int:number>/requests/days")
def period(number: int) -> ResponseReturnValue:
    days = request.form.get("days", type=int)
    if days is None:
        abort(400)
    writing(served_exam(number), lambda ledger: relooks.set_relook_days(ledger.record, days))
    return redirect(url_for(".requests", number=number), 303)
