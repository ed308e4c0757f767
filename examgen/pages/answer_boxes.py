"""The boxes that a part's answer is written in. They depend on the part's shape, never on its value."""

from collections.abc import Sequence
from itertools import count
from typing import assert_never

from examgen.authoring.kinds import Boxes
from examgen.authoring.narration import Narration
from examgen.exam.exam import ExamPart
from examgen.pages.page_text import GAP, PageText
from examgen.pages.problem_blocks import caption
from examgen.typeset.fitting import CELL_PADDING, ESTIMATE_ERROR, text_size
from examgen.typeset.model import Align, Blank, Block, Paragraph, Styled, Table, Text

HEIGHT = 12.0  # holds a handwritten stacked fraction
NUMBER_WIDTH = 34.0
LINE_WIDTH = 90.0
WIDEST_ENTRY, NARROWEST_ENTRY = 23.0, 17.0
TICK_SIDE = 3.6


def box(part: ExamPart, index: int, width: float, height: float = HEIGHT) -> Blank:
    """Make a part's box, named so that a scanner can find it."""
    return Blank(width, height, name=f"{part.id}/{index}")


def tick_box(part: ExamPart, index: int) -> Blank:
    return box(part, index, TICK_SIDE, TICK_SIDE)


def answer_boxes(narration: Narration, part: ExamPart, words: PageText, width: float) -> Table | None:
    """Lay out a part's boxes, after its id, on a line of this width."""
    label: Text = [Styled("bold", [part.id])]
    room = width - _cell_width(label)
    asked = narration.parts[part.name]
    rows, columns = ([caption(narration, text) for text in texts] for texts in (asked.rows, asked.columns))
    match part.kind.boxes:
        case Boxes.SPACE:
            return None
        case Boxes.TICK_ONE | Boxes.TICK_ALL if asked.choices:
            opening = [*label, GAP, tick_note(part, words)]
            choices = ticked(part, [caption(narration, choice) for choice in asked.choices])
            lines = side_by_side(choices, width - _cell_width(opening))
            return _table([[[] if at else opening, *line] for at, line in enumerate(lines)], "left")
        case Boxes.NUMBER:
            return _table([[label, [box(part, 0, NUMBER_WIDTH)]]])
        case Boxes.LINE | Boxes.TICK_ONE | Boxes.TICK_ALL:
            wanted = LINE_WIDTH if part.kind.boxes is Boxes.LINE else 1.5 * NUMBER_WIDTH
            return _table([[label, [box(part, 0, min(wanted, room - 2 * CELL_PADDING))]]])
        case Boxes.ROW:
            return _row(part, label, columns, room)
        case Boxes.GRID:
            across = _entry_width(part.shape[1], room - max(map(_cell_width, rows), default=0))
            index = count()
            cells = [
                [[box(part, next(index), across)] for _ in range(part.shape[1])] for _ in range(part.shape[0])
            ]
            return _grid(label, rows, columns, cells)
    assert_never(part.kind.boxes)


def tick_note(part: ExamPart, words: PageText) -> str:
    return words.plain("tick all" if part.kind.boxes is Boxes.TICK_ALL else "tick one")


def ticked(part: ExamPart, choices: Sequence[Text]) -> list[Text]:
    return [[tick_box(part, index), "\u00a0", *choice] for index, choice in enumerate(choices)]


def side_by_side(cells: Sequence[Text], width: float) -> list[Sequence[Text]]:
    """Put cells in as few lines as the width allows, and as evenly."""
    across = _evenly(len(cells), int(width / max(map(_cell_width, cells))))
    return [cells[start : start + across] for start in range(0, len(cells), across)]


def table_width(table: Table) -> float:
    return sum(max(map(_cell_width, column)) for column in zip(*table.rows, strict=True))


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


def _cell_width(text: Text) -> float:
    """The width of a box is known, and that of words estimated."""
    widths = (text_size([piece])[0] * (1 if isinstance(piece, Blank) else ESTIMATE_ERROR) for piece in text)
    return sum(widths) + 2 * CELL_PADDING


def _evenly(count: int, most: int) -> int:
    """Give the length of the lines that hold `count` things, at `most` to a line."""
    return -(-count // -(-count // max(1, most)))


def _entry_width(across: int, room: float) -> float:
    return max(NARROWEST_ENTRY - 4, min(WIDEST_ENTRY, room / across - 2 * CELL_PADDING))


def _row(part: ExamPart, label: Text, captions: Sequence[Text], room: float) -> Table:
    (length,) = part.shape
    narrowest = max([NARROWEST_ENTRY + 2 * CELL_PADDING, *map(_cell_width, captions)])
    across = _evenly(length, int(room / narrowest))
    boxes: list[Text] = [[box(part, index, _entry_width(across, room))] for index in range(length)]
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
