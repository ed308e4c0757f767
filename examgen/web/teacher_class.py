"""The teacher's pages about a whole class: who has handed in, the report, the links and the release."""

from collections import Counter
from typing import NamedTuple

from flask import Blueprint, current_app, flash, g, redirect, request, send_file, url_for
from flask.typing import ResponseReturnValue

from examgen.api.releasing import at_work, release
from examgen.api.setting import LINKS, links
from examgen.errors import ExamgenError
from examgen.pages.report import report_document
from examgen.record import online, papers
from examgen.record.connection import Record
from examgen.results.classroom import mark_class
from examgen.results.frozen import is_released
from examgen.web.marks import class_results
from examgen.web.served import ServedExam, Standing, now
from examgen.web.teacher_access import served_exam
from examgen.web.words import html, render, t

pages = Blueprint("class", __name__)


class Attendee(NamedTuple):
    standing: Standing
    answered: int
    """Parts, in the browser."""


def attendees(served: ServedExam, record: Record) -> list[Attendee]:
    """Everyone at their latest sitting. It marks nothing, so it is cheap while an exam is being sat."""
    roll, time = served.roll(), now()
    return [
        Attendee(
            roll.standing(record, holder, time), sum(map(bool, online.saved_answers(record, desk).values()))
        )
        for holder, desk in roll.desks.items()
        if holder == desk.seat.student.id
    ]


@pages.get("/")
def home() -> ResponseReturnValue:
    exams = [(served, served.roll()) for served in g.course.exams]
    return (
        redirect(url_for(".overview", number=1), 303)
        if len(exams) == 1
        else render("teacher/exams", exams=exams)
    )


@pages.get("/links.csv")
def links_sheet() -> ResponseReturnValue:
    """Written afresh, so that it holds students who were added since the server started."""
    path = g.course.exams[0].folder.resolve() / LINKS
    links([served.folder for served in g.course.exams], path, url=current_app.config["URL"])
    return send_file(path, as_attachment=True)


@pages.get("/<int:number>")
def overview(number: int) -> ResponseReturnValue:
    served = served_exam(number)
    with Record(served.folder) as record:
        everyone = attendees(served, record)
    return render(
        "teacher/overview", attendees=everyone, counts=Counter(one.standing.phase for one in everyone)
    )


@pages.get("/<int:number>/report")
def report(number: int) -> ResponseReturnValue:
    with Record(served_exam(number).folder) as record:
        column = record.exam.settings.group_by
        blocks = report_document(
            record, mark_class(record, jobs=1), column and papers.roster_column(record, column)
        ).blocks
    return render("teacher/report", report=html(blocks[1:]))


@pages.get("/<int:number>/release")
def before_release(number: int) -> ResponseReturnValue:
    served = served_exam(number)
    with Record(served.folder) as record:
        due = [result for seat, result in class_results(served, record) if not is_released(record, seat)]
        cut_off = at_work(record, now())
    pending = sum(mark.review for result in due if result.status == "marked" for mark in result.marks)
    return render("teacher/release", due=len(due), pending=pending, cut_off=cut_off)


@pages.post("/<int:number>/release")
def release_marks(number: int) -> ResponseReturnValue:
    served = served_exam(number)
    with Record(served.folder) as record:
        if "cut_off" not in request.form and (count := at_work(record, now())):
            raise ExamgenError(t("still sitting", count).unescape())
    flash(t("released count", release(served.folder, cut_off=True).frozen).unescape())
    return redirect(url_for(".overview", number=number), 303)
