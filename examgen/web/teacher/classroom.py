"""The teacher's pages about a whole class: who has handed in, the report, the links and the release."""

from collections import Counter
from typing import NamedTuple

from flask import Blueprint, current_app, flash, g, redirect, request, send_file, url_for
from flask.typing import ResponseReturnValue

from examgen.api.finishing import release
from examgen.api.grading import grade
from examgen.api.linking import links
from examgen.errors import ExamgenError
from examgen.output.folder import LINKS
from examgen.pages.graded.report import report_document
from examgen.record.entries import OUT_OF_DATE
from examgen.results import online
from examgen.results.classroom import mark_class
from examgen.results.online import Phase
from examgen.results.unsettled import Unsettled, unsettled
from examgen.team.relooks import relook_days
from examgen.team.views import Summary
from examgen.web.served import now
from examgen.web.teacher.access import ledger_of, record_of, served_exam
from examgen.web.teacher.lists import paged
from examgen.web.words import html, render, t

pages = Blueprint("class", __name__)


class Attendee(NamedTuple):
    summary: Summary
    phase: Phase


@pages.app_template_global()
def loose_ends() -> Unsettled:
    """List what is stored but does not count, for the top of every page about an exam."""
    summaries = g.served.board.summaries(record_of(g.served))
    return unsettled(
        ledger_of(g.served), {one.seat.place: one.uncounted for one in summaries if one.uncounted}
    )


@pages.app_template_global()
def results_are_stale() -> bool:
    return bool((g.served.folder / OUT_OF_DATE).exists())


@pages.get("/")
def home() -> ResponseReturnValue:
    exams = [(served, served.roll()) for served in g.course.exams]
    return (
        redirect(url_for(".overview", number=exams[0][0].number), 303)
        if len(exams) == 1
        else render("teacher/exams", exams=exams)
    )


@pages.get("/links.csv")
def links_sheet() -> ResponseReturnValue:
    """Send the links, written afresh so that they hold students who were added since the server started."""
    path = g.course.exams[0].folder.resolve() / LINKS
    links([served.folder for served in g.course.exams], path, url=current_app.config["URL"])
    return send_file(path, as_attachment=True)


@pages.get("/<int:number>")
def overview(number: int) -> ResponseReturnValue:
    served = served_exam(number)
    latest = {summary.seat.student.id: summary for summary in served.board.summaries(record_of(served))}
    settings, time = g.exam.settings, now()
    everyone = [
        Attendee(summary, "released" if summary.is_released else summary.clock.phase(settings, time))
        for summary in latest.values()
    ]
    listed = paged(everyone, lambda one: one.summary.seat)
    return render("teacher/overview", listed=listed, counts=Counter(one.phase for one in everyone))


@pages.get("/<int:number>/report")
def report(number: int) -> ResponseReturnValue:
    ledger = ledger_of(served_exam(number))
    blocks = report_document(ledger.record, mark_class(ledger)).blocks
    return render("teacher/report", report=html(blocks[1:]))


@pages.post("/<int:number>/results")
def write_results(number: int) -> ResponseReturnValue:
    grade(served_exam(number).folder, pdf=False)
    return redirect(url_for(".overview", number=number), 303)


@pages.get("/<int:number>/release")
def before_release(number: int) -> ResponseReturnValue:
    served = served_exam(number)
    ledger = ledger_of(served)
    results = (marked.result for marked in served.board.marked(ledger.record))
    due = [
        result
        for result in results
        if not (result.released or result.sitting in ledger.resits_to_come)
        or "after-release" in result.uncounted
    ]
    pending, cut_off = sum(len(result.pending) for result in due), online.still_sitting(ledger, now())
    return render("teacher/release", due=len(due), pending=pending, cut_off=cut_off, days=relook_days(ledger))


@pages.post("/<int:number>/release")
def release_marks(number: int) -> ResponseReturnValue:
    def confirm(pending: int) -> None:
        if "unmarked" not in request.form:
            raise ExamgenError(t("pending", pending).unescape())

    served = served_exam(number)
    if "cut_off" not in request.form and (count := online.still_sitting(ledger_of(served), now())):
        raise ExamgenError(t("still sitting", count).unescape())
    days = request.form.get("days", type=int)
    outcome = release(served.folder, cut_off=True, relook_days=days, confirm=confirm)
    flash(t("released count", outcome.frozen).unescape())
    return redirect(url_for(".overview", number=number), 303)
