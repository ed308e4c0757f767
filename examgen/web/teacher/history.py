"""The teacher's pages for mending mistakes: the history, undoing, and marking a released paper again."""

from flask import Blueprint, flash, g, redirect, request, url_for
from flask.typing import ResponseReturnValue

from examgen.api import mending
from examgen.api.finishing import release
from examgen.pages.graded.history import action_text
from examgen.record import entries
from examgen.results import history
from examgen.team.markers import require_own_action
from examgen.web.teacher.access import open_to_markers, record_of, served_exam
from examgen.web.teacher.review import where_to_mark
from examgen.web.words import render, t

MOST_SHOWN = 500
_WAYS_BACK = (
    "teacher.review.queue",
    "teacher.team.questions",
    "teacher.doubts.boxes",
    "teacher.student.entry",
    "teacher.relooks.requests",
)

pages = Blueprint("history", __name__)
pages.add_app_template_global(action_text)


@pages.get("/<int:number>/history")
def actions(number: int) -> ResponseReturnValue:
    return render("teacher/history", actions=history.of_exam(record_of(served_exam(number)), MOST_SHOWN))


@pages.post("/<int:number>/undo")
@open_to_markers
def undo(number: int) -> ResponseReturnValue:
    served, form = served_exam(number), request.form
    action = form.get("action", 0, int)
    student = form.get("student", "") if g.actor.is_teacher else ""
    ledger = served.board.ledger(record_of(served))
    with ledger.record.transaction():
        require_own_action(ledger, g.actor, action)
        first = next(
            (entry for entry in entries.of_action(ledger.record, action) if entry.kind != "rubric"), None
        )
        mending.take_back(ledger, action, student)
    flash(t("undone", action).unescape())
    if student:
        return redirect(url_for("teacher.student.script", number=number, student=student), 303)
    back = form["back"] if form.get("back") in _WAYS_BACK else ".actions"
    if first and back in _WAYS_BACK[:2]:
        return redirect(where_to_mark(served, first), 303)
    return redirect(url_for(back, number=number), 303)


@pages.post("/<int:number>/regrade")
def regrade(number: int) -> ResponseReturnValue:
    student = request.form["student"]
    release(served_exam(number).folder, regrade_for=t("marked again").unescape(), only=[student])
    return redirect(url_for("teacher.student.script", number=number, student=student), 303)
