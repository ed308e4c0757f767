"""Writes a practice booklet."""

from collections.abc import Sequence
from pathlib import Path

from examgen.authoring.keys import Variant
from examgen.exam.exam import Exam
from examgen.exam.problem import ExamProblem
from examgen.files import write_whole
from examgen.pages.page_text import page_text
from examgen.pages.problem_blocks import usual_rounding
from examgen.pages.solutions import practice_document
from examgen.typeset.markdown import inline
from examgen.typeset.model import Paragraph, Text
from examgen.typeset.pdf import to_pdf
from examgen.wording import page


def write_booklet(
    exam: Exam, drawn: Sequence[tuple[ExamProblem, Variant]], subtitle: Text, path: Path, engine: str
) -> None:
    """Write problems with their answers and solutions. It says how to round, since its answers can be graded."""
    language = exam.settings.language
    exact = [
        f"{position}{part.letter}"
        for position, (problem, variant) in enumerate(drawn, 1)
        for part in problem.parts
        if part.name in variant.keys and variant.keys[part.name].exact
    ]
    rounding = page_text(language, exam.templates).rounding(usual_rounding(exam))
    rule = page("web", language, exam.templates).fill({})("booklet rounding", rounding, ", ".join(exact))
    document = practice_document(exam, drawn)
    title, *rest = document.blocks
    document.blocks = [
        title,
        Paragraph(subtitle, "center", small=True),
        Paragraph(inline(rule), small=True),
        *rest,
    ]
    write_whole(path, to_pdf(document, engine))
