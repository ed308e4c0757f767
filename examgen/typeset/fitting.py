"""Decides, for both PDF engines alike, how blocks are kept within the page.

Sizes are estimated, since measuring is slow. A writer measures and scales only what may be too large.
"""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from examgen.text import restore
from examgen.typeset.figures.drawing import MM_PER_POINT, ems
from examgen.typeset.math import layout
from examgen.typeset.model import (
    FONT_SIZE,
    Blank,
    Block,
    Formula,
    Image,
    LineBreak,
    Math,
    Styled,
    Table,
    Text,
)

EM = FONT_SIZE * MM_PER_POINT
LINE = 1.3 * EM
CELL_PADDING = 1.9
LIST_INDENT = 7.0
ESTIMATE_ERROR = 1.1
HEADING_ROOM = 22.0
"""What the tallest table or figure leaves of its page."""
_ROW_PADDING = {"none": 2.4, "header": 2.5, "grid": 3.1}
_NARROWEST_PROSE = 32.0
_SURE_WIDTH = 40.0  # of words whose estimate errs by less than a cell's padding
_CAPITAL = 0.683 * EM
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


@dataclass(slots=True)
class TablePlan:
    widths: list[float | None]
    """Given for the columns whose text wraps."""
    parts: list[Sequence[Sequence[Text]]]
    """The rows, cut into as few tables as can each stand on a page."""
    height: float
    may_overflow: bool


def _line_sizes(text: Text) -> list[tuple[float, float]]:
    if len(text) < 3:
        return [text_size(text)]
    runs = groupby(text, lambda piece: isinstance(piece, LineBreak))
    return [text_size(list(line)) for is_break, line in runs if not is_break] or [(0, LINE)]


def plan_table(table: Table, width: float, height: float) -> TablePlan:
    sizes = [[_line_sizes(cell) for cell in row] for row in table.rows]
    columns = list(zip(*sizes, strict=True))
    natural = [max(max(cell)[0] for cell in column) for column in columns]
    room = width / ESTIMATE_ERROR - 2 * CELL_PADDING * len(natural)
    widths = [
        across * ESTIMATE_ERROR if any(len(cell) > 1 for cell in column) else None
        for across, column in zip(natural, columns, strict=True)
    ]
    if sum(natural) > room:
        prose = [at for at, across in enumerate(natural) if across > _NARROWEST_PROSE and _wraps(table, at)]
        wanted = sum(natural[at] for at in prose)
        left = width - 2 * CELL_PADDING * len(natural) - ESTIMATE_ERROR * (sum(natural) - wanted)
        for at in prose:
            widths[at] = max(_NARROWEST_PROSE, left * natural[at] / wanted - 0.1)

    def cell_height(lines: list[tuple[float, float]], limit: float | None) -> float:
        return sum(down * (math.ceil(across / limit) if limit else 1) for across, down in lines)

    heights = [max(map(cell_height, row, widths)) for row in sizes]
    heights = [down + (_ROW_PADDING[table.rules] + 2.5 - LINE if down == LINE else 2) for down in heights]
    parts = [[table.rows[0]]]
    used = heights[0]
    for row, down in zip(table.rows[1:], heights[1:], strict=True):
        if used + down > height - HEADING_ROOM and len(parts[-1]) > 1:
            parts.append([table.rows[0]])
            used = heights[0]
        parts[-1].append(row)
        used += down
    needed = sum(limit or across * ESTIMATE_ERROR for limit, across in zip(widths, natural, strict=True))
    too_wide = needed + 2 * CELL_PADDING * len(natural) > width
    return TablePlan(
        widths, list(parts), sum(heights), too_wide or sum(heights) * 1.15 > height - HEADING_ROOM
    )


def natural_widths(table: Table) -> list[float]:
    """Give the widths of a table's columns, with their padding, if no line is broken."""
    widths = (max(map(text_size, column))[0] for column in zip(*table.rows, strict=True))
    return [1.02 * width + 2 * CELL_PADDING for width in widths]


def has_short_cells(table: Table) -> bool:
    """Say whether every cell is one line, so short that an engine may take `natural_widths` without measuring."""
    return all(_doubt(cell) <= _SURE_WIDTH for row in table.rows for cell in row)


def _doubt(text: Text) -> float:
    """Add up the widths that are only estimated. Those of formulas are half as sure as those of words."""
    doubt = 0.0
    for piece in text:
        if isinstance(piece, str):
            doubt += ems(piece) * EM
        elif isinstance(piece, Styled) and piece.style != "code":
            doubt += 2 * _doubt(piece.text)
        elif isinstance(piece, Math):
            doubt += 2 * EM * layout.size(piece.source, False)[0]
        elif not isinstance(piece, Blank):
            return math.inf
    return doubt


def known_height(row: Sequence[Text]) -> float | None:
    """Give the height of a row of short cells, without its padding, unless a tall formula sets it."""
    pieces = [piece for cell in row for piece in cell]
    if any(text_size([piece])[1] > LINE for piece in pieces if isinstance(piece, Math | Styled)):
        return None
    return max([_CAPITAL, *(piece.height for piece in pieces if isinstance(piece, Blank))])


def _wraps(table: Table, column: int) -> bool:
    """Say whether the column's widest cell is mostly words."""
    widest = max((row[column] for row in table.rows), key=text_size)
    return (
        2 * text_size([piece for piece in widest if isinstance(piece, str | Styled)])[0]
        > text_size(widest)[0]
    )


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
