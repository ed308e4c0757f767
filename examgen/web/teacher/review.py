"""Marking one question across the class, a script at a time, so that like answers are judged alike."""

import math
from collections.abc import Sequence
from functools import partial

from flask import Blueprint, Response, abort, flash, g, redirect, request, url_for
from flask.typing import ResponseReturnValue

from examgen.api.deciding import override
from examgen.errors import ExamgenError
from examgen.pages.graded.marked_pages import marked_pages, without_name
from examgen.record.entries import Entry
from examgen.record.page_images import page_image
from examgen.results.decisions import Override, Stale, require_version, transcribe
from examgen.results.ledger import Ledger
from examgen.results.seating import Seat
from examgen.scores import score_text
from examgen.team.markers import Forbidden
from examgen.team.points_sheet import read_points
from examgen.team.rubrics import Decision, give
from examgen.team.views import Task, problem_number
from examgen.web.marks import page_with
from examgen.web.served import ServedExam, now
from examgen.web.teacher.access import (
    lease_holder,
    ledger_of,
    open_to_markers,
    record_of,
    served_exam,
    writing,
)
from examgen.web.teacher.marking_screen import marking_screen
from examgen.web.words import t

pages = Blueprint("review", __name__)


def own_tasks(served: ServedExam) -> dict[str, list[Task]]:
    """By question, of those that the visitor may mark."""
    by_question = served.board.tasks(record_of(served))
    return {id: list(tasks.values()) for id, tasks in by_question.items() if g.actor.has(id)}


def named_task(served: ServedExam) -> tuple[Task, list[Task]]:
    """Find the task that the request names, and all those of its question."""
    values = request.values
    place, part = (values["student"], values.get("sitting", 1, int)), values["part"]
    for question, tasks in served.board.tasks(record_of(served)).items():
        if place in tasks and tasks[place].mark.part == part:
            g.actor.require(question)
            return tasks[place], list(tasks.values())
    raise Stale(t("settled meanwhile").unescape())


def may_change(task: Task) -> bool:
    """Say whether the visitor may change a mark. A marker changes only their own, until the release."""
    if g.actor.is_teacher or task.waits(now()):
        return True
    return bool(task.decision and task.decision.author == g.actor.name and not task.is_released)


def may_mend(task: Task) -> bool:
    return bool(g.actor.is_teacher or (may_change(task) and not task.is_released))


@pages.app_template_global()
def address_of(task: Task, endpoint: str = "review.queue", **more: object) -> str:
    student, sitting = task.seat.place
    named = {"number": g.number, "student": student, "sitting": sitting, "part": task.mark.part}
    return url_for(f"teacher.{endpoint}", **(named | more))  # type: ignore[arg-type]


def where_to_mark(served: ServedExam, undone: Entry) -> str:
    """Lead back to the script that an undone entry was about."""
    for question, tasks in own_tasks(served).items():
        if not undone.holder and undone.part == question:
            return url_for("teacher.review.queue", number=served.number, question=question)
        for task in tasks:
            if (task.seat.place, task.mark.part) == (undone.place, undone.part):
                return address_of(task)
    return url_for("teacher.review.queue", number=served.number)


def _next(served: ServedExam, tasks: Sequence[Task], after: int) -> Task | None:
    """Lease the first that waits after a place in the roster, going round to the start."""
    time = now()
    waiting = sorted((t for t in tasks if t.waits(time)), key=lambda t: (t.position <= after, t.position))
    taken = served.leases.take(lease_holder(), (task.alike for task in waiting), time)
    return next((task for task in waiting if task.alike in taken), None) if taken else None


def _screen(served: ServedExam, task: Task, tasks: Sequence[Task]) -> str:
    own = {t.decision.action: t for t in tasks if t.decision and t.decision.author == g.actor.name}
    current = task.decision.action if task.decision and task.decision.action in own else math.inf
    previous = own.get(max((action for action in own if action < current), default=0))
    ledger = served.board.ledger(record_of(served))
    return marking_screen(
        ledger, task, tasks, previous=previous, may_change=may_change(task), may_mend=may_mend(task)
    )


