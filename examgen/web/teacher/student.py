"""The teacher's pages about one student: their marks and overrides, their clock, and typing in their paper."""

from typing import Literal

from flask import Blueprint, abort, flash, g, jsonify, redirect, request, url_for
from flask.typing import ResponseReturnValue

from examgen.api.deciding import assign, enter_answers, override, set_attendance
from examgen.errors import ExamgenError
from examgen.exam.online_settings import MOST_EXTRA_MINUTES
from examgen.pages.graded.marked_pages import marked_pages
from examgen.record import entries, papers
from examgen.results import history, online
from examgen.results.decisions import Override
from examgen.results.ledger import Ledger
from examgen.results.seating import Seat
from examgen.scores import score_text
from examgen.team.points_sheet import read_points
from examgen.web.fields import posted_answers
from examgen.web.marks import marked_page_response, marked_script
from examgen.web.previews import previews
from examgen.web.served import ServedExam, now
from examgen.web.teacher.access import ledger_of, served_exam
from examgen.web.visits import shown_paper
from examgen.web.words import render, t

ATTENDANCE: tuple[Literal["absent", "excused", "present"], ...] = ("absent", "excused", "present")

pages = Blueprint("student", __name__)


def named_seat(ledger: Ledger) -> Seat:
    """Find the one that the request names: the student's latest, unless it names a `sitting`."""
    return ledger.seats_of(request.values["student"], request.values.get("sitting", type=int))[-1]


def _set_points(served: ServedExam, text: str) -> None:
    """Override the part that the request names. An empty text withdraws the override."""
    form = request.form
    reason = form.get("reason", "").strip() or t("usual reason").unescape()
    sitting, seen = form.get("sitting", type=int), form.get("version", "")
    override(
        served.folder,
        [Override(form["student"], form["part"], read_points(text), reason, sitting, version=seen)],
    )


def _last_action(served: ServedExam, seat: Seat) -> str:
    """Give the number by which a message offers to undo what was just done."""
    ledger = ledger_of(served)
    return str(max(entry.action for entry in (*ledger.history(seat), *ledger.of_class)))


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
    roll, ledger = served.roll(), ledger_of(served)
    seat = named_seat(ledger)
    sittings = ledger.seats_of(seat.student.id)
    is_latest = seat == sittings[-1] and seat.student.id in roll.desks
    return render(
        "teacher/student",
        seat=seat,
        sittings=[ledger.result(own) for own in sittings],
        standing=roll.standing(ledger.record, seat.student.id, now()) if is_latest else None,
        script=marked_script(ledger, seat, g.language),
        marked_pages=marked_pages(ledger.record, ledger.dossier(seat), ledger.result(seat)),
        attendance=ATTENDANCE,
        actions=history.of_student(ledger, sittings),
    )


@pages.get("/<int:number>/student/page")
def page(number: int) -> ResponseReturnValue:
    ledger = ledger_of(served_exam(number))
    return marked_page_response(ledger, named_seat(ledger), request.args["digest"])


@pages.post("/<int:number>/student/points")
def points(number: int) -> ResponseReturnValue:
    _set_points(served_exam(number), "" if "withdraw" in request.form else request.form["points"])
    return _back(number)


@pages.post("/<int:number>/student/attendance")
def attendance(number: int) -> ResponseReturnValue:
    status = next((status for status in ATTENDANCE if status == request.form["status"]), None) or abort(400)
    set_attendance(
        served_exam(number).folder,
        [request.form["student"]],
        status,
        sitting=request.form.get("sitting", type=int),
    )
    return _back(number)


@pages.post("/<int:number>/student/assign")
def give_paper(number: int) -> ResponseReturnValue:
    form = request.form
    result = assign(
        served_exam(number).folder, form["student"].strip(), form["paper"], form.get("sitting", type=int)
    )
    return redirect(url_for(".script", number=number, student=result.student.id, sitting=result.sitting), 303)


@pages.post("/<int:number>/student/clock")
def clock(number: int) -> ResponseReturnValue:
    served = served_exam(number)
    desk = served.roll().desks.get(request.form["student"]) or abort(404)
    extra = request.form.get("extra", None if "reopen" in request.form else -1, int)
    if extra is not None and not 0 <= extra <= MOST_EXTRA_MINUTES:
        abort(400)
    ledger = ledger_of(served)
    try:
        decided = online.granted(
            ledger.dossier(desk.seat), desk, extra, reopen="reopen" in request.form, now=now()
        )
    except online.OutOfTime:
        raise ExamgenError(t("no time to reopen").unescape()) from None
    entries.append(ledger.record, decided)
    return _back(number)


@pages.get("/<int:number>/enter")
def entry(number: int) -> ResponseReturnValue:
    served = served_exam(number)
    if "student" not in request.args:
        return _find(served, request.args.get("find", "").strip())
    ledger = ledger_of(served)
    seat = named_seat(ledger)
    result = ledger.result(seat)
    answers = {mark.part: mark.typed for mark in result.marks}
    variants, problems = shown_paper(served, g.exam, result.paper)
    read = previews(g.exam, variants, answers)
    return render(
        "teacher/entry", seat=seat, result=result, problems=problems, answers=answers, previews=read
    )


def _find(served: ServedExam, typed: str) -> ResponseReturnValue:
    """Open a paper by its code, or by anything that a sheet may call a student who has sat only once."""
    seats, unknown = [], ""
    try:
        seats = ledger_of(served).seats_of(typed) if typed else []
    except ExamgenError as error:
        unknown = str(error)
    if len(seats) == 1:
        return redirect(
            url_for(".entry", number=served.number, student=seats[0].student.id, sitting=seats[0].sitting),
            303,
        )
    return render("teacher/find", typed=typed, unknown=unknown, seats=seats)


@pages.post("/<int:number>/enter")
def enter(number: int) -> ResponseReturnValue:
    """Store only what the teacher changed, so that other parts keep their source and an untouched form is nothing."""
    served, form = served_exam(number), request.form
    ledger = ledger_of(served)
    seat = named_seat(ledger)
    boxes = {id: form[id].strip() for id in g.exam.parts if id in form}
    answers = {id: text for id, text in boxes.items() if text != form.get(f"was {id}", "").strip()}
    if not answers:
        flash(t("nothing entered").unescape())
        return redirect(url_for(".entry", number=number), 303)
    versions = {id: form.get(f"version {id}", "") for id in answers}
    # The boxes that are left empty on a paper which is typed in for the first time are blank, not missing.
    blanks = {} if ledger.dossier(seat).has_written else dict.fromkeys(boxes, "")
    result = enter_answers(served.folder, seat.student.id, blanks | answers, seat.sitting, versions=versions)
    score = "–" if result.score is None else score_text(result.score)
    flash(
        t("entered", seat.student.name or seat.student.id, score, score_text(result.out_of)).unescape(),
        _last_action(served, seat),
    )
    return redirect(url_for(".entry", number=number), 303)


@pages.post("/<int:number>/read")
def read(number: int) -> ResponseReturnValue:
    served = served_exam(number)
    code = request.form["paper"]
    variants = served.ask(lambda record: papers.variants(record, code)) or abort(404)
    shown = previews(g.exam, variants, posted_answers(g.exam, variants, request.form))
    return jsonify(read={id: preview._asdict() for id, preview in shown.items()})
