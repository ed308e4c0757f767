"""A student's pages. The token in the address is all that identifies them."""

import secrets
from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from typing import Any, NamedTuple

from flask import Blueprint, abort, current_app, g, jsonify, redirect, request, url_for
from flask.typing import ResponseReturnValue
from markupsafe import Markup
from pydantic import BaseModel, ValidationError

from examgen.authoring.keys import Variant
from examgen.exam.exam import Exam
from examgen.pages.page_text import page_text
from examgen.pages.problem_blocks import solution_blocks, usual_rounding
from examgen.pages.solutions import solution_language
from examgen.precision import WORKING
from examgen.record import entries, papers
from examgen.record.connection import Record, timestamp
from examgen.record.links import STUDENT_PATH
from examgen.results import online
from examgen.results.ledger import Ledger
from examgen.typeset.markdown import parse
from examgen.web import returned, student_news
from examgen.web.fields import Asked, Field, ask, posted_answers, previews
from examgen.web.marks import marked_script, shown_sitting
from examgen.web.saving import SavedPaper, Write, texts_of
from examgen.web.served import Course, ServedExam, Standing, now
from examgen.web.words import html, render, speak_as, t

PAPERS_KEPT = 1000
WITH_PAPER = ("open", "handed-in", "closed")

pages = Blueprint("student", __name__, url_prefix=f"{STUDENT_PATH}<token>")
pages.register_blueprint(returned.pages)


class Shown(NamedTuple):
    variants: Sequence[Variant]
    problems: Sequence[Asked]

    @property
    def layout(self) -> dict[str, Field]:
        """By part."""
        return {field.part.id: field for problem in self.problems for field in problem.fields}


class Sent(BaseModel):
    """What a page's script sends."""

    paper: str
    since: str
    """The revision that it has."""
    writes: list[Write]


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


def served_to_student(number: int) -> tuple[ServedExam, str]:
    """Find one of the student's exams, and what it calls them."""
    if number not in g.exams and request.method == "GET":
        abort(current_app.make_response((_list_of_exams(t("unknown exam")), 404)))
    found: tuple[ServedExam, str] = g.exams.get(number) or abort(404)
    return found


@pages.get("", strict_slashes=False)
def home() -> ResponseReturnValue:
    return paper(*g.exams) if len(g.exams) == 1 else _list_of_exams()


def _list_of_exams(notice: str = "") -> str:
    standings = {
        number: served.ask(partial(served.standing, holder=holder, time=g.arrived))
        for number, (served, holder) in g.exams.items()
    }
    return render("exams", standings=standings, notice=notice, news=student_news.news)


class Visit(NamedTuple):
    """A student's sitting, as one page shows it."""

    served: ServedExam
    standing: Standing
    shown: Shown
    saved: SavedPaper
    version: int
    """The ledger's. A plain form sends it back, to say what it showed."""

    def render(
        self, template: str, phases: Sequence[str], reload_on_news: bool = False, **values: Any
    ) -> str:
        number, standing = self.served.number, self.standing
        state = student_news.page_state(number, standing, self.saved, phases, reload_on_news=reload_on_news)
        return render(template, number=number, standing=standing, exam=standing.exam, state=state, **values)


def visit(number: int, *, start: bool = False) -> Visit:
    """An exam without a duration starts when it is opened."""
    (served, holder), time = served_to_student(number), g.arrived

    def job(record: Record) -> tuple[Standing, int]:
        standing = served.standing(record, holder, time)
        if standing.phase == "ready" and (start or not standing.exam.settings.duration):
            entries.append(record, [standing.desk.entry("start", time=time)._replace(author=online.STUDENT)])
            standing = served.standing(record, holder, time)
        return standing, entries.version(record)

    standing, version = served.ask(job)
    speak_as(standing.exam)
    shown = shown_paper(served, standing.exam, standing.desk.seat.paper)
    return Visit(served, standing, shown, SavedPaper(standing.dossier, standing.desk, shown.layout), version)


@pages.get("/<int:number>")
def paper(number: int) -> ResponseReturnValue:
    return _paper(visit(number))


def _paper(here: Visit, refused: Sequence[Write] = ()) -> str:
    standing, saved, exam = here.standing, here.saved, here.standing.exam
    if standing.phase == "released":
        return _result(here, refused)
    if standing.phase == "waiting" or not standing.clock.started:
        return here.render("lobby", [standing.phase], reload_on_news=True, refused=refused)
    words = page_text(exam.settings.language, exam.templates)
    return here.render(
        "paper",
        WITH_PAPER,
        problems=here.shown.problems,
        boxes={part: saved.boxes(part) for part in saved.layout},
        texts_of=texts_of,
        previews=previews(exam, here.shown.variants, saved.answers),
        version=here.version,
        refused=refused,
        instructions=html(parse(exam.settings.instructions)),
        working=Markup(words.rounding(WORKING)),
        final=Markup(words.rounding(usual_rounding(exam))),
    )


@pages.post("/<int:number>/start")
def start(number: int) -> ResponseReturnValue:
    visit(number, start=True)
    return redirect(url_for(".paper", number=number), 303)


class Saved(NamedTuple):
    standing: Standing
    before: SavedPaper
    after: SavedPaper
    refused: Sequence[Write]


