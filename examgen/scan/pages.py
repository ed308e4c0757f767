"""One picture, read: whose pages it shows and what is written there. Worker processes run this."""

from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Literal, NamedTuple

import cv2

from examgen.exam.exam import Exam
from examgen.output.paper_files import paper_path
from examgen.pages.page_layout import Frame, Layout, PageCode, PageLayout
from examgen.pages.stamping import questions_digest
from examgen.record import papers
from examgen.record.connection import Record
from examgen.record.erasure import ERASED, fingerprint
from examgen.record.layouts import layouts
from examgen.scan.codes import FoundCode, find_codes
from examgen.scan.first_sheets import sheets_named_by
from examgen.scan.geometry import evenly_lit, is_empty, upright_views, window
from examgen.scan.panels import ReadPanel, find_boxes, read_panel
from examgen.scan.pictures import Pixels, ScannedPicture, kept_image
from examgen.scan.settling import ScannedAnswer
from examgen.scan.surroundings import PrintedBoxes, printed_boxes, with_surroundings
from examgen.typeset.model import PAPER_SIZES

_EDGE = 10  # In millimetres: where a picture may show what lies under the page.

Status = Literal["read", "attached", "known", "empty", "repeated", "unreadable", "foreign"]
"""An "attached" page is a loose sheet that was given to a student.

A "known" page was stored by an earlier scan; a "repeated" one is another picture of a stored page.
"""


class Job(NamedTuple):
    exam: Exam
    folder: Path
    keeps_loose_sheets: bool = False


@dataclass
class Page:
    place: str
    digest: str
    status: Status
    cause: str = ""
    paper: str = ""
    layout: str = ""
    number: int = 0
    sheet: int = 0
    """Its number among the answer sheets, if it is one."""
    pages_with_boxes: int = 0
    """In its paper."""
    problems: tuple[int, ...] = ()
    image: bytes = b""
    panels: list[ReadPanel] = field(default_factory=list)
    answers: dict[str, ScannedAnswer] = field(default_factory=dict)

    @property
    def name(self) -> str:
        return f"{f'sheet {self.sheet}' if self.sheet else f'page {self.number}'} of paper {self.paper}"

    def forget_pictures(self) -> None:
        self.image, self.panels = b"", []


def read_picture(job: Job, picture: ScannedPicture) -> list[Page]:
    """Read each page in a picture, or give one that says why there is none."""
    cv2.setNumThreads(1)  # Its own threads gain little, and compete with the other workers.
    lit = evenly_lit(picture.pixels)
    if is_empty(lit):
        return [Page(picture.place, picture.digest, "empty")]
    codes = find_codes(lit)
    pages = [_read(job, picture, lit, code) for code in codes]
    if job.exam.settings.paper == "a3" and [page.status for page in pages] == ["read"]:
        pages += _facing_half(job, pages[0], lit, codes[0])
    pages = pages or [Page(picture.place, picture.digest, "unreadable", "no page's QR code can be read")]
    for page in pages:
        if job.keeps_loose_sheets and page.status == "unreadable":
            page.image = kept_image(lit)
    return pages


def _read(job: Job, picture: ScannedPicture, lit: Pixels, found: FoundCode) -> Page:
    code = found.says
    page = Page(picture.place, picture.digest, "foreign", paper=code.paper, number=code.number)
    printed = _printed_pages(job.exam, job.folder, found)
    if not printed or code.number > len(printed):
        page.cause = f"its paper, {code.paper}, is of another exam or has been replaced"
        return page
    layout = printed[code.number - 1]
    page.sheet, page.pages_with_boxes = layout.sheet, sum(bool(other.panels) for other in printed)
    for view in upright_views(lit, found.corners, layout.frame):
        if (boxes := find_boxes(view, layout.panels)) is not None:
            page.status, page.layout = "read", code.layout if isinstance(code, PageCode) else ""
            page.problems, page.image = layout.problems, kept_image(view)
            panels = [read_panel(view, panel, boxes) for panel in layout.panels]
            page.panels = with_surroundings(view, panels, partial(_printed_boxes, job.folder, code.paper))
            return page
    page.status, page.cause = "unreadable", f"{page.name} is cut off, creased or blurred"
    return page


def _facing_half(job: Job, page: Page, lit: Pixels, found: FoundCode) -> list[Page]:
    """Keep a folded sheet's other half if it is written on. A blank page that fills it up has no code."""
    frame = Frame.of(*PAPER_SIZES[job.exam.settings.page_size], page.number)
    right = frame.page.width * (1 if page.number % 2 else -1)
    facing = Frame(
        frame.page, tuple(mark.moved(right, 0) for mark in frame.marks), frame.code.moved(right, 0)
    )
    view = next(upright_views(lit, found.corners, facing), None)
    if view is None or is_empty(view[window(frame.page.grown(-_EDGE))]):
        return []
    return [Page(page.place, page.digest, "attached", paper=page.paper, image=kept_image(view))]


def _printed_boxes(folder: Path, code: str, parts: set[str]) -> PrintedBoxes:
    with Record(folder) as record:
        path, printings = paper_path(folder, papers.paper(record, code)), layouts(record, code)
    return printed_boxes(path, {name: Layout.load(name, stored) for name, stored in printings.items()}, parts)


def _printed_pages(exam: Exam, folder: Path, found: FoundCode) -> tuple[PageLayout, ...] | None:
    code = found.says
    with Record(folder) as record:
        is_erased = fingerprint(exam.settings.seed, code.paper) in record.fact(ERASED, ())
        if is_erased or code.paper not in papers.issued(record):
            return None
        paper, printings = papers.paper(record, code.paper), layouts(record, code.paper)
    if not isinstance(code, PageCode):
        return sheets_named_by(code, exam, paper)
    layout = Layout.load(code.layout, printings[code.layout]) if code.layout in printings else None
    return layout.pages if layout and layout.questions == questions_digest(exam, paper) else None
