"""Whether there is handwriting round a box: ink that the paper's own PDF does not have there."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
import pypdfium2

from examgen.pages.page_layout import Area, Layout, PageCode, Panel
from examgen.scan.codes import find_codes
from examgen.scan.geometry import OUTLINE_REACH, PIXELS_PER_MM, in_pixels, window
from examgen.scan.ink import has_writing
from examgen.scan.panels import ReadPanel
from examgen.scan.pictures import Pixels

# In millimetres.
_BESIDE = 30  # Past the part's label.
_ABOVE_OR_BELOW = 10
_PAGE_EDGE = 5
_ROUND_A_TICK_BOX = 2.5
_PRINT_SPREAD = 0.8  # By blur, and by curl between the box and the print.
_FOOT = 25  # Holds the QR code.

_POINTS_PER_MM = 72 / 25.4

PrintedBoxes = dict[tuple[str, int], tuple[Pixels, Area]]
"""By part and index: the clean page that a box is on, and its place there."""


def printed_boxes(path: Path, printings: Mapping[str, Layout], parts: set[str]) -> PrintedBoxes:
    """Find these parts in a paper's PDF, which may be a later printing than the scan, or be gone."""
    found: PrintedBoxes = {}
    with suppress(OSError, pypdfium2.PdfiumError), pypdfium2.PdfDocument(path) as pdf:
        for side, crop, code in _pages_of(pdf):
            panels = printings[code.layout].pages[code.number - 1].panels if code.layout in printings else ()
            if wanted := [panel for panel in panels if panel.part in parts]:
                page = _rendered(side, crop)
                found |= {(p.part, at): (page, box) for p in wanted for at, box in enumerate(p.boxes)}
            if parts <= {part for part, _ in found}:
                break
    return found


def _pages_of(pdf: pypdfium2.PdfDocument) -> Iterator[tuple[pypdfium2.PdfPage, list[float], PageCode]]:
    """Each page's side of a sheet, what to cut from its left, foot, right and head, and its code."""
    for side in pdf:
        width, height = side.get_size()
        for left, right in ((0, width / 2), (width / 2, 0)) if width > height else ((0, 0),):
            foot = _rendered(side, [left, 0, right, height - _FOOT * _POINTS_PER_MM])
            for found in find_codes(foot):
                if isinstance(found.says, PageCode):
                    yield side, [left, 0, right, 0], found.says


def _rendered(side: pypdfium2.PdfPage, crop: list[float]) -> Pixels:
    bitmap = side.render(scale=PIXELS_PER_MM / _POINTS_PER_MM, crop=crop, grayscale=True)
    return np.array(bitmap.to_pil().convert("L"))


def with_surroundings(
    view: Pixels, panels: list[ReadPanel], find_printed: Callable[[set[str]], PrintedBoxes]
) -> list[ReadPanel]:
    """Note the empty and untidy boxes that have writing near them, or whose print cannot be compared."""
    parts = {read.panel.part for read in panels if read.empty_boxes or read.untidy_boxes}
    if not parts:
        return panels
    printed, outside = find_printed(parts), _outside_boxes(view, panels)

    def may_be_outside(panel: Panel, at: int) -> bool:
        clean = printed.get((panel.part, at))
        return not clean or _has_writing_near(outside, panel.boxes[at], *clean)

    checked = []
    for read in panels:
        boxes = list(read.boxes)
        for at in read.empty_boxes:
            if may_be_outside(read.panel, at):
                boxes[at] = replace(boxes[at], flaw="may be written outside")
        rewritten = [at for at in read.untidy_boxes if may_be_outside(read.panel, at)]
        checked.append(replace(read, boxes=tuple(boxes), rewritten=rewritten))
    return checked


def _outside_boxes(view: Pixels, panels: Sequence[ReadPanel]) -> Pixels:
    """The page without the answers in its boxes, and without its edge, where the table may show."""
    outside, inner = np.full_like(view, 255), window(panels[0].page.grown(-_PAGE_EDGE))
    outside[inner] = view[inner]
    for panel in (read.panel for read in panels):
        for box in panel.boxes:
            outside[window(box.grown(_ROUND_A_TICK_BOX if panel.style == "ticks" else OUTLINE_REACH))] = 255
    return outside


def _has_writing_near(outside: Pixels, box: Area, printed: Pixels, printed_box: Area) -> bool:
    size = in_pixels(box.width + 2 * _BESIDE), in_pixels(box.height + 2 * _ABOVE_OR_BELOW)

    def near(page: Pixels, place: Area) -> Pixels:
        return np.asarray(cv2.getRectSubPix(page, size, [in_pixels(at) for at in place.centre]), np.uint8)

    spread = np.ones((2 * in_pixels(_PRINT_SPREAD) + 1,) * 2, np.uint8)
    is_print = cv2.erode(near(printed, printed_box), spread) < 230
    return has_writing(np.where(is_print, 0, 1 - near(outside, box) / 255).astype(np.float32))
