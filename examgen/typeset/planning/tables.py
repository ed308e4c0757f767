"""Sizes a table's columns and rows, and cuts one that is longer than a page."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

from examgen.typeset.figures.drawing import ems
from examgen.typeset.fitting import CELL_PADDING, EM, ESTIMATE_ERROR, HEADING_ROOM, LINE, text_size
from examgen.typeset.math import layout
from examgen.typeset.model import Blank, LineBreak, Math, Styled, Table, Text
from examgen.typeset.reuse import Memo

_ROW_PADDING = {"none": 2.4, "header": 2.5, "grid": 3.1}
_NARROWEST_PROSE = 32.0
_SURE_WIDTH = 40.0  # of words whose estimate errs by less than a cell's padding
_CAPITAL = 0.683 * EM


class _Cell(NamedTuple):
    width: float
    """Of its longest line."""
    height: float
    lines: list[tuple[float, float]]
    unbroken: float
    """Its width if it were one line."""
    is_short: bool
    """It is one line, so short that an engine need not measure it."""
    known_height: float
    """From the baseline up. It is infinite if a tall formula sets it."""


_cells: Memo[_Cell] = Memo(2000)
_tables: Memo[list[list[_Cell]]] = Memo(20)


def _measured(table: Table) -> list[list[_Cell]]:
    return _tables.of(table, (), lambda: [list(map(_cell, row)) for row in table.rows])


def _cell(text: Text) -> _Cell:
    def measure() -> _Cell:
        runs = groupby(text, lambda piece: isinstance(piece, LineBreak))
        lines = [text_size(list(line)) for is_break, line in runs if not is_break] or [(0, LINE)]
        is_tall = any(text_size([piece])[1] > LINE for piece in text if isinstance(piece, Math | Styled))
        known = max([_CAPITAL, *(piece.height for piece in text if isinstance(piece, Blank))])
        width, height = max(lines)[0], sum(down for _, down in lines)
        is_short = _doubt(text) <= _SURE_WIDTH
        return _Cell(width, height, lines, text_size(text)[0], is_short, math.inf if is_tall else known)

    return _cells.of(text, (), measure)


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


@dataclass(slots=True)
class TablePlan:
    widths: list[float | None]
    """Given for the columns whose text wraps."""
    parts: list[Sequence[Sequence[Text]]]
    """The rows, cut into as few tables as can each stand on a page."""
    height: float
    may_overflow: bool


def plan_table(table: Table, width: float, height: float) -> TablePlan:
    cells = _measured(table)
    natural = [max([cell.width for cell in column]) for column in zip(*cells, strict=True)]
    widths = _wrapping_widths(table, natural, width)
    heights = [max(map(_cell_height, row, widths)) for row in cells]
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
    too_tall = sum(heights) * 1.15 > height - HEADING_ROOM
    return TablePlan(widths, list(parts), sum(heights), too_wide or too_tall)


def _wrapping_widths(table: Table, natural: Sequence[float], width: float) -> list[float | None]:
    """Give a width to each column that has line breaks, or words that must wrap for the table to fit."""
    widths = [
        across * ESTIMATE_ERROR if max([len(cell.lines) for cell in column]) > 1 else None
        for across, column in zip(natural, zip(*_measured(table), strict=True), strict=True)
    ]
    padding = 2 * CELL_PADDING * len(natural)
    if sum(natural) > width / ESTIMATE_ERROR - padding:
        prose = [at for at, across in enumerate(natural) if across > _NARROWEST_PROSE and _wraps(table, at)]
        wanted = sum(natural[at] for at in prose)
        left = width - padding - ESTIMATE_ERROR * (sum(natural) - wanted)
        for at in prose:
            widths[at] = max(_NARROWEST_PROSE, left * natural[at] / wanted - 0.1)
    return widths


def _wraps(table: Table, column: int) -> bool:
    """Say whether the column's widest cell is mostly words."""
    widest = max((row[column] for row in table.rows), key=text_size)
    words: Text = [piece for piece in widest if isinstance(piece, str | Styled)]
    return 2 * text_size(words)[0] > text_size(widest)[0]


def _cell_height(cell: _Cell, limit: float | None) -> float:
    return sum(down * math.ceil(across / limit) for across, down in cell.lines) if limit else cell.height


def natural_widths(table: Table) -> list[float]:
    """Give the widths of a table's columns, with their padding, if no line is broken."""
    columns = zip(*_measured(table), strict=True)
    return [1.02 * max([cell.unbroken for cell in column]) + 2 * CELL_PADDING for column in columns]


def has_short_cells(table: Table) -> bool:
    """Say whether an engine may take `natural_widths` without measuring."""
    return all(cell.is_short for row in _measured(table) for cell in row)


def known_heights(table: Table) -> list[float | None]:
    """Give the height of each row of short cells, without its padding, unless a tall formula sets it."""
    heights = [max([cell.known_height for cell in row]) for row in _measured(table)]
    return [height if height < math.inf else None for height in heights]
