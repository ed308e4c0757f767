"""Who may see which of the teacher's pages. A link is swapped for a cookie at once, so no projector shows it."""

import hashlib
import secrets
from collections.abc import Callable
from contextlib import ExitStack
from typing import TypeVar

from flask import Blueprint, Flask, abort, current_app, g, redirect, request, session, url_for
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import NotFound

from examgen.errors import ExamgenError
from examgen.record.connection import Record
from examgen.record.entries import acting_as
from examgen.record.markers import KEY_PATH, Marker, markers
from examgen.results.decisions import Stale
from examgen.results.ledger import Ledger
from examgen.team.markers import Actor, Forbidden, actor_of
from examgen.web.served import Course, ServedExam
from examgen.web.teacher_link import SIGNED_OUT, TeacherKey
from examgen.web.words import render, speak_as, t

TEACHER_PATH = "/teacher"

Outcome = TypeVar("Outcome")
View = TypeVar("View", bound=Callable[..., ResponseReturnValue])
_OPEN_TO_MARKERS: set[object] = set()


def open_to_markers(view: View) -> View:
    """Let markers see a page, which must keep them to the questions of `g.actor`."""
    _OPEN_TO_MARKERS.add(view)
    return view


def install(app: Flask, key: TeacherKey, *blueprints: Blueprint) -> None:
    """Put these pages behind the teacher's link."""
    app.extensions["teacher_key"] = key
    # Cookies ignore the port, so two servers on one computer need two names.
    name = f"examgen-{hashlib.sha256(key.secret.encode()).hexdigest()[:8]}"
    app.config.update(SECRET_KEY=key.secret, SESSION_COOKIE_NAME=name, SESSION_COOKIE_SAMESITE="Lax")
    app.add_url_rule(f"{KEY_PATH}<secret>", "sign_in", _sign_in)
    guarded = Blueprint("teacher", __name__, url_prefix=TEACHER_PATH)
    guarded.before_request(_admit)
    guarded.teardown_request(lambda error: g.pop("stack", ExitStack()).close())
    guarded.register_error_handler(Stale, _show_news)
    guarded.register_error_handler(Forbidden, lambda error: (_explain_failure(error)[0], 403))
    guarded.register_error_handler(ExamgenError, _explain_failure)
    guarded.add_url_rule("/sign-out", "sign_out", _sign_out, methods=["POST"])
    for blueprint in blueprints:
        guarded.register_blueprint(blueprint)
    app.register_blueprint(guarded)


def served_exam(number: int) -> ServedExam:
    course: Course = g.course
    served = next((served for served in course.exams if served.number == number), None) or abort(404)
    g.served, g.number, g.roll = served, number, served.roll()
    g.exam = g.roll.exam
    speak_as(g.exam)
    return served


def record_of(served: ServedExam) -> Record:
    """Open the exam's record for the rest of this request, and bring its board up to it."""
    if "record" not in g:
        g.record = g.stack.enter_context(Record(served.folder))
        g.record.exam = g.exam
    record: Record = g.record
    served.board.follow(record, g.roll)
    return record


def ledger_of(served: ServedExam) -> Ledger:
    return Ledger(record_of(served))


def writing(served: ServedExam, job: Callable[[Ledger], Outcome]) -> tuple[Outcome, str]:
    """Make a short job one action, and give its number too. Through the served record, it leaves the roll valid."""
    author = g.actor.name

    def act(record: Record) -> tuple[Outcome, str]:
        with acting_as(author), record.transaction():
            return job(served.board.ledger(record)), str(record.action or "message")

    return served.ask(act)


def lease_holder() -> str:
    """Name who takes work. Several people may share the teacher's link, so there each browser counts as one."""
    return str(g.form_token if g.actor.is_teacher else g.actor.name)


def _matches(given: str, expected: str) -> bool:
    return secrets.compare_digest(given.encode(), expected.encode())


def _session_token() -> str | None:
    """Name the browser's session, unless it has ended. Its forms carry the same token, so they outlive a restart."""
    token: str | None = session.get("token")
    first: ServedExam = current_app.extensions["course"].exams[0]
    return token if token and token not in first.ask(lambda record: record.fact(SIGNED_OUT, [])) else None


def _marker_with(served: ServedExam, token: str) -> Marker | None:
    return next((marker for marker in served.ask(markers).values() if _matches(token, marker.token)), None)


def _sign_in(secret: str) -> ResponseReturnValue:
    """Make a browser the teacher's or a marker's, by the link that it opened last."""
    if current_app.extensions["teacher_key"].accepts(secret):
        was_marker = session.pop("markers", None)
        kept = None if was_marker else _session_token()
        session["token"] = kept or secrets.token_urlsafe(16)
        return redirect(url_for("teacher.class.home"), 303)
    for served in current_app.extensions["course"].exams:
        if _marker_with(served, secret):
            kept = session.get("markers") and _session_token()
            session["markers"] = (session["markers"] if kept else {}) | {str(served.number): secret}
            session["token"] = kept or secrets.token_urlsafe(16)
            return redirect(url_for("teacher.team.questions", number=served.number), 303)
    current_app.extensions["wrong_links"].count(request.remote_addr)
    raise NotFound


@open_to_markers
def _sign_out() -> ResponseReturnValue:
    token = g.form_token
    for served in g.course.exams:
        served.ask(lambda record: record.set_fact(SIGNED_OUT, [*record.fact(SIGNED_OUT, []), token]))
    session.clear()
    return redirect(url_for("front"), 303)


def _admit() -> None:
    token = _session_token() or abort(403)
    if request.method == "POST" and not _matches(request.form.get("form_token", ""), token):
        abort(403)
    g.course, g.form_token = current_app.extensions["course"], token
    g.stack = ExitStack()
    g.actor = _marker() if "markers" in session else Actor()
    g.stack.enter_context(acting_as(g.actor.name))


def _marker() -> Actor:
    """Look their link up at each request, so that withdrawing it takes effect at once."""
    if current_app.view_functions[str(request.endpoint)] not in _OPEN_TO_MARKERS:
        abort(403)
    number = (request.view_args or {}).get("number")
    if number is None:
        return Actor("", frozenset())
    token = session["markers"].get(str(number)) or abort(403)
    marker = _marker_with(served_exam(number), token) or abort(403)
    return actor_of(g.exam, marker)


def _show_news(error: Stale) -> ResponseReturnValue:
    return render("notice", heading=t("changed meanwhile"), message=str(error), back=True), 409


def _explain_failure(error: ExamgenError) -> tuple[str, int]:
    """Show an error with its cause. No student sees it, so it may name files or classmates."""
    return render("notice", heading=t("error"), message=str(error), back=True), 422
