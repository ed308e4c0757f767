"""What stands around the problems in every document of an exam: its wording, header and footer."""

import re
from collections.abc import Hashable, Sequence
from functools import cache, lru_cache
from pathlib import Path

from markupsafe import Markup

from examgen.errors import ExamgenError
from examgen.exam.exam import Exam
from examgen.exam.exam_file import read_text
from examgen.exam.paper import Paper
from examgen.precision import Rounding
from examgen.scores import score_text
from examgen.text import restore
from examgen.typeset.figures.drawing import size_to_fit
from examgen.typeset.markdown import inline
from examgen.typeset.model import Blank, Block, Document, PageNumber, Text
from examgen.wording import page

GAP = Blank(4, 0, "none")
_NUMBER, _TOTAL = "\ue001", "\ue002"


class PageText:
    """The sections of templates/pages/paper in one language."""

    def __init__(self, language: str, own: Path | None = None) -> None:
        self.language = language
        filled = page("paper", language, own).fill({})
        self._section = lru_cache(maxsize=1024, typed=True)(filled)

    def markdown(self, section: str, *arguments: Hashable) -> Markup:
        return self._section(section, *arguments).strip()

    def text(self, section: str, *arguments: Hashable) -> Text:
        return inline(self.markdown(section, *arguments))

    def plain(self, section: str, *arguments: Hashable) -> str:
        return restore(str(self.markdown(section, *arguments)))

    def points(self, points: float) -> str:
        return self.plain("points", score_text(points))

    def rounding(self, rounding: Rounding) -> Markup:
        return self.markdown("rounding", *rounding)

    def page_of(self) -> Text:
        pieces = re.split(f"([{_NUMBER}{_TOTAL}])", self.plain("page", _NUMBER, _TOTAL))
        return [PageNumber(piece == _TOTAL) if piece in (_NUMBER, _TOTAL) else piece for piece in pieces]


@cache
def page_text(language: str, own: Path | None = None) -> PageText:
    return PageText(language, own)


def shortened(text: str, width: float) -> str:
    """Cut a text to fit a header or footer, which has one line."""
    share = size_to_fit(text, width) / 9
    return text if share == 1 else text[: int(share * len(text)) - 1] + "…"


def identity(exam: Exam, paper: Paper, words: PageText) -> list[tuple[str, str]]:
    """Say whose paper it is, as (label, value). The values of a spare paper are empty."""
    student = paper.student
    if exam.settings.anonymous:
        return [(words.plain("candidate"), student.id if student else "")]
    return [
        (words.plain("name"), student.name if student else ""),
        (words.plain("id"), student.id if student else ""),
    ]


def identity_line(exam: Exam, paper: Paper, words: PageText, share: float = 1) -> Text:
    """Say whose paper it is, with a line for what is not known, in this `share` of the usual width."""
    line: Text = []
    for label, value in identity(exam, paper, words):
        shown = shortened(value, share * (42 if line else 55)) or Blank(
            share * (30 if line else 42), 0, "line"
        )
        line += [label + ("：" if words.language.startswith("zh") else ": "), shown, GAP]
    return line[:-1]


def exam_document(
    exam: Exam, blocks: Sequence[Block], title: str, language: str, paper: Paper | None = None
) -> Document:
    """Make a document in the exam's size and font, with its title, page numbers, and the paper's owner and code."""
    settings, words = exam.settings, page_text(language, exam.templates)
    document = Document(blocks, title, language, settings.page_size, font=settings.font or "")
    document.footer = [shortened(restore(title), 115)], words.page_of()
    if paper:
        document.header = identity_line(exam, paper, words), words.text("paper", paper.code, paper.version)
    if settings.preamble:
        path = exam.folder / settings.preamble
        if not path.is_file():
            raise ExamgenError(f"{exam.source}: the preamble {path} is missing.")
        document.preamble, document.preamble_folder = read_text(path), path.parent
    return document
