"""Plans the pages of a paper, so that each problem lies within one opening: a page and the page that faces it.

The plan is made here from estimated heights, because it must be the same for both engines. Room to work gives way
where that saves a sheet, and grows into what a page has left.
"""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import pairwise

from examgen.typeset.model import Block, Together
from examgen.typeset.planning.heights import Ruler
from examgen.typeset.planning.pieces import STRETCHES, Piece, Unit

SHEET_COST = 90.0
"""What a sheet is worth, in the millimetres of `Piece.loss`."""
_SCANT, _MODEST = STRETCHES.index(0.3), STRETCHES.index(0.6)


def paginate(
    front: Sequence[Piece], units: Sequence[Unit], ending: Block, ruler: Ruler, cover: bool
) -> list[list[Block]]:
    """Give each page's blocks. `front` begins page 1, and has it to itself if it is a `cover`.

    The `ending` is left out if it would cost a page.
    """
    run = _Run(ruler)
    run.add(front)
    pages: list[list[Block]] = []
    start = 0
    while start < run.length and (cover or run.reach(start, 1) < run.length):
        end = max(start + 1, run.reach(start, 1))
        pages.append(run.page(start, end))
        start = end
    # A lone problem begins on the front of its sheet, though its data must then be printed on the back too.
    is_lone = len(units) == 1 and not pages
    for unit in units:
        _add_unit(run, unit, is_lone)
    spans: list[tuple[int, int]] = []
    for first, end, count in _openings(run, start, 1 + len(pages) % 2):
        spans += pairwise([first, run.best_cut(first, end), end] if count == 2 else [first, end])
    if spans[-1][0] == run.length:
        spans.pop()
    last, end = spans.pop()
    run.add([Piece([ending])])
    spans.append((last, run.length if run.reach(last, 1) == run.length else end))
    return pages + [run.page(*span) for span in spans]


class _Run:
    """Pieces in order, with running totals of their heights and lost room at each of the STRETCHES."""

    def __init__(self, ruler: Ruler) -> None:
        self.ruler = ruler
        self.pieces: list[Piece] = []
        self.heights = [[0.0] for _ in STRETCHES]
        self.losses = [[0.0] for _ in STRETCHES]
        self.ends = [0]
        """Where an opening may end."""

    @property
    def length(self) -> int:
        return len(self.pieces)

    def add(self, pieces: Sequence[Piece]) -> None:
        for piece in pieces:
            self.pieces.append(piece)
            for stretch, height, heights, losses in zip(
                STRETCHES, piece.heights(self.ruler), self.heights, self.losses, strict=True
            ):
                # What is too tall even without room has a page to itself, and runs over.
                heights.append(heights[-1] + (height if stretch else min(height, self.ruler.page - 0.01)))
                losses.append(losses[-1] + piece.loss(stretch))
        self.ends.append(self.length)

    def truncate(self, length: int) -> None:
        del self.pieces[length:]
        for totals in (*self.heights, *self.losses):
            del totals[length + 1 :]
        self.ends = [*(end for end in self.ends if end < length), length]

    def reach(self, start: int, pages: int, step: int = 0) -> int:
        """Find the end of the most pieces that these pages hold."""
        totals = self.heights[step]
        for _ in range(pages):
            start = bisect_right(totals, totals[start] + self.ruler.page) - 1
        return start

    def step(self, start: int, end: int, pages: int = 1) -> int:
        """Find the last of the STRETCHES at which the pages hold these pieces, or -1."""
        steps = range(len(STRETCHES))
        return bisect_right(steps, False, key=lambda step: self.reach(start, pages, step) < end) - 1

    def cost(self, start: int, end: int, pages: int) -> float:
        """Weigh the room that an opening loses, and a little what it leaves empty before the paper's end."""
        step = self.step(start, end, pages)
        empty = 1 - (self.heights[step][end] - self.heights[step][start]) / (pages * self.ruler.page)
        lost = self.losses[step][end] - self.losses[step][start]
        return lost + 10 * empty**2 if end < self.length else lost

    def best_cut(self, start: int, end: int) -> int:
        """Share pieces between facing pages so that the tighter has most room, and between units if nearly so."""

        def merit(cut: int) -> tuple[bool, int, int]:
            step = min(self.step(start, cut), self.step(cut, end))
            return step >= 0, step + 2 if cut in self.ends else step, cut

        return max(range(start + 1, end + 1), key=merit)

    def page(self, start: int, end: int) -> list[Block]:
        stretch = STRETCHES[max(0, self.step(start, end))]
        groups = (piece.blocks(stretch) for piece in self.pieces[start:end])
        return [Together(blocks) if len(blocks) > 1 else blocks[0] for blocks in groups if blocks]


def _add_unit(run: _Run, unit: Unit, on_first_page: bool) -> None:
    """Add a unit, in several runs if no opening could hold it."""
    data, parts = unit.data, unit.parts
    while data or parts:
        start = run.length
        run.add([*data, *parts])
        count = run.reach(0, 1, _MODEST) - start if on_first_page else 0
        if count <= len(data):
            fits = parts is unit.parts and run.reach(start, 2, _SCANT) == run.length
            count = run.length - start if fits else max(1, run.reach(start, 2, _MODEST) - start)
        run.truncate(start + count)
        asked = count - len(data)
        if asked > 0:
            parts = parts[asked:]
            data = unit.again if parts else ()
        else:
            data = data[count:]
        on_first_page = False


def _openings(run: _Run, start: int, first_pages: int) -> list[tuple[int, int, int]]:
    """Find the cheapest openings, each as its first piece, its end and its number of pages."""
    plans: dict[int, tuple[float, list[tuple[int, int, int]]]] = {start: (0, [])}
    ends = sorted({start, *(end for end in run.ends if end > start)})
    for at, first in enumerate(ends[:-1]):
        spent, earlier = plans[first]
        most = first_pages if first == start else 2
        reach = run.reach(first, most)
        if reach < ends[at + 1]:  # not even one unit fits on the lone page, which stays empty
            return [(first, first, 1), *_openings(run, start, 2)]
        for end in ends[at + 1 : bisect_right(ends, reach)]:
            is_last_page = end == run.length and run.reach(first, 1) == end
            for pages in {most, 1} if is_last_page else {most}:
                cost = spent + SHEET_COST * (pages - 1) + run.cost(first, end, pages)
                if end not in plans or cost < plans[end][0]:
                    plans[end] = cost, [*earlier, (first, end, pages)]
    return plans[run.length][1]
