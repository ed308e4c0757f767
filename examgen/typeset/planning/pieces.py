"""What a paper's pages are planned from: blocks that stay together, with room to work that can stretch."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from examgen.typeset.model import Block, Heading, Paragraph, Space, Table
from examgen.typeset.planning.heights import Ruler
from examgen.typeset.planning.tables import plan_table

STRETCHES = (0, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1, 1.15, 1.3, 1.5, 1.75, 2, 2.5, 3)
"""The factors by which a page's room may be scaled."""
LEAST_ROOM, USUAL_ROOM = 3.0, 25.0


@dataclass(frozen=True)
class Piece:
    """What is not parted: blocks, then room to work, then more blocks."""

    above: Sequence[Block]
    below: Sequence[Block] = ()
    room: float = 0
    stretches: bool = True
    least_stretch: float = 0
    spare: float = 0
    """How much of a room that stretches is there already, beside the blocks below."""
    tight: Sequence[Block] = ()
    """A shorter setting of it all, for when no room is added."""

    def added(self, stretch: float) -> int:
        room = self.room * max(stretch, self.least_stretch) - self.spare if self.stretches else self.room
        return round(room) if room >= LEAST_ROOM else 0

    def blocks(self, stretch: float = 1) -> Sequence[Block]:
        if room := self.added(stretch):
            return [*self.above, Space(room), *self.below]
        return self.tight or [*self.above, *self.below]

    def heights(self, ruler: Ruler) -> list[float]:
        """Measure it at each of the STRETCHES."""
        rooms = [self.added(stretch) for stretch in STRETCHES]
        roomy = ruler.height([*self.above, *self.below]) if rooms[-1] else 0
        tight = 0 if rooms[0] else ruler.height(self.blocks(0))
        return [roomy + room if room else tight for room in rooms]

    def loss(self, stretch: float) -> float:
        """Weigh the room that is missing. To lose all of one room is worse than half of two, above all a large one."""
        added = self.added(stretch)
        missing = self.room - (added + self.spare if added else self.spare / 2)
        return missing**2 / math.sqrt(USUAL_ROOM * self.room) if self.stretches and missing > 0 else 0

    def within_pages(self, ruler: Ruler) -> list["Piece"]:
        """Cut a piece that no page could hold: first its room, and failing that between its blocks."""
        if ruler.height(self.blocks()) <= ruler.page:
            return [self]
        room = ruler.page - ruler.height([*self.above, *self.below]) - 1
        if self.stretches and ruler.height(self.blocks(0)) <= ruler.page:
            return [replace(self, room=max(0, room), spare=0)]
        blocks = [part for block in self.above for part in _table_parts(block, ruler)]
        held = next((at for at, block in enumerate(blocks) if not _is_heading(block)), 0) + 1
        groups = [blocks[:held], *([block] for block in blocks[held:])]
        count = math.ceil(self.room / (ruler.page / 3))
        rooms = [Piece([], [], self.room / count, self.stretches, self.least_stretch) for _ in range(count)]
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
