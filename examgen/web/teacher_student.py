"""The teacher's pages about one student: their marks and overrides, their clock, and typing in their paper."""

from typing import Literal

from flask import Blueprint, abort, flash, g, jsonify, redirect, request, url_for
from flask.typing import ResponseReturnValue

from examgen.api.deciding import Override, enter_answers, override, seat_of, set_attendance
from examgen.errors import ExamgenError
from examgen.exam.online_settings import MOST_EXTRA_MINUTES
from examgen.pages.page_text import number as points_text
from examgen.record import online, papers
from examgen.record.connection import Record
from examgen.record.submissions import Seat, seats
from examgen.results.grader import Grader
from examgen.results.intake import Intake, Stray
from examgen.web.fields import posted_answers, previews
from examgen.web.marks import marked_script
from examgen.web.served import ServedExam, now
from examgen.web.student import shown_paper
from examgen.web.teacher_access import served_exam
from examgen.web.words import render, t
from solvers.values import Refusal, exact

ATTENDANCE: tuple[Literal["absent", "excused", "present"], ...] = ("absent", "excused", "present")

pages = Blueprint("student", __name__)


def named_seat(served: ServedExam, record: Record) -> Seat:
    """The one that the request names, by `student` and perhaps `sitting`."""
    every_seat = seats(record)
    sat = {seat.paper for seat in every_seat}
    untouched_spares = [desk.seat for desk in served.roll().desks.values() if desk.seat.paper not in sat]
    return seat_of(
        every_seat + untouched_spares, request.values["student"], request.values.get("sitting", type=int)
    )


def set_points(served: ServedExam, text: str) -> None:
    """Override the part that the request names. An empty text withdraws the override."""
    try:
        points = float(exact(text.replace(",", "."))) if text.strip() else None
    except Refusal as refusal:
        raise ExamgenError(f"{refusal}.") from None
    form = request.form
    reason = form.get("reason", "").strip() or t("usual reason").unescape()
    override(
        served.folder,
        [Override(form["student"], form["part"], points, reason, form.get("sitting", type=int))],
    )


def _back(number: int) -> ResponseReturnValue:
    form = request.form
    target = url_for(
        ".script",
        number=number,
        student=form["student"],
        sitting=form.get("sitting"),
        _anchor=form.get("part"),
    )
    return redirect(target, 303)


@pages.get("/<int:number>/student")
def script(number: int) -> ResponseReturnValue:
    served = served_exam(number)
    roll = served.roll()
    with Record(served.folder) as record:
        seat = named_seat(served, record)
        desk = roll.desks.get(seat.student.id)
        is_latest = desk and desk.seat.sitting == seat.sitting
        standing = roll.standing(record, seat.student.id, now()) if is_latest else None
        marked = marked_script(record, seat, g.language)
    return render("teacher/student", seat=seat, standing=standing, script=marked, attendance=ATTENDANCE)


@pages.post("/<int:number>/student/points")
def points(number: int) -> ResponseReturnValue:
    set_points(served_exam(number), "" if "withdraw" in request.form else request.form["points"])
    return _back(number)


@pages.post("/<int:number>/student/attendance")
def attendance(number: int) -> ResponseReturnValue:
    status = next((status for status in ATTENDANCE if status == request.form["status"]), None) or abort(400)
    set_attendance(served_exam(number).folder, [request.form["student"]], status)
    return _back(number)


@pages.post("/<int:number>/student/clock")
def clock(number: int) -> ResponseReturnValue:
    served = served_exam(number)
    desk = served.roll().desks.get(request.form["student"]) or abort(404)
    with Record(served.folder) as record, record.transaction():
        if "reopen" in request.form:
            started = online.clock(record, desk).started or now()
            online.set_clock(record, desk, started=started, finished=None, reopened=now())
        else:
            extra = request.form.get("extra", -1, int)
            online.set_clock(record, desk, extra=extra if 0 <= extra <= MOST_EXTRA_MINUTES else abort(400))
    return _back(number)


@pages.get("/<int:number>/enter")
def entry(number: int) -> ResponseReturnValue:
    served = served_exam(number)
    if "student" not in request.args:
        return _find(served, request.args.get("find", "").strip())
    with Record(served.folder) as record:
        seat = named_seat(served, record)
        script = Grader(record).automatic(seat)
    answers = {mark.part: mark.typed for mark in script.marks}
    variants, problems = shown_paper(served, g.exam, script.paper)
    read = previews(g.exam, variants, answers)
    return render("teacher/entry", seat=seat, problems=problems, answers=answers, previews=read)


def _find(served: ServedExam, typed: str) -> ResponseReturnValue:
    """By a paper's code, or by anything that a sheet may call a student."""
    unknown = ""
    if typed:
        with Record(served.folder) as record:
            sitters = {desk.seat.paper: desk.seat for desk in served.roll().desks.values()}
            try:
                seat = sitters.get(typed.upper())
                student = seat.student.id if seat else Intake(record).identify(typed)
                return redirect(url_for(".entry", number=served.number, student=student), 303)
            except Stray as stray:
                unknown = str(stray)
    return render("teacher/find", typed=typed, unknown=unknown)


@pages.post("/<int:number>/enter")
def enter(number: int) -> ResponseReturnValue:
    """Only what the teacher changed is stored, so that other parts keep their source."""
    served, form = served_exam(number), request.form
    with Record(served.folder) as record:
        seat = named_seat(served, record)
        result = Grader(record).grade(seat)
    answers = {id: form[id].strip() for id in g.exam.parts if id in form}
    if seat.submissions:
        answers = {id: text for id, text in answers.items() if text != form.get(f"was {id}", "").strip()}
    if answers:
        result = enter_answers(served.folder, seat.student.id, answers, seat.sitting)
    score = "–" if result.score is None else points_text(result.score)
    flash(t("entered", seat.student.name or seat.student.id, score, points_text(result.out_of)).unescape())
    return redirect(url_for(".entry", number=number), 303)


@pages.post("/<int:number>/read")
def read(number: int) -> ResponseReturnValue:
    served = served_exam(number)
    code = request.form["paper"]
    variants = served.ask(lambda record: papers.variants(record, code)) or abort(404)
    shown = previews(g.exam, variants, posted_answers(g.exam, request.form))
    return jsonify(read={id: preview._asdict() for id, preview in shown.items()})