@pages.get("/<int:number>/review")
@open_to_markers
def queue(number: int) -> ResponseReturnValue:
    served, asked = served_exam(number), request.args
    if "student" in asked:
        task, tasks = named_task(served)
        if served.leases.take(lease_holder(), [task.alike], now()) or not task.mark.review:
            return _screen(served, task, tasks)
        flash(t("with a colleague").unescape())
        return redirect(url_for(".queue", number=number, question=task.question), 303)
    by_question, wanted = own_tasks(served), asked.get("question")
    if wanted:
        g.actor.require(wanted)
    order = list(by_question)
    start = order.index(wanted) if wanted in order else 0
    for question in order[start:] + order[:start]:
        after = asked.get("after", -1, int) if question == wanted else -1
        if found := _next(served, by_question[question], after):
            if wanted and question != wanted:
                flash(t("on to another", wanted, question).unescape())
            return _screen(served, found, by_question[question])
    return redirect(url_for("teacher.team.questions", number=number), 303)


@pages.post("/<int:number>/review")
@open_to_markers
def decide(number: int) -> ResponseReturnValue:
    """Store either what the student wrote, which is then marked as any answer is, or the points."""
    served, form = served_exam(number), request.form
    task, tasks = named_task(served)
    seen = task._replace(version=form.get("version") or task.version)
    if not may_change(task):
        require_version(
            served.board.ledger(record_of(served)).dossier(task.seat), task.mark.part, seen.version
        )
        raise Forbidden(t("not yours to change").unescape())
    if "reading" in form:
        points, action = writing(
            served, partial(_transcribe, task.seat, task.mark.part, seen.version, form["reading"])
        )
    else:
        alike = []
        if "writers" in form:
            alike = [t for t in tasks if t.alike == task.alike and t is not task and t.waits(now())]
        points, action = _give(served, [seen, *alike])
    flash(t("decided", task.seat.student.id, task.mark.part, score_text(points)).unescape(), action)
    return redirect(url_for(".queue", number=number, question=form.get("question"), after=task.position), 303)


@pages.post("/<int:number>/review/reading")
@open_to_markers
def mend(number: int) -> ResponseReturnValue:
    """Correct the text of another part of the problem, which the marker sees to have been misread."""
    served, form = served_exam(number), request.form
    task, other = named_task(served)[0], form["other"]
    if other not in g.exam.parts or problem_number(other) != problem_number(task.mark.part):
        abort(400)
    if not may_mend(task):
        raise Forbidden(t("not yours to change").unescape())
    points, action = writing(served, partial(_transcribe, task.seat, other, form["seen"], form["text"]))
    flash(t("decided", task.seat.student.id, other, score_text(points)).unescape(), action)
    return redirect(address_of(task), 303)


def _transcribe(seat: Seat, part: str, version: str, text: str, ledger: Ledger) -> float:
    return transcribe(ledger, seat, {part: text.strip()}, {part: version}).mark(part).points


def _give(served: ServedExam, seen: Sequence[Task]) -> tuple[float, str]:
    form, task = request.form, seen[0]
    items = dict(chosen.partition(":")[::2] for chosen in form.getlist("item"))
    points = read_points(form.get("quick") or form.get("points", ""))
    if points is None and not items:
        raise ExamgenError(t("nothing chosen").unescape())
    comment = form.get("reason", "").strip() or ("" if items else t("usual reason").unescape())
    is_listable = task.mark.detail == "unlisted" and points in (0, g.exam.parts[task.mark.part].points)
    # A word that is listed as right or wrong also settles it for those who hand in later.
    is_for_all = "writers" in form and is_listable and not items
    if is_for_all and points is not None and (g.actor.is_teacher or not ledger_of(served).released):
        student, sitting = task.seat.place
        decided = Override(
            student, task.mark.part, points, comment, sitting, version=task.version, for_class=True
        )
        override(served.folder, [decided])
        return points, str(max(entry.action for entry in ledger_of(served).of_class))
    return writing(served, lambda ledger: give(ledger, seen, Decision(items, points, comment)))


@pages.get("/<int:number>/review/page")
@open_to_markers
def page(number: int) -> ResponseReturnValue:
    """Send a page that holds work on the visitor's question."""
    served = served_exam(number)
    task, ledger = named_task(served)[0], served.board.ledger(record_of(served))
    dossier = ledger.dossier(task.seat)
    own = marked_pages(ledger.record, dossier, dossier.result(), problem_number(task.mark.part))
    marked = page_with(own, request.args["digest"])
    image = page_image(ledger.record, marked.page) or abort(404)
    if g.exam.settings.anonymous and not g.actor.is_teacher:
        image = without_name(g.exam, marked, image)
    return Response(image, mimetype="image/jpeg")
