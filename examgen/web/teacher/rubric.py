"""What a marker writes while marking: the rubric's items, and comments on the page."""

from flask import Blueprint, abort, flash, g, redirect, request
from flask.typing import ResponseReturnValue

from examgen.record import entries
from examgen.results.decisions import Stale
from examgen.results.ledger import Ledger
from examgen.results.rubrics import RubricItem
from examgen.team import pins, rubrics
from examgen.team.markers import Forbidden
from examgen.team.points_sheet import read_points
from examgen.web.teacher.access import open_to_markers, served_exam, writing
from examgen.web.teacher.review import address_of, may_change, named_task
from examgen.web.words import t

pages = Blueprint("rubric", __name__)


@pages.post("/<int:number>/review/item")
@open_to_markers
def item(number: int) -> ResponseReturnValue:
    served, form, actor = served_exam(number), request.form, g.actor
    task, tasks = named_task(served)
    id, _, version = form.get("item", "").partition(":")
    new = None if id and "remove" in form else RubricItem(form["text"], read_points(form["points"]) or 0)
    reason = form.get("reason", "")
    written, action = writing(
        served, lambda ledger: rubrics.edit(ledger, actor, tasks, id, version, new, reason)
    )
    if id:
        flash(t("item changed", len(rubrics.holders(tasks, id))).unescape(), action)
    return redirect(address_of(task, added=None if id else written), 303)


@pages.post("/<int:number>/review/pin")
@open_to_markers
def pin(number: int) -> ResponseReturnValue:
    served, form, actor = served_exam(number), request.form, g.actor
    task = named_task(served)[0]
    if not may_change(task):
        raise Forbidden(t("not yours to change").unescape())
    place = form.get("across", -1.0, float), form.get("down", -1.0, float)

    def add(ledger: Ledger) -> None:
        pins.pin(
            ledger.record, ledger.dossier(task.seat), task.mark.part, form["digest"], *place, form["text"]
        )

    def remove(ledger: Ledger) -> None:
        own = ledger.dossier(task.seat).entries
        entry = next(
            (entry for entry in own if entry.kind == "pin" and str(entry.id) == form["remove"]), None
        )
        if entry is None:
            raise Stale("That comment has been removed already.")
        if not actor.is_teacher and entry.author != actor.name:
            abort(403)
        entries.append(ledger.record, [entry.undoing()])

    writing(served, remove if "remove" in form else add)
    return redirect(address_of(task), 303)
