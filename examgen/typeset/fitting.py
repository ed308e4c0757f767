"""Decides, for both PDF engines alike, how blocks are kept within the page.

Sizes are estimated, since measuring is slow. A writer measures and scales only what may be too large.
"""

import re
from collections.abc import Sequence

from examgen.text import restore
from examgen.typeset.figures.drawing import MM_PER_POINT, ems
from examgen.typeset.math import layout
from examgen.typeset.model import (
    FONT_SIZE,
    Blank,
    Block,
    Formula,
    Image,
    Math,
    Styled,
    Text,
)

EM = FONT_SIZE * MM_PER_POINT
LINE = 1.3 * EM
CELL_PADDING = 1.9
LIST_INDENT = 7.0
ESTIMATE_ERROR = 1.1
HEADING_ROOM = 22.0
"""What the tallest table or figure leaves of its page."""
_LONG_WORD = re.compile(r"[^\s\u2e80-\uffff]{24}(?=[^\s\u2e80-\uffff]{6})")
BREAK_POINT = "\u200b"


def breakable(text: str) -> str:
    """Restore a text, and add places to break any word that might be longer than its line."""
    text = restore(text)
    return _LONG_WORD.sub(r"\g<0>" + BREAK_POINT, text) if len(text) >= 30 else text


def text_size(text: Text) -> tuple[float, float]:
    """Estimate a text's width and height, if it were set on one line."""
    width, height = 0.0, LINE
    for piece in text:
        if isinstance(piece, str):
            width += ems(piece) * EM
        elif isinstance(piece, Math):
            across, lines = layout.size(piece.source, False)
            width, height = width + across * EM, max(height, lines * LINE)
        elif isinstance(piece, Styled):
            across, down = text_size(piece.text)
            width, height = width + 1.15 * across, max(height, down)
        elif isinstance(piece, Blank):
            width, height = width + piece.width, max(height, piece.height)
        elif isinstance(piece, Image):
            width, height = width + piece.width, max(height, piece.width * piece.aspect + 2)
    return width, height


def cell_width(text: Text) -> float:
    """Give the width of a table's cell that surely holds the text. A box's is known, and that of words estimated."""
    widths = (text_size([piece])[0] * (1 if isinstance(piece, Blank) else ESTIMATE_ERROR) for piece in text)
    return sum(widths) + 2 * CELL_PADDING


def outgrows_a_line(formula: Math) -> bool:
    """Say whether a formula must be set like a display: no engine breaks a line inside a matrix or fraction."""
    return layout.size(formula.source, False)[0] > layout.LINE_EMS


def ends_in_boxes(column: Sequence[Block]) -> bool:
    """Say whether a column ends in answer boxes, which need less space below them than text does."""
    return bool(column) and getattr(column[-1], "align", "") == "right"


def line_ems(width: float) -> int:
    """Give the length to which a display formula is broken in a column of this width."""
    return min(layout.LINE_EMS, int(width / EM))


def formula_may_overflow(formula: Formula, width: float, height: float) -> bool:
    across, lines = layout.size(formula.source, True, line_ems(width))
    return across * EM * ESTIMATE_ERROR > width or lines * LINE * 1.3 > height
