"""Estimates how tall blocks are when printed, erring a little on the tall side for both PDF engines."""

from collections.abc import Sequence
from typing import NamedTuple, Self, assert_never

from examgen.typeset import fitting, model
from examgen.typeset.fitting import EM, LINE
from examgen.typeset.math import layout
from examgen.typeset.model import Block, Document, Text
from examgen.typeset.planning.tables import plan_table
from examgen.typeset.reuse import Memo

BLOCK_GAP = 0.5 * EM
_CHINESE_LINE = 1.5 * EM
_HEADING_SCALES = (1.62, 1.14, 1, 1)
_HEADING_GAPS = (2.0, 5.3, 3.0, 2.0)
_CLOSER_BOXES = 1.4
_ROW_OF_MATH = 1.15 * EM
_RAGGED = 0.99  # the share of a line that words fill
_SHARED = model.Paragraph, model.Table, model.Columns, model.Heading, model.Listing
_heights: Memo[float] = Memo(2000)


class Ruler(NamedTuple):
    """Measures blocks in a column of this width, on a page whose text is this tall."""

    width: float
    page: float
    line: float = LINE

    @classmethod
    def of(cls, document: Document) -> Self:
        return cls(*document.text_area, _CHINESE_LINE if document.language.startswith("zh") else LINE)

    def within(self, width: float) -> Self:
        return type(self)(width, self.page, self.line)

    def height(self, blocks: Sequence[Block]) -> float:
        """Measure blocks with the gap after each."""
        return sum(map(self._height, blocks))

    def fits_a_page(self, block: Block) -> bool:
        return self._height(block) < 0.95 * self.page

    def _height(self, block: Block) -> float:
        if isinstance(block, _SHARED):
            return _heights.of(block, self, lambda: self._measured(block))
        return self._measured(block)

    def _measured(self, block: Block) -> float:
        match block:
            case model.Paragraph(text, _, _, aside, shaded):
                return self._lines(text, aside) + BLOCK_GAP + (4 if shaded else 0)
            case model.Heading(text, level, aside):
                scale = _HEADING_SCALES[level]
                lines = self.within(self.width / scale)._lines([model.Styled("bold", text)], aside)
                return scale * lines + _HEADING_GAPS[level]
            case model.Formula(source):
                rows = layout.size(source, True, fitting.line_ems(self.width))[1] + (
                    0.9 if r"\sum" in source or r"\prod" in source else 0
                )
                return min(self.page, rows * _ROW_OF_MATH + 2 * BLOCK_GAP)
            case model.Table():
                return plan_table(block, self.width, self.page).height + 2 * BLOCK_GAP
            case model.Listing(items):
                indented = self.within(self.width - fitting.LIST_INDENT)
                return sum(indented.height(item) - 0.4 * BLOCK_GAP for item in items) + BLOCK_GAP
            case model.Picture(drawing):
                return self._fitted(drawing.width, drawing.height)
            case model.Image():
                return self._fitted(block.width, block.width * block.aspect)
            case model.Space():
                return block.height
            case model.Together(blocks):
                return self.height(blocks)
            case model.Columns(widths, columns):
                return max(
                    self.within(across).height(column)
                    - (_CLOSER_BOXES if fitting.ends_in_boxes(column) else 0)
                    for across, column in zip(widths, columns, strict=True)
                )
            case model.PageBreak() | model.WholePage():
                return self.page
        assert_never(block)

    def _fitted(self, width: float, height: float) -> float:
        return min(height * min(1, self.width / width), self.page - fitting.HEADING_ROOM) + 2 * BLOCK_GAP

    def _lines(self, text: Text, aside: str) -> float:
        """Fill lines piece by piece, since a box or a matrix makes only its own line taller."""
        room = _RAGGED * self.width
        total, used, tallest = 0.0, 0.0, self.line
        for piece in [*text, model.Blank(fitting.text_size([aside])[0] + EM)] if aside else text:
            across, down = fitting.text_size([piece])
            if isinstance(piece, model.Math):
                down = layout.size(piece.source, False)[1] * _ROW_OF_MATH - 1.5
            elif isinstance(piece, model.Blank):
                down = piece.height
            is_whole = isinstance(piece, model.Blank | model.Image) or down > 2 * LINE
            if isinstance(piece, model.LineBreak) or (is_whole and used and used + across > self.width):
                total, used, tallest = total + tallest, 0, self.line
            used += min(across, room) if is_whole else across
            tallest = max(tallest, down + BLOCK_GAP if is_whole else down)
            while used > (self.width if is_whole else room):
                total, used, tallest = total + tallest, used - room, self.line
        return total + tallest
