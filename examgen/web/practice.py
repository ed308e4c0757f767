"""The practice site. A problem's address holds its topic, level, language and seed, so the server keeps nothing."""

from collections.abc import Container, Sequence
from dataclasses import replace
from functools import cache, lru_cache
from pathlib import Path
from string import digits

from flask import Blueprint, Flask, abort, current_app, g, jsonify, redirect, request, url_for
from flask.typing import ResponseReturnValue
from markupsafe import Markup, escape

from examgen import problems
from examgen.concepts.questions import title_of
from examgen.exam.exam import Exam
from examgen.marking.marks import Mark
from examgen.pages.graded.explanation import Explained, joined, points_text
from examgen.pages.hints import hints
from examgen.pages.page_text import page_text
from examgen.pages.problem_blocks import working_blocks
from examgen.practice_sets.sets import (
    LEVELS,
    PracticeSet,
    check_types,
    concepts_in,
    is_bank,
    new_seed,
    tasks_in,
)
from examgen.precision import WORKING
from examgen.scores import score_text
from examgen.text import restore
from examgen.typeset.markdown import inline, parse
from examgen.web.fields import ask, posted_answers
from examgen.web.previews import previews
from examgen.web.words import html, line_html, render, speak, t

LANGUAGES = {"en": "English", "zh": "中文"}
PROBLEMS_KEPT = 1000

pages = Blueprint("practice", __name__)
_problem_path = "/practice/<topic>/<level>/<string(maxlength=40):seed>"
_set_of = lru_cache(maxsize=PROBLEMS_KEPT)(PracticeSet)


@pages.before_request
def _admit() -> None:
    current_app.extensions["visitors"].count(request.remote_addr)
    language = _preferred("language", LANGUAGES, request.accept_languages.best_match(LANGUAGES, "en"))
    speak(language if language in LANGUAGES else abort(404))


def _preferred(name: str, offered: Container[str], usual: str) -> str:
    """Give what the address says, or else what the browser remembers."""
    remembered = request.cookies.get(f"examgen-{name}", "")
    return request.args.get(name) or (remembered if remembered in offered else usual)


def offer(app: Flask, types: Sequence[str]) -> None:
    """Offer these types, or else all that are installed. An address shows a file's name, never its folder."""
    check_types(types)
    for name in types:
        _title(name, "en")  # a missing template stops the command, not a student's page
    names = types or [*problems.built_in(), problems.CONCEPTS, *problems.installed()]
    app.extensions["topics"] = {Path(name).name: name for name in names}
    app.register_blueprint(pages)


@cache
def _title(name: str, language: str) -> Markup:
    if is_bank(name):
        return escape(Path(name).stem)
    if concepts := concepts_in(name):
        return escape(title_of(concepts["topics"], language))
    return line_html(inline(problems.load(tasks_in(name)[0]["type"]).wording(language)("title").strip()))


def _topics() -> dict[str, Markup]:
    titles = {topic: _title(name, g.language) for topic, name in current_app.extensions["topics"].items()}
    return dict(sorted(titles.items(), key=lambda topic: topic[1].casefold()))


def _chosen(topic: str, level: str, seed: str) -> PracticeSet:
    name = current_app.extensions["topics"].get(topic)
    if name is None or level not in LEVELS:
        abort(404)
    return _set_of((name,), 1, seed, level, g.language)


@pages.get("/")
def home() -> ResponseReturnValue:
    level = _preferred("level", LEVELS, "standard")
    return render("topics", topics=_topics(), levels=LEVELS, level=level, languages=LANGUAGES)


@pages.get("/practice")
def another() -> ResponseReturnValue:
    topic, level = request.args["topic"], _preferred("level", LEVELS, "standard")
    return redirect(url_for(".problem", topic=topic, level=level, seed=new_seed(), language=g.language), 303)


