"""The review queue: one answer at a time, part by part, so that like answers are judged alike."""

from flask import Blueprint, flash, g, redirect, request, url_for
from flask.typing import ResponseReturnValue

from examgen.api.deciding import enter_answers
from examgen.marking.marks import Mark
from examgen.pages.explanation import explain
from examgen.pages.problem_blocks import solution_blocks
from examgen.results.ledger import Ledger
from examgen.results.result import Result
from examgen.results.seating import Seat
from examgen.results.words import to_review
from examgen.scores import score_text
from examgen.web.marks import class_results, row
from examgen.web.served import ServedExam, now
from examgen.web.student import shown_paper
from examgen.web.teacher.access import ledger_of, served_exam
from examgen.web.teacher.student import last_action, named_seat, set_points
from examgen.web.words import html, render, t

pages = Blueprint("review", __name__)


def _queue(served: ServedExam, ledger: Ledger) -> tuple[list[tuple[Seat, Result, Mark, int]], int]:
    """List what awaits a person, question by question, and count what more is on papers still being written."""
    roll, time = served.roll(), now()
    seats, finished, unfinished = {}, [], 0
    for seat, result in class_results(served, ledger):
        if result.pending:
            standing = (
                roll.standing(ledger.record, seat.student.id, time) if seat.student.id in roll.desks else None
            )
            if standing and standing.phase == "open" and standing.deadline:
                unfinished += len(result.pending)
            else:
                seats[seat.place] = seat
                finished.append(result)
    places = {question: at for at, question in enumerate(ledger.exam.questions)}
    waiting = sorted(to_review(finished), key=lambda item: places[item[0].question(item[1].part)])
    return [(seats[r.student.id, r.sitting], r, mark, writers) for r, mark, writers in waiting], unfinished


@pages.get("/<int:number>/review")
def queue(number: int) -> ResponseReturnValue:
    served = served_exam(number)
    ledger = ledger_of(served)
    waiting, unfinished = _queue(served, ledger)
    if not waiting:
        return render("teacher/review-empty", unfinished=unfinished)
    at = request.args.get("at", 0, int) % len(waiting)
    seat, result, mark, writers = waiting[at]
    variants, crops = ledger.variants(result.paper), ledger.crops(seat)
    exam = g.exam
    rows = {item.part.id: row(item, crops) for item in explain(exam, variants, result.marks)}
    current = rows[mark.part]
    problem = next(problem for problem in exam.problems if exam.parts[mark.part] in problem.parts)
    asked = shown_paper(served, exam, result.paper).problems[problem.number - 1]
    return render(
        "teacher/review",
        at=at,
        count=len(waiting),
        seat=seat,
        row=current,
        prompt=asked.question * bool(problem.forms)
        + asked.fields[problem.parts.index(exam.parts[mark.part])].prompt,
        writers=writers,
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
