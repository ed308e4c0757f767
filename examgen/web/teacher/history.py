"""The teacher's pages for mending mistakes: the history, undoing, and marking a released paper again."""

from flask import Blueprint, flash, redirect, request, url_for
from flask.typing import ResponseReturnValue

from examgen.api import deciding
from examgen.api.finishing import release
from examgen.pages.history import action_text
from examgen.web.teacher.access import served_exam
from examgen.web.words import render, t

MOST_SHOWN = 500
_WAYS_BACK = ("teacher.review.queue", "teacher.student.entry")

pages = Blueprint("history", __name__)
pages.add_app_template_global(action_text)


@pages.get("/<int:number>/history")
def actions(number: int) -> ResponseReturnValue:
    return render("teacher/history", actions=deciding.history(served_exam(number).folder)[-MOST_SHOWN:])


@pages.post("/<int:number>/undo")
def undo(number: int) -> ResponseReturnValue:
    form = request.form
    action, student = form.get("action", 0, int), form.get("student", "")
    deciding.undo(served_exam(number).folder, action, student=student)
    flash(t("undone", action).unescape())
    if student:
        return redirect(url_for("teacher.student.script", number=number, student=student), 303)
    return redirect(
        url_for(form["back"] if form.get("back") in _WAYS_BACK else ".actions", number=number), 303
    )


@pages.post("/<int:number>/regrade")
def regrade(number: int) -> ResponseReturnValue:
    student = request.form["student"]
    release(served_exam(number).folder, regrade_for=t("marked again").unescape(), only=[student])
    return redirect(url_for("teacher.student.script", number=number, student=student), 303)
