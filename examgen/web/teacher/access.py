"""Who may see the teacher's pages. The secret is swapped for a cookie at once, so it never shows on a projector."""

import hashlib
import secrets
from contextlib import ExitStack

from flask import Blueprint, Flask, abort, current_app, g, redirect, request, session, url_for
from flask.typing import ResponseReturnValue

from examgen.errors import ExamgenError
from examgen.record.connection import Record
from examgen.record.entries import acting_as
from examgen.record.markers import KEY_PATH
from examgen.results.decisions import Stale
from examgen.results.ledger import Ledger
from examgen.web.served import Course, ServedExam
from examgen.web.words import render, speak_as, t

TEACHER_PATH = "/teacher"
AUTHOR = "teacher"
SIGNED_OUT = "signed out"
"""The fact that lists ended sessions. It is kept in the first folder, as the secret is."""


def install(app: Flask, secret: str, *blueprints: Blueprint) -> None:
    """Put these pages behind the secret."""
    # Cookies ignore the port, so two servers on one computer need two names.
    name = f"examgen-{hashlib.sha256(secret.encode()).hexdigest()[:8]}"
    app.config.update(SECRET_KEY=secret, SESSION_COOKIE_NAME=name, SESSION_COOKIE_SAMESITE="Lax")
    app.add_url_rule(f"{KEY_PATH}<secret>", "sign_in", _sign_in)
    guarded = Blueprint("teacher", __name__, url_prefix=TEACHER_PATH)
    guarded.before_request(_admit)
    guarded.teardown_request(lambda error: g.pop("stack", ExitStack()).close())
    guarded.register_error_handler(Stale, _show_news)
    guarded.register_error_handler(ExamgenError, _explain_failure)
    guarded.add_url_rule("/sign-out", "sign_out", _sign_out, methods=["POST"])
    for blueprint in blueprints:
        guarded.register_blueprint(blueprint)
    app.register_blueprint(guarded)


def served_exam(number: int) -> ServedExam:
    course: Course = g.course
    served = next((served for served in course.exams if served.number == number), None) or abort(404)
    g.served, g.number, g.exam = served, number, served.roll().exam
    speak_as(g.exam)
    return served


def ledger_of(served: ServedExam) -> Ledger:
    """Open the exam's ledger for the rest of this request."""
    return Ledger(g.stack.enter_context(Record(served.folder)))


def _matches(given: str, expected: str) -> bool:
    return secrets.compare_digest(given.encode(), expected.encode())


def _session_token() -> str | None:
    """Name the browser's session, unless it has ended. Its forms carry the same token, so they outlive a restart."""
    token: str | None = session.get("token")
    first: ServedExam = current_app.extensions["course"].exams[0]
    return token if token and token not in first.ask(lambda record: record.fact(SIGNED_OUT, [])) else None


def _sign_in(secret: str) -> ResponseReturnValue:
    if not _matches(secret, current_app.config["SECRET_KEY"]):
        current_app.extensions["wrong_links"].count(request.remote_addr)
        abort(404)
    session["token"] = _session_token() or secrets.token_urlsafe(16)
    return redirect(url_for("teacher.class.home"), 303)


def _sign_out() -> ResponseReturnValue:
    token = g.form_token
    g.course.exams[0].ask(lambda record: record.set_fact(SIGNED_OUT, [*record.fact(SIGNED_OUT, []), token]))
    session.clear()
    return redirect(url_for("front"), 303)


def _admit() -> None:
    token = _session_token() or abort(403)
    if request.method == "POST" and not _matches(request.form.get("form_token", ""), token):
        abort(403)
    g.course, g.form_token = current_app.extensions["course"], token
    g.stack = ExitStack()
    g.stack.enter_context(acting_as(AUTHOR))


def _show_news(error: Stale) -> ResponseReturnValue:
    return render("notice", heading=t("changed meanwhile"), message=str(error), back=True), 409


def _explain_failure(error: ExamgenError) -> ResponseReturnValue:
    """Only the teacher sees the cause, which may name files or other students."""
    return render("notice", heading=t("error"), message=str(error), back=True), 422
