"""From a skewed, shadowed picture to an upright, evenly lit sheet on which the layout's positions hold."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import combinations

import cv2
import numpy as np
import zxingcpp
from numpy.typing import NDArray

from examgen.pages.answer_sheet_layout import CORNER_MARKS, OUTLINE_WIDTH, PAGE, QR_CODE, Area
from examgen.scan.pictures import Pixels

Points = NDArray[np.float32]

PIXELS_PER_MM = 8
_DRIFT_MM = 2.0  # How far curled paper may move a box from where the corner marks put it.
_OUTLINE_MATCH = 0.3
_QR_ONLY = zxingcpp.BarcodeFormats(zxingcpp.BarcodeFormat.QRCode)


@dataclass(frozen=True)
class FoundCode:
    text: str
    corners: Points


def in_pixels(millimetres: float) -> int:
    return round(millimetres * PIXELS_PER_MM)


def window(area: Area) -> tuple[slice, slice]:
    """The index of an area in an upright sheet."""
    top, left = in_pixels(area.top), in_pixels(area.left)
    return slice(top, top + in_pixels(area.height)), slice(left, left + in_pixels(area.width))


def evenly_lit(pixels: Pixels) -> Pixels:
    """Divide by the paper's own brightness. Closing removes ink from it, but keeps the edge of a shadow."""
    small = cv2.resize(pixels, None, fx=0.25, fy=0.25, interpolation=cv2.INTER_AREA)
    reach = max(small.shape) // 60 * 2 + 1
    paper = cv2.morphologyEx(small, cv2.MORPH_CLOSE, np.ones((reach, reach), np.uint8))
    return np.asarray(cv2.divide(pixels, cv2.resize(paper, pixels.shape[::-1]), scale=255), np.uint8)


def is_empty(lit: Pixels) -> bool:
    return bool(np.count_nonzero(lit < 190) < lit.size / 5000)


def find_codes(lit: Pixels) -> list[FoundCode]:
    for scale, attempt in _code_attempts(lit):
        if found := zxingcpp.read_barcodes(attempt, formats=_QR_ONLY):
            return [FoundCode(code.text, _corners(code.position) / scale) for code in found]
    return []


def _code_attempts(lit: Pixels) -> Iterator[tuple[float, Pixels]]:
    yield 1, lit
    yield 1, np.asarray(cv2.GaussianBlur(lit, (0, 0), 1.2))
    sharpened = cv2.addWeighted(lit, 2.5, cv2.GaussianBlur(lit, (0, 0), 2.5), -1.5, 0)
    yield 1.5, np.asarray(cv2.resize(sharpened, None, fx=1.5, fy=1.5, interpolation=cv2.INTER_CUBIC))


def _corners(position: zxingcpp.Position) -> Points:
    corners = position.top_left, position.top_right, position.bottom_right, position.bottom_left
    return np.array([(corner.x, corner.y) for corner in corners], np.float32)


def upright_views(lit: Pixels, code: FoundCode) -> Iterator[Pixels]:
    """The sheet as its four corner marks place it, then as any three do: a staple may have taken one."""
    marks = _corner_marks(lit, code)
    size = in_pixels(PAGE.width), in_pixels(PAGE.height)
    for chosen in (*combinations(marks, 4), *combinations(marks, 3)):
        seen = np.array([marks[mark] for mark in chosen], np.float32)
        printed = np.array([mark.centre for mark in chosen], np.float32) * PIXELS_PER_MM - 0.5
        if len(chosen) == 4:
            transform = cv2.getPerspectiveTransform(seen, printed)
        else:
            transform = np.vstack([cv2.getAffineTransform(seen, printed), (0, 0, 1)])
        yield np.asarray(cv2.warpPerspective(lit, transform, size, borderValue=(255,)), np.uint8)


def _corner_marks(lit: Pixels, code: FoundCode) -> dict[Area, Points]:
    """The QR code gives the scale and the direction; each mark is the square nearest to where that points."""
    rough = np.linalg.lstsq(np.c_[QR_CODE.corners, np.ones(4)], code.corners, rcond=None)[0]
    scale = float(np.sqrt(abs(np.linalg.det(rough[:2]))))
    squares = _solid_squares(lit, CORNER_MARKS[0].width * scale)
    marks = {}
    for mark in CORNER_MARKS if len(squares) else ():
        misses = np.linalg.norm(squares - np.array([*mark.centre, 1]) @ rough, axis=1) / scale
        if misses.min() < 3 + 0.3 * np.hypot(*np.subtract(mark.centre, QR_CODE.centre)):
            marks[mark] = squares[misses.argmin()]
    return marks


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


def find_box(sheet: Pixels, box: Area) -> Area | None:
    """Where the box's printed outline really is, or None if it is not to be seen."""
    outline = _outline(round(box.width, 3), round(box.height, 3))
    match = cv2.matchTemplate(sheet[window(box.grown(1 + _DRIFT_MM))], outline, cv2.TM_CCOEFF_NORMED)
    _, best, _, (x, y) = cv2.minMaxLoc(match)
    if best < _OUTLINE_MATCH:
        return None
    left, top = box.left + x / PIXELS_PER_MM - _DRIFT_MM, box.top + y / PIXELS_PER_MM - _DRIFT_MM
    return Area(left, top, box.width, box.height)


@cache
def _outline(width: float, height: float) -> Pixels:
    box = Area(1, 1, width, height)
    picture = np.full((in_pixels(height + 2), in_pixels(width + 2)), 255, np.uint8)
    picture[window(box.grown(OUTLINE_WIDTH / 2))] = 0
    picture[window(box.grown(-OUTLINE_WIDTH / 2))] = 255
    return np.asarray(cv2.GaussianBlur(picture, (0, 0), 1), np.uint8)
