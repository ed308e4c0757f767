"""The answer sheets of one paper: what they ask for, the code that names them, and their printed form."""

import re
from collections.abc import Iterator, Sequence
from itertools import product
from math import prod
from typing import NamedTuple, Self

from markupsafe import Markup

from examgen.authoring.keys import Key
from examgen.authoring.kinds import Boxes
from examgen.authoring.narration import Narration
from examgen.exam.exam import WORKING_PART, Exam, ExamPart
from examgen.exam.paper import Paper, digest
from examgen.pages import answer_sheet_layout as layout
from examgen.pages.answer_sheet_layout import Area, Panel, Request
from examgen.record.connection import to_json
from examgen.text import protect, restore
from examgen.typeset import model
from examgen.typeset.figures.drawing import Anchor, Circle, Item, Label, Pen, qr_code, rectangle, size_to_fit
from examgen.wording import page

_OUTLINE = Pen(layout.OUTLINE_WIDTH)
_HEADER = Area(24, 11, 130, 25)


class SheetCode(NamedTuple):
    """What the QR code says. `exam` and `boxes` are digests, so neither gives anything away."""

    exam: str
    paper: str
    number: int
    boxes: str

    def __str__(self) -> str:
        return f"EG:{self.exam}:{self.paper}:{self.number}:{self.boxes}"

    @classmethod
    def of(cls, exam: Exam, paper: Paper, number: int, sheet: layout.Sheet) -> Self:
        # The teacher's own questions stay out: their givens hold their answers, which may be corrected later.
        drawn = [
            v.given for problem, v in zip(exam.problems, paper.variants, strict=True) if not problem.pinned
        ]
        issue = to_json([paper.student and paper.student.id, drawn])
        places = [(panel.part, [f"{x:.1f}" for box in panel.boxes for x in box.centre]) for panel in sheet]
        return cls(f"{digest(issue) % 16**8:08X}", paper.code, number, f"{digest(places) % 16**6:06X}")

    @classmethod
    def parse(cls, text: str) -> Self | None:
        match = re.fullmatch(r"EG:([0-9A-F]{8}):([0-9A-Z]{5}):([1-9][0-9]{0,2}):([0-9A-F]{6})", text)
        return cls(match[1], match[2], int(match[3]), match[4]) if match else None


def sheets_of(exam: Exam, paper: Paper) -> list[layout.Sheet]:
    """The working has no panel: it stays on the paper itself."""
    return layout.lay_out(
        [_request(part, variant.keys[part.name]) for part in problem.parts if part.name != WORKING_PART]
        for problem, variant in zip(exam.problems, paper.variants, strict=True)
    )


def _request(part: ExamPart, key: Key) -> Request:
    if part.kind.numeric:
        return layout.number_boxes(
            part.id, prod(part.shape), part.shape[1] if part.kind.boxes is Boxes.GRID else None
        )
    if part.kind.boxes is Boxes.TICK_ALL and key.choices:
        return layout.bubble_boxes(part.id, "several choices", len(key.choices) + 1, per_line=8)
    if part.kind.boxes is Boxes.TICK_ONE and key.choices:
        longest = max(map(len, key.choices))
        per_line = 4 if longest <= 22 else 2 if longest <= 55 else 1
        return layout.bubble_boxes(part.id, "one choice", len(key.choices), per_line)
    return layout.free_space(part.id, 3 if part.kind.by_hand else 1)


def answer_sheets(exam: Exam, paper: Paper) -> list[model.Sheet]:
    """The pages to append to the paper."""
    sheets = sheets_of(exam, paper)
    captions: dict[str, list[str]] = {}
    for problem, variant in zip(exam.problems, paper.variants, strict=True):
        narration = exam.narrate(problem, variant)
        for part in problem.parts:
            if part.name != WORKING_PART:
                captions[part.id] = _captions(exam, narration, part)
    return [
        model.Sheet(
            [
                *_frame(SheetCode.of(exam, paper, number, sheet)),
                *_header(exam, paper, number, len(sheets)),
                *(item for panel in sheet for item in _panel(panel, captions[panel.part])),
            ]
        )
        for number, sheet in enumerate(sheets, 1)
    ]


