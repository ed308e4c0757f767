"""A student's own pages, with the points beside their boxes and the markers' comments."""

from collections.abc import Sequence
from io import BytesIO
from typing import TYPE_CHECKING, NamedTuple

from examgen.exam.exam import Exam
from examgen.marking.marks import Mark
from examgen.pages.cover import is_sealed
from examgen.pages.page_layout import Area, Layout, PageLayout
from examgen.record import papers
from examgen.record.connection import Record
from examgen.record.layouts import layouts
from examgen.record.page_images import ScannedPage, page_image
from examgen.results.dossier import Dossier
from examgen.results.ledger import Ledger
from examgen.results.result import Result
from examgen.results.scanned import pages_of
from examgen.scores import score_text
from examgen.team.pins import Pin, pins_on
from examgen.team.relooks import Relook, requests_of
from examgen.typeset import model
from examgen.typeset.fonts import printable
from examgen.typeset.markdown import inline
from examgen.typeset.model import Block, Heading, Image, PageBreak, Paragraph, Styled
from examgen.wording import page as wording

if TYPE_CHECKING:
    from PIL.Image import Image as Picture

RED, GREEN, GREY = "#c62828", "#17663a", "#c8c8c8"
_WIDEST, _TALLEST = 165.0, 205.0
# As shares of a page: the band that holds its header, and the sealed strip.
_HEADER, _SHEET_HEADER, _STRIP = 0.068, 0.1, 0.125


class MarkedPage(NamedTuple):
    page: ScannedPage
    pins: list[Pin]
    answers: list[tuple[Mark, Area]]
    """Where each part was answered, in shares of the page."""
    is_sheet: bool


class HandedBack(NamedTuple):
    """What a student gets besides their marks."""

    pages: Sequence[tuple[bytes, Sequence[str]]] = ()
    """Each as a JPEG, with the comments that its numbers stand for."""
    requests: Sequence[Relook] = ()


def marked_pages(
    record: Record, dossier: Dossier, result: Result, problem: int | None = None
) -> list[MarkedPage]:
    found = [page for page in pages_of(dossier, problem) if page_image(record, page)]
    stored = layouts(record, dossier.seat.paper) if found else {}
    printings = {name: Layout.load(name, stored[name]) for name in stored.keys() & {p.layout for p in found}}
    marked = []
    for page in found:
        layout = (
            printings[page.layout].pages[page.number - 1]
            if page.number and page.layout in printings
            else None
        )
        answers = _answers_on(layout, result) if layout and result.marks else []
        marked.append(MarkedPage(page, pins_on(dossier, page), answers, bool(layout and layout.sheet)))
    return marked


def _answers_on(layout: PageLayout, result: Result) -> list[tuple[Mark, Area]]:
    width, height = layout.frame.page.width, layout.frame.page.height
    found = []
    for panel in layout.panels:
        boxes = panel.boxes or [panel.area]
        left, top = min(box.left for box in boxes), min(box.top for box in boxes)
        right, bottom = max(box.right for box in boxes), max(box.bottom for box in boxes)
        shares = Area(left / width, top / height, (right - left) / width, (bottom - top) / height)
        found.append((result.mark(panel.part), shares))
    return found


def _opened(image: bytes) -> "Picture":
    from PIL import Image

    return Image.open(BytesIO(image))


def _jpeg(picture: "Picture") -> bytes:
    content = BytesIO()
    picture.save(content, "JPEG", quality=65)
    return content.getvalue()


def without_name(exam: Exam, marked: MarkedPage, image: bytes) -> bytes:
    """Cover the places where a name is printed, or is likely to be written."""
    picture = _opened(image)
    width, height = picture.size
    picture.paste(GREY, (0, 0, width, round(height * (_SHEET_HEADER if marked.is_sheet else _HEADER))))
    if is_sealed(exam) and marked.page.number:
        strip = round(width * _STRIP)
        left = 0 if marked.page.number % 2 else width - strip
        picture.paste(GREY, (left, 0, left + strip, height))
    return _jpeg(picture)


def annotated(record: Record, dossier: Dossier, marked: MarkedPage) -> bytes | None:
    """Draw the points and the pins' numbers on a page. On a classmate's paper, their name is covered."""
    from PIL import ImageDraw, ImageFont

    image = page_image(record, marked.page)
    if (
        image
        and marked.page.number
        and papers.owner_of(record, dossier.seat.paper) not in (None, dossier.seat.student.id)
    ):
        image = without_name(dossier.exam, marked, image)
    if not image or not (marked.pins or marked.answers):
        return image
    picture = _opened(image).convert("RGB")
    (width, height), pen = picture.size, ImageDraw.Draw(picture)
    size = width / 55
    font = ImageFont.load_default(size)
    for mark, area in marked.answers:
        if not mark.review and mark.reason != "dropped":
            out_of = dossier.exam.parts[mark.part].points
            colour = GREEN if mark.points == out_of else RED
            corner = min(area.right * width + size / 4, width - 4 * size), area.top * height
            text = f"{score_text(mark.points)}/{score_text(out_of)}"
            pen.text(corner, text, colour, font, "lt", stroke_width=size / 40, stroke_fill=colour)
    for pin in marked.pins:
        centre = pin.across * width, pin.down * height
        pen.circle(centre, 0.8 * size, RED)
        pen.text(centre, str(pin.number), "white", font, "mm")
    return _jpeg(picture)


def telling_crops(ledger: Ledger, dossier: Dossier, result: Result) -> dict[str, bytes]:
    """Beside whole pages, show only the handwriting of the answers that lost points as they were read."""
    crops = ledger.crops(dossier.seat)
    if not any(page.layout for page in pages_of(dossier)):
        return crops
    lost = {m.part for m in result.marks if m.points < dossier.exam.parts[m.part].points}
    return {
        part: crop
        for part, crop in crops.items()
        if part in lost and not dossier.exam.parts[part].kind.by_hand
    }


def handed_back(record: Record, dossier: Dossier, result: Result) -> HandedBack:
    drawn = (
        (annotated(record, dossier, marked), marked.pins) for marked in marked_pages(record, dossier, result)
    )
    pages = [(image, [pin.text for pin in pins]) for image, pins in drawn if image]
    return HandedBack(pages, requests_of(dossier))


def handed_back_blocks(exam: Exam, back: HandedBack, language: str) -> list[Block]:
    words = wording("feedback", language, exam.templates)
    blocks: list[Block] = [Heading(inline(words("requests")), 2)] if back.requests else []
    for request in back.requests:
        blocks.append(Paragraph([Styled("bold", [f"{request.part} "]), printable(request.text)]))
        blocks.append(
            Paragraph(inline(words("reply" if request.reply else "no reply", text=printable(request.reply))))
        )
    for image, comments in back.pages:
        width, height = _opened(image).size
        blocks += [
            PageBreak(),
            Image(image, min(_WIDEST, _TALLEST * width / height), height / width, align="center"),
        ]
        if comments:
            blocks.append(model.Listing([[Paragraph([printable(text)])] for text in comments], 1))
    return blocks
