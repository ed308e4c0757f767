"""Finds the QR codes of the pages in a picture."""

from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np
import zxingcpp

from examgen.pages.page_layout import CODE_SIDE, PageCode
from examgen.scan.first_sheets import SheetCode
from examgen.scan.geometry import Points
from examgen.scan.pictures import Pixels

_QR_ONLY = zxingcpp.BarcodeFormats(zxingcpp.BarcodeFormat.QRCode)
_TO_THE_FACING_CODE = 370  # At least this many millimetres, on a sheet of two pages.


@dataclass(frozen=True)
class FoundCode:
    says: PageCode | SheetCode
    corners: Points


def find_codes(lit: Pixels) -> list[FoundCode]:
    """Find the pages' codes, trying harder while the picture has room for one that has not been read."""
    found: dict[PageCode | SheetCode, FoundCode] = {}
    for scale, attempt in _attempts(lit):
        for code in zxingcpp.read_barcodes(attempt, formats=_QR_ONLY):
            if says := PageCode.parse(code.text) or SheetCode.parse(code.text):
                found.setdefault(says, FoundCode(says, _corners(code.position) / scale))
        if len(found) > 1 or any(not _may_have_a_facing_page(code, lit) for code in found.values()):
            break
    return sorted(found.values(), key=lambda code: (code.says.paper, code.says.number))


def _may_have_a_facing_page(code: FoundCode, lit: Pixels) -> bool:
    rightwards = (code.corners[1] - code.corners[0]) / CODE_SIDE
    x, y = code.corners[0] + rightwards * _TO_THE_FACING_CODE * (-1 if code.says.number % 2 else 1)
    return bool(-0.1 < x / lit.shape[1] < 1.1 and -0.1 < y / lit.shape[0] < 1.1)


def _attempts(lit: Pixels) -> Iterator[tuple[float, Pixels]]:
    yield 1, lit
    yield 1, np.asarray(cv2.dilate(lit, np.ones((2, 2), np.uint8)))  # A copier thickens what is black.
    yield 1, np.asarray(cv2.GaussianBlur(lit, (0, 0), 0.9))
    for reach in (1.5, 2.5):
        sharpened = cv2.addWeighted(lit, 2.5, cv2.GaussianBlur(lit, (0, 0), reach), -1.5, 0)
        yield 1.5, np.asarray(cv2.resize(sharpened, None, fx=1.5, fy=1.5, interpolation=cv2.INTER_CUBIC))


def _corners(position: zxingcpp.Position) -> Points:
    corners = position.top_left, position.top_right, position.bottom_right, position.bottom_left
    return np.array([(corner.x, corner.y) for corner in corners], np.float32)