def _captions(exam: Exam, narration: Narration, part: ExamPart) -> list[str]:
    """Markdown for each box: its choice, or the names of its row and column."""

    def markdown(texts: Sequence[str]) -> list[str]:
        return [text if isinstance(text, Markup) else protect(narration.wording.term(text)) for text in texts]

    asked = narration.parts[part.name]
    if part.kind.picked:
        return [*markdown(asked.choices), _text(exam, "no members")]
    rows, columns = (1, 1, *part.shape)[-2:]
    if not (asked.rows or asked.columns) and rows * columns > 1:
        return [
            f"({', '.join(map(str, at))})" for at in product(*(range(1, size + 1) for size in part.shape))
        ]
    pairs = product(markdown(asked.rows) or [""] * rows, markdown(asked.columns) or [""] * columns)
    return [", ".join(filter(None, pair)) for pair in pairs]


def _text(exam: Exam, section: str, **values: object) -> str:
    return restore(
        str(page("answer-sheet", exam.settings.language, exam.templates)(section, **values))
    ).strip()


def _fitted(x: float, y: float, text: str, size: float, width: float, bold: bool = False) -> Label:
    return Label(x, y, text, size_to_fit(text, width * (0.9 if bold else 1), size), bold=bold)


def _frame(code: SheetCode) -> Iterator[Item]:
    for mark in layout.CORNER_MARKS:
        yield rectangle(mark.left, mark.top, mark.width, mark.height, None, fill=0)
    yield qr_code(layout.QR_CODE.left, layout.QR_CODE.top, layout.QR_CODE.width, str(code))


def _header(exam: Exam, paper: Paper, number: int, count: int) -> Iterator[Item]:
    heading = _text(exam, "heading", number=number, count=count)
    student = (
        f"{paper.student.name}   {paper.student.id}".strip() if paper.student else _text(exam, "name line")
    )
    left, top, width = _HEADER.left, _HEADER.top, _HEADER.width
    yield _fitted(left, top + 5, exam.settings.title, 13, width, bold=True)
    yield _fitted(left, top + 12, f"{heading}  ·  {_text(exam, 'paper', code=paper.code)}", 10.5, width)
    yield _fitted(left, top + 21, student, 11, width)
    lines = _text(exam, "instructions").splitlines()
    step = min(4.2, 12.6 / max(len(lines), 1))
    for index, line in enumerate(lines):
        yield _fitted(layout.BODY.left + 2, 42.5 + index * step, line, 2.1 * step, layout.BODY.width - 10)


def _caption(x: float, y: float, markdown: str, size: float, width: float, anchor: Anchor) -> Label:
    visible = restore(re.sub(r"\\[a-zA-Z]+", "x", markdown).translate(dict.fromkeys(map(ord, "${}_^"))))
    return Label(x, y, markdown, size_to_fit(visible, width, size), anchor, markdown=True)


def _panel(panel: Panel, captions: Sequence[str]) -> Iterator[Item]:
    for index, box in enumerate(panel.boxes):
        yield Label(
            box.left, layout.caption_baseline(box) + 0.8, panel.part, 8 if index else 10, bold=not index
        )
        yield rectangle(box.left, box.top, box.width, box.height, _OUTLINE)
    for box, caption in zip(panel.boxes, captions, strict=False):
        if panel.style in ("one choice", "several choices"):
            x, y = layout.bubble_centre(box)
            yield Circle(x, y, layout.BUBBLE_RADIUS, _OUTLINE)
            yield _caption(box.left + box.height, y + 1.1, caption, 10, box.width - box.height - 1.5, "start")
        elif caption and panel.style == "numbers":
            yield _caption(box.right, layout.caption_baseline(box), caption, 8.5, box.width - 8, "end")
