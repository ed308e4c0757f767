"""The boxes that a part's answer is written in. They depend on the part's shape, never on its value."""

from collections.abc import Sequence
from math import ceil
from typing import assert_never

from examgen.authoring.kinds import Boxes
from examgen.authoring.narration import Narration
from examgen.exam.problem import ExamPart
from examgen.pages.page_text import GAP, PageText
from examgen.pages.problem_blocks import caption
from examgen.typeset.fitting import CELL_PADDING, cell_width
from examgen.typeset.model import Align, Blank, Block, Paragraph, Styled, Table, Text

HEIGHT, ROOMY_HEIGHT = 12.0, 16.0
"""The first holds a stacked fraction in a small hand. The second is for a page that has room."""
NUMBER_WIDTH = 32.0
LINE_WIDTH = 90.0
WIDEST_ENTRY, NARROWEST_ENTRY = 22.0, 17.0
TICK_SIDE = 3.6
_SHORT_CAPTION = 10.0
_BETWEEN, _AFTER_CAPTION = Blank(3, 0, "none"), Blank(1.2, 0, "none")


def box(part: ExamPart, index: int, width: float, height: float = HEIGHT) -> Blank:
    """Make a part's box, named so that a scanner can find it."""
    return Blank(width, height, name=f"{part.id}/{index}")


def answer_boxes(
    narration: Narration, part: ExamPart, words: PageText, width: float, height: float
) -> Table | Paragraph | None:
    """Lay out a part's boxes, after its id, on a line of this width."""
    label: Text = [Styled("bold", [part.id])]
    room = width - cell_width(label)
    asked = narration.parts[part.name]
    rows, columns = ([caption(narration, text) for text in texts] for texts in (asked.rows, asked.columns))
    match part.kind.boxes:
        case Boxes.SPACE:
            return None
        case Boxes.TICK_ONE | Boxes.TICK_ALL if asked.choices:
            is_plain = part.id.isdigit() and part.kind.boxes is Boxes.TICK_ONE  # such as true or false
            opening = [] if is_plain else [*label, GAP, tick_note(part, words)]
            ticks = [ticked(part, at, caption(narration, text)) for at, text in enumerate(asked.choices)]
            if cell_width((line := one_line([opening, *ticks])).text) < width:
                return line
            lines = _in_lines(ticks, width - cell_width(opening))
            return _table([[[] if at else opening, *line] for at, line in enumerate(lines)], "left")
        case Boxes.TICK_EACH:
            letters = [caption(narration, choice) for choice in asked.choices]
            return _grid(label, rows, letters, _cells(part, len(letters), TICK_SIDE, TICK_SIDE))
        case Boxes.NUMBER:
            return one_line([label, [box(part, 0, NUMBER_WIDTH, height)]])
        case Boxes.LINE | Boxes.TICK_ONE | Boxes.TICK_ALL:
            wanted = LINE_WIDTH if part.kind.boxes is Boxes.LINE else 1.5 * NUMBER_WIDTH
            return one_line([label, [box(part, 0, min(wanted, room - 2 * CELL_PADDING), height)]])
        case Boxes.ROW:
            return _row(part, label, columns, room, height)
        case Boxes.GRID:
            across = _entry_width(part.shape[1], room - max(map(cell_width, rows), default=0))
            cells = _cells(part, part.shape[1], across, (HEIGHT + height) / 2)
            if rows and len(columns) == 2 and max(map(cell_width, columns)) < _SHORT_CAPTION:
                # As in a vector, a short caption stands before its box, which saves a line.
                cells = [
                    [[*text, _AFTER_CAPTION, *cell] for text, cell in zip(columns, line, strict=True)]
                    for line in cells
                ]
                return _grid(label, [[*text, ":"] for text in rows], [], cells)
            return _grid(label, rows, columns, cells)
    assert_never(part.kind.boxes)


def tick_note(part: ExamPart, words: PageText) -> str:
    return words.plain("tick all" if part.kind.boxes is Boxes.TICK_ALL else "tick one")


def ticked(part: ExamPart, index: int, choice: Text) -> Text:
    return [box(part, index, TICK_SIDE, TICK_SIDE), "\u00a0", *choice]


def _in_lines(cells: Sequence[Text], width: float) -> list[Sequence[Text]]:
    """Put cells in as few lines as the width allows, and as evenly."""
    across = evenly(len(cells), int(width / max(map(cell_width, cells))))
    return [cells[start : start + across] for start in range(0, len(cells), across)]


def entries_asked(narration: Narration, part: ExamPart, words: PageText) -> list[Block]:
    """Say what the boxes' captions would, for a paper whose boxes are on an answer sheet."""
    asked = narration.parts[part.name]
    lists = {"rows": asked.rows, "columns" if part.kind.boxes is Boxes.GRID else "entries": asked.columns}
    return [
        Paragraph(
            [
                *words.text(name),
                *[piece for text in texts for piece in (GAP, " ", *caption(narration, text))],
            ],
            small=True,
        )
        for name, texts in lists.items()
        if texts
    ]


def evenly(count: int, most: int) -> int:
    """Give the length of the lines that hold `count` things, at `most` to a line."""
    lines = ceil(count / max(1, most))
    return ceil(count / lines)


def _entry_width(across: int, room: float) -> float:
    return max(NARROWEST_ENTRY - 4, min(WIDEST_ENTRY, room / across - 2 * CELL_PADDING))


def _cells(part: ExamPart, across: int, width: float, height: float) -> list[list[Text]]:
    starts = range(0, part.shape[0] * across, across)
    return [[[box(part, start + column, width, height)] for column in range(across)] for start in starts]


def one_line(cells: Sequence[Text]) -> Paragraph:
    return Paragraph([piece for cell in cells for piece in (_BETWEEN, *cell)][1:], "right")


def _row(
    part: ExamPart, label: Text, captions: Sequence[Text], room: float, height: float
) -> Table | Paragraph:
    """Put each caption before its box if they all fit on the line, and otherwise above it."""
    (length,) = part.shape
    before: Sequence[Text] = [[*text, _AFTER_CAPTION] for text in captions] or [[]] * length
    left = room - sum(cell_width(text) - 2 * CELL_PADDING for text in before)
    if left / length >= NARROWEST_ENTRY + 2 * CELL_PADDING + 2:
        width = _entry_width(length, left)
        return one_line(
            [label, *([*text, box(part, index, width, height)] for index, text in enumerate(before))]
        )
    narrowest = max([NARROWEST_ENTRY + 2 * CELL_PADDING, *map(cell_width, captions)])
    across = evenly(length, int(room / narrowest))
    boxes: list[Text] = [[box(part, index, _entry_width(across, room), height)] for index in range(length)]
    rows: list[list[Text]] = []
    for start in range(0, length, across):
        if captions:
            rows.append([[], *captions[start : start + across]])
        rows.append([[] if start else label, *boxes[start : start + across]])
    return _table(rows)


def _grid(label: Text, rows: Sequence[Text], columns: Sequence[Text], cells: list[list[Text]]) -> Table:
    lines = [[text, *line] for text, line in zip(rows or [[]] * len(cells), cells, strict=True)]
    if columns:
        lines.insert(0, [[], *columns])
    lines[0][0] = [*label, GAP, *lines[0][0]] if lines[0][0] else label
    return _table(lines)


def _table(rows: list[list[Text]], align: Align = "center") -> Table:
    count = max(map(len, rows))
    columns: list[Align] = [align] * count
    return Table([row + [[]] * (count - len(row)) for row in rows], ["right", *columns[1:]], "none", "right")
