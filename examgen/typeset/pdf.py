"""Turns documents into PDFs, with either engine."""

from collections.abc import Sequence
from typing import NamedTuple

import typst

from examgen.errors import ExamgenError, suggestion
from examgen.typeset import fonts
from examgen.typeset.imposing import enlarged
from examgen.typeset.model import Document
from examgen.typeset.typst_writer import TypstWriter

ENGINES = ("typst", "latex")


class Typeset(NamedTuple):
    pdf: bytes
    tex: str = ""
    """The source, if the engine was LaTeX."""


def require_engine(engine: str) -> None:
    if engine not in ENGINES:
        raise ExamgenError(f"There is no PDF engine called {engine!r}.{suggestion(engine, ENGINES)}")


def to_pdf(document: Document, engine: str = "typst") -> bytes:
    return typeset([document], engine)[0].pdf


def typeset(documents: Sequence[Document], engine: str = "typst") -> list[Typeset]:
    """Make the PDFs of several like documents of one exam, which LaTeX sets much faster together."""
    require_engine(engine)
    if engine == "latex":
        from examgen.typeset import latex_engine

        results = latex_engine.typeset(documents)
    else:
        results = [(_typst_pdf(document), "") for document in documents]
    return [
        Typeset(pdf if document.zoom == 1 else enlarged(pdf, document.zoom), tex)
        for document, (pdf, tex) in zip(documents, results, strict=True)
    ]


def _typst_pdf(document: Document) -> bytes:
    files = TypstWriter(document).files()
    try:
        pdf = fonts.compile_typst(files)
    except typst.TypstError as error:
        raise ExamgenError(f"Typst failed: {error.message}") from error
    return pdf
