"""The boxes that a part's answer is written in. They depend on the part's shape, never on its value."""

from examgen.authoring.kinds import Boxes
from examgen.authoring.narration import Narration
from examgen.exam.exam import ExamPart
from examgen.pages.page_text import GAP, PageText
from examgen.pages.problem_blocks import caption
from examgen.typeset.fitting import text_size
from examgen.typeset.model import Align, Blank, Block, Paragraph, Styled, Table, Text

HEIGHT = 9.0
WIDTHS = {Boxes.NUMBER: 42.0, Boxes.TICK_ALL: 55.0, Boxes.LINE: 110.0}
MOST_ACROSS = 6
TICK_BOX = Blank(3.6, 3.6)


def answer_boxes(narration: Narration, part: ExamPart, words: PageText) -> list[Block]:
    if part.kind.by_hand:
        return []
    label = Styled("bold", [part.id])
    asked = narration.parts[part.name]
    if asked.choices and part.kind.picked:
        choices = [[TICK_BOX, "\u00a0", *caption(narration, choice)] for choice in asked.choices]
        return [
            _ticks(
                [label, GAP, words.plain("tick one" if part.kind.boxes is Boxes.TICK_ONE else "tick all")],
                choices,
            )
        ]
    if not part.shape:
        return [Paragraph([label, GAP, Blank(WIDTHS[part.kind.boxes], HEIGHT)], "right")]

    across = part.shape[-1]
    columns = [caption(narration, text) for text in asked.columns]
    if part.kind.boxes is Boxes.ROW:
        lines = -(-across // MOST_ACROSS)
        each_line = -(-across // lines)
        box: Text = [Blank(_box_width(each_line), HEIGHT)]
        rows: list[list[Text]] = []
        for start in range(0, across, each_line):
            count = min(each_line, across - start)
            rows += [[[], *columns[start : start + count]]] * bool(columns)
            rows.append([[label] * (start == 0), *[box] * count])
    else:
        box = [Blank(_box_width(across), HEIGHT)]
        captions = [caption(narration, text) for text in asked.rows] or [[]] * part.shape[0]
        rows = [[[], *columns]] * bool(columns) + [[list(text), *[box] * across] for text in captions]
        rows[0][0] = [label, *[GAP] * bool(rows[0][0]), *rows[0][0]]
    return [_table(rows, "center")]


def entries_asked(narration: Narration, part: ExamPart, words: PageText) -> list[Block]:
    """What the boxes' captions would say, for a paper whose boxes are on an answer sheet."""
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


def _box_width(across: int) -> float:
    return max(14, min(28, 140 / across - 4))


def _ticks(opening: Text, choices: list[Text]) -> Block:
    widest = max(text_size(choice)[0] for choice in choices) + 5
    each_line = max(1, int(115 / widest))
    lines = [choices[start : start + each_line] for start in range(0, len(choices), each_line)]
    return _table([[[] if at else opening, *line] for at, line in enumerate(lines)], "left")


def _table(rows: list[list[Text]], align: Align) -> Table:
    count = max(map(len, rows))
    columns: list[Align] = [align] * count
    return Table([row + [[]] * (count - len(row)) for row in rows], ["right", *columns[1:]], "none", "right")
