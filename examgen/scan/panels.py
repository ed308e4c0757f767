"""Reading the boxes and bubbles of an upright sheet, and cropping them for people to see."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace

import cv2
import numpy as np

from examgen.pages.answer_sheet_layout import BUBBLE_RADIUS, Area, Panel, Sheet
from examgen.scan.geometry import PIXELS_PER_MM, find_box, in_pixels, window
from examgen.scan.handwriting import BLANK, SPECK, Reading, has_writing, read_number
from examgen.scan.pictures import Pixels
from examgen.scan.recogniser import Ink

FILLED = "filled"

_OUTLINE_REACH = 0.6  # How far a blurred outline spreads to either side, in millimetres.
_OVERFLOW_REACH = 1.9
_SHARE_OF_OUTLINES = 0.8
_CROP_MARGIN = 0.5
_RED = (40, 40, 220)


@dataclass(frozen=True)
class ReadPanel:
    panel: Panel
    boxes: tuple[Reading, ...]
    picture: bytes
    """Compressed, since a sheet waits in memory for the rest of its paper."""

    def crop(self, ringed: Collection[int] = ()) -> bytes:
        """A JPEG of the panel, with a red frame around the boxes that need a look."""
        if not ringed:
            return self.picture
        picture = cv2.imdecode(np.frombuffer(self.picture, np.uint8), cv2.IMREAD_COLOR)
        assert picture is not None
        origin = self.panel.area.grown(_CROP_MARGIN)
        for index in ringed:
            corners = np.subtract(self.panel.boxes[index].grown(1.4).corners, (origin.left, origin.top))
            cv2.polylines(picture, [(corners * PIXELS_PER_MM).astype(np.int32)], True, _RED, 2)
        return _jpeg(picture)


def _jpeg(picture: cv2.typing.MatLike) -> bytes:
    return cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, 60])[1].tobytes()


def read_sheet(views: Iterable[Pixels], sheet: Sheet) -> list[ReadPanel] | None:
    """Read the first view in which the printed boxes are where they belong."""
    for view in views:
        found = {box: find_box(view, box) for panel in sheet for box in panel.boxes}
        if sum(box is not None for box in found.values()) >= _SHARE_OF_OUTLINES * len(found):
            return [
                ReadPanel(
                    panel,
                    tuple(_read_box(view, found[box], panel) for box in panel.boxes),
                    _jpeg(view[window(panel.area.grown(_CROP_MARGIN))]),
                )
                for panel in sheet
            ]
    return None


def _darkness(view: Pixels, area: Area) -> Ink:
    return (1 - view[window(area)] / 255).astype(np.float32)


def _read_box(view: Pixels, box: Area | None, panel: Panel) -> Reading:
    if box is None:
        return Reading({}, "no outline")
    inside = _darkness(view, box.grown(-_OUTLINE_REACH))
    if panel.style == "numbers":
        reading = read_number(inside)
    elif panel.style == "free":
        reading = Reading({}, "for a person") if has_writing(inside) else BLANK
    else:
        reading = _read_bubble(inside[:, : len(inside)])
    return replace(reading, flaw="overflows") if _overflows(view, box) else reading


def _overflows(view: Pixels, box: Area) -> bool:
    around = (_darkness(view, box.grown(_OVERFLOW_REACH)) > 0.3).astype(np.uint8)
    rim = in_pixels(_OVERFLOW_REACH - _OUTLINE_REACH)
    around[rim:-rim, rim:-rim] = 0
    around[:rim] *= around[rim - 1]  # Above the box, only what leaves it counts: the rest is the caption.
    # A line one pixel thin is the outline of curled paper, not a pen.
    strokes = cv2.morphologyEx(around, cv2.MORPH_OPEN, np.ones((2, 2), np.uint8))
    return bool((cv2.connectedComponentsWithStats(strokes)[2][1:, cv2.CC_STAT_AREA] > 0.7 * SPECK).any())


def _read_bubble(square: Ink) -> Reading:
    """A tick, a cross or a rubbed-out fill may mean yes or no."""
    offsets = (np.arange(len(square)) - (len(square) - 1) / 2) / PIXELS_PER_MM
    radius = np.hypot(*np.meshgrid(offsets, offsets))
    paper = np.median(square[radius > BUBBLE_RADIUS + 1])
    core = square[radius < BUBBLE_RADIUS - 0.7] - paper
    filled = Reading({FILLED: 1.0})
    if np.count_nonzero(square[radius > BUBBLE_RADIUS + 1] > 0.3) > 1.5 * SPECK:
        return replace(BLANK if core.mean() < 0.07 or np.mean(core > 0.25) > 0.9 else filled, flaw="crossed")
    if core.mean() < 0.07:
        return BLANK
    return filled if np.mean(core > 0.25) > 0.75 else replace(filled, flaw="half filled")
