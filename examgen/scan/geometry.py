"""From a skewed, shadowed picture to an upright, evenly lit page on which the layout's positions hold."""

from collections.abc import Iterator
from functools import cache
from itertools import product

import cv2
import numpy as np
from numpy.typing import NDArray

from examgen.pages.answer_sheet_layout import OUTLINE_WIDTH
from examgen.pages.page_layout import Area, Frame
from examgen.scan.pictures import Pixels

Points = NDArray[np.float32]

PIXELS_PER_MM = 8
OUTLINE_REACH = 0.6  # How far a blurred outline spreads to either side, in millimetres.
_DRIFT_MM = 2.0  # How far curled paper may move a box from where the corner marks put it.
_CODE_MISS_MM = 2.5  # How far the right marks may put the QR code from where it is.
_FOURTH_MARK_MM = 0.7  # Three marks cannot undo perspective, so they must fit this much better than four.
_MOST_VIEWS = 6


def in_pixels(millimetres: float) -> int:
    return round(millimetres * PIXELS_PER_MM)


def window(area: Area) -> tuple[slice, slice]:
    """Give the index of an area in an upright page."""
    top, left = max(in_pixels(area.top), 0), max(in_pixels(area.left), 0)
    return slice(top, top + in_pixels(area.height)), slice(left, left + in_pixels(area.width))


def darkness(view: Pixels, area: Area) -> NDArray[np.float32]:
    return (1 - view[window(area)] / 255).astype(np.float32)


def evenly_lit(pixels: Pixels) -> Pixels:
    """Divide by the paper's own brightness. Closing removes ink from it, but keeps the edge of a shadow."""
    small = cv2.resize(pixels, None, fx=0.25, fy=0.25, interpolation=cv2.INTER_AREA)
    reach = max(small.shape) // 60 * 2 + 1
    paper = cv2.morphologyEx(small, cv2.MORPH_CLOSE, np.ones((reach, reach), np.uint8))
    return np.asarray(cv2.divide(pixels, cv2.resize(paper, pixels.shape[::-1]), scale=255), np.uint8)


def is_empty(lit: Pixels) -> bool:
    return bool(np.count_nonzero(lit < 190) < lit.size / 5000)


def upright_views(lit: Pixels, code: Points, frame: Frame) -> Iterator[Pixels]:
    """Yield the page as four corner marks place it, the likeliest first, or as three do if a staple took one.

    A filled tick box or the facing page's mark may pass for a mark. The right ones put the QR code in its place.
    """
    fits = []
    for chosen in product(*([*squares, None] for squares in _possible_marks(lit, code, frame))):
        pairs = [(at, mark.centre) for at, mark in zip(chosen, frame.marks, strict=True) if at is not None]
        if len(pairs) < 3:
            continue
        seen, printed = np.array(pairs, np.float32).swapaxes(0, 1).copy()
        if len(pairs) == 4:
            transform = cv2.getPerspectiveTransform(seen, printed)
        else:
            transform = np.vstack([cv2.getAffineTransform(seen, printed), (0, 0, 1)])
        miss = np.linalg.norm(cv2.perspectiveTransform(code[None], transform)[0] - frame.code.corners, axis=1)
        if miss.mean() < _CODE_MISS_MM:
            fits.append((miss.mean() + _FOURTH_MARK_MM * (4 - len(pairs)), transform))
    to_pixels = np.array([[PIXELS_PER_MM, 0, -0.5], [0, PIXELS_PER_MM, -0.5], [0, 0, 1]])
    size = in_pixels(frame.page.width), in_pixels(frame.page.height)
    for _, transform in sorted(fits, key=lambda fit: fit[0])[:_MOST_VIEWS]:
        yield np.asarray(cv2.warpPerspective(lit, to_pixels @ transform, size, borderValue=(255,)), np.uint8)


def _possible_marks(lit: Pixels, code: Points, frame: Frame) -> Iterator[list[Points]]:
    """Yield for each corner mark the squares nearest to where the QR code's scale and direction put it."""
    rough = np.linalg.lstsq(np.c_[frame.code.corners, np.ones(4)], code, rcond=None)[0]
    scale = float(np.sqrt(abs(np.linalg.det(rough[:2]))))
    squares = _solid_squares(lit, frame.marks[0].width * scale).reshape(-1, 2)
    for mark in frame.marks:
        misses = np.linalg.norm(squares - np.array([*mark.centre, 1]) @ rough, axis=1) / scale
        reach = 3 + 0.35 * np.hypot(*np.subtract(mark.centre, frame.code.centre))
        yield [squares[index] for index in misses.argsort()[:4] if misses[index] < reach]


def _solid_squares(lit: Pixels, side: float) -> Points:
    thin = max(round(side / 6), 1) | 1
    solid = cv2.morphologyEx((lit < 150).astype(np.uint8), cv2.MORPH_OPEN, np.ones((thin, thin), np.uint8))
    centres = []
    for contour in cv2.findContours(solid, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]:
        centre, (width, height), _ = cv2.minAreaRect(contour)
        sized = min(width, height) > 0.6 * side and max(width, height) < 1.5 * side
        if sized and cv2.contourArea(contour) > 0.85 * width * height:  # A filled bubble has 0.79.
            centres.append(centre)
    return np.array(centres, np.float32)


def find_box(view: Pixels, box: Area) -> tuple[Area, float]:
    """Find where a box's printed outline really is, and how well it is seen there, up to 1."""
    outline = _outline(round(box.width, 1), round(box.height, 1))
    match = cv2.matchTemplate(view[window(box.grown(1 + _DRIFT_MM))], outline, cv2.TM_CCOEFF_NORMED)
    _, best, _, (x, y) = cv2.minMaxLoc(match)
    left, top = box.left + x / PIXELS_PER_MM - _DRIFT_MM, box.top + y / PIXELS_PER_MM - _DRIFT_MM
    return Area(left, top, box.width, box.height), best


@cache
def _outline(width: float, height: float) -> Pixels:
    box = Area(1, 1, width, height)
    picture = np.full((in_pixels(height + 2), in_pixels(width + 2)), 255, np.uint8)
    picture[window(box.grown(OUTLINE_WIDTH / 2))] = 0
    picture[window(box.grown(-OUTLINE_WIDTH / 2))] = 255
    return np.asarray(cv2.GaussianBlur(picture, (0, 0), 1), np.uint8)
