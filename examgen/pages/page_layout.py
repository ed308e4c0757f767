"""What a scanner must know of a printed page: its code, its corner marks and where its boxes are.

Lengths are millimetres from the top left corner of the page.
"""

import re
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, Self

MARK_SIDE = 5.0
CODE_SIDE = 12.6

Style = Literal["numbers", "bubbles", "ticks", "free"]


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

    def moved(self, right: float, down: float) -> "Area":
        return Area(self.left + right, self.top + down, self.width, self.height)

    def grown(self, by: float) -> "Area":
        return Area(self.left - by, self.top - by, self.width + 2 * by, self.height + 2 * by)


class Frame(NamedTuple):
    """What is printed on a page so that a picture of it can be put upright."""

    page: Area
    marks: tuple[Area, ...]
    code: Area

    @classmethod
    def of(cls, width: float, height: float, number: int) -> Self:
        """Place a page's marks and code.

        The marks lie clear of a sealed strip, and the code in the corner that no staple or binding takes.

        Pages that were printed earlier rely on these places.
        """
        centres = Area(31, 9, width - 62, height - 17.5).corners
        marks = tuple(Area(x, y, 0, 0).grown(MARK_SIDE / 2) for x, y in centres)
        left = width - 5.5 - CODE_SIDE if number % 2 else 5.5
        return cls(Area(0, 0, width, height), marks, Area(left, height - 6 - CODE_SIDE, CODE_SIDE, CODE_SIDE))


class PageCode(NamedTuple):
    """What a page's QR code says. It gives nothing away, and fits the smallest size of code."""

    paper: str
    layout: str
    """The name of the paper's `Layout`."""
    number: int

    def __str__(self) -> str:
        return f"E:{self.paper}{self.layout}{self.number}"

    @classmethod
    def parse(cls, text: str) -> Self | None:
        match = re.fullmatch(r"E:([0-9A-Z]{5})([0-9A-F]{10})([1-9][0-9]{0,2})", text)
        return cls(match[1], match[2], int(match[3])) if match else None


@dataclass(frozen=True)
class Panel:
    """One part's boxes, in reading order. Its area takes in their captions."""

    part: str
    style: Style
    area: Area
    boxes: tuple[Area, ...]


@dataclass(frozen=True)
class PageLayout:
    frame: Frame
    panels: tuple[Panel, ...]
    problems: tuple[int, ...]
    """The numbers of those that are asked, worked or answered on the page."""
    sheet: int = 0
    """Its number among the answer sheets, if it is one."""


@dataclass(frozen=True)
class Layout:
    """One printing of a paper. The record keeps each, so a paper still scans after its PDF was made anew."""

    name: str
    questions: int
    """A digest of what the paper asks."""
    pages: tuple[PageLayout, ...]

    def stored(self) -> Any:
        """Give it in JSON's types."""

        def sides(area: Area) -> list[float]:
            return [round(side, 1) for side in (area.left, area.top, area.width, area.height)]

        pages = [
            [
                sides(page.frame.page)[2:],
                [[p.part, p.style, *map(sides, (p.area, *p.boxes))] for p in page.panels],
                page.problems,
                page.sheet,
            ]
            for page in self.pages
        ]
        return [self.questions, pages]

    @classmethod
    def load(cls, name: str, stored: Any) -> Self:
        def panel(part: str, style: Style, area: list[float], *boxes: list[float]) -> Panel:
            return Panel(part, style, Area(*area), tuple(Area(*box) for box in boxes))

        questions, pages = stored
        loaded = (
            PageLayout(
                Frame.of(width, height, number), tuple(panel(*p) for p in panels), tuple(problems), sheet
            )
            for number, ((width, height), panels, problems, sheet) in enumerate(pages, 1)
        )
        return cls(name, questions, tuple(loaded))
