"""One picture, read: whose sheet it shows and what is written there. Worker processes run this."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

import cv2

from examgen.exam.exam import Exam
from examgen.pages.answer_sheet import SheetCode, sheets_of
from examgen.record import papers
from examgen.record.connection import Record
from examgen.scan.geometry import FoundCode, evenly_lit, find_codes, is_empty, upright_views
from examgen.scan.panels import ReadPanel, read_sheet
from examgen.scan.pictures import Picture, Pixels
from examgen.scan.settling import Answer

Status = Literal["read", "known", "empty", "repeated", "unreadable", "foreign"]
"""A "known" page was stored by an earlier scan; a "repeated" one is another picture of a stored sheet."""


@dataclass
class Page:
    place: str
    digest: str
    status: Status
    cause: str = ""
    paper: str = ""
    number: int = 0
    out_of: int = 0
    panels: list[ReadPanel] = field(default_factory=list)
    answers: dict[str, Answer] = field(default_factory=dict)


def read_picture(exam_in_folder: tuple[Exam, Path], picture: Picture) -> list[Page]:
    """A page for each sheet in the picture, or one that says why there is none."""
    cv2.setNumThreads(1)  # Its own threads gain little, and compete with the other workers.
    lit = evenly_lit(picture.pixels)
    if is_empty(lit):
        return [Page(picture.place, picture.digest, "empty")]
    found = [(code, spot) for spot in find_codes(lit) if (code := SheetCode.parse(spot.text))]
    if not found:
        return [Page(picture.place, picture.digest, "unreadable", "no answer sheet's QR code can be read")]
    return [_read(*exam_in_folder, picture, lit, code, spot) for code, spot in found]


def _read(exam: Exam, folder: Path, picture: Picture, lit: Pixels, code: SheetCode, spot: FoundCode) -> Page:
    page = Page(picture.place, picture.digest, "foreign", paper=code.paper, number=code.number)
    page.cause = f"its paper, {code.paper}, is of another exam or has been replaced"
    with Record(folder) as record:
        if code.paper not in papers.issued(record):
            return page
        paper = papers.paper(record, code.paper)
    sheets = sheets_of(exam, paper)
    sheet = sheets[code.number - 1] if code.number <= len(sheets) else ()
    expected = SheetCode.of(exam, paper, code.number, sheet)
    if expected.exam != code.exam:
        return page
    page.status = "unreadable"
    if expected.boxes != code.boxes:
        page.cause = f"paper {code.paper} was printed with other boxes than the exam now has"
        return page
    panels = read_sheet(upright_views(lit, spot), sheet)
    if panels is None:
        page.cause = f"sheet {code.number} of paper {code.paper} is cut off, creased or blurred"
        return page
    page.status, page.cause, page.panels, page.out_of = "read", "", panels, len(sheets)
    return page
