"""Places each part's boxes on answer sheets. Lengths are millimetres from the top left corner of the page."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import product
from math import ceil

from examgen.pages.page_layout import Area, Panel, Style

OUTLINE_WIDTH = 0.3
BUBBLE_RADIUS = 2.2

_NUMBER_HEIGHT = 19.0  # Nine in ten stacked fractions are under 17 mm.
_LOWEST_NUMBER_HEIGHT = 12.0
_BUBBLE_HEIGHT = 8.0
_USUAL_COLUMNS = 4
_MOST_COLUMNS = 6
_MOST_BUBBLES = 10
_SHORTEST_BODY = 218.0  # On US Letter.

Panels = tuple[Panel, ...]


@dataclass(frozen=True)
class PanelRequest:
    """The room that one part needs: `count` boxes, `across` of them in a row, each `1/per_line` of a line."""

    part: str
    style: Style
    count: int
    across: int
    per_line: int
    box_height: float

    @property
    def rows(self) -> int:
        return ceil(self.count / self.across)


@dataclass(frozen=True)
class PanelGrid:
    """The part of a page that boxes may take, and the white between them."""

    body: Area
    caption: float = 3.5
    clearance: float = 1.5
    gutter: float = 2.0
    """Sets a part's boxes apart from the next part's."""

    def panel(self, request: PanelRequest, left: float, top: float) -> Panel:
        height = self.caption + request.box_height + 2 * self.clearance
        area = Area(left, top, request.across * self.body.width / request.per_line, request.rows * height)
        width = (area.width - self.gutter) / request.across
        places = (divmod(index, request.across) for index in range(request.count))
        cells = (
            Area(left + column * width, top + row * height + self.caption, width, height - self.caption)
            for row, column in places
        )
        return Panel(request.part, request.style, area, tuple(cell.grown(-self.clearance) for cell in cells))

    def placed(self, requests: Sequence[PanelRequest], top: float, earlier: Panels = ()) -> Panels:
        """Add as many as fit below `top`, each as high and then as far left as it can be after the last."""
        body, panels = self.body, list(earlier)
        for request in requests:
            last = panels[-1].area if panels else Area(body.left, top, 0, 0)
            tops = {last.top, *(panel.area.bottom for panel in panels)}
            lefts = {body.left, *(panel.area.right for panel in panels)}
            for y, x in sorted(at for at in product(tops, lefts) if at >= (last.top, last.left)):
                panel = self.panel(request, x, y)
                inner = panel.area.grown(-0.01)
                fits = inner.right < body.right and inner.bottom < body.bottom
                if fits and not any(inner.overlaps(other.area) for other in reversed(panels)):
                    panels.append(panel)
                    break
            else:
                break
        return tuple(panels)


_BETWEEN_ROWS = PanelGrid.caption + 2 * PanelGrid.clearance


def free_space(part: str, height: float, per_line: int = 1) -> PanelRequest:
    return PanelRequest(part, "free", 1, 1, per_line, height)


def number_boxes(part: str, count: int, columns: int | None = None) -> PanelRequest:
    """Ask room for numbers. A matrix keeps its `columns`; a vector runs on over as many rows as it needs."""
    across = columns or ceil(count / ceil(count / _USUAL_COLUMNS))
    height = min(_NUMBER_HEIGHT, _SHORTEST_BODY // ceil(count / across) - _BETWEEN_ROWS)
    if across > _MOST_COLUMNS or height < _LOWEST_NUMBER_HEIGHT:
        return free_space(part, 100)
    return PanelRequest(part, "numbers", count, across, max(across, _USUAL_COLUMNS), height)


def bubble_boxes(part: str, count: int, per_line: int) -> PanelRequest:
    return _if_it_fits(PanelRequest(part, "bubbles", count, min(count, per_line), per_line, _BUBBLE_HEIGHT))


def bubble_rows(part: str, rows: int, choices: int) -> PanelRequest:
    """Ask room for a row of all the choices for each item."""
    return _if_it_fits(
        PanelRequest(part, "bubbles", rows * choices, choices, max(choices, 8), _BUBBLE_HEIGHT)
    )


def _if_it_fits(request: PanelRequest) -> PanelRequest:
    fits = request.rows * (_BUBBLE_HEIGHT + _BETWEEN_ROWS) <= _SHORTEST_BODY
    return request if fits and request.per_line <= _MOST_BUBBLES else free_space(request.part, _NUMBER_HEIGHT)


def bubble_centre(box: Area) -> tuple[float, float]:
    return box.left + box.height / 2, box.top + box.height / 2


def grids(width: float, height: float, sealed: bool) -> tuple[PanelGrid, PanelGrid]:
    """Give the grids of a sheet's front and back. A sealed strip lies left on one and right on the other."""
    inner, outer = 29 if sealed else 11, 11
    front, back = (Area(left, 40, width - inner - outer, height - 61) for left in (inner - 1, outer))
    return PanelGrid(front), PanelGrid(back)


def lay_out(problems: Iterable[Sequence[PanelRequest]], sides: tuple[PanelGrid, PanelGrid]) -> list[Panels]:
    """Place each problem's panels in order. Only a problem that is too long for any sheet is split."""
    sheets: list[Panels] = []
    for requests in problems:
        if sheets:
            grid = sides[(len(sheets) - 1) % 2]
            panels = grid.placed(requests, grid.body.top, sheets[-1])
            if len(panels) == len(sheets[-1]) + len(requests):
                sheets[-1] = panels
                continue
        while requests:
            grid = sides[len(sheets) % 2]
            sheets.append(grid.placed(requests, grid.body.top))
            requests = requests[len(sheets[-1]) :]
    return [_widened(sheet, sides[index % 2]) for index, sheet in enumerate(sheets)]


def _widened(sheet: Panels, grid: PanelGrid) -> Panels:
    """Stretch each row of panels towards the right margin, to at most twice its width."""
    rows: list[list[Panel]] = []
    for panel in sheet:
        if not rows or panel.area.top > max(other.area.bottom for other in rows[-1]) - 0.01:
            rows.append([])
        rows[-1].append(panel)

    def stretched(area: Area, factor: float) -> Area:
        left = grid.body.left + (area.left - grid.body.left) * factor
        return Area(left, area.top, area.width * factor, area.height)

    panels = []
    for row in rows:
        factor = min(2, grid.body.width / (max(panel.area.right for panel in row) - grid.body.left))
        for panel in row:
            cells = (stretched(box.grown(grid.clearance), factor) for box in panel.boxes)
            boxes = tuple(cell.grown(-grid.clearance) for cell in cells)
            panels.append(Panel(panel.part, panel.style, stretched(panel.area, factor), boxes))
    return tuple(panels)