@pages.get(_problem_path)
def problem(topic: str, level: str, seed: str) -> ResponseReturnValue:
    chosen = _chosen(topic, level, seed)
    return render(
        "practice",
        problem=ask(chosen.exam, *chosen.drawn[0]),
        title=_title(chosen.types[0], g.language),
        place={"topic": topic, "level": level, "seed": seed, "language": g.language},
        rounding=page_text(g.language).rounding(WORKING),
        topics=_topics(),
        languages=LANGUAGES,
    )


@pages.post(f"{_problem_path}/read")
def read(topic: str, level: str, seed: str) -> ResponseReturnValue:
    chosen = _chosen(topic, level, seed)
    variants = [chosen.drawn[0][1]]
    shown = previews(chosen.exam, variants, posted_answers(chosen.exam, variants, request.form))
    return jsonify(read={id: preview._asdict() for id, preview in shown.items()})


@pages.post(f"{_problem_path}/mark")
def mark(topic: str, level: str, seed: str) -> ResponseReturnValue:
    chosen = _chosen(topic, level, seed)
    marks = chosen.mark(posted_answers(chosen.exam, [chosen.drawn[0][1]], request.form))
    explained = [one for one in chosen.explain(list(map(_for_page, marks))) if not one.part.kind.by_hand]
    earned, most = sum(one.mark.points for one in explained), sum(one.part.points for one in explained)
    solved = all(one.mark.verdict == "right" for one in explained)
    summary = [t("practice score", score_text(earned), score_text(most))]
    if solved:
        summary.append(t("all right"))
    if followed := [_letter(one.part.id) for one in explained if one.mark.verdict == "follow-through"]:
        summary.append(t("followed through", " ".join(followed)))
    return jsonify(
        marks={one.part.id: _verdict(chosen.exam, one) for one in explained},
        solved=solved,
        share=earned / most if most else 1,
        summary=joined([sentence.unescape() for sentence in summary], g.language),
    )


def _letter(part: str) -> str:
    """Name a part as the page does, where the problem has no number."""
    return f"({part.lstrip(digits)})"


def _for_page(mark: Mark) -> Mark:
    """Fit a mark to a page that has no teacher to ask, and on which parts go by their letters."""
    names_a_part = mark.reason in ("unsound", "unsupported")
    return replace(mark, review=False, detail=_letter(mark.detail) if names_a_part else mark.detail)


def _verdict(exam: Exam, one: Explained) -> dict[str, object]:
    wrong = one.mark.wrong_entries if one.part.shape and one.mark.verdict == "partial" else []
    why = joined([one.why, t("wrong cells").unescape()] if wrong else [one.why], g.language)
    points = restore(points_text(exam, one.mark, one.part.points, g.language))
    shown = Markup('<p class="points">{}</p>{}').format(points, html(parse(why)))
    return {"verdict": one.mark.verdict, "why": shown, "wrong": wrong}


@pages.get(f"{_problem_path}/hint/<part>")
def hint(topic: str, level: str, seed: str, part: str) -> ResponseReturnValue:
    """Send one hint for a part. The first is a nudge, and the last is its answer."""
    chosen = _chosen(topic, level, seed)
    (problem, variant), words = chosen.drawn[0], page_text(g.language)
    name = (chosen.exam.parts.get(part) or abort(404)).name
    narration = chosen.exam.narrate(problem, variant)
    steps = hints(narration, name, variant.keys[name], words)
    step = request.args.get("step", 0, int)
    if not 0 <= step < len(steps):
        abort(404)
    return jsonify(html=html(steps[step]), left=len(steps) - step - 1)


@pages.get(f"{_problem_path}/solution")
def solution(topic: str, level: str, seed: str) -> ResponseReturnValue:
    chosen = _chosen(topic, level, seed)
    problem, variant = chosen.drawn[0]
    narration = chosen.exam.narrate(problem, variant)
    return jsonify(html=html(working_blocks(narration, problem.parts, variant, page_text(g.language), False)))
