"""Decides what can stand side by side."""

import math
from collections.abc import Sequence
from dataclasses import replace

from examgen.typeset import fitting
from examgen.typeset.math import layout
from examgen.typeset.model import Block, Columns, Formula, Image, Listing, Paragraph, Picture, Table
from examgen.typeset.planning.heights import Ruler
from examgen.typeset.planning.tables import natural_widths

GUTTER = 4.0
NARROWEST_PROSE = 45.0
_LEAST_SCALE = 0.85  # to which tables and figures may shrink, to stand beside something
_MOST_OVERHANG = 1.15
EXHIBITS = (Table, Picture, Image)
_Setting = tuple[list[Block], int]
"""Blocks, and how many of those after the table or figure they take in."""


def natural_width(block: Block) -> float:
    """Give a width that holds the block with no line broken and nothing scaled."""
    match block:
        case Paragraph(text):
            return fitting.cell_width(text) - fitting.CELL_PADDING
        case Formula(source):
            return fitting.ESTIMATE_ERROR * fitting.EM * layout.size(source, True)[0]
        case Table():
            return sum(natural_widths(block))
        case Picture(drawing):
            return 1 + drawing.width
        case Image():
            return 1 + block.width
    return math.inf


def can_hold(blocks: Sequence[Block], width: float) -> bool:
    """Say whether a column of this width holds the blocks without scaling any down."""

    def holds(block: Block) -> bool:
        match block:
            case Paragraph(text):
                unbroken = (piece for piece in text if not isinstance(piece, str))
                return all(fitting.text_size([piece])[0] < 0.9 * width for piece in unbroken)
            case Formula(source):
                return fitting.EM * layout.size(source, True, fitting.line_ems(width))[0] <= width
            case Listing(items):
                return all(can_hold(item, width - fitting.LIST_INDENT) for item in items)
        return natural_width(block) <= width + 1

    return all(map(holds, blocks))


def side_by_side(blocks: Sequence[Block], ruler: Ruler) -> list[Block]:
    """Set what follows a narrow table or figure beside it, as far as that saves height."""
    for at, block in enumerate(blocks):
        if isinstance(block, EXHIBITS):
            start = max(0, at - 1)
            before, after = blocks[start:at], blocks[at + 1 :]
            settings = [([*before, block], 0), *_two_tables(before, block, after, ruler)]
            for exhibit in _sizes(block):
                settings += _text_beside(before, exhibit, after, ruler)
            best, used = min(settings, key=lambda setting: ruler.height([*setting[0], *after[setting[1] :]]))
            return [*blocks[:start], *best, *side_by_side(after[used:], ruler)]
    return list(blocks)


def _sizes(exhibit: Block) -> list[Block]:
    """List the sizes to try. A figure that takes over half of the line may shrink a little."""
    if isinstance(exhibit, Picture) and exhibit.drawing.width > 2 * NARROWEST_PROSE:
        return [
            exhibit,
            replace(exhibit, drawing=exhibit.drawing.fitted(_LEAST_SCALE * exhibit.drawing.width, math.inf)),
        ]
    return [exhibit]


def _two_tables(
    before: Sequence[Block], first: Block, after: Sequence[Block], ruler: Ruler
) -> list[_Setting]:
    """Set two tables side by side if they fit, each under the words that stand above it."""
    match first, after:
        case Table(), [Paragraph(), Table() as second, *_]:
            widths = natural_width(first), natural_width(second)
            scale = (ruler.width - GUTTER) / sum(widths)
            both = Columns([scale * width for width in widths], [[*before, first], after[:2]])
            if (
                scale >= _LEAST_SCALE - 0.03
                and min(both.widths) > NARROWEST_PROSE
                and ruler.fits_a_page(both)
            ):
                return [([both], 2)]
    return []


def _text_beside(
    before: Sequence[Block], exhibit: Block, after: Sequence[Block], ruler: Ruler
) -> list[_Setting]:
    across = natural_width(exhibit)
    left = ruler.width - across - GUTTER
    # The words that lead into a table stay above it, since they may call it the table below.
    moves = not isinstance(exhibit, Table) and can_hold(before, left)
    above, moved = ([], before) if moves else (before, [])
    found: list[_Setting] = []
    for used, block in enumerate(after, 1):
        if left < 1.2 * NARROWEST_PROSE or isinstance(block, EXHIBITS) or not can_hold([block], left):
            break
        leads_on = used < len(after) and isinstance(after[used], EXHIBITS)
        beside = Columns([across, left], [[exhibit], [*moved, *after[:used]]])
        # A list that trails on past the table leaves a hole, and its short lines take more than is estimated.
        trails = isinstance(block, Listing) and ruler.height([beside]) > _MOST_OVERHANG * ruler.height(
            [exhibit]
        )
        if not (leads_on or trails) and ruler.fits_a_page(beside):
            found.append(([*above, beside], used))
    return found
