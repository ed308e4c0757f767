"""Plans the pages of a paper, so that each problem lies within one opening: a page and the page that faces it.

The plan is made here from estimated heights, because it must be the same for both engines. Room to work gives way
a little where that saves a page, and grows into what a page has left.
"""

import math
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from examgen.typeset.fitting import plan_table
from examgen.typeset.heights import Ruler
from examgen.typeset.model import Block, Heading, Paragraph, Space, Table, Together

STRETCHES = tuple(step / 10 for step in range(7, 31))
"""The factors by which a page's room may be scaled."""
LEAST_ROOM = 4.0


@dataclass(frozen=True)
class Piece:
    """What is not parted: blocks, then room to work, then more blocks."""

    above: Sequence[Block]
    below: Sequence[Block] = ()
    room: float = 0
    stretches: bool = True
    spare: float = 0
    """How much of a room that stretches is there already, beside the blocks below."""
    tight: Sequence[Block] = ()
    """A shorter setting of it all, for when no room is added."""

    def added(self, stretch: float) -> int:
        room = self.room * stretch - self.spare if self.stretches else self.room
        return round(room) if room >= LEAST_ROOM else 0

    def blocks(self, stretch: float = 1) -> Sequence[Block]:
        if room := self.added(stretch):
            return [*self.above, Space(room), *self.below]
        return self.tight or [*self.above, *self.below]

    def within_pages(self, ruler: Ruler) -> list["Piece"]:
        """Cut a piece that no page could hold: first its room, and failing that between its blocks."""
        if ruler.height(self.blocks(STRETCHES[0])) <= ruler.page:
            return [self]
        room = ruler.page - ruler.height([*self.above, Space(0), *self.below]) - 1
        if self.stretches and room > 0:
            return [replace(self, room=room, spare=0)]
        blocks = [part for block in self.above for part in _table_parts(block, ruler)]
        held = next((at for at, block in enumerate(blocks) if not _is_heading(block)), 0) + 1
        groups = [blocks[:held], *([block] for block in blocks[held:])]
        count = math.ceil(self.room / (ruler.page / 3))
        rooms = [Piece([], [], self.room / count, self.stretches) for _ in range(count)]
        return [*map(Piece, filter(None, groups)), *rooms, *(Piece([block]) for block in self.below)]


def _is_heading(block: Block) -> bool:
    return isinstance(block, Heading) or (isinstance(block, Paragraph) and block.shaded)


def _table_parts(block: Block, ruler: Ruler) -> list[Block]:
    if not isinstance(block, Table):
        return [block]
    return [replace(block, rows=rows) for rows in plan_table(block, ruler.width, ruler.page).parts]


@dataclass(frozen=True)
class Unit:
    """Pieces that should be in view at once."""

    data: Sequence[Piece]
    parts: Sequence[Piece] = ()
    again: Sequence[Piece] = ()
    """Printed before the remaining parts whenever they must go on overleaf."""

    def blocks(self) -> list[Block]:
        return [block for piece in (*self.data, *self.parts) for block in piece.blocks()]


class _Measured(NamedTuple):
    piece: Piece
    heights: list[float]
    """At each of the STRETCHES."""
    starts_unit: bool


def paginate(front: Unit, units: Sequence[Unit], ruler: Ruler, cover: bool) -> list[list[Block]]:
    """Give each page's blocks. `front` begins page 1, and has it to itself if it is a `cover`."""
    planner = _Planner(ruler, units)
    taken = planner.measured(front.data)
    pages: list[list[Block]] = []
    if cover:
        while taken:
            count = planner.most_that_fit([], taken, 1) or 1
            pages += planner.spread(taken[:count], 1)
            taken = taken[count:]
    while planner.waiting or taken:
        count = 1 + len(pages) % 2
        taken = planner.filled(taken, count)
        pages += planner.spread(taken, count if planner.waiting or not planner.fits(taken, 1) else 1)
        taken = []
    return pages


class _Planner:
    def __init__(self, ruler: Ruler, units: Sequence[Unit]) -> None:
        self.ruler = ruler
        self.waiting = deque(units)

    def measured(self, pieces: Sequence[Piece]) -> list[_Measured]:
        return [_Measured(piece, self._heights(piece), at == 0) for at, piece in enumerate(pieces)]

    def _heights(self, piece: Piece) -> list[float]:
        rooms = [piece.added(stretch) for stretch in STRETCHES]
        roomy = self.ruler.height([*piece.above, Space(0), *piece.below]) if rooms[-1] else 0
        tight = 0 if rooms[0] else self.ruler.height(piece.blocks(STRETCHES[0]))
        return [roomy + room if room else tight for room in rooms]

    def filled(self, front: list[_Measured], pages: int) -> list[_Measured]:
        """Take whole units while they fit. If not even one does, take as much of it as fits."""
        taken = front
        while self.waiting:
            unit = self.waiting[0]
            pieces = self.measured([*unit.data, *unit.parts])
            count = self.most_that_fit(taken, pieces, pages)
            if count == len(pieces):
                self.waiting.popleft()
                taken = taken + pieces
            elif taken is front and (count > len(unit.data) or not taken):
                return taken + pieces[: self._cut(count or 1)]
            else:
                break
        return taken

    def _cut(self, count: int) -> int:
        """Leave all but the first `count` pieces of the next unit waiting."""
        unit = self.waiting.popleft()
        asked = count - len(unit.data)
        rest = Unit(unit.again, unit.parts[asked:], unit.again) if asked > 0 else None
        rest = rest or Unit(unit.data[count:], unit.parts, unit.again)
        if rest.parts or (rest.data and asked < 0):
            self.waiting.appendleft(rest)
        return count

    def most_that_fit(self, taken: list[_Measured], pieces: list[_Measured], pages: int) -> int:
        left = self.ruler.page
        for count, measured in enumerate(taken + pieces, -len(taken)):
            if measured.heights[0] > left:
                left, pages = self.ruler.page, pages - 1
            left -= measured.heights[0]
            if not pages or left < 0:
                return max(0, count)
        return len(pieces)

    def fits(self, pieces: list[_Measured], pages: int) -> bool:
        return self.most_that_fit([], pieces, pages) == len(pieces)

    def _step(self, pieces: list[_Measured]) -> int:
        """Find the last of the STRETCHES at which the pieces fit on a page, or -1."""
        totals = map(sum, zip(*(measured.heights for measured in pieces), strict=True))
        return sum(total <= self.ruler.page for total in totals) - 1 if pieces else len(STRETCHES) - 1

    def spread(self, pieces: list[_Measured], pages: int) -> list[list[Block]]:
        """Share pieces between the pages where the tighter page has most room, and between units if nearly so."""

        def merit(cut: int) -> tuple[bool, int, int]:
            step = min(self._step(pieces[:cut]), self._step(pieces[cut:]))
            return step >= 0, step + 3 * (cut == len(pieces) or pieces[cut].starts_unit), cut

        if pages == 1:
            return [self._page(pieces)]
        cut = max(range(1, len(pieces) + 1), key=merit)
        return [self._page(pieces[:cut]), self._page(pieces[cut:])]

    def _page(self, pieces: list[_Measured]) -> list[Block]:
        stretch = STRETCHES[max(0, self._step(pieces))]
        return [Together(measured.piece.blocks(stretch)) for measured in pieces]
