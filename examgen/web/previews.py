"""Tells whoever types an answer how it is read."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from flask import g
from markupsafe import Markup

from examgen.answers import DOUBTS
from examgen.authoring.keys import Variant
from examgen.errors import ExamgenError
from examgen.exam.exam import Exam
from examgen.exam.problem import ExamPart, ExamProblem
from examgen.marking.marker import read_answer
from examgen.typeset.model import Math
from examgen.web.words import line_html, t


class AnswerPreview(NamedTuple):
    """How a text is read. It says nothing of whether it is right."""

    status: str
    text: str = ""
    html: str = ""
    """The same, typeset, if it is a formula."""


def previews(exam: Exam, variants: Sequence[Variant], answers: Mapping[str, str]) -> dict[str, AnswerPreview]:
    """Say how each of these answers is read, by part."""
    return {
        part.id: _preview(exam, problem, part, variant, answers[part.id])
        for problem, variant in zip(exam.problems, variants, strict=True)
        for part in problem.on(variant).parts
        if part.id in answers
    }


def _preview(exam: Exam, problem: ExamProblem, part: ExamPart, variant: Variant, typed: str) -> AnswerPreview:
    if part.kind.by_hand:
        return AnswerPreview("read" if typed else "blank")
    key = variant.keys[part.name]
    reading = read_answer(exam, problem, part, key, typed)
    if reading.status == "blank":
        return AnswerPreview("blank")
    if reading.status == "unreadable":
        return AnswerPreview("unreadable", DOUBTS[reading.doubt].get(g.language, DOUBTS[reading.doubt]["en"]))
    if reading.status == "unevaluated":
        return AnswerPreview("unreadable", t("unevaluated").unescape())
    term = problem.type.wording(exam.settings.language, exam.templates).term
    shown = key.kind.echo(key, reading.value, term)
    text = f"{t('read as').unescape()} {shown.replace('-', '−') if key.kind.numeric else shown}"
    return AnswerPreview("read", text, _typeset(key.kind.echo_math(key, reading.value)))


def _typeset(latex: str) -> str:
    try:
        return Markup(" ").join([t("read as"), line_html([Math(rf"\displaystyle {latex}")])]) if latex else ""
    except ExamgenError:  # too deep to typeset, so the text stands in
        return ""
