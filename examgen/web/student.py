"""A student's pages. The token in the address is all that identifies them."""

from collections.abc import Sequence
from functools import lru_cache, partial
from typing import Any, NamedTuple

from flask import Blueprint, abort, current_app, g, jsonify, redirect, request, url_for
from flask.typing import ResponseReturnValue
from markupsafe import Markup

from examgen.authoring.keys import Variant
from examgen.exam.exam import Exam
from examgen.pages.page_text import page_text
from examgen.pages.problem_blocks import solution_blocks, usual_rounding
from examgen.pages.solutions import solution_language
from examgen.precision import WORKING
from examgen.record import entries, papers
from examgen.record.connection import Record
from examgen.record.links import STUDENT_PATH
from examgen.results import online
from examgen.results.ledger import Ledger
from examgen.typeset.markdown import parse
from examgen.web.fields import Asked, ask, posted_answers, previews
from examgen.web.marks import marked_script, shown_sitting
from examgen.web.served import Course, ServedExam, Standing, now
from examgen.web.words import html, render, speak_as

PAPERS_KEPT = 1000

pages = Blueprint("student", __name__, url_prefix=f"{STUDENT_PATH}<token>")


class Shown(NamedTuple):
    variants: Sequence[Variant]
    problems: Sequence[Asked]


@lru_cache(maxsize=PAPERS_KEPT)
def shown_paper(served: ServedExam, exam: Exam, code: str) -> Shown:
    variants = served.ask(lambda record: papers.variants(record, code))
    return Shown(variants, [ask(exam, *pair) for pair in zip(exam.problems, variants, strict=True)])


@pages.url_value_preprocessor
def _take_token(endpoint: str | None, values: dict[str, Any] | None) -> None:
    assert values
    g.token = values.pop("token")


@pages.url_defaults
def _keep_token(endpoint: str, values: dict[str, Any]) -> None:
    values.setdefault("token", g.token)


@pages.before_request
def _admit() -> None:
    g.arrived = now()
    course: Course = current_app.extensions["course"]
    admitted = course.admit(g.token)
    if admitted is None:
        current_app.extensions["wrong_links"].count(request.remote_addr)
        abort(404)
    current_app.extensions["links"].count(g.token)
    g.student, g.exams = admitted


def _served(number: int) -> tuple[ServedExam, str]:
    found: tuple[ServedExam, str] = g.exams.get(number) or abort(404)
    return found


@pages.get("", strict_slashes=False)
def home() -> ResponseReturnValue:
    if len(g.exams) == 1:
        return paper(*g.exams)
    standings = {
        number: served.ask(partial(served.standing, holder=holder, time=g.arrived))
        for number, (served, holder) in g.exams.items()
    }
    return render("exams", standings=standings)


def _enter(served: ServedExam, holder: str, *, start: bool = False) -> tuple[Standing, dict[str, str]]:
    """An exam without a duration starts when it is opened."""
    time = g.arrived

    def job(record: Record) -> tuple[Standing, dict[str, str]]:
        standing = served.standing(record, holder, time)
        if standing.phase == "ready" and (start or not standing.exam.settings.duration):
            entries.append(record, [standing.desk.entry("start", time=time)._replace(author=online.STUDENT)])
            standing = served.standing(record, holder, time)
        return standing, online.shown_answers(standing.dossier, holder)

    standing, answers = served.ask(job)
    speak_as(standing.exam)
    return standing, answers


@pages.get("/<int:number>")
def paper(number: int) -> ResponseReturnValue:
    served, holder = _served(number)
    standing, answers = _enter(served, holder)
    exam = standing.exam
    if standing.phase == "released":
        return _result(served, standing)
    values = {"number": number, "standing": standing, "exam": exam, "remaining": _remaining(standing)}
    if standing.phase == "waiting" or not standing.clock.started:
        opens = exam.settings.online.opens
        wait = (opens - now()).total_seconds() if opens and standing.phase == "waiting" else None
        return render("lobby", wait=wait, **values)
    variants, problems = shown_paper(served, exam, standing.desk.seat.paper)
    words = page_text(exam.settings.language, exam.templates)
    return render(
        "paper",
        problems=problems,
        answers=answers,
        previews=previews(exam, variants, answers),
        instructions=html(parse(exam.settings.instructions)),
        working=Markup(words.rounding(WORKING)),
        final=Markup(words.rounding(usual_rounding(exam))),
        **values,
    )


