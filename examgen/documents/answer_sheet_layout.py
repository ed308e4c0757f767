"""Where everything is on an answer sheet. The printer and the reader both take their positions from here.

Lengths are millimetres from the top left corner of the page. All of it fits on both A4 and US Letter.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import ceil
from typing import Literal


@dataclass(frozen=True)
class Area:
    left: float
    top: float
    width: float
    height: float

    @property
    def right(self) -> float:
        return self.left + self.width

    @property
    def bottom(self) -> float:
        return self.top + self.height

    @property
    def centre(self) -> tuple[float, float]:
        return self.left + self.width / 2, self.top + self.height / 2

    @property
    def corners(self) -> list[tuple[float, float]]:
        """Clockwise from the top left."""
        return [
            (self.left, self.top),
            (self.right, self.top),
            (self.right, self.bottom),
            (self.left, self.bottom),
        ]

    def grown(self, by: float) -> "Area":
        return Area(self.left - by, self.top - by, self.width + 2 * by, self.height + 2 * by)


PAGE = Area(0, 0, 210, 279)
CORNER_MARKS = tuple(Area(x - 3, y - 3, 6, 6) for x, y in Area(15, 14, 180, 252).corners)
QR_CODE = Area(161, 11, 25, 25)
BODY = Area(12, 54, 186, 206)
OUTLINE_WIDTH = 0.3
BUBBLE_RADIUS = 2.2
CAPTION_HEIGHT = 5.0

_BOX_HEIGHT = 10.0
_CLEARANCE = 2.0  # White around each box, where writing that overflows is noticed.
_ROW_HEIGHT = _BOX_HEIGHT + 2 * _CLEARANCE
_MOST_ROWS = int((BODY.height - CAPTION_HEIGHT) // _ROW_HEIGHT)
_USUAL_COLUMNS = 4
_MOST_COLUMNS = 6

Style = Literal["numbers", "one choice", "several choices", "free"]


@dataclass(frozen=True)
class Request:
    """The room that one part needs: `count` boxes, `across` of them in a row, each `1/per_line` of a line."""

    part: str
    style: Style
    count: int
    across: int
    per_line: int
    lines_high: int = 1

    @property
    def rows(self) -> int:
        return ceil(self.count / self.across)


def free_space(part: str, lines_high: int) -> Request:
    return Request(part, "free", 1, 1, 1, lines_high)


def number_boxes(part: str, count: int, columns: int | None = None) -> Request:
    """A matrix keeps its `columns`; a vector runs on over as many rows as it needs."""
    across = columns or min(count, _USUAL_COLUMNS)
    return _or_free_space(Request(part, "numbers", count, across, max(across, _USUAL_COLUMNS)))


def bubble_boxes(part: str, style: Style, count: int, per_line: int) -> Request:
    return _or_free_space(Request(part, style, count, min(count, per_line), per_line))


def _or_free_space(request: Request) -> Request:
    too_narrow = request.style == "numbers" and request.across > _MOST_COLUMNS
    return free_space(request.part, _MOST_ROWS // 2) if too_narrow or request.rows > _MOST_ROWS else request


@dataclass(frozen=True)
class Panel:
    """One part's place: a caption, and under it the boxes in reading order."""

    part: str
    style: Style
    area: Area
    boxes: tuple[Area, ...]

    @property
    def writing_area(self) -> Area:
        area = self.area
        return Area(area.left, area.top + CAPTION_HEIGHT, area.width, area.height - CAPTION_HEIGHT)


Sheet = tuple[Panel, ...]


def bubble_centre(box: Area) -> tuple[float, float]:
    return box.left + box.height / 2, box.top + box.height / 2


def lay_out(problems: Iterable[Sequence[Request]]) -> list[Sheet]:
    """Place each problem's panels in order. Only a problem that is too long for any sheet is split."""
    sheets: list[list[Panel]] = [[]]
    top = BODY.top
    for requests in problems:
        lines = _lines(requests)
        heights = [max(_panel(request, 0, 0).area.height for _, request in line) for line in lines]
        if BODY.bottom - top < sum(heights) <= BODY.height:
            top = BODY.bottom
        for line, height in zip(lines, heights, strict=True):
            if top + height > BODY.bottom:
                sheets.append([])
                top = BODY.top
            sheets[-1] += [_panel(request, left, top) for left, request in line]
            top += height
    return [tuple(panels) for panels in sheets if panels]


def _lines(requests: Sequence[Request]) -> list[list[tuple[float, Request]]]:
    """The panels that stand side by side, each with its left edge."""
    lines: list[list[tuple[float, Request]]] = []
    left = BODY.right
    for request in requests:
        width = _panel(request, 0, 0).area.width
        if left + width > BODY.right + 0.01:
            lines.append([])
            left = BODY.left
        lines[-1].append((left, request))
        left += width
    return lines


def _panel(request: Request, left: float, top: float) -> Panel:
    width, height = BODY.width / request.per_line, _ROW_HEIGHT * request.lines_high
    places = (divmod(index, request.across) for index in range(request.count))
    boxes = tuple(
        Area(left + column * width, top + CAPTION_HEIGHT + row * height, width, height).grown(-_CLEARANCE)
        for row, column in places
    )
    area = Area(left, top, request.across * width, CAPTION_HEIGHT + request.rows * height)
    return Panel(request.part, request.style, area, boxes)