def _save(number: int, code: str, writes_of: Callable[[Record, SavedPaper], Sequence[Write]]) -> Saved:
    """Take in writes to the paper with this code, if it is open. It returns only once they are on disk."""
    (served, holder), time = served_to_student(number), g.arrived
    roll = served.roll()
    own = roll.desks[holder].seat.paper
    layout = shown_paper(served, roll.exam, own).layout
    speak_as(roll.exam)

    def job(record: Record) -> Saved:
        with record.transaction():
            standing = served.standing(record, holder, time, online.GRACE)
            before = after = SavedPaper(standing.dossier, standing.desk, layout)
            writes = writes_of(record, before)
            if standing.phase != "open" or not code == own == standing.desk.seat.paper:
                return Saved(standing, before, after, writes)
            if entry := before.taking(writes):
                entry = entry._replace(time=timestamp(time))
                entries.append(record, [entry])
                dossier = standing.dossier.after([entry._replace(id=entries.version(record))])
                standing, after = (
                    standing._replace(dossier=dossier),
                    SavedPaper(dossier, standing.desk, layout),
                )
            return Saved(standing, before, after, ())

    return served.ask(job)


@pages.post("/<int:number>/save")
def save(number: int) -> ResponseReturnValue:
    """Take a script's writes, if it has any, and tell it all that has changed."""
    try:
        sent = Sent.model_validate_json(request.get_data())
    except ValidationError:
        abort(400)
    standing, before, after, _ = _save(number, sent.paper, lambda record, saved: sent.writes)
    if sent.paper != standing.desk.seat.paper:
        return jsonify(**student_news.news(standing), read={}, filled=[])
    boxes = after.news(sent.since, sent.writes, before)
    variants = shown_paper(served_to_student(number)[0], standing.exam, sent.paper).variants
    read = previews(standing.exam, variants, {part: after.answers.get(part, "") for part in boxes["parts"]})
    return jsonify(
        **student_news.news(standing),
        **boxes,
        read={id: preview._asdict() for id, preview in read.items()},
        filled=[name for part in read for name in after.layout[part].counting(texts_of(after.boxes(part)))],
    )


@pages.post("/<int:number>")
def save_form(number: int) -> ResponseReturnValue:
    """Take the plain form, which a browser without scripts sends."""
    form, writer = request.form, secrets.token_hex(6)
    version = form.get("version", type=int)
    if version is None or not 0 <= version < 2**63:
        abort(400)

    def writes_of(record: Record, saved: SavedPaper) -> list[Write]:
        seen = SavedPaper(Ledger(record, version).dossier(saved.desk.seat), saved.desk, saved.layout)
        writes = seen.writes_to(
            posted_answers(record.exam, saved.dossier.variants(saved.desk.seat.paper), form), writer
        )
        index, _, box = form.get("keep", "").partition(" ")
        return [*writes, seen.choosing(box, index, f"{writer}+")] if box else writes

    if refused := _save(number, form["paper"], writes_of).refused:
        return _paper(visit(number), refused), 409
    return redirect(url_for(".check" if "check" in form else ".paper", number=number), 303)


@pages.get("/<int:number>/hand-in")
def check(number: int) -> ResponseReturnValue:
    """Show what the server holds, for a last look."""
    here = visit(number)
    if here.standing.phase != "open":
        return redirect(url_for(".paper", number=number), 303)
    exam, saved = here.standing.exam, here.saved
    answers = dict.fromkeys(exam.parts, "") | saved.answers
    return here.render(
        "hand-in",
        ["open"],
        reload_on_news=True,
        answers=answers,
        previews=previews(exam, here.shown.variants, answers),
        disputed=[part for part in answers if any(box.texts[1:] for box in saved.boxes(part).values())],
        version=here.version,
    )


@pages.post("/<int:number>/hand-in")
def hand_in(number: int) -> ResponseReturnValue:
    """Hand in, unless the answers are no longer those of the last look."""
    (served, holder), time = served_to_student(number), g.arrived
    code, version = request.form["paper"], request.form.get("version", 0, int)

    def job(record: Record) -> bool:
        with record.transaction():
            standing = served.standing(record, holder, time, online.GRACE)
            desk, saves = standing.desk, online.saves(standing.dossier, holder)
            if standing.phase != "open" or code != desk.seat.paper:
                return False
            if saves and saves[-1].id > version:
                return True
            blank = [] if saves else [online.saving(standing.dossier, desk, {})]
            entries.append(record, [*blank, desk.entry("hand-in", time=time)._replace(author=online.STUDENT)])
            return False

    has_changed = served.ask(job)
    return redirect(
        url_for(".check", number=number, changed=1) if has_changed else url_for(".paper", number=number), 303
    )


def _result(here: Visit, refused: Sequence[Write]) -> str:
    standing, exam = here.standing, here.standing.exam
    language = solution_language(exam)
    with Record(here.served.folder) as record:
        ledger = Ledger(record)
        seat, final = shown_sitting(ledger, standing.desk.seat)
        script, own = marked_script(ledger, seat, language), returned.returned_to(ledger, seat)
    # Someone who never saw the paper may yet sit it.
    pairs = (
        zip(exam.problems, script.variants, strict=True)
        if script.result.marks or standing.clock.started
        else ()
    )
    solutions = [solution_blocks(exam, problem, variant, language) for problem, variant in pairs]
    return here.render(
        "result",
        ["released"],
        reload_on_news=True,
        seat=seat,
        script=script,
        final=final,
        returned=own,
        solutions=[html(blocks[1:] if script.problems else blocks) for blocks in solutions],
        refused=refused,
    )
