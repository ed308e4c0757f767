"""A student's pages. The token in the address is all that identifies them."""

import secrets
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from flask import Blueprint, abort, current_app, g, jsonify, redirect, request, url_for
from flask.typing import ResponseReturnValue
from markupsafe import Markup
from pydantic import BaseModel, ValidationError

from examgen.pages.page_text import page_text
from examgen.pages.problem_blocks import solution_blocks, usual_rounding
from examgen.pages.solutions import solution_language
from examgen.precision import WORKING
from examgen.record import entries
from examgen.record.connection import Record, timestamp
from examgen.record.links import STUDENT_PATH
from examgen.results import online, uploads
from examgen.results.ledger import Ledger
from examgen.typeset.markdown import parse
from examgen.web import returned, student_news, working
from examgen.web.fields import posted_answers
from examgen.web.marks import marked_script, shown_sitting
from examgen.web.previews import previews
from examgen.web.saving import SavedPaper, Write, texts_of
from examgen.web.served import Course, Standing, now
from examgen.web.sittings import after_saving
from examgen.web.visits import Visit, list_of_exams, served_to_student, shown_paper, visit
from examgen.web.words import html, speak_as

WITH_PAPER = ("open", "handed-in", "closed")

pages = Blueprint("student", __name__, url_prefix=f"{STUDENT_PATH}<token>")
pages.register_blueprint(returned.pages)
pages.register_blueprint(working.pages)


class Sent(BaseModel):
    """What a page's script sends."""

    paper: str
    since: str
    """The revision that it has."""
    writes: list[Write]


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


@pages.get("", strict_slashes=False)
def home() -> ResponseReturnValue:
    return paper(*g.exams) if len(g.exams) == 1 else list_of_exams()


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
        uploaded=len(uploads.uploaded(saved.dossier)),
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
                dossier = after_saving(standing.dossier, entry._replace(id=entries.version(record)))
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
        uploaded=len(uploads.uploaded(saved.dossier)),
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
        seat=seat,
        script=script,
        final=final,
        returned=own,
        solutions=[html(blocks[1:] if script.problems else blocks) for blocks in solutions],
        refused=refused,
    )