@pages.post("/<int:number>/start")
def start(number: int) -> ResponseReturnValue:
    _enter(*_served(number), start=True)
    return redirect(url_for(".paper", number=number), 303)


@pages.post("/<int:number>/save")
def save(number: int) -> ResponseReturnValue:
    """Answers 200 only once the answers are on disk."""
    (served, holder), time = _served(number), g.arrived
    form = request.form
    page, count = form.get("page", ""), form.get("count", 0, int)

    def job(record: Record) -> tuple[Standing, dict[str, str] | None]:
        with record.transaction():
            standing = served.standing(record, holder, time, online.GRACE)
            if standing.phase != "open" or form.get("paper") != standing.desk.seat.paper:
                return standing, None
            answers = posted_answers(standing.exam, standing.dossier.variants(standing.desk.seat.paper), form)
            last_page, last_count = served.last_saves.get(holder, ("", 0))
            # A save that the page gave up on may still arrive, after the one that replaced it.
            if answers and not (page and page == last_page and count < last_count):
                online.save(record, standing.dossier, standing.desk, answers)
                served.last_saves[holder] = page[:40], count
            return standing, answers

    standing, answers = served.ask(job)
    speak_as(standing.exam)
    if request.accept_mimetypes.accept_html and request.accept_mimetypes.best != "*/*":
        onward = ".check" if "check" in form and answers is not None else ".paper"
        return redirect(url_for(onward, number=number), 303)
    if answers is None:
        return jsonify(phase=standing.phase), 409
    variants = shown_paper(served, standing.exam, standing.desk.seat.paper).variants
    read = {id: preview._asdict() for id, preview in previews(standing.exam, variants, answers).items()}
    return jsonify(read=read, remaining=_remaining(standing))


@pages.get("/<int:number>/hand-in")
def check(number: int) -> ResponseReturnValue:
    """What the server holds, for a last look."""
    served, holder = _served(number)
    standing, answers = _enter(served, holder)
    if standing.phase != "open":
        return redirect(url_for(".paper", number=number), 303)
    exam = standing.exam
    answers = dict.fromkeys(exam.parts, "") | answers
    read = previews(exam, shown_paper(served, exam, standing.desk.seat.paper).variants, answers)
    return render("hand-in", number=number, standing=standing, exam=exam, answers=answers, previews=read)


@pages.post("/<int:number>/hand-in")
def hand_in(number: int) -> ResponseReturnValue:
    (served, holder), time = _served(number), g.arrived
    code = request.form.get("paper")

    def job(record: Record) -> None:
        with record.transaction():
            standing = served.standing(record, holder, time, online.GRACE)
            if standing.phase == "open" and code == standing.desk.seat.paper:
                online.save(record, standing.dossier, standing.desk, {})
                entries.append(
                    record, [standing.desk.entry("hand-in", time=time)._replace(author=online.STUDENT)]
                )

    served.ask(job)
    return redirect(url_for(".paper", number=number), 303)


def _remaining(standing: Standing) -> float | None:
    deadline = standing.deadline
    return round((deadline - now()).total_seconds(), 1) if deadline else None


def _result(served: ServedExam, standing: Standing) -> str:
    exam = standing.exam
    language = solution_language(exam)
    with Record(served.folder) as record:
        ledger = Ledger(record)
        seat, final = shown_sitting(ledger, standing.desk.seat)
        script = marked_script(ledger, seat, language)
    standing = standing._replace(desk=online.Desk(standing.desk.holder, seat))
    pairs = zip(exam.problems, script.variants, strict=True) if script.result.marks else ()
    solutions = [html(solution_blocks(exam, problem, variant, language)[1:]) for problem, variant in pairs]
    return render("result", standing=standing, exam=exam, script=script, final=final, solutions=solutions)
