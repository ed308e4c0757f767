"""Shapes and labels at fixed positions: what figures, QR codes and answer sheets are made of.

Lengths are millimetres from the top left corner. A grey runs from 0 (black) to 1 (white).
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from math import isqrt
from typing import Literal, TypeAlias
from unicodedata import combining, east_asian_width

from examgen.figures import Figure

MM_PER_POINT = 25.4 / 72
_DARK = re.compile(b"\0+")

Position: TypeAlias = tuple[float, float]
Anchor: TypeAlias = Literal["start", "middle", "end"]


@dataclass(frozen=True, slots=True)
class Pen:
    width: float = 0.2
    grey: float = 0
    dash: tuple[float, ...] = ()


THIN = Pen()


@dataclass(slots=True)
class Shape:
    """Polylines, or polygons if closed, that are painted together."""

    outlines: Sequence[Sequence[Position]]
    pen: Pen | None = THIN
    fill: float | None = None
    closed: bool = False


@dataclass(slots=True)
class Circle:
    x: float
    y: float
    radius: float
    pen: Pen | None = THIN
    fill: float | None = None


@dataclass(slots=True)
class Label:
    """One line of plain text, printed over every shape. `y` is its baseline and `size` is in points."""

    x: float
    y: float
    text: str
    size: float = 9
    anchor: Anchor = "start"
    bold: bool = False
    grey: float = 0
    upward: bool = False
    """Turned a quarter about (x, y), to be read from bottom to top."""
    markdown: bool = False
    """The text is Markdown, and may hold math."""


Item: TypeAlias = Shape | Circle | Label


@dataclass(slots=True)
class Drawing:
    width: float
    height: float
    items: Sequence[Item]
    source: tuple[Figure, Mapping[str, str]] | None = field(default=None, compare=False, repr=False)
    """The figure that it shows, with the translations of its texts, so that it can be laid out another way."""

    def fitted(self, width: float, height: float) -> "Drawing":
        scale = min(width / self.width, height / self.height)
        if scale >= 1:
            return self
        return Drawing(self.width * scale, self.height * scale, moved(self.items, 0, 0, scale))


def moved(items: Iterable[Item], right: float, down: float, scale: float = 1) -> list[Item]:
    """Scale items about the origin, then shift them."""

    def move(item: Item) -> Item:
        if isinstance(item, Shape):
            outlines = [[(x * scale + right, y * scale + down) for x, y in line] for line in item.outlines]
            return Shape(outlines, item.pen, item.fill, item.closed)
        x, y = item.x * scale + right, item.y * scale + down
        if isinstance(item, Circle):
            return Circle(x, y, item.radius * scale, item.pen, item.fill)
        return Label(
            x, y, item.text, item.size * scale, item.anchor, item.bold, item.grey, item.upward, item.markdown
        )

    return [move(item) for item in items]


def line(start: Position, end: Position, pen: Pen = THIN) -> Shape:
    return Shape([[start, end]], pen)


def corners(x: float, y: float, width: float, height: float) -> list[Position]:
    return [(x, y), (x + width, y), (x + width, y + height), (x, y + height)]


def rectangle(
    x: float, y: float, width: float, height: float, pen: Pen | None = THIN, fill: float | None = None
) -> Shape:
    return Shape([corners(x, y, width, height)], pen, fill, closed=True)


def arrow(start: Position, end: Position, pen: Pen = THIN) -> list[Item]:
    tip = complex(*end)
    along = tip - complex(*start)
    if not along:
        return []
    head = along / abs(along) * (1.4 + 1.5 * pen.width)
    neck, left, right = tip - head, tip - head * (1 + 0.33j), tip - head * (1 - 0.33j)
    point = Shape([[end, (left.real, left.imag), (right.real, right.imag)]], None, pen.grey, closed=True)
    return [line(start, (neck.real, neck.imag), pen), point]


def centred(x: float, y: float, text: str, size: float = 9, bold: bool = False, grey: float = 0) -> Label:
    """Make a label whose middle is at (x, y)."""
    return Label(x, y + 0.33 * size * MM_PER_POINT, text, size, "middle", bold, grey)


def qr_code(x: float, y: float, size: float, content: str) -> Shape:
    return Shape([corners(*run) for run in qr_runs(x, y, size, content)], None, 0, closed=True)


def qr_runs(x: float, y: float, size: float, content: str) -> list[tuple[float, float, float, float]]:
    """List the dark rectangles of a QR code that fills the square. Leave four modules of white around it."""
    import zxingcpp

    code = zxingcpp.create_barcode(content, zxingcpp.BarcodeFormat.QRCode, ec_level="M")
    greys = bytes(code.to_image(add_quiet_zones=False))  # type: ignore[call-overload]  # it is a buffer
    side = isqrt(len(greys))
    module = size / side
    return [
        (x + run.start() * module, y + row * module, len(run[0]) * module, module)
        for row in range(side)
        for run in _DARK.finditer(greys[row * side : (row + 1) * side])
    ]


_EMS = {
    character: width
    for characters, width in [
        (" .,:;'!|iljI[]", 0.3),
        ("()-frts₀₁₂₃₄₅₆₇₈₉⁰¹²³⁴⁵⁶⁷⁸⁹⁽⁾ᵢⱼ", 0.39),
        ("0123456789/?acegkovxyz", 0.5),
        ("bdhnpquαβγδεηθλμσ", 0.56),
        ("mMW@%—…→←", 1.0),
    ]
    for character in characters
}


@lru_cache(maxsize=8192)
def ems(text: str) -> float:
    """Estimate how wide a text is, in units of its size."""
    return sum(
        _EMS.get(character)
        or (0 if combining(character) else 1 if east_asian_width(character) in "WF" else 0.77)
        for character in text
    )


def text_width(text: str, size: float = 9) -> float:
    return ems(text) * size * MM_PER_POINT


def size_to_fit(text: str, width: float, size: float = 9) -> float:
    """Give this size, or the smaller one at which the text is no wider than `width`."""
    return size * min(1, width / (1.05 * text_width(text, size) or width))
