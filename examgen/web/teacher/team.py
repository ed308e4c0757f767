"""How far the marking has come, and the markers' links."""

from flask import Blueprint, current_app, g, redirect, request, url_for
from flask.typing import ResponseReturnValue
from markupsafe import Markup

from examgen.record.markers import KEY_PATH, markers
from examgen.team.markers import appoint, dismiss
from examgen.team.progress import progress_of
from examgen.team.views import Task
from examgen.typeset.markdown import inline
from examgen.web.served import now
from examgen.web.teacher.access import lease_holder, open_to_markers, record_of, served_exam
from examgen.web.teacher.doubts import own_doubts
from examgen.web.teacher.lists import paged
from examgen.web.teacher.review import own_tasks
from examgen.web.words import line_html, render

LONGEST_TITLE = 60

pages = Blueprint("team", __name__)


def _title(task: Task) -> Markup:
    problem = g.exam.questions[task.question][0]
    if problem.forms:
        return Markup.escape(problem.pinned.given["text"].replace("$", "")[:LONGEST_TITLE])
    variant = g.served.board.ledger(record_of(g.served)).variants(task.seat.paper)[problem.number - 1]
    return line_html(inline(g.exam.narrate(problem, variant).title().strip()))


@pages.get("/<int:number>/marking")
@open_to_markers
def questions(number: int) -> ResponseReturnValue:
    served, time = served_exam(number), now()
    if "Live" not in request.headers:
        served.leases.take(lease_holder(), (), time)
    rows = [(id, _title(tasks[0]), progress_of(tasks, time)) for id, tasks in own_tasks(served).items()]
    authors = sorted({author for _, _, progress in rows for author in progress.shares})
    return render(
        "teacher/questions",
        rows=rows,
        authors=authors if g.actor.is_teacher else [g.actor.name],
        doubts=len(own_doubts(served)),
    )


@pages.get("/<int:number>/marking/scripts")
@open_to_markers
def scripts(number: int) -> ResponseReturnValue:
    """List the marks given on one question. A marker sees their own."""
    question, item = request.args["question"], request.args.get("item")
    tasks = [
        task
        for task in own_tasks(served_exam(number)).get(question, ())
        if task.decision
        and (g.actor.is_teacher or task.decision.author == g.actor.name)
        and (not item or item in task.decision.value.get("items", ()))
    ]
    listed = paged(sorted(tasks, key=lambda task: task.position), lambda task: task.seat)
    return render("teacher/scripts", question=question, listed=listed)


@pages.get("/<int:number>/team")
def members(number: int) -> ResponseReturnValue:
    team = served_exam(number).ask(markers).values()
    return render("teacher/team", team=team, link_start=current_app.config["URL"] + KEY_PATH)


@pages.post("/<int:number>/team")
def change_members(number: int) -> ResponseReturnValue:
    served, form = served_exam(number), request.form
    if "withdraw" in form:
        served.ask(lambda record: dismiss(record, form["name"]))
    else:
        served.ask(lambda record: appoint(record, form["name"], form.get("questions", "")))
    return redirect(url_for(".members", number=number), 303)
