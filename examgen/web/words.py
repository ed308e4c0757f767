"""Renders pages, with the interface text of templates/pages/web in the reader's language."""

from collections.abc import Callable, Hashable, Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from flask import g, render_template
from markupsafe import Markup

from examgen.exam.exam import Exam
from examgen.typeset.html_writer import text_to_html, to_html
from examgen.typeset.markdown import inline
from examgen.typeset.model import Block, Text
from examgen.wording import page


def html(blocks: Sequence[Block]) -> Markup:
    return Markup(to_html(blocks))


def line_html(text: Text) -> Markup:
    return Markup(text_to_html(text))


@cache
def interface(language: str, own: Path | None = None) -> Callable[..., Markup]:
    """Make the function that gives a section as HTML. `own` is the teacher's folder of templates."""
    filled = page("web", language, own).fill({})

    @lru_cache(maxsize=4096, typed=True)
    def section(name: str, *arguments: Hashable) -> Markup:
        return line_html(inline(filled(name, *arguments).strip()))

    return section


def speak(language: str, own: Path | None = None) -> None:
    """Use this language for the rest of the request."""
    g.language, g.own = language, own


def speak_as(exam: Exam) -> None:
    speak(exam.settings.language, exam.templates)


def t(section: str, *arguments: Hashable) -> Markup:
    """Give a section of the interface text, in the request's language."""
    return interface(g.language, g.own)(section, *arguments)


def render(template: str, **values: Any) -> str:
    return render_template(f"{template}.html", **values)
