"""Takes papers to their printed form: planned, typeset, marked for the scanner and imposed."""

from collections.abc import Mapping, Sequence
from math import ceil
from typing import NamedTuple

from examgen.exam.exam import Exam
from examgen.exam.paper import Paper
from examgen.pages.page_layout import Layout
from examgen.pages.paper import paper_document, planned_pages
from examgen.pages.stamping import stamp
from examgen.typeset.imposing import folded
from examgen.typeset.pdf import typeset

CAUTIONS = (0, 0.03, 0.1, 0.2)
"""The shares of each page that successive plans leave free, when one has overflowed."""


class PrintedPaper(NamedTuple):
    pdf: bytes
    tex: str
    layout: Layout
    pages: int
    sheets: int
    """When it is printed on both sides."""


def printed_papers(
    exam: Exam, papers: Sequence[Paper], engine: str, links: Mapping[str, str]
) -> list[PrintedPaper]:
    """Print papers. One that overflows its plan, as with a preamble's larger font, is planned again."""
    done: dict[str, PrintedPaper] = {}
    waiting = list(papers)
    for caution in CAUTIONS:
        documents = [paper_document(exam, paper, links.get(paper.code, ""), caution) for paper in waiting]
        overflowed = []
        for paper, document, result in zip(waiting, documents, typeset(documents, engine), strict=True):
            asking, loose = planned_pages(document)
            pdf, layout = stamp(exam, paper, result.pdf)
            pages = len(layout.pages)
            if pages > asking + loose:
                overflowed.append(paper)
            sheets = ceil(pages / 2)
            if exam.settings.paper == "a3":
                pdf, sheets = folded(pdf, loose), ceil((pages - loose) / 4) + ceil(loose / 4)
            done[paper.code] = PrintedPaper(pdf, result.tex, layout, pages, sheets)
        if not (waiting := overflowed):
            break
    return [done[paper.code] for paper in papers]
