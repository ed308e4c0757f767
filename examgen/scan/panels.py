"""Reading the boxes of an upright page, and cropping them for people to see."""

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from examgen.pages.page_layout import Area, Panel
from examgen.scan.choices import read_bubble, read_ticks
from examgen.scan.geometry import OUTLINE_REACH, PIXELS_PER_MM, darkness, find_box, in_pixels, window
from examgen.scan.handwriting import BLANK, Recognition, read_number
from examgen.scan.ink import SPECK, has_writing
from examgen.scan.pictures import Pixels, jpeg, kept_image

_OVERFLOW_REACH = 1.2
_OUTLINE_SEEN = 0.3
_OUTLINE_CLEAR = 0.6
_SHARE_OF_OUTLINES = 0.8
_CROP_MARGIN = 0.5
_CROP_SCALE = 0.75
_SHOWN_ABOVE, _SHOWN_BELOW = 35, 20  # In millimetres. The working is usually above.
_RED = (40, 40, 220)
_FOR_A_PERSON = Recognition({}, "for a person")


@dataclass(frozen=True)
class ReadPanel:
    panel: Panel
    """With its boxes where they were found."""
    page: Area
    boxes: tuple[Recognition, ...]
    picture: bytes
    """Compressed, since a page waits in memory for the rest of its paper."""
    rewritten: Collection[int] = ()
    """The untidy boxes that have writing near them, which may replace what is inside."""

    @property
    def empty_boxes(self) -> list[int]:
        """Of those that are written in, not ticked."""
        is_written = self.panel.style in ("numbers", "free")
        return [at for at, recognition in enumerate(self.boxes) if is_written and recognition.is_empty]

    @property
    def untidy_boxes(self) -> list[int]:
        """Those whose writing is not one plain number. It may be crossed out."""
        boxes = self.boxes if self.panel.style == "numbers" else ()
        return [at for at, recognition in enumerate(boxes) if recognition.flaw and not recognition.is_empty]

    @property
    def surroundings(self) -> Area:
        """The strip of the page in which a person looks for an answer that is not in its box."""
        top = max(min(box.top for box in self.panel.boxes) - _SHOWN_ABOVE, 0)
        bottom = min(max(box.bottom for box in self.panel.boxes) + _SHOWN_BELOW, self.page.height)
        return Area(0, top, self.page.width, bottom - top)

    def crop(self, ringed: Collection[int], page_image: bytes) -> bytes:
        """A JPEG of the panel, with a red frame around the boxes that need a look.

        If the answer of one may stand outside it, it takes in the surroundings.
        """
        if not ringed or not self.panel.boxes:
            return self.picture
        is_wide = any(at in ringed for at in (*self.empty_boxes, *self.rewritten))
        source, origin = (
            (page_image, self.page) if is_wide else (self.picture, self.panel.area.grown(_CROP_MARGIN))
        )
        picture = cv2.imdecode(np.frombuffer(source, np.uint8), cv2.IMREAD_COLOR)
        assert picture is not None
        scale = len(picture) / self.page.height if is_wide else PIXELS_PER_MM * _CROP_SCALE
        for index in ringed:
            corners = np.subtract(self.panel.boxes[index].grown(1.4).corners, (origin.left, origin.top))
            cv2.polylines(picture, [(corners * scale).astype(np.int32)], True, _RED, 2)
        if is_wide:
            picture = picture[round(self.surroundings.top * scale) : round(self.surroundings.bottom * scale)]
        return jpeg(picture)


def find_boxes(view: Pixels, panels: Sequence[Panel]) -> dict[Area, Area] | None:
    """Find where each box that can be seen really is, or None if the view does not show these boxes."""
    matches = {box: find_box(view, box) for panel in panels for box in panel.boxes}
    found = {box: at for box, (at, match) in matches.items() if match > _OUTLINE_SEEN}
    clear = [box for box, (_, match) in matches.items() if match > _OUTLINE_CLEAR]
    ticks = [box for panel in panels if panel.style == "ticks" for box in panel.boxes]
    for box in ticks if clear else ():
        # Ink hides a small box's outline. It has moved as far as its neighbour has.
        near = min(clear, key=lambda other: math.dist(other.centre, box.centre))
        right, down = found[near].left - near.left, found[near].top - near.top
        found[box] = box.moved(right, down)
    return found if len(found) >= _SHARE_OF_OUTLINES * len(matches) else None


def read_panel(view: Pixels, panel: Panel, found: Mapping[Area, Area]) -> ReadPanel:
    if not panel.boxes:
        recognitions = [_FOR_A_PERSON]
    elif panel.style == "ticks" and all(box in found for box in panel.boxes):
        recognitions = read_ticks(view, [found[box] for box in panel.boxes])
    else:
        recognitions = [_read_box(view, found.get(box), panel) for box in panel.boxes]
    seen = replace(panel, boxes=tuple(found.get(box, box) for box in panel.boxes))
    return ReadPanel(
        seen,
        Area(0, 0, view.shape[1] / PIXELS_PER_MM, len(view) / PIXELS_PER_MM),
        tuple(recognitions),
        kept_image(view[window(panel.area.grown(_CROP_MARGIN))], _CROP_SCALE),
    )


def _read_box(view: Pixels, box: Area | None, panel: Panel) -> Recognition:
    if box is None or panel.style == "ticks":
        return Recognition({}, "no outline")
    inside = darkness(view, box.grown(-OUTLINE_REACH))
    if panel.style == "numbers":
        recognition = read_number(inside)
    elif panel.style == "free":
        recognition = _FOR_A_PERSON if has_writing(inside) else BLANK
    else:
        recognition = read_bubble(inside[:, : len(inside)])
    return replace(recognition, flaw="overflows") if _overflows(view, box) else recognition


def _overflows(view: Pixels, box: Area) -> bool:
    """Say whether a stroke crosses the outline. What stays outside is a caption, or the student's working."""
    ink = (darkness(view, box.grown(_OVERFLOW_REACH)) > 0.3).astype(np.uint8)
    # A line one pixel thin is the outline of curled paper, not a pen.
    ink = np.asarray(cv2.morphologyEx(ink, cv2.MORPH_OPEN, np.ones((2, 2), np.uint8)), np.uint8)
    rim, band = in_pixels(_OVERFLOW_REACH - OUTLINE_REACH), in_pixels(_OVERFLOW_REACH + OUTLINE_REACH)
    inside = np.pad(ink[band:-band, band:-band], band)
    ink[rim:-rim, rim:-rim] = 0
    reached = cv2.dilate(inside, np.ones((2 * band + 1,) * 2, np.uint8))
    return bool(np.count_nonzero(ink[reached > 0]) > 0.3 * SPECK)
