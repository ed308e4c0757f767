"""The boxes that the scanner was unsure of: dozens on one screen, each beside its reading."""

from flask import Blueprint, flash, g, redirect, request, url_for
from flask.typing import ResponseReturnValue

from examgen.exam.paper import digest
from examgen.record import entries
from examgen.results.decisions import Stale
from examgen.results.scanned import DoubtfulBox, check_boxes, doubt_crops
from examgen.typeset.model import Image
from examgen.web.served import ServedExam, now
from examgen.web.teacher.access import lease_holder, open_to_markers, record_of, served_exam
from examgen.web.words import render, t

BOXES_A_SCREEN = 36

pages = Blueprint("doubts", __name__)


def own_doubts(served: ServedExam) -> list[tuple[DoubtfulBox, str]]:
    """List those that the visitor may check, each with its question, in the exam's order."""
    order = {question: at for at, question in enumerate(g.exam.questions) if g.actor.has(question)}
    found = [
        (doubt, question)
        for marked in served.board.marked(record_of(served))
        for doubt in marked.doubts
        if (question := marked.result.question(doubt.part)) in order
    ]
    return sorted(found, key=lambda pair: order[pair[1]])


def _name(doubt: DoubtfulBox) -> str:
    """Name a box. The name changes with the picture and with the text, so it also serves as the version."""
    return f"{digest((*doubt[:5], doubt.page.digest)):014x}"


def _reading(doubt: DoubtfulBox) -> str:
    """Give the text to offer: none for what was crossed out, or accepting the screen would make it count."""
    return "" if doubt.flaw == "crossed out" else doubt.text


@pages.get("/<int:number>/doubts")
@open_to_markers
def boxes(number: int) -> ResponseReturnValue:
    served = served_exam(number)
    waiting = {doubt[:4]: (doubt, question) for doubt, question in own_doubts(served)}
    taken = set(served.leases.take(lease_holder(), waiting, now(), BOXES_A_SCREEN))
    shown = [pair for box, pair in waiting.items() if box in taken]
    if not shown:
        return redirect(url_for("teacher.team.questions", number=number), 303)
    crops = doubt_crops(record_of(served), (doubt for doubt, _ in shown))
    cards = [
        (
            _name(doubt),
            doubt._replace(text=_reading(doubt)),
            g.exam.questions[question][1].kind,
            Image(crop, 0).data_uri,
        )
        for (doubt, question), crop in zip(shown, crops, strict=True)
    ]
    return render("teacher/doubts", cards=cards, waiting=len(waiting))


@pages.post("/<int:number>/doubts")
@open_to_markers
def check(number: int) -> ResponseReturnValue:
    """Store the checked boxes. One without a text that was not called blank goes on waiting."""
    served, form = served_exam(number), request.form
    waiting = {_name(doubt): doubt for doubt, _ in own_doubts(served)}
    texts = {
        name.removeprefix("box "): text.strip() for name, text in form.items() if name.startswith("box ")
    }
    if texts.keys() - waiting.keys():
        raise Stale(t("boxes changed").unescape())
    blank = form.getlist("blank")
    checked = [
        (waiting[name], text)
        for name, text in texts.items()
        if text or _reading(waiting[name]) or name in blank
    ]
    record = record_of(served)
    with record.transaction():
        check_boxes(record, checked)
        action = str(entries.last_action(record)) if checked else "message"
    flash(t("boxes checked", len(checked)).unescape(), action)
    return redirect(url_for(".boxes", number=number), 303)
