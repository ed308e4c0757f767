"""Where everything is on an answer sheet. The printer and the reader both take their positions from here.

Lengths are millimetres from the top left corner of the page. All of it fits on both A4 and US Letter.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import product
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

    def overlaps(self, other: "Area") -> bool:
        across = self.left < other.right and other.left < self.right
        return across and self.top < other.bottom and other.top < self.bottom

    def grown(self, by: float) -> "Area":
        return Area(self.left - by, self.top - by, self.width + 2 * by, self.height + 2 * by)


PAGE = Area(0, 0, 210, 279)
CORNER_MARKS = tuple(Area(x - 3, y - 3, 6, 6) for x, y in Area(15, 14, 180, 252).corners)
QR_CODE = Area(161, 11, 25, 25)
BODY = Area(11, 56, 192, 204)
OUTLINE_WIDTH = 0.3
BUBBLE_RADIUS = 2.2

_CAPTION_HEIGHT = 4.0
_BOX_HEIGHT = 10.0
_CLEARANCE = 2.0  # White around each box, where writing that overflows is noticed.
_GUTTER = 4.0  # Sets a part's boxes apart from the next part's.
_ROW_HEIGHT = _CAPTION_HEIGHT + _BOX_HEIGHT + 2 * _CLEARANCE
_MOST_ROWS = int(BODY.height // _ROW_HEIGHT)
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
    """One part's place: its boxes in reading order, each with room for a caption above it."""

    part: str
    style: Style
    area: Area
    boxes: tuple[Area, ...]


Sheet = tuple[Panel, ...]


def caption_baseline(box: Area) -> float:
    return box.top - _CLEARANCE - 1.5


def bubble_centre(box: Area) -> tuple[float, float]:
    return box.left + box.height / 2, box.top + box.height / 2


def lay_out(problems: Iterable[Sequence[Request]]) -> list[Sheet]:
    """Place each problem's panels in order. Only a problem that is too long for any sheet is split."""
    sheets: list[Sheet] = []
    for requests in problems:
        if sheets:
            panels = _placed(requests, max(panel.area.bottom for panel in sheets[-1]))
            if len(panels) == len(requests):
                sheets[-1] += panels
                continue
        while requests:
            sheets.append(_placed(requests, BODY.top))
            requests = requests[len(sheets[-1]) :]
    return sheets


def _placed(requests: Sequence[Request], top: float) -> Sheet:
    """As many as fit below `top`, each as high and then as far left as it can be without preceding the last."""
    panels: list[Panel] = []
    for request in requests:
        last = panels[-1].area if panels else Area(BODY.left, top, 0, 0)
        tops = {last.top, *(panel.area.bottom for panel in panels)}
        lefts = {BODY.left, *(panel.area.right for panel in panels)}
        for y, x in sorted(product(tops, lefts)):
            panel = _panel(request, x, y)
            inner = panel.area.grown(-0.01)
            fits = inner.right < BODY.right and inner.bottom < BODY.bottom and (y, x) >= (last.top, last.left)
            if fits and not any(inner.overlaps(other.area) for other in panels):
                panels.append(panel)
                break
        else:
            break
    return tuple(panels)


def _panel(request: Request, left: float, top: float) -> Panel:
    height = _ROW_HEIGHT * request.lines_high
    area = Area(left, top, request.across * BODY.width / request.per_line, request.rows * height)
    width = (area.width - _GUTTER) / request.across
    places = (divmod(index, request.across) for index in range(request.count))
    cells = (
        Area(left + column * width, top + row * height + _CAPTION_HEIGHT, width, height - _CAPTION_HEIGHT)
        for row, column in places
    )
    return Panel(request.part, request.style, area, tuple(cell.grown(-_CLEARANCE) for cell in cells))
