"""Puts the Flask applications together. One that serves exams has no practice pages at all."""

from collections.abc import Sequence
from datetime import datetime
from urllib.parse import urlsplit

from flask import Flask, Response, g, jsonify, make_response, request, url_for
from werkzeug.exceptions import HTTPException

from examgen.scores import score_text
from examgen.sections import BUILT_IN
from examgen.typeset.html_writer import STYLE
from examgen.web import guards, practice, student
from examgen.web.fields import LONGEST_ANSWER
from examgen.web.served import Course
from examgen.web.teacher import site as teachers_site
from examgen.web.teacher_link import TeacherKey
from examgen.web.words import render, speak, t

STATIC_SECONDS = 600
EXPLAINED_ERRORS = (400, 403, 404, 413, 429)


def practice_app(url: str = "", types: Sequence[str] = ()) -> Flask:
    app = _app("en", url)
    app.extensions["visitors"] = guards.RateLimit(guards.PRACTICE_PER_ADDRESS)
    practice.offer(app, types)
    return app


def exam_app(course: Course, key: TeacherKey, url: str = "") -> Flask:
    app = _app(course.language, url)
    app.extensions.update(
        course=course,
        links=guards.RateLimit(guards.PER_LINK),
        wrong_links=guards.RateLimit(guards.WRONG_LINKS_PER_ADDRESS),
    )
    app.register_blueprint(student.pages)
    teachers_site.install(app, key)
    app.add_url_rule("/", "front", lambda: render("notice", heading=t("front"), message=t("use your link")))
    return app


def _app(language: str, url: str) -> Flask:
    app = Flask(__name__, template_folder=BUILT_IN / "web")
    app.config.update(
        URL=url,
        MAX_CONTENT_LENGTH=guards.LARGEST_REQUEST,
        MAX_FORM_MEMORY_SIZE=guards.LARGEST_REQUEST,
        MAX_FORM_PARTS=guards.MOST_FIELDS,
        SEND_FILE_MAX_AGE_DEFAULT=STATIC_SECONDS,
        SESSION_COOKIE_SECURE=urlsplit(url).scheme == "https",
    )
    app.jinja_env.trim_blocks = app.jinja_env.lstrip_blocks = True
    app.jinja_env.globals.update(t=t, longest_answer=LONGEST_ANSWER)
    app.jinja_env.filters.update(
        number=score_text, moment=_moment, one_line=lambda text: "; ".join(text.splitlines())
    )
    app.before_request(lambda: speak(language))
    app.before_request(guards.refuse_cross_site)
    app.after_request(guards.add_headers)
    app.add_url_rule("/document.css", "document_style", lambda: Response(STYLE, mimetype="text/css"))
    app.register_error_handler(HTTPException, _refusal)
    return app


def _moment(time: datetime | str) -> str:
    """Write a time in the server's zone. The page's JavaScript puts the reader's own in its place."""
    time = datetime.fromisoformat(time) if isinstance(time, str) else time
    return time.astimezone().strftime("%Y-%m-%d %H:%M %Z")


def _way_back() -> str:
    return url_for("student.home") if "exams" in g else f"{request.script_root}/"


def _refusal(error: HTTPException) -> Response:
    code = error.code or 500
    general = 400 if code < 500 else 500
    message = t(f"error {code if code in EXPLAINED_ERRORS else general}")
    if request.accept_mimetypes.best == "application/json":
        response = jsonify(error=message.unescape())
    else:
        response = make_response(render("notice", heading=t("error"), message=message, front=_way_back()))
    response.status_code = code
    response.headers.extend(header for header in error.get_headers() if header[0] != "Content-Type")
    return response
