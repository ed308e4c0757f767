"""The review queue: one answer at a time, part by part, so that like answers are judged alike."""

from flask import Blueprint, flash, g, redirect, request, url_for
from flask.typing import ResponseReturnValue

from examgen.api.deciding import enter_answers
from examgen.pages.explanation import explain
from examgen.pages.problem_blocks import solution_blocks
from examgen.results.ledger import Ledger
from examgen.results.result import Result
from examgen.results.seating import Seat
from examgen.scores import score_text
from examgen.web.marks import class_results, row
from examgen.web.served import ServedExam, now
from examgen.web.student import shown_paper
from examgen.web.teacher_access import ledger_of, served_exam
from examgen.web.teacher_student import last_action, named_seat, set_points
from examgen.web.words import html, render, t

pages = Blueprint("review", __name__)


def _queue(served: ServedExam, ledger: Ledger) -> tuple[list[tuple[int, Seat, Result]], int]:
    """Each awaiting part by its position in the paper, and how many more are on papers still being written."""
    roll, time = served.roll(), now()
    waiting, unfinished = [], 0
    for seat, result in class_results(served, ledger):
        found = [(at, seat, result) for at, mark in enumerate(result.marks) if mark.review]
        if found and result.status == "marked":
            standing = (
                roll.standing(ledger.record, seat.student.id, time) if seat.student.id in roll.desks else None
            )
            if standing and standing.phase == "open" and standing.deadline:
                unfinished += len(found)
            else:
                waiting += found
    return sorted(waiting, key=lambda item: item[0]), unfinished


@pages.get("/<int:number>/review")
def queue(number: int) -> ResponseReturnValue:
    served = served_exam(number)
    ledger = ledger_of(served)
    waiting, unfinished = _queue(served, ledger)
    if not waiting:
        return render("teacher/review-empty", unfinished=unfinished)
    at = request.args.get("at", 0, int) % len(waiting)
    position, seat, result = waiting[at]
    variants, crops = ledger.variants(result.paper), ledger.crops(seat)
    exam = g.exam
    rows = {item.part.id: row(item, crops) for item in explain(exam, variants, result.marks)}
    current = rows[result.marks[position].part]
    problem = next(problem for problem in exam.problems if current.part in problem.parts)
    asked = shown_paper(served, exam, result.paper).problems[problem.number - 1]
    return render(
        "teacher/review",
        at=at,
        count=len(waiting),
        seat=seat,
        row=current,
        prompt=asked.fields[problem.parts.index(current.part)].prompt,
        siblings=[rows[part.id] for part in problem.parts],
        solution=html(solution_blocks(exam, problem, variants[problem.number - 1], g.language)),
        guess=current.mark.typed if current.mark.reason == "unsure" else None,
        version=result.version(current.part.id),
    )


@pages.post("/<int:number>/review")
def decide(number: int) -> ResponseReturnValue:
    """Either what the student wrote, which is then marked as any answer is, or the points."""
    served, form = served_exam(number), request.form
    student, part = form["student"], form["part"]
    if "reading" in form:
        sitting, seen = form.get("sitting", type=int), {part: form.get("version", "")}
        result = enter_answers(served.folder, student, {part: form["reading"]}, sitting, versions=seen)
        points = next((score_text(mark.points) for mark in result.marks if mark.part == part), "–")
    else:
        points = form.get("quick") or form["points"]
        set_points(served, points)
    flash(t("decided", student, part, points).unescape(), last_action(served, named_seat(ledger_of(served))))
    return redirect(url_for(".queue", number=number, at=form.get("at", 0, int)), 303)
